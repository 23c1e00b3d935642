"""Where a record came from, with its original file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.app.history.snapshots import PastRecord
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.file_choice import choose_target
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, cell, label

if TYPE_CHECKING:
    from workbench.app.history.origin import RecordOrigin


def show_origin(parent: QWidget, context: Context, run: RunReport, record: PastRecord) -> None:
    def find(job: Job) -> RecordOrigin:
        from workbench.app.history.origin import origin_of  # the window opens without it

        return origin_of(run, record, job)

    context.start("Finding the record", find, lambda origin: OriginDialog(parent, context, origin).open())


class OriginDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, origin: RecordOrigin) -> None:
        super().__init__(parent, "Where it came from")
        self._context = context
        self._origin = origin
        facts = QFormLayout(horizontalSpacing=14)
        for name, text in origin.lines():
            shown = label(text, wrap=True)
            shown.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            facts.addRow(label(name, "muted"), shown)
        self.table = Table("Its values", ["Field", "Value", "Read as"])
        self.table.fill(
            [[one.field, one.value, cell(one.rule, tip=f"{one.rule}\n{one.page}")] for one in origin.values]
        )
        self.verdict = label(role="good", wrap=True)
        save = button("Save the original file…", self._save, icon="tray-arrow-down")
        save.setEnabled(origin.original.content is not None)
        self.arrange(facts, self.table, self.verdict, also=save)
        self.resize(720, 480)

    def _save(self) -> None:
        name = f"{self._origin.snapshot.member} {self._origin.snapshot.day} original"
        suffix = Path(self._origin.file_name).suffix or ".html"
        if path := choose_target(self, "Save the original file", name, {"The original": suffix}):
            self.start(self._context, "Saving", lambda job: self._origin.save_original(path), self.verdict.setText)
