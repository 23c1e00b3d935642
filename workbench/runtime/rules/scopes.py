"""Where a read looks for one record. A detail page is a listing of one row, which is the whole page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from itertools import islice, repeat
from typing import Literal, NamedTuple

from ..documents.document import Document, Node
from ..documents.grid import Grid, Grids, cell_of, is_label_row, is_row, table_of
from ..documents.outline import HEADING_TAGS
from ..documents.selectors import is_plain
from .groups import deal_around, deal_by_header
from .parts import Hit
from .rows import ColumnRows, Row, Rows

_ROWS_A_SEARCH = 50  # one row in so many may be searched alone, before the whole page is
Group = Literal["above", "around", "header"]  # how a row comes by a value that it shares
Dealt = dict[int, list[Node]]  # elements by the number of their row
_Make = dict[tuple[str, ...], list[int]]  # by headers: which of a row's matches stand below them


class Scope(NamedTuple):
    document: Document
    listing: Listing
    number: int

    @property
    def row(self) -> Row:
        return self.listing.rows[self.number]

    @property
    def page(self) -> Scope:
        return page_scope(self.document)

    @property
    def is_page(self) -> bool:
        return isinstance(self.listing, WholePage)

    def owns(self, node: Node) -> bool:
        return self.listing.owner(node) == self.number

    def is_other_cell(self, node: Node, label: str) -> bool:
        """Whether the text before an element is the data of another column, in a record that is a table's row."""
        if (
            self.is_page
            or label.endswith(":")
            or len(self.row.members) != 1
            or not is_row(self.document, self.row.head)
        ):
            return False
        cell = cell_of(self.document, node)
        return cell is not None and label not in self.document.text(cell)

    def select(self, css: str) -> list[Node]:
        return self.listing.inside(css, self.number)

    def select_shared(self, css: str, group: Group) -> list[Node]:
        """Return the matches outside the row that apply to it."""
        return self.listing.shared(css, group).get(self.number, [])

    def select_spanning(self, css: str) -> list[Node]:
        """The matches in cells that reach down into the row."""
        cells = self.listing.spanning.get(self.number, [])
        if not cells:
            return []
        owners = dict.fromkeys(map(self.listing.owner, cells))
        matches = [node for owner in owners if owner is not None for node in self.listing.inside(css, owner)]
        key = self.document.key
        keys = set(map(key, cells))
        return [node for node in matches if not keys.isdisjoint(map(key, self.document.lineage(node)))]


