"""First rules for a new source, with nothing typed. No guess is better than a wild one."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.learning.conventions import learned_formats
from workbench.learning.examples import Study
from workbench.learning.guesses.assignment import Wanted, assign
from workbench.learning.guesses.concepts import concept_of
from workbench.learning.guesses.listings import ListGuess, ranked_lists, records_only
from workbench.learning.guesses.rules import rules_of
from workbench.learning.guesses.samples import PAGES, sample_of_pages, studied
from workbench.learning.layouts import with_landmarks
from workbench.learning.marking import mark
from workbench.learning.regularities import with_regularities
from workbench.learning.rows.attempts import evenly
from workbench.learning.search import Search
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Schema

_LISTING_PAGES, _MOST_LISTS = 3, 6


def suggest(schema: Schema, pages: Sequence[Page], search: Search | None = None, choice: int = 0) -> Ruleset:
    """Rules for the fields that can be guessed. Nobody has confirmed what they read.

    For a listing, `choice` takes a runner-up among the page's lists: 1 is the second best.
    """
    search = search or Search()
    if choice:
        found = suggest_lists(schema, pages, search)
        if not 0 <= choice < len(found):
            raise WorkbenchError(f"There is no list {choice + 1}: the fields fit {counted(len(found), 'list')}.")
        return found[choice]
    if not schema.is_listing:
        return _for_details(schema, pages, search)
    for page in pages[:_LISTING_PAGES]:
        study = studied(page)
        for best in ranked_lists(wanted_in(schema), study, search.check)[:1]:
            return _for_list(schema, best, study)
    return Ruleset(schema=schema)


def suggest_lists(schema: Schema, pages: Sequence[Page], search: Search | None = None) -> list[Ruleset]:
    """Rules for each list that the fields fit, best first. Each has records that none before it has, or lacks some."""
    search = search or Search()
    if not schema.is_listing:
        raise WorkbenchError("A detail page has one record, so there is no list to choose.")
    wanted = wanted_in(schema)
    for page in pages[:_LISTING_PAGES]:
        study = studied(page)
        if not (best := ranked_lists(wanted, study, search.check)[:1]):
            continue
        found = {_firsts(best[0]): _for_list(schema, best[0], study)}
        study = studied(page)
        for other in ranked_lists(wanted, study, search.check, every=True):
            if len(found) < _MOST_LISTS and other.is_list_of_its_own(best[0]) and _firsts(other) not in found:
                found[_firsts(other)] = _for_list(schema, other, study)
        return list(found.values())
    return []


def wanted_in(schema: Schema) -> Wanted:
    return [(field, concept_of(field)) for field in schema.read_fields]


def _firsts(found: ListGuess) -> frozenset[str]:
    return frozenset(texts[0] for texts in found.records)


def _for_list(schema: Schema, chosen: ListGuess, study: Study) -> Ruleset:
    wanted = wanted_in(schema)
    rows = records_only(wanted, chosen)
    variant = Variant(rows=rows, fields=rules_of(wanted, chosen.guesses, chosen.sample, rows))
    return with_regularities(_finished(schema, variant, [study]), [study])


def _for_details(schema: Schema, pages: Sequence[Page], search: Search) -> Ruleset:
    studies = []
    for page in evenly(list(dict.fromkeys(pages)), PAGES):
        search.check()
        studies.append(studied(page))
    wanted, sample = wanted_in(schema), sample_of_pages(studies)
    guesses = assign(wanted, sample, check=search.check) if studies else {}
    if not guesses:
        return Ruleset(schema=schema)
    return _finished(schema, Variant(fields=rules_of(wanted, guesses, sample, None)), studies)


def _finished(schema: Schema, variant: Variant, studies: Sequence[Study]) -> Ruleset:
    rules = Ruleset(schema=schema).with_variant(0, with_landmarks(variant, studies, []))
    if not any(field.is_typed for field in schema.fields):
        return rules
    return rules.model_copy(update={"formats": learned_formats(rules, [mark(rules, study) for study in studies])})
