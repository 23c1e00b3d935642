"""What the window's parts share: the app, the open review and the running job."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.app.application import App
from workbench.app.jobs import Job
from workbench.app.review.review import Review
from workbench.app.review.saved_pages import SavedPages, read_saved_pages
from workbench.gui.shell.worker import Worker
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.schema import Field

_WATCH_MS = 1500


class Context(QObject):
    stored = Signal()  # something in the store changed
    opened = Signal()  # another source or none, or other rules or pages for it
    turned = Signal()  # another page
    edited = Signal()  # the open page's cells changed
    focused = Signal()  # another cell is in hand
    pages_read = Signal()
    busy_changed = Signal()
    stepped = Signal(str, int, int)
    attempted = Signal(object)
    told = Signal(str)
    failed = Signal(str)

    def __init__(self, app: App, parent: QObject) -> None:
        super().__init__(parent)
        self.app = app
        self.review: Review | None = None
        self.saved = SavedPages()
        self._worker: Worker | None = None
        self._page_reader: Worker | None = None
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._notice_others)
        self._watch.start()

    @property
    def busy(self) -> bool:
        return self._worker is not None

    @property
    def paged(self) -> Review | None:
        """The review, if it has a page open."""
        if self.review and self.review.page_id is not None:
            return self.review
        return None

    @property
    def source_id(self) -> int | None:
        if self.review is None:
            return None
        return self.review.source.id

    @property
    def line(self) -> int:
        """With the column, the cell in hand."""
        return self.review.line if self.review else 0

    @property
    def column(self) -> int:
        return self.review.column if self.review else 0

    @property
    def field(self) -> Field:
        assert self.review is not None
        return self.review.field

    def open_source(self, id: int | None, page: int | None = None) -> None:
        if id is None or not self.review or self.review.source.id != id:
            self.review = None
            if id is not None:
                self.review = Review(self.app.store, id, page)
            self.saved = SavedPages()
            self._announce(turned=True)
        elif page is not None:
            self.open_page(page)

    def reload(self, page: int | None = None) -> None:
        """After anything that changed the store."""
        review = self.review
        if review and review.source.id not in self.app.source_ids():
            self.open_source(None)
        elif review:
            shown = review.page_id
            review.reload(page)
            self._announce(turned=review.page_id != shown)
        self.app.changed_elsewhere()  # whatever it was is now shown
        self.stored.emit()

    def _announce(self, turned: bool) -> None:
        self.opened.emit()
        self.changed(turned)
        self._read_pages()

    def changed(self, turned: bool = False) -> None:
        if turned:
            self.turned.emit()
        self.edited.emit()

    def change(self, edit: Callable[[Review], object]) -> None:
        """Do something to the review, which may turn its page."""
        if review := self.paged:
            shown = review.page_id
            edit(review)
            self.changed(turned=review.page_id != shown)

    def open_page(self, id: int) -> None:
        if self.review and self.review.page_id != id:
            self.review.open(id)
            self.review.focus(0, self.column)
            self.changed(turned=True)

    def turn(self, step: int) -> None:
        if review := self.paged:
            self.open_page(review.entries[(review.position + step) % len(review.entries)].id)

    def focus(self, line: int, column: int) -> None:
        if self.review:
            self.review.focus(line, column)
        self.focused.emit()

    def start(
        self,
        text: str,
        work: Callable[[Job], Any],
        done: Callable[[Any], object],
        failed: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        """Run a job, unless one is running. `done` or `failed` is called on the window's thread."""
        if self._worker:
            self.told.emit("Wait for the running job, or cancel it.")
            return
        worker = self._worker = Worker(self, self.app, work)
        worker.stepped.connect(self.stepped)
        worker.attempted.connect(self.attempted)
        self._callbacks = (done, failed)
        worker.finished.connect(self._finish)
        self.busy_changed.emit()
        self.stepped.emit(text, 0, 0)
        worker.start()

    def _finish(self) -> None:
        worker = self._worker
        self._worker = None
        if worker is None:
            return
        worker.deleteLater()
        done, failed = self._callbacks
        self.busy_changed.emit()
        if worker.error is None:
            done(worker.result)
        elif failed:
            failed(worker.error)
        elif isinstance(worker.error, Cancelled):
            self.told.emit(str(worker.error))
        else:
            self.failed.emit(str(worker.error))

    def cancel(self) -> None:
        if self._worker:
            self._worker.job.cancel.set()

    def _read_pages(self) -> None:
        if self._page_reader:
            self._page_reader.job.cancel.set()
        self._page_reader = None
        if review := self.review:
            self._page_reader = Worker(
                self, self.app, partial(read_saved_pages, self.app.store, review.source, review.stored_rules)
            )
            self._page_reader.finished.connect(self._take_pages)
            self._page_reader.start()

    def _take_pages(self) -> None:
        worker = self.sender()
        worker.deleteLater()
        if worker is self._page_reader and self._page_reader:
            self.saved = self._page_reader.result or SavedPages()
            self._page_reader = None
            self.pages_read.emit()

    def _notice_others(self) -> None:
        """A command may be using the same store."""
        if not self.app.changed_elsewhere():
            return
        review = self.review
        if review and not self.busy and review.is_outdated():
            self.reload()
        else:
            self.stored.emit()

    def stop(self) -> None:
        """A thread that is alive at exit aborts the process."""
        self._watch.stop()
        self._worker = self._page_reader = None
        for worker in self.findChildren(Worker):
            worker.job.cancel.set()
            worker.wait()
