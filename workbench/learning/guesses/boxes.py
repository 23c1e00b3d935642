"""A page gone through once: each element with the text that it holds, and each text with its line."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from workbench.learning.guesses.words import listed
from workbench.runtime.documents.document import BLOCK_TAGS, UNSHOWN_TAGS, Document, Node
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.text import one_line

_SKIPPED = UNSHOWN_TAGS | {"select", "textarea", TABLE_TAG}
_NAMING = ("class", "id", "itemprop", "data-testid", "data-test", "data-field", "data-qa", "data-hook", "rel")
_MARGIN_ROLES = ("navigation", "contentinfo", "dialog", "menu", "search")
_MOST_OF_PAGE = 0.6  # an element with more of the text is no margin, whatever it is called
_SHORTEST_MENU = 3


@dataclass(slots=True, eq=False)
class Box:
    node: Node
    tag: str
    attributes: dict[str, str]
    marks: str  # its class names, its id and their like
    parent: Box | None
    hider: Box | None
    link: Box | None  # the link that it is, or lies in
    number: int  # in page order
    start: int  # its pieces of text
    end: int = 0
    last: int = 0  # the number of the last element in it
    length: int = 0  # of its shown text, without spaces between pieces
    own_length: int = 0
    in_margin: bool = False
    has_line_through: bool = False  # of its own
    children: list[Box] = field(default_factory=list)

    def lineage(self) -> Iterator[Box]:
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent

    def holds(self, other: Box) -> bool:
        return self.number <= other.number <= self.last

    def wrappers(self) -> list[Box]:
        """Itself, and the elements around it that show no other text."""
        found = [self]
        while (parent := found[-1].parent) and parent.length == self.length and parent.tag != "body":
            found.append(parent)
        return found

    @property
    def is_struck(self) -> bool:
        return any(box.has_line_through or "line-through" in box.marks for box in self.wrappers())

    @property
    def is_wrapper(self) -> bool:
        return not self.own_length and any(child.length == self.length for child in self.children)


class Piece(NamedTuple):
    text: str
    box: Box
    line: int


class Boxes:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.all: list[Box] = []
        self.pieces: list[Piece] = []
        self._by_key: dict[int, Box] = {}
        self.add(document.root)
        self._find_margins()

    def at(self, node: Node) -> Box | None:
        return self._by_key.get(self.document.key(node))

    def within(self, box: Box) -> list[Box]:
        """Itself too."""
        return self.all[box.number : box.last + 1]

    def text(self, box: Box) -> str:
        if box.end - box.start == 1 and box.length:
            return self.pieces[box.start].text
        return self.document.lines(box.node)

    def add(self, top: Node) -> None:
        """Go through an element. A table of embedded JSON may be huge, so it is left out until it is added."""
        document = self.document
        line = self.pieces[-1].line + 1 if self.pieces else 0
        open_boxes = [(self._opened(top, document.tag(top), None), iter(document.contents(top)))]
        while open_boxes:
            box, contents = open_boxes[-1]
            item = next(contents, None)
            if item is None:
                open_boxes.pop()
                self._close(box)
                line += box.tag in BLOCK_TAGS
            elif isinstance(item, str):
                if not item.isspace() and (text := one_line(item)):
                    self.pieces.append(Piece(text, box, line))
                    box.own_length += len(text)
            elif (tag := document.tag(item)) not in _SKIPPED:
                line += tag in BLOCK_TAGS
                open_boxes.append((self._opened(item, tag, box), iter(document.contents(item))))

    def _opened(self, node: Node, tag: str, parent: Box | None) -> Box:
        attributes = self.document.attributes(node)
        marks = ""
        if attributes and tag not in ("html", "body"):
            marks = " ".join([attributes[name] for name in _NAMING if name in attributes])
        box = Box(node, tag, attributes, marks, parent, None, None, len(self.all), len(self.pieces))
        if parent:
            parent.children.append(box)
            box.hider = box if self.document.hides(node) else parent.hider
            box.link = box if tag == "a" and "href" in attributes else parent.link
        box.has_line_through = self.document.key(node) in self.document.aid(_striking)
        self.all.append(box)
        self._by_key[self.document.key(node)] = box
        return box

    def _close(self, box: Box) -> None:
        box.end = len(self.pieces)
        box.last = len(self.all) - 1
        box.length += box.own_length
        if box.parent and box.hider is not box:
            box.parent.length += box.length

    def _find_margins(self) -> None:
        most = _MOST_OF_PAGE * self.all[0].length
        for box in self.all:
            if box.parent and box.parent.in_margin:
                box.in_margin = True
            elif box.tag == "nav":
                box.in_margin = box.end - box.start >= _SHORTEST_MENU
            elif box.length <= most and _is_margin(box):
                box.in_margin = not any(inner.tag == "h1" for inner in self.within(box))


def _striking(document: Document) -> set[int]:
    return set(map(document.key, document.striking_elements()))


def _is_margin(box: Box) -> bool:
    if box.attributes.get("role") in _MARGIN_ROLES:
        return True
    if box.tag == "footer":
        return not any(outer.tag in ("article", "li") for outer in box.lineage())
    return bool(box.marks) and _names_margin(box.marks)


@lru_cache(maxsize=16384)
def _names_margin(marks: str) -> bool:
    """Not has-menu, which is a state, nor card-footer, which is part of a record."""
    names = [
        name for name in marks.split() if not name.startswith(("has-", "no-", "with-", "card", "tag-", "category-"))
    ]
    return listed("margins").within(" ".join(names))
