"""Doubts about a row that is unlike the other rows of its list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..documents.grid import is_row
from ..rules.cells import Cell, Entry
from ..rules.ruleset import Variant
from ..rules.schema import Field, Schema
from ..rules.steps import values_in
from .problems import Kind, Problem, problem

_LEAST_MISSING = 2  # values that every confirmed row has
_NOTE_MARKS = ("*", "†", "‡", "(", "[")
_LONGEST_LINE = 80  # characters; running text may name any time or amount


def doubt_odd_rows(schema: Schema, variant: Variant, entries: Sequence[Entry]) -> None:
    """Give a problem to each row that may be no record, or that contradicts what is said once for all."""
    if not schema.is_listing:
        return
    _doubt_lone_texts(variant, entries)
    for field in schema.read_fields:
        reads = variant.rule(field.id).reads
        if field.type in ("time", "money") and not field.many and reads and not reads[0].place.is_own:
            _doubt_exceptions(field, entries)


def _doubt_lone_texts(variant: Variant, entries: Sequence[Entry]) -> None:
    """A row with one text and nothing else may be a note, or in a table the first line of the next row's text."""
    usual, own = variant.own_fields(filled=True), variant.own_fields()
    if len(usual) <= _LEAST_MISSING:
        return
    for at, entry in enumerate(entries):
        if entry.cells[usual[0]].hits and entry.cells[usual[1]].hits:
            continue
        filled = [entry.cells[id] for id in own if entry.cells[id].hits or entry.cells[id].placeholder]
        if len(filled) != 1 or not filled[0].hits or not filled[0].field.value_type.is_text:
            continue
        [lone] = filled
        if not any(cell.problems for cell in entry.cells.values()):
            entry.problems.append(problem(Kind.LONE_TEXT, lone.text))
        if at + 1 < len(entries) and is_row(entry.document, entry.head) and not lone.text.startswith(_NOTE_MARKS):
            below = entries[at + 1].cells[lone.field.id]
            if below.hits:
                _add(entries[at + 1], below, problem(Kind.MAYBE_WRAPPED, below.text, lone.text))


def _doubt_exceptions(field: Field, entries: Sequence[Entry]) -> None:
    """A value that is said once for many rows may not hold for the few rows that name one of their own."""
    exceptions = []
    for at, entry in enumerate(entries):
        cell = entry.cells[field.id]
        if not cell.hits or entry.scope.owns(cell.node):
            continue
        if own := _unread_value(cell, entry, _lines_around(entry, cell, entries[max(at - 1, 0) : at + 2])):
            exceptions.append((entry, cell, own))
    if 2 * len(exceptions) > len(entries):  # what most rows have is something else, such as the doors' time
        return
    for entry, cell, own in exceptions:
        for other in list(entry.cells.values()):
            if other.field.is_typed and own in other.text and other is not cell:
                _add(entry, other, problem(Kind.WORDS, other.text, own))
        _add(entry, cell, problem(Kind.OWN_VALUE, cell.text, rivals=(own,)))


def _lines_around(entry: Entry, shared: Cell, near: Sequence[Entry]) -> list[str]:
    """Return a row's lines, or where the row is only a part of its list's item, those of the item."""
    document, row = entry.document, entry.scope.row
    if row.line or len(row.members) > 1:
        return (row.line or "\n".join(map(document.lines, row.members))).split("\n")
    outside = [shared.node, *(other.head for other in near if other is not entry)]
    item = row.head
    for holder in document.lineage(row.head):
        if any(document.holds(holder, node) for node in outside):
            break
        item = holder
    return document.lines(item).split("\n")


def _unread_value(cell: Cell, entry: Entry, lines: Sequence[str]) -> str:
    """Return the first value of the cell's type in the row, if it is another and no field of that type reads it."""
    kind = cell.field.value_type
    read = [text for other in entry.cells.values() if other.field.type == kind.name for text in other.texts]
    for line in lines:
        if len(line) > _LONGEST_LINE:
            continue
        for found in values_in(kind.name, line, cell.setting.language):
            text = line[found.start : found.end]
            if not any(other in text or kind.agree(text, other, cell.setting) for other in read):
                return text
    return ""


def _add(entry: Entry, cell: Cell, doubt: Problem) -> None:
    entry.cells[cell.field.id] = replace(cell, problems=[*cell.problems, doubt])
