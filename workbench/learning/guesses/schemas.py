"""Propose a source's fields from its pages alone: a template's where one fits, or else what the page names."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from workbench.learning.examples import Study
from workbench.learning.guesses import weights
from workbench.learning.guesses.assignment import Guess, assign
from workbench.learning.guesses.candidates import Candidate, Sample
from workbench.learning.guesses.columns import named_fields
from workbench.learning.guesses.concepts import concept_of
from workbench.learning.guesses.listings import ListGuess, alike, ranked_lists
from workbench.learning.guesses.lists import json_lists_in, lists_in
from workbench.learning.guesses.samples import sample_of_pages, sample_of_rows, studied
from workbench.learning.guesses.subject import Subject, share_of_page
from workbench.learning.guesses.suggestions import wanted_in
from workbench.learning.sampling import evenly
from workbench.learning.search import Search
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.feeds import is_feed
from workbench.runtime.documents.page import Page
from workbench.runtime.routes.addresses import is_page_number
from workbench.runtime.routes.next_links import plain_next
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.values.dates import DateType

_PAGES = 3
_LEAST_ROWS = 3
_LISTS_TRIED = 4
_FIGURES = 3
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
    known = {name: templates[name] for name in vocabulary()["templates"] if name in templates}
    proposal = _Proposal(evenly(list(dict.fromkeys(pages)), _PAGES), known, (search or Search()).check)
    if proposal.subject.things:
        return proposal.detail_template() or proposal.own_detail()
    return proposal.listing_template() or proposal.own_listing() or proposal.detail_template() or proposal.own_detail()


class _Proposal:
    def __init__(self, pages: Sequence[Page], templates: Mapping[str, Schema], check: Callable[[], None]) -> None:
        self._first = pages[0]
        self._templates = templates
        self._check = check
        self._sample = sample_of_pages([studied(page) for page in pages])
        self.subject = Subject(self._sample)

    @cached_property
    def _study(self) -> Study:
        """The first page again, since looking for lists adds its JSON to it."""
        return studied(self._first)

    def listing_template(self) -> Schema | None:
        for name, template in self._templates.items():
            if template.is_listing and self._is_listed(name, template):
                return template
        return None

    def _is_listed(self, name: str, template: Schema) -> bool:
        lists = ranked_lists(wanted_in(_telling(name, template)), self._study, self._check)
        if not lists:
            return False
        best, whole = lists[0], _with_its_groups(lists)
        if len(best.sample.records) * best.complete < _LEAST_ROWS or share_of_page(whole) < weights.SIDE_LIST:
            return False
        if not _is_recognised(name, best.guesses):
            return False
        if any(field.value_type.is_numeric and field.required for field in template.fields):
            return True  # a page about one fund is there for its holdings
        figures = sum(field.value_type.is_numeric for field in named_fields(best.sample))
        if figures >= _FIGURES or not _are_records(best):
            return False
        if self._has_a_second_page() or _is_dated_from_above(best):
            return True
        return not self.subject.stands_beside(whole, is_dated=True)

    def _has_a_second_page(self) -> bool:
        """Then a featured event above the list is not what the page is about."""
        return is_page_number(plain_next(self._first, self._study.document, self._first.url or "") or "")

    def own_listing(self) -> Schema | None:
        document = self._study.document
        found = lists_in(document, ())[:_LISTS_TRIED]
        if self.subject.is_blank:
            found += json_lists_in(document, [concept_of(_TITLE)], ())
        for one in found:
            self._check()
            listing = Listing(document, one.members)
            sample = sample_of_rows(self._study, listing)
            if len(sample.records) < _LEAST_ROWS or alike(list(sample.records)) < weights.ALIKE:
                continue
            if share_of_page(listing) < weights.MAIN_LIST or self.subject.stands_beside(listing):
                continue
            fields = named_fields(sample)
            has_headers = any(seed.header_of(spot.box) for seed in sample.seeds[-1:] for spot in seed.spots)
            if not has_headers and not any(concept_of(field).name == "title" for field in fields):
                fields.insert(0, _TITLE)
            if len(kept := _found((*fields, *_OF_ANY_ROW), sample)) > 1:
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
            guesses = assign(wanted_in(_telling(name, template)), self._sample, check=self._check)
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
        return sum(concept_of(field).name not in known for field in named_fields(self._sample)) < 2

    def own_detail(self) -> Schema:
        return Schema(fields=_found((_TITLE, *named_fields(self._sample), *_OF_ANY_PAGE), self._sample) or (_TITLE,))


def _with_its_groups(lists: Sequence[ListGuess]) -> Listing:
    """The best list, or the one around it from which its rows have their titles, as showings do from their films."""
    best = lists[0]
    title = best.guesses.get(_TITLE.id)
    if title is None or title.best.read.place.is_own:
        return best.listing
    for other in lists[1:]:
        if all(other.listing.owner(row.head) is not None for row in best.listing.rows[:_LEAST_ROWS]):
            return other.listing
    return best.listing


def _is_dated_from_above(found: ListGuess) -> bool:
    """The dates outside such a list head its rows, and are no facts of a record beside it."""
    return any(len({cell.text for cell in date.cells}) > _LEAST_ROWS for date in _dates_from_above(found))


def _dates_from_above(found: ListGuess) -> list[Candidate]:
    places = [guess.best for guess in found.guesses.values() if not guess.best.read.place.is_own]
    return [place for place in places if isinstance(place.cells[0].field.value_type, DateType)]


def _are_records(found: ListGuess) -> bool:
    """The paragraphs of one event's page are a list too, but they are unlike, or all have that event's date."""
    if any(date.distinct < 2 for date in _dates_from_above(found)):
        return False
    return found.alike >= weights.ALIKE and found.complete >= weights.MOSTLY_RECORDS


def _has_needs(name: str, guesses: dict[str, Guess]) -> bool:
    needs = vocabulary()["templates"][name]["needs"]
    return all(id in guesses and guesses[id].best.score >= weights.RECOGNISED for id in needs)


def _is_recognised(name: str, guesses: dict[str, Guess]) -> bool:
    signs = vocabulary()["templates"][name]
    if not all(id in guesses for id in signs["needs"]):
        return False
    if "or_needs" not in signs:
        return True
    if "or_named" in signs and guesses[signs["or_named"]].best.score >= weights.SURE + weights.CLOSE:
        return True
    sure = {id for id, guess in guesses.items() if guess.best.score >= weights.RECOGNISED}
    return signs["needs"][-1] in sure and any(sure >= {*ids} for ids in signs["or_needs"])


def _telling(name: str, template: Schema) -> Schema:
    """Only the fields by which the template is known."""
    signs = vocabulary()["templates"][name]
    ids = {*signs["needs"], *signs.get("helps", ()), *(id for ids in signs.get("or_needs", ()) for id in ids)}
    return template.model_copy(update={"fields": tuple(field for field in template.fields if field.id in ids)})


def _found(fields: Sequence[Field], sample: Sample) -> tuple[Field, ...]:
    """Those of the fields that get a place."""
    distinct: dict[str, Field] = {}
    for field in fields:
        distinct.setdefault(field.name, field)
    guesses = assign([(field, concept_of(field)) for field in distinct.values()], sample)
    return tuple(field for field in distinct.values() if field.id in guesses)
