"""Whether today's numbers follow each record's own last value."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from statistics import median
from typing import NamedTuple

FEWEST = 3  # records; fewer may follow by chance
_MOST = 0.75  # of the records
_TOGETHER = 1.5  # how far a whole column may rise or fall
_APART = 0.2  # how far one record may stray from the rest


class Move(NamedTuple):
    """One record's last amount, and today's."""

    old: Decimal
    new: Decimal

    def is_near(self, trend: float, share: float = _APART) -> bool:
        """A small figure may be a rounding step away, too."""
        expected = float(self.old) * trend
        step = 10.0 ** min(int(self.old.as_tuple().exponent), 0) if self.old % 1 else 0.0
        return abs(float(self.new) - expected) <= share * abs(expected) + step


def trend_of(moves: Sequence[Move]) -> float:
    return median([float(new / old) for old, new in moves if old] or [1.0])


def stands_still(moves: Sequence[Move]) -> bool:
    return bool(moves) and sum(old == new for old, new in moves) >= _MOST * len(moves)


def follows(moves: Sequence[Move]) -> bool:
    """The moves are in the old order of the records."""
    if not moves or _is_a_row_off(moves):
        return False
    if stands_still(moves):
        return True
    trend = trend_of(moves)
    if len(moves) < FEWEST or not 1 / _TOGETHER <= trend <= _TOGETHER:
        return False
    return sum(move.is_near(trend) for move in moves) >= max(FEWEST, _MOST * len(moves))


def _is_a_row_off(moves: Sequence[Move]) -> bool:
    """In a sorted column the next record's amount is near enough to pass, but it is nearer still to that record's."""
    if len(moves) <= FEWEST:
        return False
    olds, news = zip(*moves, strict=True)
    shifted = [list(map(Move, olds[1:], news)), list(map(Move, olds, news[1:]))]
    return any(2 * _scatter(other) < _scatter(moves) for other in shifted)


def _scatter(moves: Sequence[Move]) -> float:
    trend = trend_of(moves)
    return median([abs(float(new / old) - trend) for old, new in moves if old] or [0.0])
