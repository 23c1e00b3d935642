"""A source's data by member and day. Whatever hands records out reads them through here.

Each snapshot comes as the report of its run, narrowed to it: `member`, `day`, `id` and `table` are that snapshot's.
"""

from __future__ import annotations

from dataclasses import replace
from datetime import date

from workbench.app.runs.finishing import total
from workbench.app.runs.reports import RunReport, report_of
from workbench.store.members import Member
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store


def newest_snapshots(store: Store, source: Source, as_of: date | None = None) -> list[RunReport]:
    """Return each member's newest snapshot with records, or its newest up to a day. Members that had gone have none."""
    reports = []
    for member in [store.scope.member] if store.scope else store.members.of(source.id):
        if store.scope is None and member.gone_on and member.gone_on <= (as_of or date.max):
            continue
        own = store.of(member)
        if as_of is None and (runs := own.runs.with_records(source.id, 1)):
            reports.append(RunReport(own, source, runs[0]))
        elif filed := store.members.on_day(member.id, as_of or date.max):
            reports.append(report_of(store, source, filed))
    return reports


def shipped_snapshots(store: Store, source: Source, since: int = 0) -> list[RunReport]:
    """Return the snapshot that stands for each member and day, oldest day first. Of a restated day that is the last.

    A reader that keeps up passes as `since` the highest `run.revision` that it has had, and gets only what has
    shipped or been approved after that. A member that is renamed keeps its `member_id`, and its days come again.
    """
    return [report_of(store, source, filed) for filed in store.members.standing(source.id, since)]


def days_of(store: Store, source: Source, member: Member, most: int) -> list[RunReport]:
    """Return a member's newest days, newest first. A restated day is followed by what it restates."""
    reports: list[RunReport] = []
    for filed in store.members.with_records(member, most):
        if not reports or reports[-1].day != filed.day or reports[-1].summary.restates:
            reports.append(report_of(store, source, filed))
    return reports


def last_report(store: Store, source: Source, member: Member, last: Run) -> RunReport:
    """Return the report of a member's last snapshot, whether that shipped or not."""
    return RunReport(store.of(member), source, last)


def newest_report(store: Store, source: Source, as_of: date | None = None) -> RunReport | None:
    """Return those newest snapshots as the report of one run, which goes by the last of their runs."""
    reports = newest_snapshots(store, source, as_of)
    if len(reports) < 2:
        return next(iter(reports), None)
    last = max(reports, key=lambda report: report.id)
    version = max(report.summary.version for report in reports)
    summary = last.summary.model_copy(update={"version": version, "errors": (), "news": ()})
    summary = total(summary, [(report.member, report.summary) for report in reports])
    return RunReport(store.whole, source, replace(last.run, summary=summary, past=None), parts=tuple(reports))
