"""The open page's values, as a form or as a table, with Approve and Apply below."""

from __future__ import annotations

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.gui.review.correcting import Correcting
from workbench.gui.review.field_form import FieldForm
from workbench.gui.review.match_bar import MatchBar
from workbench.gui.review.row_table import RowTable
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_view import PageView
from workbench.gui.viewer.picking import Picking
from workbench.gui.widgets import button, column, holding, label, row, set_role


class FieldsPane(QWidget):
    def __init__(self, context: Context, picking: Picking, correcting: Correcting, view: PageView) -> None:
        super().__init__()
        self._context = context
        self._correcting = correcting
        self.matches = MatchBar(context, view)
        self.form = FieldForm(context, picking, self.matches)
        self.rows = RowTable(context, picking, self.matches)
        self._stack = QStackedWidget()
        empty = holding(
            column(label("The values appear here once there is a page.", "muted", wrap=True), None, margin=10)
        )
        for widget in (empty, self.form, self.rows):
            self._stack.addWidget(widget)
        self.approve = button(
            "Approve", correcting.approve, tip="The values that I have looked at are right (Ctrl+Shift+A)"
        )
        self.apply = button("Apply edits", correcting.apply, tip="Learn rules that reproduce my edits (Ctrl+Enter)")
        self.setLayout(column(self._stack, row(self.approve, None, self.apply, margin=6), spacing=0))
        self.setMinimumWidth(290)
        context.edited.connect(self._refresh)
        context.busy_changed.connect(self._enable)
        correcting.changed.connect(self._enable)
        correcting.started.connect(self.matches.dismiss)

    def _refresh(self) -> None:
        review = self._context.paged
        if review is None:
            self._stack.setCurrentIndex(0)
        else:
            current = self.rows if review.is_table else self.form
            current.refresh()
            self._stack.setCurrentWidget(current)
        self._enable()

    def _enable(self) -> None:
        self.apply.setEnabled(self._correcting.can_apply)
        self.approve.setEnabled(self._correcting.can_approve)
        set_role(self.apply, "primary" if self._correcting.can_apply else "")

    def edit_current(self) -> None:
        if isinstance(current := self._stack.currentWidget(), FieldForm | RowTable):
            current.edit_current()
