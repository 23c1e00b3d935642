"""Lets a name be what it likes. A film is called "M" or "1917", and a night has a bar between its two acts."""

from __future__ import annotations

from collections.abc import Sequence

from ..rules.cells import Cell
from ..rules.steps import values_in
from .problems import Kind, Problem

_NAME_FIELDS = ("title", "name")
_FEW, _FEW_SHARE = 2, 0.1  # of the rows; where more have changed, the site has
_BARS = ("a “|”", "a “•”", "a “·”")


def excuse_odd_names(cells: Sequence[Cell]) -> None:
    """Clear the problems of the few texts that stand in their usual place, and are odd only as a name may be."""
    odd = [cell for cell in cells if cell.problems and all(_may_be_a_name(cell, found) for found in cell.problems)]
    if len(odd) > max(_FEW, _FEW_SHARE * len(cells)):
        return
    for cell in odd:
        is_vouched_for = cell.document.tag(cell.node) == "h1" if cell.scope.is_page else len(cells) > len(odd)
        if is_vouched_for:
            cell.problems.clear()


def _may_be_a_name(cell: Cell, doubt: Problem) -> bool:
    if cell.stands_in or not any(map(str.isalnum, cell.text)):
        return False
    found = doubt.evidence.found
    if doubt.kind is Kind.LENGTH:
        return found == "shorter"
    if doubt.kind is not Kind.UNUSUAL or cell.field.name not in _NAME_FIELDS:
        return False
    if found in _BARS:
        return not (cell.read and cell.read.cuts) and not _has_another_value(cell)
    return found == "no letters" and cell.text.isdecimal()


def _has_another_value(cell: Cell) -> bool:
    return any(values_in(kind, cell.text, cell.setting.language) for kind in ("date", "time", "money"))
