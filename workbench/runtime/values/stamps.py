"""Reads a moment that is written for machines, such as 2027-03-06T01:00:00Z, as a visitor would be told it.

An evening in New York is the next day in UTC, and an event that lasts all day is stamped as starting at midnight.
"""

from __future__ import annotations

import re
from datetime import datetime, time
from zoneinfo import ZoneInfo

from .bare_hours import possible_hours
from .context import Context
from .formats import Ambiguous, Question
from .moments import Moments, moments_in
from .value_type import Setting

_STAMP = re.compile(
    r"(?:19|20)\d\d-\d\d-\d\d[T ]\d\d:\d\d(?P<seconds>:\d\d(?:\.\d{1,9})?)?(?P<zone>Z|[-+]\d\d:?\d\d)?", re.ASCII
)
_PART_OF_A_STAMP = re.compile(r"[\dTZ:.+ -]+", re.ASCII)
_ENDS_OF_A_DAY = (time(0), time(23, 59, 59))


def stamp_of(text: str, context: Context) -> datetime | None:
    """Return the moment, if the text is such a stamp or is cut from one."""
    if not _PART_OF_A_STAMP.fullmatch(text):
        return None
    before, after = context.cut_off()
    for stamp in _STAMP.finditer(before + text + after):
        is_for_machines = "T" in stamp[0] or stamp["seconds"] or stamp["zone"] or not context.is_shown()
        if is_for_machines and stamp.start() <= len(before) and len(before) + len(text) <= stamp.end():
            try:
                return datetime.fromisoformat(stamp[0]).replace(microsecond=0)
            except ValueError:
                return None
    return None


def is_in_utc(stamp: datetime) -> bool:
    return stamp.tzinfo is not None and not stamp.utcoffset()


def as_local(stamp: datetime | None, setting: Setting) -> datetime | None:
    """Return a stamp in UTC as it is in the source's zone, or None if it is no such stamp or there is no zone."""
    zone = setting.formats.time_zone
    if stamp is None or not is_in_utc(stamp) or zone is None or zone == "local":
        return None
    return stamp.astimezone(ZoneInfo(zone))


def local_moment(text: str, context: Context, setting: Setting) -> datetime | None:
    """Return the moment in the source's zone, if the text is a stamp in UTC or is cut from one."""
    if setting.formats.time_zone is None:
        return None
    return as_local(stamp_of(text, context), setting)


def needs_a_zone(stamp: datetime, setting: Setting) -> bool:
    return is_in_utc(stamp) and setting.formats.time_zone is None


def zone_question() -> Ambiguous:
    return Ambiguous(Question.TIME_ZONE, "it is in UTC, and the source's time zone is not known")


def is_all_day(stamp: datetime, context: Context, setting: Setting) -> bool:
    """Return whether a stamp only marks an end of its day, and the record shows no such time."""
    return stamp.time() in _ENDS_OF_A_DAY and not shows_the_time(stamp, context, setting)


def shows_the_time(stamp: datetime, context: Context, setting: Setting) -> bool:
    """Return whether the record tells its visitors the stamp's time."""
    for moments in _shown(context, setting, wants_day=False):
        for clock in (clock for clocks in moments.clocks for clock in clocks.parts):
            if clock.minute == stamp.minute and stamp.hour in possible_hours(clock, setting):
                return True
    return False


def shows_the_day(stamp: datetime, context: Context, setting: Setting) -> bool:
    """Return whether the record tells its visitors the stamp's day."""
    for moments in _shown(context, setting, wants_day=True):
        for day in (day for days in moments.days for day in days.parts):
            if day.day == stamp.day and day.month in (None, stamp.month):
                return True
            if day.separator and (day.month, day.day) == (stamp.day, stamp.month):
                return True
    return False


def _shown(context: Context, setting: Setting, wants_day: bool) -> list[Moments]:
    """Return the days and times that a record has besides its stamps."""
    lines = _STAMP.sub(" ", context.record_text()).split("\n")
    both = [*lines, " ".join(lines)] if wants_day else lines  # a day and its month may have a line each
    return [moments_in(line, setting.language, wants_day) for line in both]
