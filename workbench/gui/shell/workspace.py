"""One source: its page beside the record in hand, and the table of all records below."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from workbench.app.review.notices import Choice
from workbench.gui.dialogs.source_dialogs import edit_formats
from workbench.gui.review.attempts_tab import AttemptsTab
from workbench.gui.review.correcting import Correcting
from workbench.gui.review.doubt_card import DoubtCard
from workbench.gui.review.field_actions import FieldActions
from workbench.gui.review.history_tab import HistoryTab
from workbench.gui.review.list_tools import ListTools
from workbench.gui.review.record_pane import RecordPane
from workbench.gui.review.records_tab import RecordsTab
from workbench.gui.review.rules_tab import RulesTab
from workbench.gui.review.save_bar import SaveBar
from workbench.gui.runs.members_tab import MembersTab
from workbench.gui.runs.running import Running
from workbench.gui.runs.runs_tab import RunsTab
from workbench.gui.shell.context import Context
from workbench.gui.shell.guide import Guide
from workbench.gui.shell.source_actions import SourceActions
from workbench.gui.viewer.offer_menu import OfferMenu
from workbench.gui.viewer.page_pane import PagePane
from workbench.gui.viewer.picking import Picking
from workbench.gui.widgets import column, frame, row
from workbench.runtime.rules.schema import Field


class Workspace(QWidget):
    changed = Signal()  # what can be done in it

    def __init__(self, context: Context, actions: SourceActions, running: Running) -> None:
        super().__init__()
        self._context = context
        self._source: int | None = None
        self._opened_attempts = False
        self.correcting = Correcting(context)
        self.field_actions = FieldActions(context, self)
        self.guide = Guide(context, running, actions)
        self.list_tools = ListTools(context, actions.route.tell_added)
        self.page = PagePane(context, actions.add_pages, self.list_tools)
        self.picking = Picking(context, self.page)
        self.offers = OfferMenu(self, context, self.picking, self.field_actions, self.list_tools)
        self.doubt = DoubtCard(context, self.field_actions, actions.with_source(edit_formats), actions.remove_page)
        self.record = RecordPane(context, self.picking, self.page, self.doubt)
        self.records = RecordsTab(context, self.field_actions)
        self.attempts = AttemptsTab(context, self.correcting)
        self.rules = RulesTab(context, self.correcting, self.page, self.field_actions)
        self.history = HistoryTab(context)
        self.runs = RunsTab(context, running)
        self.members = MembersTab(context, running)
        others = {
            Choice.ADD_PAGES: actions.add_pages,
            Choice.EXPORT: actions.save_records,
            Choice.RENDER: self.guide.render_pages,
        }
        self.bar = SaveBar(context, self.correcting, others)
        self._arrange()
        table = self.records.table
        table.wants_editor.connect(partial(self.records.tall.setChecked, False))
        table.wants_editor.connect(self.record.edit_in_hand)
        self.record.entered.connect(self._take_keys)
        self.doubt.answering.connect(self._take_keys)
        self.record.wants_field.connect(partial(self.field_actions.add, "", "text", self._take_up))
        self.record.stepped.connect(table.step)
        self.page.view.scrolled.connect(table.follow_page)
        self.tabs.currentChanged.connect(self._follow_tab)
        self.records.tall.toggled.connect(self._follow_tab)
        self.correcting.failed.connect(self._show_attempts)
        self.correcting.passed.connect(self._leave_attempts)
        self.correcting.changed.connect(self.changed)
        context.tabulated.connect(self.changed)
        context.pages_read.connect(self.changed)
        context.opened.connect(self._follow_source)
        running.ran.connect(self._show_results)
        self.members.counted.connect(self._count_members)

    def _arrange(self) -> None:
        self.tabs = QTabWidget(usesScrollButtons=False)
        named = {
            "Records": self.records,
            "Attempts": self.attempts,
            "Rules": self.rules,
            "History": self.history,
            "Runs": self.runs,
            "Members": self.members,
        }
        for name, tab in named.items():
            self.tabs.addTab(tab, name)
        self._count_members(0)
        self.tabs.setCornerWidget(self.records.tools)
        self.tabs.setAccessibleName("Details of the source")
        self.tabs.setMinimumSize(680, 130)
        self.across = splitter("page and record", Qt.Orientation.Horizontal, {self.page: 810, self.record: 330})
        self.across.setStretchFactor(0, 1)
        self.down = splitter("page and table", Qt.Orientation.Vertical, {self.across: 430, self.tabs: 240})
        line = frame("rule", row())
        line.setFixedHeight(1)
        layout = column(self.guide, self.down, line, self.bar, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _take_up(self, field: Field) -> None:
        self._context.change(lambda review: review.focus_field(field))

    def _follow_source(self) -> None:
        if self._source != self._context.source_id:
            self._source = self._context.source_id
            self.records.tall.setChecked(False)
            self.show_records()
            review = self._context.review
            if review and review.source.approved and self._context.app.count_members(review.source.id) > 1:
                self.show_members()

    def _count_members(self, count: int) -> None:
        """A source with one member has no tab for it."""
        self._has_members = count > 1
        self.tabs.setTabText(self.tabs.indexOf(self.members), f"Members ({count:,})")
        if not self._has_members and self.tabs.currentWidget() is self.members:
            self.show_records()
        self.tabs.setTabVisible(self.tabs.indexOf(self.members), self._has_members)

    def _show_results(self) -> None:
        self.tabs.setCurrentWidget(self.members if self._has_members else self.runs)

    def _follow_tab(self) -> None:
        """Runs and members are about no saved page, and take its room. So may the table."""
        self._opened_attempts = False
        current = self.tabs.currentWidget()
        is_tall = current is self.records and self.records.tall.isChecked()
        self.across.setVisible(current not in (self.runs, self.members) and not is_tall)
        self.records.tools.setVisible(current is self.records)

    def _show_attempts(self) -> None:
        if self.tabs.currentWidget() is not self.attempts and not self.records.search.hasFocus():
            self.tabs.setCurrentWidget(self.attempts)
            self._opened_attempts = True

    def _leave_attempts(self) -> None:
        if self._opened_attempts:
            self.show_records()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A focus proxy would make Tab skip all that comes before the table."""
        self._take_keys()

    def _take_keys(self) -> None:
        (self.records.table if self.records.isVisible() else self.tabs).setFocus()

    def show_records(self) -> None:
        self.tabs.setCurrentWidget(self.records)

    def show_runs(self) -> None:
        self.tabs.setCurrentWidget(self.runs)

    def show_members(self) -> None:
        self.tabs.setCurrentWidget(self.members)

    def dispose(self) -> None:
        self.page.dispose()


def splitter(name: str, orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    """Its name is the key under which its sizes are remembered."""
    made = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    made.setObjectName(name)
    for widget in sizes:
        made.addWidget(widget)
    made.setSizes(list(sizes.values()))
    return made
