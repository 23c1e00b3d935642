"""One field of the record in hand: its value as it ships, which can be typed over, and its mark."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from workbench.app.review.cells import Cell
from workbench.app.review.review import Review
from workbench.gui.review.marks import LOOKS
from workbench.gui.review.match_bar import MatchBar
from workbench.gui.shell.context import Context
from workbench.gui.theme import swatch
from workbench.gui.widgets import Sign, column, label, plain_tip, row, set_role
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list

_LIST_LINES = 4
_TEXT_INSET = 6
_MENU_KEYS = (Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_K, Qt.Key.Key_U)


def _editor_for(field: Field) -> QPlainTextEdit | QLineEdit:
    if field.many:
        return QPlainTextEdit(tabChangesFocus=True)
    return _LineEditor(maxLength=2**24)


class _LineEditor(QLineEdit):
    """Ends a value that is too long for it in an ellipsis, until it is typed in."""

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(_TEXT_INSET, 0, -_TEXT_INSET, 0)
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
        if self.hasFocus() or text == self.text():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)


class ValueRow(QWidget):
    """What is typed lights up on the page at once, and becomes an edit on Enter or on leaving."""

    entered = Signal()

    def __init__(self, context: Context, matches: MatchBar, place: int, field: Field, name_width: int) -> None:
        super().__init__()
        self._context = context
        self._matches = matches
        self._place = place
        self.field = field
        self._typing = False
        self.editor = _editor_for(field)
        self.editor.setProperty("role", "inline")
        self.editor.setAccessibleName(field.name)
        self.editor.setAcceptDrops(False)
        self.editor.setReadOnly(field.fixed is not None)
        self.editor.installEventFilter(self)
        if isinstance(self.editor, QLineEdit):
            self.editor.textEdited.connect(self._typed)
            self.editor.returnPressed.connect(self.hand_in)
            self.editor.returnPressed.connect(self.entered)
        else:
            self.editor.setFixedHeight(self.fontMetrics().height() * _LIST_LINES + 14)
            self.editor.textChanged.connect(self._typed)
        colour = label()
        colour.setPixmap(swatch(context.colour_of(field)).pixmap(8, 8))
        self._name = label(self.fontMetrics().elidedText(field.name, Qt.TextElideMode.ElideRight, name_width), "muted")
        self._name.setFixedWidth(name_width)
        self._name.setToolTip(plain_tip(f"{field.name}: {field.value_type.noun}"))
        self.mark = Sign("check", size=16)
        self.body = column(row(colour, self._name, self.editor, self.mark, spacing=5), spacing=1)
        self.setLayout(self.body)
        context.leaving.connect(self.hand_in)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and self._context.column != self._place:
            self._context.focus(self._context.line, self._place)
        elif event.type() == QEvent.Type.FocusOut and self.isActiveWindow():
            self.hand_in()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            return self._is_the_windows(event)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self._typing = False
            self._context.focused.emit()
        return False

    def _is_the_windows(self, event: QKeyEvent) -> bool:
        """On X11 an editor would take several of the menus' keys. With nothing typed, Undo is the review's too."""
        if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
            return not self._typing
        return event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.key() in _MENU_KEYS

    def text(self) -> str:
        if isinstance(self.editor, QLineEdit):
            return self.editor.text()
        return self.editor.toPlainText()

    def _line_in_hand(self) -> str:
        if isinstance(self.editor, QLineEdit):
            return self.editor.text()
        return self.editor.textCursor().block().text()

    def _typed(self) -> None:
        self._typing = True
        self._matches.search(self._line_in_hand())

    def hand_in(self) -> None:
        """An emptied editor takes the edit back. It does not say that the page has no value."""
        if not self._typing:
            return
        self._typing = False
        text = self.text()
        if text.strip() and self._context.sides:
            self._answer(self._context.sides.side_showing(text.strip().split("\n")[0]), text.split("\n"))
        else:
            self._context.change_value(lambda side: side.revert(side.line, side.field))

    def take(self, side: Review, text: str, node: Node) -> None:
        """In place of the value being typed."""
        self._typing = False
        if self.field.many:
            self._answer(side, [text if line == self._line_in_hand() else line for line in self.text().split("\n")])
        else:
            self._answer(side, [text], node)

    def _answer(self, side: Review, texts: list[str], node: Node | None = None) -> None:
        self._context.change(lambda review: side.set_value(side.line, self.field, texts, node))

    def show_cell(self, cell: Cell, in_hand: bool) -> None:
        text = "\n".join(as_list(cell.text))
        if cell.typed and not self.field.many:
            text = cell.typed
        if not self._typing and text != self.text():
            self.editor.blockSignals(True)
            if isinstance(self.editor, QLineEdit):
                self.editor.setText(text)
                self.editor.setCursorPosition(0)
            else:
                self.editor.setPlainText(text)
            self.editor.blockSignals(False)
        look = LOOKS["doubtful" if cell.problems else cell.state]
        self.mark.show_icon(look.icon, look.token)
        self.mark.setToolTip(plain_tip(look.words))
        set_role(self._name, "edited" if in_hand else "muted")
        self.editor.setPlaceholderText(self._placeholder(cell, in_hand))
        self.editor.setToolTip(plain_tip(text if len(text) > 24 else ""))
        self.editor.setAccessibleDescription(f"{look.words}. {cell.problem}")

    def _placeholder(self, cell: Cell, in_hand: bool) -> str:
        if cell.absent:
            return "not on this page"
        if self.field.many:
            return "one value a line"
        return "click it, or type it" if in_hand else ""
