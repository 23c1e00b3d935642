"""Write a target that is a file, with the newest records."""

from __future__ import annotations

from pathlib import Path

from workbench.app.collections.merged import newest_merged
from workbench.app.collections.saving import save_merged
from workbench.app.delivery.subjects import sources_of
from workbench.app.history.days import newest_snapshots, table_of
from workbench.app.history.newest import save_all
from workbench.app.history.saving import save_records
from workbench.app.jobs import Job
from workbench.app.protected import Protected
from workbench.exports.calendars import is_calendar
from workbench.exports.records import write_file
from workbench.runtime.documents.text import counted
from workbench.store.store import Store
from workbench.store.targets import Target

NO_RECORDS = "There are no records yet. The first run will deliver them."


def write_newest(store: Store, target: Target, protected: Protected, job: Job) -> str:
    """Replace the file whole, and say what it now holds."""
    path = Path(target.address)
    protected.check(path)
    subject = target.subject
    if not store.targets.last_revision(sources_of(store, subject)):
        return NO_RECORDS
    if subject.collection:
        return " ".join(save_merged(newest_merged(store, store.collections.get(subject.collection), job), path))
    if subject.source is None:
        return " ".join(save_all(store, store.sources.ids(), path, job))
    reports = newest_snapshots(store, store.sources.get(subject.source))
    if not reports:
        return NO_RECORDS
    if is_calendar(path):
        notes = save_records(reports[0], path, job)
    else:
        notes = write_file(table_of(reports, job), path)
    records = counted(sum(report.summary.records for report in reports), "record")
    return " ".join([f"Saved {records} to {path}.", *notes])
