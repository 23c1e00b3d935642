"""The store's time zone, and the name of its analyst."""

from __future__ import annotations

from zoneinfo import available_timezones

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.app.delivery.catching_up import deliver_changes
from workbench.app.jobs import Job
from workbench.app.store_settings import ANALYST, TIME_ZONE, change_settings, store_settings
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import label

_ABOUT = "Schedules keep this zone, and so does each source that has none of its own under Source > Numbers and dates."


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Settings")
        self._context = context
        known = store_settings(context.app.store)
        self.zone = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.zone.addItems(["", *sorted(available_timezones())])
        self.zone.setCurrentText(known[TIME_ZONE])
        if completer := self.zone.completer():
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        if box := self.zone.lineEdit():
            box.setPlaceholderText("Type a city, such as London")
        self.analyst = QLineEdit(known[ANALYST], placeholderText="Approvals and edits carry it")
        form = QFormLayout(verticalSpacing=10, horizontalSpacing=14)
        for name, widget in (("Time zone", self.zone), ("Your name", self.analyst)):
            widget.setAccessibleName(name)
            form.addRow(name, widget)
        self.arrange(form, label(_ABOUT, "muted", wrap=True), verb="Save", action=self._save, closes=False)
        self.resize(460, 0)

    def _save(self) -> None:
        app = self._context.app
        given = {TIME_ZONE: self.zone.currentText(), ANALYST: self.analyst.text()}

        def work(job: Job) -> list[str]:
            change_settings(app.store, given)
            return deliver_changes(app.store, app.source_ids(), job).failures

        self.start(self._context, "Saving the settings", work, self._saved, reloads=True)

    def _saved(self, failures: list[str]) -> None:
        self._context.told.emit(" ".join(["Saved the settings.", *failures]))
        self.accept()
