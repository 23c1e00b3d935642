"""Guess again, after a correction, the fields that have no answer. What was taught shows where the records are."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from workbench.learning.conventions import learned_formats
from workbench.learning.examples import Study
from workbench.learning.guesses.assignment import Wanted, assign, is_free
from workbench.learning.guesses.boxes import Boxes
from workbench.learning.guesses.candidates import Sample
from workbench.learning.guesses.concepts import concept_of
from workbench.learning.guesses.lists import lists_in
from workbench.learning.guesses.rules import rules_of
from workbench.learning.guesses.samples import PAGES, sample_of_pages, sample_of_rows, studied
from workbench.learning.marking import mark
from workbench.learning.sampling import evenly
from workbench.learning.search import Search
from workbench.runtime.documents.document import Document
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.rules.weighing import Weigher

_WIDER_ROWS = 2
_COMPARED_ROWS = 40


def guess_again(
    start: Ruleset,
    rules: Ruleset,
    taught: Sequence[Study],
    others: Sequence[Study],
    search: Search,
    settled: Collection[str] = (),
) -> Ruleset:
    """Only a field with no answer gets a new rule, and only if it has none or a guessed one, and is not `settled`.

    A listing's guess stands while its rows are those of `start`, unless an answer has taken its place.

    The rules that come back reproduce every answer that these do.
    """
    answered: set[str] = set()
    for study in taught:
        answered.update(*study.example.records)
    unanswered = [f for f in rules.schema.read_fields if f.name not in answered and f.id not in settled]
    guessed = rules
    if rules.schema.feed:
        return rules
    for index, variant in enumerate(rules.variants):
        fields = [field for field in unanswered if field.id not in variant.fields or variant.rule(field.id).guessed]
        own = [study for study in (*taught, *others) if rules.variant_for(study.document) == index][:PAGES]
        if not own or own[0] not in taught:
            continue
        if variant.rows and _has_same_rows(start.variant(index), variant, own[0].document):
            standing = _standing(rules, variant, answered, own[0])
            fields = [field for field in fields if field.id not in standing]
        if fields:
            tried = (guessed.with_variant(index, one) for one in _variants(rules.schema, variant, fields, own, search))
            guessed = next((one for one in tried if _reproduces(one, taught)), guessed)
        guessed = _for_absent_fields(guessed, index, taught, others, search, settled)
    if guessed == rules or not any(field.is_typed for field in rules.schema.fields):
        return guessed
    return guessed.model_copy(update={"formats": learned_formats(guessed, [mark(guessed, one) for one in taught])})


def _has_same_rows(before: Variant, after: Variant, document: Document) -> bool:
    """Or nearly: a row more or less says nothing new about the fields."""
    if before.rows is None or after.rows is None:
        return False
    old, new = _heads(document, before.rows), _heads(document, after.rows)
    return 2 * len(old & new) > len(old | new)


def _heads(document: Document, rows: Rows) -> set[int]:
    return {document.key(row.head) for row in Listing.of(document, rows).rows}


def _standing(rules: Ruleset, variant: Variant, answered: Collection[str], study: Study) -> set[str]:
    """The ids of the fields that read something, in a place of their own. One address may serve two fields."""
    assert variant.rows is not None
    scopes = evenly(Listing.of(study.document, variant.rows).scopes(), _COMPARED_ROWS)
    columns = {}
    for field in rules.schema.read_fields:
        weigher = Weigher(field, variant.rule(field.id), study.setting(rules.formats))
        columns[field] = [weigher.first_read(scope) for scope in scopes]
    taken = [cells for field, cells in columns.items() if field.name in answered]
    standing = set()
    for field, cells in columns.items():
        if any(cell.hits for cell in cells) and (field.is_link or is_free(cells, taken)):
            standing.add(field.id)
    return standing


def _reproduces(rules: Ruleset, taught: Sequence[Study]) -> bool:
    return not any(mark(rules, study).differences for study in taught)


def _for_absent_fields(
    rules: Ruleset,
    index: int,
    taught: Sequence[Study],
    others: Sequence[Study],
    search: Search,
    settled: Collection[str],
) -> Ruleset:
    """A field whose every answer is "not on this page" may stand on the other pages. Its guess must find none here."""
    pages = [study for study in others if rules.variant_for(study.document) == index][:PAGES]
    if rules.schema.is_listing or not pages:
        return rules
    for field in rules.schema.read_fields:
        variant = rules.variant(index)
        is_absent = any(study.answer(0, field) == [] for study in taught) and not variant.rule(field.id).reads
        if field.id in settled or not is_absent:
            continue
        wanted = [(field, replace(concept_of(field), sparse=True))]
        kept = variant.model_copy(update={"fields": _without(variant, [field])})
        guess = _guessed(rules.schema, kept, wanted, sample_of_pages(pages), search)[1].rule(field.id)
        tried = rules.with_variant(index, variant.with_rules({field.id: replace(guess, filled=False, expected=False)}))
        if guess.reads and _reproduces(tried, taught):
            rules = tried
    return rules


def _variants(
    schema: Schema, variant: Variant, fields: list[Field], studies: Sequence[Study], search: Search
) -> list[Variant]:
    """Best first."""
    wanted = [(field, concept_of(field)) for field in fields]
    kept = variant.model_copy(update={"fields": _without(variant, fields)})
    if variant.rows is None:
        sample = sample_of_pages(studies)
        return [] if schema.is_listing else [_guessed(schema, kept, wanted, sample, search)[1]]
    study = studied(studies[0].page)
    found = []
    for rows in (variant.rows, *islice(_wider(study.document, variant.rows), _WIDER_ROWS)):
        sample = sample_of_rows(study, _listing(study.document, rows))
        if sample.records:
            found.append(_guessed(schema, kept.model_copy(update={"rows": rows}), wanted, sample, search))
    return [better for _, better in sorted(found, key=lambda pair: -pair[0])]


def _listing(document: Document, rows: Rows) -> Listing:
    listing = Listing.of(document, rows)
    for row in listing.rows:
        if document.tag(row.head) == "json-row" and document.aid(Boxes).at(row.head) is None:
            document.aid(Boxes).add(document.parent(row.head))
    return listing


def _without(variant: Variant, fields: list[Field]) -> dict[str, Rule]:
    ids = {field.id for field in fields}
    return {id: rule for id, rule in variant.fields.items() if id not in ids}


def _guessed(schema: Schema, kept: Variant, wanted: Wanted, sample: Sample, search: Search) -> tuple[int, Variant]:
    """The variant with new guesses, and how many of them stand in the record itself."""
    taken: list[list[Cell]] = []
    titles: Sequence[Read] = ()
    for field in schema.read_fields:
        if field.id not in kept.fields:
            continue
        rule = kept.rule(field.id)
        taken.append([Weigher(field, rule, one.setting).first_read(one.scope) for one in sample.records])
        if concept_of(field).name == "title":
            titles = rule.reads
            for record, cell in zip(sample.records, taken[-1], strict=True):
                if cell.hits and record in sample.seeds:
                    record.title = record.page.at(cell.node)
    guesses = assign(wanted, sample, taken, search.check)
    own = sum(guess.best.read.place.is_own for guess in guesses.values())
    return own, kept.with_rules(rules_of(wanted, guesses, sample, kept.rows, titles))


def _wider(document: Document, rows: Rows) -> Iterator[Rows]:
    """One typed cell teaches rows that are no larger than that cell. These hold one of them each."""
    heads = [row.head for row in rows.find(document)]
    for found in lists_in(document, ()):
        if len(found.members) != len(heads):
            continue
        listing = Listing(document, found.members)
        is_around = all(listing.owner(head) == number for number, head in enumerate(heads))
        if is_around and document.key(found.members[0].head) != document.key(heads[0]):
            yield replace(rows, css=found.rows.css, shape=found.rows.shape, after_label=None, except_texts=())
