"""A listing's records as a table that can be edited."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidgetItem,
    QWidget,
)

from workbench.app.review.review import Cell
from workbench.app.sources.guessing import ChosenList, choose_list
from workbench.gui.review.field_form import STATES
from workbench.gui.review.match_bar import MatchBar
from workbench.gui.shell.context import Context
from workbench.gui.theme import swatch
from workbench.gui.viewer.picking import Picking
from workbench.gui.widgets import Table, cell, column, label, plain_tip, row, shown, tool
from workbench.runtime.checks.rows import LeftOut
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.rules.texts import as_list

Position = QModelIndex | QPersistentModelIndex
_SEPARATOR = " · "  # between the values of a many-valued cell


class _Editing(QStyledItemDelegate):
    """Edits the cell's value, not the marked text that the table shows."""

    def __init__(self, context: Context, matches: MatchBar, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self._matches = matches

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Position) -> QWidget:
        editor = QLineEdit(parent, maxLength=2**24)
        editor.setAccessibleName(self._context.field.name)
        editor.textEdited.connect(lambda text: self._matches.search(text.rpartition(_SEPARATOR)[2]))
        return editor

    def setEditorData(self, editor: QWidget, index: Position) -> None:
        if isinstance(editor, QLineEdit) and not editor.isModified() and (review := self._context.paged):
            editor.setText(shown(review.cell(index.row(), review.rules.schema.fields[index.column()]).text))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Position) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified() and (review := self._context.paged):
            field = review.rules.schema.fields[index.column()]
            text = editor.text()
            if not as_list(text):
                review.revert(index.row(), field)
            elif field.many:
                review.set_value(index.row(), field, text.split(_SEPARATOR))
            else:
                review.set_value(index.row(), field, text)
            self._context.changed()


