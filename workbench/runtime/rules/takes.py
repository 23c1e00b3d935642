"""What a read takes from an element."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Literal

from ..documents.document import BLOCK_TAGS, Document, Node
from ..documents.embedded import Embedded
from ..documents.json_paths import values_at
from ..documents.text import as_lines, one_line
from .parts import BY_KIND, WRITE_KIND, Part

_BACKGROUND = re.compile(r"url\(\s*(?:\"([^\"]*)\"|'([^']*)'|([^)]*?))\s*\)")
_SRCSET_ENTRY = re.compile(r"[\s,]*(\S*[^\s,])(?:,+|\s+(\d+(?:\.\d+)?)?[^,]*|$)")


class Take(Part, ABC):
    @property
    def is_shown(self) -> bool:
        """Whether it takes text that a visitor sees."""
        return False

    @abstractmethod
    def texts(self, document: Document, node: Node) -> list[str]: ...

    def text(self, document: Document, node: Node) -> str:
        return "\n".join(self.texts(document, node))

    @abstractmethod
    def phrase(self, place: str) -> str:
        """In words, given its place in words."""


class ShownTake(Take):
    @property
    def is_shown(self) -> bool:
        return True


@dataclass(frozen=True)
class Text(ShownTake):
    """The element's shown text."""

    without: str | None = None  # a selector for elements whose text is left out
    kind: Literal["text"] = "text"

    def texts(self, document: Document, node: Node) -> list[str]:
        if self.without is None:
            return [document.lines(node)]
        left_out = set(map(document.key, document.inside(node, self.without)))
        return [document.lines_of(document.contents(node), left_out)]

    def phrase(self, place: str) -> str:
        return f"{place}, without its {self.without}" if self.without else place


@dataclass(frozen=True)
class Uncut(ShownTake):
    """The element's shown text, or its tooltip where the text is the start of that and ends in an ellipsis."""

    kind: Literal["uncut"] = "uncut"

    def texts(self, document: Document, node: Node) -> list[str]:
        shown = document.lines(node)
        if shown.endswith(("...", "…")):
            return [tooltip_of(document, node, shown.rstrip(".… ")) or shown]
        return [shown]

    def phrase(self, place: str) -> str:
        return f"{place}, or its tooltip where it is cut short"


def tooltip_of(document: Document, node: Node, start: str) -> str:
    """Return a tooltip of the element, or of one close around or in it, that starts with these words."""
    for near in (*islice(document.lineage(node), 3), *document.children(node)):
        for name in ("title", "aria-label", "data-title"):
            tooltip = one_line(document.attributes(near).get(name, ""))
            if start and tooltip.startswith(start):
                return tooltip
    return ""


@dataclass(frozen=True)
class OwnText(ShownTake):
    """The element's text, without that of any element in it."""

    kind: Literal["own_text"] = "own_text"

    def texts(self, document: Document, node: Node) -> list[str]:
        return [document.lines_of([item if isinstance(item, str) else " " for item in document.contents(node)])]

    def phrase(self, place: str) -> str:
        return f"the own text of {place}"


@dataclass(frozen=True)
class TextAfter(ShownTake):
    """The rest of the line after the element."""

    kind: Literal["text_after"] = "text_after"

    def texts(self, document: Document, node: Node) -> list[str]:
        line = []
        for item in document.siblings(node):
            if not isinstance(item, str) and document.tag(item) in BLOCK_TAGS:
                break
            line.append(item)
        return [document.lines_of(line)]

    def phrase(self, place: str) -> str:
        return f"the text that follows {place}"


@dataclass(frozen=True)
class Source(Take):
    """All text in the element as it is written, as in a script."""

    kind: Literal["source"] = "source"

    def texts(self, document: Document, node: Node) -> list[str]:
        return [document.source(node)]

    def phrase(self, place: str) -> str:
        return f"the source of {place}"


@dataclass(frozen=True)
class Attribute(Take):
    name: str
    kind: Literal["attribute"] = "attribute"

    def texts(self, document: Document, node: Node) -> list[str]:
        return [as_lines(document.attributes(node).get(self.name, ""))]

    def phrase(self, place: str) -> str:
        if self.name == "content":
            return place
        return f"the {'address' if self.name in ('href', 'src') else self.name} of {place}"


@dataclass(frozen=True)
class Srcset(Take):
    """One of an image's sizes."""

    name: str = "srcset"
    largest: bool = False  # or else the first
    kind: Literal["srcset"] = "srcset"

    def texts(self, document: Document, node: Node) -> list[str]:
        entries = _SRCSET_ENTRY.findall(document.attributes(node).get(self.name, ""))
        if self.largest:
            entries.sort(key=lambda entry: -float(entry[1] or 1))
        return [address for address, _ in entries[:1]]

    def phrase(self, place: str) -> str:
        return f"the {'largest' if self.largest else 'first'} image size of {place}"


@dataclass(frozen=True)
class Background(Take):
    """The image in a style."""

    name: str = "style"
    kind: Literal["background"] = "background"

    def texts(self, document: Document, node: Node) -> list[str]:
        found = _BACKGROUND.search(document.attributes(node).get(self.name, ""))
        return ["".join(found.groups(""))] if found else []

    def phrase(self, place: str) -> str:
        return f"the background image of {place}"


@dataclass(frozen=True)
class Json(Take):
    """The values at a path in the JSON of a script, or of an attribute."""

    path: str
    attribute: str | None = None
    after: str | None = None  # the text in the script that the JSON follows
    kind: Literal["json"] = "json"

    def texts(self, document: Document, node: Node) -> list[str]:
        embedded = document.aid(Embedded)
        return values_at(embedded.data_in(node, self.attribute, self.after), self.path, embedded.resolved)

    def phrase(self, place: str) -> str:
        return f"{self.path} in the JSON of {place}"


AnyTake = Annotated[
    Text | Uncut | OwnText | TextAfter | Source | Attribute | Srcset | Background | Json, BY_KIND, WRITE_KIND
]
TEXT = Text()
