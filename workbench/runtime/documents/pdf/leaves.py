"""The lines of all pages in the order of reading, with what each page repeats in its margins taken out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from .lines import Line, Piece, lines_of
from .words import PrintedPage

_NUMBER = re.compile(r"\d{1,9}")
_NEAR = 2.0  # points between the places of one running line on two pages
_MOST_RUNNING = 12  # lines at the top or the foot of a page
_SET_OFF = 1.0  # sizes of type between a page's text and its foot


@dataclass
class Leaves:
    """A leaf is the lines of a page, or of one of the lists that stand side by side on it."""

    leaves: list[list[Line]] = field(default_factory=list)
    asides: list[Line] = field(default_factory=list)  # running lines, each once, and stamps

    @staticmethod
    def of(pages: list[PrintedPage]) -> Leaves:
        found = Leaves()
        paged = [lines_of(page) for page in pages]
        running = _Running(paged)
        seen: set[str] = set()
        for number, lines in enumerate(paged):
            head, foot = running.margins(number)
            kept = [line for line in lines[:head] if not running.was_before(line, number)]
            for leaf in _side_by_side(kept + lines[head : len(lines) - foot]):
                for line in leaf:
                    line.leaf = len(found.leaves)
                found.leaves.append(leaf)
            stamp = [Line([Piece(pages[number].slanted)], pages[number])] if pages[number].slanted else []
            for line in [*lines[len(lines) - foot :], *stamp]:
                if _form(line) not in seen:
                    seen.add(_form(line))
                    line.leaf = -len(seen)
                    found.asides.append(line)
        return found


def _form(line: Line) -> str:
    return _NUMBER.sub("0", line.text)


class _Running:
    """Finds the lines that stand at the same height on neighbouring pages, the same but for the page's number."""

    def __init__(self, paged: list[list[Line]]) -> None:
        self._paged = paged
        self._by_form: list[dict[str, list[Line]]] = []
        for lines in paged:
            self._by_form.append(defaultdict(list))
            for line in lines:
                self._by_form[-1][_form(line)].append(line)

    def margins(self, number: int) -> tuple[int, int]:
        """Return how many lines at the top of a page are running ones, and how many at its foot."""
        lines = self._paged[number]
        head = self._count(lines, number)
        foot = self._count(lines[head:][::-1], number)
        head = _without_table_header(lines, head)
        while foot and head + foot < len(lines) and lines[-foot - 1].gap_to(lines[-foot]) < _SET_OFF:
            foot -= 1
        return (head, foot) if head + foot < len(lines) or len(lines) <= 2 else (0, 0)

    def was_before(self, line: Line, number: int) -> bool:
        return any(self._repeats(line, number, number - back) for back in (1, 2))

    def _count(self, lines: list[Line], number: int) -> int:
        count = 0
        for line in lines[:_MOST_RUNNING]:
            if not any(self._repeats(line, number, number + step) for step in (-1, 1, -2, 2)):
                break
            count += 1
        return count

    def _repeats(self, line: Line, number: int, other: int) -> bool:
        """A record's line may stand at the same height by chance, but then its page has others like it."""
        if not 0 <= other < len(self._paged):
            return False
        own, twins = (self._by_form[at].get(_form(line), []) for at in (number, other))
        if len(own) != 1 or len(twins) != 1 or abs(twins[0].baseline - line.baseline) > _NEAR:
            return False
        pairs = zip(_NUMBER.findall(line.text), _NUMBER.findall(twins[0].text), strict=True)
        steps = [int(theirs) - int(ours) for ours, theirs in pairs if theirs != ours]
        return steps in ([], [other - number])


def _without_table_header(lines: list[Line], head: int) -> int:
    """Return how many running lines stand above a table's header, which repeats too, but says where the columns are."""
    start = head
    while start and (start == head or lines[start - 1].gap_to(lines[start]) < _SET_OFF):
        start -= 1
    is_header = any(len(line.pieces) > 2 and not line.pieces[-1].text[-1].isdigit() for line in lines[start:head])
    is_joined = 0 < head < len(lines) and lines[head - 1].gap_to(lines[head]) < 0
    return start if is_header or is_joined else head


def _side_by_side(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield a page's lines, or those of each list in turn where one header stands twice or more on a line."""
    for at, line in enumerate(lines):
        if starts := _later_starts(line):
            end = at
            while end < len(lines) and not _crosses(lines[end], starts):
                end += 1
            while at and lines[at - 1].gap_to(lines[at]) < 0.5 and not _crosses(lines[at - 1], starts):
                at -= 1
            edges = [float("-inf"), *starts, float("inf")]
            leaves = [_between(lines[at:end], *edges[number : number + 2]) for number in range(len(starts) + 1)]
            yield from [lines[:at] + leaves[0], *leaves[1:-1], leaves[-1] + lines[end:]]
            return
    if lines:
        yield lines


def _later_starts(line: Line) -> list[float]:
    """Return where the second list starts, and any third, if the line is a header that repeats itself."""
    texts = [piece.text for piece in line.pieces]
    for count in (2, 3, 4):
        width = len(texts) // count
        is_header = width > 1 and len(set(texts)) == width and not any(piece.has_digit for piece in line.pieces)
        if is_header and texts == texts[:width] * count:
            return [(line.pieces[at - 1].right + line.pieces[at].left) / 2 for at in range(width, len(texts), width)]
    return []


def _crosses(line: Line, starts: list[float]) -> bool:
    margin = 2 * line.size
    return any(piece.left + margin < start < piece.right - margin for piece in line.pieces for start in starts)


def _between(lines: list[Line], left: float, right: float) -> list[Line]:
    parts = [Line([piece for piece in line.pieces if left <= piece.middle < right], line.page) for line in lines]
    return [part for part in parts if part.pieces]
