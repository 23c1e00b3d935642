"""The texts of a record and of its groups: each is an element with a way to take a text from it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from workbench.learning.search.index import Box, Piece
from workbench.learning.search.records import INLINE_LABEL, Record
from workbench.runtime.documents.labels import could_be_label
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.text import has_letters
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.steps import AnyStep, Between, Find, Like, Line, Rest, Word
from workbench.runtime.rules.takes import TEXT, AnyTake, OwnText

LONGEST_SPOT = 240  # characters
_LONGEST_HOST = 1500  # characters of an element with text of its own
_LINES = 4  # of one element
_LEVELS = 9  # of groups around a row
_KINDS_BESIDE = 4  # of elements on one side of a row or a group
_BOXES_BESIDE = 40  # that are looked at in one of those
_TABS = 12
_LEADING_SIGN = re.compile(r"(?!/\S+$)([-–—|·•/:,]+)\s*\w")  # but not the start of a path


@dataclass(frozen=True, slots=True, eq=False)
class Spot:
    box: Box
    text: str
    take: AnyTake = TEXT
    steps: tuple[AnyStep, ...] = ()
    is_shared: bool = False  # it stands outside the row
    each: str | None = None  # the items of a list within the element
    read: Read | None = None  # for structured data, whose place is known already

    @property
    def is_whole(self) -> bool:
        return self.take is TEXT and not self.steps

    @property
    def inline_label(self) -> str:
        """The words of the element that it follows."""
        first = self.steps[0] if self.steps else None
        return first.after if isinstance(first, Between) and first.after and has_letters(first.after) else ""

    def cut(self, step: Between | Find | Like | Line | Rest | Word, language: str | None) -> Iterator[Spot]:
        """Yield the part that a step keeps, if there is one."""
        if (span := step.span(self.text, language)) and span[0] < span[1]:
            yield replace(self, text=self.text[span[0] : span[1]], steps=(*self.steps, step))


def text_spots(record: Record) -> list[Spot]:
    """Return every text that the record shows or shares."""
    found: list[Spot] = []
    if (line := record.scope.row.line) is not None:
        found += [Spot(record.head, line), *_lines_of(Spot(record.head, line))]
    for box in record.boxes:
        if not _is_menu(record, box):
            found += spots_in(record, box)
    found += _after_inline_labels(record)
    for box in shared_boxes(record):
        found += [replace(spot, is_shared=True) for spot in spots_in(record, box)]
    return found


def spots_in(record: Record, box: Box) -> Iterator[Spot]:
    """Yield an element's text: whole, without its children, and line by line."""
    if not box.length or box.is_wrapper:
        return
    if box.holds(record.head) and box is not record.head:  # a group may start with its day or its name
        first = record.index.pieces[box.start]
        if box.start < record.head.start and first.box.hider is box.hider:
            if first.box is box:
                yield Spot(box, OwnText().text(record.document, box.node), OwnText())
            elif box.tag == "td" or (len(first.text) < 3 and first.text.isdecimal()):
                yield from Spot(box, record.index.text(box)).cut(Line(0), None)
        return
    if box.length > (_LONGEST_HOST if box.own_length else LONGEST_SPOT):
        return
    whole = Spot(box, record.index.text(box))
    yield _without_sign(whole)
    if box.own_length and box.own_length < box.length <= LONGEST_SPOT:
        yield _without_sign(Spot(box, OwnText().text(record.document, box.node), OwnText()))
    if box.own_length and (box.length <= LONGEST_SPOT or not record.is_page):
        yield from _lines_of(whole)


def shared_boxes(record: Record) -> list[Box]:
    """Return the elements from which a row may take a value: its groups, what stands in them, and its tabs."""
    if record.is_page:
        return []
    found: list[Box] = []
    holders = record.index.document.aid(_row_holders).get(record.scope.listing) or _find_row_holders(record)
    if isinstance(record.scope.row.line, str) and record.head.length < LONGEST_SPOT and not record.members:
        found += record.index.within(record.head)  # the text that a time stands in may name its day
    for box in islice(record.head.lineage(), _LEVELS):
        if box.parent is None or box.tag == "body":
            break
        found.append(box.parent)
        at = box.parent.children.index(box)
        beside = [*_nearest_kinds(box.parent.children[:at][::-1], holders)]
        if not all(map(box.parent.holds, holders.ends)):  # what follows the whole list is the page's own
            beside += _nearest_kinds(box.parent.children[at + 1 :], holders)
        for sibling in beside:
            inside = [inner for inner in record.index.within(sibling) if inner.hider is sibling.hider]
            found += inside[:_BOXES_BESIDE]
            found += [inner for inner in inside[_BOXES_BESIDE:] if inner.tag in HEADING_TAGS][-_TABS:]
    return found


@dataclass(frozen=True)
class _Holders:
    """The elements that are rows or hold some."""

    boxes: frozenset[Box]
    ends: tuple[Box, Box]  # the first row and the last


def _row_holders(document: object) -> dict[object, _Holders]:
    return {}


def _find_row_holders(record: Record) -> _Holders:
    listing, boxes = record.scope.listing, set[Box]()
    for row in listing.rows:
        for member in filter(None, map(record.index.at, row.members or [row.head])):
            for box in member.lineage():
                if box in boxes:
                    break
                boxes.add(box)
    first, last = (record.index.at(listing.rows[end].head) or record.head for end in (0, -1))
    holders = record.document.aid(_row_holders)[listing] = _Holders(frozenset(boxes), (first, last))
    return holders


def _nearest_kinds(siblings: list[Box], holders: _Holders) -> Iterator[Box]:
    """Yield the nearest element of each kind that holds no row."""
    kinds = set()
    for sibling in siblings:
        if sibling in holders.boxes or sibling.kind in kinds or sibling.hider is sibling:
            continue
        if sibling.length or sibling.children:
            kinds.add(sibling.kind)
            yield sibling
        if len(kinds) == _KINDS_BESIDE:
            return


def _is_menu(record: Record, box: Box) -> bool:
    return record.is_page and box.in_margin and box.link is not None


def _after_inline_labels(record: Record) -> Iterator[Spot]:
    """Yield the values that have no element of their own, as in "Doors: 7pm" or "<b>Doors</b> 7pm"."""
    pieces = record.pieces
    for at, piece in enumerate(pieces):
        if _is_menu(record, piece.box):
            continue
        if ":" in piece.text and (inline := INLINE_LABEL.match(piece.text)):
            yield from _after(record, inline[0][:-1].strip(), piece.box)
        elif at + 1 < len(pieces) and _shares_line(pieces, at) and could_be_label(piece.text):
            yield from _after(record, piece.text, piece.box.around(pieces[at + 1].box))


def _after(record: Record, label: str, host: Box) -> Iterator[Spot]:
    if host.length > _LONGEST_HOST or not record.holds(host):
        return
    text = record.index.text(host)
    if not label.endswith(":") and (colon := re.search(re.escape(label) + r"\W{0,4}:", text)):
        label = colon[0]
    yield from Spot(host, text).cut(Between(label, "\n"), None)


def _shares_line(pieces: list[Piece], at: int) -> bool:
    """Tell whether a piece starts a line, and what follows it is more or less than one element."""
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
        return replace(spot, text=spot.text[sign.end() - 1 :], steps=(Between(sign[1]),))
    return spot


def _lines_of(whole: Spot) -> Iterator[Spot]:
    count = whole.text.count("\n") + 1
    if count > 1:
        for number in range(min(count, _LINES)):
            yield from whole.cut(Line(number), None)
        yield from whole.cut(Line(-1), None)
