"""A collection's calendar, in which an event keeps its UID though it moves, or another source comes to list it."""

from __future__ import annotations

import hashlib
import json
import uuid
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from workbench.app.collections.events import EVENT_FIELDS, Entry, Event
from workbench.app.collections.merged import Merged
from workbench.app.collections.parts import parts_after
from workbench.app.collections.titles import title_of
from workbench.app.history.snapshots import PastRecord
from workbench.exports.tables import Row, Table
from workbench.runtime.errors import WorkbenchError
from workbench.store.collections import CalendarEntry, CollectionCalendar

_GRACE = timedelta(days=60)  # an absent event is remembered until this long after its day


def calendar_table(merged: Merged) -> Table:
    """Return the collection's events with their UIDs, and remember those for the next calendar."""
    table = merged.table()
    if not merged.has_events:
        return table
    collections, id = merged.store.collections, merged.collection.id
    written = collections.calendar(id)
    fields = [field for field in table.schema.fields if field in EVENT_FIELDS or not field.value_type.is_temporal]
    earlier = _earlier_entries(merged, written)
    taken = {entry.uid for entry in earlier.values()}
    entries = {}
    rows = []
    for event in merged.events:
        row = event.row()
        if event.day:
            entry = _entry(merged, event, row, earlier.get(event), taken)
            names = [_name(event), *(_listing_name(listing, listing.record) for listing in event.entries)]
            entries.update(dict.fromkeys(names, entry))
            row |= {"_uid": entry.uid, "_sequence": entry.sequence, "_url": _own_page(event)}
        rows.append(row)
    run = max((part.snapshot.id for part in merged.parts.values()), default=0)
    now = CollectionCalendar(run=run, entries=_absent(merged, written, taken) | entries)
    if run >= written.run and now != written:
        with suppress(WorkbenchError):  # a store that is read-only still gives its records
            collections.set_calendar(id, now)
    return replace(table, schema=table.schema.model_copy(update={"fields": tuple(fields)}), rows=rows)


def _name(event: Event) -> str:
    """Return what an event is known by when none of its listings was in the last calendar."""
    return _digest([title_of(event.values["title"] or "").whole, event.values["start"][:16], event.venue_key])


def _listing_name(listing: Entry, record: PastRecord) -> str:
    return f"{listing.reader.snapshot.member_id} {listing.reader.part.past.digest(record)}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def _own_page(event: Event) -> str | None:
    """Return the page of an event that has one to itself."""
    return next((entry.page for entry in event.entries if not entry.record.schema.is_listing), None)


def _earlier_entries(merged: Merged, written: CollectionCalendar) -> dict[Event, CalendarEntry]:
    """Return what each event was in an earlier calendar. Of two that were one, the earlier source's keeps its UID."""
    if not written.entries:
        return {}
    was: dict[PastRecord, PastRecord] = {}
    for member, part in parts_after(merged.store, merged.collection, written.run, merged.parts).items():
        if member in merged.parts:
            was |= merged.parts[member].earlier_records(part)
    dated = [event for event in merged.events if event.day]
    listings = [(event, entry) for event in dated for entry in event.entries if entry.record in was]
    ranks = {id: rank for rank, id in enumerate(merged.collection.sources)}
    listings.sort(key=lambda pair: ranks[pair[1].reader.snapshot.source.id])
    claims = [(event, _listing_name(entry, was[entry.record])) for event, entry in listings]
    claims += [(event, _name(event)) for event in dated]
    earlier: dict[Event, CalendarEntry] = {}
    taken = set()
    for event, name in claims:
        entry = written.entries.get(name)
        if entry and event not in earlier and entry.uid not in taken:
            earlier[event] = entry
            taken.add(entry.uid)
    return earlier


def _entry(merged: Merged, event: Event, row: Row, earlier: CalendarEntry | None, taken: set[str]) -> CalendarEntry:
    assert event.day
    digest = _digest({name: row[name] for name in event.values if row[name] is not None})
    if earlier:
        sequence = earlier.sequence + (digest != earlier.digest)
        return CalendarEntry(uid=earlier.uid, sequence=sequence, digest=digest, day=event.day)
    uid = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{merged.collection.name} {_name(event)}"))
    while uid in taken:
        uid = str(uuid.uuid5(uuid.NAMESPACE_URL, uid))
    taken.add(uid)
    return CalendarEntry(uid=uid, sequence=0, digest=digest, day=event.day)


def _absent(merged: Merged, written: CollectionCalendar, present: set[str]) -> dict[str, CalendarEntry]:
    """Return the earlier entries that this calendar lacks, less those that are long over."""
    today = max((part.snapshot.day for part in merged.parts.values()), default=date.min + _GRACE)
    awaited = today - _GRACE
    return {name: entry for name, entry in written.entries.items() if entry.uid not in present and entry.day >= awaited}
