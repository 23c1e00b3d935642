"""Settles a record's status: what a row that is struck out means, and which doubts a notice explains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..checks.problems import Kind, Problem, problem
from .cells import Cell, Entry
from .parts import Hit
from .reads import Read
from .ruleset import Variant
from .schema import Schema
from .steps import Notice, OneOf, values_in

STRUCK_OUT = "Cancelled (struck out)"  # the status of a row that says so with a line and no word


def status_step(read: Read | None) -> Notice | OneOf | None:
    """Return the step with which a read looks for a status's words, if it has one."""
    if read and read.steps and isinstance(read.steps[-1], Notice | OneOf):
        return read.steps[-1]
    return None


def settle_statuses(schema: Schema, variant: Variant, entries: Sequence[Entry]) -> None:
    """Give each struck row a status or a problem, and clear the problems that a record's status explains."""
    status_id = _status_id(schema, variant)
    for entry in _struck(schema, entries):
        if status_id is None or not _mark_as_struck(entry, status_id, variant):
            entry.problems.append(problem(Kind.STRUCK_OUT, entry.text))
        _drop(entry, Kind.SET_ASIDE, Kind.MOVED)
    if status_id is None:
        return
    for entry in entries:
        status = entry.cells[status_id]
        if status.hits:
            _clear_what_it_explains(schema, entry, status)


def _status_id(schema: Schema, variant: Variant) -> str | None:
    for field in schema.read_fields:
        if any(map(status_step, variant.rule(field.id).reads)):
            return field.id
    return None


def _struck(schema: Schema, entries: Sequence[Entry]) -> list[Entry]:
    if not entries or (schema.is_listing and not entries[0].document.striking_elements()):
        return []
    return [entry for entry in entries if _is_struck(entry)]


def _is_struck(entry: Entry) -> bool:
    """Return whether a line goes through the record's title, or through all its values. One old price is not that."""
    shown = []
    for cell in entry.cells.values():
        if cell.hits and cell.read and cell.read.is_shown and cell.read.place.is_own and not status_step(cell.read):
            shown.append(cell)
    if any(cell.field.name == "title" and _has_a_line_through(cell) for cell in shown):
        return True
    return not entry.scope.is_page and bool(shown) and all(map(_has_a_line_through, shown))


def _has_a_line_through(cell: Cell) -> bool:
    document = cell.document
    if document.is_struck(cell.node):
        return True
    inner = (node for node in document.descendants(cell.node) if document.is_struck(node))
    return any(cell.text in document.text(node) and not document.hider(node) for node in inner)


def _mark_as_struck(entry: Entry, status_id: str, variant: Variant) -> bool:
    """Return whether the row now has a status that says why it is struck out."""
    status = entry.cells[status_id]
    if status.hits:
        return bool(status_step(status.read))
    reads = [read for read in variant.rule(status_id).reads if isinstance(status_step(read), Notice)]
    if reads:
        hit = Hit(STRUCK_OUT, (entry.head,))
        entry.cells[status_id] = replace(status, hits=[hit], read=reads[0], values=(STRUCK_OUT,), problems=[])
    return bool(reads)


def _drop(entry: Entry, *kinds: Kind) -> None:
    for id, cell in entry.cells.items():
        if cell.problems:
            entry.cells[id] = replace(cell, problems=[found for found in cell.problems if found.kind not in kinds])


def _clear_what_it_explains(schema: Schema, entry: Entry, status: Cell) -> None:
    for id, cell in entry.cells.items():
        if not cell.problems or cell is status:
            continue
        if not schema.requires(cell.field) and _stands_in_place_of(status, cell, entry):
            entry.cells[id] = Cell(cell.field, cell.setting, cell.scope, [], placeholder=status.text)
        else:
            kept = [found for found in cell.problems if not _explains(status, found)]
            entry.cells[id] = replace(cell, problems=kept)


def _stands_in_place_of(status: Cell, cell: Cell, entry: Entry) -> bool:
    """Return whether the record has its notice instead of this time or price."""
    if cell.field.type not in ("money", "time"):
        return False
    kind, language = cell.problems[0].kind, cell.setting.language
    if kind is Kind.UNREADABLE:
        return status.text in cell.text and not any(map(str.isdigit, cell.text))
    if kind in (Kind.EMPTY, Kind.UNREAD) and not entry.scope.is_page:
        return bool(status_step(status.read)) and not values_in(cell.field.type, entry.text, language)
    return False


def _explains(status: Cell, doubt: Problem) -> bool:
    """Return whether a doubt is only about the notice, which may stand before a value or beside it."""
    step = status_step(status.read)
    if doubt.kind is Kind.OTHER_LABEL:
        return status.text in doubt.evidence.found
    if doubt.kind is Kind.SET_ASIDE:
        return isinstance(step, Notice) and step.cancels(status.text)
    if doubt.kind is Kind.WORDS and step:
        return doubt.evidence.found.casefold().strip("!.()[]*-– ") in map(str.casefold, step.words)
    return False
