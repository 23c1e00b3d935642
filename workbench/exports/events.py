"""Read a record as an event: which field plays which part, when it starts and ends, and whether it goes ahead."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.values.called_off import NOTICES, notice_beside, without_notice, words_for

Record = dict[str, Any]  # as JSON holds it

ALL_DAY = "_all_day"  # a collection's record has this where its start is only the midnight of a whole day
_DAY = timedelta(days=1)
_YEARS = range(1900, 2200)  # calendar programs refuse a whole file for a date far outside these
_END = re.compile(r"(?<![a-z])(ends?|until|finish)(?![a-z])", re.IGNORECASE)
_NO_START = ("as_of", "published")
_STATUSES = {"cancelled": "CANCELLED", "postponed": "TENTATIVE"}
_DAYS = ("date", "datetime")


@dataclass(frozen=True)
class EventFields:
    """Each is a field's name."""

    start: str
    start_time: str | None
    end: str | None
    end_time: str | None
    title: str | None
    venue: str | None
    status: str | None
    link: str | None

    @staticmethod
    @lru_cache(maxsize=256)
    def of(schema: Schema) -> EventFields | None:
        """None if no field says when a record takes place."""
        fields = [field for field in schema.fields if field.expand or not field.many]
        ends = [field for field in fields if field.value_type.is_temporal and _is_end(field)]
        others = [field for field in fields if field not in ends and _concept(field) not in _NO_START]
        start = _likeliest(others, _DAYS, "start", "date")
        if start is None:
            return None
        venue = _named(others, ("text",), "venue", "address")
        status = _named(others, ("text",), "status")
        return EventFields(
            start=start,
            start_time=_likeliest(others, ("time",), "time", "start"),
            end=_likeliest(ends, _DAYS),
            end_time=_likeliest(ends, ("time",)),
            title=_likeliest([field for field in others if field.name not in (venue, status)], ("text",), "title"),
            venue=venue,
            status=status,
            link=_likeliest(others, ("url",), "link"),
        )

    def start_of(self, record: Record, zone: ZoneInfo | None) -> date | None:
        """A day, or a datetime. None for a record with no date."""
        if record.get(ALL_DAY):
            return date.fromisoformat(record[self.start][:10])
        return _moment(record.get(self.start), record.get(self.start_time or ""), zone)

    def end_of(self, record: Record, start: date, zone: ZoneInfo | None) -> date | None:
        """The first moment that is no longer a part of it. None if the record states no end after its start."""
        last_day = record.get(self.end or "")
        clock = record.get(self.end_time or "")
        if record.get(ALL_DAY) and last_day:
            return date.fromisoformat(last_day[:10])
        if not isinstance(start, datetime):
            day = _moment(last_day and last_day[:10], None, None) or start
            return max(day, start) + _DAY
        first_day = record[self.start][:10]
        if not clock and last_day in (None, first_day):
            return None
        end = _moment(last_day or first_day, clock, None)
        if end is None:
            return None
        if not isinstance(end, datetime):
            end = datetime.combine(end + _DAY, time())
        if end.tzinfo is None or start.tzinfo is None:
            is_in_zone = zone and start.utcoffset() == start.replace(tzinfo=zone).utcoffset()
            end = end.replace(tzinfo=zone if is_in_zone else start.tzinfo)  # the clocks may change before it ends
        if end < start and clock and last_day in (None, first_day):  # 22:00 to 02:00
            end += _DAY
        if end <= start:
            return None
        return end

    def status_of(self, record: Record) -> str | None:
        """Return the status as iCalendar names it."""
        return _STATUSES.get(self.notice_of(record) or "")

    def notice_of(self, record: Record) -> str | None:
        """Return "cancelled", "postponed" or "sold out". A site may also put it before or after the title."""
        status = str(record.get(self.status or "") or "")
        said = {_notice_in_status(status), notice_beside(str(record.get(self.title or "") or ""))}
        return next((notice for notice in NOTICES if notice in said), None)

    def without_status(self, record: Record) -> Record:
        """With the title that it had while it was going ahead."""
        title = record.get(self.title or "")
        if not self.title or not isinstance(title, str):
            return record
        return record | {self.title: without_notice(title)}


@lru_cache(maxsize=256)
def _notice_in_status(status: str) -> str | None:
    status = re.sub(r"^(https?://schema.org/)?(Event)?", "", status)
    for notice in NOTICES:
        if re.search(rf"(?<!not )(?<!nearly )(?<!almost )\b({words_for(notice)})\b", status, re.IGNORECASE):
            return notice
    return None


def _concept(field: Field) -> str:
    from workbench.learning.search.concepts import concept_of  # slow to import, and most records go to no calendar

    return concept_of(field).name


def _is_end(field: Field) -> bool:
    return _concept(field) in ("end_date", "end_time") or bool(_END.search(field.name))


def _named(fields: list[Field], types: tuple[str, ...], *concepts: str) -> str | None:
    for concept in concepts:
        for field in fields:
            if field.type in types and _concept(field) == concept:
                return field.name
    return None


def _likeliest(fields: list[Field], types: tuple[str, ...], *concepts: str) -> str | None:
    """The field with such a name, or else the first of its type."""
    return _named(fields, types, *concepts) or next((field.name for field in fields if field.type in types), None)


def _moment(day: str | None, clock: str | None, zone: ZoneInfo | None) -> date | None:
    if not day or int(day[:4]) not in _YEARS:
        return None
    if "T" in day:
        moment = datetime.fromisoformat(day)
    elif clock:
        moment = datetime.combine(date.fromisoformat(day), time.fromisoformat(clock))
    else:
        return date.fromisoformat(day)
    if moment.tzinfo is None:
        return moment.replace(tzinfo=zone)
    return moment


def in_named_zone(moment: date, zone: ZoneInfo | None) -> date:
    """iCalendar has no way to write a bare offset such as +02:00."""
    if not isinstance(moment, datetime) or moment.tzinfo is None:
        return moment
    if zone and moment.utcoffset() == moment.replace(tzinfo=zone).utcoffset():
        return moment.replace(tzinfo=zone)
    return moment.astimezone(UTC)
