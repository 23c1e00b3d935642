"""What changed between any two runs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from workbench.app.history.changes import Change, ChangeKind, Difference, difference
from workbench.app.runs.reports import RunReport
from workbench.gui.icons import icon
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Cells, Table, cell, column, label, row
from workbench.runtime.documents.text import counted

_SIGNS = {
    ChangeKind.ADDED: ("plus", "good"),
    ChangeKind.CHANGED: ("swap-horizontal", "accent"),
    ChangeKind.GONE: ("minus", "bad"),
}


class ChangesPane(QWidget):
    chosen = Signal(object)  # a record

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._run: RunReport | None = None
        self._others: list[RunReport] = []
        self._changes: list[Change] = []
        self.other = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.other.setAccessibleName("The run to compare with")
        self.counts = label(role="muted")
        self.counts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.table = Table("Changes", ["Change", "Record", "Values"])
        self.table.setProperty("role", "bare")
        top = row(label("Compared with"), self.other, self.counts, margin=6, spacing=8)
        top.setStretch(2, 1)
        self.setLayout(column(top, self.table, spacing=0))
        self._loader = context.latest()
        self.other.currentIndexChanged.connect(self._compare)
        self.table.itemSelectionChanged.connect(self._choose)

    def show_run(self, run: RunReport, runs: Sequence[RunReport]) -> None:
        """At first it is compared with the run before it. `runs` are newest first."""
        self._run = run
        self._others = [other for other in runs if other.id != run.id and not other.summary.quarantined]
        places = {each.id: place for place, each in enumerate(runs)}
        self.other.blockSignals(True)
        self.other.clear()
        self.other.addItems(
            [f"{other.when}  ({_distance(places[other.id] - places[run.id])})" for other in self._others]
        )
        self.other.setCurrentIndex(next((n for n, other in enumerate(self._others) if other.id < run.id), -1))
        self.other.setEnabled(bool(self._others))
        self.other.blockSignals(False)
        self._compare()

    def _compare(self) -> None:
        run = self._run
        if run is None or run.summary.quarantined:
            self._show_nothing("This run shipped nothing.")
        elif self.other.currentIndex() < 0:
            self._show_nothing("This is the first run. Its changes show once there is another.")
        else:
            self._show_nothing("Comparing…")
            old, new = sorted([self._others[self.other.currentIndex()].run, run.run], key=lambda each: each.id)
            compare = partial(difference, run.store, run.source, old, new)
            self._loader.run(lambda job: compare(), self._take, lambda error: self._show_nothing(str(error)))

    def _show_nothing(self, hint: str) -> None:
        self._loader.drop()
        self.counts.clear()
        self.table.hint = hint
        self.table.fill([])
        self.table.viewport().update()

    def _take(self, found: Difference) -> None:
        self._show_nothing("No record differs between these two runs.")
        text = found.counts
        if found.waiting:
            text += f"; {found.waiting:,} held back or not read"
        self.counts.setText(text)
        self._changes = found.changes
        self.table.fill_lazily(len(found.changes), lambda number: _cells(found.changes[number]), 280)
        self.table.selectRow(0)

    def _choose(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self.chosen.emit(self._changes[index.row()].record)


def _distance(runs_back: int) -> str:
    if runs_back > 0:
        return f"{counted(runs_back, 'run')} earlier"
    return f"{counted(-runs_back, 'run')} later"


def _cells(change: Change) -> Cells:
    sign, tone = _SIGNS[change.kind]
    kind = cell(change.kind, tone)
    kind.setIcon(icon(sign, tone))
    return [kind, change.key, change.details]
