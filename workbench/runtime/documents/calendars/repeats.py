"""The times at which a calendar's events take place, with repeats written out up to a horizon."""

from __future__ import annotations

import calendar as gregorian
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

import recurring_ical_events
from dateutil.rrule import rrulestr
from icalendar import Calendar, vRecur

from ...errors import WorkbenchError
from ..cell_grids import Room

DAYS_AHEAD = 365
DAYS_BACK = 31  # for a repeat that has no end
MAX_SECONDS = 60  # of the processor's time

_PART_OF_A_SERIES = ("RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
_A_DAY = {"SECONDLY": 86_400, "MINUTELY": 1440, "HOURLY": 24}
_MOST_STEPS = 500_000  # that working out one repeat may take


@dataclass
class Occurrences:
    events: list[Any] = field(default_factory=list)
    unreadable: list[Any] = field(default_factory=list)  # repeats that could not be worked out
    horizon: date | None = None  # the last day that is listed, if some repeat may go on after it


def occurrences_of(events: list[Any], today: date, room: Room) -> Occurrences:
    found = Occurrences()
    by_id = defaultdict(list)
    for event in events:
        by_id[str(event.get("UID", "")) or id(event)].append(event)
    deadline = time.thread_time() + MAX_SECONDS
    for group in by_id.values():
        if any(name in event for event in group for name in _PART_OF_A_SERIES):
            _add_series(found, group, today)
        else:
            found.events += _newest(group)
        room.check(len(found.events), 1)
        if time.thread_time() > deadline:
            raise WorkbenchError(f"The repeats in {room.name} take more than {MAX_SECONDS} seconds, the limit.")
    return found


def _newest(group: list[Any]) -> list[Any]:
    """Return the last revision of an event. Some feeds give several events one id, and those all stay."""
    newest = max(map(_revision, group))
    latest = [event for event in group if _revision(event) == newest]
    return list({(repr(event.get("DTSTART")), str(event.get("SUMMARY"))): event for event in latest}.values())


def _revision(event: Any) -> int:
    sequence = event.get("SEQUENCE")
    return sequence if isinstance(sequence, int) else 0


def _add_series(found: Occurrences, group: list[Any], today: date) -> None:
    changes = [event for event in group if "RECURRENCE-ID" in event]
    for first in _newest([event for event in group if event not in changes]) if len(changes) < len(group) else [None]:
        parts = [first, *changes] if first else changes
        try:
            found.events += _written_out(found, parts, today)
        except Exception:  # the libraries raise whatever a damaged rule leads them to
            found.unreadable.append(parts[0])
        changes = []


def _written_out(found: Occurrences, parts: list[Any], today: date) -> list[Any]:
    """A series that starts after today is listed for as long from its start."""
    start = day_of(parts[0]["DTSTART"].dt)
    horizon = max(today, start) + timedelta(DAYS_AHEAD)
    rules = parts[0].pop("RRULE", [])
    rules = [rule for rule in (rules if isinstance(rules, list) else [rules]) if _ever_falls(rule, start, horizon)]
    for rule in rules:
        parts[0].add("RRULE", rule)
    is_endless = any("UNTIL" not in rule and "COUNT" not in rule for rule in rules)
    series = Calendar()
    series.subcomponents = parts
    query = recurring_ical_events.of(series)
    since = today - timedelta(DAYS_BACK) if is_endless else date(1900, 1, 1)
    events: list[Any] = query.between(since, horizon + timedelta(1) if rules else date(2200, 1, 1))
    if any(not _is_over(rule, horizon, len(events)) for rule in rules):
        found.horizon = today + timedelta(DAYS_AHEAD)
    return events


def _is_over(rule: Any, horizon: date, count: int) -> bool:
    if "UNTIL" in rule:
        return day_of(rule["UNTIL"][0]) <= horizon
    return "COUNT" in rule and rule["COUNT"][0] <= count


def _ever_falls(rule: Any, start: date, horizon: date) -> bool:
    """Return whether a rule gives any day. For one such as 30 February the library would search to the year 9999.

    So it is tried from a late year whose days fall alike.
    """
    a_day = _A_DAY.get(rule["FREQ"][0], 1) * math.prod(
        len(rule.get(f"BY{unit}", "1")) for unit in ("HOUR", "MINUTE", "SECOND")
    )
    if a_day > _A_DAY["HOURLY"] * 4 or a_day * (horizon - start).days > _MOST_STEPS or rule.get("INTERVAL", [1])[0] < 1:
        raise ValueError("it repeats too often")
    year = max(year for year in range(9950, 9990) if _kind_of(year) == _kind_of(start.year))
    endless = vRecur({name: value for name, value in rule.items() if name not in ("UNTIL", "COUNT")})
    text = endless.to_ical().decode()  # type: ignore[no-untyped-call]
    return any(rrulestr(text, dtstart=datetime(year, start.month, start.day)))


def _kind_of(year: int) -> tuple[int, bool]:
    return date(year, 1, 1).weekday(), gregorian.isleap(year)


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
