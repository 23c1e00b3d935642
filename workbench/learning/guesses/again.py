"""Guess again, after a correction, the fields that have no answer. What was taught shows where the records are."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from workbench.learning.conventions import learned_formats
from workbench.learning.examples import Study
from workbench.learning.marking import mark
from workbench.learning.sampling import evenly
from workbench.learning.search.assignment import Assignment, is_free
from workbench.learning.search.excerpts import telling_records
from workbench.learning.search.lists import ListSearch
from workbench.learning.search.options import Search
from workbench.learning.search.rules import guessed_rules
from workbench.learning.search.samples import PAGES, sample_of_pages
from workbench.learning.search.wanted import Wanted, wanted_of
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.rules.weighing import Weigher

_COMPARED_ROWS = 40


def guess_again(
    start: Ruleset,
    rules: Ruleset,
    taught: Sequence[Study],
    others: Sequence[Study],
    search: Search,
    settled: Collection[str] = (),
) -> Ruleset:
    """Return rules in which the fields with no answer are guessed anew, and which give every answer that these do.

    A field gets a new rule only if it has none or a guessed one, and is not `settled`. A listing's guess stands while
    its rows are those of `start`, unless an answer has taken its place.
    """
    if rules.schema.feed:
        return rules
    answered = {name for study in taught for record in study.example.records for name in record}
    fields = wanted_of(rules.schema.read_fields)
    unanswered = [one for one in fields if one.field.name not in answered and one.id not in settled]
    guessed = rules
    for index, variant in enumerate(rules.variants):
        open_ones = [one for one in unanswered if one.id not in variant.fields or variant.rule(one.id).guessed]
        own = [study for study in (*taught, *others) if rules.variant_for(study.document) == index][:PAGES]
        if not own or own[0] not in taught:
            continue
        if open_ones and variant.rows and _has_same_rows(start.variant(index), variant, own[0].document):
            standing = _standing(rules, variant, answered, own[0])
            open_ones = [one for one in open_ones if one.id not in standing]
        if open_ones and (assignment := _assignment(rules, variant, own, search)):
            tried = guessed.with_variant(index, _guessed(fields, variant, open_ones, assignment, own[0].page))
            guessed = tried if _reproduces(tried, taught) else guessed
        guessed = _for_absent_fields(guessed, index, taught, others, search, settled)
        for before in start.variants[index : index + 1] if rules.schema.positions else ():
            if not _has_same_rows(before, variant, own[0].document):
                guessed = _without_other_tables_extras(guessed, index, before)
    if guessed == rules or not any(field.is_typed for field in rules.schema.fields):
        return guessed
    return guessed.model_copy(update={"formats": learned_formats(guessed, [mark(guessed, one) for one in taught])})


def _assignment(
    rules: Ruleset, variant: Variant, studies: Sequence[Study], search: Search, telling: Sequence[Sequence[int]] = ()
) -> Assignment | None:
    if not rules.schema.is_listing:
        return Assignment(sample_of_pages(studies), search)
    if variant.rows is None:
        return None
    return ListSearch(rules, studies[:1], search, telling).assignment_in(variant.rows)


def _without_other_tables_extras(rules: Ruleset, index: int, before: Variant) -> Ruleset:
    """Return the rules with no need for the extra fields that were columns of the rows which an answer has replaced."""
    variant = rules.variant(index)
    stale = [one.id for one in rules.schema.fields if one.extra and one.id in variant.fields]
    stale = [id for id in stale if variant.rule(id).guessed and variant.rule(id).reads == before.rule(id).reads]
    loose = {id: replace(variant.rule(id), filled=False, expected=False) for id in stale}
    return rules.with_variant(index, variant.with_rules(loose))


def _has_same_rows(before: Variant, after: Variant, document: Document) -> bool:
    """A row more or less says nothing new about the fields."""
    if before.rows is None or after.rows is None:
        return False
    old, new = _heads(document, before.rows), _heads(document, after.rows)
    return 2 * len(old & new) > len(old | new)


def _heads(document: Document, rows: Rows) -> set[int]:
    return {document.key(row.head) for row in Listing.of(document, rows).rows}


def _standing(rules: Ruleset, variant: Variant, answered: Collection[str], study: Study) -> set[str]:
    """Return the ids of the fields that read something, in a place of their own. One address may serve two fields."""
    assert variant.rows is not None
    scopes = evenly(Listing.of(study.document, variant.rows).scopes(), _COMPARED_ROWS)
    columns = {}
    for field in rules.schema.read_fields:
        weigher = Weigher(field, variant.rule(field.id), study.setting(rules.formats))
        columns[field] = [weigher.first_read(scope) for scope in scopes]
    taken = [cells for field, cells in columns.items() if field.name in answered]
    standing = set()
    for field, cells in columns.items():
        if (field.extra or any(cell.hits for cell in cells)) and (field.is_link or is_free(cells, taken)):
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
    """A field whose every answer is "not there" may stand in the other records. Its guess must find none in these."""
    fields = wanted_of(rules.schema.read_fields, are_chosen=rules.schema.is_listing)
    for one in fields:
        variant = rules.variant(index)
        answers = [study.answer(record, one.field) for study in taught for record in range(len(study.example.records))]
        if one.id in settled or [] not in answers or any(answers) or variant.rule(one.id).reads:
            continue
        if assignment := _of_unanswered(rules, index, taught, others, search):
            sparse = replace(one, concept=replace(one.concept, sparse=True))
            guess = _guessed(fields, variant, [sparse], assignment).rule(one.id)
            guess = replace(guess, filled=False, expected=False)
            tried = rules.with_variant(index, variant.with_rules({one.id: guess}))
            if guess.reads and _reproduces(tried, taught):
                rules = tried
    return rules


def _of_unanswered(
    rules: Ruleset, index: int, taught: Sequence[Study], others: Sequence[Study], search: Search
) -> Assignment | None:
    """Return the columns of a variant's pages that have no answers, or of a list that has some such rows."""
    studies = [study for study in taught if not study.example.complete] if rules.schema.is_listing else others
    own = [study for study in studies if rules.variant_for(study.document) == index][:PAGES]
    telling = [telling_records(study.example) for study in own[:1]]
    return _assignment(rules, rules.variant(index), own, search, telling) if own else None


def _guessed(
    fields: Sequence[Wanted],
    variant: Variant,
    open_ones: Sequence[Wanted],
    assignment: Assignment,
    page: Page | None = None,
) -> Variant:
    """Return the variant with new guesses for the open fields, in the places that the others leave."""
    records = assignment.sample.records
    kept = {id: rule for id, rule in variant.fields.items() if id not in {one.id for one in open_ones}}
    taken: list[list[Cell]] = []
    titles: Sequence[Read] = ()
    for one in fields:
        if one.id in kept:
            taken.append([Weigher(one.field, kept[one.id], row.setting).first_read(row.scope) for row in records])
            if one.concept.name == "title":
                titles = kept[one.id].reads
                assignment.mark_titles(taken[-1])
    choices = assignment.choose(open_ones, taken)
    guesses = guessed_rules(open_ones, choices, assignment, variant.rows, page, titles)
    return variant.model_copy(update={"fields": kept | guesses})
