"""A month's grid starts with the last days of the month before, and ends with the first of the next."""

from __future__ import annotations

import re
from itertools import islice, pairwise

from .document import Document, Node

_LEVELS = 5  # from a day's number up to its cell
_DAYS = range(28, 43)
_NUMBER = re.compile(r"[0-9]{1,2}(?![0-9:.])")


def months_off(document: Document, node: Node) -> int:
    """-1 or 1 for a day of those other months."""
    known = document.aid(_grids)
    for cell in islice(document.lineage(node), _LEVELS):
        for grid in islice(document.lineage(cell), 1, 3):  # its weeks may have elements of their own
            key = document.key(grid)
            if key not in known:
                known[key] = _other_months(document, grid)
            if document.key(cell) in known[key]:
                return known[key][document.key(cell)]
    return 0


def _grids(document: Document) -> dict[int, dict[int, int]]:
    return {}


def _other_months(document: Document, grid: Node) -> dict[int, int]:
    """By cell. Nothing unless the cells count every day of a month."""
    cells = document.children(grid)
    if len(cells) < _DAYS.start:
        cells = [cell for week in cells for cell in document.children(week)]
    if len(cells) > 2 * _DAYS.stop:
        return {}
    days = {document.key(cell): int(found[0]) for cell in cells if (found := _NUMBER.match(document.text(cell)))}
    numbers = list(days.values())
    if len(days) not in _DAYS or 1 not in numbers[:8] or any(b not in (a + 1, 1) for a, b in pairwise(numbers)):
        return {}
    months = {}
    month = -1
    for key, number in days.items():
        month += number == 1
        months[key] = month
    return months
