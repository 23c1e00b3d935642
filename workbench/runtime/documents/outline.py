"""The headings that an element stands under."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .document import UNSHOWN_TAGS, Document, Node
from .labels import is_spelled_in
from .text import label_key

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
MARGIN_TAGS = ("aside", "nav", "footer")
_CAPTION_TAGS = ("caption", "legend", "summary")
_MARKED = ", ".join([*HEADING_TAGS, *_CAPTION_TAGS, "[role=heading]"])
_LONGEST, _LONGEST_UNMARKED = 160, 40  # characters; a plain element passes for a heading only when it is short
_STRAY = 2  # characters with no width, which a heading's text is trimmed of
_KEPT = 4  # kinds of heading among one element's children


class Heading(NamedTuple):
    node: Node
    text: str
    marked: bool  # by its tag or role, and not only by being short and first


@dataclass
class _Pass:
    """How far an element's children have been gone through. A heading holds until the next of its kind or rank."""

    left: list[Node]  # the last one first
    latest: dict[tuple[str, str], Heading] = field(default_factory=dict)  # by tag and class
    current: tuple[Heading, ...] = ()  # the same, nearest first


class Outline:
    """Each element's children are gone through once, so a long list costs no more for its last row."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._before: dict[int, tuple[Heading, ...]] = {}
        self._passes: dict[int, _Pass] = {}  # by the key of the element

    def above(self, node: Node) -> Iterator[Heading]:
        """Nearest first."""
        document = self._document
        while (parent := document.parent(node)) is not None and document.tag(node) != "body":
            key = document.key(node)
            if key not in self._before:
                self._go_as_far_as(key, parent)
            yield from self._before[key]
            node = parent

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

    def _go_as_far_as(self, key: int, parent: Node) -> None:
        """Note the headings before each of an element's children, up to the one with this key."""
        document = self._document
        if document.key(parent) not in self._passes:
            self._passes[document.key(parent)] = _Pass(document.children(parent)[::-1])
        state = self._passes[document.key(parent)]
        while key not in self._before:
            child = state.left[-1]
            if document.key(child) == key and not state.current:  # whatever it is, it ends no heading
                self._before[key] = ()
                return
            state.left.pop()
            heading = self._as_heading(child)
            if heading is None:
                self._before[document.key(child)] = state.current
                continue
            tag = document.tag(heading.node)
            kind = (tag, "" if tag in HEADING_TAGS else document.attribute(child, "class") or "")
            latest = {other: kept for other, kept in state.latest.items() if not _ends(kind, other)}
            self._before[document.key(child)] = tuple(reversed(latest.values()))[:_KEPT]
            state.latest = dict([*latest.items(), (kind, heading)][-_KEPT:])
            state.current = tuple(reversed(state.latest.values()))

    def _as_heading(self, node: Node) -> Heading | None:
        document = self._document
        tag = document.tag(node)
        if tag in MARGIN_TAGS or tag in ("td", "th", "a", "button", "select") or document.unshown(node):
            return None
        words = document.source(node).split(None, _LONGEST // 4)
        if not words or len(words) > _LONGEST // 4:
            return None
        is_marked = tag in HEADING_TAGS or tag in _CAPTION_TAGS or document.attribute(node, "role") == "heading"
        inside = [] if is_marked else document.descendants(node)
        headings = [inner for inner in inside if document.tag(inner) in HEADING_TAGS]
        if not is_marked and self._has_more_than_a_heading("".join(words), inside, headings):
            return None
        text = document.text(node)
        if not text or len(text) > _LONGEST:
            return None
        if is_marked:
            return Heading(node, text, True)
        for inner in headings:
            if document.text(inner) == text:
                return Heading(inner, text, True)
        if len(text) > _LONGEST_UNMARKED or "\n" in document.lines(node):
            return None
        return Heading(node, text, False)

    def _has_more_than_a_heading(self, letters: str, inside: list[Node], headings: list[Node]) -> bool:
        """Tell at a glance that an element with these letters is too long for a heading, and wraps none."""
        document = self._document
        if len(letters) <= _LONGEST_UNMARKED or not document.is_plainly_shown(inside):
            return False
        if any(document.source(inner).strip() for inner in inside if document.tag(inner) in UNSHOWN_TAGS):
            return False
        return all(len("".join(document.source(inner).split())) + _STRAY < len(letters) for inner in headings)


def _ends(kind: tuple[str, str], other: tuple[str, str]) -> bool:
    if kind[0] in HEADING_TAGS:
        return other[0] not in HEADING_TAGS or other[0] >= kind[0]
    return kind == other


def in_margin(document: Document, node: Node) -> bool:
    return any(document.tag(holder) in MARGIN_TAGS for holder in document.lineage(node))
