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
                explained = _beside(status.text, cell, is_required=schema.requires(cell.field))
                entry.cells[id] = _without_its_words(status, explained)


def _beside(status: str, cell: Cell, is_required: bool) -> Cell:
    is_no_amount = cell.field.type == "money" and cell.problems[0].kind is Kind.UNREADABLE
    if is_no_amount and not is_required and cell.text.strip("!.") == status:
        return Cell(cell.field, cell.setting, cell.scope, [], placeholder=cell.text)
    kept = [one for one in cell.problems if one.kind is not Kind.OTHER_LABEL or status not in one.evidence.found]
    return replace(cell, problems=kept)


def _without_its_words(status: Cell, cell: Cell) -> Cell:
    """A status beside a time or a price does not change what that means."""
    words = {word.casefold() for step in status_steps(status) for word in step.words}
    kept = [one for one in cell.problems if one.kind is not Kind.WORDS or _bare(one.evidence.found) not in words]
    return replace(cell, problems=kept)


def _bare(words: str) -> str:
    return words.casefold().strip("!.()[]*-– ")


def status_steps(cell: Cell) -> list[OneOf]:
    """Empty unless the cell is a status."""
    return [step for step in cell.read.steps if isinstance(step, OneOf)] if cell.read else []


def _status(entry: Entry) -> Cell | None:
    return next(filter(status_steps, entry.cells.values()), None)
