"""A page's words as lines, each in the pieces that wide gaps or ruling lines part."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from .words import PrintedPage, Stroke, Word, text_of

_SAME_LINE = 0.35  # of the type's size, between baselines
_WIDE = 0.55  # of the type's size: a gap that is so much more than a space parts two cells
_NARROW = 0.2  # and so does this one, if it has no space in it and runs down the table
_LEADER = re.compile(r"[.·…_]{4,}$|…{2,}$")
_TYPED_RULE = re.compile(r"[-=]{3,}")
_BULLET = re.compile("[•◦▪■●○‣\uf0a7\uf0b7]")
_OPENING = re.compile(r"(?:[A-Z]{1,2})?[$€£¥₹]\(?|\(")  # signs that accountants set apart from their amounts
_CLOSING = re.compile(r"\)?%|\)")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_DIGIT = re.compile(r"\d")

Edge = tuple[str, int]  # the side of a word, and its place


@dataclass(eq=False)
class Piece:
    """Words that stand together on a line."""

    words: list[Word]

    def __post_init__(self) -> None:
        self.left = min(word.left for word in self.words)
        self.right = max(word.right for word in self.words)
        self.text = text_of(self.words)
        self.has_digit = bool(_DIGIT.search(self.text))

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, left: float, right: float) -> float:
        """Return the width that it shares with a stretch of the page, or less than zero for the gap between them."""
        return min(self.right, right) - max(self.left, left)

    def is_full(self, following: Piece, edge: float) -> bool:
        """Return whether the next line's first word would not have fitted between it and the edge."""
        word = following.words[0]
        return self.right + 0.6 * word.size + word.right - word.left > edge


@dataclass(eq=False)
class Line:
    pieces: list[Piece]
    page: PrintedPage
    leaf: int = 0  # lines that follow each other down a page, or down one half of it, share this number

    @cached_property
    def words(self) -> list[Word]:
        return [word for piece in self.pieces for word in piece.words]

    @cached_property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @cached_property
    def _main_word(self) -> Word:
        return max(self.words, key=lambda word: len(word.text))

    @property
    def size(self) -> float:
        return self._main_word.size

    @property
    def baseline(self) -> float:
        return self._main_word.baseline

    @property
    def left(self) -> float:
        return self.pieces[0].left

    @property
    def right(self) -> float:
        return self.pieces[-1].right

    @cached_property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self.words)

    def looks_like(self, other: Line) -> bool:
        return self.is_bold == other.is_bold and abs(self.size - other.size) < 0.1 * self.size

    def gap_to(self, below: Line) -> float:
        """Return the room between two lines, in sizes of their type. Single spacing leaves about 0.2."""
        if below.leaf != self.leaf:
            return float("inf")
        return (below.baseline - self.baseline - below.size) / min(self.size, below.size)

    def strokes_to(self, below: Line) -> list[Stroke]:
        """Return the ruling lines between two lines. One that only underlines some text is none."""
        if below.leaf != self.leaf:
            return []
        across = self.page.across
        first, last = (bisect_left(across, at, key=_place) for at in (self.baseline, below.baseline - below.size / 2))
        return [stroke for stroke in across[first:last] if not self._is_underlined_by(stroke)]

    def is_ruled_from(self, below: Line) -> bool:
        middles = [piece.middle for piece in (*self.pieces, *below.pieces)]
        return any(stroke.covers(middle) for stroke in self.strokes_to(below) for middle in middles)

    def is_boxed_with(self, other: Line) -> bool:
        """Return whether the same ruling lines run down past both, so that they are in one table however far apart."""
        sides = [{round(one.at) for one in self.page.down if one.covers(line.baseline)} for line in (self, other)]
        return self.leaf == other.leaf and len(sides[0]) > 2 and sides[0] == sides[1]

    def _is_underlined_by(self, stroke: Stroke) -> bool:
        if stroke.at > self.baseline + 0.25 * self.size:
            return False
        return any(
            piece.left - 1 <= stroke.start and stroke.end <= piece.right + self.size / 3 for piece in self.pieces
        )


