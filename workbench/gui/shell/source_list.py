"""The side bar: the sources, with a search and filters by state and tag."""

from __future__ import annotations

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from workbench.app.runs.source_lines import Condition, Filter, Line
from workbench.gui.icons import icon
from workbench.gui.runs.signs import SIGNS
from workbench.gui.shell.board import Board
from workbench.gui.theme import colour
from workbench.gui.widgets import button, column, label, plain_tip, row, search_box

_ID = Qt.ItemDataRole.UserRole
_COUNT = Qt.ItemDataRole.UserRole + 1
_STATES = {
    "All states": frozenset(Condition),
    "Needs you": frozenset(condition for condition in Condition if condition.needs_a_person),
    **{condition.capitalize(): frozenset([condition]) for condition in Condition},
}
_ALL_TAGS = "All tags"


class SideBar(QWidget):
    chosen = Signal(object)  # a source, or None for the overview
    wants_new = Signal()
    wants_inbox = Signal()
    wants_collections = Signal()

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._board = board
        self._shown: list[Line] = []
        self._current: int | None = None
        self.new = button("New source", self.wants_new.emit, "side", "Paste an address, or drop files (Ctrl+N)", "plus")
        self.inbox = button("Inbox", self.wants_inbox.emit, "side", "What needs you (Ctrl+8)", "inbox-outline")
        self.overview = button("Overview", lambda: self.chosen.emit(None), "side", "Ctrl+9", "format-list-bulleted")
        self.collections = button("Collections", self.wants_collections.emit, "side", "Ctrl+7", "calendar-multiple")
        places = (self.new, self.inbox, self.overview, self.collections)
        for place in places:
            place.setCheckable(True)
        self._needy = label(role="count")
        counter = row(None, self._needy)
        counter.setContentsMargins(0, 6, 6, 6)
        self.overview.setLayout(counter)
        self.search = search_box("Search sources")
        self.state = _choice("Filter by state", list(_STATES))
        self.tag = _choice("Filter by tag", [_ALL_TAGS])
        self.list = _list()
        self._nothing = button("No match. Show all", self.clear_filter, "link")
        filters = row(self.state, self.tag, spacing=4)
        layout = column(column(*places, spacing=2), self.search, filters, self._nothing, self.list, margin=8)
        self.setLayout(layout)
        self.setMinimumWidth(196)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._open_first)
        self.state.currentIndexChanged.connect(self._filter)
        self.tag.currentIndexChanged.connect(self._filter)
        self.list.itemSelectionChanged.connect(self._choose)
        board.changed.connect(self._refresh)
        self._refresh()

    def mark(self, source: int | None, is_new: bool, is_inbox: bool, is_collection: bool) -> None:
        """Show where the window is."""
        self._current = source
        self.new.setChecked(is_new)
        self.overview.setChecked(source is None and not (is_new or is_inbox or is_collection))
        self.inbox.setChecked(is_inbox)
        self.collections.setChecked(is_collection)
        self._select()

    def begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def clear_filter(self) -> None:
        self.search.clear()
        self.state.setCurrentIndex(0)
        self.tag.setCurrentIndex(0)

    def _filter(self) -> None:
        tag = ""
        if self.tag.currentIndex() > 0:
            tag = self.tag.currentText()
        self._board.set_filter(Filter(self.search.text(), _STATES[self.state.currentText()], tag))

    def _open_first(self) -> None:
        if self._shown:
            self.chosen.emit(self._shown[0].id)

    def _choose(self) -> None:
        for item in self.list.selectedItems():
            self.chosen.emit(item.data(_ID))

    def _refresh(self) -> None:
        self._offer_tags()
        lines = self._board.admitted
        self.list.blockSignals(True)
        while self.list.count() > len(lines):
            self.list.takeItem(self.list.count() - 1)
        self.list.addItems([""] * (len(lines) - self.list.count()))
        for number, line in enumerate(lines):
            if self._shown[number : number + 1] != [line]:
                _describe(self.list.item(number), line)
        self.list.blockSignals(False)
        self._shown = lines
        self._select()
        self._nothing.setVisible(bool(self._board.lines) and not lines)
        needy = sum(line.condition.needs_a_person for line in self._board.lines)
        self._needy.setText(str(needy))
        self._needy.setVisible(needy > 0)
        self.overview.setAccessibleDescription(f"Sources that need you: {needy}")

    def _offer_tags(self) -> None:
        used: set[str] = set()
        for line in self._board.lines:
            used.update(line.tags)
        tags = [_ALL_TAGS, *sorted(used, key=str.casefold)]
        self.tag.setVisible(bool(used))
        if tags != [self.tag.itemText(number) for number in range(self.tag.count())]:
            chosen = self.tag.currentText()
            self.tag.blockSignals(True)
            self.tag.clear()
            self.tag.addItems(tags)
            self.tag.setCurrentText(chosen)
            self.tag.blockSignals(False)
            self._filter()

    def _select(self) -> None:
        ids = [line.id for line in self._shown]
        self.list.blockSignals(True)
        if self._current not in ids:
            self.list.clearSelection()
        elif not self.list.item(ids.index(self._current)).isSelected():
            self.list.setCurrentRow(ids.index(self._current), QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.list.blockSignals(False)


def _describe(item: QListWidgetItem, line: Line) -> None:
    item.setText(line.name)
    item.setIcon(icon(*SIGNS[line.condition]))
    item.setData(_ID, line.id)
    item.setData(_COUNT, line.held)
    item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{line.name}, {line.condition}")
    lines = [line.name, f"{line.condition.capitalize()}: {line.reason}", ", ".join(line.tags)]
    item.setToolTip(plain_tip("\n".join(filter(None, lines))))


def _choice(name: str, items: list[str]) -> QComboBox:
    box = QComboBox(minimumContentsLength=5, maxVisibleItems=20)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setProperty("role", "quiet")
    box.setAccessibleName(name)
    box.addItems(items)
    return box


def _list() -> QListWidget:
    made = QListWidget()
    made.setUniformItemSizes(True)
    made.setIconSize(QSize(16, 16))
    made.setProperty("role", "side")
    made.setAccessibleName("Sources")
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    made.setItemDelegate(_Counted(made))
    return made


class _Counted(QStyledItemDelegate):
    """Puts the number of held records after a name."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        if count := index.data(_COUNT):
            room = option.rect.width() - option.fontMetrics.horizontalAdvance(f"{count:,}") - 52
            option.text = option.fontMetrics.elidedText(option.text, Qt.TextElideMode.ElideRight, room)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if count := index.data(_COUNT):
            painter.setPen(colour("doubt"))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(option.rect.adjusted(0, 0, -8, 0), right, f"{count:,}")
