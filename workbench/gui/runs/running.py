"""Start runs from the window, and say how they ended."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.app.jobs import Job
from workbench.app.runs.running import run_source
from workbench.app.runs.status import run_sentence
from workbench.gui.shell.context import Context
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.store.runs import Run


class Running(QObject):
    ran = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.repeat = QTimer(self)
        self.repeat.timeout.connect(self.run_all)

    def run(self, inputs: Sequence[str] = (), again: bool = False) -> None:
        context = self._context
        if context.review:
            source = context.store.sources.get(context.review.source.id)
            context.start(
                "Running", lambda job: run_source(context.store, source, job, inputs, again=again), self.report
            )

    def report(self, run: Run) -> None:
        self._context.reload()
        self._context.told.emit(f"Run {run.id}: {run_sentence(run.summary)}")
        self.ran.emit()

    def run_all(self) -> None:
        self._context.start("Running all sources", self._run_each, self._report_all)

    def _run_each(self, job: Job) -> list[Run | str]:
        store, results = self._context.store, list[Run | str]()
        for source in (source for source in store.sources.all() if source.approved):
            try:
                results.append(run_source(store, source, job))
            except Cancelled:
                raise
            except WorkbenchError as error:
                results.append(f"{source.name}: {error}")
        return results

    def _report_all(self, results: list[Run | str]) -> None:
        runs = [result.summary for result in results if isinstance(result, Run)]
        held, quarantined = sum(run.held for run in runs), sum(run.status == "quarantined" for run in runs)
        errors = " ".join(result for result in results if isinstance(result, str))
        self._context.reload()
        self._context.told.emit(
            f"Ran {counted(len(runs), 'source')}: {quarantined} quarantined, {held:,} held back. {errors}"
        )

    def repeat_every(self, minutes: int) -> None:
        self.repeat.stop()
        if minutes:
            self.repeat.start(minutes * 60_000)
