"""The sources with their states, and the open source's pages."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from workbench.app.runs.status import state_of
from workbench.gui.shell.context import Context
from workbench.gui.theme import colour
from workbench.gui.widgets import plain_tip

STATE_SIGNS = {
    "quarantined": ("▲", "bad"),
    "failed": ("✕", "bad"),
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
        store, review, scrolled = self._context.store, self._context.review, self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self._pages = {}
        sources = store.sources.all()
        if sources:
            self.setCurrentItem(QTreeWidgetItem(self, ["Overview and queue"]))
        for source in sources:
            state, message = state_of(store, source)
            sign, role = STATE_SIGNS[state]
            running = (
                f", v{source.approved} runs" if source.approved and state not in ("approved", "quarantined") else ""
            )
            item = QTreeWidgetItem(self, [f"{source.name}\n{sign} {state}{running}"])
            item.setData(0, _PLACE, source.id)
            item.setToolTip(0, plain_tip(message))
            if role == "bad":
                item.setForeground(0, colour(role))
            if review and review.source.id == source.id:
                font = item.font(0)
                font.setBold(True)
                item.setFont(0, font)
                self.setCurrentItem(item)
                for entry in review.entries:
                    page = self._pages[entry.id] = QTreeWidgetItem(item)
                    page.setData(0, _PLACE, source.id)
                    page.setData(0, _PLACE + 1, entry.id)
        self.expandAll()
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scrolled)
        self._mark_pages()

    def _mark_pages(self) -> None:
        review, saved = self._context.review, self._context.saved
        for entry in review.entries if review else ():
            assert review is not None
            reading = saved.readings.get(entry.id)
            sign, word = "·", "not confirmed"
            if entry.id in review.drafts:
                sign, word = "✎", "edited"
            elif reading and reading.problems and review.open_problems(entry.id, reading):
                sign, word = "⚠", "has doubtful values"
            elif entry.id in review.key:
                sign, word = "✓", "has confirmed values"
            elif entry.id == saved.ask_next:
                sign, word = "?", "check this page next"
            if (item := self._pages.get(entry.id)) and item.text(0) != f"{sign} {entry.name}":
                item.setText(0, f"{sign} {entry.name}")
                item.setToolTip(0, plain_tip(f"{entry.name}: {word}"))
        if review and (current := self._pages.get(review.page_id or 0)) and current is not self.currentItem():
            self.blockSignals(True)
            self.setCurrentItem(current)
            self.blockSignals(False)
