"""What the File and Source menus do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.app.sources import demo, handover
from workbench.app.sources.settings import SourceSettings
from workbench.gui.dialogs.file_choice import choose_target
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.shell.route_actions import RouteActions
from workbench.gui.shell.transfers import Transfers
from workbench.gui.widgets import confirm


class SourceActions(QObject):
    made = Signal(int)  # a source

    def __init__(self, context: Context, window: QWidget, running: Running) -> None:
        super().__init__(window)
        self._context = context
        self._app = context.app
        self._window = window
        self._running = running
        self.transfers = Transfers(context, window)
        self.transfers.imported.connect(self._open)
        self.route = RouteActions(context, window, running)
        running.wants_route.connect(self.route.edit)
        self.demos = {
            "A venue's programme": self.programme_demo,
            "A fund's week": self.holdings_demo,
            "Pages with three faults": self.event_demo,
        }

    @property
    def current(self) -> SourceSettings:
        assert self._context.review is not None
        return self._app.source(self._context.review.source.id)

    def with_source(self, dialog: Callable[[QWidget, Context, SourceSettings], object]) -> Callable[[], object]:
        return lambda: dialog(self._window, self._context, self.current)

    def _open(self, source: int) -> None:
        self.made.emit(source)
        self._context.stored.emit()

    def event_demo(self) -> None:
        self._open(demo.add_event_demo(self._app.store).id)

    def programme_demo(self) -> None:
        work = partial(demo.add_programme_demo, self._app.store)
        self._context.start("Making the demo", work, lambda source: self._open(source.id))

    def holdings_demo(self) -> None:
        work = partial(demo.add_holdings_demo, self._app.store)
        self._context.start("Making the demo", work, lambda source: self._open(source.id))

    def save_records(self) -> None:
        self._running.run_to_file(self.current)

    def add_pages(self, inputs: Sequence[str] = ()) -> None:
        self.route.add_pages(inputs)

    def _confirm(self, text: str, verb: str, action: Callable[[], object]) -> None:
        def act() -> None:
            action()
            self._context.reload()

        confirm(self._window, text, verb, act)

    def remove_page(self) -> None:
        review = self._context.paged
        if review and review.page_id:
            text = f"Remove {review.page.title} and its answers from this source?"
            self._confirm(text, "Remove", partial(review.editing.remove_page, review.page_id))

    def forget_answers(self) -> None:
        review = self._context.paged
        if review and review.page_id:
            text = (
                f"Forget the answers on {review.page.title}? A field that has no value on another page loses its rule."
            )
            self._confirm(text, "Forget", partial(self._forget, [review.page_id], None))

    def forget_field(self) -> None:
        field = self._context.field
        text = f"Forget the answers for {field.name} on every page, and the rule that rests on them?"
        self._confirm(text, "Forget", partial(self._forget, None, field.name))

    def _forget(self, pages: list[int] | None, field: str | None) -> None:
        if review := self._context.review:
            self._context.told.emit(review.editing.forget(pages, field).sentence)

    def forget_accepted(self) -> None:
        text = "Raise again the problems that were accepted for this source?"
        self._confirm(text, "Raise again", self.current.raise_accepted_again)

    def duplicate(self) -> None:
        self._open(handover.duplicate(self._app.store, self.current.source).id)

    def delete(self) -> None:
        current = self.current
        text = f"Delete {current.source.name} with its pages, answers, versions and runs? This cannot be undone."
        self._confirm(text, "Delete", current.delete)

    def export(self) -> None:
        self.transfers.export(self.current)

    def back_up(self) -> None:
        if path := choose_target(self._window, "Back up the store", "workbench backup", {"Store": ".db"}):
            self._context.start(
                "Backing up",
                partial(self._app.back_up, path),
                lambda _: self._context.told.emit(f"Backed up to {path}."),
            )
