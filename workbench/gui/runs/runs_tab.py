"""A source's runs: what each changed and shipped, and one record over time."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QFileDialog,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from workbench.app.history.snapshots import PastRecord
from workbench.app.runs.quarantines import in_brief
from workbench.app.runs.reports import RunReport, recent_runs
from workbench.app.runs.schedules import next_run_sentence
from workbench.app.runs.source_lines import Point
from workbench.gui.dialogs.file_choice import choose_pages
from workbench.gui.icons import icon
from workbench.gui.runs.changes_pane import ChangesPane
from workbench.gui.runs.fill_chart import FillChart
from workbench.gui.runs.record_history import RecordHistory
from workbench.gui.runs.records_pane import LeftOutPane, RecordsPane
from workbench.gui.runs.running import Running
from workbench.gui.runs.signs import SIGNS
from workbench.gui.shell.context import Context
from workbench.gui.widgets import (
    Banner,
    Cells,
    Table,
    button,
    cell,
    column,
    empty_state,
    holding,
    icon_button,
    label,
    row,
)

_LISTED = 400


class RunsTab(QWidget):
    def __init__(self, context: Context, running: Running) -> None:
        super().__init__()
        self._context = context
        self._running = running
        self._runs: list[RunReport] = []
        self._shown: dict[QWidget, RunReport] = {}  # the run that each pane has
        self.table = Table("Runs", ["Started", "Result", "Rows"])
        self.table.setProperty("role", "bare")
        self.note = Banner("About this run")
        self.changes = ChangesPane(context)
        self.records = RecordsPane(context)
        self.left_out = LeftOutPane(context)
        self.chart = FillChart()
        self.history = RecordHistory(context)
        self.run = button("Run now", running.run, tip="Fetch and read the source (F5)", icon="play")
        self.save = button("Export…", self.save_records, tip="The records of the selected run", icon="tray-arrow-down")
        tip = "Ship what was held for being unusual, and make this run known-good"
        self.confirm = button("This is right", self._confirm, tip=tip, icon="check")
        self.schedule = label(role="muted", wrap=True)
        self.schedule.setMargin(8)
        self._body = QStackedWidget()
        self._body.addWidget(self._details())
        self._body.addWidget(empty_state("history", "No runs yet", "Run now fetches the source and keeps its records."))
        self._body.addWidget(
            empty_state("history", "No runs yet", "Check the records and press Save. Then it can run.")
        )
        layout = column(self._bar(), self._body, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)  # or all tabs would be as tall
        self.table.itemSelectionChanged.connect(self._show_run)
        self.panes.currentChanged.connect(self._show_run)
        self.changes.chosen.connect(self._show_record)
        self.records.chosen.connect(self._show_record)
        self.history.edited.connect(self._show_run_again)
        for signal in (context.opened, context.stored, context.busy_changed):
            signal.connect(self._refresh)

    def _bar(self) -> QWidget:
        menu = QMenu(self)
        menu.addAction("Run on files…", self.run_files)
        menu.addAction("Run on a folder…", self._run_folder)
        menu.addAction("Load earlier days…", self._running.backfill)
        self._more = icon_button("chevron-down", "Run on other pages", lambda: None)
        self._more.setMenu(menu)
        self._more.setPopupMode(self._more.ToolButtonPopupMode.InstantPopup)
        settings = (
            button("Route…", self._running.wants_route.emit, "quiet", "How this source's pages are reached", "routes"),
            button("Schedule…", self._edit_schedule, "quiet", icon="clock-outline"),
            button("Deliver…", self._edit_targets, "quiet", icon="database-arrow-right-outline"),
        )
        return holding(row(self.run, self._more, *settings, None, self.confirm, self.save, margin=6, spacing=4))

    def _edit_schedule(self) -> None:
        self._running.edit_schedule(self._context.source_id)

    def _edit_targets(self) -> None:
        self._running.edit_targets(self._context.source_id)

    def _details(self) -> QWidget:
        fill = QScrollArea(widgetResizable=True)
        fill.setAccessibleName("Fill rates")
        fill.setWidget(self.chart)
        self.panes = QTabWidget(usesScrollButtons=False)
        self.panes.setAccessibleName("Details of the run")
        for name, pane in {"Changes": self.changes, "Shipped": self.records, "Left out": self.left_out}.items():
            self.panes.addTab(pane, name)
        self.panes.addTab(fill, "Fill rates")
        down = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        down.addWidget(self.panes)
        down.addWidget(self.history)
        down.setSizes([380, 220])
        details = column(self.note, down, spacing=0)
        details.setStretch(1, 1)
        across = QSplitter(childrenCollapsible=False, handleWidth=1)
        across.setProperty("role", "ruled")
        across.addWidget(holding(column(self.table, self.schedule, spacing=0)))
        across.addWidget(holding(details))
        across.setSizes([330, 800])
        across.setStretchFactor(1, 1)
        return across

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        review = self._context.review
        if review is None or not self.isVisible():
            return
        self.schedule.setText(next_run_sentence(review.store, review.source.id))
        runs = recent_runs(review.store, review.source, _LISTED)
        if runs != self._runs:
            self.table.clearSelection()
            self._runs = runs
            self._shown = {}
            self.table.fill_lazily(len(runs), lambda number: _cells(runs[number]))
            self.chart.show_runs([run.summary.fill for run in reversed(runs)])
            self.history.clear()
            if sum(not run.summary.quarantined for run in runs) == 1:  # there are no changes to show yet
                self.panes.setCurrentWidget(self.records)
            elif runs and (runs[0].summary.added or runs[0].summary.changed or runs[0].summary.gone):
                self.panes.setCurrentWidget(self.changes)
            self.table.selectRow(0)
        if runs:
            self._body.setCurrentIndex(0)
        else:
            self._body.setCurrentIndex(1 if review.source.approved else 2)
        self._enable()

    def _current(self) -> RunReport | None:
        return next((self._runs[index.row()] for index in self.table.selectionModel().selectedRows()), None)

    def _show_run(self) -> None:
        self._enable()
        run = self._current()
        if run is None:
            return
        self._explain(run)
        pane = self.panes.currentWidget()
        if self._shown.get(pane) == run:
            return
        self._shown[pane] = run
        if isinstance(pane, ChangesPane):
            pane.show_run(run, self._runs)
        elif isinstance(pane, RecordsPane | LeftOutPane):
            pane.show_run(run)

    def _show_run_again(self) -> None:
        self._shown = {}
        self._show_run()

    def _explain(self, run: RunReport) -> None:
        summary = run.summary
        causes = dict.fromkeys([*summary.reasons[:2], *summary.errors[:1], *summary.news[:3]])
        text = " ".join([run.sentence[0].upper() + run.sentence[1:], *map(in_brief, causes)])
        if not summary.succeeded:
            self.note.say("bad", text)
        elif summary.held or summary.errors or summary.stale or summary.status == "healed":
            self.note.say("doubt", text)
        elif summary.news:
            self.note.say("info", text)
        else:
            self.note.hide()

    def _show_record(self, record: PastRecord) -> None:
        if run := self._current():
            self.history.show_record(run, record)

    def _enable(self) -> None:
        run = self._current()
        review = self._context.review
        idle = not self._context.busy
        for starter in (self.run, self._more):
            starter.setEnabled(idle and bool(review and review.source.approved))
        has_records = run is not None and not run.summary.quarantined
        self.save.setEnabled(idle and has_records)
        if run is None:
            self.confirm.setEnabled(False)
        else:
            self.confirm.setEnabled(idle and ((has_records and not run.run.confirmed) or run.can_be_released))

    def run_files(self) -> None:
        if paths := choose_pages(self):
            self._running.run(paths)

    def _run_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Run on a folder"):
            self._running.run([folder])

    def _confirm(self) -> None:
        if run := self._current():
            self._running.confirm(run)

    def save_records(self) -> None:
        if run := self._current():
            self._running.save_run(run)


def _cells(report: RunReport) -> Cells:
    summary = report.summary
    condition = Point.of(report.run).condition
    sign, tone = SIGNS[condition]
    text: str = condition
    if report.run.confirmed:
        text = "confirmed"
        sign, tone = "check-all", "good"
    result = cell(text, tone, f"Under version {summary.version} of the rules: {report.sentence}")
    result.setIcon(icon(sign, tone))
    return [report.when, result, f"{summary.records:,}" if summary.succeeded else ""]
