"""The record in hand, beside its page: its doubt, its values, and "right, next"."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea

from workbench.app.review.cells import Cell
from workbench.app.review.confirming import confirm_in_hand, confirm_page
from workbench.app.review.review import Review
from workbench.gui.review.doubt_card import DoubtCard
from workbench.gui.review.match_bar import MatchBar
from workbench.gui.review.value_notes import ValueNotes
from workbench.gui.review.value_row import ValueRow
from workbench.gui.shell.context import Context
from workbench.gui.shell.menu_item import add_line, give_key
from workbench.gui.viewer.page_pane import PagePane
from workbench.gui.viewer.picking import Picking
from workbench.gui.widgets import button, column, frame, icon_button, label, plain_tip, row
from workbench.runtime.checks.problems import Kind
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import counted
from workbench.runtime.rules.schema import Field

_WIDEST_NAME = 104


class RecordPane(QFrame):
    entered = Signal()  # a typed value, so the keys are free to answer doubts
    wants_field = Signal()
    stepped = Signal(int)  # to the table's next or previous record

    def __init__(self, context: Context, picking: Picking, pane: PagePane, doubt: DoubtCard) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self.setAccessibleName("Record")
        self.setMinimumWidth(280)
        self._context = context
        self._doubt = doubt
        self._fields: tuple[Field, ...] = ()
        self.rows: list[ValueRow] = []
        self.matches = MatchBar(context, pane)
        self.notes = ValueNotes(context, picking, self.matches)
        self.heading = label(role="heading")
        steps = [
            icon_button("chevron-up", "Previous record", partial(self.stepped.emit, -1)),
            icon_button("chevron-down", "Next record", partial(self.stepped.emit, 1)),
        ]
        self._more = button(
            "", self._offer_fields, "link", "Give a value to a field that was found nowhere, or add one", "plus"
        )
        self.left_out = label(role="muted", wrap=True)
        self._values = column(spacing=1)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        values = column(self._values, row(self._more, None), self.left_out, None, margin=10, spacing=4)
        self._scroller.setWidget(frame("sheet", column(doubt, values, spacing=0)))
        self.right = button(
            "Right, next", self.right_next, tip="This record is right: go to the next (R)", icon="check"
        )
        give_key(self.right, "R")
        self._all_right = button("All rows are right", self.all_right, "quiet", "Confirm this page (Ctrl+Shift+G)")
        top = row(self.heading, None, *steps, spacing=0)
        top.setContentsMargins(10, 4, 4, 4)
        self._foot = frame("sheet", row(self.right, self._all_right, None, margin=8))
        self.setLayout(column(top, self._scroller, self._foot, spacing=0))
        for moved in (context.focused, doubt.asks):
            moved.connect(lambda: QTimer.singleShot(0, self, self._bring_into_sight))  # once it is laid out
        self.matches.chosen.connect(self._take)
        for signal in (context.edited, context.focused, context.tabulated):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        review = self._context.paged
        self._scroller.setVisible(review is not None)
        self._foot.setVisible(review is not None)
        sides = self._context.sides
        if review is None or sides is None:
            self.heading.clear()
            return
        if self._fields != review.rules.schema.fields:
            self._build(review.rules.schema.fields)
        self.heading.setText("A linked page" if sides.is_apart else _heading(review))
        in_use = self._context.records.in_use
        for value in self.rows:
            side, field = sides.holder(value.field)
            cell = self._with_contradiction(review, value.field, side.cell(side.line, field))
            in_hand = value.field == review.field
            value.setVisible(in_hand or not in_use or value.field.id in in_use or cell.state != "empty")
            value.show_cell(cell, in_hand)
            if in_hand:
                self.notes.show_cell(side, cell)
                if self.notes.parentWidget() is not value:
                    value.body.addWidget(self.notes)
                    self.notes.show()
        self._more.setText(counted(len(self._unused()), "more field") if self._unused() else "Another field")
        self.right.setEnabled(review.row is not None)
        self._all_right.setVisible(review.is_table and review.row is not None)
        self._show_left_out(review)

    def _with_contradiction(self, review: Review, field: Field, cell: Cell) -> Cell:
        """Only the table knows where a row and its linked page part."""
        records = self._context.records
        position = records.doubt_at(review.shown.id, review.row, field.name)
        if position is None or cell.problems or cell.state == "edited":
            return cell
        problem = records.doubts[position].problem
        return replace(cell, problems=(problem,)) if problem.kind is Kind.LINKED_DIFFERS else cell

    def _bring_into_sight(self) -> None:
        """A question comes before the value that it is about."""
        if self._doubt.is_asking and not any(value.editor.hasFocus() for value in self.rows):
            self._scroller.verticalScrollBar().setValue(0)
        elif self._context.column < len(self.rows):
            self._scroller.ensureWidgetVisible(self.rows[self._context.column], 0, 8)

    def _build(self, fields: tuple[Field, ...]) -> None:
        self._fields = fields
        self.notes.setParent(self)  # or it would go with the old rows
        for value in self.rows:
            self._context.leaving.disconnect(value.hand_in)
            value.hide()
            value.deleteLater()
        width = min(_WIDEST_NAME, max(self.fontMetrics().horizontalAdvance(field.name) for field in fields) + 4)
        self.rows = [ValueRow(self._context, self.matches, n, field, width) for n, field in enumerate(fields)]
        for value in self.rows:
            self._values.addWidget(value)
            value.entered.connect(self.entered)

    def _show_left_out(self, review: Review) -> None:
        rows = review.traced.result.left_out
        self.left_out.setVisible(bool(rows))
        if rows:
            others = f", and {counted(len(rows) - 1, 'other row')}" if len(rows) > 1 else ""
            self.left_out.setText(f"Left out: {rows[0]}{others}.")
            self.left_out.setToolTip(plain_tip("\n".join(map(str, rows))))

    def _unused(self) -> list[ValueRow]:
        return [value for value in self.rows if value.isHidden()]

    def _offer_fields(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for value in self._unused():
            add_line(menu, value.field.name, partial(self.edit, self.rows.index(value)))
        add_line(menu, "A new field…", self.wants_field.emit)
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

    def _take(self, side: Review, text: str, node: Node) -> None:
        self.rows[self._context.column].take(side, text, node)

    def edit_in_hand(self) -> None:
        if self._context.paged:
            self.edit(self._context.column)

    def edit(self, place: int) -> None:
        self._context.focus(self._context.line, place)
        value = self.rows[place]
        value.editor.setFocus()
        value.editor.selectAll()

    def right_next(self) -> None:
        self._context.change_sides(confirm_in_hand)
        self.stepped.emit(1)

    def all_right(self) -> None:
        if review := self._context.paged:
            self._context.change(confirm_page)
            if not review.answers.complete:
                self._context.told.emit("This page cannot be confirmed yet. Settle its doubts and edits first.")


def _heading(review: Review) -> str:
    if not review.is_table:
        return f"Record {review.position + 1:,} of {len(review.entries):,}"
    if review.row is not None:
        where = " on this page" if len(review.entries) > 1 else ""
        return f"Row {review.row + 1:,} of {len(review.traced.entries):,}{where}"
    return "A new row" if review.traced.entries else "The first row"
