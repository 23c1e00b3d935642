"""The live browser's window: the page under its real address, and beside it a pane for recording or signing in."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWebEngineCore import QWebEngineNewWindowRequest
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QLineEdit, QMessageBox, QProgressBar, QWidget

from workbench.gui.live_view import DESKTOP, LiveView
from workbench.gui.recorder_panes import Send, SignInPane, StepsPane
from workbench.gui.screens import resize_within_screen
from workbench.gui.widgets import Banner, Sign, column, confirm, frame, icon_button, label, message_box, row
from workbench.logins import without_login

_PANE = 340
_SMALLEST = 0.7  # zoom that can still be read


def _shown_address(url: QUrl) -> str:
    """In ASCII, so that no look-alike host passes for another."""
    return without_login(url.toEncoded().toStdString())


class Recorder(QWidget):
    def __init__(self, view: LiveView, send: Send, commands: dict[str, Callable[..., object]]) -> None:
        """It adds its own to the commands."""
        super().__init__()
        self.view = view
        self._send = send
        self.pane: StepsPane | SignInPane | None = None
        self.commands = commands
        self.commands |= {"record": self._record, "sign_in": self._sign_in}
        self.address = QLineEdit(readOnly=True)
        self.address.setAccessibleName("Address")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedHeight(3)
        self._notice = Banner("From the page")
        view.records = True
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        view.urlChanged.connect(self._show_address)
        view.loadProgress.connect(lambda done: self._progress.setValue(done % 100))
        view.alerted.connect(lambda text: self._tell(f"The page says: {text[:300]}"))
        view.downloaded.connect(lambda name: self._tell(f"The page gave the file {name[:100]}. Runs will read it."))
        resize_within_screen(self, QSize(DESKTOP.width() + _PANE, DESKTOP.height()))

    def _record(self, name: str, steps: list[object]) -> None:
        pane = StepsPane(self.view, steps, self._send, self.close)
        self.commands |= {
            "replaying": pane.show_replaying,
            "replayed": pane.show_replayed,
            "unreached": pane.show_unreached,
        }
        self.view.confirm = lambda question: self._confirm(pane, question)
        self._arrange(f"Record steps: {name}", pane)

    def _sign_in(self, name: str) -> None:
        pane = SignInPane(self.view, self._send, self.close)
        self.commands["doubt"] = pane.doubt
        self.view.confirm = self._ask
        self.view.new_window = self._pop_up
        browsing = [
            icon_button("arrow-left", "Back", self.view.back),
            icon_button("refresh", "Reload", self.view.reload),
        ]
        self._arrange(f"Sign in: {name}", pane, *browsing)

    def _arrange(self, title: str, pane: StepsPane | SignInPane, *browsing: QWidget) -> None:
        self.pane = pane
        pane.setFixedWidth(_PANE)
        live = (Sign("web", "doubt"), label("Live site", "heading"), label("What you do here reaches it.", "muted"))
        bar = frame("doubt", row(*live, *browsing, self.address, margin=8, spacing=8))
        page = column(self._progress, self._notice, self.view, spacing=0)
        page.setStretchFactor(self.view, 1)
        whole = column(bar, row(page, pane, spacing=0), spacing=0)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        self.setWindowTitle(title)
        self.show()
        self.activateWindow()

    def _show_address(self, url: QUrl) -> None:
        self.address.setText(_shown_address(url))
        self.address.setCursorPosition(0)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The page is as wide as in a run, so that it shows the same controls."""
        if isinstance(self.pane, StepsPane):
            self.view.setZoomFactor(min(1.0, max(_SMALLEST, (self.width() - _PANE) / DESKTOP.width())))

    def _tell(self, text: str) -> None:
        self._notice.say("info", text, [("Close", self._notice.hide)])

    def _confirm(self, pane: StepsPane, question: str) -> bool:
        if pane.is_replaying:
            return self.view.confirm_expected(question)
        agreed = self._ask(question)
        pane.answered(question, agreed)
        return agreed

    def _ask(self, question: str) -> bool:
        box = message_box(self, "The page asks", question)
        box.setStandardButtons(QMessageBox.StandardButton.Ok | QMessageBox.StandardButton.Cancel)
        return box.exec() == QMessageBox.StandardButton.Ok

    def _pop_up(self, request: QWebEngineNewWindowRequest) -> None:
        """Signing in through another site often takes a window of its own."""
        if not request.isUserInitiated():
            return
        window = QWebEngineView(self)
        window.setWindowFlag(Qt.WindowType.Window)
        window.setPage(self.view.new_page())
        window.page().windowCloseRequested.connect(window.close)
        window.urlChanged.connect(lambda url: window.setWindowTitle(_shown_address(url)))
        request.openIn(window.page())
        resize_within_screen(window, QSize(560, 680))
        window.show()

    def closeEvent(self, event: QCloseEvent) -> None:
        def leave() -> None:
            self._send({"cancelled": True})

        event.ignore()  # the program that opened it ends it
        if isinstance(self.pane, StepsPane) and self.pane.is_changed:
            confirm(self, "The steps are not saved.", "Discard them", leave)
        else:
            leave()
