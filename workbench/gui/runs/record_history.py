"""One record over time: a plot of one of its numbers, or else what happened to it in each run."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QStackedWidget

from workbench.app.history.series import Series, series_of
from workbench.app.history.snapshots import PastRecord
from workbench.app.runs.reports import RunReport
from workbench.gui.dialogs.origin_dialog import show_origin
from workbench.gui.runs.plots import SeriesPlot
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, column, label, row

_EVENTS = "Run by run"
_HINT = "Select a record to see it over time."


class RecordHistory(QFrame):
    edited = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self._context = context
        self._in_hand: tuple[RunReport, PastRecord] | None = None
        self._series: Series | None = None
        self._wanted = ""  # the number that was last chosen, to be shown for the next record too
        self.name = label(role="heading")
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.number = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.number.setAccessibleName("The number to plot")
        self.plot = SeriesPlot()
        self.events = Table("The record, run by run", ["Run", "Record", "Values"])
        self.events.setProperty("role", "bare")
        self._hint = label(_HINT, "muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = QStackedWidget()
        for widget in (self._hint, self.plot, self.events):
            self._body.addWidget(widget)
        tip = "Mend it once, without teaching a rule"
        self.edit = button("Edit record…", self._edit, "quiet", tip, "pencil-outline")
        self.origin = button(
            "Where from…", self._show_origin, "quiet", "Its run, rules and original file", "source-branch"
        )
        top = row(self.name, self.origin, self.edit, self.number)
        top.setStretch(0, 1)
        layout = column(top, self._body, margin=8)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._loader = context.latest()
        self.number.textActivated.connect(self._choose)
        self.clear()

    def clear(self, hint: str = _HINT) -> None:
        self._loader.drop()
        self.name.clear()
        self.number.hide()
        self.edit.hide()
        self.origin.hide()
        self._hint.setText(hint)
        self._body.setCurrentWidget(self._hint)

    def show_record(self, run: RunReport, record: PastRecord) -> None:
        self._in_hand = run, record
        self.edit.show()
        self.origin.show()
        self._loader.run(
            partial(series_of, run.store, run.source, record), self._take, lambda error: self.clear(str(error))
        )

    def _edit(self) -> None:
        from workbench.gui.dialogs.edit_dialog import edit_record  # the window opens without it

        if self._in_hand:
            run, record = self._in_hand
            edit_record(self, self._context, run.source.id, record, self.edited.emit)

    def _show_origin(self) -> None:
        if self._in_hand:
            show_origin(self.window(), self._context, *self._in_hand)

    def _take(self, series: Series) -> None:
        self._series = series
        self.name.setText(series.timeline.key)
        self.number.clear()
        self.number.addItems([*series.numbers, _EVENTS])
        self.number.setCurrentText(self._wanted)
        self.number.setVisible(bool(series.numbers))
        entries = series.timeline.entries[::-1]
        self.events.fill([[e.run.when, e.state, e.details] for e in entries])
        self._show()

    def _choose(self, name: str) -> None:
        self._wanted = name
        self._show()

    def _show(self) -> None:
        if self._series and (samples := self._series.numbers.get(self.number.currentText())):
            self.plot.show_samples(samples)
            self._body.setCurrentWidget(self.plot)
        else:
            self._body.setCurrentWidget(self.events)
