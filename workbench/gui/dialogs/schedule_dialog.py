"""When all sources run by themselves, where their records then go, and how long their pages are kept."""

from __future__ import annotations

from datetime import UTC, datetime, time
from functools import partial

from PySide6.QtCore import Qt, QTime
from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QTimeEdit, QWidget

from workbench.app.history.newest import FORMATS_FOR_ALL
from workbench.app.runs.retention import retention_days, set_retention
from workbench.app.runs.timetable import PERIODS, Timetable, set_timetable, timetable
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.file_choice import choose_target
from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, icon_button, label, row

_FOR_GOOD = -1
_ABOUT = "The window keeps this schedule while it is open, and makes up a missed run. Without the window, use:"


class ScheduleDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, minutes: int = 0) -> None:
        """`minutes` is the period to propose if there is none yet."""
        super().__init__(parent, "Schedule")
        self._context = context
        table = timetable(context.app.store)
        self._file = table.file
        self.period = QComboBox()
        for period, name in PERIODS.items():
            self.period.addItem(name, period)
        self.period.setCurrentIndex(self.period.findData(table.minutes or minutes))
        self.at = QTimeEdit(QTime(table.at.hour, table.at.minute))
        self.at.setDisplayFormat("HH:mm")
        self._target = label(wrap=True)
        self._choose = button("Choose…", self._choose_file)
        self._forget = icon_button("close", "Export to no file", self._forget_file)
        self.days = QSpinBox(minimum=_FOR_GOOD, maximum=36_500, suffix=" days")
        self.days.setSpecialValueText("For good")
        self._kept = retention_days(context.app.store)
        self.days.setValue(_FOR_GOOD if self._kept is None else self._kept)
        self._command = label(role="code", wrap=True)
        self._command.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for widget, name in ((self.period, "Run all sources"), (self.at, "Starting at"), (self.days, "Keep pages")):
            widget.setAccessibleName(name)
        target = row(self._target, self._forget, self._choose)
        target.setStretch(0, 1)
        form = QFormLayout(verticalSpacing=10, horizontalSpacing=14)
        form.addRow("Run all sources", row(self.period, label("from"), self.at, None))
        form.addRow("Then export all to", target)
        form.addRow("Keep runs' pages", row(self.days, label("Their records are always kept.", "muted"), None))
        self.arrange(form, label(_ABOUT, "muted", wrap=True), self._command, verb="Save", action=self._save)
        self.period.currentIndexChanged.connect(self._show)
        self._show()
        self.resize(560, self.sizeHint().height())

    def _table(self) -> Timetable:
        at = time(self.at.time().hour(), self.at.time().minute())
        return Timetable(minutes=self.period.currentData(), at=at, file=self._file)

    def _show(self) -> None:
        table = self._table()
        self.at.setEnabled(table.minutes > 0)
        self._choose.setEnabled(table.minutes > 0)
        self._target.setText(str(self._file or "No file"))
        self._forget.setVisible(self._file is not None)
        self._command.setText(table.command(self._context.app.path))

    def _choose_file(self) -> None:
        self._file = choose_target(self, "Export after each run", "all sources", FORMATS_FOR_ALL) or self._file
        self._show()

    def _forget_file(self) -> None:
        self._file = None
        self._show()

    def _save(self) -> None:
        context = self._context
        set_timetable(context.app.store, self._table(), datetime.now(UTC))
        context.stored.emit()
        days = None if self.days.value() == _FOR_GOOD else self.days.value()
        if days != self._kept:
            prune = partial(set_retention, context.app.store, days)
            context.start("Pruning old pages", lambda job: prune(), lambda pruned: context.told.emit(pruned.sentence))
