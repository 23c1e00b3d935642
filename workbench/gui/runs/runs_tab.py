"""A source's runs, and what can be done with one."""

from __future__ import annotations

from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QScrollArea, QSplitter, QTableWidgetItem, QWidget

from workbench.app.review.approval import confirm_run
from workbench.app.runs.shipping import run_table, shipped_rows
from workbench.exports.records import SUFFIXES, write_file
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.file_choice import choose_pages, choose_target
from workbench.gui.runs.fill_chart import FillChart
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, cell, column, label, row, shown
from workbench.runtime.documents.text import counted
from workbench.runtime.rules.reads import Rule
from workbench.runtime.rules.sentences import rule_sentence
from workbench.store.runs import Run

_LISTED, _PAGES_SHOWN = 200, 1000
_STATUS = {"healthy": ("✓", "good"), "healed": ("↻", "good"), "quarantined": ("▲", "bad")}


class RunsTab(QWidget):
    def __init__(self, context: Context, running: Running) -> None:
        super().__init__()
        self._context, self._running = context, running
        self._runs: list[Run] = []
        self.table = Table("Runs", ["Run", "When", "Result", "Version", "Records", "Held", "Changes"])
        self.chart = FillChart()
        chart, split = QScrollArea(widgetResizable=True), QSplitter()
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
        self.save = button("Save records…", self.save_records)
        self.confirm = button(
            "Confirm as known-good", self._confirm, tip="Later repairs must reproduce this run's values"
        )
        layout = column(row(*self._starters, None, self.records, self.save, self.confirm, margin=4), split, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.table.itemSelectionChanged.connect(self._enable)
        self.table.doubleClicked.connect(self.records.click)
        context.opened.connect(self._refresh)
        context.stored.connect(self._refresh)

    def _refresh(self) -> None:
        if (review := self._context.review) is None:
            return
        runs = self._context.store.runs.history(review.source.id, _LISTED)
        self.table.hint = (
            "No runs yet. Press Run." if review.source.approved else "Approve the rules, and then they can run."
        )
        if runs != self._runs:
            self._runs = runs
            self.table.fill([self._cells(run) for run in runs])
            self.table.selectRow(0)
            self.chart.show_runs([run.summary.fill for run in reversed(runs)])
        self._enable()

    def _cells(self, run: Run) -> list[str | QTableWidgetItem]:
        summary = run.summary
        sign, role = _STATUS[summary.status]
        sign, role = ("⚠", "doubt") if role == "good" and (summary.held or summary.errors) else (sign, role)
        result = cell(
            f"{sign} {summary.status}{', confirmed' * run.confirmed}",
            role,
            "\n".join(summary.reasons + summary.errors[:10]),
        )
        changes = (
            "nothing shipped"
            if summary.status == "quarantined"
            else f"{summary.added} added, {summary.changed} changed, {summary.gone} gone"
        )
        changes += f"; {len(summary.errors)} could not be read: {summary.errors[0]}" if summary.errors else ""
        when = f"{run.started_at.astimezone():%Y-%m-%d %H:%M}"
        return [
            str(run.id),
            when,
            result,
            str(summary.version),
            f"{summary.records:,}",
            str(summary.held or ""),
            changes,
        ]

    def _selected(self) -> Run | None:
        """The selected run, if it shipped."""
        runs = [
            self._runs[index.row()]
            for index in self.table.selectionModel().selectedRows()
            if index.row() < len(self._runs)
        ]
        return next((run for run in runs if run.summary.status != "quarantined"), None)

    def _enable(self) -> None:
        run, review = self._selected(), self._context.review
        for starter in self._starters:
            starter.setEnabled(bool(review and review.source.approved))
        self.records.setEnabled(run is not None)
        self.save.setEnabled(run is not None)
        self.confirm.setEnabled(run is not None and not run.confirmed)

    def run_files(self) -> None:
        if paths := choose_pages(self):
            self._running.run(paths)

    def _run_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Run on a folder"):
            self._running.run([folder])

    def _confirm(self) -> None:
        context, run = self._context, self._selected()
        if run and context.review:
            source = context.review.source

            def done(pages: int) -> None:
                context.reload()
                context.told.emit(f"Confirmed run {run.id}. Known-good: {counted(pages, 'page')}.")

            context.start("Confirming", lambda job: confirm_run(context.store, source, run.id, job), done)

    def save_records(self) -> None:
        context, run = self._context, self._selected()
        kinds = dict(zip(("JSON Lines", "CSV", "Excel"), SUFFIXES, strict=True))
        if (
            run
            and context.review
            and (path := choose_target(self, "Save records", f"{context.review.source.name} run {run.id}", kinds))
        ):
            source, target = context.review.source, Path(path)
            context.start(
                "Saving records",
                lambda job: write_file(run_table(context.store, source, run, job=job), target),
                lambda _: context.told.emit(f"Saved {target}."),
            )

    def _show_records(self) -> None:
        store, run, review = self._context.store, self._selected(), self._context.review
        if run is None or review is None:
            return
        rules = {version.number: version.rules for version in store.sources.versions(review.source.id)}
        schema = rules[run.summary.version].schema
        pages = islice(store.runs.pages(run.id), _PAGES_SHOWN)
        records = [
            (page, page.reading.texts[n]) for page in pages for n in shipped_rows(schema, page.reading, page.held)
        ]

        def cells(number: int) -> list[str | QTableWidgetItem]:
            page, texts = records[number]
            known = rules[page.version].variants[page.reading.variant].fields
            tips = (
                f"{page.origin}\nVersion {page.version}: {rule_sentence(known.get(f.id, Rule()))}"
                for f in schema.fields
            )
            return [
                *(cell(shown(texts[f.name]), tip=tip) for f, tip in zip(schema.fields, tips, strict=True)),
                page.origin,
            ]

        dialog, table = (
            Dialog(self, f"Run {run.id}"),
            Table("Records", [*(f.name for f in schema.fields), "Page"], "Nothing shipped."),
        )
        table.fill_lazily(len(records), cells, widest=220)
        more = f" These are the first {_PAGES_SHOWN:,} pages: save the records for all." * (
            run.summary.pages > _PAGES_SHOWN
        )
        dialog.arrange(label(f"Point at a value to see its page, rule and version.{more}", "muted"), table)
        dialog.resize(980, 520)
        dialog.open()
