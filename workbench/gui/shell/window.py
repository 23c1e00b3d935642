"""What the window holds: the side bar, and beside it one view at a time."""

from __future__ import annotations

import traceback
from functools import cached_property, partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QByteArray, QEvent, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget, QWidget

from workbench.app.application import App
from workbench.app.inbox.items import Link, View
from workbench.app.runs import status
from workbench.app.runs.quarantines import awaits_a_decision, with_case_of
from workbench.app.runs.schedules import next_runs
from workbench.app.sources.handover import SUFFIX as SOURCE_SUFFIX
from workbench.app.sources.starting import Started
from workbench.gui.dialogs.file_choice import inputs_in
from workbench.gui.runs.inbox_view import InboxView
from workbench.gui.runs.overview import Overview
from workbench.gui.runs.quarantine_view import QuarantineView
from workbench.gui.runs.running import Running
from workbench.gui.shell.board import Board
from workbench.gui.shell.context import Context
from workbench.gui.shell.frame import TITLE
from workbench.gui.shell.menus import Menus
from workbench.gui.shell.source_actions import SourceActions
from workbench.gui.shell.source_list import SideBar
from workbench.gui.shell.start_page import StartPage
from workbench.gui.shell.status_bar import StatusBar
from workbench.gui.shell.tab_order import move_focus
from workbench.gui.shell.workspace import Workspace, splitter
from workbench.gui.theme import styled_afterwards
from workbench.gui.viewer.page_view import PageView
from workbench.gui.widgets import Action, Banner, column, holding, message_box
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.gui.collections.collection_view import CollectionView

Shown = TypeVar("Shown", bound=QWidget)


