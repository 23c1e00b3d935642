"""Start runs from the window, and say how they ended."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.app.jobs import Job
from workbench.app.runs.all_sources import AllRuns, run_all
from workbench.app.runs.follow_up import FollowUp
from workbench.app.runs.recovery import accept_repair
from workbench.app.runs.releasing import Confirmation
from workbench.app.runs.reports import RunReport
from workbench.app.runs.running import run_source
from workbench.gui.shell.context import Context


class Running(QObject):
    ran = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.repeat = QTimer(self)
        self.repeat.timeout.connect(self.run_all)

    def run(self, inputs: Sequence[str] = (), again: bool = False) -> None:
        if review := self._context.review:
            current = self._context.app.source(review.source.id)
            work = partial(run_source, current.store, current.source, inputs=inputs, again=again)
            self.start("Running", current.source.id, work)

    def start(self, text: str, source: int, run: Callable[[Job], RunReport]) -> None:
        """A run of one source, and then its alerts."""
        current = self._context.app.source(source)
        follow_up = FollowUp(current.store)

        def work(job: Job) -> RunReport:
            with follow_up.around(current.source, job):
                return run(job)

        self._context.start(text, work, partial(self._report, follow_up))

    def _report(self, follow_up: FollowUp, run: RunReport) -> None:
        self._context.reload()
        self._context.told.emit(" ".join([f"Run {run.id}: {run.sentence}", *follow_up.failures]))
        self.ran.emit()

    def confirm(self, run: RunReport) -> None:
        self._context.start("Confirming", run.confirm, self._confirmed)

    def _confirmed(self, confirmation: Confirmation) -> None:
        self._context.reload()
        self._context.told.emit(confirmation.sentence)

    def accept_repair(self) -> None:
        if review := self._context.review:
            self.start("Accepting the repair", review.source.id, partial(accept_repair, review.store, review.source))

    def run_all(self) -> None:
        follow_up = FollowUp(self._context.app.store)

        def work(job: Job) -> AllRuns:
            runs = run_all(follow_up.store, job)
            follow_up.after_all(runs, job)
            return runs

        self._context.start("Running all sources", work, partial(self._report_all, follow_up))

    def _report_all(self, follow_up: FollowUp, runs: AllRuns) -> None:
        self._context.reload()
        self._context.told.emit(" ".join([runs.sentence, *follow_up.failures]))

    def repeat_every(self, minutes: int) -> None:
        self.repeat.stop()
        if minutes:
            self.repeat.start(minutes * 60_000)
