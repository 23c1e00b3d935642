"""Where a record came from: its run, each value's rule, who approved those, and the file that was read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from workbench.app.collections.changes import merged_after
from workbench.app.collections.merged import newest_merged
from workbench.app.history.choosing import run_with_records
from workbench.app.history.days import newest_snapshots
from workbench.app.history.keys import (
    AmbiguousKey,
    UnknownKey,
    advice_on_keys,
    keys_like,
    listed_keys,
    only_record,
    record_named,
)
from workbench.app.history.shipped import Shipped, shipped_by
from workbench.app.history.snapshots import PastRecord
from workbench.app.jobs import Job
from workbench.app.protected import Protected
from workbench.app.runs.reports import RunReport
from workbench.app.sources.secrets import hiding_keys
from workbench.exports.files import whole_file
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.showings import expanded
from workbench.store.pages import Original
from workbench.store.sources import Version
from workbench.store.store import Store

_RUNS_BACK = 10  # as long as a record that is held back keeps its last values


@dataclass(frozen=True)
class ValueOrigin:
    field: str
    value: str
    rule: str
    page: str  # the record's own, or the one that it links to
    sha256: str | None


@dataclass(frozen=True)
class RecordOrigin:
    key: str
    snapshot: RunReport
    version: Version
    page: str
    file_name: str
    original: Original
    values: list[ValueOrigin]

    @property
    def approval(self) -> str:
        version = self.version
        if version.approval:
            return f"Approved by {version.approval.analyst}, {version.approval.at.astimezone():%Y-%m-%d %H:%M}"
        if self.snapshot.store.runs.awaits_approval(self.snapshot.source.id, version.number):
            return "An automatic repair, which nobody has approved yet"
        return "Approved before the workbench kept names"

    def lines(self) -> list[tuple[str, str]]:
        """Return each fact with its label."""
        snapshot, version, original = self.snapshot, self.version, self.original
        run = f"{snapshot.id}, started {snapshot.when}{', confirmed' if snapshot.run.confirmed else ''}"
        sha256 = original.sha256 or "Not known: the file came before the workbench kept originals"
        if original.sha256 and original.content is None:
            sha256 += " (the file itself is no longer kept)"
        return [
            ("Record", self.key),
            ("Of", f"{snapshot.member}, {snapshot.day}"),
            ("Run", run),
            ("Rules", f"Version {version.number}, by {version.proposer}: {version.note}"),
            ("Approval", self.approval),
            ("Read from", self.page),
            ("SHA-256", sha256),
        ]

    def facts(self) -> dict[str, object]:
        snapshot, approval = self.snapshot, self.version.approval
        return {
            "key": self.key,
            "source": snapshot.source.name,
            "member": snapshot.member,
            "day": snapshot.day.isoformat(),
            "run": snapshot.id,
            "run_at": snapshot.run_at,
            "version": self.version.number,
            "automatic": self.version.automatic,
            "approved_by": approval and approval.analyst,
            "approved_at": approval and approval.at.isoformat(timespec="seconds"),
            "page": self.page,
            "sha256": self.original.sha256,
            "is_kept": self.original.content is not None,
            "values": [vars(value) for value in self.values],
        }

    def save_original(self, path: Path) -> str:
        """Write the file that was read, byte for byte, and say so."""
        if self.original.content is None:
            raise WorkbenchError(f"The store does not have the bytes of {self.page}: they were pruned, or never kept.")
        Protected(self.snapshot.store.whole, self.snapshot.files()).check(path)
        with whole_file(path) as partial:
            partial.write_bytes(self.original.content)
        return f"Saved the original of {self.page} to {path}."


def origins_named(
    store: Store, name: str, key: str, job: Job, member: str | None, run: int | None, as_of: date | None
) -> list[RecordOrigin]:
    """Return the origin of a source's record, or of each listing that a collection's record was merged from."""
    if collection := store.collections.find(name):
        if run is None:
            merged = newest_merged(store, collection, job, as_of)
        else:
            merged = merged_after(store, collection, run, job)
        entries = only_record(merged.all_events, key, name).entries
        return [origin_of(entry.reader.snapshot, entry.record, job) for entry in entries if not entry.is_withdrawn]
    source = store.sources.named(name)
    snapshots = (
        newest_snapshots(store, source, as_of) if run is None else run_with_records(store, source, run).snapshots()
    )
    return [_named([snapshot for snapshot in snapshots if member in (None, snapshot.member)], key, name, job)]


def _named(snapshots: Sequence[RunReport], key: str, name: str, job: Job) -> RecordOrigin:
    found = []
    every: list[PastRecord] = []
    for snapshot in snapshots:
        shipped = shipped_by(snapshot, job)
        every += shipped.records
        if record := record_named(shipped.records, key):
            found.append((snapshot, shipped, shipped.records.index(record)))
    if not every:
        raise WorkbenchError(f"{name} has shipped no such records. Check the member, day or run.")
    if not found:
        raise UnknownKey(f'{name} has no record "{key}". {advice_on_keys(keys_like(every, key), every)}')
    if len(found) > 1:
        places = listed_keys([f"{snapshot.member}, {snapshot.day}" for snapshot, _, _ in found])
        raise AmbiguousKey(f'"{key}" is in {len(found):,} snapshots. Choose one with --member or --as-of:{places}')
    return _origin(*found[0])


def origin_of(report: RunReport, record: PastRecord, job: Job) -> RecordOrigin:
    """Return the origin of a record as a run has it, or as it last shipped before."""
    return _origin(*_shipping(report, record, job))


def _shipping(report: RunReport, record: PastRecord, job: Job) -> tuple[RunReport, Shipped, int]:
    """Return the snapshot in which a record last shipped, all that shipped in it, and the record's number there."""
    earlier = report.store.runs.with_records(report.source.id, _RUNS_BACK, report.id)
    for run in (report.run, *earlier):
        for snapshot in RunReport(report.store, report.source, run).snapshots():
            shipped = shipped_by(snapshot, job)
            for number, other in enumerate(shipped.records):
                if other.place == record.place and list(other.values.values()) == list(record.values.values()):
                    return snapshot, shipped, number
    raise WorkbenchError(f"{record.key} did not ship in the run of {report.when}. Choose the run in which it did.")