class Window(QMainWindow):
    """Each view but the workspace is made when it is first shown."""

    def __init__(self, app: App, frame: QWidget | None = None) -> None:
        super().__init__(frame)
        if frame:
            self.setWindowFlags(Qt.WindowType.Widget)
        self.context = Context(app, self)
        with styled_afterwards():
            self._build()
        self.setStatusBar(StatusBar(self.context))  # it measures itself, as styled
        self._connect()
        self._restore()

    def _build(self) -> None:
        context = self.context
        self.running = Running(context, self)
        self.source_actions = SourceActions(context, self, self.running)
        self.board = Board(context)
        self.side_bar = SideBar(self.board)
        self.notice = Banner("Notice")
        self._stack = QStackedWidget()
        self._collections: CollectionView | None = None
        self._came_from: QWidget | None = None  # the overview or the inbox, to which a settled quarantine leads back
        self._is_on_the_way = False
        self.workspace = self._added(Workspace(context, self.source_actions, self.running))
        views = column(self._stack, self.notice, spacing=0)
        views.setStretch(0, 1)
        self.notice.toggled.connect(self.workspace.guide.give_way)
        outer = splitter("outer", Qt.Orientation.Horizontal, {self.side_bar: 220, holding(views): 1146})
        outer.setStretchFactor(1, 1)
        self.setCentralWidget(outer)
        self.menus = Menus(self)
        self.menu_actions = self.menus.actions
        self.setAcceptDrops(True)

    def _connect(self) -> None:
        context = self.context
        self.side_bar.chosen.connect(self.go_to)
        self.side_bar.wants_new.connect(self.new_source)
        self.side_bar.wants_collections.connect(self.show_collections)
        self.side_bar.list.customContextMenuRequested.connect(self._offer_source_menu)
        self.source_actions.made.connect(self.go_to)
        self.running.saved.connect(self._tell_saved)
        self.running.wants_quarantine.connect(self._show_quarantine)
        self.running.wants_held.connect(self.show_inbox)
        self.side_bar.wants_inbox.connect(self.show_inbox)
        self.workspace.correcting.started.connect(self._drop_old_notice)
        context.busy_changed.connect(self._drop_old_notice)
        context.wants_cell.connect(self._correct)
        context.opened.connect(self._follow_the_store)
        context.stored.connect(self._follow_the_store)
        context.failed.connect(lambda text: message_box(self, TITLE, text).open())

    def _added(self, view: Shown) -> Shown:
        self._stack.addWidget(view)
        return view

    @cached_property
    def start_page(self) -> StartPage:
        page = StartPage(self.context, self.source_actions.demos)
        page.started.connect(self._open_started)
        return self._added(page)

    @cached_property
    def overview(self) -> Overview:
        overview = Overview(self.context, self.running, self.board)
        overview.chosen.connect(self.go_to)
        overview.wants_runs.connect(self.show_runs)
        overview.wants_members.connect(self.show_members)
        return self._added(overview)

    @cached_property
    def inbox(self) -> InboxView:
        inbox = InboxView(self.context, self.running)
        inbox.wants.connect(self._follow_link)
        return self._added(inbox)

    @cached_property
    def quarantine(self) -> QuarantineView:
        quarantine = QuarantineView(self.context, self.running, self.source_actions.route)
        return self._added(quarantine)

    @property
    def collections(self) -> CollectionView:
        if self._collections is None:
            from workbench.gui.collections.collection_view import CollectionView  # the window opens without the merge

            self._collections = self._added(CollectionView(self.context, self.running))
            self._collections.chosen.connect(self.go_to)
        return self._collections

    @property
    def view(self) -> QWidget:
        return self._stack.currentWidget() or self.workspace

    def go_to(self, source: int | None, page: int | None = None) -> None:
        """With no source, the overview. A quarantined source opens on its quarantine, unless a page is asked for."""
        self._came_from = self.view if isinstance(self.view, Overview) else None
        is_stopped = source is not None and page is None and self._awaits_a_decision(source)
        if is_stopped:
            self.workspace.hide()  # so that it lays out nothing for this source
        self._open(source, page)
        if source is None:
            self._show_all_sources()
        elif is_stopped:
            self._show_quarantine(None)
        else:
            self._show(self.workspace)

    def _awaits_a_decision(self, id: int) -> bool:
        source = self.context.app.source(id).source
        return awaits_a_decision(source) and status.is_stopped(self.context.app.store, source)

    def _show_quarantine(self, member: int | None) -> None:
        self.quarantine.member = member
        self._show(self.quarantine)

    def new_source(self) -> None:
        self._open(None)
        self._show(self.start_page)
        self.start_page.setFocus()

    def show_runs(self, source: int) -> None:
        self._open(source)
        self.workspace.show_runs()
        self._show(self.workspace)

    def show_members(self, source: int) -> None:
        self._open(source)
        self.workspace.show_members()
        self._show(self.workspace)

    def show_collections(self) -> None:
        self._open(None)
        self._show(self.collections)

    def show_inbox(self, source: int | None = None) -> None:
        """Show the inbox, on a source's held records if one is given."""
        self._open(None)
        self.inbox.wanted = source
        self._show(self.inbox)

    def _follow_link(self, link: Link) -> None:
        if link.view is View.RECORDS:
            self._correct(link.id, link.page, link.row, link.field)
        elif link.view is View.QUARANTINE:
            self._came_from = self.inbox
            self._open(link.id)
            self._show_quarantine(link.member)
        elif link.view is View.RUNS:
            self.show_runs(link.id)
        elif link.view is View.MEMBERS:
            self.show_members(link.id)
        elif link.view is View.TARGETS:
            self.running.edit_targets()
        else:
            self.collections.show_collection(link.id)
            self.show_collections()

    def _open(self, source: int | None, page: int | None = None) -> None:
        """The caller chooses the view, so none is shown on the way."""
        self.statusBar().clearMessage()
        self.notice.hide()
        self._is_on_the_way = True
        try:
            self.context.open_source(source, page)
        finally:
            self._is_on_the_way = False

    def _correct(self, source: int, page: int | None, row: int, name: str) -> None:
        self._open(source)
        self.workspace.show_records()
        self._show(self.workspace)
        self.context.reload()
        if page is not None:
            fields = self.context.app.source(source).rules.schema.fields
            self.context.go(page, row, next((place for place, field in enumerate(fields) if field.name == name), 0))

    def _show_all_sources(self) -> None:
        if self.context.app.source_ids():
            self._show(self.overview)
        else:
            self._show(self.start_page)

    def _show(self, view: QWidget) -> None:
        """The keyboard goes along, unless it is in the side bar's list."""
        is_other = view is not self.view
        self._stack.setCurrentWidget(view)
        if is_other and not self.side_bar.list.hasFocus():
            view.setFocus()
        places = isinstance(view, StartPage), isinstance(view, InboxView), view is self._collections
        self.side_bar.mark(self.context.source_id, *places)
        self.side_bar.setVisible(self.context.source_id is not None or bool(self.context.app.source_ids()))
        self.menus.enable()
        title = TITLE
        if review := self.context.review:
            title = f"{review.source.name} – {TITLE}"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))

    def _follow_the_store(self) -> None:
        """A source may have been opened, deleted or let out of its quarantine, here or by a command."""
        if self._is_on_the_way:
            return
        review = self.context.review
        is_of_a_source = isinstance(self.view, Workspace | QuarantineView)
        if review is None and (is_of_a_source or not self.context.app.source_ids()):
            self._show_all_sources()
        elif review is None or self.view is self.workspace:
            self._show(self.view)
        elif not is_of_a_source:
            self._show(self.workspace)
        elif not awaits_a_decision(with_case_of(review.store, review.source.id, self.quarantine.member)):
            self._leave_the_quarantine()

    def _leave_the_quarantine(self) -> None:
        self._show(self.workspace)
        if isinstance(self._came_from, InboxView) or (self._came_from and self.quarantine.member is None):
            QTimer.singleShot(0, self, self._go_back)  # not in the midst of the store's signals

    def _go_back(self) -> None:
        told = self.statusBar().currentMessage()
        self._open(None)
        self._show(self._came_from or self.overview)
        self.statusBar().showMessage(told)

    def _open_started(self, started: Started) -> None:
        self.side_bar.clear_filter()
        self.go_to(started.made[0].source.id if len(started.made) == 1 else None)
        self.context.stored.emit()
        if len(started.made) > 1:
            self.context.told.emit(f"Made {counted(len(started.made), 'source')}, one for each site.")
        if started.errors:
            self.context.failed.emit("\n\n".join(["Not everything could be read.", *started.errors[:10]]))

    def _tell_saved(self, path: Path, sentences: list[str]) -> None:
        tone = "doubt" if sentences[1:] else "good"
        text = " ".join(sentences)
        open_file = partial(self._open_file, path.absolute())
        choices: list[tuple[str, Action]] = [("Close", self.notice.hide), ("Open the file", open_file)]
        review = self.context.review
        if review and review.source.fetches and review.source.id not in next_runs(review.store):
            text += " This source does not run by itself yet."
            choices.insert(1, ("Run every day…", self._propose_schedule))
        self.notice.say(tone, shortened(text, 900), choices)

    def _open_file(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self.context.failed.emit(f"No program here opens {path.suffix} files. The records are in {path}.")

    def _drop_old_notice(self) -> None:
        """After an edit, or once another job starts, the saved file is no longer how things stand."""
        if self.context.busy or self.workspace.correcting.has_edits:
            self.notice.hide()

    def _propose_schedule(self) -> None:
        self.notice.hide()
        self.running.edit_schedule(self.context.source_id, proposes=True)

    def _offer_source_menu(self, point: QPoint) -> None:
        if self.context.review:
            self.menus.of_source.popup(self.side_bar.list.viewport().mapToGlobal(point))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A paste that nothing else took makes a source, except while one is being worked on."""
        is_free = self.context.review is None or self.side_bar.list.hasFocus()
        if is_free and event.matches(QKeySequence.StandardKey.Paste):
            self._start_with(inputs_in(QApplication.clipboard().mimeData()))
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward) or super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(inputs_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        """Files that are dropped on a source are added to it. Anywhere else, they make one."""
        inputs = inputs_in(event.mimeData())
        on_the_side_bar = self.side_bar.rect().contains(self.side_bar.mapFrom(self, event.position().toPoint()))
        if len(inputs) == 1 and inputs[0].endswith(SOURCE_SUFFIX) and "://" not in inputs[0]:
            self.source_actions.transfers.import_file(Path(inputs[0]))
        elif inputs and self.view is self.workspace and not on_the_side_bar:
            self.source_actions.add_pages(inputs)
        else:
            self._start_with(inputs)

    def _start_with(self, inputs: list[str]) -> None:
        if inputs:
            self.new_source()
            self.start_page.start(inputs)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.context.reload()  # table cells keep the colours that they were made with

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """An error that escaped from a menu or a button."""
        if isinstance(error, WorkbenchError):
            self.context.failed.emit(str(error))
        else:
            traceback.print_exception(error)
            self.context.failed.emit(f"Something unexpected went wrong: {error!r}.")

    def _splitters(self) -> list[QSplitter]:
        return [found for found in self.findChildren(QSplitter) if found.objectName()]

    def _restore(self) -> None:
        app = self.context.app
        for found in self._splitters():
            found.restoreState(QByteArray.fromHex(app.remembered(f"splitter {found.objectName()}").encode()))
        if app.has_run():
            self.show_inbox()
        else:
            self.go_to(app.last_source())
        self.view.setFocus()

    def leave(self) -> None:
        self.window().close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.context.stop()
        layout = {"window": self.window().saveGeometry().toHex().toStdString()}
        for found in self._splitters():
            if all(found.sizes()):
                layout[f"splitter {found.objectName()}"] = found.saveState().toHex().toStdString()
        self.context.app.remember(self.context.source_id, layout)

    def dispose(self) -> None:
        self.context.stop()
        self.workspace.dispose()
        for view in self.findChildren(PageView):
            view.dispose()
        self.context.app.close()
