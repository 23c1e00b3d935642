"""A column's values grouped by form, so that the odd ones stand out. Choosing a group shows its rows."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableWidgetItem

from workbench.app.review.arranging import Form, forms_of
from workbench.gui.icons import icon
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, cell


class FormsList(Table):
    chosen = Signal(object)  # a form, or None for all

    def __init__(self, context: Context) -> None:
        super().__init__("Values by form", ["Rows", "Values"])
        self.setFixedWidth(260)
        self._context = context
        self._grouper = context.latest()
        self._forms: list[Form] = []
        self._grouped: tuple[object, object] = (None, None)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(0, 72)
        self.itemSelectionChanged.connect(self._choose)
        for signal in (context.focused, context.edited, context.tabulated):
            signal.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        """While a group is chosen, the list stays with its column."""
        records, review = self._context.records, self._context.review
        if not self.isVisible() or review is None:
            return
        known, field = self._grouped
        if known is records and (field == review.field or self.selectedItems()):
            return
        self._grouped = (records, review.field)
        self.set_headings(["Rows", review.field.name])
        if review.field in records.fields:
            self._grouper.run(partial(forms_of, records, review.field), self._show_forms)
        else:
            self._show_forms([])

    def _show_forms(self, forms: list[Form]) -> None:
        self.clearSelection()
        self._forms = forms
        self.fill_lazily(len(forms), lambda number: _cells(forms[number]), None)

    def _choose(self) -> None:
        rows = self.selectionModel().selectedRows()
        self.chosen.emit(self._forms[rows[0].row()] if rows else None)


def _cells(form: Form) -> list[QTableWidgetItem]:
    count = cell(f"{len(form.rows):,}")
    count.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    if form.rare:
        count.setIcon(icon("star-four-points", "doubt"))
        count.setData(Qt.ItemDataRole.AccessibleDescriptionRole, "Rare")
    if not form.example:
        return [count, cell("no value", "muted")]
    return [count, cell(f"like {form.example}" if form.varied else form.example)]