def row_of(report: RunReport, record: PastRecord, job: Job) -> tuple[int, int]:
    """Return the page on which a run read a record, and the number of its row there."""
    snapshot, shipped, number = _shipping(report, record, job)
    id, schema = shipped.origins[number].page_id, snapshot.schema
    read = shipped.records[number].read
    for page in snapshot.store.runs.pages(snapshot.id):
        for row, values in enumerate(page.reading.records if page.page == id else ()):
            if any(one.items() <= read.items() for one in expanded(schema, values)):
                return id, row
    return id, 0


def _origin(snapshot: RunReport, shipped: Shipped, number: int) -> RecordOrigin:
    store = snapshot.store
    hidden = hiding_keys(store, snapshot.source, [snapshot.id])
    own = shipped.origins[number]
    places = {field.name: shipped.origin(number, field) for field in shipped.fields}
    originals = {id: store.pages.original(id) for id in {own.page_id, *(place.page_id for place in places.values())}}
    values = []
    for field in shipped.fields:
        place = places[field.name]
        value, rule = hidden(shipped.text(number, field)), shipped.rule(number, field)
        values.append(ValueOrigin(field.name, value, rule, hidden(place.page), originals[place.page_id].sha256))
    [version] = [one for one in store.sources.versions(snapshot.source.id) if one.number == own.version]
    page = hidden(own.page)
    file_name = page.partition("?")[0].replace("\\", "/").rpartition("/")[2]
    key = hidden(shipped.records[number].key)
    return RecordOrigin(key, snapshot, version, page, file_name, originals[own.page_id], values)
