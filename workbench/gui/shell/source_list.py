"""The sources with their states, and the open source's pages."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from workbench.app.review.review import Review
from workbench.app.runs.status import Standing, standings
from workbench.gui.shell.context import Context
from workbench.gui.theme import colour
from workbench.gui.widgets import plain_tip

STATE_SIGNS = {
    "quarantined": ("▲", "bad"),
    "failed": ("✕", "bad"),
    "held": ("⚠", "doubt"),
    "stale": ("◷", "doubt"),
    "correcting": ("…", "accent"),
    "in review": ("○", "muted"),
    "approved": ("✓", "good"),
}
_PLACE = Qt.ItemDataRole.UserRole


class SourceList(QTreeWidget):
    chosen = Signal(object, object)  # a source and a page; None for the overview, and for no page in particular

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(10)
        self.setAccessibleName("Sources and pages")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._context = context
        self._pages: dict[int, QTreeWidgetItem] = {}
        self.currentItemChanged.connect(self._choose)
        for signal in (context.stored, context.opened, context.busy_changed):
            signal.connect(self._rebuild)
        for signal in (context.edited, context.pages_read):
            signal.connect(self._mark_pages)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.chosen.emit(item.data(0, _PLACE), item.data(0, _PLACE + 1))

    def _rebuild(self) -> None:
        review = self._context.review
        scrolled = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self._pages = {}
        sources = standings(self._context.app.store)
        if sources:
            self.setCurrentItem(QTreeWidgetItem(self, ["Overview and queue"]))
        for standing in sources:
            item = self._add_source(standing)
            if review and review.source.id == standing.source.id:
                self._add_pages(item, review)
        self.expandAll()
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scrolled)
        self._mark_pages()

    def _add_source(self, standing: Standing) -> QTreeWidgetItem:
        source = standing.source
        sign, role = STATE_SIGNS[standing.state]
        text = f"{source.name}\n{sign} {standing.state}"
        if source.approved and standing.state not in ("approved", "quarantined"):
            text += f", v{source.approved} runs"
        item = QTreeWidgetItem(self, [text])
        item.setData(0, _PLACE, source.id)
        item.setToolTip(0, plain_tip(standing.message))
        if role == "bad":
            item.setForeground(0, colour(role))
        return item

    def _add_pages(self, item: QTreeWidgetItem, review: Review) -> None:
        font = item.font(0)
        font.setBold(True)
        item.setFont(0, font)
        self.setCurrentItem(item)
        for entry in review.entries:
            page = self._pages[entry.id] = QTreeWidgetItem(item)
            page.setData(0, _PLACE, review.source.id)
            page.setData(0, _PLACE + 1, entry.id)

    def _mark_pages(self) -> None:
        review = self._context.review
        if review is None:
            return
        for entry in review.entries:
            sign, word = self._mark(review, entry.id)
            item = self._pages.get(entry.id)
            if item and item.text(0) != f"{sign} {entry.name}":
                item.setText(0, f"{sign} {entry.name}")
                item.setToolTip(0, plain_tip(f"{entry.name}: {word}"))
        current = self._pages.get(review.page_id or 0)
        if current and current is not self.currentItem():
            self.blockSignals(True)
            self.setCurrentItem(current)
            self.blockSignals(False)

    def _mark(self, review: Review, page: int) -> tuple[str, str]:
        """A page's sign, and what it means."""
        reading = self._context.saved.readings.get(page)
        if page in review.drafts:
            return "✎", "edited"
        if reading and reading.problems and review.open_problems(page, reading):
            return "⚠", "has doubtful values"
        if page in review.key:
            return "✓", "has confirmed values"
        if page == self._context.saved.ask_next:
            return "?", "check this page next"
        return "·", "not confirmed"
