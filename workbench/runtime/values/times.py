"""The time type."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from .bare_hours import possible_hours, settled_clocks
from .cldr import conventions
from .clock_grammar import Clock
from .context import NO_CONTEXT, Context
from .formats import Ambiguous, Question, Unreadable
from .moments import Moments, found_in, moments_in
from .stamps import (
    as_local,
    is_all_day,
    local_moment,
    needs_a_zone,
    shows_the_day,
    shows_the_time,
    stamp_of,
    zone_question,
)
from .temporal import TemporalType
from .tokens import LONGEST_VALUE, in_line
from .value_type import Cell, Column, Found, Parsed, Setting, Value
from .vocabulary import ZONES_BY_COUNTRY

_REACH = 48  # characters beside a text that may belong to its range or list
_MAYBE_ZONE = re.compile(r"\b[A-Z]{2,4}\b")
_TWIN_TIME = re.compile(r"(?:^|\d[T ])(\d\d):(\d\d)")
_ON_24_HOURS = re.compile(r"^T|[hH]|\d\d:\d\d:\d\d")  # in a stamp, with "Uhr" or "hrs", or with seconds
_HOUR = re.compile(r"\d\d?")


class TimeType(TemporalType):
    name = "time"
    noun = "a time"
    wants_day = False

    def find(self, text: str, setting: Setting) -> list[Found]:
        runs = moments_in(text, setting.language, False).clocks
        return [found for clocks in runs if clocks.parts[0].is_possible for found in found_in(clocks)]

    def parse_column(self, cells: Sequence[Cell], setting: Setting) -> list[Parsed | Unreadable]:
        results: dict[int, Parsed | Unreadable] = {}
        clocks: dict[int, Clock] = {}
        words: dict[int, str] = {}
        for at, (text, context) in enumerate(cells):
            if (stamp := stamp_of(text, context)) and (result := _of_stamp(stamp, context, setting)):
                results[at] = result
                continue
            try:
                clocks[at], moments = written_clock(text, setting, context, wants_day=False)
                words[at] = moments.words()
            except Unreadable as refusal:
                results[at] = self._refusal(text, refusal)
        for at, clock in settled_clocks(clocks, setting).items():
            results[at] = self._parsed(clock, words[at], setting)
        return [results[at] for at in range(len(cells))]

    def _parsed(self, clock: Clock | Ambiguous, words: str, setting: Setting) -> Parsed | Unreadable:
        if isinstance(clock, Ambiguous):
            return clock
        try:
            zone = zone_of(clock, setting)
        except Unreadable as doubt:
            return doubt
        if isinstance(zone, ZoneInfo):
            if setting.formats.time_zone is None:
                return Ambiguous(Question.TIME_ZONE, f"the offset of {zone.key} depends on the day")
            zone = None
        return Parsed(time(clock.hour % 24, clock.minute, clock.second, tzinfo=zone), words)

    def show(self, value: Value) -> str:
        return shown_clock(value) if isinstance(value, time) else str(value)

    def columns(self, name: str) -> list[Column]:
        return [Column(name, from_iso=time.fromisoformat, mask="hh:mm")]

    def _may_match(self, text: str, other: str, setting: Setting, context: Context) -> bool:
        moment = local_moment(text, context, setting)
        if moment and may_be_same_time(f"{moment:%H:%M:%S}", other, setting, NO_CONTEXT, wants_day=False):
            return True
        return may_be_same_time(text, other, setting, context, wants_day=False)

    def _presumed(self, text: str) -> list[Question]:
        return [Question.BARE_HOURS]

    def could_be(self, text: str, given: str, setting: Setting, context: Context = NO_CONTEXT) -> bool:
        if _HOUR.fullmatch(text) and text != given:
            return self._matches(text, given, setting, context)
        return super().could_be(text, given, setting, context)


def _of_stamp(stamp: datetime, context: Context, setting: Setting) -> Parsed | Unreadable | None:
    """Return what a stamp for machines gives, or None if its time is read as it is written."""
    if needs_a_zone(stamp, setting) and not shows_the_time(stamp, context, setting):
        is_day_alone = stamp.time() == time(0) and shows_the_day(stamp, context, setting)
        return Parsed(None) if is_day_alone else zone_question()
    local = as_local(stamp, setting)
    if is_all_day(local or stamp, context, setting):
        return Parsed(None)
    return Parsed(local.time()) if local else None


def shown_clock(value: time | datetime) -> str:
    """A zone is named, because "17:00-06:00" reads as a span of time."""
    clock = f"{value:%H:%M:%S}" if value.second else f"{value:%H:%M}"
    return f"{clock} {zone_name(value)}".strip()


def zone_name(value: time | datetime) -> str:
    """Such as "UTC-06:00", or empty."""
    offset = value.utcoffset()
    return "" if offset is None else timezone(offset).tzname(None)


def written_clock(text: str, setting: Setting, context: Context, wants_day: bool) -> tuple[Clock, Moments]:
    """A text's one time, or the start of its range, with what it shares with those beside it."""
    if len(text) > LONGEST_VALUE:
        raise Unreadable("it is too long")
    moments = moments_in(text, setting.language, wants_day)
    if not moments.clocks:
        clock = None
        if _HOUR.fullmatch(text):
            clock = _in_its_line(text, Clock(0, len(text), int(text)), setting, context)
        if clock is None:
            raise Unreadable("it holds no time of day")
        return _possible(clock), Moments()
    [clocks, *others] = moments.clocks
    if others or (len(clocks.parts) > 1 and not clocks.is_range):
        raise Unreadable("it holds more than one time")
    clock = clocks.parts[0]
    is_padded = text[clock.start] == "0"  # before the clock is that of the whole line, with that line's offsets
    is_24_hour = is_padded or clock.hour > 12 or bool(_ON_24_HOURS.search(text, max(clock.start - 1, 0), clock.end))
    if clock.zone is None or clock.may_be_after_noon:
        clock = _in_its_line(text, clock, setting, context) or clock
    if clock.may_be_after_noon and not clocks.is_range and not is_padded:
        clock = _by_twin(clock, context)
    if is_24_hour and not clock.has_period:
        clock = replace(clock, is_24_hour=True)
    return _possible(clock), moments


