"""Run Python's cycle collector from the window's thread alone, and in small steps.

Left to itself it runs on whichever thread allocates. There it may destroy a Qt object, which crashes, and one pass over
a long listing's cells holds the interpreter for half a second.
"""

from __future__ import annotations

import ctypes
import gc
import sys
import time
from collections.abc import Callable
from threading import Thread

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_EVERY_MS = 100
_WORTH_A_PASS = 5_000  # new objects
_TOO_MANY = 20_000  # for one pass between two frames
_REST = 8  # ticks with no work, after which freed memory is handed back
_SLOW_PASS = 0.012  # seconds


class Collecting(QObject):
    def __init__(self, parent: QObject, is_working: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_working = is_working
        self._put_aside = False
        self._rested = _REST
        self._timer = QTimer(self, interval=_EVERY_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.timeout.connect(self._hand_back)
        self._timer.start()
        gc.disable()

    def _collect(self) -> None:
        """What would slow the next pass is put aside, and gone through when nobody is using the window."""
        new = gc.get_count()[0]
        if new > _TOO_MANY or (new > _WORTH_A_PASS and _timed_pass() > _SLOW_PASS):
            gc.freeze()
            self._put_aside = True
        elif self._put_aside and self._is_unwatched():
            self._put_aside = False
            gc.unfreeze()
            gc.collect()
            gc.freeze()

    def note_work(self) -> None:
        self._rested = 0

    def _hand_back(self) -> None:
        """glibc keeps what each thread has freed: a hundred megabytes after some large pages."""
        self._rested = 0 if self._is_working() else self._rested + 1
        if self._rested == _REST and sys.platform == "linux":
            Thread(target=ctypes.CDLL(None).malloc_trim, args=(0,), daemon=True).start()  # or the window stalls

    def _is_unwatched(self) -> bool:
        return QGuiApplication.applicationState() != Qt.ApplicationState.ApplicationActive and not self._is_working()

    def stop(self) -> None:
        self._timer.stop()
        gc.enable()


def _timed_pass() -> float:
    start = time.thread_time()
    gc.collect()
    return time.thread_time() - start
