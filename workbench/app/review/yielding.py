"""Which answers give way: values approved in bulk to an answer given on purpose, and any to a restored version."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from workbench.app.review.answers import example_of, incomplete, with_records, without_cells
from workbench.correction.diagnosis import Mismatch
from workbench.correction.gate import broken_answers
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.texts import Text, as_list
from workbench.store.models import Answers


@dataclass(frozen=True)
class Yielded:
    """An approved value that the new rules do not reproduce, and that a commit takes out of known-good."""

    page: int
    page_name: str
    field: str
    value: Text


def without_bulk(answers: Answers, ids: Collection[str]) -> Answers:
    """Without what only an approval says: the values of these fields, and that there are no other rows."""
    if answers.complete_in_bulk:
        answers = incomplete(answers)
    cells = {number: record.in_bulk.intersection(ids) for number, record in enumerate(answers.records)}
    return without_cells(answers, cells)


def reproduced_part(rules: Ruleset, page: Page, answers: Answers) -> Answers:
    """The answers that remain true of these rules."""
    while not answers.is_empty:
        mismatches = broken_answers(rules, [example_of(rules.schema, page, answers)])
        if not mismatches:
            return answers
        rest = _without_broken(rules.schema, answers, mismatches)
        if rest == answers:
            break
        answers = rest
    return Answers()


def _without_broken(schema: Schema, answers: Answers, mismatches: Sequence[Mismatch]) -> Answers:
    cells: dict[int, set[str]] = defaultdict(set)
    for mismatch in mismatches:
        if mismatch.row is not None:
            cells[mismatch.row].add(schema.field(mismatch.field).id)
    rest = without_cells(answers, cells)
    if rest != answers:
        return rest
    if cells:  # with no value to blame, it is their rows that are not found
        found = [record for number, record in enumerate(answers.records) if number not in cells]
        return with_records(incomplete(answers), found)
    if answers.complete:
        return incomplete(answers)
    return answers.model_copy(update={"rejected": ()})


def still_standing(rules: Ruleset, page: Page, answers: Answers, taught: Answers) -> Answers:
    """What the rules were taught, with each value set aside for that which they reproduce all the same."""
    kept = reproduced_part(rules, page, answers)
    if _values(taught) - _values(kept) or kept.rejected != taught.rejected:
        return taught
    return kept


def without_contradicted(rules: Ruleset, page: Page, answers: Answers, ids: Collection[str]) -> Answers:
    """A confirmed run's page is no part of the answer key. It loses only these fields' values that now differ."""
    cells: dict[int, set[str]] = defaultdict(set)
    for mismatch in broken_answers(rules, [example_of(rules.schema, page, answers)]):
        id = rules.schema.field(mismatch.field).id
        if mismatch.row is not None and id in ids and id in answers.records[mismatch.row].in_bulk:
            cells[mismatch.row].add(id)
    return without_cells(answers, cells)


def lost_values(schema: Schema, page: int, name: str, before: Answers, after: Answers) -> list[Yielded]:
    names = {field.id: field.name for field in schema.fields}
    lost = []
    for id, texts in (_values(before) - _values(after)).elements():
        if id in names:
            lost.append(Yielded(page, name, names[id], list(texts)))
    return lost


def _values(answers: Answers) -> Counter[tuple[str, tuple[str, ...]]]:
    values: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for record in answers.records:
        values.update((id, tuple(as_list(value))) for id, value in record.values.items())
    return values
