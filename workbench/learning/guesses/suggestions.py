"""First rules for a new source, with nothing typed. No guess is better than a wild one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from workbench.learning.examples import Study
from workbench.learning.guesses.calendars import with_calendar_columns
from workbench.learning.guesses.positions import fitted, without_extras
from workbench.learning.layouts import with_landmarks
from workbench.learning.marking import mark
from workbench.learning.regularities import with_regularities
from workbench.learning.sampling import evenly
from workbench.learning.search.assignment import Assignment
from workbench.learning.search.excerpts import excerpt_of
from workbench.learning.search.fits import Fit
from workbench.learning.search.lists import ListSearch
from workbench.learning.search.narrowing import records_only
from workbench.learning.search.options import Search
from workbench.learning.search.questions import lacking, open_rows
from workbench.learning.search.rules import guessed_rules
from workbench.learning.search.samples import PAGES, sample_of_pages
from workbench.learning.search.sums import with_whole_sums
from workbench.learning.search.wanted import wanted_of
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.data_files import calendar_zone
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import scopes_of
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Schema
from workbench.runtime.values.formats import Formats

_LISTING_PAGES = 3
_FAR_BEHIND = 8.0  # in log-odds
_MOST_LISTS = 6


@collector_paused()
def suggest(
    schema: Schema, pages: Sequence[Page], search: Search | None = None, choice: int = 0, keeps_fields: bool = False
) -> Ruleset:
    """Rules for the fields that can be guessed. Nobody has confirmed what they read.

    For a listing, `choice` takes a runner-up among the page's lists: 1 is the second best. A schema of
    positions is fitted to the table that is found, unless it `keeps_fields`.
    """
    search = search or Search()
    if choice:
        found = suggest_lists(schema, pages, search)
        if not 0 <= choice < len(found):
            raise WorkbenchError(f"There is no list {choice + 1}: the fields fit {counted(len(found), 'list')}.")
        return found[choice]
    if not schema.is_listing:
        return _for_details(schema, pages, search)
    rules = _for_listings(schema, pages, search, keeps_fields)
    zone = calendar_zone(pages[0]) if pages else None
    return rules if zone is None else with_calendar_columns(rules, zone)


def _for_listings(schema: Schema, pages: Sequence[Page], search: Search, keeps_fields: bool) -> Ruleset:
    sought = without_extras(schema)
    for page in pages[:_LISTING_PAGES]:
        study = Study.of(page)
        if fits := _offered(ListSearch(Ruleset(schema=sought), [study], search).ranked()):
            return _for_list(sought, fits[0], study, fits, None if keeps_fields else pages)
    return Ruleset(schema=schema)


@collector_paused()
def suggest_lists(schema: Schema, pages: Sequence[Page], search: Search | None = None) -> list[Ruleset]:
    """Rules for each list that the fields fit, best first. Each has records that none before it has, or lacks some."""
    search = search or Search()
    if not schema.is_listing:
        raise WorkbenchError("A detail page has one record, so there is no list to choose.")
    schema = without_extras(schema)
    for page in pages[:_LISTING_PAGES]:
        study = Study.of(page)
        lists = ListSearch(Ruleset(schema=schema), [study], search)
        if fits := _different(_offered([*lists.ranked()[:1], *lists.ranked(every=True)])):
            return [_for_list(schema, fit, study, (), pages) for fit in fits]
    return []


def _different(fits: Sequence[Fit]) -> list[Fit]:
    """Return the best, then the lists that stand apart from it, and then other ways to cut those."""
    found: dict[frozenset[str], Fit] = {}
    for is_apart_only in (True, False):
        for fit in fits:
            is_apart = all(len(lacking(fit, other)) == len(fit.kept) for other in found.values())
            if fit.score > fits[0].score - _FAR_BEHIND * (1 + is_apart) and (is_apart or not is_apart_only):
                found.setdefault(frozenset(texts[0] for texts in fit.data if texts), fit)
    return list(found.values())[:_MOST_LISTS]


def _offered(fits: Sequence[Fit]) -> list[Fit]:
    return [fit for fit in fits if fit.is_worth_offering]


def _for_list(schema: Schema, fit: Fit, whole: Study, others: Sequence[Fit], pages: Sequence[Page] | None) -> Ruleset:
    """Return the rules of one fit, with a question wherever one of the `others` is nearly as good.

    A schema of positions is fitted to the tables of the `pages`, if there are any.
    """
    rows, assignment = records_only(fit), fit.widened()
    fields = guessed_rules(fit.fields, assignment.choose(fit.fields), assignment, rows, whole.page)
    study = Study(whole.example, fit.rows[0].document)
    variant = Variant(rows=rows, fields=fields)
    is_fitted = schema.positions and pages is not None
    if is_fitted:
        sisters = evenly([page for page in pages or () if page is not whole.page], PAGES)
        schema, variant = fitted(schema, variant, assignment, whole, [page.parse() for page in sisters])
    rules = _finished(schema, variant, [study])
    if is_fitted and len(mark(rules, study).traced.entries) < schema.min_rows:  # a fund may hold two things
        rules = rules.model_copy(update={"schema": schema.model_copy(update={"min_rows": 1})})
    rules = with_regularities(rules, [study], open_rows=open_rows(fit, others) if others else None)
    return rules if study.document is whole.document else with_whole_sums(rules, whole)


def _for_details(schema: Schema, pages: Sequence[Page], search: Search) -> Ruleset:
    studies = []
    for page in evenly(list(dict.fromkeys(pages)), PAGES):
        search.check()
        studies.append(excerpt_of(Study.of(page)))
    if not studies:
        return Ruleset(schema=schema)
    fields, assignment = wanted_of(schema.read_fields), Assignment(sample_of_pages(studies), search)
    if not (choices := assignment.choose(fields)):
        return Ruleset(schema=schema)
    return _finished(schema, Variant(fields=guessed_rules(fields, choices, assignment)), studies)


def _finished(schema: Schema, variant: Variant, studies: Sequence[Study]) -> Ruleset:
    rules = Ruleset(schema=schema).with_variant(0, with_landmarks(variant, studies, []))
    return rules.model_copy(update={"formats": _formats(schema, variant, studies)})


def _formats(schema: Schema, variant: Variant, studies: Sequence[Study]) -> Formats:
    """What the pages prove about how they write numbers and dates, where all of it points one way."""
    scopes = [scope for study in studies for scope in scopes_of(schema, variant, study.document)]
    setting = studies[0].setting(Formats())

    def page_text() -> str:
        return "\n".join(study.document.lines(study.document.root) for study in studies[:_LISTING_PAGES])

    shown: dict[str, set[str]] = defaultdict(set)
    for field in schema.read_fields:
        reads = [read for read in variant.rule(field.id).reads if read.is_shown and field.is_typed]
        texts = []
        for read, scope in product(reads, scopes):
            texts += [hit.text for hit in read.run(scope, limit=1)]
        if texts:
            for question, answer in field.value_type.formats_shown(texts, page_text, setting).items():
                shown[question].add(answer)
    return Formats.model_validate({name: answers.pop() for name, answers in shown.items() if len(answers) == 1})
