"""Propose the ways to cut a page into records, and rank them by their looks before any column is tried."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from workbench.learning import weights as costs
from workbench.learning.reads.names import css_string
from workbench.learning.search.forms import is_list_of_times
from workbench.learning.search.groups import (
    Group,
    distinct,
    inner_levels,
    levels_around,
    parts_of,
    pools_of,
    upward_from,
)
from workbench.learning.search.index import Box, PageIndex
from workbench.learning.search.looks import Looks, is_only_position
from workbench.learning.search.row_selectors import kind_names, selectors_of_group, union_of, unique_selector
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.weights import Features, weights_of
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.labels import Labels, could_be_label
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.text import has_digits, label_key
from workbench.runtime.rules.rows import ColumnRows, ElementRows, LineRows, Rows, Shape, TimeRows
from workbench.runtime.rules.scopes import Listing

_GROUPS_NAMED = 12  # get selectors
_GROUPS_PARTED = 3
_LONGEST_RUN = 8  # siblings in one row
_RUN_HEADS = (*HEADING_TAGS, "dt", "tr", "p", "div", "b", "strong")
_JSON_TABLES = 3
_HEADERS = 1  # row that a selector for a part may match besides
_SHORTEST_LINES = 20  # characters in an element of lines
Priced = tuple[float, Rows]


@dataclass(frozen=True, eq=False)
class RowSet:
    rows: Rows
    cost: float
    listing: Listing
    features: Features  # of its looks
    promise: float


class RowSets:
    """One page's row sets. `marked` are elements that are known to stand in records, as the answers' values do."""

    def __init__(self, document: Document, fields: Sequence[Wanted], marked: Sequence[Sequence[Node]] = ()) -> None:
        self.document = document
        self._fields = fields
        self._marked = marked
        self._weights = weights_of("looks")

    def in_markup(self, offered: Iterable[Rows] = ()) -> list[RowSet]:
        """Return the most promising first."""
        index = self.document.aid(PageIndex)
        looks = Looks(index, self._fields)
        pools = pools_of(index)
        seeds = [index.holders_of(name) for name in looks.types if name in ("date", "time", "money")]
        groups = distinct([*pools, *(group for own in seeds for group in upward_from(own))])
        groups = [group for group in groups if self._may_be_list(index, group)]
        promise = {group: self._promise(index, looks, group) for group in groups}
        groups = sorted(groups, key=lambda group: -promise[group])[:_GROUPS_NAMED]
        groups += [
            part for group in groups[:_GROUPS_PARTED] for part in parts_of(group) if self._may_be_list(index, part)
        ]
        proposed = [(0.0, rows) for rows in offered]
        for group in dict.fromkeys(groups):
            proposed += _rows_for(index, group)
        proposed += [*_runs(index, self._is_marked), *_lines(index, self._is_marked), *_times(index, looks.types)]
        proposed += self._in_tables(index)
        return self.priced(proposed)

    def around(self, seeds: Sequence[Box]) -> list[RowSet]:
        """Return row sets with a row around each of some values, the largest rows first."""
        index = self.document.aid(PageIndex)
        groups = [group for group in distinct(levels_around(seeds)) if len(group) == len(seeds)][-_GROUPS_PARTED:]
        found = self.priced(priced for group in groups for priced in _rows_for(index, group))
        found = [one for one in found if len(seeds) <= len(one.listing.rows) <= 2 * len(seeds)]
        return sorted(found, key=lambda one: (len(one.listing.rows), -one.features.get("share_of_page", 0.0)))

    def parts(self, heads: Group, shape: Shape) -> list[RowSet]:
        """Return a row set for each of the few parts into which the page sets some rows."""
        index = self.document.aid(PageIndex)
        found = []
        for part in parts_of(heads):
            if self._may_be_list(index, part):
                named = [(cost, Rows(css, shape)) for cost, css in selectors_of_group(index, part)]
                exact = [pair for pair in named if len(self.document.select(pair[1].css)) <= len(part) + _HEADERS]
                found += self.priced(exact)[:1]
        return found

    def in_json(self) -> list[RowSet]:
        """Return those of the tables of embedded JSON whose keys best name the fields."""
        document = self.document
        proposed = []
        for table in sorted(document.select(TABLE_TAG), key=lambda one: -self._named(one))[:_JSON_TABLES]:
            if (name := document.attributes(table)["name"]).isprintable():
                proposed.append((costs.OTHER_JSON, Rows(f"{TABLE_TAG}[name={css_string(name)}] > json-row")))
        return self.priced(proposed)

    def priced(self, proposed: Iterable[Priced]) -> list[RowSet]:
        """Return the cheapest way to each different set of rows, the most promising first."""
        document = self.document
        found: dict[object, RowSet] = {}
        seen: set[object] = set()
        for cost, rows in sorted(proposed, key=lambda pair: pair[0]):
            matches = (tuple(map(document.key, document.select(rows.css))), replace(rows, css=""))
            if matches in seen:
                continue
            seen.add(matches)
            listing = indexed_listing(document, rows)
            index = document.aid(PageIndex)
            if features := Looks(index, self._fields).of_rows(rows, listing.rows):
                found[matches] = RowSet(rows, cost, listing, features, self._weights.score(features))
        by_extent: dict[object, RowSet] = {}
        for one in found.values():
            by_extent.setdefault(extent_of(one), one)
        return sorted(by_extent.values(), key=lambda one: -one.promise)

    def _may_be_list(self, index: PageIndex, group: Group) -> bool:
        """One element is a list only if an answer says so, or if it is a fund's only position."""
        if self._marked:
            return self._holds_marked(index, group) > 0
        return len(group) > 1 or is_only_position(index, group[0], self._fields)

    def _promise(self, index: PageIndex, looks: Looks, group: Group) -> float:
        score = self._weights.score(looks.of_group(group))
        return score + costs.HOLDS_ANSWERS * self._holds_marked(index, group) if self._marked else score

    def _holds_marked(self, index: PageIndex, group: Group) -> float:
        """Return the largest share of the first given record's values that one member holds."""
        members = set(group)
        held: dict[Box, int] = defaultdict(int)
        for boxes in self._marked_lineages(index):
            for box in members & boxes:
                held[box] += 1
        return max(held.values(), default=0) / len(self._marked)

    def _marked_lineages(self, index: PageIndex) -> list[set[Box]]:
        known = self.document.aid(_lineages)
        if self not in known:
            boxes = [filter(None, map(index.at, nodes)) for nodes in self._marked]
            known[self] = [{outer for box in own for outer in box.lineage()} for own in boxes]
        return known[self]

    def _is_marked(self, box: Box) -> bool:
        return any(box in boxes for boxes in self._marked_lineages(self.document.aid(PageIndex)))

    def _in_tables(self, index: PageIndex) -> Iterator[Priced]:
        """Yield a table's columns, and the records that stand side by side where its headers repeat."""
        document = self.document
        for table in (box for box in index.all if box.tag == "table" and box.length and not box.in_margin):
            grid = document.aid(Grids).of(table.node)
            headers = [label_key(document.text(cell)) for cell in document.children(grid.rows[0])] if grid.rows else []
            is_repeated = bool(headers) and bool(headers[0]) and headers[0] in headers[2:]
            for cost, css in unique_selector(document, table.node) if is_repeated or self._is_marked(table) else ():
                yield cost + costs.SPANNING_ROW, Rows(css, ColumnRows())
                if is_repeated:
                    width = headers.index(headers[0], 2)
                    yield cost + costs.SPANNING_ROW, Rows(f"{css} tr > :nth-child({width}n+1)", ElementRows(width - 1))

    def _named(self, table: Node) -> float:
        document = self.document
        head, *rows = document.children(table)
        keys = [document.source(cell) for cell in document.children(head)]
        named = sum(max(0.0, *map(one.concept.label_score, keys)) for one in self._fields)
        held = sum(any(document.holds(table, node) for node in nodes) for nodes in self._marked)
        return math.log2(len(rows) + 1) * (1 + 4 * named) * (1 + held) ** 4


