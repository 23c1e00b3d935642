"""What stands around a hit on its page, for the value types to complete its meaning with."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ..documents.document import BLOCK_TAGS, METADATA_TAGS, Document, Node
from ..documents.embedded import Embedded
from ..documents.grid import Grids, cell_of, table_of
from ..documents.json_paths import values_at
from ..documents.month_grids import months_off
from ..documents.outline import Outline
from ..documents.sheet_markup import HAS_POINT, IN_FULL
from ..documents.text import has_digits, one_line
from ..values.context import Context
from .currencies import stated_currency
from .parts import Hit
from .places import SIGNS_ALONE
from .reads import Read
from .scopes import Scope
from .takes import Text

_REACH = 60  # characters on either side
_RECORD = 3000  # characters; a page has the day of its event near the top
_LEVELS, _TWINS, _HEADINGS, _NOTES = 4, 40, 8, 2
_MARKS = ("class", "title", "aria-label", "alt", "data-icon")
_SPACES = re.compile(r"\s+")
_MACHINE_ATTRIBUTES = frozenset(["datetime", "content", "href", "title", "aria-label", "value"])  # and data-*


class TableNotes(Context):
    """Only what heads a table and one of its columns."""

    def __init__(self, texts: tuple[str, ...]) -> None:
        self.texts = texts

    def headings(self) -> Iterable[str]:
        return self.texts


class HitContext(Context):
    __slots__ = ("_document", "_hit", "_read", "_scope")

    def __init__(self, scope: Scope, hit: Hit, read: Read | None) -> None:
        self._scope = scope
        self._document = scope.document
        self._hit = hit
        self._read = read

    def is_shown(self) -> bool:
        return self._read is None or self._read.is_shown

    def beside(self) -> tuple[str, str]:
        hit = self._hit
        _, ends_before, before = hit.before.rpartition("\n")
        after, ends_after, _ = hit.after.partition("\n")
        whole_element = self._read is None or (isinstance(self._read.take, Text) and self.is_shown())
        if whole_element and self._scope.row.line is None:
            if not ends_before:
                before = _rest_of_line(self._document, hit.nodes[0], backwards=True) + before
            if not ends_after:
                after += _rest_of_line(self._document, hit.nodes[-1], backwards=False)
        return before[-_REACH:], after[:_REACH]

    def cut_off(self) -> tuple[str, str]:
        return self._hit.before[-_REACH:], self._hit.after[:_REACH]

    def has_point(self) -> bool:
        return HAS_POINT in self._document.attributes(self._hit.nodes[0])

    def is_in_full(self) -> bool:
        return IN_FULL in self._document.attributes(self._hit.nodes[0])

    def currency(self) -> str | None:
        return stated_currency(self._document, self._hit, self._read)

    def twins(self) -> Iterator[str]:
        document = self._document
        for node in islice(self._near_elements(), _TWINS * 4):
            for name, value in document.attributes(node).items():
                if (name in _MACHINE_ATTRIBUTES or name[:5] == "data-") and len(value) < 300 and has_digits(value):
                    yield value
            if document.hides(node) and len(text := document.text(node)) < _REACH and has_digits(text):
                yield text
        if self._scope.is_page:
            embedded = document.aid(Embedded)
            for _, thing in embedded.things[:_TWINS]:
                yield from values_at(thing, "startDate|endDate|datePublished", embedded.resolved)

    def _near_elements(self) -> Iterator[Node]:
        """The element and those in it, those around it, and then the rest of its row."""
        document, node = self._document, self._hit.nodes[0]
        if self._scope.row.line is None:
            yield node
            yield from document.descendants(node)[:_TWINS]
            yield from islice(document.lineage(node), 1, _LEVELS + 1)
        if not self._scope.is_page:
            for member in self._scope.row.members:
                yield member
                yield from document.descendants(member)

    def headings(self) -> Iterator[str]:
        document, node = self._document, self._hit.nodes[0]
        if document.tag(node) not in METADATA_TAGS:
            yield from reversed(self._headers())
            yield from islice(self._headings_above(node), _HEADINGS)
        for title in document.select("title")[:1]:
            yield one_line(document.source(title))

    def _headings_above(self, node: Node) -> Iterator[str]:
        """Another row heads nothing, however short it is."""
        scope = self._scope
        for heading in self._document.aid(Outline).above(node):
            if heading.marked or scope.listing.owner(heading.node) in (None, scope.number):
                yield heading.text

    def section(self) -> str:
        above = self._document.aid(Outline).above(self._scope.row.head)
        return next((heading.text for heading in above if heading.marked), "")

    def is_in_its_row(self, text: str) -> bool:
        return not self._scope.is_page and text in self.record_text()

    def record_text(self) -> str:
        row = self._scope.row
        return (row.line or "\n".join(map(self._document.lines, row.members)))[:_RECORD]

    def _headers(self) -> list[str]:
        """Only a table that marks its headers has any for sure: its first rows may be records."""
        placed = self._document.aid(Grids).place(self._hit.nodes[0], self._scope.listing.turned)
        return placed[0].path_of(placed[1]) if placed and placed[0].head else []

    @property
    def is_in_table(self) -> bool:
        return self.is_shown() and cell_of(self._document, self._hit.nodes[0]) is not None

    def table_notes(self) -> TableNotes:
        """The column's headers, the table's corner and caption, and the lines just above it."""
        document = self._document
        placed = document.aid(Grids).place(self._hit.nodes[0])
        if placed is None:
            return TableNotes(())
        grid, slot = placed
        known = document.aid(_notes_by_column)
        column = (id(grid), slot.columns)
        if column not in known:
            headers = [header.text for header in grid.over(slot.columns)[::-1] + grid.over(range(1))]
            known[column] = TableNotes((*headers, *_notes_of(document, table_of(document, slot.cell))))
        return known[column]

    def months_off(self) -> int:
        return months_off(self._document, self._hit.nodes[0])

    def marks(self) -> Iterator[str]:
        document, node = self._document, self._hit.nodes[0]
        if document.tag(node) in METADATA_TAGS:
            return
        near = [node, *document.descendants(node)[:_LEVELS]] if document.children(node) else [node]
        if document.tag(node) not in BLOCK_TAGS:
            beside = (document.sibling_element(node, backwards) for backwards in (True, False))
            near += [icon for icon in beside if icon is not None and not document.source(icon).strip()]
            outer = document.parent(node)
            if outer is not None and document.source(outer).strip() == document.source(node).strip():
                near.append(outer)
        for attributes in map(document.attributes, near):
            yield from (attributes[name] for name in _MARKS if name in attributes)


def _notes_by_column(document: Document) -> dict[tuple[int, range], TableNotes]:
    """By the grid's id and the columns."""
    return {}


