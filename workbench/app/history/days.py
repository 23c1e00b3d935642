"""A source's data by member and day. Whatever hands records out reads them through here.

Each snapshot comes as the report of its run, narrowed to it: `member`, `day`, `id` and `table` are that snapshot's.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport, report_of
from workbench.exports.tables import Row, Table
from workbench.runtime.rules.schema import Schema
from workbench.store.sources import Source
from workbench.store.store import Store


def newest_snapshots(store: Store, source: Source, as_of: date | None = None) -> list[RunReport]:
    """Return each member's newest snapshot with records, or its newest up to a day. Members that had gone have none."""
    reports = []
    for member in store.members.of(source.id):
        if member.gone_on and member.gone_on <= (as_of or date.max):
            continue
        own = store.of(member)
        if as_of is None:
            reports += [RunReport(own, source, run) for run in own.runs.with_records(source.id, 1)]
        elif filed := store.members.on_day(member.id, as_of):
            reports.append(report_of(store, source, filed))
    return reports


def shipped_snapshots(store: Store, source: Source, since: int = 0) -> list[RunReport]:
    """Return the snapshot that stands for each member and day, oldest day first. Of a restated day that is the last.

    A reader that keeps up passes as `since` the highest `run.revision` that it has had, and gets only what has
    shipped or been approved after that. A member that is renamed keeps its `member_id`, and its days come again.
    """
    return [report_of(store, source, filed) for filed in store.members.standing(source.id, since)]


def table_of(reports: Sequence[RunReport], job: Job, typed: bool = True) -> Table:
    """Return snapshots of one source as one table, with the fields of the newest rules among theirs."""
    newest = max(reports, key=lambda report: report.summary.version)
    tables = [report.table(job, typed) for report in reports]
    whole = tables[reports.index(newest)]
    extras = tuple(dict.fromkeys(name for table in (whole, *tables) for name in table.extras))
    return replace(whole, rows=(row for table in tables for row in _rows_under(whole.schema, table)), extras=extras)


def _rows_under(schema: Schema, table: Table) -> Iterator[Row]:
    """Yield a table's rows under other rules' names. A field that it lacked, or had in another type, is blank."""
    if table.schema == schema:
        yield from table.rows
        return
    own = {(field.id, field.type, field.many): field.name for field in table.schema.fields}
    names = {field.name: own.get((field.id, field.type, field.many)) for field in schema.fields}
    for row in table.rows:
        values = {name: old and row[old] for name, old in names.items()}
        yield values | {name: row[name] for name in table.extras if name in row}
