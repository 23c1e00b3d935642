"""The cells that a table of positions may leave blank."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ..documents.document import Node
from ..rules.cells import Cell, Entry
from ..rules.places import Elements
from ..rules.reads import Read
from ..rules.ruleset import Rule
from ..rules.schema import Field, Schema
from ..rules.scopes import Scope
from ..values.placeholders import is_placeholder
from .positions import is_table_row, texts_in
from .problems import Kind

_MARKS = re.compile(r"(?i:nil)|[*†‡#^~@$]{1,2}")
_MARKED = re.compile(rf"(?:0[.,]0+ ?%? ?)?(?:{_MARKS.pattern})(?: ?0[.,]0+ ?%?)?")
_SLIGHT = 0.0005  # of the whole


def excuse_blanks(schema: Schema, entries: Sequence[Entry]) -> None:
    """Take back the problem of a cell that the table itself leaves blank, as it does a future's weight or cash's name.

    A column that is mostly blank stays a problem, and so does a blank that the row's other figures say is a hole.
    """
    for field in schema.read_fields:
        if field.value_type.is_numeric:
            _excuse_marks(field, entries)
        lacking = [entry for entry in entries if not entry.cells[field.id].hits and entry.cells[field.id].problems]
        if not lacking or (2 * len(lacking) > len(entries) and not field.extra):
            continue
        holes = _holes(schema, field, entries)
        for entry in lacking:
            cell = entry.cells[field.id]
            if entry.scope.number not in holes and _is_blank_in_table(entry, cell, entries):
                others = [found for found in cell.problems if found.kind not in (Kind.REQUIRED, Kind.EMPTY)]
                entry.cells[field.id] = replace(cell, problems=others)


def _excuse_marks(field: Field, entries: Sequence[Entry]) -> None:
    """A footnote's mark stands in place of a figure that is too small to show, or beside its zeros."""
    for entry in entries:
        cell = entry.cells[field.id]
        if cell.problems and _MARKED.fullmatch(cell.text) and _is_a_position(entry):
            others = [found for found in cell.problems if found.kind not in (Kind.UNREADABLE, Kind.WORDS)]
            entry.cells[field.id] = replace(cell, problems=others)


def _is_blank_in_table(entry: Entry, cell: Cell, entries: Sequence[Entry]) -> bool:
    """Tell whether the row has a cell in the column from which the other rows have the field, with no value in it."""
    if not is_table_row(entry) or not _is_a_position(entry):
        return False
    if cell.placeholder:
        return True
    read = next(filter(None, (other.cells[cell.field.id].read for other in entries)), None)
    return read is not None and is_blank_under_header(read, entry.scope)


def _is_a_position(entry: Entry) -> bool:
    """Tell whether a row has an amount, or else more to say than a note or a label with its value has."""
    cells = [cell for cell in entry.cells.values() if not cell.field.extra]
    if any(cell.values for cell in cells if cell.field.value_type.is_numeric):
        return len(texts_in(entry)) > 1
    return len(texts_in(entry)) > 2 or sum(bool(cell.hits) for cell in cells if cell.field.value_type.is_text) > 1


def is_blank_under_header(read: Read, scope: Scope) -> bool:
    """Tell whether a row has a cell under the header that a read goes by, with no value in it."""
    texts = list(map(scope.document.text, _under_header(read, scope)))
    return bool(texts) and all(not text or is_placeholder(text) or _MARKS.fullmatch(text) for text in texts)


def has_its_column(rule: Rule, entries: Sequence[Entry]) -> bool:
    """Tell whether a table still has the header that a rule goes by, whatever stands under it."""
    return any(_under_header(read, entry.scope) for entry in entries for read in rule.reads)


def _under_header(read: Read, scope: Scope) -> list[Node]:
    if not isinstance(read.place, Elements) or not read.place.column:
        return []
    tag = "json-cell" if scope.document.tag(scope.row.head) == "json-row" else "td"
    return Elements(tag, column=read.place.column).nodes(scope)


def _holes(schema: Schema, field: Field, entries: Sequence[Entry]) -> set[int]:
    """Return the numbers of the rows that may not lack this field.

    One with a weight and a quantity has a value. One with a value has a weight, if the weights fall short of a whole.
    """
    by_type = {one.type: one.id for one in reversed(schema.checked_fields)}
    if field.id == by_type.get("money"):
        others = [by_type[kind] for kind in ("percent", "number") if kind in by_type]
        others = [id for id in others if any(entry.cells[id].hits for entry in entries)]
        return {entry.scope.number for entry in entries if all(_amount(entry.cells[id]) for id in others)}
    if field.id != by_type.get("percent") or "money" not in by_type:
        return set()
    if sum(_amount(entry.cells[field.id]) for entry in entries) > 100 * (1 - _SLIGHT):
        return set()
    values = {entry.scope.number: _amount(entry.cells[by_type["money"]]) for entry in entries}
    least = _SLIGHT * sum(values.values())
    return {number for number, value in values.items() if value > least}


def _amount(cell: Cell) -> float:
    return float(cell.field.value_type.amount(cell.values[0]) or 0) if cell.values else 0.0
