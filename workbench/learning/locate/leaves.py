"""Every string in a page's embedded JSON, with the paths that lead to it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from workbench.learning import weights
from workbench.learning.reads.names import generated
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.embedded import Block, Embedded, types_of
from workbench.runtime.documents.json_paths import flattened, plain
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.places import LinkedData, PageData, QuotedData
from workbench.runtime.rules.takes import TEXT, AnyTake, Json

Path = tuple[str | int, ...]  # list positions are numbers

_PLAIN_KEY = re.compile(r"[^.|*]+")
_STRUCTURE = ("@graph", "@context", "@type", "mainEntity")
_DEPTH = 14
_LINKED_DEPTH = 6
_QUOTED_DEPTH = 60
_LEAVES = 20_000


class Way(NamedTuple):
    """How to read a leaf. Without a place, its element still has to be found."""

    cost: float
    place: LinkedData | QuotedData | None
    take: AnyTake

    @property
    def path(self) -> str:
        if self.place:
            return self.place.path
        return self.take.path if isinstance(self.take, Json) else ""


class Leaf(NamedTuple):
    block: Block
    place: type[PageData] | None
    path: Path
    text: str
    searched: str

    @property
    def node(self) -> Node:
        return self.block.node

    @property
    def is_linked(self) -> bool:
        return self.place is LinkedData

    def ways(self) -> Iterator[Way]:
        if self.place is QuotedData:
            keys = [key for key in self.path if isinstance(key, str)]
            for count in range(min(len(keys), 3), 0, -1):
                if keys[-count] != "*":
                    yield Way(
                        weights.OTHER_JSON - weights.NEXT_CHOICE * count, QuotedData(".".join(keys[-count:])), TEXT
                    )
            return
        for cost, path in self._paths():
            if self.is_linked:
                yield Way(weights.LINKED_DATA + cost, LinkedData(path), TEXT)
            else:
                yield Way(weights.OTHER_JSON + cost, None, Json(path, self.block.attribute, self.block.after))

    def _paths(self) -> Iterator[tuple[float, str]]:
        """Through every item of its lists, or by position."""
        cost = weights.PER_LEVEL * len(self.path)
        positions = [key for key in self.path if isinstance(key, int)]
        yield cost, ".".join(key for key in self.path if isinstance(key, str))
        if positions:
            yield cost + (weights.LATER_ITEM if any(positions) else weights.FIRST_ITEM), ".".join(map(str, self.path))


def linked_leaves(document: Document) -> list[Leaf]:
    """Those of the JSON-LD."""
    embedded = document.aid(Embedded)
    found: list[Leaf] = []
    for script, thing in embedded.things:
        for kind in filter(_PLAIN_KEY.fullmatch, types_of(thing)[:1]):
            # One page's MusicEvent is the next one's TheaterEvent.
            start = ("Event" if kind.endswith("Event") else kind,)
            found += _leaves(Block(script, thing), LinkedData, _strings(thing, start, _LINKED_DEPTH, embedded))
    return found


def leaves(document: Document) -> list[Leaf]:
    embedded, found = document.aid(Embedded), list(document.aid(linked_leaves))
    for block in embedded.blocks():
        found += _leaves(block, None, _strings(block.data, (), _DEPTH))
    for block in embedded.quoted:
        found += _leaves(block, QuotedData, _strings(block.data, (), _QUOTED_DEPTH))
    return found


def _leaves(block: Block, place: type[PageData] | None, strings: Iterator[tuple[Path, str]]) -> Iterator[Leaf]:
    for path, raw in islice(strings, _LEAVES):
        if path and (text := plain(raw)):
            yield Leaf(block, place, path, text, squeezed(text))


def _strings(data: Any, path: Path, depth: int, linked: Embedded | None = None) -> Iterator[tuple[Path, str]]:
    if isinstance(data, str):
        yield path, data
    elif len(path) >= depth:
        return
    elif isinstance(data, list):
        for place, item in enumerate(data):
            yield from _strings(item, (*path, place), depth, linked)
    elif isinstance(data, dict):
        if linked and len(path) < 3:
            data = linked.resolved(data)
        for key, item in data.items():
            if key not in _STRUCTURE and any(flattened(item)):
                yield from _strings(item, (*path, _lasting(key)), depth, linked)


def _lasting(key: str) -> str:
    """A key that is made from a record's id stands for any key."""
    if _PLAIN_KEY.fullmatch(key) and not key.isdecimal() and not generated(key.lstrip("_")):
        return key
    return "*"
