"""The program's one top-level window. It is on the screen before the rest of the program has been imported."""

from __future__ import annotations

from PySide6.QtCore import QByteArray, QEventLoop, QSize, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QLabel, QMainWindow

from workbench.gui.screens import resize_within_screen

TITLE = "Correction Workbench"
_LONGEST_WAIT_MS = 500  # a window that starts minimised is never painted


class Frame(QMainWindow):
    _painted = Signal()

    def __init__(self, geometry: str) -> None:
        """`geometry` is how it was left, in hex."""
        super().__init__()
        self.setWindowTitle(TITLE)
        resize_within_screen(self, QSize(1440, 900))
        self.restoreGeometry(QByteArray.fromHex(geometry.encode()))
        waiting = QLabel("Opening your sources…", alignment=Qt.AlignmentFlag.AlignCenter)
        waiting.setProperty("role", "muted")
        self.setCentralWidget(waiting)
        # A window whose first web view comes after it is shown is closed and opened again, to be drawn another way.
        blank = QWebEngineView(waiting)
        blank.hide()
        blank.load(QUrl("about:blank"))

    def appear(self) -> None:
        """Returns once it has been drawn."""
        loop = QEventLoop()
        self._painted.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
        QTimer.singleShot(_LONGEST_WAIT_MS, loop, loop.quit)
        self.show()
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def hold(self, window: QMainWindow) -> None:
        self.setCentralWidget(window)
        self.setWindowTitle(window.windowTitle())
        window.windowTitleChanged.connect(self.setWindowTitle)
        window.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if held := self.centralWidget():
            held.close()
