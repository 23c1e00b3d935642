"""The foot of the window: what has just happened, or the running job with its progress and Cancel."""

from __future__ import annotations

from PySide6.QtWidgets import QProgressBar, QStatusBar

from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, holding, label, plain_tip, row
from workbench.runtime.documents.text import one_line, shortened


class StatusBar(QStatusBar):
    def __init__(self, context: Context) -> None:
        super().__init__(sizeGripEnabled=False)
        self._context = context
        self._step = label(role="muted")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Progress")
        self._progress.setFixedSize(160, 6)
        cancel = button("Cancel", context.cancel, "link")
        self.job = holding(row(None, self._step, self._progress, cancel, spacing=10))
        self.addPermanentWidget(self.job)
        self.setFixedHeight(self.job.sizeHint().height() + 4)
        self.job.hide()
        context.stepped.connect(self._show_step)
        context.busy_changed.connect(self._show_job)
        context.told.connect(lambda text: self.showMessage(one_line(text)))
        self.messageChanged.connect(lambda text: self.setToolTip(plain_tip(text)))

    def _show_step(self, text: str, done: int, total: int) -> None:
        self._step.setText(shortened(text, 80))
        self._progress.setRange(0, total)
        self._progress.setValue(done)

    def _show_job(self) -> None:
        self.job.setVisible(self._context.busy)
        if self._context.busy:
            self.clearMessage()
