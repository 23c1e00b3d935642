"""What is printed on a page of a PDF file. Places are in points from the top left corner, with the text upright."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

_UNSPACED = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]{2}|[^\\W\\d]-\\w|\\d-\\d")


@dataclass(slots=True)
class Word:
    text: str
    page: int  # from 0
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    space: float = 0.0  # the width of the space that is written before it, if one is
    is_struck: bool = False

    @property
    def top(self) -> float:
        return self.baseline - 0.85 * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + 0.2 * self.size


@dataclass(frozen=True, slots=True)
class Stroke:
    """A straight line, either across the page or down it."""

    at: float
    start: float
    end: float

    def covers(self, place: float) -> bool:
        return self.start <= place <= self.end


@dataclass
class PrintedPage:
    width: float
    height: float
    turn: int  # the degrees clockwise that set its text upright
    words: list[Word] = field(default_factory=list)
    slanted: list[Word] = field(default_factory=list)  # those that run another way, such as a stamp's
    across: list[Stroke] = field(default_factory=list)  # from the top
    down: list[Stroke] = field(default_factory=list)  # from the left
    is_scan: bool = False

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The left and right edge of its text."""
        return min(word.left for word in self.words), max(word.right for word in self.words)


def gap_between(first: Word, second: Word) -> str:
    """Return what stands between two words of one text: a space, or nothing where a word was only broken."""
    if first.page == second.page and abs(first.baseline - second.baseline) < 0.6 * max(first.size, second.size):
        is_touching = abs(second.left - first.right) < 0.12 * first.size and not second.space
        return "" if is_touching else " "
    ends = (first.text[-2:] if first.text.endswith("-") else first.text[-1]) + second.text[0]
    return "" if _UNSPACED.fullmatch(ends) else " "


def text_of(words: Sequence[Word]) -> str:
    pieces = [word.text for word in words[:1]]
    for first, second in pairwise(words):
        pieces += [gap_between(first, second), second.text]
    return "".join(pieces)
