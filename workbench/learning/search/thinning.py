"""A page without the middle of its very long lists, so that 50,000 rows cost no more than a few hundred."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from html import escape
from itertools import pairwise

from workbench.runtime.documents.document import Document, Node

_KEPT_AT_END = 20  # totals and notes stand there
_KEPT_FOR_A_TEXT = 5  # rows


def has_more_children_than(document: Document, count: int) -> bool:
    """Tell whether any element has. Selecting all the children after those would take time in their square."""
    return document.root.css_first(f":nth-child({count + 1})") is not None


class Thinning:
    """Which children stay of each list that is longer than `longest`. The document is not changed.

    The rows that hold a `needed` element stay, and so do those with most words of each of the `texts`.
    """

    def __init__(
        self, document: Document, longest: int, needed: Sequence[Node] = (), texts: Collection[Sequence[str]] = ()
    ) -> None:
        self._document = document
        self._kept: dict[int, list[Node]] = {}  # by the key of each element that is a long list, or holds one
        wanted = {document.key(holder) for node in needed for holder in document.lineage(node)}
        pending = [document.root]
        while pending:
            node = pending.pop()
            children = document.children(node)
            if len(children) > longest:
                middle = children[longest // 2 : -_KEPT_AT_END]
                wanted.update(map(document.key, _holding(document, middle, texts)))
                middle = [child for child in middle if document.key(child) in wanted]
                children = [*children[: longest // 2], *middle, *children[-_KEPT_AT_END:]]
                self._note(node, children)
            pending += children

    def _note(self, node: Node, children: list[Node]) -> None:
        document = self._document
        self._kept[document.key(node)] = children
        for holder in document.lineage(document.parent(node)):
            if document.key(holder) in self._kept:
                break
            self._kept[document.key(holder)] = document.children(holder)

    def markup(self) -> str:
        """Return the HTML of what stays."""
        document = self._document
        doctype = document.root.parent.first_child
        pieces = [doctype.html] if doctype.tag == "-doctype" else []
        pending: list[Node | str] = [document.root]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                pieces.append(item)
            elif document.key(item) not in self._kept:
                pieces.append(item.html)
            else:
                attributes = "".join(f' {name}="{escape(value)}"' for name, value in document.attributes(item).items())
                pieces.append(f"<{document.tag(item)}{attributes}>")
                pending += [f"</{document.tag(item)}>", *reversed(self._contents(item))]
        return "".join(pieces)

    def _contents(self, node: Node) -> list[Node | str]:
        """Return the children that stay, and as HTML the texts that follow them."""
        document = self._document
        kept = set(map(document.key, self._kept[document.key(node)]))
        contents: list[Node | str] = []
        is_kept = True
        for item in document.contents(node):
            if not isinstance(item, str):
                is_kept = document.key(item) in kept
            if is_kept:
                contents.append(escape(item, quote=False) if isinstance(item, str) else item)
        return contents

    def places_of(self, node: Node) -> tuple[int, ...]:
        """Return the path that a needed element has in the thinned page."""
        document = self._document
        places = []
        for child, parent in pairwise(document.lineage(node)):
            children = self._kept.get(document.key(parent)) or document.children(parent)
            places.append(list(map(document.key, children)).index(document.key(child)))
        return tuple(reversed(places))


def _holding(document: Document, rows: list[Node], texts: Collection[Sequence[str]]) -> list[Node]:
    sources = list(map(document.source, rows)) if texts else []
    found = []
    for words in texts:
        options = list(range(len(rows)))
        for word in sorted(words, key=len, reverse=True):
            options = [number for number in options if word in sources[number]] or options
        found += [rows[number] for number in options[:_KEPT_FOR_A_TEXT] if len(options) < len(rows)]
    return found
