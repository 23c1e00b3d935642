"""The columns of a listing's table that no field reads, each with the read that would."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, product

from workbench.learning.sampling import evenly
from workbench.learning.search.headers import header_path
from workbench.learning.search.words import listed
from workbench.runtime.checks.identifiers import Scheme, scheme_of
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grid, Grids, is_row
from workbench.runtime.rules.places import SIGNS_ALONE, Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Variant
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.values.placeholders import is_placeholder

_SAMPLED = 60  # rows, which show the columns that are read
_A_DAY = re.compile(r"\d[./-]\d+[./-]\d|\b20\d\d\b")


@dataclass(eq=False)
class TableColumn:
    header: str  # empty if it has none
    number: int  # from 1
    read: Read
    texts: list[str] = field(default_factory=list)  # those that are neither blank nor the header again
    is_read: bool = False
    is_on_every_page: bool = True

    @cached_property
    def values(self) -> set[str]:
        return {text for text in set(self.texts) if not is_placeholder(text)}

    @cached_property
    def scheme(self) -> Scheme | None:
        return scheme_of(set(evenly(sorted(self.values), _SAMPLED)))

    @property
    def is_furniture(self) -> bool:
        """Whether it has only the rows' numbers, a currency's sign or a button."""
        numbers = [text.rstrip(".") for text in self.texts]
        if numbers and numbers == [str(number) for number in range(1, len(numbers) + 1)]:
            return len(numbers) > 1
        if not self.values:
            return not self.header
        return all(SIGNS_ALONE.fullmatch(text) or listed("actions").are(text) for text in self.values)


def table_columns(document: Document, variant: Variant) -> list[TableColumn]:
    """Return the columns of the rows, if those are a table's. Several tables share the columns of one header."""
    if variant.rows is None:
        return []
    listing = Listing.of(document, variant.rows)
    rows = [row.head for row in listing.rows if len(row.members) == 1 and is_row(document, row.head)]
    if len(rows) < len(listing.rows):
        return []
    columns: dict[Read, TableColumn] = {}
    places: dict[tuple[int, range], TableColumn] = {}
    for grid, cell, span in _cells(document, rows):
        if (id(grid), span) not in places:
            column = _column(grid, cell, span)
            places[id(grid), span] = columns.setdefault(column.read, column)
        column = places[id(grid), span]
        if (text := document.lines(cell)) and text != column.header:
            column.texts.append(text)
    for grid, span in _places_read(listing, variant):
        if (id(grid), span) in places:
            places[id(grid), span].is_read = True
    return [column for column in columns.values() if not column.is_furniture]


def joined(pages: Sequence[list[TableColumn]]) -> list[TableColumn]:
    """Return the columns of several pages, with the texts of those that have one read together."""
    by_read: dict[Read, list[TableColumn]] = defaultdict(list)
    for column in chain.from_iterable(pages):
        by_read[column.read].append(column)
    columns = []
    for alike in by_read.values():
        texts = [text for column in alike for text in column.texts]
        is_read, is_everywhere = any(column.is_read for column in alike), len(alike) == len(list(filter(None, pages)))
        columns.append(replace(alike[0], texts=texts, is_read=is_read, is_on_every_page=is_everywhere))
    return columns


def _cells(document: Document, rows: Sequence[Node]) -> Iterator[tuple[Grid, Node, range]]:
    """Yield the shown cells that stand in one column."""
    grids = document.aid(Grids)
    for row in rows:
        cells = document.children(row)
        if not cells or (placed := grids.place(cells[0])) is None:
            continue
        grid = placed[0]
        if grid.numbers[document.key(row)] < grid.head:
            continue
        for cell in cells:
            span = grid.columns.get(document.key(cell))
            if span is not None and len(span) == 1 and span.start >= 0:
                yield grid, cell, span


def _column(grid: Grid, cell: Node, span: range) -> TableColumn:
    """A column goes by its header, unless that has none, or names a day and so will be another tomorrow."""
    document, path = grid.document, header_path(grid, span)
    tag = "json-cell" if document.tag(cell) == "json-cell" else "td"
    place = Elements(tag, column=path)
    if not path or any(map(_A_DAY.search, path)):
        place = Elements(f"{tag}:nth-child({span.start + 1})")
    else:
        alike = [at for at in range(max(one.columns.stop for one in grid.headers)) if _is_under(grid, at, path)]
        place = replace(place, nth=alike.index(span.start)) if len(alike) > 1 else place
    return TableColumn(" ".join(path), span.start + 1, Read(place))


def _is_under(grid: Grid, column: int, path: tuple[str, ...]) -> bool:
    return set(path) <= {header.text for header in grid.over(range(column, column + 1))}


def _places_read(listing: Listing, variant: Variant) -> Iterator[tuple[Grid, range]]:
    """Yield the columns in which some field looks for its values, whether or not it finds any there."""
    grids = listing.document.aid(Grids)
    places = [read.place for id in variant.own_fields() for read in variant.rule(id).reads]
    for place, scope in product(places, evenly(listing.scopes(), _SAMPLED)):
        for node in place.nodes(scope)[:1] if isinstance(place, Elements) else ():
            if placed := grids.place(node):
                yield placed[0], placed[1].columns
