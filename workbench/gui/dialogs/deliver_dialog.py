"""The files and database tables that are kept up to date. Each change is stored as it is made."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from urllib.parse import quote, unquote, urlsplit

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workbench.app.delivery import targets
from workbench.app.delivery.catching_up import Deliveries
from workbench.app.delivery.progress import Progress, listed_targets
from workbench.app.delivery.subjects import Subject, all_subjects, name_of
from workbench.app.jobs import Job
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.dialogs.file_choice import choose_target
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Cells, Table, button, cell, label, row
from workbench.runtime.errors import WorkbenchError

_ABOUT = "Every run, approval and edit brings these up to date. A file has the newest records, and a table every day's."
_FILE, _SQLITE, _POSTGRES = "A file", "A table in SQLite", "A table in PostgreSQL"
_TONES = {"failed": "bad", "behind": "doubt", "up to date": "good"}


class DeliverDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, subject: Subject | None) -> None:
        """With no `subject`, it lists every target, and asks whose records a new one takes."""
        name = "records" if subject is None else name_of(context.app.store, subject)
        super().__init__(parent, f"Deliver {name}")
        self._context = context
        self._store = context.app.store
        self._subject = subject
        self.table = Table("Targets", ["Records of", "Go to", "Table", "State"], "Nothing is delivered yet.")
        self.table.setColumnHidden(0, subject is not None)
        self.verdict = label(role="good", wrap=True)
        self._again = button("Deliver now", self._deliver_again, icon="refresh")
        self._remove = button("Remove", self._remove_target, tip="What it holds stays", icon="trash-can-outline")
        self.whose = QComboBox()
        self._subjects = all_subjects(self._store) if subject is None else [subject]
        self.whose.addItems([name_of(self._store, one) for one in self._subjects])
        self.kind = QComboBox()
        self.kind.addItems([_FILE, _SQLITE, _POSTGRES])
        self._add = button("Add", self._add_target, "primary", icon="plus")
        self._add.setDefault(True)
        actions = row(self._again, self._remove, None)
        self.arrange(label(_ABOUT, wrap=True), self.table, actions, self._lay_out(), self.verdict)
        self.table.itemSelectionChanged.connect(self._show_chosen)
        self.kind.currentIndexChanged.connect(self._show_form)
        self._show_form()
        self._refresh()
        self.resize(760, 520)

    def _lay_out(self) -> QFormLayout:
        self.server = QLineEdit(placeholderText="db.example.org:5432")
        self.database = QLineEdit()
        self.user = QLineEdit()
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="It stays on this computer")
        self.table_name = QLineEdit(placeholderText="Named for the source, unless you name it. Sources may share one.")
        names = {self.whose: "Records of", self.kind: "Kind of target", self.server: "Server", self.user: "User name"}
        names |= {self.database: "Database", self.password: "Password", self.table_name: "Table"}
        for widget, name in names.items():
            widget.setAccessibleName(name)
        self.whose.setVisible(self._subject is None)
        self._form = QFormLayout(horizontalSpacing=14)
        self._form.addRow("Also deliver", row(self.whose, label("to"), self.kind, None, self._add))
        self._form.addRow("Server", row(self.server, label("Database"), self.database))
        self._form.addRow("User name", row(self.user, label("Password"), self.password))
        self._form.addRow("Table", self.table_name)
        return self._form

    def _show_form(self) -> None:
        kind = self.kind.currentText()
        for number in (1, 2):
            self._form.setRowVisible(number, kind == _POSTGRES)
        self._form.setRowVisible(self.table_name, kind != _FILE)
        self._add.setText("Add" if kind == _POSTGRES else "Choose the file…")

    def _refresh(self) -> None:
        self._listed = listed_targets(self._store, self._subject)
        self.table.fill([self._cells(progress) for progress in self._listed], 400)
        failed = [number for number, progress in enumerate(self._listed) if progress.target.failure]
        self.table.selectRow(failed[0] if failed else len(self._listed) - 1)
        self._show_chosen()

    def _cells(self, progress: Progress) -> Cells:
        target = progress.target
        state = cell(progress.state.capitalize(), _TONES[progress.state], target.failure)
        return [name_of(self._store, target.subject), target.address, target.table or "", state]

    def _chosen(self) -> Progress | None:
        return next((self._listed[index.row()] for index in self.table.selectionModel().selectedRows()), None)

    def _show_chosen(self) -> None:
        chosen = self._chosen()
        self._again.setEnabled(chosen is not None)
        self._remove.setEnabled(chosen is not None)
        self.verdict.hide()
        self.error.hide()
        if chosen and chosen.target.failure:
            self.complain(WorkbenchError(chosen.target.failure))
        if chosen and chosen.target.address.startswith("postgresql://"):
            self._fill_form(chosen)

    def _fill_form(self, chosen: Progress) -> None:
        """Start from a server that is in use, to give it a new password or another source."""
        parts = urlsplit(chosen.target.address)
        self.whose.setCurrentText(name_of(self._store, chosen.target.subject))
        self.kind.setCurrentText(_POSTGRES)
        self.server.setText(parts.netloc.rpartition("@")[2])
        self.user.setText(unquote(parts.username or ""))
        self.database.setText("?".join(filter(None, (parts.path.removeprefix("/"), parts.query))))
        self.table_name.setText(chosen.target.table)

    def _add_target(self) -> None:
        subject = self._subjects[self.whose.currentIndex()]
        table = None if self.kind.currentText() == _FILE else self.table_name.text().strip() or None
        if self.kind.currentText() == _POSTGRES and not (self.server.text().strip() and self.database.text().strip()):
            self.complain(WorkbenchError("Give the server and the name of the database."))
        elif given := self._given(subject):
            self._deliver(partial(targets.add_target, self._store, subject, given, table))

    def _given(self, subject: Subject) -> str | None:
        """Return the new target as the command takes it, or None if no file is chosen."""
        if self.kind.currentText() == _POSTGRES:
            login = f"{quote(self.user.text().strip(), safe='')}:{quote(self.password.text(), safe='')}"
            return f"postgresql://{login}@{self.server.text().strip()}/{self.database.text().strip()}"
        is_file = self.kind.currentText() == _FILE
        kinds = targets.formats_of(self._store, subject) if is_file else {"SQLite": targets.SQLITE_SUFFIXES[0]}
        path = choose_target(self, "Deliver to", self.whose.currentText(), kinds, replaces=is_file)
        return str(path) if path else None

    def _deliver_again(self) -> None:
        if chosen := self._chosen():
            self._deliver(lambda job: Deliveries(self._store, job).bring_up_to_date([chosen.target], thorough=True))

    def _deliver(self, work: Callable[[Job], Deliveries]) -> None:
        def done(deliveries: Deliveries) -> None:
            self._refresh()
            if deliveries.done:
                self._say(" ".join(deliveries.done))

        self.verdict.hide()
        self.start(self._context, "Delivering", work, done, reloads=True)

    def _remove_target(self) -> None:
        if chosen := self._chosen():
            sentence = targets.remove_target(self._store, chosen.target)
            self._context.stored.emit()
            self._refresh()
            self._say(sentence)

    def _say(self, sentence: str) -> None:
        self.verdict.setText(sentence)
        self.verdict.show()
