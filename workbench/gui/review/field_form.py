"""A detail page's fields, each with its editor and its state."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QScrollArea, QSizePolicy, QWidget

from workbench.app.review.review import Cell
from workbench.gui.review.match_bar import MatchBar
from workbench.gui.shell.context import Context
from workbench.gui.theme import swatch
from workbench.gui.viewer.picking import Picking
from workbench.gui.widgets import column, holding, label, plain_tip, row, set_role, tool
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list

STATES = {  # a sign and a word for each, since colour alone is not enough
    "edited": ("✎", "edited", "edited"),
    "confirmed": ("✓", "confirmed", "good"),
    "doubtful": ("⚠", "doubtful", "doubt"),
    "unconfirmed": ("", "unconfirmed", "muted"),
    "empty": ("", "empty", "muted"),
    "fixed": ("", "fixed", "muted"),
}


def _editor_for(field: Field) -> QPlainTextEdit | QLineEdit:
    if field.many:
        return QPlainTextEdit(tabChangesFocus=True)
    return QLineEdit(maxLength=2**24)


class FieldRow(QWidget):
    def __init__(self, context: Context, picking: Picking, matches: MatchBar, place: int, field: Field) -> None:
        super().__init__()
        self._context = context
        self._matches = matches
        self._place = place
        self._field = field
        self._typing = False
        self.editor = _editor_for(field)
        self.editor.setAccessibleName(field.name)
        self.editor.setAcceptDrops(False)
        self.editor.installEventFilter(self)
        if isinstance(self.editor, QLineEdit):
            self.editor.textEdited.connect(self._typed)
        else:
            self.editor.setFixedHeight(self.fontMetrics().height() * 7)
            self.editor.textChanged.connect(self._typed)
        self.state = label()
        self.typed = label(role="muted")
        self.typed.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.note = label(role="doubt", wrap=True)
        colour = label()
        colour.setPixmap(swatch(place).pixmap(10, 10))
        self.pick = tool(
            "Pick", f"Pick {field.name} on the page (Ctrl+K)", partial(picking.pick_for, place), checkable=True
        )
        self.absent = tool("None", f"{field.name} is not on this page (Ctrl+0)", self.toggle_absent, checkable=True)
        for small in (self.pick, self.absent):
            small.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Tab goes from value to value; both have shortcuts
            small.setEnabled(field.fixed is None)
        self.editor.setEnabled(field.fixed is None)
        heading = row(colour, label(shortened(field.name, 28), "heading"), self.typed, self.state)
        heading.setStretch(2, 1)
        self.body = column(heading, row(self.editor, self.pick, self.absent, spacing=3), self.note, spacing=2)
        self.setLayout(self.body)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._context.focus(0, self._place)
        elif event.type() == QEvent.Type.FocusOut and not self._text().strip():
            self._context.changed()  # an emptied editor shows the rule's value again
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # The review's undo covers typing too, so the editor's own must not take the keys.
            return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
        return False

    def _text(self) -> str:
        if isinstance(self.editor, QLineEdit):
            return self.editor.text()
        return self.editor.toPlainText()

    def _line_in_hand(self) -> str:
        if isinstance(self.editor, QLineEdit):
            return self.editor.text()
        return self.editor.textCursor().block().text()

    def _typed(self) -> None:
        if not (review := self._context.paged):
            return
        text = self._text()
        self._typing = True
        if self._context.column != self._place:
            self._context.focus(0, self._place)
        if text.strip():
            review.set_value(0, self._field, text.split("\n"))
        else:
            review.revert(0, self._field)
        self.body.addWidget(self._matches)
        self._matches.search(self._line_in_hand())
        self._context.changed()
        self._typing = False

    def toggle_absent(self) -> None:
        self._context.focus(0, self._place)
        self._context.change(lambda review: review.toggle_absent(0, self._field))

    def show_cell(self, cell: Cell) -> None:
        text = "\n".join(as_list(cell.text))
        if not self._typing and text != self._text():
            self.editor.blockSignals(True)
            if isinstance(self.editor, QLineEdit):
                self.editor.setText(text)
                self.editor.setCursorPosition(0)
            else:
                self.editor.setPlainText(text)
            self.editor.blockSignals(False)
            self._matches.dismiss()
        sign, word, role = STATES[cell.state]
        state = f"{sign} {word}"
        if self._field.many and cell.text:
            state = f"{counted(len(as_list(cell.text)), 'value')}, {state}"
        self.state.setText(state)
        set_role(self.state, role)
        self.typed.setText(cell.typed and f"= {cell.typed}")
        self.typed.setToolTip(plain_tip(cell.typed))
        note = cell.problem
        if self._typing and not self._text().strip():
            note = "Type or pick a value, or press None if the page has none."
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.editor.setPlaceholderText(self._placeholder(cell))
        self.editor.setToolTip(plain_tip(text if len(text) > 30 else ""))
        self.editor.setAccessibleDescription(f"{word}. {cell.problem}")
        self.absent.setChecked(cell.absent)

    def _placeholder(self, cell: Cell) -> str:
        if cell.absent:
            return "not on this page"
        if self._field.many:
            return "one value a line"
        return ""


class FieldForm(QScrollArea):
    def __init__(self, context: Context, picking: Picking, matches: MatchBar) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._context = context
        self._picking = picking
        self._matches = matches
        self._fields: tuple[Field, ...] = ()
        self.rows: list[FieldRow] = []
        picking.changed.connect(self._show_focus)
        context.focused.connect(self._show_focus)

    def refresh(self) -> None:
        review = self._context.paged
        assert review is not None
        if self._fields != review.rules.schema.fields:
            self._fields = review.rules.schema.fields
            self._matches.setParent(self)  # or it would go with the old rows
            self.rows = [
                FieldRow(self._context, self._picking, self._matches, n, f) for n, f in enumerate(self._fields)
            ]
            self.setWidget(holding(column(*self.rows, None, margin=8, spacing=7)))
        for form_row, field in zip(self.rows, self._fields, strict=True):
            form_row.show_cell(review.cell(0, field))

    def _show_focus(self) -> None:
        for place, form_row in enumerate(self.rows):
            form_row.pick.setChecked(self._picking.mode == "value" and place == self._context.column)
            if place == self._context.column:
                self.ensureWidgetVisible(form_row, 0, 8)

    def edit_current(self) -> None:
        editor = self.rows[self._context.column].editor
        editor.setFocus()
        editor.selectAll()