def _place(stroke: Stroke) -> float:
    return stroke.at


def is_ruled_between(page: PrintedPage, left: float, right: float, height: float) -> bool:
    """Return whether a ruling line runs down the page between two places at some height."""
    first, last = (bisect_left(page.down, at, key=_place) for at in (left - 0.5, right + 0.5))
    return any(stroke.covers(height) for stroke in page.down[first:last])


def lines_of(page: PrintedPage) -> list[Line]:
    """Return the page's lines from the top."""
    rows: list[list[Word]] = []
    for word in sorted(page.words, key=lambda word: word.baseline):
        first = rows[-1][0] if rows else None
        if first is None or word.baseline - first.baseline > _SAME_LINE * min(first.size, word.size):
            rows.append([])
        rows[-1].append(word)
    rows = [_without_ornaments(sorted(row, key=lambda word: word.left)) for row in rows]
    edges = _tight_edges(rows)
    return [Line(_pieces(row, page, edges), page) for row in rows if row]


def _tight_edges(rows: list[list[Word]]) -> set[Edge]:
    """Return where most rows of a table have a gap with no space in it, if the page writes its other spaces."""
    near = [word for row in rows for before, word in pairwise(row) if _NARROW < _gap(before, word) < _WIDE]
    if 4 * sum(bool(word.space) for word in near) <= len(near):
        return set()
    wide = [row for row in rows if any(_gap(before, word) > 2 * _WIDE for before, word in pairwise(row))]
    edges: Counter[Edge] = Counter()
    for row in wide:
        for before, word in pairwise(row):
            edges.update(_edges(before, word))
    return {edge for edge, count in edges.items() if count > 2 and 3 * count > 2 * len(wide)}


def _edges(before: Word, word: Word) -> set[Edge]:
    if word.space or _gap(before, word) < _NARROW:
        return set()
    return {("right", round(before.right)), ("left", round(word.left))}


def _gap(before: Word, word: Word) -> float:
    return (word.left - before.right) / max(before.size, word.size)


def _without_ornaments(words: list[Word]) -> list[Word]:
    """Return a line's words without its bullet, the dots that lead the eye, and what is printed twice to look bold."""
    kept: list[Word] = []
    has_spaced_dots = sum(word.text == "." for word in words) > 2
    for word in words[1:] if _BULLET.fullmatch(words[0].text) else words:
        if kept and word.text == kept[-1].text and word.left - kept[-1].left < 0.1 * word.size:
            continue
        text = _LEADER.sub("", word.text) if len(word.text) < 1000 else word.text
        if text and not (has_spaced_dots and text == "."):
            if text != word.text:
                word = replace(word, text=text, right=min(word.right, word.left + 0.55 * word.size * len(text)))
            kept.append(word)
    return [] if all(_TYPED_RULE.fullmatch(word.text) for word in kept) else kept


def _pieces(words: list[Word], page: PrintedPage, edges: set[Edge]) -> list[Piece]:
    groups = [[words[0]]]
    for before, word in pairwise(words):
        if _are_apart(before, word, page, edges) and not _is_one_amount(groups[-1], word):
            groups.append([])
        groups[-1].append(word)
    for group in groups:
        if 2 * sum(bool(_RIGHT_TO_LEFT.search(word.text)) for word in group) > len(group):
            group.reverse()
    return [Piece(group) for group in groups]


def _are_apart(before: Word, word: Word, page: PrintedPage, edges: set[Edge]) -> bool:
    if _gap(before, word) > _WIDE + word.space / word.size or edges & _edges(before, word):
        return True
    return is_ruled_between(page, before.right, word.left, word.baseline - 0.3 * word.size)


def _is_one_amount(group: list[Word], word: Word) -> bool:
    if len(group) == 1 and _OPENING.fullmatch(group[0].text):
        return bool(_DIGIT.search(word.text)) and word.left - group[0].right < 10 * word.size
    is_near = word.left - group[-1].right < word.size
    return is_near and group[-1].text[-1].isdigit() and bool(_CLOSING.fullmatch(word.text))
