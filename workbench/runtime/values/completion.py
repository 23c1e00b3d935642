"""Complete a written day from its range, its twins and its headings, and then from the other rows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache
from itertools import tee

from .cldr import conventions
from .context import NO_CONTEXT, Context
from .day_grammar import Day, Days
from .formats import Ambiguous, Question, Unreadable
from .moments import Moments, moments_in, span_of
from .tokens import LONGEST_VALUE, in_line, tokenised
from .value_type import Parsed, Setting
from .words import Kind
from .works import is_far_from_capture, names_a_work
from .years import LONGEST_STEP, YEAR, Row, add_centuries, years_of

DAY_FIRST, MONTH_FIRST = "day_first", "month_first"
WRONG_WEEKDAY = "wrong weekday"
_YEARS = range(1500, 2201)  # outside these, a date is a program's default or of another calendar
_REACH = 60  # characters beside a text that may belong to its range or list
_LONGEST_HEADING = 160
_TWIN = re.compile(r"(?<!\d)((?:19|20)\d\d)([-/._]?)(\d\d)\2(\d\d)(?:(?!\d)|(?=\d{4}(?:\d\d)?(?!\d)))", re.ASCII)
_SEASON = re.compile(r"(?<!\d)((?:19|20)\d\d) ?[-–/] ?(?:19|20)?(\d\d)(?![\d/-])", re.ASCII)
_SEASON_START = 8  # August
_TWIN_MONTH = re.compile(r"(?<![\d.])(20\d\d)[-/](\d\d)(?![\d.]|[-/]\d\d(?!\d))", re.ASCII)
_LEAST_RESTART = 120  # days that a step back would be as a step forward
_EARLIER_START = 31  # days by which a second list may start before the first


@dataclass(frozen=True, slots=True)
class Written:
    """A day among the others of its range or list."""

    days: Days
    index: int = 0
    words: str = ""
    year_beside: int | None = None  # the year that it has only from the rest of its line

    def readings(self, setting: Setting) -> dict[str, Day]:
        """The day under each order of day and month that can be, or under "" if the order is not in question."""
        if not any(part.separator for part in self.days.parts):
            return {"": _with_shared_parts(self.days.parts, self.index)}
        found = {}
        for order in (DAY_FIRST, MONTH_FIRST):
            parts = [_in_order(part, order, setting) for part in self.days.parts]
            if all(map(_is_in_calendar, parts)):
                found[order] = _with_shared_parts(parts, self.index)
        return found


def _in_order(day: Day, order: str, setting: Setting) -> Day:
    if order == DAY_FIRST or not day.separator:
        return day
    if day.year is not None and day.year <= 31 and conventions(setting.language).is_year_first:
        return replace(day, year=day.day, day=day.year)
    return replace(day, day=day.month, month=day.day)


def _is_in_calendar(day: Day) -> bool:
    try:
        date(2000, 1 if day.month is None else day.month, 1 if day.day is None else day.day)
    except ValueError:
        return False
    return True


def _with_shared_parts(parts: Sequence[Day], index: int) -> Day:
    day = parts[index]
    if len(parts) == 1 or day.day is None:
        return day
    others = [(part, 1) for part in parts[index + 1 :]] + [(part, -1) for part in reversed(parts[:index])]
    for other, side in others:
        if day.month is None and other.month is not None and other.day is not None:
            month = other.month
            if side * ((day.day or 0) - other.day) > 0:  # "30 - 2 January"
                month = (month - side - 1) % 12 + 1
            day = replace(day, month=month)
    for other, side in others:
        if day.year is None and day.month is not None and other.year is not None:
            year = other.year
            if other.month is not None and side * (day.month - other.month) > 0:  # "30 Dec - 2 Jan 2028"
                year -= side
            day = replace(day, year=year)
    return day


def own_day(moments: Moments) -> Written:
    """The one day, or range of days, that a text writes wholly or in part."""
    if not moments.days:
        numbered = [days for days in moments.fragments if days.parts[0].day is not None]
        if len(numbered) != 1 or moments.words(*numbered):
            raise Unreadable("it names no day and month")
        days, words = numbered[0], ""
    elif len(moments.days) > 1:
        raise Unreadable("it holds more than one date")
    else:
        days, words = moments.days[0], moments.words()
    if len(days.parts) > 1 and not days.is_range:
        raise Unreadable("it holds more than one date")
    if days.parts[0].day is None and days.parts[0].days_ahead is None:
        raise Unreadable("its range starts on no certain day")
    return Written(days, 0, words)


def written_day(text: str, setting: Setting, context: Context) -> Written:
    if len(text) > LONGEST_VALUE:
        raise Unreadable("it is too long")
    written = own_day(moments_in(text, setting.language, True))
    first = written.days.parts[0]
    is_whole = first.year and first.month and not first.separator
    if (is_whole and first.weekdays) or first.days_ahead is not None:
        return written
    before, after = context.beside()
    if not (before or after):
        return written
    line, start, end = in_line(text, before, after, _REACH)
    own = start + first.start, start + first.end
    for days in moments_in(line, setting.language, True).days:
        for index, part in enumerate(days.parts):
            if index and (part.start, part.end) == (start, end):
                return Written(days, index)
            if part.start < own[1] and own[0] < part.end and _completes(part, first, line[: part.start]):
                return Written(days, index, written.words, part.year if first.year is None else None)
    return written


def _completes(part: Day, own: Day, before: str) -> bool:
    if part.weekdays != own.weekdays and before[-2:].strip().isalpha():
        return False  # the "Sun" of "Black Sun, 5 March"
    return part.day == own.day and own.month in (None, part.month) and own.year in (None, part.year)


def order_shown(written: Written, setting: Setting) -> str | None:
    if not any(part.separator for part in written.days.parts):
        return None
    readings = written.readings(setting)
    if len(readings) == 1:
        return next(iter(readings)) or None
    return None


def dates_of(cells: Sequence[tuple[Written, Context]], setting: Setting) -> list[Parsed | Unreadable]:
    """The date of each row."""
    if any(written.year_beside and is_far_from_capture(written.year_beside, setting) for written, _ in cells):
        cells = [(_without_year_beside(written), context) for written, context in cells]
    distinct = {id(written.days): written for written, _ in cells}  # equal texts share their days
    orders = {order_shown(written, setting) for written in distinct.values()} - {None}
    if not orders and len(cells) > 1:
        orders = {_order_by_weekday(written.readings(setting)) for written, _ in cells} - {None}
    shown = orders.pop() if len(orders) == 1 else None
    results: dict[int, Parsed | Unreadable] = {}
    rows: dict[int, Row] = {}
    for at, (written, context) in enumerate(cells):
        try:
            rows[at] = _row(written, context, shown, setting)
        except Unreadable as refusal:
            results[at] = refusal
    column = list(rows.values())
    add_centuries(column, setting)
    contexts = [cells[at][1] for at in rows]
    _forget_years_of_works(column, contexts, setting)
    years = [year for run in _lists_in(column, contexts, setting) for year in years_of(run, setting)]
    dates = [row.on(year) if isinstance(year, int) else None for row, year in zip(column, years, strict=True)]
    for place, at in enumerate(rows):
        year = years[place]
        if isinstance(year, Unreadable):
            results[at] = year
        else:
            results[at] = _checked(column, dates, place, cells[at][0].words)
    return [results[at] for at in range(len(cells))]


def _without_year_beside(written: Written) -> Written:
    if written.year_beside is None:
        return written
    parts = tuple(replace(part, year=None) for part in written.days.parts)
    return Written(replace(written.days, parts=parts), written.index, written.words)


def _forget_years_of_works(rows: list[Row], contexts: Sequence[Context], setting: Setting) -> None:
    """Where one row has a year of long ago above its day, as an old film does, no row's own year is its day's."""
    if not any(row.headed_year and is_far_from_capture(row.headed_year, setting) for row in rows):
        return
    for row, context in zip(rows, contexts, strict=True):
        if row.headed_year and context.is_in_its_row(str(row.headed_year)):
            row.headed_year = None


def _lists_in(rows: list[Row], contexts: Sequence[Context], setting: Setting) -> Iterator[list[Row]]:
    """Yield the rows list by list. Under a new heading, a step back to the months already listed starts another."""
    start = 0
    for at in range(1, len(rows)):
        before, row = rows[at - 1], rows[at]
        if row.year or before.year or not _LEAST_RESTART < (row.place - before.place) % YEAR <= LONGEST_STEP:
            continue
        if (before.place - row.place) % YEAR > (before.place - rows[start].place) % YEAR + _EARLIER_START:
            continue
        heading = contexts[at].section()
        if heading != contexts[at - 1].section() and not _named_in(heading, setting.language):
            yield rows[start:at]
            start = at
    yield rows[start:]


def _checked(rows: list[Row], dates: list[date | None], at: int, words: str) -> Parsed | Unreadable:
    day = dates[at]
    if day is None:
        return Unreadable("no calendar has that day")
    if day.year not in _YEARS:
        return Unreadable(f"only the years {_YEARS[0]} to {_YEARS[-1]} are read")
    if rows[at].fits(day.year):
        return Parsed(day, words)
    near = [place for place in range(max(0, at - 3), min(len(rows), at + 4)) if place != at]
    others_fit = any(rows[place].weekdays and rows[place].fits((dates[place] or date.min).year) for place in near)
    neighbours = [dates[place] or day for place in near if abs(place - at) == 1]
    if others_fit or (len(neighbours) == 2 and min(neighbours) <= day <= max(neighbours)):
        return Parsed(day, f"{words} {WRONG_WEEKDAY}".strip())
    return Unreadable(f"{day} does not fall on that weekday")


def _row(written: Written, context: Context, shown: str | None, setting: Setting) -> Row:
    day = _ordered(written, context, shown, setting)
    if day.days_ahead is not None:
        if setting.captured_at is None:
            raise Unreadable("it counts from today, and the page has no capture time")
        counted = setting.captured_at.date() + timedelta(day.days_ahead)
        return Row(counted.month, counted.day, counted.year)
    headed_year = None
    if day.month is None or day.year is None:
        day = from_twins(day, context, setting)
    if day.month is None or day.year is None:
        day, headed_year = from_headings(day, context, setting)
    if day.month is None or day.day is None:
        raise Unreadable("it names no day and month")
    if not _is_in_calendar(day):
        raise Unreadable("no calendar has that day")
    row = Row(day.month, day.day, day.year, day.weekdays, headed_year=headed_year)
    if written.days.is_range and day.year is None:
        _add_length(row, written)
    return row


def _add_length(row: Row, written: Written) -> None:
    last = written.days.parts[-1]
    if written.index == 0 and last.month and not last.separator and _is_in_calendar(last):
        row.lasts = (Row(last.month, last.day or 1).place - row.place) % YEAR


def _ordered(written: Written, context: Context, shown: str | None, setting: Setting) -> Day:
    readings = written.readings(setting)
    if "" in readings:
        return readings[""]
    order: str | None = setting.formats.date_order
    if not readings or (order and order not in readings):
        raise Unreadable("no calendar has that day")
    if order:
        return readings[order]
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    order = shown or _order_by_custom(written, setting) or _order_by_weekday(readings)
    if order is None:
        order = _order_by_context(readings, context, setting)
    if order is None:
        raise Ambiguous(Question.DATE_ORDER, "its day may come first or second")
    return readings[order]


def _order_by_custom(written: Written, setting: Setting) -> str | None:
    order = conventions(setting.language).date_order
    if order is None and any(part.separator == "." for part in written.days.parts):
        return DAY_FIRST
    return order


def _order_by_weekday(readings: dict[str, Day]) -> str | None:
    fitting = []
    for order, day in readings.items():
        if not (day.weekdays and day.month and day.day and day.year):
            return None
        year = day.year + 2000 if day.year < 100 else day.year
        if Row(day.month, day.day, weekdays=day.weekdays).fits(year):
            fitting.append(order)
    if len(fitting) == 1:
        return fitting[0] or None
    return None


def _order_by_context(readings: dict[str, Day], context: Context, setting: Setting) -> str | None:
    for twin in _twin_days(context.twins(), setting):
        fitting = [order for order, day in readings.items() if may_be_same(day, twin)]
        if len(fitting) == 1:
            return fitting[0]
    for heading in context.headings():
        months = {month for month, _ in _named_in(heading, setting.language)} - {None}
        fitting = [order for order, day in readings.items() if day.month in months]
        if len(fitting) == 1:
            return fitting[0]
        if months:
            break
    return None


def may_be_same(ours: Day, theirs: Day) -> bool:
    """They agree in every part that both have."""
    if ours.day != theirs.day or (ours.month and theirs.month and ours.month != theirs.month):
        return False
    if ours.year is None or theirs.year is None:
        return True
    if min(ours.year, theirs.year) < 100:
        return ours.year % 100 == theirs.year % 100
    return ours.year == theirs.year


def _twin_days(twins: Iterable[str], setting: Setting) -> Iterator[Day]:
    for twin in twins:
        for found in _TWIN.finditer(twin):
            day = Day(day=int(found[4]), month=int(found[3]), year=int(found[1]))
            if _is_in_calendar(day):
                yield day
        if len(twin) <= _REACH:
            for days in moments_in(twin, setting.language, True).days:
                yield from (day for day in Written(days).readings(setting).values() if (day.year or 0) >= 100)


def from_twins(day: Day, context: Context, setting: Setting) -> Day:
    twins, again = tee(context.twins())
    with_its_number = (twin for twin in twins if str(day.day) in twin or not twin.isascii())
    for twin in _twin_days(with_its_number, setting):
        if not (twin.year and twin.month and twin.day and may_be_same(day, twin)):
            continue
        if day.month or Row(twin.month, twin.day, weekdays=day.weekdays).fits(twin.year):
            return replace(day, month=twin.month, year=twin.year)
    if day.year is None and day.month and day.day:
        for found in (found for twin in again for found in _TWIN_MONTH.finditer(twin)):
            if int(found[2]) == day.month and Row(day.month, day.day, weekdays=day.weekdays).fits(int(found[1])):
                return replace(day, year=int(found[1]))
    return day


def from_headings(day: Day, context: Context, setting: Setting) -> tuple[Day, int | None]:
    """The day with what a heading with a month gives, and the year of a heading without one."""
    for heading in context.headings():
        named = _named_in(heading, setting.language)
        months = {month for month, _ in named if month}
        if day.month is None:
            if len(months) > 1:
                break
            if not months:
                continue
            day = replace(day, month=(next(iter(months)) + context.months_off() - 1) % 12 + 1)
        if day.year is not None:
            break
        assert day.month is not None
        for month, year in sorted(named, key=lambda pair: pair[0] != day.month):
            if month and year and (day.month - month) % 12 in (0, 1, 11):
                return replace(day, year=year + round((month - day.month) / 12)), None
        season = _SEASON.search(heading)
        if season and (int(season[1]) + 1) % 100 == int(season[2]):
            return day, int(season[1]) + (day.month < _SEASON_START)
        years = {year for month, year in named if year and not month}
        if len(years) == 1 and not names_a_work(heading, min(years), setting):
            return day, years.pop()
    return day, None


@lru_cache(maxsize=1024)
def _named_in(heading: str, language: str | None) -> list[tuple[int | None, int | None]]:
    """The months and years that a heading names."""
    if len(heading) > _LONGEST_HEADING:
        return []
    moments = moments_in(heading, language, True)
    tokens = tokenised(heading, language)
    named: list[tuple[int | None, int | None]] = []
    covered: set[int] = set()
    for days in (*moments.days, *moments.fragments):
        year = next((part.year for part in reversed(days.parts) if (part.year or 0) > 100), None)
        for part in days.parts:
            is_prose = part.day is None and year is None and bool(moments.words(days))
            if part.month and not part.separator and not is_prose:
                named.append((part.month, part.year if (part.year or 0) > 100 else year))
        if any(part.month for part in days.parts):
            covered.update(range(*span_of(days)))
    for at, token in enumerate(tokens):
        if token.digits == 4 and token.key[:2] in ("19", "20") and token.start not in covered:
            is_founding = Kind.SINCE in tokens[at - 1].means or Kind.SINCE in tokens[at - 2].means
            if tokens[at - 1].touches("/", ".") and 1 <= int(tokens[at - 2].digits and tokens[at - 2].key) <= 12:
                named.append((tokens[at - 2].number, token.number))
            elif not is_founding:
                named.append((None, token.number))
    return named


def heading_day(context: Context, setting: Setting) -> Written | None:
    """The day that the nearest heading with a date names, as over the times of a programme."""
    for heading in context.headings():
        moments = moments_in(heading[:_LONGEST_HEADING], setting.language, True)
        if len(moments.days) == 1 and len(moments.days[0].parts) == 1:
            return Written(moments.days[0])
        if moments.days:
            return None
    return None


def possible_days(written: Written, setting: Setting, context: Context = NO_CONTEXT) -> list[Day]:
    """What a day may be under any answer to the open questions. A part that is not written stays None."""
    found = []
    for order, day in written.readings(setting).items():
        if order and setting.formats.date_order not in (None, order):
            continue
        if day.days_ahead is not None and setting.captured_at:
            counted = setting.captured_at.date() + timedelta(day.days_ahead)
            day = Day(day=counted.day, month=counted.month, year=counted.year)
        if day.month is None and day.day is not None:
            day = from_twins(day, context, setting)
        if day.month is None and day.day is not None:
            day = from_headings(day, context, setting)[0]
        if day.month is not None:
            found.append(day)
    return found
