"""Write the records of one run, or of several sources' runs, to one file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.app.history.calendar_events import calendar_table
from workbench.app.history.days import newest_report
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport, delivering
from workbench.app.runs.shipping import output_for
from workbench.exports.calendars import check_typed, event_fields, is_calendar, write_calendar
from workbench.exports.events import EventFields
from workbench.exports.records import FORMATS, check_output, write_file
from workbench.exports.tables import Row, Table
from workbench.exports.uniting import united_table
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.rows import as_shipped
from workbench.store.sources import Source
from workbench.store.store import Store

_Shape = frozenset[tuple[str, str, bool]]


def formats_for(schema: Schema) -> dict[str, str]:
    """The suffix of each format that such records can be saved in, by its name."""
    has_events = EventFields.of(schema) is not None
    return {name: suffix for name, suffix in FORMATS.items() if has_events or suffix != ".ics"}


def check_format(store: Store, source: Source, path: Path) -> None:
    """Say before a run that its records could not be written in that format."""
    if is_calendar(path) and source.approved:
        event_fields(store.sources.rules(source.id, source.approved).schema)


def save_records(report: RunReport, path: Path, job: Job, typed: bool = True) -> list[str]:
    """Returns what to tell the user about the file."""
    check_output(path)
    return write_file(_table(report, path, job, typed), path)


def _table(report: RunReport, path: Path, job: Job, typed: bool) -> Table:
    if not is_calendar(path):
        return report.table(job, typed)
    check_typed(typed)
    return calendar_table(report, job)


def shared_files(store: Store, path: Path) -> dict[Path, list[Source]]:
    """Return the approved sources by the file that they share.

    The oldest source's file is `path` itself, so that a new source with other fields moves nobody's records.
    """
    groups: dict[_Shape, list[Source]] = {}
    for source in sorted(store.sources.all(), key=lambda source: source.id):
        if not source.approved:
            continue
        schema = store.sources.rules(source.id, source.approved).schema
        if not is_calendar(path) or EventFields.of(schema):
            groups.setdefault(shape_of(schema), []).append(source)
    files: dict[Path, list[Source]] = {}
    for sources in groups.values():
        target = output_for(path, sources[0]) if files else path
        files[target] = sources
    return files


def shape_of(schema: Schema) -> _Shape:
    """Return what the sources of one table have in common. Events go together, whatever their fields."""
    if EventFields.of(schema):
        return frozenset()
    return frozenset((field.name, field.type, field.many) for field in as_shipped(schema).fields)


def save_together(
    store: Store,
    sources: Sequence[Source],
    fresh: Sequence[RunReport],
    path: Path,
    job: Job,
    typed: bool,
    check: Callable[[Path], None],
) -> list[str]:
    """One file of `sources`, of whose runs `fresh` are today's. If it cannot be written, those have failed.

    A source that shipped nothing today keeps its last records there, as it would in a file of its own.
    `check` may refuse the path.
    """
    ids = {source.id for source in sources}
    shipped = {report.source.id: report for report in fresh if report.source.id in ids and report.summary.succeeded}
    if not shipped:
        return []
    notes = []
    reports = []
    shape = shape_of(next(iter(shipped.values())).schema)
    for source in sources:
        report = _last_records(store, source, shape) or shipped.get(source.id)
        if report is None:
            notes.append(f"{path} has no records of {source.name}, which shipped none.")
            continue
        if source.id not in shipped:
            notes.append(f"{path} keeps the records of {source.name} from run {report.id}: it shipped no newer ones.")
        reports.append(report)
    with delivering(list(shipped.values())):
        check(path)
        return notes + write_together(reports, path, job, typed)


def _last_records(store: Store, source: Source, shape: _Shape) -> RunReport | None:
    """None if its fields have changed since, so that they no longer fit the file."""
    report = newest_report(store, source)
    return report if report and shape_of(report.schema) == shape else None


def write_together(reports: Sequence[RunReport], path: Path, job: Job, typed: bool) -> list[str]:
    if is_calendar(path):
        return write_calendar(_tables(reports, path, job, typed), path)
    return write_file(table_of_all(reports, path, job, typed), path)


def table_of_all(reports: Sequence[RunReport], path: Path, job: Job, typed: bool) -> Table:
    """Return the records of several sources with all their fields, each with its `_source`."""
    return united_table([replace(one, extras=("_source", *one.extras)) for one in _tables(reports, path, job, typed)])


def _tables(reports: Sequence[RunReport], path: Path, job: Job, typed: bool) -> list[Table]:
    tables = []
    for report in reports:
        table = _table(report, path, job, typed)
        tables.append(replace(table, rows=with_source(table, report.source)))
    return tables


def with_source(table: Table, source: Source) -> Iterator[Row]:
    for row in table.rows:
        yield row | {"_source": source.name}
