"""Find today's place of a value that a whole page shares, such as its date. Only its label can prove it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from workbench.healing.columns import Piece, has_own_text, pieces_of
from workbench.healing.labels import Naming
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.formats import Unreadable
from workbench.runtime.values.value_type import Setting, Value

_ALIKE = 8  # more siblings of one make are rows


class Mention(NamedTuple):
    piece: Piece
    value: Value
    label: str


@dataclass(frozen=True)
class Settled:
    mention: Mention | None
    doubt: str | None = None


def mentions(field: Field, document: Document, setting: Setting) -> list[Mention]:
    """The values of the field's type that a page shows, but for those far down a list."""
    found = []
    for node in _text_holders(document):
        for piece in pieces_of(document, node, document.text(node), field.value_type, setting):
            try:
                value = field.value_type.parse(piece.text, setting).value
            except Unreadable:
                continue
            if value is not None and not _is_in_child(piece):
                found.append(Mention(piece, value, piece.label))
    return found


def _is_in_child(piece: Piece) -> bool:
    return any(piece.text in piece.document.text(child) for child in piece.document.children(piece.node))


def _text_holders(document: Document) -> Iterator[Node]:
    pending = [document.root]
    while pending:
        node = pending.pop()
        if has_own_text(document, node):
            yield node
        makes: Counter[tuple[str, str | None]] = Counter()
        children = []
        for child in document.children(node):
            make = (document.tag(child), document.attributes(child).get("class"))
            makes[make] += 1
            if (makes[make] <= _ALIKE or make[0] in ("p", "td", "th")) and not document.unshown(child):
                children.append(child)
        pending += reversed(children)


def naming_of(cell: Cell, clicked: bool) -> Naming:
    """From a confirmed cell. A click says which of several places with its value was meant."""
    field, document = cell.field, cell.document
    found = mentions(field, document, cell.setting)
    twins = [mention for mention in found if mention.value in cell.values]
    read = [twin for twin in twins if document.holds(cell.node, twin.piece.node) and twin.piece.text in cell.text]
    if clicked:
        twins = read or twins
    return Naming.among(field, [twin.label for twin in twins], [mention.label for mention in found])


def settle(naming: Naming, found: list[Mention]) -> Settled:
    """A place that stood still counts for no more than one that moved."""
    allowed = [mention for mention in found if not naming.rules_out(mention.label)]
    if not allowed:
        return Settled(None, "nothing on the page is labelled as it was")
    best = max(allowed, key=lambda mention: naming.fit(mention.label))
    rivals = [mention for mention in allowed if mention.value != best.value]
    if naming.names(best.label):
        rivals = [mention for mention in rivals if naming.fit(mention.label) == naming.fit(best.label)]
    elif not rivals and naming.strange_words(best.label) and best.piece.before:
        return Settled(best, f"“{best.piece.text}” now follows “{best.label}”")
    if rivals:
        return Settled(best, f"it may be “{best.piece.text}” or “{rivals[0].piece.text}”")
    return Settled(best)
