"""First rules for a new source, with nothing typed. No guess is better than a wild one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from workbench.learning.conventions import learned_formats
from workbench.learning.examples import Study
from workbench.learning.guesses.assignment import Wanted, assign
from workbench.learning.guesses.boxes import thin_out
from workbench.learning.guesses.candidates import Sample
from workbench.learning.guesses.concepts import concept_of
from workbench.learning.guesses.listings import ranked_lists, records_only
from workbench.learning.guesses.records import Record
from workbench.learning.layouts import with_landmarks
from workbench.learning.marking import mark
from workbench.learning.rows.attempts import evenly
from workbench.learning.search import Search
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.values.formats import Formats

_PAGES, _SEEDS, _LISTING_PAGES = 8, 3, 3
_LARGE = 100_000  # bytes


def suggest(schema: Schema, pages: Sequence[Page], search: Search | None = None, choice: int = 0) -> Ruleset:
    """Rules for the fields that can be guessed. Nobody has confirmed what they read."""
    search = search or Search()
    rules = Ruleset(schema=schema)
    wanted = [(field, concept_of(field)) for field in schema.read_fields]
    if schema.is_listing:
        for page in pages[:_LISTING_PAGES]:
            study = studied(page)
            for chosen in ranked_lists(wanted, study, search.check)[:1]:
                fields = {id: guess.rule() for id, guess in chosen.guesses.items()}
                return _with_formats(rules, Variant(rows=records_only(wanted, chosen), fields=fields), [study])
        return rules
    studies = [studied(page) for page in evenly(list(dict.fromkeys(pages)), _PAGES)]
    return _with_formats(rules, _for_details(wanted, studies), studies) if studies else rules


def studied(page: Page) -> Study:
    study = Study.of(page)
    if len(page.html) > _LARGE:
        thin_out(study.document)
    return study


def sample_of_pages(studies: Sequence[Study]) -> Sample:
    records = [Record(page_scope(study.document), study.setting(Formats())) for study in studies]
    seeds = evenly(records, _SEEDS)
    if len(seeds) > 1:
        counts = Counter(text for seed in seeds for text in {piece.text for piece in seed.pieces})
        shared = frozenset(text for text, count in counts.items() if count == len(seeds))
        for seed in seeds:
            seed.elsewhere = shared
    return Sample(records, seeds)


def _for_details(wanted: Wanted, studies: Sequence[Study]) -> Variant:
    return Variant(fields={id: guess.rule() for id, guess in assign(wanted, sample_of_pages(studies)).items()})


def _with_formats(rules: Ruleset, variant: Variant, studies: Sequence[Study]) -> Ruleset:
    if not variant.fields:
        return rules
    rules = rules.with_variant(0, with_landmarks(variant, studies, []))
    if not any(field.is_typed for field in rules.schema.fields):
        return rules
    return rules.model_copy(update={"formats": learned_formats(rules, [mark(rules, study) for study in studies])})
