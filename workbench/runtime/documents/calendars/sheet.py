"""A calendar's events as a table, with their days and times as a visitor is told them."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import vCategory
from icalendar.timezone import tzp

from ..cell_grids import Room
from ..json_paths import plain
from ..sheets import Heading, Row, Sheet, Table
from .parsing import calendars_in
from .repeats import day_of, occurrences_of

_HEADER = ["Title", "Date", "Time", "End date", "End time", "Venue", "Status", "Link", "Description", "Categories"]
_STATUSES = {"CANCELLED": "Cancelled", "TENTATIVE": "Tentative"}
_LONGEST_ZONE = 100  # characters of its name
_UTC_NAMES = ("UTC", "Etc/UTC", "GMT", "Etc/GMT", "Z")


def calendar_sheet(text: str, today: date, room: Room) -> Sheet:
    """Return the sheet of a calendar that was captured on the day `today`."""
    calendars = calendars_in(text, room.name)
    events = []
    for calendar in calendars:
        for event in calendar.walk("VEVENT"):
            if _text(calendar, "METHOD").upper() == "CANCEL":
                event["STATUS"] = "CANCELLED"
            events.append(event)
    stated = _named_zone(_text(calendars[0], "X-WR-TIMEZONE")) if calendars else None
    zone = stated or _usual_zone(events)
    for event in events if stated else ():
        _move_to(event, stated)
    found = occurrences_of(events, today, room)
    rows = [_row(event, _when(event, zone)) for event in found.events]
    rows += [_row(event, ["The rule for its repeats cannot be read", "", "", ""]) for event in found.unreadable]
    room.take(len(rows), len(_HEADER))
    sheet = Sheet("", [], zone=zone.key if zone else "", horizon=found.horizon, is_calendar=True)
    if title := "".join(_text(calendar, "X-WR-CALNAME") or _text(calendar, "NAME") for calendar in calendars[:1]):
        sheet.parts.append(Heading([title]))
    rows.sort(key=lambda row: (row[1], row[2], row[0]))
    sheet.parts.append(Table([list(_HEADER)], rows, "Events") if rows else ["No upcoming events"])
    return sheet


def _text(component: Any, name: str) -> str:
    values = component.get(name, [])
    texts: list[str] = []
    for value in values if isinstance(values, list) else [values]:
        texts += map(str, value.cats) if name == "CATEGORIES" and isinstance(value, vCategory) else [str(value)]
    return plain(", ".join(texts))


def _named_zone(name: str) -> ZoneInfo | None:
    """Return the zone of that name. UTC says nothing about where the events are."""
    with suppress(ValueError, OSError):
        zone = tzp.timezone(name) if 0 < len(name) <= _LONGEST_ZONE else None
        if isinstance(zone, ZoneInfo) and zone.key not in _UTC_NAMES:
            return zone
    return None


def _moment(event: Any, name: str) -> Any:
    """Return a property's day, time or length, or None if it is absent or damaged."""
    with suppress(KeyError, AttributeError, ValueError):
        return event[name].dt
    return None


def _usual_zone(events: list[Any]) -> ZoneInfo | None:
    zones = Counter(getattr(getattr(_moment(event, "DTSTART"), "tzinfo", None), "key", "") for event in events)
    return next(filter(None, (_named_zone(name) for name, _ in zones.most_common())), None)


def _is_in_utc(moment: object) -> bool:
    return isinstance(moment, datetime) and (moment.tzinfo is UTC or getattr(moment.tzinfo, "key", "") in _UTC_NAMES)


def _move_to(event: Any, zone: ZoneInfo | None) -> None:
    """Put an event that is stamped in UTC into the calendar's zone, so that it repeats by that zone's clocks."""
    for name in ("DTSTART", "DTEND"):
        if _is_in_utc(moment := _moment(event, name)):
            with suppress(OverflowError):
                event[name].dt = moment.astimezone(zone)


def _when(event: Any, zone: ZoneInfo | None) -> Row:
    """Return an event's first day, its time, its last day and the time of its end."""
    start, end, length = (_moment(event, name) for name in ("DTSTART", "DTEND", "DURATION"))
    with suppress(OverflowError, TypeError):
        if end is None and isinstance(length, timedelta):
            end = start + length
        if isinstance(start, datetime):
            has_end = isinstance(end, datetime) and end != start
            return [*_day_and_time(start, zone), *(_day_and_time(end, zone) if has_end else ["", ""])]
        if isinstance(start, date):
            last = day_of(end) - timedelta(1) if isinstance(end, date) else start  # it ends as that day begins
            return [start.isoformat(), "", max(start, last).isoformat(), ""]
    written = event.get("DTSTART")
    return [f"Its start cannot be read: {written}" if isinstance(written, str) else "It has no start", "", "", ""]


def _day_and_time(moment: datetime, zone: ZoneInfo | None) -> Row:
    """A stamp in UTC stays one if the calendar has no zone, so that the source's own zone is asked for."""
    if _is_in_utc(moment) and zone is None:
        return [f"{moment.replace(tzinfo=None).isoformat(timespec='seconds')}Z"] * 2
    if _is_in_utc(moment):
        moment = moment.astimezone(zone)
    is_elsewhere = zone and moment.tzinfo and moment.utcoffset() != moment.astimezone(zone).utcoffset()
    offset = moment.isoformat(timespec="seconds")[19:] if is_elsewhere else ""
    return [moment.date().isoformat(), f"{moment:%H:%M}{offset}"]


def _row(event: Any, when: Row) -> Row:
    status = _STATUSES.get(_text(event, "STATUS").upper(), "")
    rest = [_text(event, name) for name in ("URL", "DESCRIPTION", "CATEGORIES")]
    return [_text(event, "SUMMARY"), *when, _text(event, "LOCATION"), status, *rest]
