"""A table as a grid: where each cell stands once spans are resolved, and which headers it stands under."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, islice, repeat, takewhile
from typing import NamedTuple

from .document import Document, Node
from .text import label_key

_HEADER_ROWS = 3  # without a table head, headers may stand below a title row, or in two tiers
_WIDEST_SPAN = 1000  # and the last column in which a cell reaches down, since each row steps past all those
_MOST_HEADERS = 2000  # each column is compared with them all
_STRESSED = "b, strong, i, em, u, th, h2, h3, h4, h5, h6, [colspan], [style*=bold], [style*=italic]"
_CELL_TAGS = ("td", "th")
_IRREGULAR = "[colspan], [rowspan], script, template, table, [role=table], [role=grid]"
_SPAN = re.compile(r"\s*\+?([0-9]{1,8})")  # a browser reads "2px" as 2
_DEEPEST = 64  # levels from a table to what is in it; unclosed tags may nest its cells thousands deep
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")


class Slot(NamedTuple):
    """The rows and columns that a cell covers."""

    cell: Node
    rows: range
    columns: range


class Header(NamedTuple):
    text: str
    tier: int
    columns: range


@dataclass
class Grid:
    """It keeps no object for an ordinary cell, since a table may have a million."""

    document: Document
    rows: list[Node] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)  # by a row's key
    columns: dict[int, range] = field(default_factory=dict)  # by a cell's key
    reaches: dict[int, range] = field(default_factory=dict)  # the rows of the cells that do not just cover their own
    cells: list[Node] | None = None  # in their order, where that is not the page's
    head: int = 0  # how many rows the table itself marks as headers
    plain_rows: set[int] = field(default_factory=set)  # the keys of those below all headers with a cell in each column
    width: int = 0  # of the widest of those
    _places: dict[tuple[str, ...], list[int]] = field(default_factory=dict)
    _under: dict[tuple[tuple[str, ...], range], int | None] = field(default_factory=dict)

    def slot_of(self, cell: Node) -> Slot | None:
        document = self.document
        key = document.key(cell)
        if key not in self.columns:
            return None
        if key in self.reaches:
            return Slot(cell, self.reaches[key], self.columns[key])
        number = self.numbers[document.key(document.parent(cell))]
        return Slot(cell, range(number, number + 1), self.columns[key])

    def slots(self) -> Iterator[Slot]:
        """Row by row."""
        cells = self.cells or chain.from_iterable(map(self.document.children, self.rows))
        return filter(None, map(self.slot_of, cells))

    @cached_property
    def headers(self) -> list[Header]:
        """The texts that may be headers."""
        found: list[Header] = []
        for slot in self.slots():
            if slot.rows.start >= (self.head or _HEADER_ROWS) or len(found) == _MOST_HEADERS:
                break
            if text := self.document.text(slot.cell):
                found.append(Header(text, slot.rows.start, slot.columns))
        return found

    @cached_property
    def turned(self) -> Grid:
        """The same table with its columns as rows, for a table whose records are its columns."""
        slots = sorted(self.slots(), key=lambda slot: (slot.columns.start, slot.rows.start))
        columns = {self.document.key(slot.cell): slot.rows for slot in slots}
        return Grid(self.document, columns=columns, reaches=self.columns, cells=[slot.cell for slot in slots], head=1)

    def over(self, columns: range) -> list[Header]:
        """The headers of these columns, from the top. A cell that reaches under two of a tier has neither."""
        touched = [h for h in self.headers if h.columns.start < columns.stop and columns.start < h.columns.stop]
        tiers = Counter(header.tier for header in touched)
        return [header for header in touched if tiers[header.tier] == 1]

    def path_of(self, slot: Slot) -> list[str]:
        return [header.text for header in self.over(slot.columns) if header.tier < slot.rows.start]

    def is_under(self, slot: Slot, path: tuple[str, ...]) -> bool:
        """Whether a cell stands below all of these headers."""
        if (path, slot.columns) not in self._under:
            self._under[path, slot.columns] = self._lowest_tier(path, slot.columns)
        tier = self._under[path, slot.columns]
        return tier is not None and tier < slot.rows.start

    def plain_places_under(self, path: tuple[str, ...]) -> list[int]:
        """Return the places of a plain row's cells that stand below all of these headers."""
        if path not in self._places:
            tiers = [self._lowest_tier(path, range(at, at + 1)) for at in range(self.width)]
            self._places[path] = [at for at, tier in enumerate(tiers) if tier is not None]
        return self._places[path]

    def _lowest_tier(self, path: Sequence[str], columns: range) -> int | None:
        tiers = {label_key(header.text): header.tier for header in reversed(self.over(columns))}
        if not all(label_key(text) in tiers for text in path):
            return None
        return max(tiers[label_key(text)] for text in path)

    def standing(self, slot: Slot) -> tuple[int, range, int]:
        """Cells with the same standing are under the same headers."""
        return id(self), slot.columns, min(slot.rows.start, self.head or _HEADER_ROWS)

    @cached_property
    def top_cells(self) -> set[int]:
        """The keys of the cells that start in the rows which may be headers."""
        top = takewhile(lambda slot: slot.rows.start < (self.head or _HEADER_ROWS), self.slots())
        return {self.document.key(slot.cell) for slot in top}

    def cells_of_row(self, number: int) -> list[Node]:
        return self._by_row.get(number, [])

    @cached_property
    def _by_row(self) -> dict[int, list[Node]]:
        rows: dict[int, list[Node]] = {}
        for slot in self.slots():
            rows.setdefault(slot.rows.start, []).append(slot.cell)
        return rows


