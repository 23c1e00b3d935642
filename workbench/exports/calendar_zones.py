"""A time zone's rules as a calendar states them. icalendar's own puts the clocks forward an hour late."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING, NamedTuple
from zoneinfo import ZoneInfo

if TYPE_CHECKING:
    from icalendar import Timezone

_DAY = timedelta(days=1)
_SECOND = timedelta(seconds=1)


class _Shift(NamedTuple):
    before: timedelta
    after: timedelta
    name: str
    is_summer: bool


def zone_component(zone: ZoneInfo, first: date, last: date) -> Timezone:
    """Return the VTIMEZONE for these days. Each onset is in the local time before it, as RFC 5545 asks in 3.6.5."""
    from icalendar import Timezone, TimezoneDaylight, TimezoneStandard  # slow to import

    start, end = (datetime.combine(day, time(), UTC) for day in (first, last))
    onsets: dict[_Shift, list[datetime]] = {}
    before = _offset(zone, start)
    for moment in (start, *_changes(zone, start, end)):
        local = moment.astimezone(zone)
        shift = _Shift(before, _offset(zone, moment), local.tzname() or zone.key, bool(local.dst()))
        onsets.setdefault(shift, []).append((moment + before).replace(tzinfo=None))
        before = shift.after
    component = Timezone()
    component.add("tzid", zone.key)
    for shift, (onset, *later) in onsets.items():
        part = TimezoneDaylight() if shift.is_summer else TimezoneStandard()
        part.add("dtstart", onset)
        if later:
            part.add("rdate", later)
        part.add("tzname", shift.name)
        part.add("tzoffsetfrom", shift.before)
        part.add("tzoffsetto", shift.after)
        component.add_component(part)
    return component


def _changes(zone: ZoneInfo, start: datetime, end: datetime) -> Iterator[datetime]:
    """Yield the first second of each new offset."""
    for number in range((end - start).days):
        early = start + number * _DAY
        late = early + _DAY
        if _offset(zone, early) == _offset(zone, late):
            continue
        while late - early > _SECOND:
            middle = early + (late - early) // _SECOND // 2 * _SECOND
            if _offset(zone, middle) == _offset(zone, early):
                early = middle
            else:
                late = middle
        yield late


def _offset(zone: ZoneInfo, moment: datetime) -> timedelta:
    return moment.astimezone(zone).utcoffset() or timedelta()
