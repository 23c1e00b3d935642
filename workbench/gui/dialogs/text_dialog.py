"""Show a long text as it is."""

from __future__ import annotations

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.gui.dialogs.dialog import Dialog


def show_text(parent: QWidget, title: str, text: str) -> None:
    dialog = Dialog(parent, title)
    view = QPlainTextEdit(readOnly=True)
    view.setAccessibleName(title)
    view.setPlainText(text)
    dialog.arrange(view)
    dialog.resize(760, 520)
    dialog.open()
