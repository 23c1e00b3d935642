"""The datetime type. It has a zone only if the text or the source states one."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from .bare_hours import settled_clocks
from .clock_grammar import Clock, Clocks
from .completion import Written, dates_of, heading_day, may_be_same, own_day, possible_days, written_day
from .context import NO_CONTEXT, Context
from .dates import DateType, is_open_day, may_be_same_day
from .day_grammar import Days
from .formats import Ambiguous, Question, Unreadable
from .moments import Moments, moments_in, span_of
from .stray_years import with_stray_years
from .temporal import TemporalType
from .times import TimeType, may_be_same_time, shown_clock, written_clock, zone_of
from .value_type import Cell, Column, Found, Parsed, Setting, Value, ValueType

_LONGEST_GAP = 16  # characters between a day and its time


class DatetimeType(TemporalType):
    name = "datetime"
    noun = "a date and time"

    def find(self, text: str, setting: Setting) -> list[Found]:
        moments = moments_in(text, setting.language, True)
        runs: list[Days | Clocks] = [*moments.days, *moments.clocks]
        found: list[Found] = []
        for first, second in pairwise(sorted(runs, key=span_of)):
            (start, middle), (resumed, end) = span_of(first), span_of(second)
            if type(first) is type(second) or (found and start < found[-1].end) or resumed - middle > _LONGEST_GAP:
                continue
            if not moments_in(text[middle:resumed], setting.language, True).words():
                found += _together(first, second, max(middle, end))
        return found

    def parse_column(self, cells: Sequence[Cell], setting: Setting) -> list[Parsed | Unreadable]:
        results: dict[int, Parsed | Unreadable] = {}
        clocks: dict[int, Clock] = {}
        days = []
        for at, (text, context) in enumerate(cells):
            try:
                clock, moments = written_clock(text, setting, context, wants_day=True)
                days.append((_day_of(text, moments, setting, context), context))
                clocks[at] = clock
            except Unreadable as refusal:
                results[at] = self._refusal(text, refusal)
        for (at, settled), day in zip(settled_clocks(clocks, setting).items(), dates_of(days, setting), strict=True):
            results[at] = _combined(day, settled, setting)
        return with_stray_years([results[at] for at in range(len(cells))])

    def agree(self, ours: str, theirs: str, setting: Setting) -> bool:
        if super().agree(ours, theirs, setting):
            return True
        values = self._typed(theirs, setting)  # one moment in two zones
        return any(self.equal(mine, yours) for mine in self._typed(ours, setting) for yours in values)

    def is_placeholder(self, text: str) -> bool:
        return is_open_day(text)

    def show(self, value: Value) -> str:
        if isinstance(value, datetime):
            return f"{value.date()} {shown_clock(value)}"
        return str(value)

    def parts(self, given: str, setting: Setting) -> list[tuple[ValueType, str]]:
        moments = moments_in(given, setting.language, True)
        if len(moments.days) != 1 or len(moments.clocks) != 1:
            return []
        day, clock = moments.days[0].parts[0], moments.clocks[0].parts[0]
        return [(DateType(), given[day.start : day.end]), (TimeType(), given[clock.start : clock.end])]

    def columns(self, name: str) -> list[Column]:
        return [Column(name, from_iso=datetime.fromisoformat, mask="yyyy-mm-dd hh:mm")]

    def _may_match(self, text: str, other: str, setting: Setting, context: Context) -> bool:
        if not may_be_same_time(text, other, setting, context, wants_day=True):
            return False
        moments = moments_in(text, setting.language, True)
        if moments.days or moments.fragments:
            return may_be_same_day(text, other, setting, context)
        ours = possible_days(_day_of(text, moments, setting, context), setting, context)
        theirs = possible_days(own_day(moments_in(other, setting.language, True)), setting, NO_CONTEXT)
        return any(may_be_same(mine, yours) for mine in ours for yours in theirs)

    def _presumed(self, text: str) -> list[Question]:
        return [Question.DATE_ORDER, Question.MISSING_YEAR, Question.BARE_HOURS]


def _together(first: Days | Clocks, second: Days | Clocks, end: int) -> list[Found]:
    start = first.parts[0].start
    opening = start, second.parts[0].end
    if first.is_range and second.is_range and second.parts[0].start < first.parts[1].start:
        return [Found(start, end, opening, (first.parts[1].start, end))]
    if isinstance(second, Clocks) and second.is_range:
        return [Found(start, end, opening, (second.parts[1].start, end))]
    if isinstance(second, Clocks):
        return [Found(*opening), *(Found(part.start, part.end) for part in second.parts[1:])]
    return [Found(start, end)]


def _day_of(text: str, moments: Moments, setting: Setting, context: Context) -> Written:
    """The text's own day, or the last one before it in its line, or its heading's."""
    if moments.days or moments.fragments:
        return written_day(text, setting, context)
    earlier = moments_in(context.beside()[0][-120:], setting.language, True).days
    if earlier and len(earlier[-1].parts) == 1:
        return Written(earlier[-1], 0, moments.words())
    headed = heading_day(context, setting)
    if headed is None:
        raise Unreadable("it names no day and month")
    return Written(headed.days, 0, moments.words())


def _combined(day: Parsed | Unreadable, clock: Clock | Ambiguous, setting: Setting) -> Parsed | Unreadable:
    if isinstance(day, Unreadable) or not isinstance(day.value, date):
        return day
    if isinstance(clock, Ambiguous):
        return clock
    try:
        zone = zone_of(clock, setting)
    except Unreadable as doubt:
        return doubt
    stated = setting.formats.time_zone
    if zone is None and stated is not None and stated != "local":
        zone = ZoneInfo(stated)
    later, hour = divmod(clock.hour, 24)
    moment = datetime.combine(day.value + timedelta(later), time(hour, clock.minute, clock.second), zone)
    return Parsed(moment, day.words)
