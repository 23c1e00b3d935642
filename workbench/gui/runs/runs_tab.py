"""A source's runs, and what can be done with one."""

from __future__ import annotations

from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QScrollArea, QSplitter, QTableWidgetItem, QWidget

from workbench.app.history.saving import formats_for, save_records
from workbench.app.runs.reports import RunReport, recent_runs
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.file_choice import choose_pages, choose_target
from workbench.gui.runs.fill_chart import FillChart
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, cell, column, label, row, shown
from workbench.runtime.documents.text import counted

_LISTED = 200
_PAGES_SHOWN = 1000
_LEFT_OUT_SHOWN = 1000
_STATUS = {
    "healthy": ("✓", "good"),
    "held": ("⚠", "doubt"),
    "healed": ("↻", "good"),
    "quarantined": ("▲", "bad"),
    "failed": ("✕", "bad"),
}


class RunsTab(QWidget):
    def __init__(self, context: Context, running: Running) -> None:
        super().__init__()
        self._context = context
        self._running = running
        self._runs: list[RunReport] = []
        self.table = Table("Runs", ["Run", "When", "Result", "Version", "Records", "Held", "Changes"])
        self.chart = FillChart()
        chart = QScrollArea(widgetResizable=True)
        split = QSplitter()
        chart.setWidget(self.chart)
        split.addWidget(self.table)
        split.addWidget(chart)
        split.setSizes([820, 260])
        self.run = button(
            "Run", running.run, "primary", "Run the approved rules on the source's URLs, or its saved pages (F5)"
        )
        self._starters = [
            self.run,
            button("Run on files…", self.run_files),
            button("Run on a folder…", self._run_folder),
        ]
        self.records = button(
            "Records…", self._show_records, tip="What this run shipped, and the rule behind each value"
        )
        self.left_out = button(
            "Left out…", self._show_left_out, tip="The rows that were found to be no records, and why"
        )
        self.save = button("Save records…", self.save_records)
        self.confirm = button(
            "This is right", self._confirm, tip="Ship what was held for being unusual, and make this run known-good"
        )
        layout = column(
            row(*self._starters, None, self.records, self.left_out, self.save, self.confirm, margin=4), split, spacing=0
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.table.itemSelectionChanged.connect(self._enable)
        self.table.doubleClicked.connect(self.records.click)
        context.opened.connect(self._refresh)
        context.stored.connect(self._refresh)

    def _refresh(self) -> None:
        if (review := self._context.review) is None:
            return
        runs = recent_runs(review.store, review.source, _LISTED)
        self.table.hint = "Approve the rules, and then they can run."
        if review.source.approved:
            self.table.hint = "No runs yet. Press Run."
        if runs != self._runs:
            self._runs = runs
            self.table.fill([self._cells(run) for run in runs])
            self.table.selectRow(0)
            self.chart.show_runs([run.summary.fill for run in reversed(runs)])
        self._enable()

    def _cells(self, report: RunReport) -> list[str | QTableWidgetItem]:
        summary = report.summary
        sign, role = _STATUS[summary.status]
        if summary.succeeded and (summary.held or summary.errors):
            sign = "⚠"
            role = "doubt"
        status = f"{sign} {summary.status}"
        if summary.stale:
            status += ", stale"
        if report.run.confirmed:
            status += ", confirmed"
        changes = report.changes
        if summary.held and summary.reasons:
            changes += f": {' '.join(summary.reasons[:2])}"
        if summary.errors:
            changes += f"; {len(summary.errors)} could not be read: {summary.errors[0]}"
        if summary.left_out:
            changes += f"; {counted(summary.left_out, 'row')} left out"
        when = f"{report.run.started_at.astimezone():%Y-%m-%d %H:%M}"
        result = cell(status, role, "\n".join(summary.reasons + summary.errors[:10]))
        return [
            str(report.id),
            when,
            result,
            str(summary.version),
            f"{summary.records:,}",
            str(summary.held or ""),
            changes,
        ]

    def _current(self) -> RunReport | None:
        for index in self.table.selectionModel().selectedRows():
            if index.row() < len(self._runs):
                return self._runs[index.row()]
        return None

    def _selected(self) -> RunReport | None:
        """The selected run, if it has records."""
        run = self._current()
        if run is None or run.summary.quarantined:
            return None
        return run

    def _enable(self) -> None:
        run = self._selected()
        review = self._context.review
        for starter in self._starters:
            starter.setEnabled(bool(review and review.source.approved))
        self.records.setEnabled(run is not None)
        self.left_out.setEnabled(run is not None and run.summary.left_out > 0)
        self.save.setEnabled(run is not None)
        current = self._current()
        can_be_confirmed = run is not None and not run.run.confirmed
        self.confirm.setEnabled(can_be_confirmed or (current is not None and current.can_be_released))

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
        run = self._selected()
        if run is None:
            return
        if path := choose_target(self, "Save records", f"{run.source.name} run {run.id}", formats_for(run.schema)):
            self._context.start("Saving records", partial(save_records, run, path), partial(self._saved, path))

    def _saved(self, path: Path, notes: list[str]) -> None:
        self._context.told.emit(" ".join([f"Saved {path}.", *notes]))

    def _show_left_out(self) -> None:
        run = self._selected()
        if run is None:
            return
        rows = list(islice(run.left_out(), _LEFT_OUT_SHOWN))
        table = Table("Left out", ["Row", "It is", "Page"])
        table.fill([[row.text, str(row.reason), origin] for origin, row in rows], widest=420)
        hint = "If one of these is a record, press Add row in the review and click it on the page."
        if run.summary.left_out > len(rows):
            hint += f" These are the first {len(rows):,}."
        dialog = Dialog(self, f"Left out of run {run.id}")
        dialog.arrange(label(hint, "muted"), table)
        dialog.resize(820, 360)
        dialog.open()

    def _show_records(self) -> None:
        run = self._selected()
        if run is None:
            return
        fields = run.schema.fields
        records = run.records(_PAGES_SHOWN)

        def cells(number: int) -> list[str | QTableWidgetItem]:
            record = records[number]
            return [*(cell(shown(record.texts[f.name]), tip=record.provenance(f)) for f in fields), record.origin]

        dialog = Dialog(self, f"Run {run.id}")
        table = Table("Records", [*(f.name for f in fields), "Page"], "Nothing shipped.")
        table.fill_lazily(len(records), cells, widest=220)
        hint = "Point at a value to see its page, rule and version."
        if run.summary.pages > _PAGES_SHOWN:
            hint += f" These are the first {_PAGES_SHOWN:,} pages: save the records for all."
        dialog.arrange(label(hint, "muted"), table)
        dialog.resize(980, 520)
        dialog.open()
