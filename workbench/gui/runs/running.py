"""Start runs from the window, by hand or on the schedule, say how they ended, and save their records."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from workbench.app.application import App
from workbench.app.delivery.catching_up import deliver_changes, overdue_targets
from workbench.app.delivery.subjects import Subject
from workbench.app.history import newest
from workbench.app.history.saving import formats_for
from workbench.app.jobs import Job
from workbench.app.members.health import Member, members_behind
from workbench.app.runs import row_questions
from workbench.app.runs.reports import RunReport
from workbench.app.runs.row_questions import NeedsValues, RowQuestion
from workbench.app.runs.schedules import is_left_to_the_window
from workbench.app.runs.system_scheduler import is_installed
from workbench.app.sources.settings import SourceSettings
from workbench.gui.dialogs.alerts_dialog import AlertsDialog
from workbench.gui.dialogs.deliver_dialog import DeliverDialog
from workbench.gui.dialogs.file_choice import choose_pages, choose_target
from workbench.gui.dialogs.schedule_dialog import ScheduleDialog
from workbench.gui.shell.context import Context
from workbench.runtime.errors import Cancelled, WorkbenchError

_CLOCK_MS = 15_000
_TROUBLES = 10  # are told at once


class Running(QObject):
    ran = Signal()  # the open source
    saved = Signal(object, object)  # a file, and the sentences about it
    wants_quarantine = Signal(object)  # of a member, or with None of the source
    wants_held = Signal(int)  # a source's held records
    wants_route = Signal()

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(context)
        self._context = context
        self._window = window
        self.clock = QTimer(self, interval=_CLOCK_MS)
        self.clock.timeout.connect(self._keep_the_schedule)
        self.clock.start()

    def run(self, inputs: Sequence[str] = (), again: bool = False) -> None:
        """The open source."""
        if self._context.source_id is not None:
            self.run_source(self._context.source_id, inputs, again)

    def run_source(self, source: int, inputs: Sequence[str] = (), again: bool = False) -> None:
        current = self._context.app.source(source)
        work = partial(_run, current, inputs, again)
        self.start(f"Running {current.source.name}", source, work)

    def run_members(self, source: int, members: Sequence[Member]) -> None:
        current = self._context.app.source(source)
        self.start(f"Running {current.source.name}", source, partial(_run, current, (), False, members=members))

    def run_late(self, source: int) -> None:
        current = self._context.app.source(source)
        if members := members_behind(current.store, current.source):
            self.run_members(source, members)
        else:
            self._tell(f"No member of {current.source.name} is behind.")

    def backfill(self) -> None:
        """File earlier days of the open source, from files that the user chooses."""
        if self._context.source_id is not None and (paths := choose_pages(self._window)):
            work = partial(_backfill, self._context.app.source(self._context.source_id), paths)
            self._context.start("Loading earlier days", work, self._tell_backfill)

    def _tell_backfill(self, result: tuple[str, list[str]]) -> None:
        sentence, troubles = result
        self._tell(sentence)
        if troubles:
            self._context.failed.emit("\n\n".join([sentence, *troubles[:_TROUBLES]]))

    def start(
        self,
        text: str,
        source: int,
        run: Callable[[Job], RunReport],
        then: Callable[[RunReport], object] | None = None,
        failed: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        """A run of one source, and then its alerts."""
        current = self._context.app.source(source)

        def report(result: tuple[RunReport, list[str]]) -> None:
            done, failures = result
            self._context.reload()
            notes = [*done.notes, *done.summary.news]
            self._context.told.emit(" ".join([f"{done.source.name}: {done.sentence}", *notes, *failures]))
            if then:
                then(done)
            elif source == self._context.source_id:
                self.ran.emit()

        self._context.start(text, partial(_followed_up, current, run), report, failed)

    def answer(self, source: int, question: RowQuestion, wanted: bool, correct: Callable[[], object]) -> None:
        """Answer a run's question about rows. `correct` opens their page, where the rules need their values."""

        def failed(error: WorkbenchError) -> None:
            if isinstance(error, NeedsValues):
                correct()
            is_news = isinstance(error, Cancelled | NeedsValues)
            (self._context.told if is_news else self._context.failed).emit(str(error))

        current = self._context.app.source(source)
        work = partial(row_questions.answer, current.store, current.source, question, wanted)
        self.start(f"Running {current.source.name} again", source, work, failed=failed)

    def confirm(self, run: RunReport) -> None:
        self._context.start("Confirming", partial(_confirm, run), self._tell)

    def _tell(self, sentence: str) -> None:
        self._context.reload()
        self._context.told.emit(sentence)

    def show_quarantine(self, member: int | None = None) -> None:
        self.wants_quarantine.emit(member)

    def deliver(self, source: int) -> None:
        """Bring a source's targets up to a change that was just stored."""
        self._context.start("Delivering", partial(_deliver, self._context.app, source), self._tell)

    def run_all(self) -> None:
        self._context.start("Running all sources", partial(_run_all, self._context.app, False), self._tell)

    def _keep_the_schedule(self) -> None:
        """A run that falls due during another job waits for it, and for a dialog that may start one."""
        if self._context.busy or QApplication.activeModalWidget():
            return
        app = self._context.app
        is_owed = is_left_to_the_window(app.store, datetime.now(UTC))
        if is_owed or (not is_installed(app.store) and overdue_targets(app.store)):
            self._context.start("Running what is due", partial(_run_all, app, True), self._tell)

    def edit_schedule(self, source: int | None = None, proposes: bool = False) -> None:
        """Open a source's schedule, or with None that of all sources."""
        ScheduleDialog(self._window, self._context, Subject(source), proposes).open()

    def edit_targets(self, source: int | None = None) -> None:
        """Open a source's targets, or with None every target."""
        DeliverDialog(self._window, self._context, None if source is None else Subject(source)).open()

    def edit_alerts(self) -> None:
        AlertsDialog(self._window, self._context).open()

    def run_to_file(self, current: SourceSettings) -> None:
        """Today's records: those of a run that has just been made under the approved rules, or else of a new one."""
        source = current.source
        path = choose_target(self._window, "Export records", source.name, newest.formats_of(current.store, source))
        if path is None:
            return
        if report := newest.fresh_run(current.store, source):
            self._write(path, report)
        else:
            work = partial(_run, current, (), False)
            self.start(f"Running {source.name}", source.id, work, partial(self._write, path))

    def save_run(self, report: RunReport) -> None:
        name = f"{report.source.name} {report.run.started_at.astimezone():%Y-%m-%d}"
        if path := choose_target(self._window, "Export records", name, formats_for(report.schema)):
            self._write(path, report)

    def _write(self, path: Path, report: RunReport) -> None:
        self._context.start("Saving records", partial(newest.save_run, report, path), partial(self.saved.emit, path))

    def save_all(self, sources: Sequence[int]) -> None:
        if path := choose_target(self._window, "Export the sources' records", "all sources", newest.FORMATS_FOR_ALL):
            self._write_all(sources, path)

    def _write_all(self, sources: Sequence[int], path: Path) -> None:
        work = partial(newest.save_all, self._context.app.store, sources, path)
        self._context.start("Saving records", work, partial(self.saved.emit, path))


