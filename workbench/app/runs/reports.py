"""A finished run: what to say about it, its records, and getting them out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice

from workbench.app.history.edited import EDITED, RunEdits
from workbench.app.history.placing import START, Placing, zone_name_of
from workbench.app.jobs import Job
from workbench.app.runs import releasing
from workbench.app.runs.shipping import distinct_rows, one_table
from workbench.app.runs.staleness import stale_sentence
from workbench.exports.tables import Row, Table
from workbench.runtime.checks.problems import Basis, Kind, Problem
from workbench.runtime.checks.rows import LeftOut
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.rows import as_shipped
from workbench.runtime.shipping.source_keys import SourceKeys
from workbench.store.members import Filed
from workbench.store.models import Summary
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class RunReport:
    """A whole run; or with the store of one member, that member's snapshot in it."""

    store: Store
    source: Source
    run: Run
    notes: tuple[str, ...] = ()  # on which pages were read; they are told once, and not stored
    parts: tuple[RunReport, ...] = ()  # its snapshots, if those are of several runs

    @property
    def id(self) -> int:
        return self.run.id

    @property
    def summary(self) -> Summary:
        return self.run.summary

    @property
    def member(self) -> str:
        """The name of a snapshot's member, as its records carry it."""
        assert self.store.scope
        return self.store.scope.member.name or self.source.name

    @property
    def label(self) -> str:
        """What tells a snapshot from the others of its run: its member, and its day if it is not the newest."""
        name = self.store.member.name if self.store.member else ""
        return " ".join(filter(None, (name, str(self.day) if self.run.past or not name else "")))

    @property
    def member_id(self) -> int:
        assert self.store.scope
        return self.store.scope.member.id

    @property
    def day(self) -> date:
        """The day that a snapshot belongs to."""
        assert self.run.day
        return self.run.day

    def snapshots(self) -> list[RunReport]:
        """Return a report of each snapshot in it, whether that shipped or not."""
        if self.store.scope:
            return [self]
        if self.parts:
            return list(self.parts)
        return [report_of(self.store, self.source, filed) for filed in self.store.members.in_run(self.id)]

    @property
    def schema(self) -> Schema:
        return self.store.sources.rules(self.source.id, self.summary.version).schema

    @property
    def run_at(self) -> str:
        """When it started, as its records carry it."""
        return self.run.started_at.isoformat(timespec="seconds")

    @property
    def when(self) -> str:
        return self.run.when

    @property
    def changes(self) -> str:
        if self.summary.quarantined:
            return "nothing shipped"
        if not self.summary.succeeded:
            return self.summary.reasons[0]
        return f"{self.summary.added:,} added, {self.summary.changed:,} changed, {self.summary.gone:,} gone"

    @property
    def sentence(self) -> str:
        summary = self.summary
        pages = counted(summary.pages, "page")
        if summary.linked_pages:
            pages += f" and {counted(summary.linked_pages, 'linked page')}"
        if not summary.succeeded:
            if not summary.pages:
                return f"{summary.status}. No page was read, and nothing was shipped."
            return f"{summary.status}. Nothing was shipped from {pages}."
        status: str = summary.status
        if status == "healed":
            status += f", as version {summary.version}"
        text = f"{status}. {counted(summary.records, 'record')} from {pages} ({self.changes})."
        if self.store.scope is None and not self.parts and len(snapshots := self.store.members.in_run(self.id)) > 1:
            text += _shipped_of(self.store, self.source, snapshots)
        unread = len(summary.errors) - len(summary.stops)
        notes = {"held back": summary.held, "repaired": summary.repaired, "could not be read": unread}
        for what, count in notes.items():
            if count:
                text += f" {count:,} {what}."
        if summary.stops:
            text += " The list was not read to its end."
        if summary.left_out:
            text += f" {counted(summary.left_out, 'row')} left out."
        if summary.pace and summary.stale:
            text += f" Stale: {stale_sentence(summary.pace)}"
        return text

    def figures(self) -> dict[str, object]:
        return self.run.figures()

    def facts(self) -> dict[str, object]:
        return self.run.facts()

    def files(self) -> list[str]:
        """Return the paths of the files that it read."""
        runs = dict.fromkeys(part.id for part in self.parts or [self])
        return [str(file) for run in runs for file in self.store.pages.files_of_run(run).values()]

    def held(self) -> Iterator[tuple[str, Problem]]:
        """Each open problem, with where its page was read from."""
        for page in self.store.runs.pages(self.id, held_only=True):
            for problem in page.open_problems:
                yield page.origin, problem

    def left_out(self) -> Iterator[tuple[str, LeftOut]]:
        """Each row that was found to be no record, with where its page was read from."""
        if not self.summary.left_out:
            return
        for page in self.store.runs.pages(self.id):
            for row in page.reading.left_out:
                yield page.origin, row

    def keys(self) -> SourceKeys:
        """Return what takes the keys of the run's addresses out of its records."""
        rules = self.store.sources.rules(self.source.id, self.summary.version)
        return SourceKeys(rules, {at for part in self.parts or [self] for at in self.store.whole.runs.origins(part.id)})

    @property
    def time_zone(self) -> str | None:
        return zone_name_of(self.store, self.source, self.store.sources.rules(self.source.id, self.summary.version))

    def placing(self) -> Placing:
        return Placing.of(self.store, self.source, self.store.sources.rules(self.source.id, self.summary.version))

    def table(self, job: Job, typed: bool = True) -> Table:
        """What the run shipped, streamed from the store."""
        if self.parts:
            newest = max(self.parts, key=lambda part: part.summary.version)
            return one_table(newest.table(job, typed), [part.table(job, typed) for part in self.parts])
        rules = self.store.sources.rules(self.source.id, self.summary.version)
        extras = ["_page", "_version"]
        if self.summary.repaired:
            extras.append("_repaired")
        extras += ["_run_at", "_member", "_run"]
        if typed and self.placing().gives_starts:
            extras.append(START)
        if typed and RunEdits(self.store, self.source, self.id):
            extras.append(EDITED)
        rows = chain.from_iterable(snapshot._rows(job, typed) for snapshot in self.snapshots())
        return Table(as_shipped(rules.schema), rows, tuple(extras), typed, self.time_zone)

    def _rows(self, job: Job, typed: bool) -> Iterator[Row]:
        """Yield one snapshot's records. Every record that leaves the store passes here."""
        if self.summary.quarantined:
            return
        facts = {"_run_at": self.run_at, "_member": self.member, "_run": self.id}
        keys = self.keys()
        schema = self.schema
        edits = RunEdits(self.store, self.source, self.id)
        placing = self.placing()
        for number, (page, row) in enumerate(distinct_rows(schema, self.store.runs.pages(self.id), typed)):
            job.step("Writing records", number, self.summary.records)
            if typed:
                edited = edits.values_for(schema, row, page.place)
                row = placing.placed(row | edited | {EDITED: list(edited)} if edited else row)
            yield keys.out_of_row(row) | facts

    def fail(self, reason: str) -> None:
        with self.store.transaction():
            for report in (self, *self.snapshots()):
                if report is self or not report.summary.quarantined:
                    failed = {"status": "failed", "reasons": (reason, *report.summary.reasons)}
                    report.store.runs.finish(self.id, report.summary.model_copy(update=failed))
                    report.store.runs.set_usual(self.id, None)

    @property
    def lacks_a_page(self) -> bool:
        """Whether the site gave a cut-off page or a notice, which no correction mends."""
        return any(problem.kind.basis is Basis.NO_PAGE for _, problem in islice(self.held(), 1))

    @property
    def may_be_anothers(self) -> bool:
        """Whether it is held as another member's list."""
        return any(problem.kind is Kind.OTHER_MEMBER for _, problem in islice(self.held(), 1))

    @property
    def whole_note(self) -> str:
        """Why a few doubtful rows kept all the others back."""
        for page in self.store.runs.pages(self.id, held_only=True):
            rows = {problem.row for problem in page.open_problems}
            if page.whole and rows and None not in rows and len(rows) < len(page.reading.records):
                return "This list is whole, so it ships all its rows or none."
        return ""

    @property
    def can_be_released(self) -> bool:
        """Return whether confirming it ships records that it holds back."""
        return any(releasing.can_be_released(one.store, one.run) for one in self.snapshots())

    @property
    def is_only_unusual(self) -> bool:
        """Return whether it holds back records that were read without a doubt."""
        return any(releasing.is_only_unusual(one.store, one.run) for one in self.snapshots())

    def confirm(self, job: Job) -> releasing.Confirmation:
        return releasing.confirm(self.store, self.source, self.id, job)


