"""A record that is to be guessed, and the spots in it where a value may stand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Box, Boxes, Piece
from workbench.learning.guesses.headers import header_in_row, header_over_sole_row
from workbench.learning.guesses.words import stems
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.embedded import Embedded
from workbench.runtime.documents.json_paths import plain
from workbench.runtime.documents.labels import could_be_label
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.text import has_digits, has_letters, one_line
from workbench.runtime.routes.controls import current_mark
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.steps import AnyStep, Between, Line
from workbench.runtime.rules.takes import TEXT, AnyTake, OwnText
from workbench.runtime.values.value_type import Setting

LONGEST_SPOT = 240
_LONGEST_HOST = 1500  # characters of an element with text of its own
_LONGEST_HEADING = 90  # characters
_LINES = 4  # of one element
_LEVELS_ABOVE = 6
_KINDS_ABOVE = 3  # of headings over a row
_MOST_THINGS = 300
_WIDEST_PAIRS = 6  # cells in a row of labels and their values
_LABEL_TAGS = ("th", "dt", "label", "b", "strong", "td", *HEADING_TAGS)
_INLINE_LABEL = re.compile(r"([^\W\d_](?:[^:|\d]|\d\d?(?!\d|:\d\d\b(?!\d))){0,38}?)\s?:(?!//)\s*\S")
_LEADING_SIGN = re.compile(r"(?!/\S+$)([-–—|·•/:,]+)\s*\w")  # but not the start of a path


@dataclass(slots=True, eq=False)
class Spot:
    box: Box
    text: str
    label: str = ""
    trust: float = 0.0  # in the label, from 0 to 1
    take: AnyTake = TEXT
    steps: tuple[AnyStep, ...] = ()
    is_inline: bool = False  # the label is part of the element's text
    is_above: bool = False  # it stands outside the row, and heads it

    @property
    def is_whole(self) -> bool:
        return self.take is TEXT and not self.steps


class Record:
    """A detail page, or a row of a listing."""

    def __init__(self, scope: Scope, setting: Setting) -> None:
        self.scope = scope
        self.setting = setting
        self.document = scope.document
        self.elsewhere: frozenset[tuple[str, str]] = frozenset()  # tags and texts that the other pages have too
        self.title: Box | None = None

    @cached_property
    def page(self) -> Boxes:
        return self.document.aid(Boxes)

    @cached_property
    def members(self) -> list[Box]:
        return list(filter(None, map(self.page.at, self.scope.row.members)))

    @cached_property
    def head(self) -> Box:
        return self.page.at(self.scope.row.head) or self.page.all[0]

    @cached_property
    def boxes(self) -> list[Box]:
        """Those that the record shows."""
        return [box for member in self.members for box in self.page.within(member) if box.hider is self.head.hider]

    @cached_property
    def pieces(self) -> list[Piece]:
        found = [piece for member in self.members for piece in self.page.pieces[member.start : member.end]]
        return [piece for piece in found if piece.box.hider is self.head.hider]

    def is_constant(self, box: Box, text: str) -> bool:
        """Whether the site's other pages have this text too, in such an element."""
        return (box.tag, text) in self.elsewhere

    def holds(self, box: Box) -> bool:
        return any(member.holds(box) for member in self.members)

    def wrappers(self, box: Box) -> list[Box]:
        """Those of an element's wrappers that are on the same side of the record's edge."""
        if self.scope.is_page or not self.holds(box):
            return box.wrappers()
        return [outer for outer in box.wrappers() if self.holds(outer)]

    @cached_property
    def page_titles(self) -> list[str]:
        """What the page calls itself."""
        document = self.document
        titles = [document.source(title) for title in document.select("title")[:1]]
        titles += [
            document.attributes(meta).get("content", "") for meta in document.select('meta[property="og:title"]')
        ]
        return [one_line(title).casefold() for title in titles]

    @cached_property
    def other_names(self) -> list[str]:
        """What a row is called in its addresses and pictures, and what the page's JSON-LD names."""
        names = [box.attributes.get("alt", "") for box in self.boxes]
        for box in self.boxes:
            if box.link is box:
                last = box.attributes["href"].partition("?")[0].rstrip("/").rpartition("/")[2]
                names.append(re.sub(r"\d{4,}|\.\w+$", "", last))
        return [*map(stems, filter(None, names)), *self.document.aid(_linked_names)]

    @cached_property
    def spots(self) -> list[Spot]:
        found: list[Spot] = []
        if self.scope.row.line is not None:
            found += _lines_of(Spot(self.head, self.scope.row.line), keep_whole=True)
        for box in self.boxes:
            if box.length and not box.is_wrapper and not self._is_menu(box):
                found += self._spots_in(box)
        found += self._after_inline_labels()
        if not self.scope.is_page:
            found += self._above()
        return found

    def _is_menu(self, box: Box) -> bool:
        return self.scope.is_page and box.in_margin and box.link is not None

    def _spots_in(self, box: Box) -> Iterator[Spot]:
        if box.length > (_LONGEST_HOST if box.own_length else LONGEST_SPOT):
            return
        label, trust = self.label_of(box)
        whole = Spot(box, self.page.text(box), label, trust)
        yield _without_sign(whole)
        if box.own_length and box.own_length < box.length <= LONGEST_SPOT:
            own = OwnText().text(self.document, box.node)
            yield _without_sign(Spot(box, own, label, trust, OwnText()))
        if box.own_length and (box.length <= LONGEST_SPOT or not self.scope.is_page):
            yield from _lines_of(whole)

    def label_of(self, box: Box) -> tuple[str, float]:
        """Its column's header or else the text before it, and how far that is to be trusted."""
        if header := self.header_of(box):
            return header, 1.0
        if caption := self._caption_of(box):
            return caption, weights.PLAIN_LABEL
        pieces, first = self.page.pieces, self.members[0].start if self.members else 0
        has_colon = False
        for at in range(box.start - 1, max(first, box.start - 6) - 1, -1):
            piece = pieces[at]
            if piece.box.hider is not box.hider or piece.box.is_struck:
                continue
            if piece.text == ":":
                has_colon = True
            elif could_be_label(piece.text) and not _INLINE_LABEL.match(piece.text):
                if _heads_another_column(piece.box, box):
                    break
                return piece.text, 1.0 if has_colon else _trust_in(piece)
            else:
                break
        return "", 0.0

    def _caption_of(self, box: Box) -> str:
        """In a strip of tiles, each figure may have its name under it."""
        tile = box.wrappers()[-1].parent
        if tile is None or tile.parent is None or (tile.start, tile.end) != (box.start, box.end + 1):
            return ""
        tiles = [one for one in tile.parent.children if one.length]
        if len(tiles) < 2 or any(one.end - one.start != 2 for one in tiles):
            return ""
        pairs = [self.page.pieces[one.start : one.end] for one in tiles]
        if all(
            has_digits(figure.text) and could_be_label(name.text) and not has_digits(name.text)
            for figure, name in pairs
        ):
            return self.page.pieces[box.end].text
        return ""

    def header_of(self, box: Box) -> str:
        """The header of its column, in a listing or in a page's table of one row."""
        if self.scope.is_page:
            return header_over_sole_row(self.document, box)
        return header_in_row(self.scope, self.members, box)

    def _after_inline_labels(self) -> Iterator[Spot]:
        """Values that have no element of their own: "Doors: 7pm", or "<b>Doors</b> 7pm"."""
        pieces = self.pieces
        for at, piece in enumerate(pieces):
            if self._is_menu(piece.box):
                continue
            if ":" in piece.text and (inline := _INLINE_LABEL.match(piece.text)):
                yield from self._after(inline[0][:-1].strip(), piece.box, piece.box, 1.0)
            elif at + 1 < len(pieces) and _shares_line(pieces, at) and could_be_label(piece.text):
                yield from self._after(piece.text, piece.box, pieces[at + 1].box, _trust_in(piece))

    def _after(self, label: str, holder: Box, next_holder: Box, trust: float) -> Iterator[Spot]:
        host = next(outer for outer in holder.lineage() if outer.holds(next_holder))
        if host.length > _LONGEST_HOST or not self.holds(host):
            return
        text = self.page.text(host)
        if not label.endswith(":") and (colon := re.search(re.escape(label) + r"\W{0,4}:", text)):
            label = colon[0]
        step = Between(label, "\n")
        if (span := step.span(text, None)) and span[0] < span[1]:
            yield Spot(host, text[span[0] : span[1]], label, trust, steps=(step,), is_inline=True)

    def _above(self) -> Iterator[Spot]:
        for heading in self._headings():
            for box in self.page.within(self._current_tab(heading) or heading):
                if box.length and not box.is_wrapper and box.hider is heading.hider:
                    yield Spot(box, self.page.text(box), is_above=True)

    def _current_tab(self, heading: Box) -> Box | None:
        """Of a strip of tabs, only the open one says anything about the rows."""
        for box in self.page.within(heading):
            if box is not heading and box.length < heading.length and current_mark(self.document, box.node):
                return box
        return None

    def _headings(self) -> Iterator[Box]:
        """The short elements before the row and before each element around it, the nearest of each kind."""
        owner = self.scope.listing.owner
        for level, box in enumerate(self.head.lineage()):
            if level == _LEVELS_ABOVE or box.parent is None:
                return
            kinds = set()
            for sibling in reversed(box.parent.children):
                kind = (sibling.tag, sibling.attributes.get("class"))
                if sibling.number >= box.number or kind in kinds or not 0 < sibling.length <= _LONGEST_HOST:
                    continue
                inside = self.page.within(sibling)
                if sibling.in_margin or any(owner(inner.node) is not None for inner in inside):
                    continue
                kinds.add(kind)
                if sibling.length <= _LONGEST_HEADING:
                    yield sibling
                else:
                    yield from (inner for inner in inside if inner.tag in HEADING_TAGS)
                if len(kinds) == _KINDS_ABOVE:
                    break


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


