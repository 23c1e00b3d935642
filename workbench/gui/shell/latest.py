"""Work of which only the newest matters, such as the correction of the edits as they are now."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.app.application import App
from workbench.app.jobs import Job
from workbench.gui.shell.worker import Worker
from workbench.runtime.errors import WorkbenchError


@dataclass(frozen=True)
class _Task:
    work: Callable[[Job], Any]
    done: Callable[[Any], object]
    failed: Callable[[WorkbenchError], object] | None


class Latest(QObject):
    """New work cancels the old, and starts when that has ended. The old is never heard of again."""

    attempted = Signal(object)
    stepped = Signal(str, int, int)
    failed = Signal(str)  # for work that has no `failed` of its own

    def __init__(self, parent: QObject, app: App) -> None:
        super().__init__(parent)
        self._app = app
        self._worker: Worker | None = None
        self._running: _Task | None = None
        self._wanted: _Task | None = None
        self._starter = QTimer(self, singleShot=True, interval=0)
        self._starter.timeout.connect(self._begin)

    @property
    def active(self) -> bool:
        return self._wanted is not None

    def run(
        self,
        work: Callable[[Job], Any],
        done: Callable[[Any], object],
        failed: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        self._wanted = _Task(work, done, failed)
        if self._worker:
            self.cancel()
        else:
            self._start(self._wanted)

    def cancel(self) -> None:
        """The work fails, as cancelled."""
        if self._worker:
            self._worker.job.cancel.set()

    def drop(self) -> None:
        self._wanted = None
        self.cancel()

    def stop(self) -> None:
        """For good. Work that has not begun never does."""
        self.drop()
        self._starter.stop()

    def _start(self, task: _Task) -> None:
        self._running = task
        worker = self._worker = Worker(self, self._app, task.work)
        worker.attempted.connect(self._pass_attempt)
        worker.stepped.connect(self._pass_step)
        worker.finished.connect(self._finish)
        self._starter.start()  # at once, it would take the interpreter from what the window is doing

    def _begin(self) -> None:
        assert self._worker is not None
        self._worker.start()

    def _pass_attempt(self, attempt: object) -> None:
        if self._running is self._wanted:
            self.attempted.emit(attempt)

    def _pass_step(self, text: str, done: int, total: int) -> None:
        if self._running is self._wanted:
            self.stepped.emit(text, done, total)

    def _finish(self) -> None:
        worker, task = self._worker, self._running
        assert worker is not None and task is not None
        result, worker.result = worker.result, None
        worker.deleteLater()
        self._worker = self._running = None
        if task is not self._wanted:
            if self._wanted:
                self._start(self._wanted)
            return
        self._wanted = None
        if worker.error is None:
            task.done(result)
        elif task.failed:
            task.failed(worker.error)
        else:
            self.failed.emit(str(worker.error))