def indexed_listing(document: Document, rows: Rows) -> Listing:
    """Return a page's listing, after adding its rows to the index if they are a table of JSON."""
    listing = Listing.of(document, rows)
    index = document.aid(PageIndex)
    for row in listing.rows[:1]:
        if document.tag(row.head) == "json-row" and index.at(row.head) is None:
            index.add(document.parent(row.head))
    return listing


def _lineages(document: Document) -> dict[RowSets, list[set[Box]]]:
    return {}


def extent_of(row_set: RowSet) -> object:
    """Return what is equal for row sets that hold the same texts."""
    index = row_set.listing.document.aid(PageIndex)
    boxes = [index.at(row.head) for row in row_set.listing.rows]
    return row_set.rows.shape, tuple((box.start, box.end) for box in boxes if box and box.length)


def _rows_for(index: PageIndex, group: Group) -> Iterator[Priced]:
    for level in inner_levels(index, group):
        yield from ((cost, Rows(css)) for cost, css in selectors_of_group(index, level))
    by_kind: dict[object, list[Box]] = defaultdict(list)
    for box in group:
        by_kind[box.kind].append(box)
    if len(by_kind) == 2 and len({box.parent for box in group}) > 1:
        yield from ((cost, Rows(css)) for cost, css in union_of(index, list(by_kind.values())))
    holder = group[0].parent
    if holder and all(box.parent is holder for box in group):
        holder, joint = (holder.parent, " ") if holder.tag == "tbody" and holder.parent else (holder, " > ")
        if could_be_label(label := index.document.aid(Labels).of(holder.node)) and holder.tag.isalnum():
            yield costs.BARE_TAG + costs.LABELLED_LIST, Rows(holder.tag + joint + group[0].tag, after_label=label)