def _trust_in(label: Piece) -> float:
    if label.text.endswith(":"):
        return 1.0
    if label.box.link:
        return weights.LINK_AS_LABEL
    is_marked = any(box.tag in _LABEL_TAGS or "label" in box.marks for box in label.box.wrappers())
    return 1.0 if is_marked and label.box.length == len(label.text) else weights.PLAIN_LABEL


def _shares_line(pieces: list[Piece], at: int) -> bool:
    """Whether a piece starts a line, and what follows it is more or less than one element."""
    piece, following = pieces[at], pieces[at + 1]
    if at and pieces[at - 1].line == piece.line and not piece.text.endswith(":"):
        return False
    if following.box.holds(piece.box):
        return True
    return piece.line == following.line and at + 2 < len(pieces) and pieces[at + 2].line == piece.line


def _without_sign(spot: Spot) -> Spot:
    """A dash or a bar that parts a text from the one before is not part of it."""
    sign = _LEADING_SIGN.match(spot.text)
    if sign and has_letters(spot.text[sign.end() - 1]):
        spot.text = spot.text[sign.end() - 1 :]
        spot.steps = (Between(sign[1]),)
    return spot


def _lines_of(whole: Spot, keep_whole: bool = False) -> Iterator[Spot]:
    if keep_whole:
        yield whole
    lines = whole.text.split("\n")
    if len(lines) > 1 and whole.is_whole:
        for number, line in enumerate(lines[:_LINES]):
            yield Spot(whole.box, line, whole.label, whole.trust, steps=(Line(number),))