class Listing:
    """A page's rows. A selector runs once on the page, and its matches are dealt out to the rows that hold them."""

    def __init__(self, document: Document, rows: list[Row], turned: bool = False) -> None:
        self.document = document
        self.rows = rows
        self.turned = turned  # its rows are a table's columns
        self._inside: dict[str, list[list[Node]]] = {}
        self._searched: dict[str, Dealt] = defaultdict(dict)  # rows that were searched one by one
        self._shared: dict[tuple[str, Group], Dealt] = {}
        self._makes: dict[str, dict[int, _Make]] = defaultdict(dict)  # by selector and row
        self._distinct_makes: dict[Hashable, _Make] = {}
        self._carried: dict[Hashable, list[list[Hit]]] = {}

    @staticmethod
    def of(document: Document, rows: Rows) -> Listing:
        """Rules that find the same rows share one listing, and all that is known of it."""
        key = (rows.css, rows.shape, rows.after_label, rows.except_texts)
        if key not in document.aid(_listings):
            found = Listing(document, rows.find(document), isinstance(rows.shape, ColumnRows))
            document.aid(_listings)[key] = found
        return document.aid(_listings)[key]

    def scope(self, number: int) -> Scope:
        return Scope(self.document, self, number)

    def scopes(self) -> list[Scope]:
        return list(map(Scope, repeat(self.document), repeat(self), range(len(self.rows))))

    @cached_property
    def parents(self) -> list[int]:
        """For each row, the key of the element around it. The root counts as its own."""
        document = self.document
        return [document.key(document.parent(row.head) or row.head) for row in self.rows]

    @cached_property
    def lists(self) -> dict[int, Node]:
        """The elements around the rows, by their keys."""
        rows = dict(zip(self.parents, self.rows, strict=True))
        return {key: self.document.parent(row.head) or row.head for key, row in rows.items()}

    @cached_property
    def _owners(self) -> dict[int, int | None]:
        """By key: the rows' own elements at first, and then those passed on the way up to them."""
        key = self.document.key
        return {key(member): number for number, row in enumerate(self.rows) for member in row.members}

    def owner(self, node: Node | None) -> int | None:
        """The nearest row that holds an element."""
        if node is None:
            return None
        owners, document = self._owners, self.document
        key = document.key(node)
        passed = []
        while key not in owners:
            node = document.parent(node)
            if node is None:
                owners[key] = None
                break
            key = document.key(node)
            passed.append(key)
        owner = owners[key]
        for key in passed:
            owners[key] = owner
        return owner

    def is_shared(self, node: Node) -> bool:
        """Whether rows may share an element. One in a row is that row's own, unless it spans or labels those below."""
        owner, document = self.owner(node), self.document
        if owner is None or "rowspan" in document.attributes(node):
            return True
        return is_label_row(document, self.rows[owner].head) and bool(document.lines(node))

    def inside(self, css: str, number: int) -> list[Node]:
        if css not in self._inside:
            searched = self._searched[css]
            if number in searched:
                return searched[number]
            if len(searched) < len(self.rows) // _ROWS_A_SEARCH and is_plain(css):
                searched[number] = self._search(css, number)
                return searched[number]
        return self.inside_each(css)[number]

    def inside_each(self, css: str) -> list[list[Node]]:
        """Return the matches in each row."""
        if css not in self._inside:
            dealt = self._inside[css] = [[] for _ in self.rows]
            for node in self.document.select(css):
                if (owner := self.owner(node)) is not None:
                    dealt[owner].append(node)
        return self._inside[css]

    def _search(self, css: str, number: int) -> list[Node]:
        """A backup or a candidate read is tried on a few rows, and need not be run on a long listing's others."""
        matches = [node for member in self.rows[number].members for node in self.document.within(member, css)]
        return [node for node in matches if self.owner(node) == number]

    def under(self, css: str, number: int, path: tuple[str, ...]) -> list[Node]:
        """A row's matches that stand below these headers. One row answers for all that are laid out like it."""
        if css == "td" and self._is_plain[number]:
            cells = (self._cell_at(number, place) for place in self._grid.plain_places_under(path))
            return [cell for cell in cells if cell is not None]
        nodes = self.inside(css, number)
        makes = self._makes[css]
        if number not in makes:
            standings = self.document.aid(Grids).standings(nodes, self.turned)
            makes[number] = self._distinct_makes.setdefault(tuple(standings), {})
        make = makes[number]
        if path not in make:
            grids = self.document.aid(Grids)
            make[path] = [place for place, node in enumerate(nodes) if grids.is_under(node, path, self.turned)]
        return [nodes[place] for place in make[path]]

    def under_each(self, css: str, path: tuple[str, ...]) -> list[list[Node]]:
        """Return what `under` gives for each row."""
        places = self._grid.plain_places_under(path) if css == "td" else []
        if len(places) != 1:
            return [self.under(css, number, path) for number in range(len(self.rows))]
        found = []
        for number, is_plain_row in enumerate(self._is_plain):
            cell = self._cell_at(number, places[0]) if is_plain_row else None
            found.append(self.under(css, number, path) if cell is None else [cell])
        return found

    def shared(self, css: str, group: Group) -> Dealt:
        if (css, group) not in self._shared:
            if group == "above":
                dealt = self._deal_down(css)
            elif group == "around":
                dealt = deal_around(self, self.document.select(css))
            else:
                dealt = deal_by_header(self, self.document.select(css))
            self._shared[css, group] = dealt
        return self._shared[css, group]

    def _cell_at(self, number: int, place: int) -> Node | None:
        cell = self.document.child_at(self.rows[number].head, place)
        return cell if cell is not None and self.document.tag(cell) == "td" else None

    @cached_property
    def _is_plain(self) -> list[bool]:
        """Whether each row has a cell in each column. Those are taken by place, so that no unread one is kept."""
        plain, key = self._grid.plain_rows, self.document.key
        return [key(row.head) in plain and len(row.members) == 1 and row.line is None for row in self.rows]

    @cached_property
    def _grid(self) -> Grid:
        table = table_of(self.document, self.rows[0].head) if self.rows and not self.turned else None
        return Grid(self.document) if table is None else self.document.aid(Grids).of(table)

    @cached_property
    def texts(self) -> list[str]:
        """The texts in each row's first element, shown or not, and each after a line break."""
        return ["\n" + (row.line or self.document.source_lines(row.head)) for row in self.rows]

    def _deal_down(self, css: str) -> Dealt:
        """Give each row the last match before it, unless that heads another group of rows."""
        document = self.document
        wanted = {document.key(node) for node in document.select(css) if self.is_shared(node)}
        dealt: Dealt = {}
        if not wanted:
            return dealt
        latest = group = None
        rank = ""
        for node, numbers in self._in_page_order(css):
            if document.key(node) in wanted:
                latest, group, rank = node, None, _rank_of(document, node)
                if (owner := self.owner(node)) is not None:
                    dealt[owner] = [node]
            elif latest is not None and document.tag(node) == rank and self.owner(node) is None:
                latest = None  # another heading of the same rank
            if latest is not None and numbers:
                if group is None:
                    group = next(outer for outer in document.lineage(latest) if document.holds(outer, node))
                if document.holds(group, node):
                    dealt.update(dict.fromkeys(numbers, [latest]))  # noqa: RUF024 - nothing changes the list
        return dealt

    def _in_page_order(self, css: str) -> list[tuple[Node, list[int]]]:
        """The matches, the headings and the rows' heads, each with the rows that it heads."""
        document = self.document
        headed: dict[int, list[int]] = {}
        for number, row in enumerate(self.rows):
            headed.setdefault(document.key(row.head), []).append(number)
        nodes = [*document.select(css), *document.select(", ".join(HEADING_TAGS)), *(row.head for row in self.rows)]
        by_key = {document.key(node): node for node in nodes}
        return [(by_key[key], headed.get(key, [])) for key in sorted(by_key, key=document.aid(_page_order).__getitem__)]

    @cached_property
    def spanning(self) -> Dealt:
        """For each row of a table, the cells that reach down into it."""
        document = self.document
        dealt: Dealt = {}
        for cell in document.select("[rowspan]"):
            if placed := document.aid(Grids).place(cell):
                grid, slot = placed
                for below in grid.rows[slot.rows.start + 1 : slot.rows.stop]:
                    if (owner := self.owner(below)) is not None:
                        dealt.setdefault(owner, []).append(cell)
        return dealt

    def carried_down(self, read: Hashable) -> list[list[Hit]]:
        """Room for what a read gives in each row so far, when a blank means "as above"."""
        return self._carried.setdefault(read, [])


class WholePage(Listing):
    def __init__(self, document: Document) -> None:
        super().__init__(document, [Row(document.root, [document.root])])

    def owner(self, node: Node | None) -> int | None:
        return 0

    def inside(self, css: str, number: int) -> list[Node]:
        return self.document.select(css)

    def shared(self, css: str, group: Group) -> Dealt:
        return {0: self.document.select(css)}

    @cached_property
    def spanning(self) -> Dealt:
        return {}


def _rank_of(document: Document, node: Node) -> str:
    """Return the tag of the heading that an element is, or stands in."""
    tags = map(document.tag, islice(document.lineage(node), 3))
    return next((tag for tag in tags if tag in HEADING_TAGS), document.tag(node))


def page_scope(document: Document) -> Scope:
    return Scope(document, document.aid(WholePage), 0)


def _listings(document: Document) -> dict[Hashable, Listing]:
    return {}


def _page_order(document: Document) -> dict[int, int]:
    return {key: position for position, key in enumerate(document.subtree_keys(document.root))}