def _by_twin(clock: Clock, context: Context) -> Clock:
    """The nearest time for machines may show whether "7:30" is in the evening."""
    for twin in context.twins():
        if stated := _TWIN_TIME.search(twin):
            if clock.hour < 12 and (int(stated[1]), int(stated[2])) == (clock.hour + 12, clock.minute):
                return replace(clock, hour=clock.hour + 12, has_period=True)
            if (int(stated[1]), int(stated[2])) == (clock.hour, clock.minute):
                return replace(clock, has_period=True)
            break
    return clock


def _possible(clock: Clock) -> Clock:
    if not clock.is_possible:
        raise Unreadable("no clock shows that time")
    return clock


def _in_its_line(text: str, own: Clock, setting: Setting, context: Context) -> Clock | None:
    before, after = context.beside()
    if not (before or after):
        return None
    if not (own.may_be_after_noon or text.isdecimal() or _MAYBE_ZONE.search(after, 0, _REACH)):
        return None
    line, start, _ = in_line(text, before, after, _REACH)
    for clocks in moments_in(line, setting.language, False).clocks:
        for part in clocks.parts:
            is_here = part.start < start + own.end and start + own.start < part.end
            if is_here and part.hour % 12 == own.hour % 12 and (part.minute == own.minute or text.isdecimal()):
                return part
    return None


def zone_of(clock: Clock, setting: Setting) -> tzinfo | None:
    """The zone that the text states. None also when the analyst's answer stands for it."""
    zone = clock.zone
    if isinstance(zone, str) and zone.islower():
        word = zone
        zone = ZONES_BY_COUNTRY.get((word, conventions(setting.language).country or ""))
        if zone is None and setting.formats.time_zone is None:
            raise Ambiguous(Question.TIME_ZONE, f"{word.upper()} does not say which time zone is meant")
    if zone is None:
        return None
    if isinstance(zone, str):
        return ZoneInfo(zone)
    return timezone(timedelta(hours=zone))


def may_be_same_time(text: str, other: str, setting: Setting, context: Context, wants_day: bool) -> bool:
    theirs, _ = written_clock(other, setting, NO_CONTEXT, wants_day)
    clocks = moments_in(text, setting.language, wants_day).clocks
    if clocks and clocks[0].parts[0].hour % 12 != theirs.hour % 12:
        return False  # before the context is searched
    if not clocks and not (text.isdecimal() and int(text) % 12 == theirs.hour % 12):
        return False
    ours, _ = written_clock(text, setting, context, wants_day)
    if isinstance(ours.zone, int | float) and isinstance(theirs.zone, int | float) and ours.zone != theirs.zone:
        return False
    if (ours.minute, ours.second) != (theirs.minute, theirs.second):
        return False
    return ours.hour == theirs.hour or theirs.hour % 24 in possible_hours(ours, setting)
