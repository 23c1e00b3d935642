"""The one review queue: what the sources' last runs held back, grouped by cause."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSplitter, QStackedWidget

from workbench.app.jobs import Job
from workbench.app.review.saved_pages import take_in
from workbench.app.runs import queue
from workbench.app.runs.quarantines import awaits_a_decision
from workbench.app.runs.queue import Group, Item
from workbench.app.runs.releasing import is_unusual
from workbench.app.runs.reports import RunReport
from workbench.app.runs.row_questions import QUESTIONS, RowQuestion, open_question
from workbench.gui.dialogs.rows_dialog import RowsDialog
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.widgets import (
    Cells,
    Table,
    button,
    cell,
    column,
    confirm,
    empty_state,
    holding,
    label,
    page_heading,
    row,
)
from workbench.runtime.documents.text import counted
from workbench.runtime.shipping.gathering import sentences

_ABOUT = "These did not ship. Correct a value that was misread, or accept one that is right."
_ROOM_SIDE_BY_SIDE = 1100
_SHARES = [440, 660]  # of the causes, and of their records
_EMPTY = (
    "No record was read here. Accept that only if the list is truly empty: its earlier records will count as gone. "
    "If the page has records, use Correct on the page."
)


class QueueView(QFrame):
    wants_cell = Signal(int, int, int, str)  # a source, its page, a row and a field's name
    chosen = Signal(object)  # a source, or None for the overview

    def __init__(self, context: Context, running: Running) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self._context = context
        self._running = running
        self._groups: list[Group] = []
        self._releasable: set[int] = set()  # runs
        self.wanted: int | None = None  # the source whose records to show first
        self.groups = Table("Causes", ["Source", "Held", "Cause"], "Reading the runs…")
        self.items = Table("Held records", ["Page", "Reason"], "Select a cause to see its records.")
        self.reason = label(wrap=True)
        self.raw = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.raw.setAccessibleName("The raw entry")
        self.correct = button("Correct on the page", self._correct, "primary", icon="cursor-default-click-outline")
        self.accept = button("Accept", self._accept_one, tip="This value is right. It will not be raised again.")
        self.accept_all = button("Accept all…", self._accept_all)
        self.release = button("This is right", self._release, tip="Ship this run, and compare later runs with it")
        self.show_rows = button("Show them on the page…", self._ask, "primary")
        self.repair = button("Repair", self._repair, tip="Ask the model to find the values in the raw entries")
        self.quarantine = button("See the quarantine", self._open_source, "link")
        self._arrange()
        self.groups.itemSelectionChanged.connect(self._show_group)
        self.items.itemSelectionChanged.connect(self._show_item)
        self.items.activated.connect(self._correct)
        self._loader = context.latest()
        context.stored.connect(self._refresh)
        self._show_item()

    def _arrange(self) -> None:
        buttons = row(self.quarantine, None, self.repair, self.accept_all, self.accept, self.release, self.correct)
        buttons.addWidget(self.show_rows)
        split = self._split = QSplitter(childrenCollapsible=False, handleWidth=12)
        split.setProperty("role", "gap")
        split.addWidget(self.groups)
        split.addWidget(holding(column(self.items, self.raw, self.reason, buttons, spacing=10)))
        split.setSizes(_SHARES)
        inset = column(split)
        inset.setContentsMargins(24, 4, 24, 16)
        back = button("Back to the overview", lambda: self.chosen.emit(None))
        self._body = QStackedWidget()
        self._body.addWidget(holding(inset))
        self._body.addWidget(empty_state("check-all", "Nothing is held back", "Every last run shipped whole.", back))
        up = button("Overview", lambda: self.chosen.emit(None), "quiet", icon="arrow-left")
        heading = page_heading(label("Held records", "title"), label(_ABOUT, "muted", wrap=True), up)
        layout = column(heading, self._body, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.groups.setFocus()  # as a focus proxy, it would make Tab skip the buttons above it

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the causes stand above their records."""
        is_narrow = self.width() < _ROOM_SIDE_BY_SIDE
        orientation = Qt.Orientation.Vertical if is_narrow else Qt.Orientation.Horizontal
        if orientation != self._split.orientation():
            self._split.setOrientation(orientation)
            self._split.setSizes(_SHARES)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._loader.run(self._read, self._take)

    def _read(self, job: Job) -> tuple[list[Group], set[int]]:
        groups = queue.review_queue(self._context.app.store)
        return groups, {group.member.id for group in groups if self._report(group).is_only_unusual}

    def _take(self, found: tuple[list[Group], set[int]]) -> None:
        groups, self._releasable = found
        self._body.setCurrentIndex(int(not groups))
        if _marks(groups) == _marks(self._groups) and self.wanted is None:
            return
        last = self._group()
        wanted = self.wanted or (last and last.source.id)
        self.wanted = None
        self.groups.clearSelection()
        self._groups = groups
        self.groups.fill_lazily(len(groups), lambda n: _group_cells(groups[n]), 200)
        self.groups.selectRow(next((n for n, group in enumerate(groups) if group.source.id == wanted), 0))
        self._show_group()

    def _group(self) -> Group | None:
        return next((self._groups[index.row()] for index in self.groups.selectionModel().selectedRows()), None)

    def _item(self) -> Item | None:
        group = self._group()
        if group is None:
            return None
        return next((group.items[index.row()] for index in self.items.selectionModel().selectedRows()), None)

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
        self.reason.setText(item.problem.sentence if item else "")
        self.correct.setEnabled(item is not None)
        self.accept.setEnabled(item is not None and item.acceptable)
        self.accept_all.setEnabled(group is not None and all(other.acceptable for other in group.items))
        releases = bool(group and item and is_unusual(item.problem) and group.member.id in self._releasable)
        self.release.setVisible(releases)
        asks = self._question() is not None
        self.show_rows.setVisible(asks)
        self.correct.setVisible(not asks)
        self.accept.setVisible(not (releases or asks))
        self.accept_all.setVisible(not (releases or asks))
        self.quarantine.setVisible(bool(group and awaits_a_decision(group.source)))
        feed = bool(group and group.feed)
        self.repair.setVisible(feed)
        self.raw.setVisible(feed)
        if group and item and feed:
            text = queue.raw_text(self._context.app.store, group, item)
            if item.reply:
                text += f"\n\nThe model's last reply:\n{item.reply}"
            self.raw.setPlainText(text)

    def _question(self) -> RowQuestion | None:
        """Return the run's question about rows, if the selected item is a part of it."""
        group, item = self._group(), self._item()
        if group is None or item is None or item.problem.kind not in QUESTIONS:
            return None
        question = open_question(self._context.app.store, group.source, group.run)
        return question if question and question.kind is item.problem.kind else None

    def _ask(self) -> None:
        if (question := self._question()) and (group := self._group()) and (item := self._item()):
            page = self._context.app.store.pages.load(item.page, with_resources=True)
            answer = partial(self._running.answer, group.source.id, question, correct=self._correct)
            RowsDialog(self, page, item.problem, question.sentence, answer).open()

    def _report(self, group: Group) -> RunReport:
        return queue.report_of(self._context.app.store, group)

    def _open_source(self) -> None:
        if group := self._group():
            self.chosen.emit(group.source.id)

    def _release(self) -> None:
        if group := self._group():
            self._running.confirm(self._report(group))

    def _correct(self) -> None:
        if (group := self._group()) and (item := self._item()):
            take_in(self._context.app.store, item.page)
            self.wants_cell.emit(group.source.id, item.page, item.problem.row or 0, item.problem.field or "")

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
            text = f"Accept {count} of {group.name} as they are? This cause will no longer hold them back."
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


def _group_cells(group: Group) -> Cells:
    return [group.name, f"{len(group.items):,}", group.cause]


def _marks(groups: list[Group]) -> list[tuple[int, str, int]]:
    return [(group.run.id, group.cause, len(group.items)) for group in groups]