class Grids:
    """A document's tables, each laid out once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._grids: dict[int, Grid] = {}  # by the table's key
        self._latest = Grid(document)  # the next cell that is asked about is nearly always in the same table

    @cached_property
    def _has_tables(self) -> bool:
        return bool(self._document.select("table") or self._document.select("[role=table], [role=grid]"))

    def place(self, node: Node, turned: bool = False) -> tuple[Grid, Slot] | None:
        """The grid and the slot of the cell that holds an element."""
        document = self._document
        cell = cell_of(document, node) if self._has_tables else None
        if cell is None:
            return None
        if (
            document.key(cell) not in self._latest.columns
            and (table := table_of(document, document.parent(cell))) is not None
        ):
            self._latest = self.of(table)
        grid = self._latest.turned if turned else self._latest
        slot = grid.slot_of(cell)
        return None if slot is None else (grid, slot)

    def standings(self, nodes: Sequence[Node], turned: bool = False) -> list[Hashable]:
        """Return something for each element that is equal only for elements under the same headers of one table."""
        grid, keys = self._latest, list(map(self._document.key, nodes))
        columns = list(map(grid.columns.get, keys))
        if not turned and all(columns) and grid.top_cells.isdisjoint(keys):
            return list(zip(repeat(id(grid)), columns))
        places = (self.place(node, turned) for node in nodes)
        return [placed and placed[0].standing(placed[1]) for placed in places]

    def headers_of(self, node: Node, turned: bool = False) -> list[str]:
        placed = self.place(node, turned)
        return placed[0].path_of(placed[1]) if placed else []

    def is_under(self, node: Node, path: tuple[str, ...], turned: bool = False) -> bool:
        placed = self.place(node, turned)
        return placed is not None and placed[0].is_under(placed[1], path)

    def of(self, table: Node) -> Grid:
        document = self._document
        if document.key(table) not in self._grids:
            self._grids[document.key(table)] = _laid_out(document, table)
        return self._grids[document.key(table)]


def cell_of(document: Document, node: Node) -> Node | None:
    if document.tag(node) in _CELL_TAGS:
        return node
    for holder in document.lineage(node):
        if document.tag(holder) in _CELL_TAGS or document.attribute(holder, "role") in _CELL_ROLES:
            return holder
    return None


def is_row(document: Document, node: Node) -> bool:
    return document.tag(node) == "tr" or document.attribute(node, "role") == "row"


def is_header_cell(document: Document, node: Node) -> bool:
    return document.tag(node) == "th" or document.attributes(node).get("role") == "columnheader"


def is_header_row(document: Document, row: Node) -> bool:
    """Whether the table marks it so."""
    if document.tag(document.parent(row)) == "thead":
        return True
    cells = document.children(row)
    return bool(cells) and is_header_cell(document, cells[0]) and all(is_header_cell(document, cell) for cell in cells)


def is_label_row(document: Document, row: Node) -> bool:
    """Whether a row of several cells has one text, which is set apart by a colon or by its looks."""
    cells = document.children(row) if is_row(document, row) else []
    texts = list(islice(filter(None, map(document.lines, cells)), 2))
    if len(cells) < 2 or len(texts) != 1:
        return False
    return texts[0].endswith(":") or bool(document.inside(row, _STRESSED))


def table_of(document: Document, node: Node) -> Node | None:
    holders = islice(document.lineage(node), _DEEPEST)
    return next((holder for holder in holders if _is_table(document, holder)), None)


def _is_table(document: Document, node: Node) -> bool:
    return document.tag(node) == "table" or document.attributes(node).get("role") in ("table", "grid")


def _laid_out(document: Document, table: Node) -> Grid:
    """Lay a table out as a browser does, in which a hidden cell takes no room.

    Hidden cells get columns below zero, by where they stand among the shown ones. So a hidden column keeps its header.
    """
    grid = Grid(document, rows=_rows(document, table))
    reaches = _Reaches(document, grid.rows)
    taken_until: dict[int, int] = {}  # by column, the first row that a cell from above leaves free
    hidden_columns: dict[tuple[int, int], int] = {}  # by the next shown column, and how many hidden ones come between
    odd = document.inside(table, _IRREGULAR)
    irregular, maybe_off = set(map(document.key, odd)), document.maybe_off
    is_flat = not any(_is_table(document, node) for node in odd)
    plain_columns: list[range] = []
    free_from = 0  # the first row that no cell from above reaches
    for number, row in enumerate(grid.rows):
        if grid.head == number and is_header_row(document, row):
            grid.head += 1
        grid.numbers[document.key(row)] = number
        cells = document.children(row)
        keys = list(map(document.key, cells))
        if number >= free_from and irregular.isdisjoint(keys) and maybe_off.isdisjoint(keys):
            while len(plain_columns) < len(keys):
                plain_columns.append(_columns(len(plain_columns), None))
            grid.columns.update(zip(keys, plain_columns, strict=False))
            if is_flat and number >= max(grid.head, _HEADER_ROWS):
                grid.plain_rows.add(document.key(row))
                grid.width = len(plain_columns)
            continue
        cells = [cell for cell in cells if document.tag(cell) not in ("script", "template")]
        has_shown_cells = any(map(document.takes_room, cells))
        column = hidden_before = 0
        for cell in cells:
            while taken_until.get(column, 0) > number:
                column += 1
                hidden_before = 0
            if has_shown_cells and not document.takes_room(cell):
                own = hidden_columns.setdefault((column, hidden_before), -1 - len(hidden_columns))
                grid.columns[document.key(cell)] = _columns(own, None)
                hidden_before += 1
                continue
            attributes = document.attributes(cell)
            columns = grid.columns[document.key(cell)] = _columns(column, attributes.get("colspan"))
            if "rowspan" in attributes and column < _WIDEST_SPAN:
                rows = grid.reaches[document.key(cell)] = reaches.rows_from(number, _span(attributes["rowspan"]))
                taken_until.update(dict.fromkeys(range(column, min(columns.stop, _WIDEST_SPAN)), rows.stop))
                free_from = max(free_from, rows.stop)
            column, hidden_before = columns.stop, 0
    if grid.head == 1 and len(document.children(grid.rows[0])) == 1:  # a title, with the headers still to come
        grid.head = 0
    return grid


class _Reaches:
    """How far down a table's cells reach."""

    def __init__(self, document: Document, rows: list[Node]) -> None:
        self._document = document
        self._rows = rows

    def rows_from(self, first: int, span: int) -> range:
        """Return the rows that a cell covers. It counts shown rows, and ends with its group, as a span of 0 does."""
        end = self._group_ends[bisect_right(self._group_ends, first)]
        if not span:
            return range(first, end)
        last = first + span - 1
        at = bisect_left(self._shown, first)
        shown = self._shown[at : at + span]
        if len(shown) == span and shown[0] == first and shown[-1] < end:  # or else the list is folded within the span
            last = shown[-1]
        return range(first, min(last + 1, end))

    @cached_property
    def _group_ends(self) -> list[int]:
        """The first row after each head, body or foot."""
        groups = [self._document.key(self._document.parent(row)) for row in self._rows]
        return [number for number in range(1, len(groups)) if groups[number] != groups[number - 1]] + [len(groups)]

    @cached_property
    def _shown(self) -> list[int]:
        return [number for number, row in enumerate(self._rows) if self._document.takes_room(row)]


def _rows(document: Document, table: Node) -> list[Node]:
    rows, pending = [], document.children(table)[::-1]
    while pending:
        node = pending.pop()
        if is_row(document, node):
            rows.append(node)
        elif not _is_table(document, node):
            pending.extend(document.children(node)[::-1])
    return rows


@lru_cache(maxsize=1024)
def _columns(first: int, span: str | None) -> range:
    """A column's cells share one range."""
    return range(first, first + (_span(span) or 1))


def _span(text: str | None) -> int:
    digits = _SPAN.match(text or "")
    return min(int(digits[1]), _WIDEST_SPAN) if digits else 1
