"""The columns of a table, from where its texts stand, and the header of each."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from .lines import Line, Piece, is_ruled_between
from .stretches import Stretch
from .words import Word, text_of


@dataclass(eq=False)
class Column:
    left: float
    right: float
    header: list[Word] = field(default_factory=list)

    @property
    def name(self) -> str:
        return text_of(self.header)

    def widen(self, left: float, right: float) -> None:
        self.left, self.right = min(self.left, left), max(self.right, right)


def under(piece: Piece, columns: list[Column]) -> list[Column]:
    """Return the columns that a piece reaches into."""
    return [column for column in columns if piece.overlap(column.left, column.right) > 0]


def columns_of(stretch: Stretch) -> list[Column]:
    """Return them from the left. The usual records set them, and the other lines add to them where they fit."""
    counts = Counter(len(record.pieces) for record in stretch.records)
    usual = max(counts, key=lambda count: (count * counts[count], count))
    columns: list[Column] = []
    wide = [line for line in stretch.lines if len(line.pieces) > 1]
    for line in sorted(wide, key=lambda line: (len(line.pieces) < usual, -len(line.pieces))):
        for piece in line.pieces:
            _add(piece, columns)
    _name(stretch.header, columns)
    columns.sort(key=lambda column: column.left)
    _join_halves(stretch, columns)
    return columns


def _add(piece: Piece, columns: list[Column]) -> None:
    reached = under(piece, columns)
    if not reached:
        columns.append(Column(piece.left, piece.right))
    elif len(reached) == 1:
        reached[0].widen(piece.left, piece.right)


def _name(header: list[Line], columns: list[Column]) -> None:
    """A text over columns that have names of their own below it is a part of each name."""
    for line in reversed(header):
        for piece in reversed(line.pieces):
            reached = under(piece, columns)
            if len(reached) > 1 and all(column.header for column in reached):
                parts = dict.fromkeys(reached, piece)
            elif reached:
                parts = split(piece, reached, is_header=True) or {
                    max(reached, key=lambda c: piece.overlap(c.left, c.right)): piece
                }
            else:
                columns.append(Column(piece.left, piece.right))
                parts = {columns[-1]: piece}
            for column, part in parts.items():
                column.header[:0] = part.words
                if len(reached) == 1:
                    column.widen(part.left, part.right)


def split(piece: Piece, reached: list[Column], is_alone: bool = False, is_header: bool = False) -> dict[Column, Piece]:
    """Return a piece's cells, if it is one or several that nearly touch, and nothing if it runs over their columns."""
    if len(reached) == 1:
        return {reached[0]: piece}
    groups: dict[Column, list[Word]] = {}
    for word in piece.words:
        nearest = max(reached, key=lambda column: min(word.right, column.right) - max(word.left, column.left))
        groups.setdefault(nearest, []).append(word)
    parts = {column: Piece(words) for column, words in groups.items()}
    is_spaced = all(_is_more_than_a_space(left, right) for left, right in pairwise(parts.values()))
    is_spaced = is_spaced or (is_header and not any(part.words[0].space for part in list(parts.values())[1:]))
    is_flush = not is_alone and all(_is_flush(part, column) for column, part in parts.items())
    return parts if len(parts) > 1 and (is_spaced or is_flush) else {}


def _is_more_than_a_space(left: Piece, right: Piece) -> bool:
    word = right.words[0]
    if not word.space and any(other.space for other in (*left.words[1:], *right.words[1:])):
        return True
    return right.left - left.right > max(1.3 * word.space, 0.36 * word.size)


def _is_flush(piece: Piece, column: Column) -> bool:
    offsets = (piece.left - column.left, piece.right - column.right, piece.middle - (column.left + column.right) / 2)
    return min(map(abs, offsets)) < 1.0


def _join_halves(stretch: Stretch, columns: list[Column]) -> None:
    """Join neighbours that no line fills both of, and that have one name, as a header set left of its amounts has."""
    filled: dict[Column, set[Line]] = {column: set() for column in columns}
    for line in stretch.lines:
        for piece in line.pieces if len(line.pieces) > 1 else ():
            if len(reached := under(piece, columns)) == 1:
                filled[reached[0]].add(line)
    record = stretch.records[0]
    while True:
        halves = []
        for left, right in pairwise(columns):
            is_ruled = is_ruled_between(record.page, left.right, right.left, record.baseline)
            if bool(left.header) != bool(right.header) and not is_ruled and filled[left].isdisjoint(filled[right]):
                halves.append((left, right))
        if not halves:
            return
        left, right = min(halves, key=lambda pair: pair[1].left - pair[0].right)
        left.widen(right.left, right.right)
        left.header += right.header
        filled[left] |= filled[right]
        columns.remove(right)
