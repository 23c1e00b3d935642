"""Long jobs, off the window's thread."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from workbench.app.application import App
from workbench.app.jobs import Job
from workbench.runtime.errors import Cancelled, WorkbenchError


class Worker(QThread):
    """Runs one function. When it has finished, either `result` or `error` is set."""

    stepped = Signal(str, int, int)
    attempted = Signal(object)

    def __init__(self, parent: QObject, app: App, work: Callable[[Job], Any]) -> None:
        super().__init__(parent)
        self._app = app
        self._work = work
        self.job = Job(on_step=self.stepped.emit, on_attempt=self.attempted.emit)
        self.result: Any = None
        self.error: WorkbenchError | None = None

    def run(self) -> None:
        try:
            self.result = self._work(self.job)
        except WorkbenchError as error:
            self.error = error
        except Exception as error:  # a fault of ours: it must not take the window, and the edits, with it
            traceback.print_exc()
            self.error = WorkbenchError(f"Something unexpected went wrong: {error!r}.")
        finally:
            self._app.close()


class Loader(QObject):
    """Reads something for a view without being the window's job, so nothing waits for it. Only the newest counts."""

    loaded = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject, app: App) -> None:
        super().__init__(parent)
        self._app = app
        self._worker: Worker | None = None

    @property
    def busy(self) -> bool:
        return self._worker is not None

    def load(self, work: Callable[[Job], Any]) -> None:
        self.cancel()
        self._worker = Worker(self, self._app, work)
        self._worker.finished.connect(self._finish)
        self._worker.start()

    def cancel(self) -> None:
        if self._worker:
            self._worker.job.cancel.set()
        self._worker = None

    def _finish(self) -> None:
        worker = self._worker
        self.sender().deleteLater()
        if worker is None or worker is not self.sender():
            return
        self._worker = None
        if worker.error is None:
            self.loaded.emit(worker.result)
        elif not isinstance(worker.error, Cancelled):
            self.failed.emit(str(worker.error))
