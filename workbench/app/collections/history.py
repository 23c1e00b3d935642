"""One of a collection's records, run by run, in each source that lists it."""

from __future__ import annotations

from workbench.app.collections.merged import Merged
from workbench.app.history.keys import UnknownKey, only_record, record_named
from workbench.app.history.timeline import Timeline, timeline, timeline_of
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport


def timelines(
    merged: Merged, key: str, job: Job, last: int | None = None
) -> tuple[str, list[tuple[RunReport, Timeline]]]:
    """Return the record's whole key, and its history in each source. One that is gone is sought in all of them."""
    found = []
    if event := record_named(merged.all_events, key):
        for entry in event.entries:
            snapshot = entry.reader.snapshot
            found.append((snapshot, timeline_of(snapshot.store, snapshot.source, entry.record, job, last)))
        return event.key, found
    for part in merged.parts.values():
        try:
            found.append((part.snapshot, timeline(part.snapshot.store, part.snapshot.source, key, job, last)))
        except UnknownKey:
            continue
    if not found:
        only_record(merged.all_events, key, merged.collection.name)  # it raises, with the keys that there are
    return found[0][1].key, found
