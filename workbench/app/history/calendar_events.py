"""Keep an event's UID from one calendar file to the next, though it is moved, renamed, held back or absent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from workbench.app.history.changes import Change, known_after
from workbench.app.history.known import matches
from workbench.app.history.placing import Placing
from workbench.app.history.snapshots import Past, PastRecord
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.exports.calendars import event_fields, new_uid, zone_named
from workbench.exports.tables import Row, Table
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.store.calendars import AbsentEvent, WrittenCalendar, WrittenEvent
from workbench.store.runs import Run
from workbench.store.store import Store

_GRACE = timedelta(days=60)  # an absent event is remembered until its day, and at least this long


def calendar_table(report: RunReport, job: Job) -> Table:
    """The run's records with their UIDs. One that is only held back stays in the calendar, as it last shipped."""
    store = report.store
    source = report.source
    past = Past(store, source, report.summary.version)
    records = []
    placings: list[Placing] = []  # of each record
    for own, run in _each_members_last(report):
        known = known_after(Past(own, source, report.summary.version), run)
        records += [*known.shipped, *known.waiting]
        placing = Placing.of(own, source, store.sources.rules(source.id, report.summary.version), names_branches=True)
        placings += [placing] * (len(records) - len(placings))
    version = report.summary.version
    written = store.calendars.last(source.id) or WrittenCalendar(run=0, version=version)
    today = date.fromisoformat(report.run_at[:10])
    events = _events(past, version, records, written, today)
    absent = _absent(past, written, events, today)
    now = WrittenCalendar(run=report.id, version=version, events=tuple(events), absent=tuple(absent))
    is_of_all = store.scope is None or not store.scope.member.name
    if is_of_all and report.id >= written.run and now != written:
        with suppress(WorkbenchError):  # a store that is read-only still gives its records
            store.calendars.put(source.id, now)
    keys = report.keys()
    rows = []
    for event, placing in zip(events, placings, strict=True):
        facts = {"_uid": event.uid, "_sequence": event.sequence, "_page": event.place, "_run_at": report.run_at}
        rows.append(placing.with_venue(keys.out_of_row(event.values | facts)))
    return replace(report.table(job), rows=rows)


def _each_members_last(report: RunReport) -> Iterator[tuple[Store, Run]]:
    """Yield the report's snapshots with their stores. A member that shipped nothing in its run keeps its last."""
    store = report.store
    if store.scope or report.parts:
        yield from ((snapshot.store, snapshot.run) for snapshot in report.snapshots())
        return
    for member in store.members.of(report.source.id):
        own = store.of(member)
        for run in own.runs.with_records(report.source.id, 1, report.id + 1):
            if run.id == report.id or not member.gone_on:
                yield own, run


@dataclass(frozen=True)
class _Earlier:
    """An event as an earlier calendar had it."""

    event: WrittenEvent
    version: int
    record: PastRecord

    @staticmethod
    def of(past: Past, event: WrittenEvent, version: int) -> _Earlier:
        return _Earlier(event, version, past.record(version, event.values, event.place, own=event.own))


def _events(
    past: Past, version: int, records: list[PastRecord], written: WrittenCalendar, today: date
) -> list[WrittenEvent]:
    schema = past.schema
    fields = event_fields(schema)
    earlier = _earlier_events(past, records, written, today)
    taken = {event.uid for event in written.events} | {absent.event.uid for absent in written.absent}
    owner = past.store.sources.versions(past.source.id)[-1].created_at.isoformat()  # it outlasts a new name
    zones = {
        number: past.store.sources.rules(past.source.id, number).formats.time_zone
        for number in {version, *(old.version for old in earlier.values())}
    }
    events = []
    for record in records:
        if old := earlier.get(record):
            uid = old.event.uid
            is_moved = _times(old.record, zones[old.version]) != _times(record, zones[version])
            sequence = old.event.sequence + (is_moved or _has_changed(old.record, record))
        else:
            uid = new_uid(schema, fields, record.as_read.plain, owner, taken)
            sequence = 0
        taken.add(uid)
        values = _in_full(schema, record)
        events.append(WrittenEvent(uid=uid, sequence=sequence, values=values, place=record.place, own=record.own))
    return events


def _earlier_events(
    past: Past, records: list[PastRecord], written: WrittenCalendar, today: date
) -> dict[PastRecord, _Earlier]:
    """Return what each record was in the last calendar, or else before it went absent.

    An absent event whose day is over comes back only with that day: next month's quiz night is another event.
    """
    found = _matched(past, [_Earlier.of(past, event, written.version) for event in written.events], records)
    new = [record for record in records if record not in found]
    new_days = set(map(_day, new))
    absent = [_Earlier.of(past, one.event, one.version) for one in written.absent]
    awaited = [old for old in absent if _day(old.record) >= today or _day(old.record) in new_days]
    for record, old in _matched(past, awaited, new).items():
        if _day(old.record) >= today or _day(old.record) == _day(record):
            found[record] = old
    return found


def _matched(past: Past, earlier: list[_Earlier], records: list[PastRecord]) -> dict[PastRecord, _Earlier]:
    by_record = {old.record: old for old in earlier}
    return {record: by_record[old] for record, old in matches(past.schema, list(by_record), records).items()}


def _absent(past: Past, written: WrittenCalendar, events: list[WrittenEvent], today: date) -> list[AbsentEvent]:
    """Return the earlier events that this calendar lacks, less those that are long over."""
    present = {event.uid for event in events}
    last = [AbsentEvent(event=event, version=written.version, since=today) for event in written.events]
    absent = []
    for one in (*written.absent, *last):
        if one.event.uid in present:
            continue
        if today - one.since <= _GRACE or _day(_Earlier.of(past, one.event, one.version).record) >= today:
            absent.append(one)
    return absent


def _day(record: PastRecord) -> date:
    """Return the day on which an event starts, or the earliest of all days if it has none."""
    return record.day or date.min


def _times(record: PastRecord, time_zone: str | None) -> tuple[date | None, date | None]:
    """Return an event's start and end, which a new zone moves though no value changes."""
    if record.events is None:
        return None, None
    zone = zone_named(time_zone)
    start = record.events.start_of(record.values, zone)
    return start, start and record.events.end_of(record.values, start, zone)


def _has_changed(old: PastRecord, new: PastRecord) -> bool:
    """Whether a value differs, also through an edit, or a field that was added since has one."""
    added = [value for name, value in new.values.items() if name not in old.values and value is not None]
    return bool(added or Change(old.with_values({}), new.with_values({})).names)


def _in_full(schema: Schema, record: PastRecord) -> Row:
    """A record from an older run may lack a field, or have it in another type."""
    types = {field.name: (field.type, field.many) for field in record.schema.fields}
    values: Row = {}
    for field in schema.fields:
        values[field.name] = None
        if types.get(field.name) == (field.type, field.many):
            values[field.name] = record.values[field.name]
    return values
