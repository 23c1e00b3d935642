"""The headings that an element stands under."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .document import Document, Node
from .labels import is_spelled_in
from .text import label_key

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
MARGIN_TAGS = ("aside", "nav", "footer")
_CAPTION_TAGS = ("caption", "legend", "summary")
_MARKED = ", ".join([*HEADING_TAGS, *_CAPTION_TAGS, "[role=heading]"])
_LONGEST, _LONGEST_UNMARKED = 160, 40  # characters; a plain element passes for a heading only when it is short
_KEPT = 4  # kinds of heading among one element's children


class Heading(NamedTuple):
    node: Node
    text: str
    marked: bool  # by its tag or role, and not only by being short and first


class Outline:
    """Each element's children are gone through once, so a long list costs no more for its last row."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._before: dict[int, tuple[Heading, ...]] = {}

    def above(self, node: Node) -> Iterator[Heading]:
        """Nearest first."""
        document = self._document
        for holder in document.lineage(node):
            parent = document.parent(holder)
            if parent is None or document.tag(holder) == "body":
                return
            if document.key(holder) not in self._before:
                self._go_through(parent)
            yield from self._before[document.key(holder)]

    def reach_of(self, key: str) -> set[int]:
        """The keys of all the elements that a marked heading with this label key may stand over, and of some more."""
        document = self._document
        keys: set[int] = set()
        for heading in document.select(_MARKED):
            if not is_spelled_in(key, document.source(heading)) or label_key(document.text(heading)) != key:
                continue
            for holder in document.lineage(document.parent(heading)):
                if not self._is_short(holder) or document.parent(holder) is None:
                    keys.update(document.subtree_keys(holder))
                    break
        return keys

    def _is_short(self, node: Node) -> bool:
        return len(self._document.source(node).split(None, _LONGEST // 4)) <= _LONGEST // 4

    def _go_through(self, parent: Node) -> None:
        """A heading holds until the next one of its kind, or of a higher rank."""
        document = self._document
        latest: dict[tuple[str, str], Heading] = {}
        current: tuple[Heading, ...] = ()
        children = document.children(parent)
        for child in children:
            is_alone = child is children[-1] and not latest  # so it neither ends a heading nor stands over anything
            heading = None if is_alone else self._as_heading(child)
            if heading is None:
                self._before[document.key(child)] = current
                continue
            tag = document.tag(heading.node)
            kind = (tag, "" if tag in HEADING_TAGS else document.attributes(child).get("class", ""))
            latest = {other: kept for other, kept in latest.items() if not _ends(kind, other)}
            self._before[document.key(child)] = tuple(reversed(latest.values()))[:_KEPT]
            latest = dict([*latest.items(), (kind, heading)][-_KEPT:])
            current = tuple(reversed(latest.values()))

    def _as_heading(self, node: Node) -> Heading | None:
        document = self._document
        tag = document.tag(node)
        if tag in MARGIN_TAGS or tag in ("td", "th", "a", "button", "select") or document.unshown(node):
            return None
        if not self._is_short(node):
            return None
        text = document.text(node)
        if not text or len(text) > _LONGEST:
            return None
        if tag in HEADING_TAGS or tag in _CAPTION_TAGS or document.attributes(node).get("role") == "heading":
            return Heading(node, text, True)
        for inner in document.inside(node, ", ".join(HEADING_TAGS)):
            if document.text(inner) == text:
                return Heading(inner, text, True)
        if len(text) > _LONGEST_UNMARKED or "\n" in document.lines(node):
            return None
        return Heading(node, text, False)


def _ends(kind: tuple[str, str], other: tuple[str, str]) -> bool:
    if kind[0] in HEADING_TAGS:
        return other[0] not in HEADING_TAGS or other[0] >= kind[0]
    return kind == other


def in_margin(document: Document, node: Node) -> bool:
    return any(document.tag(holder) in MARGIN_TAGS for holder in document.lineage(node))
