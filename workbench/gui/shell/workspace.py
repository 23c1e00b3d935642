"""One source: its page beside its fields, and the tabs below."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from workbench.gui.review.attempts_tab import AttemptsTab
from workbench.gui.review.correcting import Correcting
from workbench.gui.review.fields_pane import FieldsPane
from workbench.gui.review.history_tab import HistoryTab
from workbench.gui.review.pages_tab import PagesTab
from workbench.gui.review.rules_tab import RulesTab
from workbench.gui.runs.running import Running
from workbench.gui.runs.runs_tab import RunsTab
from workbench.gui.shell.context import Context
from workbench.gui.shell.guide import Guide
from workbench.gui.shell.source_actions import SourceActions
from workbench.gui.viewer.page_pane import PagePane
from workbench.gui.viewer.picking import Picking
from workbench.gui.widgets import column


class Workspace(QWidget):
    changed = Signal()  # what can be done in it

    def __init__(self, context: Context, actions: SourceActions, running: Running) -> None:
        super().__init__()
        self.picking = Picking(context)
        self.correcting = Correcting(context)
        self.guide = Guide(context, running, actions, self.correcting)
        self.page = PagePane(context, self.picking, actions.add_pages)
        self.fields = FieldsPane(context, self.picking, self.correcting, self.page.view)
        self.all_pages = PagesTab(context, self.correcting)
        self.attempts = AttemptsTab(context, self.correcting)
        self.rules = RulesTab(context, self.correcting, self.page.view)
        self.history = HistoryTab(context)
        self.runs = RunsTab(context, running)
        self.tabs = QTabWidget()
        named = {
            "All pages": self.all_pages,
            "Attempts": self.attempts,
            "Rules": self.rules,
            "History": self.history,
            "Runs": self.runs,
        }
        for name, tab in named.items():
            self.tabs.addTab(tab, name)
        self.tabs.setCornerWidget(self.all_pages.corner)
        self.tabs.setAccessibleName("Details of the source")
        self.across = splitter("across", Qt.Orientation.Horizontal, {self.page: 690, self.fields: 470})
        self.down = splitter("down", Qt.Orientation.Vertical, {self.across: 490, self.tabs: 195})
        layout = column(self.guide, self.down, self.correcting.bar, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.correcting.started.connect(lambda: self.tabs.setCurrentWidget(self.attempts))
        self.correcting.committed.connect(lambda: self.tabs.setCurrentWidget(self.all_pages))
        self.correcting.started.connect(self.picking.end_value)
        self.correcting.committed.connect(lambda: self.picking.set_mode("off"))
        self.correcting.changed.connect(self.changed)
        self.correcting.wants_pages.connect(actions.add_pages)
        self.picking.rows_changed.connect(self.correcting.apply)
        running.ran.connect(lambda: self.tabs.setCurrentWidget(self.runs))


def splitter(name: str, orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    """Its name is the key under which its sizes are remembered."""
    made = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    made.setObjectName(name)
    for widget in sizes:
        made.addWidget(widget)
    made.setSizes(list(sizes.values()))
    return made
