"""The overview's list. Its rows are painted, buttons and all, so that two hundred cost no more than ten."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.app.runs.source_lines import Line, Step
from workbench.app.runs.status import ago
from workbench.gui.icons import draw_icon
from workbench.gui.runs.plots import draw_runs
from workbench.gui.runs.signs import SIGNS
from workbench.gui.theme import colour
from workbench.gui.widgets import plain_tip

_MARGIN = 24
_PLOT = 130
_FIGURES = 130
_NARROW = 760  # below this width a row has no room for its plot
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class OverviewList(QListWidget):
    opened = Signal(int)
    stepped = Signal(object)  # the line whose button was pressed

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "bare")
        self.setAccessibleName("Sources, worst first")
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Row(self))
        self.entries: list[Line | str] = []  # a text is a heading

    def show_entries(self, entries: Sequence[Line | str]) -> None:
        current = self._line(self.currentRow())
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(entries) - self.count()))
        for number, entry in enumerate(entries):
            if self.entries[number : number + 1] != [entry]:
                self._describe(self.item(number), entry)
            if current and isinstance(entry, Line) and entry.id == current.id and number != self.currentRow():
                self.setAutoScroll(False)
                self.setCurrentRow(number)
                self.setAutoScroll(True)
        self.entries = list(entries)
        self.viewport().update()

    def _describe(self, item: QListWidgetItem, entry: Line | str) -> None:
        height = self.fontMetrics().height()
        if isinstance(entry, str):
            item.setText(entry)
            item.setToolTip("")
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            item.setSizeHint(QSize(0, height + 24))
            return
        said = [f"{entry.name}, {entry.condition}.", entry.reason, entry.rows]
        if entry.step:
            said.append(f"Enter: {entry.step.value}")
        item.setText(" ".join(said))
        item.setToolTip(plain_tip(entry.reason))
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        item.setSizeHint(QSize(0, 2 * height + 24))

    def _line(self, number: int) -> Line | None:
        if 0 <= number < len(self.entries) and isinstance(entry := self.entries[number], Line):
            return entry
        return None

    def button_box(self, row: QRect) -> QRect:
        width = max(self.fontMetrics().horizontalAdvance(step.value) for step in Step) + 28
        height = self.fontMetrics().height() + 14
        return QRect(row.right() - _MARGIN - width, row.center().y() - height // 2, width, height)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        index = self.indexAt(point)
        line = self._line(index.row())
        if line is None or event.button() != Qt.MouseButton.LeftButton or index != self.currentIndex():
            return
        if line.step and self.button_box(self.visualRect(index)).contains(point):
            self.stepped.emit(line)
        else:
            self.opened.emit(line.id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line = self._line(self.currentRow())
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if line and is_enter and line.step:
            self.stepped.emit(line)
        elif line and (is_enter or event.key() == Qt.Key.Key_Space):
            self.opened.emit(line.id)
        else:
            super().keyPressEvent(event)


class _Row(QStyledItemDelegate):
    def __init__(self, view: OverviewList) -> None:
        super().__init__(view)
        self._view = view

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        entry = self._view.entries[index.row()]
        box = option.rect
        painter.save()
        painter.setFont(option.font)
        if isinstance(entry, str):
            _write(painter, box.adjusted(_MARGIN, 12, 0, 0), entry, "muted", bold=True)
        else:
            if option.state & QStyle.StateFlag.State_HasFocus:
                painter.fillRect(box, colour("info_wash"))
                painter.fillRect(QRect(box.left(), box.top(), 3, box.height()), colour("accent"))
            elif option.state & QStyle.StateFlag.State_MouseOver:
                painter.fillRect(box, colour("window"))
            self._paint_line(painter, box, entry)
        painter.fillRect(QRect(box.left() + _MARGIN, box.bottom(), box.width() - 2 * _MARGIN, 1), colour("rule"))
        painter.restore()

    def _paint_line(self, painter: QPainter, box: QRect, line: Line) -> None:
        sign, tone = SIGNS[line.condition]
        draw_icon(painter, QRect(box.left() + _MARGIN, box.center().y() - 10, 20, 20), sign, tone)
        button = self._view.button_box(box)
        if line.step:
            _paint_button(painter, button, line.step.value, line.condition.needs_a_person)
        height = painter.fontMetrics().height() + 2
        figures = QRect(button.left() - _FIGURES - 20, box.center().y() - height + 1, _FIGURES, height)
        if good := line.last_good:
            _write(painter, figures, line.rows, "text", _RIGHT)
            _write(painter, figures.translated(0, height), ago(good.started_at), "muted", _RIGHT)
        right = figures.left()
        if line.points and box.width() > _NARROW:
            right -= _PLOT
            draw_runs(painter, QRectF(right, box.top() + 11, _PLOT, box.height() - 24), line.points)
        first = QRect(box.left() + _MARGIN + 34, figures.top(), 0, height)
        first.setRight(right - 20)
        second = first.translated(0, height)
        _write(painter, _write(painter, first, line.name, "text", bold=True), " · ".join(line.tags), "muted")
        _write(painter, _write(painter, second, line.condition.capitalize(), tone), line.reason, "muted")


def _write(
    painter: QPainter, box: QRect, text: str, token: str, align: Qt.AlignmentFlag = _LEFT, bold: bool = False
) -> QRect:
    """Returns the room that is left after it."""
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    metrics = QFontMetrics(font)
    text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width())
    painter.setFont(font)
    painter.setPen(colour(token))
    painter.drawText(box, align, text)
    return box.adjusted(metrics.horizontalAdvance(text) + 10, 0, 0, 0)


def _paint_button(painter: QPainter, box: QRect, text: str, is_needed: bool) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(colour("edge"))
    painter.setBrush(colour("base"))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    _write(painter, box, text, "accent" if is_needed else "text", Qt.AlignmentFlag.AlignCenter)
