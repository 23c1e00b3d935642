"""The bar under the table: how the review stands, and Save."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton

from workbench.app.review.notices import Choice
from workbench.gui.review.correcting import Correcting
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Action, Sign, button, clear, label, row, set_role

_LOOKS = {  # an icon, its colour, and the bar's
    "plain": ("information-outline", "muted", ""),
    "running": ("timer-sand", "accent", ""),
    "good": ("check-circle", "good", "good"),
    "doubt": ("alert", "doubt", "doubt"),
    "bad": ("close-circle", "bad", "bad"),
}
_TIPS = {
    Choice.SAVE: "Keep these rules, and make them the ones that run (Ctrl+S)",
    Choice.DISCARD: "Take back the edits on every page (Ctrl+D)",
}


class SaveBar(QFrame):
    def __init__(self, context: Context, correcting: Correcting, others: Mapping[Choice, Action]) -> None:
        """`others` carry out the choices that are no step of a correction."""
        super().__init__()
        self.setAccessibleName("Result")
        self._context = context
        self._correcting = correcting
        self._others = others
        self._choices: list[Choice] = []
        self._sign = Sign("information-outline")
        self.text = label(wrap=True)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Progress of the correction")
        self._progress.setFixedSize(120, 6)
        self._buttons = row()
        layout = row(self._sign, self.text, self._progress, self._buttons, spacing=8)
        layout.setContentsMargins(12, 5, 8, 5)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setMinimumHeight(self.fontMetrics().height() + 23)
        correcting.changed.connect(self._refresh)
        context.tabulated.connect(self._refresh)
        correcting.loop.stepped.connect(self._step)

    def _step(self, text: str, done: int, total: int) -> None:
        self._progress.setRange(0, total)
        self._progress.setValue(done)

    def _refresh(self) -> None:
        notice = self._correcting.notice
        if notice is None:
            return
        name, token, wash = _LOOKS["plain" if notice.tone == "good" and self._context.records.doubts else notice.tone]
        self._sign.show_icon(name, token)
        set_role(self, wash)
        text = notice.text
        if notice.tone != "running" and {Choice.SAVE, Choice.EXPORT}.intersection(notice.choices):
            text = f"{text} {self._context.records.outlook}".strip()
        self.text.setText(text)
        self._progress.setVisible(notice.tone == "running")
        if notice.choices != self._choices:
            self._choices = notice.choices
            had_focus = any(made.hasFocus() for made in self.findChildren(QPushButton))
            clear(self._buttons)
            for choice in notice.choices:
                action = self._others.get(choice) or partial(self._correcting.choose, choice)
                look = "primary" if choice is notice.choices[-1] else ""
                made = button(choice.value, action, look, _TIPS.get(choice, ""))
                self._buttons.addWidget(made)
                made.show()
                if had_focus:  # it stays in the bar, on the usual choice
                    made.setFocus()
