"""Which header a table cell stands under."""

from __future__ import annotations

from dataclasses import dataclass, field

from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.documents.text import label_key

_HEADER_ROWS = 3  # headers may stand below a title row, or in two tiers
_WIDEST_SPAN = 1000
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")


@dataclass
class Grid:
    """A table's cells by row and column, spans included."""

    places: dict[int, tuple[int, int]] = field(default_factory=dict)
    top: list[tuple[int, range, str]] = field(default_factory=list)  # row, columns and text of possible headers
    headers: dict[str, tuple[int, range]] = field(default_factory=dict)


def cell_of(tree: Tree, node: Node) -> Node | None:
    for holder in tree.lineage(node):
        if tree.tag(holder) in ("td", "th") or tree.attributes(holder).get("role") in _CELL_ROLES:
            return holder
    return None


def headers_above(tree: Tree, node: Node) -> list[str]:
    """The texts in the first rows of an element's column."""
    grid, row, column = _place(tree, node)
    return [text for top, columns, text in grid.top if top < row and column in columns]


def under_header(tree: Tree, node: Node, header: str) -> bool:
    grid, row, column = _place(tree, node)
    top, columns = grid.headers.get(header, (row, range(0)))
    return top < row and column in columns


def is_header(tree: Tree, cell: Node, headers: set[str]) -> bool:
    """Whether this cell is one of the named headers, also where a long table repeats them."""
    grid, _, column = _place(tree, cell)
    return any(column in grid.headers[h][1] and label_key(tree.text(cell)) == h for h in headers if h in grid.headers)


def _place(tree: Tree, node: Node) -> tuple[Grid, int, int]:
    places: dict[int, tuple[Grid, int, int]] = tree.memo.setdefault("places", {})
    if tree.key(node) not in places:
        cell = cell_of(tree, node)
        table = next((n for n in tree.lineage(cell) if _is_table(tree, n)), None)
        grid = Grid() if table is None else _grid(tree, table)
        places[tree.key(node)] = (grid, *grid.places.get(0 if cell is None else tree.key(cell), (0, 0)))
    return places[tree.key(node)]


def _is_table(tree: Tree, node: Node) -> bool:
    return tree.tag(node) == "table" or tree.attributes(node).get("role") in ("table", "grid")


def _grid(tree: Tree, table: Node) -> Grid:
    key = ("grid", tree.key(table))
    if key not in tree.memo:
        grid = tree.memo[key] = Grid()
        taken_until: dict[int, int] = {}
        for number, row in enumerate(_rows(tree, table)):
            column = 0
            for cell in tree.children(row):
                if tree.tag(cell) in ("script", "template"):
                    continue
                while taken_until.get(column, 0) > number:
                    column += 1
                attributes = tree.attributes(cell)
                columns = range(column, column + _span(attributes.get("colspan")))
                if "rowspan" in attributes:
                    taken_until.update(dict.fromkeys(columns, number + _span(attributes["rowspan"])))
                grid.places[tree.key(cell)] = (number, column)
                if number < _HEADER_ROWS and (text := tree.text(cell)):
                    grid.top.append((number, columns, text))
                    grid.headers.setdefault(label_key(text), (number, columns))
                column = columns.stop
    return tree.memo[key]  # type: ignore[no-any-return]


def _rows(tree: Tree, table: Node) -> list[Node]:
    rows, pending = [], tree.children(table)[::-1]
    while pending:
        node = pending.pop()
        if tree.tag(node) == "tr" or tree.attributes(node).get("role") == "row":
            rows.append(node)
        elif not _is_table(tree, node):
            pending.extend(tree.children(node)[::-1])
    return rows


def _span(text: str | None) -> int:
    return max(1, min(int(text), _WIDEST_SPAN)) if text and text.isdecimal() and len(text) < 9 else 1
