"""Finds the year that is mistyped in a list of dates in order, as 2072 is among days of April 2027."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime
from itertools import pairwise

from .formats import Unreadable
from .value_type import Parsed

STRAY_YEAR = "stray year"
_LEAST_ROWS = 4
_NEAR = 120  # days between the neighbours, or from the one neighbour of a first or last row
_FAR_YEARS = 10  # a first or last row may rightly be some years from the rest
_IN_ORDER = 0.9  # of the steps from row to row


def with_stray_years(column: list[Parsed | Unreadable]) -> list[Parsed | Unreadable]:
    """Return the column, with words that say so on each date whose year alone puts it out of order."""
    places, days = [], []
    for place, parsed in enumerate(column):
        if isinstance(parsed, Parsed) and isinstance(parsed.value, date):
            places.append(place)
            days.append(parsed.value.date() if isinstance(parsed.value, datetime) else parsed.value)
    if len(days) < _LEAST_ROWS or len({day.year for day in days}) == 1:
        return column
    strays = {at for at in range(len(days)) if _is_stray(days, at)}
    if not strays or not _is_in_order([day for at, day in enumerate(days) if at not in strays]):
        return column
    marked = list(column)
    for at in strays:
        parsed = column[places[at]]
        assert isinstance(parsed, Parsed)
        marked[places[at]] = Parsed(parsed.value, f"{parsed.words} {STRAY_YEAR}".strip())
    return marked


def _is_stray(days: Sequence[date], at: int) -> bool:
    day = days[at]
    if 0 < at < len(days) - 1:
        low, high = sorted((days[at - 1], days[at + 1]))
        if low <= day <= high or (high - low).days > _NEAR:
            return False
        return any(low <= other <= high for other in _in_years_near(day, low))
    rest = days[1:] if at == 0 else days[:-1]
    neighbour = rest[0] if at == 0 else rest[-1]
    if abs(day.year - neighbour.year) < _FAR_YEARS or max(rest).year - min(rest).year > 1:
        return False
    return any(abs((other - neighbour).days) <= _NEAR for other in _in_years_near(day, neighbour))


def _in_years_near(day: date, other: date) -> list[date]:
    number = 28 if (day.month, day.day) == (2, 29) else day.day
    years = range(max(other.year - 1, date.min.year), min(other.year + 1, date.max.year) + 1)
    return [date(year, day.month, number) for year in years]


def _is_in_order(days: Sequence[date]) -> bool:
    rises = [later > earlier for earlier, later in pairwise(days) if later != earlier]
    return max(rises.count(True), rises.count(False)) >= _IN_ORDER * len(rises)
