"""Propose a source's fields from its pages alone: a template's where one fits, or else what the page names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.learning.examples import Study
from workbench.learning.guesses.fields import named_fields
from workbench.learning.guesses.subject import MAIN_LIST, Subject, share_of_page
from workbench.learning.sampling import evenly
from workbench.learning.search.assignment import Assignment, Choice
from workbench.learning.search.columns import Column
from workbench.learning.search.concepts import concept_of
from workbench.learning.search.excerpts import excerpt_of
from workbench.learning.search.fits import Fit
from workbench.learning.search.lists import ListSearch
from workbench.learning.search.looks import likeness
from workbench.learning.search.options import Search
from workbench.learning.search.samples import sample_of_pages
from workbench.learning.search.wanted import wanted_of
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.checks.identifiers import scheme_of
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.data_files import calendar_zone
from workbench.runtime.documents.feeds import is_feed
from workbench.runtime.documents.page import Page
from workbench.runtime.routes.addresses import is_page_number
from workbench.runtime.routes.next_links import plain_next
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.values.dates import DateType

_PAGES = 3
_LEAST_ROWS = 3
_LISTS_TRIED = 4
_FIGURES = 3
_RECOGNISED = 2.0  # a column with this score speaks for a template
_NAMED = 0.9  # a label of this strength plainly names its field
_SIDE_LIST = 0.1  # a list with less of a page's text is not what the page is for, whatever it holds
_ALIKE = 0.7  # the share of their make that a list's rows have in common
_TITLE = Field(name="title")
_OF_ANY_ROW = (Field(name="link", type="url"), Field(name="image", type="image"))
_OF_ANY_PAGE = (Field(name="description"), Field(name="image", type="image"))


@collector_paused()
def propose_schema(pages: Sequence[Page], templates: Mapping[str, Schema], search: Search | None = None) -> Schema:
    """`templates` are by name. Those that the vocabulary can recognise are tried, and so is one for feeds."""
    if not pages:
        return Schema(fields=(_TITLE,))
    for template in templates.values():
        if template.feed and all(map(is_feed, pages)):
            return template
    if "programme" in templates and all(calendar_zone(page) is not None for page in pages):
        return templates["programme"]
    known = {name: templates[name] for name in vocabulary()["templates"] if name in templates}
    proposal = _Proposal(evenly(list(dict.fromkeys(pages)), _PAGES), known, search or Search())
    if proposal.subject.things:
        return proposal.detail_template() or proposal.own_detail()
    return proposal.listing_template() or proposal.own_listing() or proposal.detail_template() or proposal.own_detail()


class _Proposal:
    def __init__(self, pages: Sequence[Page], templates: Mapping[str, Schema], search: Search) -> None:
        self._templates = templates
        self._search = search
        studies = [excerpt_of(Study.of(page)) for page in pages]
        self._study = studies[0]
        self._pages = Assignment(sample_of_pages(studies), search)
        self.subject = Subject(self._pages)

    def _lists(self, schema: Schema) -> ListSearch:
        return ListSearch(Ruleset(schema=schema), [self._study], self._search, trusts_schema=False)

    def listing_template(self) -> Schema | None:
        for name, template in self._templates.items():
            if template.is_listing and self._is_listed(name, template):
                return template
        return None

    def _is_listed(self, name: str, template: Schema) -> bool:
        lists = [fit for fit in self._lists(_telling(name, template)).ranked() if fit.is_worth_offering]
        if not lists:
            return False
        best, whole = lists[0], _with_its_groups(lists)
        if len(best.kept) < _LEAST_ROWS or share_of_page(whole) < _SIDE_LIST:
            return False
        if not _is_recognised(name, best.choices):
            return False
        if any(field.value_type.is_numeric and field.required for field in template.fields):
            return True  # a page about one fund is there for its holdings
        figures = sum(field.value_type.is_numeric for field in named_fields(best.assignment.sample))
        if figures >= _FIGURES or not _are_records(best):
            return False
        if self._has_a_second_page() or _is_dated_from_above(best):
            return True
        return not self.subject.stands_beside(whole, is_dated=True)

    def _has_a_second_page(self) -> bool:
        """Then a featured event above the list is not what the page is about."""
        page = self._study.page
        return is_page_number(plain_next(page, self._study.document, page.url or "") or "")

    def own_listing(self) -> Schema | None:
        lists = self._lists(Schema(layout="listing", fields=(_TITLE,)))
        found = [(lists, row_set) for row_set in lists.row_sets()[:_LISTS_TRIED]]
        if self.subject.is_blank:
            in_json = replace(lists, in_json=True)
            found += [(in_json, row_set) for row_set in in_json.row_sets()]
        for lists, row_set in found:
            self._search.check()
            assignment = lists.assignment_in(row_set.rows)
            if assignment is None or len(assignment.sample.records) < _LEAST_ROWS:
                continue
            sample = assignment.sample
            if likeness([row.boxes for row in sample.records]) < _ALIKE:
                continue
            if share_of_page(row_set.listing) < MAIN_LIST or self.subject.stands_beside(row_set.listing):
                continue
            fields = named_fields(sample)
            has_headers = any(row.label_of(box).is_header for row in sample.records[-1:] for box in row.boxes)
            if not has_headers and not any(concept_of(field).name == "title" for field in fields):
                fields.insert(0, _TITLE)
            if len(kept := _found((*fields, *_OF_ANY_ROW), assignment)) > 1:
                return Schema(layout="listing", fields=kept)
        return None

    def detail_template(self) -> Schema | None:
        """Where the page says what it is about, only a template for that."""
        details = {name: template for name, template in self._templates.items() if not template.is_listing}
        last_resort = None
        for name, template in details.items():
            if self.subject.things:
                if self.subject.things[0] in vocabulary()["templates"][name].get("things", ()):
                    return template
                continue
            guesses = self._pages.choose(wanted_of(_telling(name, template).fields))
            if _is_recognised(name, guesses):
                return template
            if vocabulary()["templates"][name].get("last_resort") and (
                _has_needs(name, guesses) or self._covers(template)
            ):
                last_resort = template
        return last_resort

    def _covers(self, template: Schema) -> bool:
        """Whether the page labels hardly anything that the template lacks."""
        known = {concept_of(field).name for field in template.fields}
        return sum(concept_of(field).name not in known for field in named_fields(self._pages.sample)) < 2

    def own_detail(self) -> Schema:
        return Schema(
            fields=_found((_TITLE, *named_fields(self._pages.sample), *_OF_ANY_PAGE), self._pages) or (_TITLE,)
        )


def _with_its_groups(lists: Sequence[Fit]) -> Listing:
    """The best list, or the one around it from which its rows have their titles, as showings do from their films."""
    best = lists[0]
    title = best.choices.get(_TITLE.id)
    if title is None or title.column.is_own:
        return best.row_set.listing
    for other in lists[1:]:
        if all(other.row_set.listing.owner(row.head.node) is not None for row in best.rows[:_LEAST_ROWS]):
            return other.row_set.listing
    return best.row_set.listing


def _is_dated_from_above(found: Fit) -> bool:
    """The dates outside such a list head its rows, and are no facts of a record beside it."""
    return any(len({cell.text for cell in date.cells}) > _LEAST_ROWS for date in _dates_from_above(found))


def _dates_from_above(found: Fit) -> list[Column]:
    places = [choice.column for choice in found.choices.values() if not choice.column.is_own]
    return [place for place in places if isinstance(place.cells[0].field.value_type, DateType)]


def _are_records(found: Fit) -> bool:
    """The paragraphs of one event's page are a list too, but they are unlike, or all have that event's date."""
    if any(date.distinct < 2 for date in _dates_from_above(found)):
        return False
    return found.features["alike"] >= _ALIKE and len(found.kept) >= len(found.strays)


def _has_needs(name: str, guesses: dict[str, Choice]) -> bool:
    needs = vocabulary()["templates"][name]["needs"]
    return all(id in guesses and guesses[id].column.score >= _RECOGNISED for id in needs)


def _is_sure(column: Column) -> bool:
    """A header that names something else outweighs how right a column looks."""
    return column.score >= _RECOGNISED and "other_label" not in column.features


def _has_codes(guesses: dict[str, Choice]) -> bool:
    """Tell whether the rows have the codes of securities. An invoice has names, quantities and values too."""
    cells = next(iter(guesses.values())).column.cells
    rows = [list(map(cell.document.text, cell.document.children(cell.scope.row.head))) for cell in cells]
    return any(scheme_of(set(column)) for column in zip(*rows, strict=False))


def _is_recognised(name: str, guesses: dict[str, Choice]) -> bool:
    signs = vocabulary()["templates"][name]
    named = {id for id, guess in guesses.items() if guess.column.features.get("label", 0.0) > 1 / 2}
    if "or_all_named" in signs and named >= {*signs["or_all_named"]} and _has_codes(guesses):
        return True
    if not all(id in guesses for id in signs["needs"]):
        return False
    if "or_needs" not in signs:
        return True
    if "or_named" in signs and guesses[signs["or_named"]].column.features.get("label", 0.0) > _NAMED:
        return True
    sure = {id for id, guess in guesses.items() if _is_sure(guess.column)}
    return signs["needs"][-1] in sure and any(sure >= {*ids} for ids in signs["or_needs"])


def _telling(name: str, template: Schema) -> Schema:
    """Only the fields by which the template is known."""
    signs = vocabulary()["templates"][name]
    ids = {*signs["needs"], *signs.get("helps", ()), *(id for ids in signs.get("or_needs", ()) for id in ids)}
    return template.model_copy(update={"fields": tuple(field for field in template.fields if field.id in ids)})


def _found(fields: Sequence[Field], assignment: Assignment) -> tuple[Field, ...]:
    """Those of the fields that get a place."""
    distinct: dict[str, Field] = {}
    for field in fields:
        distinct.setdefault(field.name, field)
    guesses = assignment.choose(wanted_of(list(distinct.values())))
    return tuple(field for field in distinct.values() if field.id in guesses)
