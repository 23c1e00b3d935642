"""Start runs from the window, and say how they ended."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.app.runs.releasing import Confirmation
from workbench.app.runs.reports import RunReport
from workbench.app.runs.running import AllRuns, run_all, run_source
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
            self._context.start("Running", work, self.report)

    def report(self, run: RunReport) -> None:
        self._context.reload()
        self._context.told.emit(f"Run {run.id}: {run.sentence}")
        self.ran.emit()

    def confirm(self, run: RunReport) -> None:
        self._context.start("Confirming", run.confirm, self._confirmed)

    def _confirmed(self, confirmation: Confirmation) -> None:
        self._context.reload()
        self._context.told.emit(confirmation.sentence)

    def run_all(self) -> None:
        self._context.start("Running all sources", partial(run_all, self._context.app.store), self._report_all)

    def _report_all(self, runs: AllRuns) -> None:
        self._context.reload()
        self._context.told.emit(runs.sentence)

    def repeat_every(self, minutes: int) -> None:
        self.repeat.stop()
        if minutes:
            self.repeat.start(minutes * 60_000)
