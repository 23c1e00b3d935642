"""Small widgets that never take text for markup. Qt's own guess at it, and page text may be anything."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.gui import icons
from workbench.gui.theme import colour
from workbench.runtime.documents.text import shortened
from workbench.runtime.rules.texts import Text, as_list

Part = QWidget | QLayout | None  # None takes up the spare room
Action = Callable[[], object]
Cells = Sequence[str | QTableWidgetItem]
_IN_SIGHT = 14
_ICON_COLOURS = {"primary": "accent_text", "link": "accent"}


def set_role(widget: QWidget, role: str) -> None:
    """The style sheet gives each role its look."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def plain_tip(text: str) -> str:
    if not text:
        return ""
    return f"<p style='white-space:pre-wrap'>{escape(shortened(text, 1500))}</p>"


def button(text: str, action: Action, role: str = "", tip: str = "", icon: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"), autoDefault=False)
    if icon:
        made.setIcon(icons.icon(icon, _ICON_COLOURS.get(role, "muted")))
        made.setIconSize(QSize(20, 16))
    made.setProperty("role", role)
    made.setToolTip(plain_tip(tip))
    made.clicked.connect(lambda: action())
    return made


def tool(text: str, name: str, action: Action, checkable: bool = False) -> QToolButton:
    """A small button. `name` is its tooltip and what a screen reader says."""
    made = QToolButton()
    made.setText(text.replace("&", "&&"))
    made.setCheckable(checkable)
    made.setAccessibleName(name)
    made.setToolTip(plain_tip(name))
    made.clicked.connect(lambda: action())
    return made


def icon_button(icon: str, name: str, action: Action, checkable: bool = False) -> QToolButton:
    """An icon with no frame. `name` is its tooltip and what a screen reader says."""
    made = tool("", name, action, checkable)
    made.setProperty("role", "quiet")
    made.setIcon(icons.icon(icon))
    made.setIconSize(QSize(18, 18))
    return made


def search_box(name: str) -> QLineEdit:
    made = QLineEdit(placeholderText=name, clearButtonEnabled=True)
    made.setAccessibleName(name)
    made.addAction(icons.icon("magnify", "faint"), QLineEdit.ActionPosition.LeadingPosition)
    return made


class Sign(QWidget):
    """An icon that stands by itself."""

    def __init__(self, icon: str, token: str = "muted", size: int = 18) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.show_icon(icon, token)

    def show_icon(self, icon: str, token: str = "muted") -> None:
        self._icon = icon
        self._token = token
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icons.draw_icon(painter, self.rect(), self._icon, self._token)


def frame(role: str, layout: QLayout) -> QFrame:
    """A surface: a sheet, a card, or a wash of info, good, doubt or bad."""
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def page_heading(title: QLabel, about: QLabel, *buttons: QWidget) -> QBoxLayout:
    top = row(title, *buttons)
    top.setStretch(0, 1)
    layout = column(top, about, spacing=2)
    layout.setContentsMargins(24, 16, 24, 10)
    return layout


def empty_state(icon: str, heading: str, advice: str, *buttons: QWidget) -> QWidget:
    """What stands where there is nothing yet: it says what to do next."""
    texts = [label(heading, "subtitle"), label(advice, "muted", wrap=True)]
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    sign = row(None, Sign(icon, "faint", 36), None)
    return holding(column(None, sign, *texts, row(None, *buttons, None), None, margin=12, spacing=8))


def _filled(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def shown(text: Text, nothing: str = "") -> str:
    return " · ".join(as_list(text)) or nothing


def cell(text: str, role: str = "", tip: str = "", wash: bool = False) -> QTableWidgetItem:
    item = QTableWidgetItem(shortened(" ".join(text.split()), 300))
    item.setToolTip(plain_tip(tip or text))
    if role:
        item.setForeground(colour(role))
    if wash:
        item.setBackground(colour(f"{role}_wash".replace("accent", "info")))
    return item


def mark_as_edited(item: QTableWidgetItem) -> QTableWidgetItem:
    item.setForeground(colour("accent"))
    item.setIcon(icons.icon("pencil", "accent"))
    return item


class Table(QTableWidget):
    """Read-only rows, or a hint at what to do when there are none."""

    def __init__(self, name: str, headings: Sequence[str] = (), hint: str = "") -> None:
        super().__init__()
        self.hint = hint
        self._made: set[int] = set()  # rows
        self._cells: Callable[[int], Cells] | None = None
        self.verticalScrollBar().valueChanged.connect(self._fill_gaps)
        self.setAccessibleName(name)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setProperty("rows", "ruled")
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultSectionSize(60)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.set_headings(headings)

    def set_headings(self, headings: Sequence[str]) -> None:
        self.setColumnCount(len(headings))
        self.setHorizontalHeaderLabels(list(headings))

    def fill(self, rows: Sequence[Cells], widest: int = 320) -> None:
        self._cells = None
        self.setRowCount(len(rows))
        for number, cells in enumerate(rows):
            self._set_row(number, cells)
        self.fit_columns(widest)

    def fill_lazily(self, count: int, cells: Callable[[int], Cells], widest: int | None = 320) -> None:
        """Make only the rows in sight, so that a long table is as quick as a short one."""
        self._cells = cells
        self.setRowCount(count)
        self.refill()
        if widest:
            self.fit_columns(widest)

    def refill(self) -> None:
        self._made = set()
        self._fill_gaps()

    def _fill_gaps(self) -> None:
        first = self.verticalScrollBar().value()
        in_sight = max(_IN_SIGHT, self.height() // self.verticalHeader().defaultSectionSize() + 1)
        for number in range(first, min(self.rowCount(), first + in_sight)):
            if self._cells and number not in self._made:
                self._made.add(number)
                self._set_row(number, self._cells(number))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_gaps()

    def _set_row(self, number: int, cells: Cells) -> None:
        for place, item in enumerate(cells[: self.columnCount()]):
            if isinstance(item, str):
                item = cell(item)
            self.setItem(number, place, item)

    def fit_columns(self, widest: int) -> None:
        for place in range(self.columnCount() - 1):
            wanted = max(self.sizeHintForColumn(place) + 16, self.horizontalHeader().sectionSizeHint(place))
            self.setColumnWidth(place, min(wanted, widest))

    def fit_height(self, most: int = 12) -> None:
        rows = min(self.rowCount(), most) * self.verticalHeader().defaultSectionSize()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        box = self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            if not self.rowCount():
                painter.setPen(colour("muted"))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.hint)
            rule = colour("rule")
            last = self.rowAt(box.bottom())
            for number in range(max(0, self.rowAt(0)), self.rowCount() if last < 0 else last + 1):
                painter.fillRect(0, self.rowViewportPosition(number) + self.rowHeight(number) - 1, box.width(), 1, rule)


class Banner(QFrame):
    """A sentence with the buttons that answer it. The last button is the usual choice."""

    toggled = Signal(bool)  # whether it is in sight

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.text = label(wrap=True)
        self._buttons = row()
        layout = row(self.text, self._buttons, margin=6)
        layout.setContentsMargins(10, 5, 8, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._said: object = None
        self.hide()

    def say(self, role: str, text: str, actions: Sequence[tuple[str, Action]] = ()) -> None:
        self._actions = dict(actions)
        if self._said != (said := (role, text, list(self._actions))):
            self._said = said
            set_role(self, role)
            self.text.setText(text)
            clear(self._buttons)
            for name in self._actions:
                look = "primary" if name == actions[-1][0] else ""
                choice = button(name, partial(self._act, name), look)
                choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # it soon goes, and a click must leave the keyboard be
                self._buttons.addWidget(choice)
        self.show()

    def setVisible(self, visible: bool) -> None:
        was_hidden = self.isHidden()
        super().setVisible(visible)
        if visible == was_hidden:
            self.toggled.emit(visible)

    def _act(self, name: str) -> None:
        self._actions[name]()


def message_box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, text=shortened(text, 3000))
    box.setWindowTitle(title)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def confirm(parent: QWidget, text: str, verb: str, action: Action) -> None:
    """Ask first. Cancel is the default."""
    box = message_box(parent, verb, text)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: action())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()
