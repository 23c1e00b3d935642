"""Write a target that is a database table, with the records of every day that it lacks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection

from workbench.app.delivery.passwords import passwords_of
from workbench.app.delivery.subjects import Subject, all_subjects, name_of, sources_of
from workbench.app.history.days import newest_snapshots, shipped_snapshots
from workbench.app.jobs import Job
from workbench.exports.databases.day_tables import DayTable, connected
from workbench.exports.tables import Table
from workbench.runtime.documents.text import counted
from workbench.store.store import Store
from workbench.store.targets import Target

Counts = Mapping[tuple[str, object], int]  # of a table's records, by member and day


@dataclass(frozen=True)
class _Owed:
    member: str | None  # None for a collection's day, which is replaced with all its members
    day: date
    table: Table
    revision: int  # that the target has reached once it has this


def claim_table(store: Store, subject: Subject, address: str, table: str, passwords: Mapping[str, str]) -> None:
    """Make a table ready for these records, or raise an error that says why that cannot be done."""
    with connected(address, passwords) as connection:
        _claimed(store, subject, connection, table)


def _claimed(store: Store, subject: Subject, connection: Connection, table_name: str) -> tuple[DayTable, int]:
    """Return the subject's part of a table, and the revision that it has reached."""
    token = store.targets.store_token()

    def owner(one: Subject) -> str:
        return f"{token} collection {one.collection}" if one.collection else f"{token} source {one.source}"

    def is_gone(other: str) -> bool:
        return other.startswith(token) and other not in map(owner, all_subjects(store))

    name = name_of(store, subject)
    members = store.members.of(subject.source) if subject.source else []
    table = DayTable(connection, table_name, name, owner(subject))
    return table, table.claim({str(member.id): member.name or name for member in members}, is_gone)


def write_days(store: Store, target: Target, job: Job, recounts: bool) -> str:
    """Write the days that the table lacks, and say how many. If it `recounts`, also those that have lost rows."""
    assert target.table
    subject = target.subject
    records = 0
    days = set()
    with connected(target.address, passwords_of(target)) as connection:
        table, reached = _claimed(store, subject, connection, target.table)
        since = min(reached, target.revision)  # either of the two may have been restored from a backup
        if subject.source:
            lacking = _days_of_source(store, subject.source, since, table.counts() if recounts else None, job)
        else:
            lacking = _days_of_collection(store, subject, 0 if recounts else since, job)
        for owed in lacking:
            job.step(f"Delivering {owed.day} to {target}")
            records += table.replace(owed.member, owed.day, owed.table, owed.revision)
            store.targets.reached(target.id, owed.revision)
            days.add(owed.day)
    if not days:
        return f"{target} is up to date."
    return f"Delivered {counted(records, 'record')} of {counted(len(days), 'day')} to {target}."


def _days_of_source(store: Store, source: int, since: int, counts: Counts | None, job: Job) -> Iterator[_Owed]:
    """Yield the snapshots that were written after a revision, and those that differ from the `counts`."""
    reports = []
    for report in shipped_snapshots(store, store.sources.get(source), since if counts is None else 0):
        if report.run.revision > since or (counts or {}).get((report.member, report.day), 0) != report.summary.records:
            reports.append(report)
    reports.sort(key=lambda report: report.run.revision)
    for number, report in enumerate(reports, 1):
        is_shared = number < len(reports) and reports[number].run.revision == report.run.revision
        since = max(since, report.run.revision - is_shared)  # a revision counts once all its snapshots are there
        yield _Owed(report.member, report.day, report.table(job), since)


def _days_of_collection(store: Store, subject: Subject, since: int, job: Job) -> Iterator[_Owed]:
    """Yield the collection as of each day on which a source has news, and as of its newest day."""
    from workbench.app.collections.merged import newest_merged  # slow to import

    assert subject.collection
    collection = store.collections.get(subject.collection)
    revision = store.targets.last_revision(collection.sources)
    days: set[date] = set()
    newest: set[date] = set()
    for source in map(store.sources.get, sources_of(store, subject)):
        days.update(report.day for report in shipped_snapshots(store, source, since))
        newest.update(report.day for report in newest_snapshots(store, source))
    if not newest:
        return
    today = max(newest | days)
    for day in sorted(days - {today}):
        yield _Owed(None, day, newest_merged(store, collection, job, day).table(), since)
    yield _Owed(None, today, newest_merged(store, collection, job).table(), revision)
