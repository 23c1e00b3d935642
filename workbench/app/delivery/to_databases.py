"""Write a target that is a database table, with the records of every day that it lacks."""

from __future__ import annotations

from collections.abc import Mapping

from sqlalchemy import Connection

from workbench.app.delivery.passwords import passwords_of
from workbench.app.history.days import shipped_snapshots
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.exports.databases.day_tables import DayTable, connected
from workbench.runtime.documents.text import counted
from workbench.store.sources import Source
from workbench.store.store import Store
from workbench.store.targets import Target


def claim_table(store: Store, source: Source, address: str, table: str, passwords: Mapping[str, str]) -> None:
    """Make a table ready for a source, or raise an error that says why that cannot be done."""
    with connected(address, passwords) as connection:
        _claimed(store, source, connection, table)


def _claimed(store: Store, source: Source, connection: Connection, name: str) -> tuple[DayTable, int]:
    """Return the source's part of a table, and the revision that it has reached."""
    token = store.targets.store_token()
    living = {f"{token}/{id}" for id in store.sources.ids()}
    members = {str(member.id): member.name or source.name for member in store.members.of(source.id)}
    table = DayTable(connection, name, source.name, f"{token}/{source.id}")
    return table, table.claim(members, lambda owner: owner.startswith(f"{token}/") and owner not in living)


def write_days(store: Store, target: Target, job: Job, recounts: bool) -> str:
    """Write the days that the table lacks, and say how many. If it `recounts`, also those that have lost rows."""
    assert target.source and target.table
    source = store.sources.get(target.source)
    with connected(target.address, passwords_of(target)) as connection:
        table, reached = _claimed(store, source, connection, target.table)
        since = min(reached, target.revision)  # either of the two may have been restored from a backup
        owed = shipped_snapshots(store, source, 0 if recounts else since)
        if recounts:
            counts = table.counts()
            owed = [report for report in owed if report.run.revision > since or _is_miscounted(report, counts)]
        owed.sort(key=lambda report: report.run.revision)
        records = 0
        for number, report in enumerate(owed):
            job.step(f"Delivering to {target}", number, len(owed))
            following = owed[number + 1 : number + 2]
            since = max(since, following[0].run.revision - 1 if following else report.run.revision)
            records += table.replace(report.member, report.day, report.table(job), since)
            store.targets.reached(target.id, since)
    if not owed:
        return f"{target} is up to date."
    days = counted(len({report.day for report in owed}), "day")
    return f"{target} has had {counted(records, 'record')} of {days}."


def _is_miscounted(report: RunReport, counts: Mapping[tuple[str, object], int]) -> bool:
    return counts.get((report.member, report.day), 0) != report.summary.records
