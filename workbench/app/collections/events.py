"""A collection's records. Each is made of the listings that one or more sources have for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property

from workbench.app.collections.merging import Listing
from workbench.app.collections.parts import Part
from workbench.app.collections.venues import names_a_place, venue_key
from workbench.app.history.edited import EDITED
from workbench.app.history.one_off_edits import Located
from workbench.app.history.placing import written_moment
from workbench.app.history.snapshots import PastRecord
from workbench.exports.events import ALL_DAY, EventFields
from workbench.exports.tables import Row
from workbench.exports.uniting import United
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.called_off import NOTICES

EVENT_FIELDS = (
    Field(name="title"),
    Field(name="start", type="datetime"),
    Field(name="end", type="datetime"),
    Field(name="venue"),
    Field(name="status"),
)
SOURCES = "_sources"
_ROLES = EventFields("start", None, "end", None, "title", "venue", "status", None)
_DAY = timedelta(days=1)


class Reader:
    """Gives one part's records under the collection's fields."""

    def __init__(self, part: Part, united: United) -> None:
        self.part = part
        self.snapshot = snapshot = part.snapshot
        self.source = snapshot.source.name
        self.placing = part.placing
        self.facts = {"_run_at": snapshot.run_at, "_member": snapshot.member, "_run": snapshot.id}
        self.united = united
        self._host = self.placing.venue or " ".join(dict.fromkeys([self.source, snapshot.member]))

    def listing(self, record: PastRecord, is_withdrawn: bool = False) -> Listing[Entry]:
        entry = self.entry(record, is_withdrawn)
        values = entry.values
        lasts_days = not isinstance(entry.start, datetime) and values.get("end") is not None
        title, venue = (values.get("title") or "", values.get("venue") or "") if entry.start else ("", "")
        return Listing(entry, self.source, title, entry.start, venue, self._host, lasts_days)

    def entry(self, record: PastRecord, is_withdrawn: bool = False) -> Entry:
        own = self.part.keys.out_of_row(record.values | {"_page": record.read["_page"]})
        values = self.united.row(record.schema, own)
        fields = record.events
        if fields is None:
            return Entry(self, record, values, own["_page"], None, None, is_withdrawn)
        zone = self.placing.zone
        start = fields.start_of(own, zone)
        end = start and fields.end_of(own, start, zone)
        if start and not isinstance(start, datetime) and end == start + _DAY:
            end = None
        values["start"] = written_moment(start, zone)
        values["end"] = written_moment(end, zone)
        values["title"] = own.get(fields.title or "") or values["title"]
        values["venue"] = self._venue(own.get(fields.venue or "") or "") or None
        values["status"] = own.get(fields.status or "")
        return Entry(self, record, values, own["_page"], start, fields.notice_of(own), is_withdrawn)

    def _venue(self, stated: str) -> str:
        """Return the venue that a record states, after the source's own if it is only a room."""
        if names_a_place(stated):
            return stated
        return ", ".join(filter(None, (self.placing.venue, stated)))


@dataclass(eq=False, slots=True)
class Entry:
    """One source's record, under the collection's fields."""

    reader: Reader
    record: PastRecord
    values: Row
    page: str
    start: date | None
    notice: str | None  # that it is cancelled, postponed or sold out
    is_withdrawn: bool  # it was cancelled, and its source lists it no longer

    @property
    def located(self) -> Located:
        return Located(self.reader.snapshot, self.reader.part.past, self.record)

    @property
    def has_edited_status(self) -> bool:
        return bool(self.record.events and self.record.events.status in self.record.own)


