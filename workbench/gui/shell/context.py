"""What the window's parts share: the app, the open review and the running job."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.app.application import App
from workbench.app.jobs import Job
from workbench.app.review.editing import Editing
from workbench.app.review.open_page import OpenPage
from workbench.app.review.records import Records
from workbench.app.review.review import Opening, Review
from workbench.app.review.saved_pages import SavedPages, read_saved_pages, survey
from workbench.app.review.sides import Sides
from workbench.app.review.versions import StoredChange, undoably
from workbench.gui.shell.collecting import Collecting
from workbench.gui.shell.latest import Latest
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
    leaving = Signal()  # the cell in hand is about to be left, so what is being typed there must be taken
    pages_read = Signal()
    tabulated = Signal()  # other records
    busy_changed = Signal()
    stepped = Signal(str, int, int)
    told = Signal(str)
    failed = Signal(str)
    wants_cell = Signal(int, object, int, str)  # a source, its page or None, a row and a field's name, to be corrected

    def __init__(self, app: App, parent: QObject) -> None:
        super().__init__(parent)
        self.app = app
        self.sides: Sides | None = None
        self.saved = SavedPages()
        self._job = self.latest()  # the one that the analyst started, and waits for
        self._job.stepped.connect(self.stepped)
        self.records = Records()
        self._colours: dict[int | None, list[str]] = {}  # by source, the ids of all the fields that it has shown
        self.moved = False  # whether a cell was chosen since the source was opened
        self._openers = [self.latest(), self.latest()]  # of the source's own pages, and of linked ones
        self._page_reader = self.latest()
        self._collecting = Collecting(self, lambda: self.working)
        self.edited.connect(self._collecting.note_work)
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._notice_others)
        self._watch.start()

    @property
    def busy(self) -> bool:
        return self._job.active

    @property
    def working(self) -> bool:
        """Return whether anything is under way, be it a job or the work behind what is shown."""
        return any(latest.active for latest in self.findChildren(Latest))

    def latest(self) -> Latest:
        made = Latest(self, self.app)
        made.failed.connect(self.told)
        return made

    @property
    def editing(self) -> Editing | None:
        return self.sides.editing if self.sides else None

    @property
    def review(self) -> Review | None:
        return self.sides.own if self.sides else None

    @property
    def beside(self) -> Review | None:
        """Return the review of the row's linked page, if that is open."""
        return self.sides.beside if self.sides else None

    @property
    def paged(self) -> Review | None:
        """Return the review, if it has a page open."""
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
        """Return the number of the line in hand."""
        return self.review.line if self.review else 0

    @property
    def column(self) -> int:
        return self.review.column if self.review else 0

    @property
    def field(self) -> Field:
        assert self.review is not None
        return self.review.field

    def colour_of(self, field: Field) -> int:
        """Return the number of a field's colour, which stays the same when another field is removed."""
        ids = self._colours.setdefault(self.source_id, [])
        for known in (*(self.review.stored_rules.schema.fields if self.review else ()), field):
            if known.id not in ids:
                ids.append(known.id)
        return ids.index(field.id)

    def open_source(self, id: int | None, page: int | None = None) -> None:
        if id is None or not self.review or self.review.source.id != id:
            self.leaving.emit()
            for opener in self._openers:
                opener.drop()
            self.sides = None
            self.saved = SavedPages()
            self.records = Records()
            self.moved = page is not None
            if id is not None:
                self.sides = Sides(self.app.store, id, page, self._open_later)
            self._announce(turned=True)
            self.tabulated.emit()
        elif page is not None:
            self.open_page(page)

    def _open_later(self, side: Review, opening: Opening) -> None:
        opener = self._openers[side.store.is_linked]
        opener.run(opening, partial(self._take_page, side), lambda error: self.failed.emit(str(error)))

    def _take_page(self, side: Review, opened: OpenPage) -> None:
        turns = side is self.review and opened.id != side.page_id
        if turns:
            self.leaving.emit()
        side.take(opened)
        self.changed(turns)

    def reload(self, page: int | None = None, stored: StoredChange | None = None) -> None:
        """Catch up with a change to the store. `stored` is that change, if it can be undone."""
        review = self.review
        if review and review.source.id not in self.app.source_ids():
            self.sides = None
            self.open_source(None)
        elif review and self.sides:
            shown = review.page_id
            self.sides.reload(page, stored)
            self._announce(turned=review.page_id != shown)
        self.app.changed_elsewhere()  # whatever it was is now shown
        self.stored.emit()

    def _announce(self, turned: bool) -> None:
        self.opened.emit()
        self.changed(turned)
        self._read_pages()

    def changed(self, turned: bool = False) -> None:
        if self.sides:
            self.sides.follow()
        if turned:
            self.turned.emit()
        self.edited.emit()

    def change_sides(self, edit: Callable[[Sides], object]) -> None:
        self.leaving.emit()
        if self.sides and self.paged:
            self.moved = True
            edit(self.sides)
            self.changed()

    def change(self, edit: Callable[[Review], object]) -> None:
        """Do something to the open page."""
        self.change_sides(lambda sides: edit(sides.own))

    def change_value(self, edit: Callable[[Review], object]) -> None:
        """Do something to the side that has the value in hand."""
        self.change_sides(lambda sides: edit(sides.in_hand))

    def store(self, text: str, change: Callable[[], str], then: Callable[[], object] = lambda: None) -> None:
        """Run a job that changes the open source in a way that Undo takes back. `change` says what it did."""
        review = self.review

        def done(stored: StoredChange) -> None:
            if review is self.review:
                self.reload(stored=stored)
                then()
            else:
                self.reload()
            self.told.emit(stored.sentence)

        if review:
            source = review.source
            self.start(text, lambda job: undoably(self.app.store, source, change), done)

    def undo(self) -> None:
        self.leaving.emit()
        review = self.review
        if review is None or (stored := review.editing.last_stored) is None:
            self.change_sides(Sides.undo)
            return

        def done(sentence: str) -> None:
            self.reload(stored=stored if review is self.review else None)
            self.told.emit(sentence)

        self.start("Taking back", lambda job: stored.take_back(self.app.store), done)

    def open_page(self, id: int) -> None:
        self.go(id, None, self.column)

    def go(self, page: int, row: int | None, column: int) -> None:
        """Take up a cell of any page. Another page opens a moment later."""
        self.leaving.emit()
        if sides := self.sides:
            self.moved = True
            sides.own.focus(sides.own.line, column)
            if not sides.ask_for(page):
                sides.own.open(page, row)
            if not sides.own.is_opening:
                self._follow_focus()

    def turn(self, step: int) -> None:
        if review := self.paged:
            self.open_page(review.entries[(review.position + step) % len(review.entries)].id)

    def focus(self, line: int, column: int) -> None:
        self.leaving.emit()
        if self.review:
            self.moved = True
            self.review.focus(line, column)
        self._follow_focus()

    def _follow_focus(self) -> None:
        if self.sides:
            self.sides.follow()
        self.focused.emit()

    def start(
        self,
        text: str,
        work: Callable[[Job], Any],
        done: Callable[[Any], object],
        failed: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        """Run a job, unless one is running. `done` or `failed` is called on the window's thread."""
        if self.busy:
            self.told.emit("Wait for the running job, or cancel it.")
            return
        self._job.run(work, partial(self._finish, done), partial(self._finish, failed or self._tell_error))
        self.busy_changed.emit()
        self.stepped.emit(text, 0, 0)

    def _finish(self, take: Callable[[Any], object], outcome: object) -> None:
        self.busy_changed.emit()
        take(outcome)

    def _tell_error(self, error: WorkbenchError) -> None:
        (self.told if isinstance(error, Cancelled) else self.failed).emit(str(error))

    def cancel(self) -> None:
        self._job.cancel()

    def _read_pages(self) -> None:
        self._page_reader.drop()
        if review := self.review:
            work = partial(read_saved_pages, review.store, review.source, review.stored_rules)
            self._page_reader.run(work, partial(self._take_readings, review))

    def _take_readings(self, review: Review, saved: SavedPages) -> None:
        self._take_pages(replace(self.saved, rules=saved.rules, readings=saved.readings))
        self._page_reader.run(partial(survey, review.store, saved), self._take_pages)

    def _take_pages(self, saved: SavedPages) -> None:
        self.saved = saved
        self.pages_read.emit()

    def _notice_others(self) -> None:
        """Catch up with a command that has used the same store."""
        if not self.app.changed_elsewhere():
            return
        if self.editing and not self.busy and self.editing.is_outdated():
            self.reload()
        else:
            self.stored.emit()

    def stop(self) -> None:
        """End all work and wait for it, since a thread that is alive at exit aborts the process."""
        self.leaving.emit()
        self._watch.stop()
        for latest in self.findChildren(Latest):
            latest.stop()
        for worker in self.findChildren(Worker):
            worker.job.cancel.set()
            worker.wait()
        self._collecting.stop()
