"""Write the newest records of one source, or of many, to one file."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from workbench.app.history.choosing import later_quarantine
from workbench.app.history.days import newest_report
from workbench.app.history.saving import formats_for, save_records, shape_of, table_of_all, write_together
from workbench.app.jobs import Job
from workbench.app.protected import Protected
from workbench.app.review.approval import approved_version
from workbench.app.runs.reports import RunReport
from workbench.app.sources.given import last_given, present_files
from workbench.exports.calendars import is_calendar
from workbench.exports.events import EventFields
from workbench.exports.records import SPREADSHEETS, check_output, write_file, write_workbook
from workbench.exports.tables import Table, empty_columns
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.texts import as_list
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

FORMATS_FOR_ALL = {"Excel workbook": ".xlsx", "Calendar": ".ics"}
_NOT_IN_A_SHEET_NAME = re.compile(r"[\[\]:*?/\\']+")
_SHEET_NAME = 31  # characters
_NAMED = 5
_SAMPLED_ROWS = 100
_FRESH = timedelta(minutes=15)


def formats_of(store: Store, source: Source) -> dict[str, str]:
    return formats_for(store.sources.rules(source.id, approved_version(source)).schema)


def fresh_run(store: Store, source: Source) -> RunReport | None:
    """The last run, if another would give the same: it is recent, and rules, files and saved pages are as they were."""
    for run in store.runs.history(source.id, 1):
        is_current = timedelta(0) <= datetime.now(UTC) - run.started_at < _FRESH
        has_shipped = run.summary.succeeded and run.summary.version == source.approved
        if is_current and has_shipped and (source.fetches or _knew_its_pages(store, source, run)):
            return newest_report(store, source) if store.members.of(source.id)[1:] else RunReport(store, source, run)
    return None


def _knew_its_pages(store: Store, source: Source, run: Run) -> bool:
    """Tell whether no saved page, file or folder has changed since. A copy may bring an older modified time along."""
    given = last_given(store, source.id)
    try:
        facts = [path.stat() for path in (*map(Path, given.paths), *present_files(given, []))]
    except OSError:
        return False
    if any(max(fact.st_mtime, fact.st_ctime) > run.started_at.timestamp() for fact in facts):
        return False
    return _knew_the_saved_pages(store, source, run)


def _knew_the_saved_pages(store: Store, source: Source, run: Run) -> bool:
    """It read just those, or else other files after the last of them was saved."""
    saved: set[int] = set()
    read: set[int] = set()
    for side in (store, store.linked):
        saved.update(entry.id for entry in side.pages.saved(source.id))
        read.update(page.page for page in side.runs.pages(run.id))
    if run.summary.of_saved_pages:
        return read == saved
    return max(saved, default=0) <= max(read, default=0)


def save_run(report: RunReport, path: Path, job: Job) -> list[str]:
    """Returns what to tell the user: first what was saved, then all that the file lacks."""
    summary = report.summary
    if summary.quarantined:
        raise WorkbenchError(f"Nothing was saved: the run was quarantined. {' '.join(summary.reasons[:2])}")
    Protected(report.store, report.files()).check(path)
    notes = _save_as_shown(report, path, job)
    if _has_relative_links(report, job):
        notes.append("Some links are relative, since their file names no address. Add the page by its address instead.")
    if summary.held:
        notes.append(f"{counted(summary.held, 'more record')} held back, and not in the file.")
    if summary.errors:
        notes.append(f"Could not be read: {summary.errors[0]}")
    return [f"Saved {counted(summary.records, 'record')} to {path}.", *notes]


def _save_as_shown(report: RunReport, path: Path, job: Job) -> list[str]:
    """Like the window's table, a spreadsheet has no column that is empty throughout."""
    if path.suffix.lower() not in SPREADSHEETS:
        return save_records(report, path, job)
    return write_file(replace(report.table(job), left_out=empty_columns(report.table(job))), path)


def _has_relative_links(report: RunReport, job: Job) -> bool:
    names = [field.name for field in report.schema.fields if field.is_link]
    for row in islice(report.table(job).rows, _SAMPLED_ROWS):
        if any(":" not in link.partition("/")[0] for name in names for link in as_list(row[name])):
            return True
    return False


def save_all(store: Store, ids: Collection[int], path: Path, job: Job) -> list[str]:
    """One calendar, or one workbook in which sources with the same fields share a sheet. Nothing is fetched.

    Returns what to tell the user: first what was saved, then all that the file lacks.
    """
    if path.suffix.lower() not in FORMATS_FOR_ALL.values():
        raise WorkbenchError(f"{path} cannot hold several sources. End its name in .xlsx or .ics.")
    Protected(store).check(path)
    check_output(path)
    reports = []
    lacking: dict[str, list[str]] = {}
    for source in store.sources.all():
        if source.id not in ids:
            continue
        report = newest_report(store, source)
        if report is None:
            lacking.setdefault("Left out, with no records yet", []).append(source.name)
            continue
        if is_calendar(path) and EventFields.of(report.schema) is None:
            lacking.setdefault("Left out, since their records are no events", []).append(source.name)
            continue
        if later_quarantine(store, source):
            lacking.setdefault("With records from before a quarantine", []).append(source.name)
        elif report.summary.held or report.summary.errors:
            lacking.setdefault("Without what their last run held back", []).append(source.name)
        reports.append(report)
    notes = [f"{why}: {_some(names)}." for why, names in lacking.items()]
    if not reports:
        raise WorkbenchError(" ".join(["Nothing was saved.", *notes]))
    notes += _write(reports, path, job)
    records = counted(sum(report.summary.records for report in reports), "record")
    return [f"Saved {records} of {counted(len(reports), 'source')} to {path}.", *notes]


def _some(names: Sequence[str]) -> str:
    text = ", ".join(names[:_NAMED])
    if len(names) > _NAMED:
        text += f" and {len(names) - _NAMED:,} more"
    return text


def _write(reports: Sequence[RunReport], path: Path, job: Job) -> list[str]:
    if is_calendar(path):
        return write_together(reports, path, job, True)
    groups: dict[object, list[RunReport]] = {}
    for report in reports:
        groups.setdefault(shape_of(report.schema), []).append(report)
    sheets: dict[str, Table] = {}
    for alike in groups.values():
        sheets[_sheet_name(alike, list(sheets))] = table_of_all(alike, path, job, True)
    write_workbook(sheets, path)
    return []


def _sheet_name(alike: Sequence[RunReport], used: Sequence[str]) -> str:
    """Excel keeps "History" for itself, and takes no account of case."""
    name = " ".join(_NOT_IN_A_SHEET_NAME.sub(" ", alike[0].source.name).split()) or "Records"
    others = ""
    if len(alike) > 1:
        others = f" and {len(alike) - 1} more"
    taken = {"history", *map(str.lower, used)}
    ending = others
    number = 1
    while (name[: _SHEET_NAME - len(ending)] + ending).lower() in taken:
        number += 1
        ending = f"{others} ({number})"
    return name[: _SHEET_NAME - len(ending)] + ending
