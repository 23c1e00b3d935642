"""Keep an event's UID from one calendar file to the next, though it is moved, renamed or held back."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from workbench.app.history.changes import Change, known_after
from workbench.app.history.matching import matches
from workbench.app.history.snapshots import Past, PastRecord
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.exports.calendars import event_fields, new_uid
from workbench.exports.tables import Row, Table
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.api_keys import without_keys
from workbench.store.calendars import WrittenCalendar, WrittenEvent


def calendar_table(report: RunReport, job: Job) -> Table:
    """The run's records with their UIDs. One that is only held back stays in the calendar, as it last shipped."""
    store = report.store
    source = report.source
    past = Past(store, source, report.summary.version)
    known = known_after(past, report.run)
    records = [*known.shipped, *known.waiting]
    version = report.summary.version
    written = store.calendars.last(source.id) or WrittenCalendar(run=0, version=version)
    events = _events(past, records, written)
    now = WrittenCalendar(run=report.id, version=version, events=tuple(events))
    if report.id >= written.run and now != written:
        with suppress(WorkbenchError):  # a store that is read-only still gives its records
            store.calendars.put(source.id, now)
    rows = []
    for event in events:
        page = without_keys(event.place)
        facts = {"_uid": event.uid, "_sequence": event.sequence, "_page": page, "_run_at": report.run_at}
        rows.append(event.values | facts)
    return replace(report.table(job), rows=rows)


def _events(past: Past, records: list[PastRecord], written: WrittenCalendar) -> list[WrittenEvent]:
    schema = past.schema
    fields = event_fields(schema)
    before = {past.record(written.version, event.values, event.place): event for event in written.events}
    earlier = matches(schema, list(before), records)
    taken = {event.uid for event in written.events}
    owner = past.store.sources.versions(past.source.id)[-1].created_at.isoformat()  # it outlasts a new name
    events = []
    for record in records:
        if old := earlier.get(record):
            uid = before[old].uid
            sequence = before[old].sequence + bool(Change(old, record).names)
        else:
            uid = new_uid(schema, fields, record.plain, owner, taken)
            sequence = 0
        taken.add(uid)
        events.append(WrittenEvent(uid=uid, sequence=sequence, values=_in_full(schema, record), place=record.place))
    return events


def _in_full(schema: Schema, record: PastRecord) -> Row:
    """A record from an older run may lack a field, or have it in another type."""
    types = {field.name: (field.type, field.many) for field in record.schema.fields}
    values: Row = {}
    for field in schema.fields:
        values[field.name] = None
        if types.get(field.name) == (field.type, field.many):
            values[field.name] = record.values[field.name]
    return values
