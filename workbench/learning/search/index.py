"""A page gone through once: each element with the text that it holds, and the dates and times in that text."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from workbench.learning.search.words import listed
from workbench.runtime.documents.document import BLOCK_TAGS, UNSHOWN_TAGS, Document, Node
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.text import has_digits, one_line
from workbench.runtime.rules.steps import values_in
from workbench.runtime.values.value_type import Found

_SKIPPED = UNSHOWN_TAGS | {"select", "textarea", TABLE_TAG}
_NAMING = (
    "class",
    "id",
    "itemprop",
    "data-testid",
    "data-test",
    "data-field",
    "data-qa",
    "data-hook",
    "data-stat",
    "rel",
)
_MARGIN_ROLES = ("navigation", "contentinfo", "dialog", "menu", "search")
_MOST_OF_PAGE = 0.6  # an element with more of the text is no margin, whatever it is called
_SHORTEST_MENU = 3
_LONGEST_LINE = 200  # characters that are searched for a row's dates and times
_SHORT_LINE = 12  # characters; a day and its month may each have such a line
# A text without these holds no value of the type, and the grammars need not be asked.
_MAY_HOLD = {
    "time": re.compile(r"\d\s?[:.h]\s?\d\d|\d\s?[^\W\d_]|noon|midnight", re.IGNORECASE),
    "date": re.compile(r"[^\W\d_]|\d[./-]\s?\d|^\d{8}$"),
    "money": re.compile(r"[$€£¥₹]|[A-Z]{3}|\d\s?[^\W\d_]|[^\W\d_]\.?\s?\d|,-"),
    "percent": re.compile("%"),
}


@dataclass(slots=True, eq=False)
class Box:
    """An element, with the range of the page's pieces of text that lie in it."""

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
    children: list[Box] = field(default_factory=list)

    def lineage(self) -> Iterator[Box]:
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent

    def holds(self, other: Box) -> bool:
        return self.number <= other.number <= self.last

    def around(self, other: Box) -> Box:
        """Return the smallest element that holds both."""
        return next((outer for outer in self.lineage() if outer.holds(other)), self)

    def wrappers(self) -> list[Box]:
        """Return the element, and those around it that show no other text."""
        found = [self]
        while (parent := found[-1].parent) and parent.length == self.length and parent.tag != "body":
            found.append(parent)
        return found

    @property
    def is_wrapper(self) -> bool:
        return not self.own_length and any(child.length == self.length for child in self.children)

    @property
    def kind(self) -> tuple[str, str]:
        """Its tag and first class, which elements with the same job mostly share."""
        return self.tag, self.attributes.get("class", "").strip().partition(" ")[0]


class Piece(NamedTuple):
    text: str
    box: Box
    line: int


