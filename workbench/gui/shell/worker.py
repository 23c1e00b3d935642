"""Long jobs, off the window's thread."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from workbench.app.application import App
from workbench.app.jobs import Job
from workbench.runtime.errors import WorkbenchError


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
