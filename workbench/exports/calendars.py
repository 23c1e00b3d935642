"""Records as an iCalendar file."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from workbench.exports.calendar_zones import zone_component
from workbench.exports.events import EventFields, in_named_zone
from workbench.exports.files import whole_file
from workbench.exports.tables import Row, Table, plain_text
from workbench.runtime.collector import collector_paused
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.runtime.values.texts import ImageType

if TYPE_CHECKING:
    from icalendar import Event

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\x7f]+", re.IGNORECASE)
_MARGIN = timedelta(days=366)  # a zone's rules are written for the events' dates, and this much around them


def is_calendar(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".ics"


def check_typed(typed: bool) -> None:
    if not typed:
        raise WorkbenchError("A calendar needs typed dates. Leave out --texts, or write another format.")


def event_fields(schema: Schema) -> EventFields:
    """Raises where such records make no calendar."""
    fields = EventFields.of(schema)
    if fields is None:
        raise WorkbenchError(
            "A calendar needs a date or datetime field that says when each record takes place, and these records have "
            "none. Write another format. If the field is a list of dates, make it expand."
        )
    return fields


def zone_named(time_zone: str | None) -> ZoneInfo | None:
    """Return the zone of a source's `time_zone` format, or None where its times are local."""
    if time_zone and time_zone != "local":
        return ZoneInfo(time_zone)
    return None


def new_uid(schema: Schema, fields: EventFields, row: Row, owner: str, taken: Collection[str]) -> str:
    """From its key, or else from its title and its start. `owner` keeps one source's events apart from another's."""
    names = [field.name for field in schema.key_fields] or [fields.title or "", fields.start, fields.start_time or ""]
    identity = [owner, *(row.get(name) for name in names)]
    uid = str(uuid.uuid5(uuid.NAMESPACE_URL, json.dumps(identity)))
    number = len(taken)
    while uid in taken:
        number += 1
        uid = str(uuid.uuid5(uuid.NAMESPACE_URL, json.dumps([*identity, number])))
    return uid


@collector_paused()
def write_calendar(tables: Sequence[Table], path: Path) -> list[str]:
    """Returns what to tell the user. A row may bring its `_uid`, its `_sequence`, its `_url` and its `_run_at`."""
    from icalendar import Calendar  # slow to import

    calendar = Calendar()
    calendar.add("prodid", "-//Correction Workbench//EN")
    calendar.add("version", "2.0")
    days: list[date] = []
    undated = 0
    for table in tables:
        for event in _events(table):
            if event is None:
                undated += 1
                continue
            calendar.add_component(event)
            days += [date(moment.year, 1, 1) for moment in (event.start, event.end)]
    for name in sorted(calendar.get_used_tzids() - {"UTC"}):
        calendar.subcomponents.insert(0, zone_component(ZoneInfo(name), min(days) - _MARGIN, max(days) + 2 * _MARGIN))
    with whole_file(path) as partial:
        partial.write_bytes(calendar.to_ical())
    if undated:
        return [f"{path} lacks the records that have no date: {undated:,}."]
    return []


def _events(table: Table) -> Iterator[Event | None]:
    """None for each record with no date."""
    check_typed(table.typed)
    fields = event_fields(table.schema)
    zone = zone_named(table.time_zone)
    taken: set[str] = set()
    for row in table.rows:
        start = fields.start_of(row, zone)
        if start is None:
            yield None
            continue
        uid = row.get("_uid") or new_uid(table.schema, fields, row, str(row.get("_page")), taken)
        taken.add(uid)
        yield _event(table.schema, fields, row | {"_uid": uid}, start, zone)


def _event(schema: Schema, fields: EventFields, row: Row, start: date, zone: ZoneInfo | None) -> Event:
    from icalendar import Event

    event = Event()
    event.add("uid", row["_uid"])
    event.add("sequence", row.get("_sequence", 0))
    event.add("dtstamp", _stamp(row))
    event.add("dtstart", in_named_zone(start, zone))
    if end := fields.end_of(row, start, zone):
        event.add("dtend", in_named_zone(end, zone))
    source = row.get("_source") or next(iter(row.get("_sources", ())), None)
    texts = {
        "summary": plain_text(row.get(fields.title or "")) or source,
        "location": plain_text(row.get(fields.venue or "")),
        "description": _description(schema, fields, row),
        "status": fields.status_of(row),
        "categories": source,
    }
    for name, text in texts.items():
        if text:
            event.add(name, _as_text(text))
    if link := _link(schema, fields, row):
        event.add("url", link)
    return event


def _stamp(row: Row) -> datetime:
    if "_run_at" in row:
        return datetime.fromisoformat(row["_run_at"])
    return datetime.now(UTC)


def _description(schema: Schema, fields: EventFields, row: Row) -> str:
    """Every value that has no place of its own in an event."""
    placed = (fields.title, fields.venue, fields.start, fields.start_time, fields.end, fields.end_time)
    lines = []
    for field in schema.fields:
        text = plain_text(row.get(field.name))
        if text and field.name not in placed and not isinstance(field.value_type, ImageType):
            lines.append(f"{field.name}: {text}")
    return "\n".join(lines).replace("<", "<\u2060")  # some calendar programs take a description for HTML


def _link(schema: Schema, fields: EventFields, row: Row) -> str | None:
    links = [row.get("_url"), row.get(fields.link or "")]
    if not schema.is_listing:
        links.insert(0, row.get("_page"))
    return next((link for link in links if link and _WEB_ADDRESS.fullmatch(link)), None)


def _as_text(text: str) -> str:
    """icalendar escapes the rest, but would turn a backslash before an N into a line break."""
    return _CONTROL.sub(" ", text).replace("\\N", "\\\u2060N")
