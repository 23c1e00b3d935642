"""The place that offers each of a row's texts on its own, for a value that has no usual element."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..documents.document import BLOCK_TAGS, Document, Node
from .parts import Hit
from .places import Place
from .scopes import Scope
from .takes import Take

_EMPHASIS_TAGS = ("a", "b", "em", "i", "strong", "u")


@dataclass(frozen=True)
class RowPieces(Place):
    """Each shown element of the row that has a text of its own, inner ones first, and each picture's description."""

    holding: tuple[str, ...] = ()  # if given, a row with none of these words in it is passed over, which is quick
    kind: Literal["row_pieces"] = "row_pieces"

    def hits(self, scope: Scope, take: Take) -> Iterator[Hit]:
        document, row = scope.document, scope.row
        for member in row.members:
            if self._may_hold(document.markup(member)):
                yield from _pieces(document, member, take)
        if row.line is not None:
            yield Hit(row.line, (row.head,))

    def _may_hold(self, markup: str) -> bool:
        lowered = markup.lower()
        return not self.holding or any(word.lower().partition(" ")[0] in lowered for word in self.holding)

    def phrase(self) -> str:
        return "any text of the row"


def _pieces(document: Document, top: Node, take: Take) -> Iterator[Hit]:
    pending = [(top, False)]
    while pending:
        node, is_gone_through = pending.pop()
        if is_gone_through:
            yield from (Hit(text, (node,)) for text in take.texts(document, node))
            continue
        if document.tag(node) == "img":
            yield Hit(document.attributes(node).get("alt", ""), (node,))
        if any(isinstance(item, str) and item.strip() for item in document.contents(node)):
            pending.append((node, True))
        for child in reversed(document.children(node)):
            if not document.unshown(child) and not _is_inside_a_sentence(document, child):
                pending.append((child, False))


def _is_inside_a_sentence(document: Document, node: Node) -> bool:
    """Return whether an element only stresses some words of the running text around it."""
    tag = document.tag(node)
    if tag in BLOCK_TAGS or (tag not in _EMPHASIS_TAGS and "class" in document.attributes(node)):
        return False
    before = next(document.siblings(node, backwards=True), None)
    if not isinstance(before, str) or not before.split():
        return False
    return before.split()[-1].isalpha() and before.split()[-1].islower() and document.text(node).islower()
