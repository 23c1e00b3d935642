"""Every source, worst first, above the one review queue."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QSplitter, QWidget

from workbench.app.review.saved_pages import take_in
from workbench.app.runs import queue
from workbench.app.runs.queue import Group, Item
from workbench.app.runs.releasing import is_unusual
from workbench.app.runs.reports import RunReport
from workbench.app.runs.status import STATUS_HEADINGS, Status, overview
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.shell.source_list import STATE_SIGNS
from workbench.gui.widgets import Cells, Table, button, cell, column, confirm, holding, label, row
from workbench.runtime.documents.text import counted
from workbench.runtime.shipping.gathering import sentences

_REPEATS = {"Do not repeat": 0, "Every 15 minutes": 15, "Every hour": 60, "Every 6 hours": 360, "Every day": 1440}
_EMPTY = (
    "No record was read here. Accept that only if the list is truly empty: its earlier records will count as gone. "
    "If the page has records, use Correct on the page."
)


class Overview(QSplitter):
    chosen = Signal(int, object)  # a source, and a page of it or None

    def __init__(self, context: Context, running: Running) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._context = context
        self._running = running
        self._statuses: list[Status] = []
        self._groups: list[Group] = []
        self.sources = Table("Sources, worst first", [*STATUS_HEADINGS, "Note"])
        self.repeat = QComboBox()
        self.repeat.addItems(list(_REPEATS))
        self.repeat.setAccessibleName("Repeat while the window is open")
        self.repeat.currentTextChanged.connect(lambda text: running.repeat_every(_REPEATS[text]))
        top = row(label("Overview", "title"), None, self.repeat, button("Run all", running.run_all, "primary"))
        self.addWidget(holding(column(top, self.sources, margin=10)))
        self.addWidget(self._queue())
        self.setSizes([300, 400])
        self.sources.cellDoubleClicked.connect(lambda n, _: self.chosen.emit(self._statuses[n].source.id, None))
        context.stored.connect(self._refresh)

    def _queue(self) -> QWidget:
        self.groups = Table("Causes", ["Source", "Held", "Cause"], "Nothing is held back.")
        self.items = Table("Held records", ["Page", "Reason"], "Select a cause to see its records.")
        self.raw = QPlainTextEdit(readOnly=True)
        self.raw.setAccessibleName("The raw entry")
        self.correct = button("Correct on the page", self._correct, "primary")
        self.accept = button("Accept", self._accept_one, tip="This value is right. It will not be raised again.")
        self.accept_all = button("Accept all…", self._accept_all)
        self.release = button("This is right", self._release, tip="Ship this run, and compare later runs with it")
        self.repair = button("Repair", self._repair, tip="Ask the model to find the values in the raw entries")
        split = QSplitter()
        split.addWidget(self.groups)
        split.addWidget(holding(column(self.items, self.raw)))
        split.setSizes([440, 660])
        self.groups.itemSelectionChanged.connect(self._show_group)
        self.items.itemSelectionChanged.connect(self._show_item)
        buttons = (self.repair, self.accept_all, self.accept, self.release, self.correct)
        heading = row(label("Review queue", "heading"), None, *buttons)
        layout = column(heading, split, margin=10)
        layout.setStretch(1, 1)
        return holding(layout)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._statuses = overview(self._context.app.store)
        rows = []
        for status in self._statuses:
            name, state, *rest = status.cells()
            sign, role = STATE_SIGNS[status.state]
            rows.append([cell(name), cell(f"{sign} {state}", role), *map(cell, rest), cell(status.message)])
        self.sources.fill(rows)
        if (groups := queue.review_queue(self._context.app.store)) != self._groups or not groups:
            self.groups.clearSelection()
            self._groups = groups
            self.groups.fill([[group.source.name, str(len(group.items)), group.cause] for group in groups])
            self.groups.selectRow(0)
            self._show_group()

    def _group(self) -> Group | None:
        if not self.groups.selectedItems():
            return None
        return self._groups[self.groups.currentRow()]

    def _item(self) -> Item | None:
        group = self._group()
        if group is None or not self.items.selectedItems():
            return None
        return group.items[self.items.currentRow()]

    def _show_group(self) -> None:
        group = self._group()
        items = group.items if group else []
        self.items.clearSelection()
        self.items.fill_lazily(len(items), lambda n: _item_cells(items[n], bool(group and group.is_listing)), 220)
        self.items.selectRow(0)
        self._show_item()

    def _show_item(self) -> None:
        group = self._group()
        item = self._item()
        self.correct.setEnabled(item is not None)
        self.accept.setEnabled(item is not None and item.acceptable)
        self.accept_all.setEnabled(group is not None and all(other.acceptable for other in group.items))
        releases = bool(group and item and is_unusual(item.problem) and self._report(group).can_be_released)
        self.release.setVisible(releases)
        self.accept.setVisible(not releases)
        self.accept_all.setVisible(not releases)
        feed = bool(group and group.feed)
        self.repair.setVisible(feed)
        self.raw.setVisible(feed)
        if group and item and feed:
            text = queue.raw_text(self._context.app.store, group, item)
            if item.reply:
                text += f"\n\nThe model's last reply:\n{item.reply}"
            self.raw.setPlainText(text)

    def _report(self, group: Group) -> RunReport:
        return RunReport(self._context.app.store, group.source, group.run)

    def _release(self) -> None:
        if group := self._group():
            self._running.confirm(self._report(group))

    def _correct(self) -> None:
        if (group := self._group()) and (item := self._item()):
            take_in(self._context.app.store, item.page)
            self.chosen.emit(group.source.id, item.page)
            if review := self._context.paged:
                columns = {field.name: place for place, field in enumerate(review.rules.schema.fields)}
                self._context.focus(item.problem.row or 0, columns.get(item.problem.field or "", 0))

    def _accept(self, group: Group, items: list[Item]) -> None:
        work = partial(queue.accept, self._context.app.store, group, items)
        self._running.start("Running again", group.source.id, work)

    def _accept_one(self) -> None:
        group = self._group()
        item = self._item()
        if group is None or item is None:
            return
        if item.is_empty:
            confirm(self, _EMPTY, "Accept as empty", partial(self._accept, group, [item]))
        else:
            self._accept(group, [item])

    def _accept_all(self) -> None:
        if group := self._group():
            count = counted(len(group.items), "record")
            text = f"Accept {count} of {group.source.name} as they are? This cause will no longer hold them back."
            if any(item.is_empty for item in group.items):
                text = _EMPTY
            confirm(self, text, "Accept all", partial(self._accept, group, group.items))

    def _repair(self) -> None:
        if group := self._group():
            self._context.start(
                "Repairing", partial(queue.repair, self._context.app.store, group), lambda _: self._context.reload()
            )


def _item_cells(item: Item, is_listing: bool) -> Cells:
    return [cell(item.place, tip=item.origin), *sentences([item.problem], is_listing)]