def _runs(index: PageIndex, is_marked: Callable[[Box], bool]) -> Iterator[Priced]:
    """Yield the records that have no element of their own: each is a head and the siblings that follow it."""
    for parent in index.all:
        least = 2 if is_marked(parent) else 4
        if len(parent.children) < least or parent.in_margin:
            continue
        places: dict[str, list[int]] = defaultdict(list)
        for at, child in enumerate(parent.children):
            if child.length and child.tag in _RUN_HEADS:
                places[_run_name(index, child)].append(at)
        for ats in list(places.values())[:2]:
            gaps = [later - earlier - 1 for earlier, later in pairwise(ats)]
            if len(ats) >= least - 1 and 0 < median(gaps or [1]) <= _LONGEST_RUN and 3 * gaps.count(0) <= len(gaps):
                shape = ElementRows(min(max(gaps, default=len(parent.children) - ats[0] - 1), _LONGEST_RUN))
                for cost, css in selectors_of_group(index, [parent.children[at] for at in ats]):
                    yield cost + costs.SPANNING_ROW, Rows(css, shape)


def _run_name(index: PageIndex, box: Box) -> str:
    if box.tag in HEADING_TAGS or box.tag == "dt":
        return box.tag
    return next((css for _, css in kind_names(index, box)), box.tag)


def _lines(index: PageIndex, is_marked: Callable[[Box], bool]) -> Iterator[Priced]:
    """Yield the records that only line breaks part."""
    for box in index.all:
        if box.own_length < _SHORTEST_LINES or box.in_margin:
            continue
        breaks = sum(child.tag in ("br", "hr") for child in box.children)
        pieces = index.pieces[box.start : box.end]
        has_figures = breaks > 2 and 3 * sum(has_digits(piece.text) for piece in pieces) >= len(pieces)
        if box.tag == "pre" or has_figures or (breaks and is_marked(box)):
            for cost, css in unique_selector(index.document, box.node):
                yield from ((cost + costs.SPANNING_ROW, Rows(css, LineRows(count))) for count in (2, 1))


def _times(index: PageIndex, types: Sequence[str]) -> Iterator[Priced]:
    """Yield the showings that share one text."""
    by_kind: dict[object, list[Box]] = defaultdict(list)
    for box in dict.fromkeys(index.holders_of("time") if "time" in types else ()):
        by_kind[box.kind, box.parent and box.parent.kind].append(box)
    for group in by_kind.values():
        if any(is_list_of_times(index.text(box)) for box in group if index.count_in(box, "time") > 1):
            for cost, css in selectors_of_group(index, group):
                yield cost + costs.SPANNING_ROW, Rows(css, TimeRows())
