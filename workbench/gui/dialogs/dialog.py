"""A dialog that stays open, and says why, when what was entered will not do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from workbench.app.jobs import Job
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

    def arrange(self, *parts: Part, verb: str = "", action: Action = lambda: None) -> None:
        """Without a verb there is only Close."""
        self.cancel = button("Cancel" if verb else "Close", self.reject)
        buttons = row(None, self.cancel)
        if verb:
            self.submit = button(verb, lambda: self._submit(action), "primary")
            self.submit.setDefault(True)
            buttons.addWidget(self.submit)
        self.setLayout(column(*parts, self.error, buttons, margin=18, spacing=10))

    def start(self, context: Context, text: str, work: Callable[[Job], Any], done: Callable[[Any], object]) -> None:
        """A job whose end the dialog shows. If it has been closed by then, only an error is told."""

        def finish(result: object) -> None:
            if shiboken6.isValid(self):
                done(result)

        def fail(error: WorkbenchError) -> None:
            if shiboken6.isValid(self):
                self.complain(error)
            else:
                context.told.emit(str(error))

        self.error.hide()
        if context.busy:
            self.complain(WorkbenchError("Another job is running. Try again when it has ended."))
        else:
            context.start(text, work, finish, fail)

    def complain(self, error: WorkbenchError) -> None:
        self.error.setText(str(error))
        self.error.show()

    def _submit(self, action: Action) -> None:
        try:
            action()
        except WorkbenchError as error:
            self.complain(error)
        else:
            self.accept()
