"""A source's versions: who proposed each, how two differ, and restoring one."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QSplitter

from workbench.app.review.history import History, Restoration
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, column, confirm, holding, label, row


class HistoryTab(QSplitter):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._history: History | None = None
        self.table = Table("Versions", ["Version", "When", "Proposed by", "What"])
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.differences = Table(
            "Differences", ["Field", "Before", "After"], "Select a version, or two with Ctrl to compare them."
        )
        self._caption = label(role="muted")
        self.restore = button("Restore…", self._ask_restore, tip="Make this version the one that runs")
        self.addWidget(self.table)
        self.addWidget(holding(column(row(self._caption, None, self.restore, margin=3), self.differences, spacing=0)))
        self.setSizes([540, 540])
        self.table.itemSelectionChanged.connect(self._compare)
        context.opened.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if (review := self._context.review) and self.isVisible():
            self.table.clearSelection()
            self._history = History(self._context.app.store, review.source)
            self.table.fill(self._history.lines())
            self._compare()

    def _selected(self) -> list[int]:
        return sorted(index.row() for index in self.table.selectionModel().selectedRows())

    def _compare(self) -> None:
        rows = self._selected()
        self.restore.setEnabled(len(rows) == 1 and rows != [0])
        if not rows or self._history is None:
            self._caption.clear()
            self.differences.fill([])
            return
        caption, found = self._history.compare(rows[0], rows[-1])
        self._caption.setText(caption)
        self.differences.fill([[change.field, change.before, change.after] for change in found], widest=230)

    def _ask_restore(self) -> None:
        if self._history:
            work = partial(self._history.restoration, self._selected()[0])
            self._context.start("Checking the answers", work, self._confirm)

    def _confirm(self, restoration: Restoration) -> None:
        restore = partial(self._context.store, "Restoring", restoration.carry_out)
        confirm(self, restoration.warning, "Restore", restore)
