"""A dialog that stays open, and says why, when what was entered will not do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from workbench.app.jobs import Job
from workbench.gui.screens import resize_within_screen
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Action, Part, button, column, label, row
from workbench.runtime.errors import WorkbenchError


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.error = label(role="bad", wrap=True)
        self.error.hide()
        self._progress = QProgressBar(textVisible=False, maximum=0)
        self._progress.setAccessibleName("Progress")
        self._progress.setFixedHeight(6)
        self._progress.hide()
        self._cancel_job: Action | None = None

    def arrange(
        self, *parts: Part, verb: str = "", action: Action = lambda: None, closes: bool = True, also: Part = None
    ) -> None:
        """Without a verb there is only Close. An action that starts a job `closes` the dialog itself."""
        self.cancel = button("Cancel" if verb else "Close", self.reject)
        buttons = row(also, None, self.cancel)
        if verb:
            self.submit = button(verb, lambda: self._submit(action, closes), "primary")
            self.submit.setDefault(True)
            buttons.addWidget(self.submit)
        self.setLayout(column(*parts, self.error, self._progress, buttons, margin=18, spacing=10))

    def start(
        self,
        context: Context,
        text: str,
        work: Callable[[Job], Any],
        done: Callable[[Any], object],
        reloads: bool = False,
    ) -> None:
        """A job whose progress and end the dialog shows. Closing the dialog cancels it."""

        def end(then: Callable[[], object]) -> None:
            self._cancel_job = None
            if reloads:
                context.reload()
            if shiboken6.isValid(self) and self.isVisible():
                self._progress.hide()
                then()

        if context.busy:
            self.complain(WorkbenchError("A job is running. Try again when it has ended."))
            return
        self.error.hide()
        self._progress.show()
        self._cancel_job = context.cancel
        context.start(text, work, lambda got: end(lambda: done(got)), lambda error: end(lambda: self.complain(error)))

    def showEvent(self, event: QShowEvent) -> None:
        """A window's least height takes no account of text that wraps."""
        resize_within_screen(self, self.size())
        self.resize(self.width(), max(self.height(), self.minimumSizeHint().height(), self._height_needed()))
        super().showEvent(event)

    def _height_needed(self) -> int:
        layout = self.layout()
        return layout.minimumHeightForWidth(self.width()) if layout else 0

    def reject(self) -> None:
        if self._cancel_job:
            self._cancel_job()
        super().reject()

    def complain(self, error: WorkbenchError) -> None:
        self.error.setText(str(error))
        self.error.show()
        self.resize(self.width(), max(self.height(), self._height_needed()))

    def _submit(self, action: Action, closes: bool) -> None:
        try:
            action()
        except WorkbenchError as error:
            self.complain(error)
        else:
            if closes:
                self.accept()
