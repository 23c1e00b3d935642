"""The places in some records' rows, before there are rules: what stands in the same spot of each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.labels import LONGEST_LABEL, text_before
from workbench.runtime.documents.text import has_digits, has_letters
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.rows import Row
from workbench.runtime.values.context import NO_CONTEXT
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Parsed, Setting, Value, ValueType

_LONGEST_TEXT = 300  # characters
_MOST_ELEMENTS = 3000
Path = tuple[Hashable, ...]


class Region(NamedTuple):
    """The part of a page that is one record's."""

    document: Document
    row: Row
    setting: Setting


class Piece(NamedTuple):
    """A text that may be a value."""

    document: Document
    node: Node
    text: str
    before: str = ""  # in its own element, since the last value there

    @property
    def label(self) -> str:
        headers = self.document.aid(Grids).headers_of(self.node)
        if has_letters(self.before) or headers:
            return " ".join([*headers, self.before[-LONGEST_LABEL:]]).strip()
        label = text_before(self.document, self.node)
        return label if len(label) <= LONGEST_LABEL else ""


def label_of(cell: Cell) -> str:
    return Piece(cell.document, cell.node, cell.text, cell.hits[0].before).label


@dataclass(eq=False)
class Column:
    kind: ValueType
    setting: Setting
    pieces: dict[int, Piece]  # by record

    @cached_property
    def values(self) -> dict[int, Value]:
        outcomes = self.kind.parse_column([(piece.text, NO_CONTEXT) for piece in self.pieces.values()], self.setting)
        pairs = zip(self.pieces, outcomes, strict=True)
        return {record: got.value for record, got in pairs if isinstance(got, Parsed) and got.value is not None}

    @cached_property
    def amounts(self) -> dict[int, Decimal]:
        amounts = {record: self.kind.amount(value) for record, value in self.values.items()}
        return {record: amount for record, amount in amounts.items() if amount is not None}

    @cached_property
    def label(self) -> str:
        """The one that most of its pieces have. Else what stands before them is only another value."""
        label, count = Counter(piece.label for piece in self.pieces.values()).most_common(1)[0]
        return label if 2 * count > len(self.pieces) else ""

    @property
    def marks(self) -> str:
        piece = next(iter(self.pieces.values()))
        return piece.document.attributes(piece.node).get("class", "")


def columns_in(regions: Mapping[int, Region], kind: ValueType, fewest: int = 2) -> list[Column]:
    """A spot is the same by its position, by its classes or by its label, since rows may lack a cell."""
    found: dict[Hashable, dict[int, Piece]] = defaultdict(dict)
    for record, region in regions.items():
        for node, text, by_position, by_class in _texts(region, kind):
            for number, piece in enumerate(pieces_of(region.document, node, text, kind, region.setting)):
                found["position", by_position, number].setdefault(record, piece)
                found["class", by_class, number].setdefault(record, piece)
                if not kind.is_link and (label := piece.label):
                    found["label", label].setdefault(record, piece)
    distinct: dict[Hashable, Column] = {}
    for pieces in found.values():
        if len(pieces) >= min(len(regions), fewest):
            spots = tuple((record, piece.document.key(piece.node), piece.text) for record, piece in pieces.items())
            distinct.setdefault(spots, Column(kind, regions[next(iter(pieces))].setting, pieces))
    return list(distinct.values())


def pieces_of(document: Document, node: Node, text: str, kind: ValueType, setting: Setting) -> Iterator[Piece]:
    if kind.is_text or kind.is_link:
        yield Piece(document, node, text)
        return
    if len(text) > _LONGEST_TEXT or not has_digits(text):
        return
    spans = kind.find(text, setting)
    if not spans and kind.is_numeric and kind.fits(text, setting):
        spans = TYPES["number"].find(text, setting)
    last = 0
    for span in spans:
        if span.start == 0 and len(spans) == 1 and kind.is_numeric and not has_letters(text):
            yield Piece(document, node, text)
        else:
            yield Piece(document, node, text[span.start : span.end], text[last : span.start])
        last = span.end


def _texts(region: Region, kind: ValueType) -> Iterator[tuple[Node, str, Path, Path]]:
    """Each element with a text of its own, or an address, with the two ways to it."""
    document, row = region.document, region.row
    if row.line is not None:
        yield row.head, row.line, (), ()
        return
    pending: list[tuple[Node, Path, Path]] = [
        (node, (n,), (_dress(document, node),)) for n, node in enumerate(row.members)
    ]
    pending.reverse()
    for _ in range(_MOST_ELEMENTS):
        if not pending:
            return
        node, by_position, by_class = pending.pop()
        if text := _own_text(document, node, kind):
            yield node, text, by_position, by_class
        for number, child in reversed(list(enumerate(document.children(node)))):
            if not document.unshown(child):
                pending.append((child, (*by_position, number), (*by_class, _dress(document, child))))


def _own_text(document: Document, node: Node, kind: ValueType) -> str:
    if kind.is_link:
        return document.attributes(node).get(kind.attribute, "")
    return document.text(node) if has_own_text(document, node) else ""


def has_own_text(document: Document, node: Node) -> bool:
    return any(isinstance(item, str) and item.strip() for item in document.contents(node))


def _dress(document: Document, node: Node) -> tuple[str, str]:
    return document.tag(node), document.attributes(node).get("class", "")
