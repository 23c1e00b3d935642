"""The main window."""

from __future__ import annotations

import traceback
from types import TracebackType

from PySide6.QtCore import QByteArray, QEvent, QMargins, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar, QSplitter, QStackedWidget, QWidget

from workbench.app.application import App
from workbench.gui.dialogs.file_choice import dropped_paths
from workbench.gui.runs.overview import Overview
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.shell.menus import build_menus
from workbench.gui.shell.source_actions import SourceActions
from workbench.gui.shell.source_list import SourceList
from workbench.gui.shell.workspace import Workspace, splitter
from workbench.gui.widgets import button, column, holding, label, message_box, row
from workbench.runtime.errors import WorkbenchError

_PITCH = (
    "Fix a wrong value on one saved page, by typing or clicking.\n"
    "The workbench learns a rule that is right on the site's other pages, and shows you the proof."
)


class Window(QMainWindow):
    def __init__(self, app: App) -> None:
        super().__init__()
        context = self.context = Context(app, self)
        self.source_actions = SourceActions(context, self)
        self.running = Running(context)
        self.workspace = Workspace(context, self.source_actions, self.running)
        self.overview = Overview(context, self.running)
        self.sources = SourceList(context)
        self.welcome = self._welcome()
        self._stack = QStackedWidget()
        for widget in (self.welcome, self.workspace, self.overview):
            self._stack.addWidget(widget)
        self._side = holding(
            column(self.sources, row(button("New source…", self.source_actions.new_source), margin=6), spacing=0)
        )
        outer = splitter("outer", Qt.Orientation.Horizontal, {self._side: 190, self._stack: 1176})
        outer.setStretchFactor(1, 1)
        self.setCentralWidget(outer)
        self.menu_actions = build_menus(self)
        self._job_bar()
        self.setAcceptDrops(True)
        self.sources.chosen.connect(self.go_to, Qt.ConnectionType.QueuedConnection)  # the list is rebuilt on the way
        self.overview.chosen.connect(self.go_to)
        context.opened.connect(self._choose_view)
        context.stored.connect(self._choose_view)
        context.told.connect(self.statusBar().showMessage)
        context.failed.connect(lambda text: message_box(self, "Correction Workbench", text).open())
        self._restore()

    def _welcome(self) -> QWidget:
        actions = self.source_actions
        texts = [label("Correction Workbench", "title"), label(_PITCH), label("Or drop saved pages here.", "muted")]
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            None,
            button("Open the demo", actions.event_demo, "primary"),
            button("New source…", actions.new_source),
            None,
        )
        return holding(column(None, *texts[:2], buttons, texts[2], None, spacing=16))

    def _job_bar(self) -> None:
        text = label()
        progress = QProgressBar(textVisible=False)
        progress.setAccessibleName("Progress")
        progress.setFixedSize(160, 12)
        self.job_bar = holding(row(text, progress, button("Cancel", self.context.cancel)))
        self.statusBar().addPermanentWidget(self.job_bar)
        self.statusBar().setFixedHeight(self.job_bar.sizeHint().height() + 4)
        self.job_bar.hide()

        def step(what: str, done: int, total: int) -> None:
            text.setText(what)
            progress.setRange(0, total)
            progress.setValue(done)

        self.context.stepped.connect(step)
        self.context.busy_changed.connect(lambda: self.job_bar.setVisible(self.context.busy))
        self.context.busy_changed.connect(self.statusBar().clearMessage)

    def go_to(self, source: int | None, page: int | None) -> None:
        self.statusBar().clearMessage()
        self.context.open_source(source, page)

    def _choose_view(self) -> None:
        any_sources = bool(self.context.app.source_ids())
        title = "Correction Workbench"
        if review := self.context.review:
            self._stack.setCurrentWidget(self.workspace)
            title = f"{review.source.name} – {title}"
        elif any_sources:
            self._stack.setCurrentWidget(self.overview)
        else:
            self._stack.setCurrentWidget(self.welcome)
        self._side.setVisible(any_sources)
        self.setWindowTitle(title)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event)
        if paths and self.context.review:
            self.source_actions.add_pages(paths)
        elif paths:
            self.source_actions.new_source(paths)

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
        self.resize(self.screen().availableSize().shrunkBy(QMargins(2, 30, 2, 6)).boundedTo(QSize(1440, 900)))
        self.restoreGeometry(QByteArray.fromHex(app.remembered("window").encode()))
        for found in self._splitters():
            found.restoreState(QByteArray.fromHex(app.remembered(f"splitter {found.objectName()}").encode()))
        self.go_to(app.last_source(), None)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.context.stop()
        layout = {"window": self.saveGeometry().toHex().toStdString()}
        for found in self._splitters():
            if all(found.sizes()):
                layout[f"splitter {found.objectName()}"] = found.saveState().toHex().toStdString()
        self.context.app.remember(self.context.source_id, layout)

    def dispose(self) -> None:
        self.context.stop()
        self.workspace.page.dispose()
        self.context.app.close()
