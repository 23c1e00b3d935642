"""A record as the search sees it: a row of a listing or a detail page, with its elements and their labels."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from workbench.learning.lessons import Lesson
from workbench.learning.search.headers import header_in_row, header_over_sole_row
from workbench.learning.search.index import Box, PageIndex, Piece
from workbench.learning.search.words import stems
from workbench.runtime.checks.places import is_struck
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.embedded import Embedded
from workbench.runtime.documents.json_paths import plain
from workbench.runtime.documents.labels import could_be_label
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.text import has_digits, one_line
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.values.value_type import Setting

INLINE_LABEL = re.compile(r"([^\W\d_](?:[^:|\d]|\d\d?(?!\d|:\d\d\b(?!\d))){0,38}?)\s?:(?!//)\s*\S")
PLAIN_LABEL = 0.8  # the trust in a text that is not marked as a label
_LINK_AS_LABEL = 0.25  # the trust in a link, which mostly leads elsewhere
_LABEL_TAGS = ("th", "dt", "label", "b", "strong", "td", *HEADING_TAGS)
_LABEL_REACH = 6  # pieces of text
_WIDEST_PAIRS = 6  # cells in a row of labels and their values
_MOST_THINGS = 300


class Label(NamedTuple):
    text: str = ""
    trust: float = 0.0  # from 0 to 1
    is_header: bool = False


@dataclass(eq=False)
class Record:
    scope: Scope
    setting: Setting

    def __post_init__(self) -> None:
        self.document = self.scope.document
        self.is_page = self.scope.is_page
        self.index = self.document.aid(PageIndex)
        self.answers: dict[str, Lesson] = {}  # by field id
        self.elsewhere: frozenset[tuple[str, str]] = frozenset()  # tags and texts that the other pages have too
        self.title: Box | None = None
        self._labels: dict[Box, Label] = {}

    @cached_property
    def members(self) -> list[Box]:
        return list(filter(None, map(self.index.at, self.scope.row.members)))

    @cached_property
    def head(self) -> Box:
        return self.index.at(self.scope.row.head) or self.index.all[0]

    @cached_property
    def all_boxes(self) -> list[Box]:
        return [box for member in self.members for box in self.index.within(member)]

    @cached_property
    def boxes(self) -> list[Box]:
        """The elements that the record shows."""
        return [box for box in self.all_boxes if box.hider is self.head.hider]

    @cached_property
    def pieces(self) -> list[Piece]:
        found = [piece for member in self.members for piece in self.index.pieces[member.start : member.end]]
        return [piece for piece in found if piece.box.hider is self.head.hider]

    def is_constant(self, box: Box, text: str) -> bool:
        """Tell whether the site's other pages have this text too, in such an element."""
        return (box.tag, text) in self.elsewhere

    def holds(self, box: Box) -> bool:
        return any(member.holds(box) for member in self.members)

    def wrappers(self, box: Box) -> list[Box]:
        """Return those of an element's wrappers that are on the same side of the record's edge."""
        if self.is_page:
            return box.wrappers()
        if self.holds(box):
            return [outer for outer in box.wrappers() if self.holds(outer)]
        return [box, *(outer for outer in box.wrappers()[1:] if not outer.holds(self.head))]

    @cached_property
    def page_titles(self) -> list[str]:
        """What the page calls itself."""
        document = self.document
        titles = [document.source(title) for title in document.select("title")[:1]]
        for meta in document.select('meta[property="og:title"]'):
            titles.append(document.attributes(meta).get("content", ""))
        return [one_line(title).casefold() for title in titles]

    @cached_property
    def other_names(self) -> list[str]:
        """What a row is called in its addresses and pictures, and what the page's JSON-LD names."""
        names = [box.attributes.get("alt", "") for box in self.boxes]
        for box in self.boxes:
            if box.link is box:
                last = box.attributes["href"].partition("?")[0].rstrip("/").rpartition("/")[2]
                names.append(re.sub(r"\d{2,}|\.\w+$", "", last))
        return [*map(stems, filter(None, names)), *self.document.aid(_linked_names)]

    def label_of(self, box: Box) -> Label:
        """Return the header of an element's column, or else the text before it."""
        if box not in self._labels:
            self._labels[box] = self._find_label(box)
        return self._labels[box]

    def _find_label(self, box: Box) -> Label:
        if not self.holds(box):
            before = self.index.pieces[box.start - 1 : box.start]
            return next((Label(piece.text, 1.0) for piece in before if piece.text.endswith(":")), Label())
        if self.is_page:
            header = header_over_sole_row(self.document, box)
        else:
            header = header_in_row(self.scope, self.members, box)
        if header:
            return Label(header, 1.0, is_header=True)
        if caption := self._caption_of(box):
            return Label(caption, PLAIN_LABEL)
        has_colon = False
        for piece in reversed(self.index.pieces[max(self.members[0].start, box.start - _LABEL_REACH) : box.start]):
            if piece.box.hider is not box.hider or is_struck(self.document, piece.box.node):
                continue
            if piece.text == ":":
                has_colon = True
                continue
            is_label = could_be_label(piece.text) and not INLINE_LABEL.match(piece.text)
            if is_label and not _heads_another_column(piece.box, box):
                return Label(piece.text, 1.0 if has_colon else trust_in(piece))
            break
        return Label()

    def _caption_of(self, box: Box) -> str:
        """Return the name under a figure, in a strip of tiles that each have one."""
        tile = box.wrappers()[-1].parent
        if tile is None or tile.parent is None or (tile.start, tile.end) != (box.start, box.end + 1):
            return ""
        tiles = [one for one in tile.parent.children if one.length]
        if len(tiles) < 2 or any(one.end - one.start != 2 for one in tiles):
            return ""
        for one in tiles:
            figure, name = self.index.pieces[one.start : one.end]
            if not has_digits(figure.text) or has_digits(name.text) or not could_be_label(name.text):
                return ""
        return self.index.pieces[box.end].text


def trust_in(label: Piece) -> float:
    """Return how surely a text is a label, from 0 to 1."""
    if label.text.endswith(":"):
        return 1.0
    if label.box.link:
        return _LINK_AS_LABEL
    is_marked = any(box.tag in _LABEL_TAGS or "label" in box.marks for box in label.box.wrappers())
    return 1.0 if is_marked and label.box.length == len(label.text) else PLAIN_LABEL


def heading_rank(boxes: list[Box]) -> int:
    """Return the rank of the first heading among them, or 0. A class called h3 makes an element look like one."""
    for box in boxes:
        for name in (*box.marks.split(), box.tag):
            if name in HEADING_TAGS:
                return int(name[1])
    return 0


def _linked_names(document: Document) -> list[str]:
    things = [thing for _, thing in document.aid(Embedded).things if "startDate" in thing or "offers" in thing]
    return list({stems(plain(thing["name"])) for thing in things[:_MOST_THINGS] if isinstance(thing.get("name"), str)})


def _heads_another_column(label: Box, box: Box) -> bool:
    """The last cell of one table row is no label for the first cell of the next, nor is one header for another."""
    row = next((outer for outer in label.wrappers()[-1].lineage() if outer.tag == "tr"), None)
    if row is None:
        return False
    if not row.holds(box):
        return sum(bool(cell.length) for cell in row.children) > 1
    in_other_cell = not any(cell.holds(label) and cell.holds(box) for cell in row.children)
    return in_other_cell and len(row.children) > _WIDEST_PAIRS
