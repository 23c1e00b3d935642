"""Free the tables and pages that a review is done with between frames. A long one would stall the window."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import chain

from PySide6.QtCore import QObject, QTimer

from workbench.app.review.open_page import OpenPage
from workbench.gui.shell.context import Context
from workbench.runtime.collector import freeing_steps

_SLICE = 0.005  # seconds
_WAIT_MS = 50
_LONG = 30_000  # elements


class Discarding(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._kept: dict[str, object] = {}
        self._steps: Iterator[None] = iter(())
        self._timer = QTimer(self, interval=_WAIT_MS)
        self._timer.timeout.connect(self._free_some)
        context.opened.connect(self._follow_source)
        context.tabulated.connect(lambda: self.keep("records", context.records))
        context.pages_read.connect(lambda: self.keep("readings", context.saved.readings))

    def _follow_source(self) -> None:
        for side in self._context.sides.both if self._context.sides else ():
            side.discard = self._discard_page

    def keep(self, name: str, thing: object) -> None:
        """Hold on to it until another takes its name, so that whoever drops it first frees nothing."""
        old, self._kept[name] = self._kept.get(name), thing
        if old is not thing:
            self._discard([old])

    def _discard_page(self, shown: OpenPage) -> None:
        if len(shown.elements.nodes) < _LONG:
            shown.document.release()
        else:
            self._discard([*shown.document.hand_over_aids(), shown])

    def _discard(self, things: list[object]) -> None:
        self._steps = chain(self._steps, freeing_steps(things))
        self._timer.start()

    def _free_some(self) -> None:
        """While work is under way, it may still refer to them."""
        is_working = self._context.working
        self._timer.setInterval(_WAIT_MS if is_working else 1)
        if is_working:
            return
        end = time.perf_counter() + _SLICE
        for _ in self._steps:
            if time.perf_counter() > end:
                return
        self._steps = iter(())
        self._timer.stop()
