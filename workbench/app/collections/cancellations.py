"""Remembers the events that a venue has called off and then taken off its page, since others may still list them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress

from workbench.app.collections.parts import Part
from workbench.app.collections.titles import title_of
from workbench.app.history.snapshots import PastRecord
from workbench.runtime.errors import WorkbenchError
from workbench.store.collections import Cancellation, Cancellations

_RUNS_BACK = 30  # are looked at when a source joins a collection, or the collection has not been read for long


def withdrawn_cancellations(part: Part) -> list[PastRecord]:
    """Return the coming events that a member's earlier snapshots called off, and that this one does not list."""
    snapshot = part.snapshot
    collections = snapshot.store.collections
    kept = collections.cancellations(snapshot.member_id)
    events = list(kept.events)
    runs = snapshot.store.runs.with_records(snapshot.source.id, _RUNS_BACK, snapshot.id, after=kept.run)
    for run in reversed(runs):
        records = part.past.read(run).shipped
        events = _not_among(part, events, records)
        for record in filter(_is_cancelled, records):
            events.append(Cancellation(values=record.read, place=record.place, version=record.version, run=run.id))
    if runs:
        with suppress(WorkbenchError):  # a store that is read-only still gives its records
            collections.set_cancellations(snapshot.member_id, Cancellations(run=runs[0].id, events=tuple(events)))
    earlier = [event for event in events if event.run < snapshot.id]
    return [_record(part, event) for event in _not_among(part, earlier, part.records)]


def _is_cancelled(record: PastRecord) -> bool:
    return record.events is not None and record.events.notice_of(record.as_read.values) == "cancelled"


def _record(part: Part, event: Cancellation) -> PastRecord:
    record = part.past.record(event.version, event.values, event.place)
    record.read = event.values
    return record


def _not_among(part: Part, events: Sequence[Cancellation], records: Sequence[PastRecord]) -> list[Cancellation]:
    """Return the events that are still to come, and that these records neither repeat nor put on again."""
    if not events:
        return []
    listed = set()
    for record in records:
        listed.update(_identities(record.as_read))
    left = []
    for event in events:
        record = _record(part, event)
        if record.day and record.day >= part.read_at.date() and _identities(record)[0] not in listed:
            left.append(event)
    return left


def _identities(record: PastRecord) -> list[Hashable]:
    """Return an event's title with its start, and with its day: a cancelled one often has no time."""
    fields = record.events
    if fields is None:
        return [None]
    title = title_of(record.values.get(fields.title or "") or "").whole
    return [(title, fields.start_of(record.values, None)), (title, record.day)]