class PageIndex:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.all: list[Box] = []
        self.pieces: list[Piece] = []
        self._by_key: dict[int, Box] = {}
        self._holders: dict[str, list[Box]] = {}
        self._numbers: dict[str, list[int]] = {}
        self.add(document.root)
        self._find_margins()

    def at(self, node: Node) -> Box | None:
        return self._by_key.get(self.document.key(node))

    def within(self, box: Box) -> list[Box]:
        """Return an element and all those in it."""
        return self.all[box.number : box.last + 1]

    def text(self, box: Box) -> str:
        if box.end - box.start == 1 and box.length:
            return self.pieces[box.start].text
        return self.document.lines(box.node)

    def holders_of(self, type_name: str) -> list[Box]:
        """Return the smallest element around each value of a type, in page order."""
        if type_name not in self._holders:
            found = sorted(self._find_values(type_name), key=lambda box: box.number)
            self._holders[type_name] = found
            self._numbers[type_name] = [box.number for box in found]
        return self._holders[type_name]

    def count_in(self, box: Box, type_name: str) -> int:
        """Return how many values of a type an element holds."""
        self.holders_of(type_name)
        numbers = self._numbers[type_name]
        return bisect_right(numbers, box.last) - bisect_left(numbers, box.number)

    def _find_values(self, type_name: str) -> Iterator[Box]:
        previous: list[Piece] = []
        for _, grouped in groupby(self.pieces, key=lambda piece: piece.line):
            line = list(grouped)
            found = self._values_in_line(type_name, line)
            is_short = not found and sum(len(piece.text) for piece in line) <= _SHORT_LINE
            if is_short and previous and type_name == "date":
                found = self._values_in_line(type_name, previous + line)
            previous = line if is_short and not found else []
            yield from found

    def _values_in_line(self, type_name: str, line: list[Piece]) -> list[Box]:
        text = " ".join(piece.text for piece in line)[:_LONGEST_LINE]
        values = found_in(type_name, text, self.document.language) if has_digits(text) else ()
        if not values:
            return []
        ends = list(accumulate(len(piece.text) + 1 for piece in line))
        return [line[bisect_right(ends, one.start)].box.around(line[bisect_left(ends, one.end)].box) for one in values]

    def add(self, top: Node) -> None:
        """Go through an element. A table of embedded JSON may be huge, so it is left out until it is added."""
        document = self.document
        self._holders.clear()
        line = self.pieces[-1].line + 1 if self.pieces else 0
        open_boxes = [(self._opened(top, document.tag(top), None), iter(document.contents(top)))]
        while open_boxes:
            box, contents = open_boxes[-1]
            item = next(contents, None)
            if item is None:
                open_boxes.pop()
                self._close(box)
                line += box.tag in BLOCK_TAGS or box.hider is box
            elif isinstance(item, str):
                if not item.isspace() and (text := one_line(item)):
                    self.pieces.append(Piece(text, box, line))
                    box.own_length += len(text)
            elif (tag := document.tag(item)) not in _SKIPPED:
                line += tag in BLOCK_TAGS
                open_boxes.append((self._opened(item, tag, box), iter(document.contents(item))))

    def _opened(self, node: Node, tag: str, parent: Box | None) -> Box:
        attributes = self.document.attributes(node)
        marks = marks_of(attributes) if attributes and tag not in ("html", "body") else ""
        box = Box(node, tag, attributes, marks, parent, None, None, len(self.all), len(self.pieces))
        if parent:
            parent.children.append(box)
            box.hider = box if self.document.hides(node) else parent.hider
            box.link = box if tag == "a" and "href" in attributes else parent.link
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
            elif box.length <= most and _is_margin(box) and not self._is_no_menu(box):
                box.in_margin = not any(inner.tag == "h1" for inner in self.within(box))

    def _is_no_menu(self, box: Box) -> bool:
        """Tell whether an element is named like a menu, but has much text and little of it in links."""
        if box.length < _LONGEST_LINE or not listed("menus").within(box.marks):
            return False
        return 2 * sum(len(piece.text) for piece in self.pieces[box.start : box.end] if piece.box.link) < box.length


def found_in(type_name: str, text: str, language: str | None) -> tuple[Found, ...]:
    """Return the values of a type in a text, without asking the grammar where a glance rules them out."""
    if type_name in _MAY_HOLD and has_digits(text) and not _MAY_HOLD[type_name].search(text):
        return ()
    return values_in(type_name, text, language)


def marks_of(attributes: dict[str, str]) -> str:
    """Return an element's class names, its id and their like."""
    return " ".join([attributes[name] for name in _NAMING if name in attributes])


def _is_margin(box: Box) -> bool:
    if box.tag == "footer":
        return not any(outer.tag in ("article", "li") for outer in box.lineage())
    return is_margin(box.attributes, box.marks)


def is_margin(attributes: dict[str, str], marks: str) -> bool:
    """Tell whether an element's role or names make it a menu, a footer or their like."""
    return attributes.get("role") in _MARGIN_ROLES or (bool(marks) and _names_margin(marks))


@lru_cache(maxsize=16384)
def _names_margin(marks: str) -> bool:
    """Tell whether class names say "margin". has-menu is a state, and card-footer is part of a record."""
    names = [
        name for name in marks.split() if not name.startswith(("has-", "no-", "with-", "card", "tag-", "category-"))
    ]
    return listed("margins").within(" ".join(names))
