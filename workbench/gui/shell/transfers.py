"""Export a source's rules or all of it, and import either."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QPlainTextEdit, QRadioButton, QWidget

from workbench.app.sources import exporting, handover
from workbench.app.sources.handing_back import Conflicts, Merged, import_or_merge
from workbench.app.sources.handover import Imported
from workbench.app.sources.merged_rules import Side
from workbench.app.sources.routes import link_sentences
from workbench.app.sources.settings import SourceSettings
from workbench.app.sources.source_file import is_source_file
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.file_choice import choose_target
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, column, label
from workbench.runtime.errors import Cancelled, WorkbenchError

_CONSENT = "Its runs would fetch what is listed here. Nothing is fetched until you agree, now or under Source › Route."
_EITHER_WAY = "Everything else is merged either way, and History keeps the versions of both."


@dataclass(frozen=True)
class _Target:
    name: str
    about: str
    kind: str
    suffix: str


_TARGETS = {
    "rules": _Target("Rules file", "For workbench extract, or another workbench.", "Rules", ".json"),
    "python": _Target("Python script", "Gives the same records and verdicts, with no workbench.", "Python", ".py"),
    "scrapy": _Target("Scrapy spider", "Follows the whole route.", "Python", ".py"),
    "source": _Target(
        "The whole source",
        "For a colleague: its pages, answers, route and versions, with no sign-in.",
        "Source",
        handover.SUFFIX,
    ),
}


class Transfers(QObject):
    imported = Signal(int)  # a source

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(window)
        self._context = context
        self._window = window

    def export(self, current: SourceSettings) -> None:
        approved = current.source.approved
        dialog = Dialog(self._window, f"Export {current.source.name}")
        choices = QButtonGroup(dialog)
        options = column(spacing=10)
        for number, (id, target) in enumerate(_TARGETS.items()):
            choice = QRadioButton(target.name, dialog)
            choice.setAccessibleDescription(target.about)
            choice.setEnabled(bool(approved) or id == "source")
            choices.addButton(choice, number)
            about = label(target.about, "muted")
            about.setIndent(23)
            options.addLayout(column(choice, about, spacing=0))
        next(choice for choice in choices.buttons() if choice.isEnabled()).setChecked(True)
        which = "Its rules can be exported once they are saved."
        if approved:
            which = f"The rules are those of version {approved}.{current.unapproved_note}"
        dialog.arrange(label(which, wrap=True), options, verb="Export…")
        dialog.accepted.connect(lambda: self._export(current, list(_TARGETS)[choices.checkedId()]))
        dialog.open()

    def _export(self, current: SourceSettings, id: str) -> None:
        target = _TARGETS[id]
        if path := choose_target(self._window, "Export", current.source.name, {target.kind: target.suffix}):
            work = partial(exporting.export, current.store, current.source, id, path)
            self._context.start("Exporting", work, partial(self._tell_exported, path))

    def _tell_exported(self, path: Path, notes: list[str]) -> None:
        self._context.told.emit(f"Exported to {path}.")
        if notes:
            self._context.failed.emit("\n\n".join([f"Exported to {path}.", *notes]))

    def choose_import(self) -> None:
        kinds = f"Sources and rules (*{handover.SUFFIX} *.json);;All files (*)"
        if path := QFileDialog.getOpenFileName(self._window, "Import", "", kinds)[0]:
            self.import_file(Path(path))

    def import_file(self, path: Path) -> None:
        store = self._context.app.store
        if not is_source_file(path):
            self.imported.emit(handover.import_rules(store, path).id)
        else:
            self._context.start(
                "Importing",
                partial(import_or_merge, store, path),
                self._ask_consent,
                partial(self._failed, path),
            )

    def _failed(self, path: Path, error: WorkbenchError) -> None:
        if not isinstance(error, Conflicts):
            (self._context.told if isinstance(error, Cancelled) else self._context.failed).emit(str(error))
            return
        dialog = Dialog(self._window, "Whose changes count?")
        table = Table("Conflicts", ["About", "Mine", "Theirs"])
        table.fill([[conflict.about, conflict.mine, conflict.theirs] for conflict in error.conflicts], 330)

        def merge(keep: Side) -> None:
            dialog.accept()
            self._context.start(
                "Merging", partial(import_or_merge, self._context.app.store, path, keep=keep), self._ask_consent
            )

        theirs = button("Take theirs", partial(merge, "theirs"))
        parts = (label(str(error), wrap=True), table, label(_EITHER_WAY, "muted", wrap=True))
        dialog.arrange(*parts, verb="Keep mine", action=partial(merge, "mine"), closes=False, also=theirs)
        dialog.resize(900, 340)
        dialog.open()

    def _ask_consent(self, imported: Imported | Merged) -> None:
        self._context.reload()
        self.imported.emit(imported.source.id)
        told = " ".join(imported.sentences)
        self._context.told.emit(told)
        if not imported.addresses:
            return
        current = self._context.app.source(imported.source.id)
        listed = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        listed.setAccessibleName("What its runs would fetch")
        listed.setPlainText("\n".join([*imported.addresses, *link_sentences(current.rules.route)]))

        def agree() -> None:
            current.set_route(current.rules.route, True)
            self._context.reload()

        dialog = Dialog(self._window, "Let it fetch?")
        dialog.arrange(label(told, wrap=True), label(_CONSENT, "muted", wrap=True), listed, verb="Agree", action=agree)
        dialog.cancel.setText("Not now")
        dialog.cancel.setDefault(True)
        dialog.resize(560, 320)
        dialog.open()
