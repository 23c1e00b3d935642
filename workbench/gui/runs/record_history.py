"""One record over time: a plot of one of its numbers, or else what happened to it in each run."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QStackedWidget, QWidget

from workbench.app.history.series import Series, series_of
from workbench.app.history.snapshots import PastRecord
from workbench.app.jobs import Job
from workbench.app.review.saved_pages import take_in
from workbench.app.runs.reports import RunReport
from workbench.gui.dialogs.origin_dialog import show_origin
from workbench.gui.runs.plots import SeriesPlot
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, column, label, row

_EVENTS = "Run by run"
_PLOT_HEIGHT = 400
_LEAST_HEIGHT = 130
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
        tip = "It was misread: open its page on this record, and click the right value"
        self.correct = button("Correct on the page", self._correct, "quiet", tip, "cursor-default-click-outline")
        top = row(self.name, self.correct, self.edit, self.origin, self.number, spacing=2)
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
        self.correct.hide()
        self._hint.setText(hint)
        self._show_body(self._hint)

    def show_record(self, run: RunReport, record: PastRecord) -> None:
        self._in_hand = run, record
        self.edit.show()
        self.origin.show()
        self.correct.show()
        self._loader.run(
            partial(series_of, run.store, run.source, record), self._take, lambda error: self.clear(str(error))
        )

    def _edit(self) -> None:
        from workbench.gui.dialogs.edit_dialog import edit_record  # the window opens without it

        if self._in_hand:
            run, record = self._in_hand
            edit_record(self, self._context, run.source.id, record, self.edited.emit)

    def _correct(self) -> None:
        if self._in_hand:
            run, record = self._in_hand
            find = partial(_opened_for_correction, run, record)
            self._context.start(
                "Finding the record", find, lambda at: self._context.wants_cell.emit(run.source.id, *at, "")
            )

    def _show_origin(self) -> None:
        if self._in_hand:
            show_origin(self.window(), self._context, *self._in_hand)

    def _take(self, series: Series) -> None:
        self._series = series
        self.name.setText(series.timeline.key)
        self.number.clear()
        moving = [name for name, samples in series.numbers.items() if len({one.amount for one in samples}) > 1]
        self.number.addItems([*moving, _EVENTS, *(name for name in series.numbers if name not in moving)])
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
            self._show_body(self.plot)
        else:
            self._show_body(self.events)

    def _show_body(self, body: QWidget) -> None:
        """Only a plot needs much room. A flat one is not shown unasked."""
        self._body.setCurrentWidget(body)
        self.setMaximumHeight(_PLOT_HEIGHT if body is self.plot else _LEAST_HEIGHT)


def _opened_for_correction(run: RunReport, record: PastRecord, job: Job) -> tuple[int, int]:
    """Bring a record's page into the review, and return it with the record's row."""
    from workbench.app.history.origin import row_of  # the window opens without it

    page, row = row_of(run, record, job)
    take_in(run.store.whole, page)
    return page, row
