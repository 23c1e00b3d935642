"""A dialog that stays open, and says why, when what was entered will not do."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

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
        buttons = row(None, button("Cancel" if verb else "Close", self.reject))
        if verb:
            self.submit = button(verb, lambda: self._submit(action), "primary")
            self.submit.setDefault(True)
            buttons.addWidget(self.submit)
        self.setLayout(column(*parts, self.error, buttons, margin=14, spacing=8))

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
