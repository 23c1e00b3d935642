"""Run Python's cycle collector from the window's thread alone, and in small steps.

Left to itself it runs on whichever thread allocates. There it may destroy a Qt object, which crashes, and one pass over
a long listing's cells holds the interpreter for half a second.
"""

from __future__ import annotations

import gc
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_EVERY_MS = 100
_WORTH_A_PASS = 2_000  # new objects
_TOO_MANY = 60_000  # for one pass between two frames
_OLD_EVERY = 20  # passes


class Collecting(QObject):
    def __init__(self, parent: QObject, is_working: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_working = is_working
        self._passes = 0
        self._put_aside = False
        self._timer = QTimer(self, interval=_EVERY_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()
        gc.disable()

    def _collect(self) -> None:
        new = gc.get_count()[0]
        if new > _TOO_MANY:
            gc.freeze()
            self._put_aside = True
        elif new > _WORTH_A_PASS:
            self._passes += 1
            gc.collect(2 if self._passes % _OLD_EVERY == 0 else 0)
        elif self._put_aside and self._is_unwatched():
            self._put_aside = False
            gc.unfreeze()
            gc.collect()
            gc.freeze()

    def _is_unwatched(self) -> bool:
        return QGuiApplication.applicationState() != Qt.ApplicationState.ApplicationActive and not self._is_working()

    def stop(self) -> None:
        self._timer.stop()
        gc.enable()
