"""Give days their missing years: from their weekdays, the order of the rows, and the capture time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from statistics import median

from .formats import Ambiguous, Question, Unreadable
from .value_type import Setting

YEAR = 366
_STILL_UPCOMING = 31  # days for which sites leave an event up after it
_NEARER = 3  # a day that is this many times nearer in the past than in the future may be either
LONGEST_STEP = 240  # days between two rows; a longer step forward is really a step back
_LONGEST_STEP_OF_FEW = 320  # with under four rows, long steps are usual
_LONGEST_SEASON = 800  # days; rows that seem to run longer may be several lists, each of the same year
_STEP_BACK_COST = 60  # in days: a row out of order is as unlikely as a gap of two months
_DESCENDING_COST = 180  # most programmes run forwards
_ELAPSED_WEIGHT = 0.25  # lists often begin well before their capture, but seldom long after it
_USUAL_AGE = 10  # years: two-digit years lie more often before the capture than after it
_USUAL_YEAR = 2018  # without a capture time, 69 is 1969 and 68 is 2068, as in POSIX


@dataclass(slots=True)
class Row:
    month: int
    day: int
    year: int | None = None
    weekdays: frozenset[int] = frozenset()
    lasts: int = 0  # days to the end of its range
    headed_year: int | None = None  # of a heading that names no month, such as "Season 2026"

    @property
    def place(self) -> int:
        """Its number in a leap year."""
        return date(2000, self.month, self.day).toordinal() - date(2000, 1, 1).toordinal()

    def on(self, year: int) -> date | None:
        try:
            return date(year, self.month, self.day)
        except ValueError:
            return None

    def fits(self, year: int) -> bool:
        day = self.on(year)
        return day is not None and (not self.weekdays or day.weekday() in self.weekdays)


@dataclass(frozen=True)
class Order:
    laps: dict[int, int]  # by row, the years since the first; a stray row has none
    is_descending: bool
    cost: float


def add_centuries(rows: Sequence[Row], setting: Setting) -> None:
    """Keep the two-digit years together, and near the full ones or else the capture."""
    short = sorted({row.year for row in rows if row.year is not None and row.year < 100})
    if not short:
        return
    full = [row.year for row in rows if row.year is not None and row.year >= 100]
    centre: float = _USUAL_YEAR + 0.5
    if setting.captured_at:
        centre = setting.captured_at.year - _USUAL_AGE + 0.5
    if full:
        centre = median(full)
    elif len(short) > 2:
        _, first = max(((year - before) % 100, year) for before, year in pairwise([short[-1], *short]))
        middle = first + max((year - first) % 100 for year in short) / 2
        centre = middle + 100 * round((centre - middle) / 100)
    for row in rows:
        if row.year is not None and row.year < 100:
            row.year += 100 * round((centre - row.year) / 100)


def years_of(rows: Sequence[Row], setting: Setting) -> list[int | Unreadable]:
    """A year may contradict its row's weekday, where the other rows outweigh that."""
    placed: dict[int, int | Unreadable] = {}
    if len(rows) > 1 and any(row.year is None for row in rows):
        placed = _by_order(rows, setting)
    return [row.year or placed.get(at) or _alone(row, setting) for at, row in enumerate(rows)]


def _alone(row: Row, setting: Setting) -> int | Unreadable:
    rule = setting.formats.missing_year
    for year in (row.headed_year, rule):
        if isinstance(year, int) and row.fits(year):
            return year
    if setting.captured_at is None:
        if row.headed_year or isinstance(rule, int):
            return Unreadable("that year has no such day")
        return Ambiguous(Question.MISSING_YEAR, "it has no year, and the page has no capture time")
    now = setting.captured_at.year
    years = [year for year in (now - 1, now, now + 1) if row.fits(year)]
    if not years or (isinstance(rule, int) and not row.weekdays):
        return Unreadable("no near year has that day")
    if len(years) == 1:
        return years[0]
    return _by_capture([row], Order({0: 0}, False, 0), years, setting)[1]


