"""Find the header row of a table that does not mark it."""

from __future__ import annotations

from workbench.runtime.documents.document import Document
from workbench.runtime.documents.grid import Grid, Grids, is_row
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.rows import Row

_WORDED = 0.85  # the share of a row's cells that must be words, for it to be taken for headers
_LONGEST_HEADER = 40  # characters


def header_tier(grid: Grid) -> int:
    """Which row holds the headers of a table that does not mark them, or -1. It has only words, over figures."""
    tiers: dict[int, list[str]] = {}
    for header in grid.headers:
        tiers.setdefault(header.tier, []).append(header.text)
    for tier, texts in tiers.items():
        if len(texts) > 1:
            worded = sum(not has_digits(text) and len(text) < _LONGEST_HEADER for text in texts)
            is_over_figures = any(has_digits(text) for text in tiers.get(tier + 1, ["0"]))
            return tier if worded >= _WORDED * len(texts) and is_over_figures else -1
    return -1


def is_unmarked_header(document: Document, row: Row) -> bool:
    if not is_row(document, row.head) or not (cells := document.children(row.head)):
        return False
    placed = document.aid(Grids).place(cells[0])
    if placed is None:
        return False
    grid, slot = placed
    return not grid.head and slot.rows.start < 3 and slot.rows.start == header_tier(grid)
