"""What a record's status explains: "Sold out" where the price was, and a notice where a value's label was."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..checks.problems import Kind
from .cells import Cell, Entry
from .schema import Schema
from .steps import OneOf


def clear_what_a_status_explains(schema: Schema, entries: Sequence[Entry]) -> None:
    for entry in entries:
        for id, cell in entry.cells.items():
            if cell.problems and (status := _status(entry)):
                entry.cells[id] = _beside(status, cell, is_required=schema.requires(cell.field))


def _beside(status: str, cell: Cell, is_required: bool) -> Cell:
    is_no_amount = cell.field.type == "money" and cell.problems[0].kind is Kind.UNREADABLE
    if is_no_amount and not is_required and cell.text.strip("!.") == status:
        return Cell(cell.field, cell.setting, cell.scope, [], placeholder=cell.text)
    kept = [one for one in cell.problems if one.kind is not Kind.OTHER_LABEL or status not in one.evidence.found]
    return replace(cell, problems=kept)


def _status(entry: Entry) -> str:
    for cell in entry.cells.values():
        if cell.read and any(isinstance(step, OneOf) for step in cell.read.steps):
            return cell.text
    return ""