def _by_order(rows: Sequence[Row], setting: Setting) -> dict[int, int | Unreadable]:
    best: tuple[float, dict[int, int | Unreadable]] | None = None
    for is_descending in (False, True):
        order = _order(rows, is_descending)
        if order is None:
            continue
        cost, years = _anchored(rows, order, setting)
        named = [(rows[at], year) for at, year in years.items() if rows[at].weekdays and isinstance(year, int)]
        misfits = sum(not row.fits(year) for row, year in named)
        if misfits > max(len(named) / 3, 1) or (misfits and len(rows) < 3):
            continue
        cost += order.cost + misfits * YEAR
        if best is None or cost < best[0]:
            best = cost, years
    if best is None:
        return {}
    return best[1]


def _order(rows: Sequence[Row], is_descending: bool) -> Order | None:
    """The rows as one run of days in a direction, or None if they are in no such order."""
    sign = -1 if is_descending else 1
    places = [sign * row.place for row in rows]
    kept = [at for at in range(len(rows)) if not _is_stray(places, at)]
    longest = LONGEST_STEP if len(rows) > 3 else _LONGEST_STEP_OF_FEW
    laps = {kept[0]: 0}
    position = places[kept[0]]
    travelled = 0
    disorder = len(rows) - len(kept)
    for before, at in pairwise(kept):
        step = (places[at] - places[before]) % YEAR
        if step > longest:
            step -= YEAR
            disorder += 1
        position += step
        travelled += abs(step)
        laps[at] = sign * (position - places[at]) // YEAR
    is_scattered = len(rows) > 3 and travelled > 100 * len(kept) and travelled > 1.5 * YEAR and disorder > 0
    if is_scattered or disorder > len(rows) / 2:
        return None
    cost = travelled + disorder * _STEP_BACK_COST
    if is_descending:
        cost += _DESCENDING_COST
    return Order(laps, is_descending, cost)


def _is_stray(places: list[int], at: int) -> bool:
    """Its neighbours are close together, and it is far from both."""
    if not 0 < at < len(places) - 1:
        return False
    across = (places[at + 1] - places[at - 1]) % YEAR
    step = (places[at] - places[at - 1]) % YEAR
    return across < 90 and across + 45 < step < YEAR - 45


def _anchored(rows: Sequence[Row], order: Order, setting: Setting) -> tuple[float, dict[int, int | Unreadable]]:
    """The years of the rows in an order, and how unlikely they are, in days."""
    if any(rows[at].year for at in order.laps):
        return _by_dated_rows(rows, order, setting)
    headed = {rows[at].headed_year for at in order.laps}
    if len(headed) > 1:
        return 0, {}  # each section has its own year
    year = headed.pop()
    is_stated = year is not None or isinstance(setting.formats.missing_year, int)
    if is_stated and max(order.laps.values()) > 1 and not any(row.weekdays for row in rows):
        return 0, {}  # several lists, each of that year
    cost, first = _first_year(rows, order, year, setting)
    if isinstance(first, Unreadable):
        return cost, dict.fromkeys(order.laps, first)
    return cost, {at: first + lap for at, lap in order.laps.items()}


def _by_dated_rows(rows: Sequence[Row], order: Order, setting: Setting) -> tuple[float, dict[int, int | Unreadable]]:
    firsts = {at: year - lap for at, lap in order.laps.items() if (year := rows[at].year)}
    anchor = next(iter(firsts))
    years: dict[int, int | Unreadable] = {}
    for at, lap in order.laps.items():
        if at in firsts:
            anchor = at
        elif (headed := rows[at].headed_year) and len(set(firsts.values())) > 1:
            years[at] = headed
        elif at > anchor or not _may_be_current(rows[at], firsts[anchor] + lap, setting):
            years[at] = firsts[anchor] + lap
        elif setting.formats.missing_year is None:
            years[at] = Ambiguous(Question.MISSING_YEAR, "it has no year, and the rows that have one are long past")
    return YEAR * (len(set(firsts.values())) - 1), years


