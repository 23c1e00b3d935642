"""What new rules would change on a source's saved pages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from workbench.app.history.snapshots import record_name
from workbench.app.review.answers import edited_cells, example_of, marked_answers
from workbench.learning.marking import Seen
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.showings import expanded
from workbench.runtime.rules.texts import Text, as_list
from workbench.store.models import Answers

Record = dict[str, Text]
Place = tuple[int, int, str]  # a page, a row and a field's name


@dataclass(frozen=True)
class ValueChange:
    page: int
    row: int
    field: str
    before: Text
    after: Text
    edited: bool  # the analyst gave this value
    record: str = ""  # its name, where the value would be lost

    @property
    def place(self) -> Place:
        return self.page, self.row, self.field


def changed_since(earlier: Sequence[ValueChange], later: Sequence[ValueChange]) -> set[Place]:
    """Return where two previews differ, less the values that the analyst gave."""
    old = {change.place: change.after for change in earlier}
    places = old.keys() - {change.place for change in later}
    for change in later:
        if not change.edited and (change.place not in old or old[change.place] != change.after):
            places.add(change.place)
    return places


def paired_rows(rules: Ruleset, page: Page, answers: Answers, seen: Sequence[Seen] = ()) -> dict[int, int]:
    """Return, for each answered record, the row that the rules read it in."""
    example = example_of(rules.schema, page, answers)
    known = next((known for known in seen if known.example == example and known.rules == rules), None)
    return (known or marked_answers(rules, page, answers)).pairs


def edited_places(
    rules: Ruleset, page: Page, draft: Answers, stored: Answers, seen: Sequence[Seen] = ()
) -> set[tuple[int, str]]:
    """Return a draft's edits, each as the row that the rules read it in and its field's id."""
    if draft.is_empty or draft is stored:
        return set()
    rows = paired_rows(rules, page, draft, seen)
    return {(rows[record], id) for record, id in edited_cells(draft, stored) if record in rows}


def renamed(records: list[Record], old: Schema, new: Schema) -> list[Record]:
    """Return the records under the names that their fields have in the new schema."""
    old_names = {field.id: field.name for field in old.fields}
    result = []
    for record in records:
        result.append({field.name: record.get(old_names.get(field.id, "")) for field in new.fields})
    return result


def value_changes(
    schema: Schema,
    page: int,
    before: list[Record],
    after: list[Record],
    edited: set[tuple[int, str]],
    rejected: int = 0,
) -> Iterator[ValueChange]:
    """Yield each value that differs between two readings of a page.

    If no more rows go than the edits have `rejected`, those go on purpose. Regrouped showings are no change.
    """
    rows = list(_aligned(before, after))
    go_on_purpose = sum(not new for _, _, new in rows) <= rejected
    staying: set[tuple[str, ...]] = set()
    if any(field.expand for field in schema.fields):
        staying = _shipped(schema, before) & _shipped(schema, after)
    for row, old, new in rows:
        is_regrouped = bool(staying) and _shipped(schema, [old, new]) <= staying
        if is_regrouped or (not new and go_on_purpose):
            continue
        for field in schema.fields:
            name = field.name
            if old.get(name) != new.get(name):
                record = "" if new.get(name) else record_name(schema, old)
                yield ValueChange(page, row, name, old.get(name), new.get(name), (row, field.id) in edited, record)


def _shipped(schema: Schema, rows: list[Record]) -> set[tuple[str, ...]]:
    """Return the texts of the records that the rows make."""
    records = set()
    for row in filter(None, rows):
        listed = row | {field.name: as_list(row[field.name]) for field in schema.fields if field.expand}
        for record in expanded(schema, listed):
            records.add(tuple(str(record[field.name]) for field in schema.fields))
    return records


def _aligned(before: list[Record], after: list[Record]) -> Iterator[tuple[int, Record, Record]]:
    """Yield the rows side by side, so that one row more or less does not make all later ones look changed."""
    blocks = [("replace", 0, len(before), 0, len(after))]
    if before != after:
        old_rows, new_rows = list(map(str, before)), list(map(str, after))
        moved = {row for row, other in zip(old_rows, new_rows, strict=False) if row != other}.intersection(new_rows)
        if len(before) != len(after) or 2 * len(moved) > len(after):
            blocks = list(SequenceMatcher(None, old_rows, new_rows).get_opcodes())
    for _, start, end, new_start, new_end in blocks:
        pairs = zip_longest(before[start:end], after[new_start:new_end], fillvalue=Record())
        for row, (old, new) in enumerate(pairs, new_start):
            yield row, old, new
