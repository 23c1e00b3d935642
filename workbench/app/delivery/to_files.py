"""Write a target that is a file, with the newest records."""

from __future__ import annotations

from pathlib import Path

from workbench.app.collections.merged import newest_merged
from workbench.app.collections.saving import save_merged
from workbench.app.delivery.subjects import sources_of
from workbench.app.history.days import newest_report
from workbench.app.history.newest import save_all
from workbench.app.history.saving import save_records
from workbench.app.jobs import Job
from workbench.app.protected import Protected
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
    report = newest_report(store, store.sources.get(subject.source))
    if report is None:
        return NO_RECORDS
    notes = save_records(report, path, job)
    return " ".join([f"Saved {counted(report.summary.records, 'record')} to {path}.", *notes])