def _notes_of(document: Document, table: Node) -> Iterator[str]:
    for child in document.children(table)[:1]:
        if document.tag(child) == "caption":
            yield document.text(child)
    for holder in islice(document.lineage(table), _LEVELS):
        before = [item for item in islice(document.siblings(holder, backwards=True), 8) if not isinstance(item, str)]
        notes = [document.text(node) for node in before[:_NOTES] if len(document.source(node)) < 400]
        if before:
            yield from notes
            return


def _rest_of_line(document: Document, node: Node, backwards: bool) -> str:
    """The shown text on one side of an element, up to the end of its line or cell."""
    if document.tag(node) == "td":
        return _sign_in_next_cell(document, node, backwards)
    text = ""
    for holder in document.lineage(node):
        tag = document.tag(holder)
        if tag in BLOCK_TAGS or tag == "body":
            if tag == "td" and not text.strip():
                return _sign_in_next_cell(document, holder, backwards)
            break
        for item in document.siblings(holder, backwards):
            if not isinstance(item, str) and document.tag(item) in BLOCK_TAGS:
                return text
            piece = _piece(document, item)
            text = piece + text if backwards else text + piece
            if len(text.strip()) > _REACH:
                return text
    return text


def _piece(document: Document, item: Node | str) -> str:
    if isinstance(item, str):
        return _SPACES.sub(" ", item)
    return "" if document.unshown(item) else f" {document.text(item)} "


def _sign_in_next_cell(document: Document, cell: Node, backwards: bool) -> str:
    """An opening sign stands before its figure, and a closing one after it. A lone dash is an empty cell."""
    neighbour = document.sibling_element(cell, backwards)
    text = "" if neighbour is None else document.lines(neighbour)
    if not text or not SIGNS_ALONE.fullmatch(text) or not text.strip("-−"):
        return ""
    closing = text[0] in ")%"
    return text if closing != backwards else ""
