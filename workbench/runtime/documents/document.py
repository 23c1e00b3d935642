"""The small tree interface that both engines offer, and what follows from it."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from workbench.runtime.documents.text import one_line, trim

Node = Any  # an element of whichever engine built the tree

UNSHOWN_TAGS = frozenset(["script", "style", "template", "noscript", "iframe", "svg", "head"])
BLOCK_TAGS = frozenset(
    re.findall(
        r"\w+",
        """address article aside blockquote br button caption center dd details div dl dt fieldset figcaption figure
        footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table tbody td
        tfoot th thead tr ul""",
    )
)
_DISPLAY_NONE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def as_lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.split("\n"))))


class Tree(ABC):
    """One parsed page. It remembers its answers, so it belongs to one thread."""

    def __init__(self, url: str | None) -> None:
        self.url = url
        self.memo: dict[Any, Any] = {}  # for whatever else is worked out once a page
        self._selected: dict[str, list[Node]] = {}
        self._lines: dict[int, str] = {}

    @abstractmethod
    def query(self, css: str) -> list[Node]:
        """The matching elements, each once, in document order."""

    @abstractmethod
    def inside(self, node: Node, css: str) -> list[Node]:
        """The matching descendants of an element."""

    @abstractmethod
    def key(self, node: Node) -> int:
        """The element's identity. Both engines compare elements by their markup."""

    @abstractmethod
    def tag(self, node: Node) -> str: ...

    @abstractmethod
    def attributes(self, node: Node) -> dict[str, str]: ...

    @abstractmethod
    def parent(self, node: Node) -> Node | None: ...

    @abstractmethod
    def contents(self, node: Node) -> list[Node | str]:
        """Child elements and texts."""

    @abstractmethod
    def siblings(self, node: Node, backwards: bool = False) -> Iterator[Node | str]:
        """The elements and texts after an element, or before it, nearest first."""

    @abstractmethod
    def source(self, node: Node) -> str:
        """All text inside an element as written, shown or not."""

    @abstractmethod
    def holding(self, word: str) -> list[Node]:
        """The elements whose own text has these ASCII letters in it, in any case."""

    @abstractmethod
    def base_href(self) -> str | None: ...

    def select(self, css: str) -> list[Node]:
        if css not in self._selected:
            self._selected[css] = self.query(css)
        return self._selected[css]

    def children(self, node: Node) -> list[Node]:
        return [child for child in self.contents(node) if not isinstance(child, str)]

    def lineage(self, node: Node) -> Iterator[Node]:
        """The element, then its ancestors."""
        while node is not None:
            yield node
            node = self.parent(node)

    def unshown(self, node: Node) -> bool:
        if self.tag(node) in UNSHOWN_TAGS:
            return True
        attributes = self.attributes(node)
        return "hidden" in attributes or ("style" in attributes and bool(_DISPLAY_NONE.search(attributes["style"])))

    def lines(self, node: Node) -> str:
        """An element's shown text, with a line break where a browser starts a new line or cell."""
        key = self.key(node)
        if key not in self._lines:
            self._lines[key] = self.lines_of(self.contents(node))
        return self._lines[key]

    def lines_of(self, contents: list[Node | str], without: Collection[int] = ()) -> str:
        if len(contents) == 1 and isinstance(contents[0], str):
            return one_line(contents[0])
        pieces: list[str] = []
        pending: list[Node | str | None] = contents[::-1]
        while pending:
            item = pending.pop()
            if item is None:
                pieces.append("\n")
            elif isinstance(item, str):
                pieces.append(item.replace("\n", " "))
            elif not self.unshown(item):
                if (tag := self.tag(item)) in BLOCK_TAGS:
                    pieces.append("\n")
                    pending.append(None)
                elif tag == "sup" and pieces and pieces[-1][-1:].isdigit() and self.source(item)[:1].isdigit():
                    pieces.append(" ")  # raised cents or a footnote: no more digits of the same number
                if not (without and self.key(item) in without):
                    pending.extend(self.contents(item)[::-1])
        return as_lines("".join(pieces))

    def text(self, node: Node) -> str:
        return self.lines(node).replace("\n", " ")

    def text_before(self, node: Node) -> str:
        """The last piece of shown text before an element: its label, if it has one. A lone colon is passed over."""
        for holder in self.lineage(node):
            levels = [self.siblings(holder, backwards=True)]
            while levels:
                item = next(levels[-1], None)
                if item is None:
                    levels.pop()
                elif isinstance(item, str):
                    if trim(item) not in ("", ":"):
                        return one_line(item)
                elif not self.unshown(item):
                    levels.append(reversed(self.contents(item)))
        return ""

    def starting_after(self, holder: Node, place: int) -> Iterator[Node]:
        """The elements that start between one of an element's texts and the next shown text."""
        levels: list[Iterator[Node | str]] = [iter(self.contents(holder)[place + 1 :])]
        outwards = self.lineage(holder)
        while levels:
            item = next(levels[-1], None)
            if item is None:
                levels.pop()
                if not levels and (outer := next(outwards, None)) is not None:
                    levels.append(self.siblings(outer))
            elif isinstance(item, str):
                if trim(item) not in ("", ":"):
                    return
            else:
                yield item
                if not self.unshown(item):
                    levels.append(iter(self.contents(item)))

    @cached_property
    def base_url(self) -> str:
        return joined_url(self.url or "", self.base_href() or "")


def joined_url(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip())
    except ValueError:  # such as an unclosed IPv6 bracket: the link stays as the page wrote it
        return link.strip()
