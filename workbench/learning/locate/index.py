"""A page's text and attributes, laid out for searching."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from workbench.runtime.documents.document import UNSHOWN_TAGS, Document, Node
from workbench.runtime.documents.text import squeezed

Span = tuple[int, int]

_NO_VALUES = frozenset(["class", "d", "rel", "type", "role", "target", "points", "viewBox", "sizes", "media"])
_CODE_TAGS = ("script", "style", "svg", "iframe")
_LONGEST_ATTRIBUTE = 20_000
_HIDDEN_TRIED = 200


class Attribute(NamedTuple):
    node: Node
    name: str
    text: str
    searched: str


def awaiting_script(document: Document) -> list[Node]:
    """Hidden elements that hold most of the page: its scripts would have shown them."""
    hiders = (document.hider(node) for node in document.select("h1, table")[:_HIDDEN_TRIED])
    distinct = {document.key(node): node for node in hiders if node is not None}
    large = [node for node in distinct.values() if document.tag(node) not in UNSHOWN_TAGS]
    return [node for node in large if len(document.lines(node)) > len(document.lines(document.root))]


class Index:
    """Shown text is one squeezed string, in which every element has a span. Hidden parts follow it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.spans: dict[int, Span] = {}
        self._starts: list[int] = []
        self._holders: list[Node] = []
        self._pieces: list[str] = []
        self._length = 0
        self._awaiting = set(map(document.key, awaiting_script(document)))
        self._hidden: deque[Node] = deque()
        self._walk(document.root)
        self.shown_length = self._length
        while self._hidden:
            self._pieces.append("\0")
            self._length += 1
            self._walk(self._hidden.popleft())
        self.text = "".join(self._pieces)

    def _walk(self, top: Node) -> None:
        document = self.document
        contents = [] if document.tag(top) in _CODE_TAGS else document.contents(top)
        stack = [(top, self._length, iter(contents))]
        while stack:
            holder, start, rest = stack[-1]
            for item in rest:
                if isinstance(item, str):
                    if not item.isspace() and (piece := squeezed(item)):
                        self._starts.append(self._length)
                        self._holders.append(holder)
                        self._pieces.append(piece)
                        self._length += len(piece)
                elif document.unshown(item) and document.key(item) not in self._awaiting:
                    self._hidden.append(item)
                else:
                    stack.append((item, self._length, iter(document.contents(item))))
                    break
            else:
                self.spans[document.key(holder)] = (start, self._length)
                stack.pop()

    def span(self, node: Node) -> Span:
        return self.spans.get(self.document.key(node), (0, 0))

    def size(self, node: Node) -> int:
        start, end = self.span(node)
        return end - start

    def is_shown(self, node: Node) -> bool:
        return self.span(node)[0] <= self.shown_length

    def holder(self, start: int, end: int) -> Node:
        """The smallest element around a stretch of the text."""
        inner = self._holders[bisect_right(self._starts, start) - 1]
        return next((node for node in self.document.lineage(inner) if self.span(node)[1] >= end), inner)

    def find(self, value: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
        needle = squeezed(value)
        at = self.text.find(needle, start, end) if needle else -1
        while at >= 0:
            yield at, at + len(needle)
            at = self.text.find(needle, at + len(needle), end)

    def pieces(self, start: int = 0, end: int | None = None) -> Iterator[tuple[Node, str]]:
        """Each text in a stretch, squeezed, with the element that it stands in."""
        last = len(self._starts) if end is None else bisect_left(self._starts, end)
        for number in range(bisect_left(self._starts, start), last):
            at = self._starts[number]
            following = self._starts[number + 1] if number + 1 < len(self._starts) else None
            yield self._holders[number], self.text[at:following]

    def text_holders(self) -> list[Node]:
        """The elements that have text of their own, in page order."""
        return list({self.document.key(node): node for node in self._holders}.values())

    @cached_property
    def attributes(self) -> list[Attribute]:
        return attributes_of(self.document, self.document.select("*"))


def attributes_of(document: Document, nodes: list[Node]) -> list[Attribute]:
    """Those that may hold data."""
    found = []
    for node in nodes:
        for name, text in document.attributes(node).items():
            if name not in _NO_VALUES and 0 < len(text) < _LONGEST_ATTRIBUTE and not text.startswith("data:"):
                found.append(Attribute(node, name, text, squeezed(text)))
    return found