def _shipped_of(store: Store, source: Source, snapshots: Sequence[Filed]) -> str:
    shipped = sum(not report_of(store, source, filed).summary.quarantined for filed in snapshots)
    what = "members" if len({filed.member.id for filed in snapshots}) == len(snapshots) else "snapshots"
    return f" {shipped:,} of {len(snapshots):,} {what} shipped."


def report_of(store: Store, source: Source, filed: Filed) -> RunReport:
    """Return the report of one snapshot."""
    own = store.at(filed)
    run = own.run_log.get(source.id, filed.run)
    assert run is not None
    return RunReport(own, source, run)


def quarantined_snapshot(store: Store, source: Source) -> RunReport | None:
    """Return the snapshot that a source's quarantine is about, or else its run."""
    held = source.quarantine
    if held is None:
        return None
    own = next((store.of(member) for member in store.members.of(source.id) if member.id == held.member), store.whole)
    run = own.runs.get(source.id, held.run)
    return RunReport(own, source, run) if run else None


@contextmanager
def delivering(reports: Sequence[RunReport]) -> Iterator[None]:
    """Around the writing of runs' own output. If that does not get to its end, they have failed."""
    for report in reports:
        report.store.runs.begin_output(report.source.id, report.id)
    try:
        yield
    except BaseException as error:
        reason = str(error) if isinstance(error, WorkbenchError) else "Its output was cut short."
        for report in reports:
            report.fail(reason)
        raise
    finally:
        for report in reports:
            report.store.runs.end_output(report.source.id)


def recent_runs(store: Store, source: Source, most: int) -> list[RunReport]:
    """Newest first."""
    return [RunReport(store, source, run) for run in store.runs.with_backfills(source.id, most)]
