"""Find the header over a value, also where a table does not mark its headers or keeps them apart from its rows."""

from __future__ import annotations

import re
from itertools import takewhile

from workbench.learning.search.index import Box, PageIndex
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.grid import Grid, Grids, is_row
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.rows import Row
from workbench.runtime.rules.scopes import Listing, Scope

_CELL_TAGS = ("td", "th", "json-cell")
_WORDED = 0.85  # the share of a row's cells that must be words, for it to be taken for headers
_LEAST_COLUMNS = 3
_NUMBERED = re.compile(r"(?i)col(?:umn|\.)? ?(?:\d\d?|[a-z])")
_LONGEST_HEADER = 40  # characters


def header_in_row(scope: Scope, members: list[Box], box: Box) -> str:
    """`members` are the row's elements."""
    for outer in box.lineage():
        if "data-label" in outer.attributes or "data-th" in outer.attributes:
            return outer.attributes.get("data-label") or outer.attributes.get("data-th", "")
        if outer.tag in _CELL_TAGS or outer.attributes.get("role") in ("cell", "gridcell"):
            return _header_in_table(scope, members, outer) or _header_apart(scope, members, outer)
        if outer in members:
            break
        if members == [outer.parent]:
            return _header_apart(scope, members, outer)
    return ""


def header_over_sole_row(document: Document, box: Box) -> str:
    cell = box.wrappers()[-1]
    if cell.tag != "td" or (placed := document.aid(Grids).place(cell.node)) is None:
        return ""
    grid, slot = placed
    return " ".join(grid.path_of(slot)) if grid.head == 1 and len(grid.rows) == 2 else ""


def _header_in_table(scope: Scope, members: list[Box], cell: Box) -> str:
    placed = scope.document.aid(Grids).place(cell.node, scope.listing.turned)
    if placed is None:
        return ""
    grid, slot = placed
    if grid.head:
        return " ".join(grid.path_of(slot)[-2:])
    if any(outer.tag == "table" and member.holds(outer) for outer in cell.lineage() for member in members):
        return ""  # a record's own table of labels and values
    return " ".join(header_path(grid, slot.columns)) if slot.rows.start > max(_header_tiers(grid), default=0) else ""


def header_path(grid: Grid, columns: range) -> tuple[str, ...]:
    """Return the headers over some columns from the top, in the two lowest rows of headers."""
    tiers = range(grid.head) if grid.head else _header_tiers(grid)
    return tuple(header.text for header in grid.over(columns) if header.tier in tiers)[-2:]


def _header_apart(scope: Scope, members: list[Box], cell: Box) -> str:
    if members != [cell.parent]:
        return ""
    headers, cells = scope.document.aid(_HeadersApart).of(scope.listing), members[0].children
    return headers[cells.index(cell)] if len(headers) == len(cells) else ""


def _header_tiers(grid: Grid) -> list[int]:
    """Return the rows with the headers of a table that does not mark them. They have only words, over figures.

    A filing may number its columns in a row above those, and wrap its headers over two rows.
    """
    tiers: dict[int, list[str]] = {}
    for header in grid.headers:
        tiers.setdefault(header.tier, []).append(header.text)
    rows = [tier for tier, texts in tiers.items() if len(texts) > 1 and not all(map(_NUMBERED.fullmatch, texts))]
    found = list(takewhile(lambda tier: _are_words(tiers[tier]), rows))
    if len(found) > 1 and len(tiers[found[0]]) < len(tiers[found[1]]):  # only the long headers start in the upper row
        after = grid.rows[found[1] + 1 : found[1] + 2]
        if sum(has_digits(grid.document.text(cell)) for row in after for cell in grid.document.children(row)) > 1:
            return found[:2]
    below = [text for tier in rows[1:] for text in tiers[tier]]
    return found[:1] if any(map(has_digits, below or ["0"])) else []


def _are_words(texts: list[str]) -> bool:
    return sum(not has_digits(text) and len(text) < 2 * _LONGEST_HEADER for text in texts) >= _WORDED * len(texts)


def is_unmarked_header(document: Document, row: Row) -> bool:
    if not is_row(document, row.head):
        return _heads_plain_rows(document, row)
    if not (cells := document.children(row.head)):
        return False
    placed = document.aid(Grids).place(cells[0])
    if placed is None:
        return False
    grid, slot = placed
    return (
        not grid.head
        and slot.rows.start < 3
        and slot.rows.start <= max(_header_tiers(grid), default=-1)
        and len(cells) > 1
    )


def _heads_plain_rows(document: Document, row: Row) -> bool:
    """The first of a grid's rows has a few plain words in each cell, where the next has figures in several."""
    if row.line is not None or document.sibling_element(row.head, True) is not None:
        return False
    cells, following = document.children(row.head), document.sibling_element(row.head, False)
    below = [] if following is None else document.children(following)
    if len(cells) < _LEAST_COLUMNS or len(cells) != len(below) or document.inside(row.head, "a, img, h1, h2, h3, h4"):
        return False
    if any(has_digits(text) or not 0 < len(text) < _LONGEST_HEADER / 2 for text in map(document.text, cells)):
        return False
    return sum(has_digits(document.text(cell)) for cell in below) > 1


class _HeadersApart:
    """Headers in a table of their own, which stays while the rows scroll, or in a row of plain elements."""

    def __init__(self, document: Document) -> None:
        self._page = document.aid(PageIndex)
        self._known: dict[Listing, list[str]] = {}

    def of(self, listing: Listing) -> list[str]:
        """One for each child of a row, or none."""
        if listing not in self._known:
            self._known[listing] = self._find(listing)
        return self._known[listing]

    def _find(self, listing: Listing) -> list[str]:
        page = self._page
        rows = [box for row in listing.rows[:2] if (box := page.at(row.head))]
        if len(rows) < 2 or len(rows[1].children) < _LEAST_COLUMNS or not has_digits(page.text(rows[1])):
            return []
        before = page.pieces[rows[0].start - 1].box.lineage() if rows[0].start else []
        for line in (rows[0], *before):
            if len(line.children) == len(rows[1].children) and self._is_all_words(line):
                return [page.text(cell) for cell in line.children]
        return []

    def _is_all_words(self, line: Box) -> bool:
        if line.in_margin or line.length > _LONGEST_HEADER * len(line.children):
            return False
        texts = [self._page.text(cell) for cell in line.children if cell.length]
        return len(texts) >= _LEAST_COLUMNS and not any(map(has_digits, texts))
