"""Take a few of many."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")
_RUN = 15


def evenly(items: Sequence[Item], count: int) -> list[Item]:
    """The first, the last, and others at equal steps."""
    if len(items) <= count:
        return list(items)
    return [items[number * (len(items) - 1) // max(count - 1, 1)] for number in range(count)]


def in_runs(total: int, count: int) -> list[int]:
    """About `count` of the numbers below `total`. Runs of neighbours cannot fall in step with a pattern."""
    if total <= count:
        return list(range(total))
    starts = evenly(range(total - _RUN + 1), count // _RUN)
    return sorted({number for start in starts for number in range(start, start + _RUN)})
