"""Edit a schema's fields, types and constraints."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QSpinBox, QTableWidgetItem, QWidget

from workbench.app.sources.templates import FIELD_TYPES
from workbench.gui.widgets import Table, button, column, label, row
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.schema import Field, Schema

_FLAGS = {"many": "Many", "expand": "Expand", "required": "Required", "key": "Key"}
_TEXTS = {
    "fixed": "Fixed value",
    "pattern": "Pattern",
    "minimum": "At least",
    "above": "Above",
    "maximum": "At most",
    "sum": "Adds up to",
    "tolerance": "Tolerance",
}
_TIPS = {
    "many": "The field has a list of values",
    "expand": "One record for each of the many values, as for the showings of a film",
    "fixed": "Every record has this value, and it is not read from the page",
    "key": "Identifies a record from run to run",
    "pattern": "A regular expression that the whole text must match",
    "sum": "What a listing's column adds up to",
    "tolerance": "How far a repair's number may be from the confirmed one",
}
_WIDTHS = {"many": 56, "expand": 64, "key": 48, "fixed": 120, "pattern": 110, "sum": 86, "tolerance": 86}
_CELL_PADDING = 16
_ALWAYS_SHOWN = ("many", "expand", "fixed")
_SHIPPING = {None: "Ship whole if it adds up", True: "Ship whole", False: "Ship row by row"}
_LAYOUTS = {"detail": "One record a page", "listing": "Many records a page"}
_FIELD = Qt.ItemDataRole.UserRole


class SchemaEditor(QWidget):
    def __init__(self, new_id: Callable[[str], str] = str) -> None:
        super().__init__()
        self._new_id = new_id
        self._feed = self._positions = False
        self.table = Table("Fields", ["Name", "Type", *_FLAGS.values(), *_TEXTS.values()], "Press Add field.")
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        for place, name in enumerate([*_FLAGS, *_TEXTS], 2):
            self.table.horizontalHeaderItem(place).setToolTip(_TIPS.get(name, ""))  # type: ignore[union-attr]
            self.table.setColumnWidth(place, _WIDTHS.get(name, 72))
        self.table.setColumnWidth(0, 140)
        self.kind = QComboBox()
        self.whole = QComboBox()
        self.whole.setAccessibleName("How rows ship")
        for whole, text in _SHIPPING.items():
            self.whole.addItem(text, whole)
        self.min_rows = QSpinBox(maximum=1_000_000)
        self._rows_label = label("Least rows")
        self.kind.addItems(list(_LAYOUTS.values()))
        self.kind.setAccessibleName("Layout")
        self.min_rows.setAccessibleName("Least number of rows")
        self.kind.currentIndexChanged.connect(self._show_rows)
        self.add = button("Add field", self._add_blank)
        self.remove = button("Remove field", self._remove)
        self.constraints = button("Constraints", self._show_rows, "chip", "Show what values and rows must be like")
        self.constraints.setCheckable(True)
        buttons = (self.add, self.remove, self.constraints)
        self.setLayout(column(self.table, row(*buttons, None, self._rows_label, self.min_rows, self.whole, self.kind)))

    def _show_rows(self) -> None:
        """Constraints stay out of sight until they are asked for."""
        asked = self.constraints.isChecked()
        for place, name in enumerate([*_FLAGS, *_TEXTS], 2):
            self.table.setColumnHidden(place, name not in _ALWAYS_SHOWN and not asked)
        for widget in (self._rows_label, self.min_rows, self.whole):
            widget.setVisible(asked and self.kind.currentIndex() == 1)

    def show_schema(self, schema: Schema) -> None:
        self._feed, self._positions = schema.feed, schema.positions
        self.table.setRowCount(0)
        for field in schema.fields:
            self._add(field.model_dump(mode="json", exclude_defaults=True))
        self.kind.setCurrentText(_LAYOUTS[schema.layout])
        self.min_rows.setValue(schema.min_rows)
        self.whole.setCurrentText(_SHIPPING[schema.whole])
        self._show_rows()

    def _add(self, field: dict[str, Any]) -> None:
        table = self.table
        line = self.table.rowCount()
        table.insertRow(line)
        name = QTableWidgetItem(field.get("name", ""))
        kind = QComboBox()
        name.setData(_FIELD, field)
        kind.addItems(FIELD_TYPES)
        kind.setCurrentText(field.get("type", FIELD_TYPES[0]))
        kind.setAccessibleName("Type")
        table.setItem(line, 0, name)
        table.setCellWidget(line, 1, kind)
        table.setColumnWidth(1, kind.sizeHint().width() + _CELL_PADDING)
        for place, flag in enumerate(_FLAGS, 2):
            box = QTableWidgetItem()
            box.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
            box.setCheckState(Qt.CheckState.Checked if field.get(flag) else Qt.CheckState.Unchecked)
            table.setItem(line, place, box)
        for place, text in enumerate(_TEXTS, 2 + len(_FLAGS)):
            table.setItem(line, place, QTableWidgetItem(field.get(text) or ""))

    def _add_blank(self) -> None:
        self._add({})
        self.table.setCurrentCell(self.table.rowCount() - 1, 0)

    def _remove(self) -> None:
        self.table.removeRow(self.table.currentRow())

    def schema(self) -> Schema:
        self.table.setCurrentCell(-1, -1)  # ends an edit in progress
        fields = list(filter(None, map(self._field, range(self.table.rowCount()))))
        if not fields:
            raise WorkbenchError("Give at least one field a name.")
        try:
            layout = list(_LAYOUTS)[self.kind.currentIndex()]
            listing = {"min_rows": self.min_rows.value(), "feed": self._feed, "whole": self.whole.currentData()}
            return Schema.model_validate({"layout": layout, "fields": fields, "positions": self._positions, **listing})
        except ValidationError as error:
            raise WorkbenchError(f"These fields will not do: {causes(error)}.") from None

    def _field(self, line: int) -> Field | None:
        items: list[Any] = [self.table.item(line, place) for place in range(self.table.columnCount())]
        name = items[0].text().strip()
        known = items[0].data(_FIELD) or {}
        kind = self.table.cellWidget(line, 1)
        assert isinstance(kind, QComboBox)
        if not name and not known:
            return None
        flags = {
            flag: item.checkState() == Qt.CheckState.Checked for flag, item in zip(_FLAGS, items[2:], strict=False)
        }
        flags["many"] = flags["many"] or flags["expand"]
        texts = {text: item.text().strip() for text, item in zip(_TEXTS, items[2 + len(_FLAGS) :], strict=True)}
        data = (
            known
            | {"name": name, "id": known.get("id") or self._new_id(name), "type": kind.currentText()}
            | flags
            | texts
        )
        try:
            return Field.model_validate({key: value for key, value in data.items() if value != "" or key == "name"})
        except ValidationError as error:
            raise WorkbenchError(f"The field in row {line + 1} will not do: {causes(error)}.") from None