# What runs a source is imported by the job, so that the window opens without it and never waits for it.


def _run(
    current: SourceSettings, inputs: Sequence[str], again: bool, job: Job, members: Sequence[Member] | None = None
) -> RunReport:
    from workbench.app.runs.running import run_source

    return run_source(current.store, current.source, job, inputs, again=again, members=members)


def _backfill(current: SourceSettings, paths: Sequence[str], job: Job) -> tuple[str, list[str]]:
    """Return what was filed, and a sentence on each page that was not."""
    from workbench.app.members.backfill import backfill, sentence_of

    report = backfill(current.store, current.source, paths, job)
    deliveries = deliver_changes(current.store, [current.source.id], job)
    troubles = [*report.summary.errors, *report.notes, *deliveries.failures]
    if report.summary.held:
        troubles += ["Some days were held back. Approve them under Runs, if they are right.", *report.summary.reasons]
    return " ".join([sentence_of(report), *report.summary.news, *deliveries.done]), troubles


def _deliver(app: App, source: int, job: Job) -> str:
    deliveries = deliver_changes(app.store, [source], job)
    return " ".join([*deliveries.done, *deliveries.failures])


def _followed_up(current: SourceSettings, run: Callable[[Job], RunReport], job: Job) -> tuple[RunReport, list[str]]:
    """The run, and what went wrong after it."""
    from workbench.app.runs.follow_up import FollowUp

    follow_up = FollowUp(current.store)
    with follow_up.around(current.source, job):
        report = run(job)
    return report, follow_up.failures


def _confirm(run: RunReport, job: Job) -> str:
    confirmation = run.confirm(job)
    deliveries = deliver_changes(run.store.whole, [run.source.id], job)
    return " ".join([confirmation.sentence, *deliveries.done, *deliveries.failures])


def _run_all(app: App, due: bool, job: Job) -> str:
    from workbench.app.runs.all_sources import run_all
    from workbench.app.runs.follow_up import FollowUp

    follow_up = FollowUp(app.store)
    runs = run_all(app.store, job, due=due)
    follow_up.after_all(runs, job)
    if due and not (runs.reports or runs.errors):
        return " ".join([*follow_up.delivered, *follow_up.failures])
    return " ".join([runs.sentence, *follow_up.failures])