def _may_be_current(row: Row, year: int, setting: Setting) -> bool:
    """Many lists leave out the present year alone, so an old date below a row does not give it a year."""
    if setting.captured_at is None or year == row.headed_year or (row.weekdays and row.fits(year)):
        return False
    return year < setting.captured_at.year - 1


def _first_year(
    rows: Sequence[Row], order: Order, headed: int | None, setting: Setting
) -> tuple[float, int | Unreadable]:
    rule = setting.formats.missing_year
    laps = sorted(set(order.laps.values()))
    stated = [year for year in (headed, rule) if isinstance(year, int)]
    near = []
    if setting.captured_at:
        now = setting.captured_at.year
        near = list(range(now - 1 - laps[-1], now + 2 - laps[0]))
    misfits = {year: sum(not rows[at].fits(year + lap) for at, lap in order.laps.items()) for year in stated + near}
    if not misfits:
        return 0, Ambiguous(Question.MISSING_YEAR, "it has no year, and the page has no capture time")
    fewest = min(misfits.values())
    if headed and near and len(laps) > 1:  # a heading's year may be that of either end
        near = [year for year in near if headed - year in laps and misfits[year] == fewest] or near
        if all(headed - year in laps for year in near):
            stated = []
    for year in stated:
        if misfits[year] == fewest:
            return 0, year
    years = [year for year in near if misfits[year] == fewest]
    if len(years) == 1 or fewest > max(len(rows) / 3, 1):  # with so many misfits, the order is given up
        return 0, years[0]
    return _by_capture(rows, order, years, setting)


def _by_capture(
    rows: Sequence[Row], order: Order, years: list[int], setting: Setting
) -> tuple[float, int | Unreadable]:
    assert setting.captured_at is not None
    today = setting.captured_at.date()
    days = [(lap * 365 + rows[at].place, rows[at].lasts) for at, lap in order.laps.items()]
    earliest = min(day for day, _ in days)
    latest = max(day + lasts for day, lasts in days)
    now = Row(today.month, today.day).place
    spans = {
        year: (earliest + (year - today.year) * 365 - now, latest + (year - today.year) * 365 - now) for year in years
    }
    rule = setting.formats.missing_year
    if rule == "past":
        spans = {year: span for year, span in spans.items() if span[1] - days[-1][1] <= 0}
    elif rule == "upcoming" or not order.is_descending:
        over = [-end for _, end in spans.values() if end < -_STILL_UPCOMING]
        spans = {year: span for year, span in spans.items() if span[1] >= -_STILL_UPCOMING}
        if rule is None and over and all(start > min(over) * _NEARER for start, _ in spans.values()):
            return min(over), Ambiguous(Question.MISSING_YEAR, "it has no year, and may be just past or far ahead")
    if rule == "upcoming":  # a stale row or two may head a list, but not a third of it
        third = sorted(day + lasts for day, lasts in days)[len(days) // 3] - earliest
        spans = {year: span for year, span in spans.items() if span[0] + third >= -_STILL_UPCOMING} or spans
    if not spans:
        return YEAR, Unreadable("no near year has that day")
    distance, year = min((_distance(*span, order.is_descending), year) for year, span in spans.items())
    if rule is None and _is_open(spans[year], order.is_descending):
        return distance, Ambiguous(Question.MISSING_YEAR, "it has no year, and the order of the rows leaves that open")
    return distance, year


def _is_open(span: tuple[int, int], is_descending: bool) -> bool:
    """Whether another reading is as likely: several lists of one year, or a programme with its last day first."""
    start, end = span
    if end - start > _LONGEST_SEASON:
        return True
    if is_descending:
        return end < -_STILL_UPCOMING and 0 <= start + YEAR < -end * _NEARER
    return end - start > 1.25 * YEAR and start < -2 * _STILL_UPCOMING


def _distance(start: int, end: int, is_descending: bool) -> float:
    """How far days that run from `start` to `end` days after the capture are from where such a list usually is."""
    if is_descending:
        return min(abs(end), abs(start) + _STILL_UPCOMING)
    if start >= 0:
        return start
    return -start * _ELAPSED_WEIGHT + max(-end, 0)
