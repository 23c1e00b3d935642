"""Where alerts go. Each change is stored as it is made."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from workbench.app.alerts.addresses import Address, given_addresses
from workbench.app.alerts.alerting import send_test
from workbench.app.alerts.mail import is_mailbox, mail_address
from workbench.app.alerts.settings import change_choice, choice_in_force, stored_choice
from workbench.app.alerts.told import told_to
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, cell, holding, label, row
from workbench.runtime.errors import WorkbenchError

_ABOUT = "After a run, each address gets one message about what was held, quarantined, repaired or stale."
_SECRET = "An address may hold a password, so only its service is shown once it is added."


class AlertsDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Alerts")
        self._context = context
        self._store = context.app.store
        self.table = Table("Addresses", ["Address", "Last alert"], "Alerts go nowhere yet. Add an address below.")
        self.address = QLineEdit(placeholderText="Your e-mail address, or a service's: slack://…, ntfy://…")
        self.address.setAccessibleName("New address")
        self._account = self._account_form()
        self.changes = QCheckBox("Also tell me of added, changed and gone records")
        self.verdict = label(role="good")
        self._add = button("Add", self._add_address, icon="plus")
        self._add.setDefault(True)
        self._test = button("Send a test", self._send_test, icon="send-outline")
        self._remove = button("Remove", self._remove_address, icon="trash-can-outline")
        self.arrange(
            label(_ABOUT, wrap=True),
            self.table,
            row(self._test, self._remove, self.verdict, None),
            row(self.address, self._add),
            self._account,
            label(_SECRET, "muted", wrap=True),
            self.changes,
        )
        self.changes.clicked.connect(lambda on: self._change(partial(change_choice, self._store, changes=on)))
        self.table.itemSelectionChanged.connect(self._enable)
        self.address.textChanged.connect(self._enable)
        self._refresh()
        self.address.setFocus()
        self.resize(620, 480)

    def _account_form(self) -> QWidget:
        self.server = QLineEdit(placeholderText="smtp.example.org, as in your mail program's settings")
        self.user = QLineEdit(placeholderText="Your e-mail address")
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="It is kept in the store")
        form = QFormLayout(horizontalSpacing=14)
        form.setContentsMargins(0, 0, 0, 0)
        for name, box in {"Outgoing server": self.server, "User name": self.user, "Password": self.password}.items():
            box.setAccessibleName(name)
            form.addRow(name, box)
        return holding(form)

    def _refresh(self) -> None:
        choice = choice_in_force(self._store)
        self._addresses = choice.addresses
        self._stored = len(stored_choice(self._store).addresses)
        self.table.fill([[str(one), cell(told_to(self._store, one).failure, "bad")] for one in choice.addresses])
        self.table.selectRow(len(choice.addresses) - 1)
        self.changes.setChecked(choice.changes)
        self._enable()

    def _enable(self) -> None:
        chosen = bool(self.table.selectedItems())
        self._add.setEnabled(bool(self.address.text().strip()))
        self._account.setVisible(is_mailbox(self.address.text()))
        self._test.setEnabled(chosen)
        self._remove.setEnabled(chosen and self.table.currentRow() < self._stored)

    def _change(self, change: Callable[[], object]) -> None:
        try:
            change()
        except WorkbenchError as error:
            self.complain(error)
        self._refresh()

    def _add_address(self) -> None:
        def added() -> None:
            self.address.clear()
            self.password.clear()
            self._refresh()

        try:
            self._work("Checking the address", partial(change_choice, self._store, self._typed()), added)
        except WorkbenchError as error:
            self.complain(error)

    def _typed(self) -> list[Address]:
        text = self.address.text()
        if is_mailbox(text):
            return [mail_address(text, self.server.text(), self.user.text(), self.password.text())]
        if "://" not in text:
            raise WorkbenchError("Type an e-mail address, or one that starts with its service, as in slack://…")
        return given_addresses([text], "This box")

    def _remove_address(self) -> None:
        self._change(partial(change_choice, self._store, remove=[self.table.currentRow() + 1]))

    def _send_test(self) -> None:
        address = self._addresses[self.table.currentRow()]
        self._work("Sending a test", partial(send_test, self._store, address), lambda: self.verdict.setText("✓ Sent."))

    def _work(self, text: str, work: Callable[[], object], done: Callable[[], object]) -> None:
        """apprise takes a second to load, and a service longer to answer."""
        self.verdict.clear()
        self.start(self._context, text, lambda job: work(), lambda _: done())
