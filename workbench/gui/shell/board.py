"""The line of each source, kept fresh off the window's thread, and the filter that the side bar sets."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.app.jobs import Job
from workbench.app.runs.source_lines import Filter, Line, read_lines
from workbench.gui.shell.context import Context


class Board(QObject):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.lines: list[Line] = []
        self.filter = Filter()
        self._context = context
        self._is_outdated = False
        self._loader = context.latest()
        context.stored.connect(self.refresh)
        context.busy_changed.connect(self.refresh)
        self.refresh()

    @property
    def admitted(self) -> list[Line]:
        return list(filter(self.filter.admits, self.lines))

    def set_filter(self, wanted: Filter) -> None:
        if wanted != self.filter:
            self.filter = wanted
            self.changed.emit()

    def refresh(self) -> None:
        """A reading that has begun is finished first, or a busy store would never be shown."""
        self._is_outdated = self._loader.active
        if not self._is_outdated:
            self._loader.run(partial(self._read, self.lines), self._take)

    def _read(self, known: list[Line], job: Job) -> list[Line]:
        """A line that has not changed stays the same object, which the views then need not compare."""
        earlier = {line.id: line for line in known}
        return [
            earlier[line.id] if earlier.get(line.id) == line else line
            for line in read_lines(self._context.app.store, job)
        ]

    def _take(self, lines: list[Line]) -> None:
        if lines != self.lines:
            self.lines = lines
            self.changed.emit()
        if self._is_outdated:
            self.refresh()
