"""First rules for a new source, with nothing typed. No guess is better than a wild one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from workbench.learning.examples import Study
from workbench.learning.guesses.assignment import Wanted, assign
from workbench.learning.guesses.concepts import concept_of
from workbench.learning.guesses.listings import ListGuess, ranked_lists
from workbench.learning.guesses.narrowing import records_only
from workbench.learning.guesses.rules import rules_of
from workbench.learning.guesses.samples import PAGES, is_large, sample_of_pages, studied
from workbench.learning.guesses.sums import with_whole_sums
from workbench.learning.layouts import with_landmarks
from workbench.learning.regularities import with_regularities
from workbench.learning.sampling import evenly
from workbench.learning.search import Search
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import scopes_of
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Schema
from workbench.runtime.values.formats import Formats

_LISTING_PAGES = 3
_MOST_LISTS = 6


@collector_paused()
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


@collector_paused()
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
    rules = with_regularities(_finished(schema, variant, [study]), [study])
    if is_large(study.page):
        return with_whole_sums(rules, study.page)
    return rules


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
