"""When a source, or all sources, run by themselves, and how long their pages are kept."""

from __future__ import annotations

from datetime import UTC, datetime, time
from functools import partial

from PySide6.QtCore import QTime
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QTimeEdit, QWidget

from workbench.app.delivery.subjects import ALL_SOURCES, Subject, name_of, sources_of
from workbench.app.jobs import Job
from workbench.app.runs import schedules, system_scheduler
from workbench.app.runs.retention import prunes_records, retention_days, set_retention
from workbench.app.runs.schedules import NEVER, PERIODS, PlainSchedule
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import holding, label, row
from workbench.runtime.errors import WorkbenchError

_FOR_GOOD = -1
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_SHARED, _NEVER, _WRITTEN = "With all sources", "Never", "As written for cron"


class ScheduleDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, subject: Subject, proposes: bool = False) -> None:
        """A collection's schedule is given to each of its sources. If it `proposes`, it starts on a daily run."""
        store = context.app.store
        super().__init__(parent, f"{name_of(store, subject)}: schedule")
        self._store = store
        self._context = context
        self._sources = None if subject == ALL_SOURCES else sources_of(store, subject)
        self._source = source = self._sources[0] if self._sources else None
        self.period = QComboBox()
        self.period.addItems([_NEVER] if source is None else [_SHARED, _NEVER])
        for minutes, words in PERIODS.items():
            self.period.addItem(words, minutes)
        self.period.addItem(_WRITTEN)
        self.at = QTimeEdit()
        self.at.setDisplayFormat("HH:mm")
        self.weekdays = [QCheckBox(day) for day in _WEEKDAYS]
        self.cron = QLineEdit(placeholderText="30 6 * * 1-5")
        self.meaning = label(role="muted", wrap=True)
        self.unattended = QCheckBox("Keep schedules while the window is closed, with the system's own scheduler")
        self.unattended.setChecked(system_scheduler.is_installed(store) or not schedules.next_runs(store))
        self.days = QSpinBox(minimum=_FOR_GOOD, maximum=36_500, suffix=" days")
        self.days.setSpecialValueText("For good")
        self.records_too = QCheckBox("Then delete their records too")
        self._kept = days, of_records = retention_days(store), prunes_records(store)
        self.days.setValue(_FOR_GOOD if days is None else days)
        self.records_too.setChecked(of_records)
        self.records_too.setEnabled(days is not None)
        self.days.valueChanged.connect(lambda value: self.records_too.setEnabled(value != _FOR_GOOD))
        self.arrange(self._lay_out(), None, verb="Save", action=self._save, closes=False)
        cron = schedules.shared_schedule(store) if source is None else schedules.own_schedule(store, source)
        self._take(cron or (PlainSchedule().cron if proposes else cron))
        for signal in (self.period.currentIndexChanged, self.at.timeChanged, self.cron.textChanged):
            signal.connect(self._show)
        for box in self.weekdays:
            box.toggled.connect(self._show)
        self._show()
        self.resize(620, self.sizeHint().height())

    def _lay_out(self) -> QFormLayout:
        names = {self.period: "Run", self.at: "At", self.cron: "Schedule for cron", self.days: "Keep pages"}
        for widget, name in names.items():
            widget.setAccessibleName(name)
        self._clock = holding(row(label("at"), self.at))
        self._week = holding(row(*self.weekdays, None, spacing=10))
        self._form = QFormLayout(verticalSpacing=10, horizontalSpacing=14)
        self._form.addRow("Run", row(self.period, self._clock, self.cron, None))
        self._form.addRow("On", self._week)
        self._form.addRow("", self.meaning)
        self._form.addRow("", self.unattended)
        self._form.addRow("Keep runs' pages", row(self.days, self.records_too, None))
        self._form.setRowVisible(4, self._source is None)
        return self._form

    def _take(self, cron: str | None) -> None:
        plain = PlainSchedule.of(cron or "")
        if plain:
            self.period.setCurrentText(PERIODS[plain.minutes])
        else:
            self.period.setCurrentText({None: _SHARED, NEVER: _NEVER}.get(cron, _WRITTEN))
        plain = plain or PlainSchedule()
        self.at.setTime(QTime(plain.at.hour, plain.at.minute))
        for number, box in enumerate(self.weekdays, 1):
            box.setChecked(number in plain.weekdays)
        self.cron.setText(cron or "")

    def _chosen(self) -> str | None:
        """Return the schedule, which is None if the source follows that of all."""
        if minutes := self.period.currentData():
            weekdays = frozenset(number for number, box in enumerate(self.weekdays, 1) if box.isChecked())
            return PlainSchedule(minutes, time(self.at.time().hour(), self.at.time().minute()), weekdays).cron
        if self.period.currentText() == _WRITTEN:
            return schedules.checked(self.cron.text())
        return None if self.period.currentText() == _SHARED else NEVER

    def _show(self) -> None:
        is_plain = bool(self.period.currentData())
        self._clock.setVisible(is_plain)
        self._form.setRowVisible(self._week, is_plain)
        self.cron.setVisible(self.period.currentText() == _WRITTEN)
        try:
            self.meaning.setText(self._in_words(self._chosen()))
        except WorkbenchError as error:
            self.meaning.setText(str(error))

    def _in_words(self, cron: str | None) -> str:
        if cron is None:
            cron = schedules.shared_schedule(self._store)
        text = "It does not run by itself."
        if cron:
            text = f"{schedules.in_words(cron)}, by the clock of {schedules.zone_of(self._store)}."
        if self._source is None:
            text += " A source with a schedule of its own keeps that."
        return text

    def _save(self) -> None:
        schedules.set_schedule(self._store, self._sources, self._chosen(), datetime.now(UTC))
        self._context.stored.emit()
        days = None if self.days.value() == _FOR_GOOD else self.days.value()
        kept = days, days is not None and self.records_too.isChecked()
        self.start(self._context, "Saving", partial(self._apply, self.unattended.isChecked(), kept), self._saved)

    def _apply(self, unattended: bool, kept: tuple[int | None, bool], job: Job) -> list[str]:
        """Make the changes that take time, and return what to tell the user."""
        told = []
        if kept != self._kept:
            told.append(set_retention(self._store, *kept).sentence)
        if unattended and schedules.next_runs(self._store):
            told.append(system_scheduler.install(self._store))
        elif not unattended and system_scheduler.is_installed(self._store):
            told.append(system_scheduler.uninstall(self._store))
        return [schedules.next_run_sentence(self._store, self._source), *told]

    def _saved(self, told: list[str]) -> None:
        self._context.told.emit(" ".join(told))
        self.accept()