@dataclass(eq=False)
class Event(PastRecord):
    """A collection's record, which is an event where its sources list events."""

    entries: Sequence[Entry] = ()  # the winner first
    notice: str | None = None
    start: date | None = None
    sources: list[str] = field(default_factory=list)

    @cached_property
    def key_parts(self) -> list[str]:
        if self.start is None:
            entry = self.entries[0]
            return list(map(entry.reader.part.keys.for_texts([entry.record.read["_page"]]), entry.record.key_parts))
        start = self.values["start"]
        clock = start[11:16] if isinstance(self.start, datetime) else None
        parts = (self.values["title"], start[:10], clock, self.values["venue"])
        return [" ".join(part.split()) for part in parts if part]

    def text(self, name: str) -> str:
        if name == "start" and self.is_all_day:
            return str(self.start)
        if name in ("start", "end") and self.start and self.values[name]:
            return str(self.values[name][:16].replace("T", " "))
        return super().text(name)

    @property
    def is_all_day(self) -> bool:
        return self.start is not None and not isinstance(self.start, datetime)

    @cached_property
    def venue_key(self) -> str:
        """Return an event's venue as it is compared, or its source where it names none."""
        return (self.start and venue_key(self.values["venue"] or "")) or self.sources[0]

    def mentions(self, text: str) -> bool:
        """Return whether one of its values or sources has this text, which is in lower case."""
        if not text:
            return True
        return any(isinstance(one, str) and text in one.casefold() for one in (*self.values.values(), *self.sources))

    def row(self) -> Row:
        winner = self.entries[0]
        row = self.values | {SOURCES: self.sources, "_page": winner.page, "_version": winner.record.version}
        row |= winner.reader.facts
        if self.is_all_day:
            row[ALL_DAY] = True
        if self.own:
            row[EDITED] = list(self.own)
        return row


def event_of(united: United, entries: list[Entry]) -> Event | None:
    """Return the one record that these listings make, or None if no source lists it any more."""
    listed = [entry for entry in entries if not entry.is_withdrawn]
    if not listed:
        return None
    if len(listed) < len(entries) and not any(entry.has_edited_status for entry in listed):
        listed += [entry for entry in entries if entry.is_withdrawn]
    values, start, notice = _merged_values(listed)
    own = {}
    if any(entry.record.own for entry in listed):
        unedited, _, _ = _merged_values([entry.reader.entry(entry.record.as_read) for entry in listed])
        own = {name: value for name, value in unedited.items() if value != values[name]}
    sources = [entry.reader.source for entry in entries if entry in listed]
    return Event(
        united.schema,
        values,
        listed[0].record.place,
        events=_ROLES if start else None,
        own=own,
        entries=listed,
        notice=notice,
        start=start,
        sources=sources,
    )


def _merged_values(entries: Sequence[Entry]) -> tuple[Row, date | None, str | None]:
    """Return the values, start and notice of an event. Later listings only fill what earlier ones leave blank."""
    winner = entries[0]
    if len(entries) == 1 and not winner.notice:
        return winner.values, winner.start, None
    values = dict(winner.values)
    for entry in entries[1:]:
        for name, value in entry.values.items():
            if values[name] is None:
                values[name] = value
    timed = next((entry for entry in entries if isinstance(entry.start, datetime)), winner)
    values["start"] = timed.values["start"]
    if values["end"] and values["start"] and values["end"][:19] <= values["start"][:19]:
        values["end"] = None
    placed = next((entry for entry in entries if names_a_place(entry.values["venue"] or "")), winner)
    values["venue"] = placed.values["venue"] or values["venue"]
    telling = _most_telling(entries)
    if telling is None or telling.notice is None:
        return values, timed.start, None
    says_so = _ROLES.notice_of({"status": telling.values["status"]}) == telling.notice
    values["status"] = telling.values["status"] if says_so else telling.notice.capitalize()
    return values, timed.start, telling.notice


def _most_telling(entries: Sequence[Entry]) -> Entry | None:
    """Return the listing whose status counts: any that calls the event off, or else the first that has one."""
    for notice in NOTICES[:2]:
        for entry in entries:
            if entry.notice == notice:
                return entry
    return next((entry for entry in entries if entry.notice or entry.values["status"]), None)