class RowTable(QWidget):
    def __init__(self, context: Context, picking: Picking, matches: MatchBar) -> None:
        super().__init__()
        self._context = context
        self._picking = picking
        self._matches = matches
        self.table = Table("Rows", hint="No rows. Press Add row, and click one on the page.")
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.setEditTriggers(
            QAbstractItemView.EditTrigger.DoubleClicked
            | QAbstractItemView.EditTrigger.AnyKeyPressed
            | QAbstractItemView.EditTrigger.EditKeyPressed
        )
        self.table.setTabKeyNavigation(True)
        self.table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.table.horizontalScrollBar().valueChanged.connect(self._start_at_column)
        self.table.setItemDelegate(_Editing(context, matches, self))
        self.table.verticalHeader().show()
        self.count = label(role="heading")
        self.note = label(wrap=True, role="doubt")
        self.facts = label(wrap=True, role="muted")
        self.add = tool(
            "Add row", "Click a row on the page that the rules miss", partial(picking.toggle, "add row"), True
        )
        self.reject = tool(
            "Reject row", "Click a row on the page that is not a record", partial(picking.toggle, "reject row"), True
        )
        absent = tool("None", "This cell is not on the page (Ctrl+0)", self.toggle_absent)
        self.another = tool("Try another list", "Read the next best list of this page", self._try_another)
        self._body = column(
            row(self.count, None, absent, self.add, self.reject, spacing=3),
            self.table,
            row(self.another, None),
            self.facts,
            self.note,
            margin=6,
        )
        self.setLayout(self._body)
        self._shape: object = None
        self.table.currentCellChanged.connect(self._moved)
        context.focused.connect(self._show_focus)
        picking.changed.connect(self._show_focus)

    def _start_at_column(self, place: int) -> None:
        """Scrolled to its end, Qt's table cuts the first column in sight, and 11.05% would look like 1.05%."""
        self.table.horizontalHeader().setOffsetToSectionPosition(place)
        self.table.updateEditorGeometries()
        self.table.viewport().update()

    def toggle_absent(self) -> None:
        if self.table.rowCount():
            self._context.change(lambda review: review.toggle_absent(self._context.line, self._context.field))

    def _try_another(self) -> None:
        context = self._context

        def done(chosen: ChosenList) -> None:
            context.reload()
            context.told.emit(chosen.sentence)

        if context.review:
            context.start(
                "Looking for lists", partial(choose_list, context.app.store, context.review.source, None), done
            )

    def _moved(self, line: int, place: int) -> None:
        if line >= 0 and (line, place) != (self._context.line, self._context.column):
            self._context.focus(line, place)

    def refresh(self) -> None:
        review = self._context.paged
        table = self.table
        assert review is not None
        fields = review.rules.schema.fields
        self._body.addWidget(self._matches)
        shape = (fields, review.page_id, len(review.lines) > 1)
        table.blockSignals(True)
        if shape != self._shape:
            table.set_headings([field.name for field in fields])
            for place in range(len(fields)):
                table.horizontalHeaderItem(place).setIcon(swatch(place))  # type: ignore[union-attr]
        table.fill_lazily(len(review.lines), self._cells, None)
        if shape != self._shape:
            table.fit_columns(130)
        table.blockSignals(False)
        self._shape = shape
        self.another.setVisible(not (review.key or review.drafts or review.rules.schema.feed))
        found = sum(line.row is not None for line in review.lines)
        if not found:
            self.count.setText("No rows yet")
        elif review.answers.records:
            self.count.setText(counted(found, "row"))
        else:
            self.count.setText(f"{counted(found, 'row')}, unconfirmed")
        self._show_focus()

    def _cells(self, line: int) -> list[QTableWidgetItem]:
        review = self._context.paged
        if review is None or line >= len(review.lines):
            return []
        return [_item(review.cell(line, field)) for field in review.rules.schema.fields]

    def _show_focus(self) -> None:
        context = self._context
        review = self._context.paged
        self.add.setChecked(self._picking.mode == "add row")
        self.reject.setChecked(self._picking.mode == "reject row")
        if review and review.is_table:
            notes = [p.sentence for p in review.traced.result.problems if p.field is None and p.row is None]
            facts = []
            if review.lines:
                self.table.setCurrentCell(context.line, context.column)
                in_hand = review.cell(context.line, context.field)
                notes.append(in_hand.problem)
                facts.append(_meaning(in_hand))
            if left_out := review.traced.result.left_out:
                facts.append(_left_out(left_out))
            self.facts.setText("\n".join(filter(None, facts)))
            self.facts.setVisible(any(facts))
            self.facts.setToolTip(plain_tip("\n".join(map(str, left_out))))
            if not review.traced.entries:
                notes = ["Pick or type the cells of one or two rows, then apply. The other rows are found for you."]
                if review.document.select(TABLE_TAG):
                    notes.append("The lists in the page's data stand as tables at its end.")
            self.note.setText(" ".join(filter(None, notes)))

    def edit_current(self) -> None:
        self.table.setFocus()


def _meaning(value: Cell) -> str:
    if not value.typed:
        return ""
    return f"{shortened(shown(value.text), 80)} = {shortened(value.typed, 120)}"


def _left_out(rows: list[LeftOut]) -> str:
    text = f"Left out: {rows[0]}"
    if len(rows) > 1:
        text += f", and {counted(len(rows) - 1, 'other row')}"
    return f"{text}."


def _item(value: Cell) -> QTableWidgetItem:
    sign, word, _ = STATES[value.state]
    text = "(none)" if value.absent else shown(value.text)
    tip = f"{_meaning(value) or text}\n{word}. {value.problem}"
    if value.state == "fixed":
        item = cell(text, "muted", tip)
        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        return item
    if value.state == "edited":
        return cell(f"{sign} {text}", "accent", tip, wash=True)
    if value.problem:
        return cell(f"{sign} {text}", "doubt", tip, wash=True)
    return cell(text, tip=tip)
