"""A page's text, attributes and JSON, laid out for searching."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from workbench.learning import weights
from workbench.learning.reads.names import generated
from workbench.runtime.documents.document import UNSHOWN_TAGS, Node, Tree
from workbench.runtime.documents.embedded import (
    LINKED_DATA,
    flattened,
    json_in,
    linked_things,
    plain,
    resolved,
    types_of,
)
from workbench.runtime.documents.text import occurrences, squeezed
from workbench.runtime.rules.reads import Read

_NO_VALUES = frozenset(["class", "d", "rel", "type", "role", "target", "points", "viewBox", "sizes", "media"])
_ASSIGNMENT = re.compile(r"([A-Za-z_$][\w$.]{2,60}\s*=)\s*(?=\{\s*\"|\[\s*\{\s*\")")
_PLAIN_KEY = re.compile(r"[^.|*]+")
_JSON_DEPTH, _JSON_LEAVES, _ASSIGNMENTS = 14, 20_000, 6


@dataclass(frozen=True)
class Leaf:
    """A string in embedded JSON. Its path holds list positions as numbers."""

    node: Node
    source: Read  # a read that lacks only its path, and for other JSON than JSON-LD its selector
    path: tuple[str | int, ...]
    text: str
    searched: str
    linked: bool

    def reads(self) -> Iterator[tuple[float, str]]:
        """Paths to it: through every item of its lists, or by position."""
        cost = (weights.LINKED_DATA if self.linked else weights.OTHER_JSON) + weights.PER_LEVEL * len(self.path)
        keys = [key for key in self.path if isinstance(key, str)]
        yield cost, ".".join(keys)
        if len(keys) < len(self.path):
            first = not any(key for key in self.path if isinstance(key, int))
            yield cost + (0.3 if first else weights.POSITION / 2), ".".join(map(str, self.path))


def awaiting_script(tree: Tree) -> list[Node]:
    """Hidden elements that hold most of the page: its scripts would have shown them."""
    hidden = [node for node in tree.select('body [hidden], body [style*="none"]') if tree.unshown(node)][:200]
    large = [node for node in hidden if tree.tag(node) not in UNSHOWN_TAGS and tree.inside(node, "h1, table")]
    return [node for node in large if len(tree.lines(node)) > len(tree.lines(tree.select("body")[0]))]


class Index:
    """Shown text is one squeezed string, in which every element has a span. Hidden parts follow it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.elements: list[Node] = []
        self.spans: dict[int, tuple[int, int]] = {}
        self._starts: list[int] = []
        self._holders: list[Node] = []
        self._pieces: list[str] = []
        self._length = 0
        self._awaiting = set(map(tree.key, awaiting_script(tree)))
        self._hidden = [*tree.select("html")]
        self._walk(self._hidden.pop())
        self.shown_length = self._length
        while self._hidden:
            self._pieces.append("\0")
            self._length += 1
            self._walk(self._hidden.pop(0))
        self.text = "".join(self._pieces)

    @staticmethod
    def of(tree: Tree) -> Index:
        if "index" not in tree.memo:
            tree.memo["index"] = Index(tree)
        return tree.memo["index"]  # type: ignore[no-any-return]

    def _walk(self, top: Node) -> None:
        tree = self.tree
        self.elements.append(top)
        code = tree.tag(top) in ("script", "style", "svg", "iframe")
        stack = [(top, self._length, iter(() if code else tree.contents(top)))]
        while stack:
            holder, start, rest = stack[-1]
            item = next(rest, None)
            if item is None:
                self.spans[tree.key(holder)] = (start, self._length)
                stack.pop()
            elif isinstance(item, str):
                if piece := squeezed(item):
                    self._starts.append(self._length)
                    self._holders.append(holder)
                    self._pieces.append(piece)
                    self._length += len(piece)
            elif tree.unshown(item) and tree.key(item) not in self._awaiting:
                self._hidden.append(item)
            else:
                self.elements.append(item)
                stack.append((item, self._length, iter(tree.contents(item))))

    def span(self, node: Node) -> tuple[int, int]:
        return self.spans.get(self.tree.key(node), (0, 0))

    def holder(self, start: int, end: int) -> Node:
        """The smallest element around a stretch of the text."""
        inner = self._holders[bisect_right(self._starts, start) - 1]
        return next((node for node in self.tree.lineage(inner) if self.span(node)[1] >= end), inner)

    def find(self, value: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
        needle = squeezed(value)
        return ((start + at, start + at + len(needle)) for at in occurrences(self.text[start:end], needle))

    def text_holders(self) -> list[Node]:
        """The elements that have text of their own, in page order."""
        return list({self.tree.key(node): node for node in self._holders}.values())

    @cached_property
    def attributes(self) -> list[tuple[Node, str, str, str]]:
        """Element, name, value and squeezed value of every attribute that may hold data."""
        return [
            (node, name, value, squeezed(value))
            for node in self.elements
            for name, value in self.tree.attributes(node).items()
            if value and name not in _NO_VALUES and not value.startswith("data:") and len(value) < 20_000
        ]

    @cached_property
    def leaves(self) -> list[Leaf]:
        tree, found = self.tree, []
        for script, thing in linked_things(tree):
            for kind in filter(_PLAIN_KEY.fullmatch, types_of(thing)[:1]):
                found += self._leaves(script, Read(), thing, ("Event" if kind.endswith("Event") else kind,), True)
        linked = {tree.key(script) for script in tree.select(LINKED_DATA)}
        for script in (node for node in tree.select("script") if tree.key(node) not in linked):
            source = tree.source(script)
            starts = [None] if source.lstrip()[:1] in "{[" else _ASSIGNMENT.findall(source)[:_ASSIGNMENTS]
            for after in starts:
                found += self._leaves(script, Read(json_after=after), json_in(tree, script, None, after), (), False)
        for node in self.elements:
            for name, value in tree.attributes(node).items():
                if value.startswith(('{"', '[{"')):
                    found += self._leaves(node, Read(attr=name), json_in(tree, node, name, None), (), False)
        return found

    def _leaves(self, node: Node, source: Read, data: Any, path: tuple[str | int, ...], linked: bool) -> list[Leaf]:
        strings = ((at, plain(text)) for at, text in islice(self._strings(data, path, linked), _JSON_LEAVES) if at)
        return [Leaf(node, source, at, text, squeezed(text), linked) for at, text in strings if text]

    def _strings(
        self, data: Any, path: tuple[str | int, ...], linked: bool
    ) -> Iterator[tuple[tuple[str | int, ...], str]]:
        if isinstance(data, str):
            yield path, data
        elif len(path) < (6 if linked else _JSON_DEPTH):
            if isinstance(data, list):
                for place, item in enumerate(data):
                    yield from self._strings(item, (*path, place), linked)
            elif isinstance(data, dict):
                for key, item in (resolved(self.tree, data) if linked and len(path) < 3 else data).items():
                    if key not in ("@graph", "@context", "@type", "mainEntity") and any(flattened(item)):
                        lasting = _PLAIN_KEY.fullmatch(key) and not key.isdecimal() and not generated(key.lstrip("_"))
                        yield from self._strings(item, (*path, key if lasting else "*"), linked)
