"""A site writes "Sold out" where the price was. If the record's status says that, the price is only absent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..checks.problems import Kind
from .cells import Cell, Entry
from .schema import Schema
from .steps import OneOf


def clear_statuses_from_amounts(schema: Schema, entries: Sequence[Entry]) -> None:
    amounts = [field.id for field in schema.read_fields if field.type == "money" and not schema.requires(field)]
    for id in amounts:
        for entry in entries:
            cell = entry.cells[id]
            if cell.problems and cell.problems[0].kind is Kind.UNREADABLE and cell.text.strip("!.") in _statuses(entry):
                entry.cells[id] = Cell(cell.field, cell.setting, cell.scope, [], placeholder=cell.text)


def _statuses(entry: Entry) -> Iterator[str]:
    for cell in entry.cells.values():
        if cell.read and any(isinstance(step, OneOf) for step in cell.read.steps):
            yield cell.text
