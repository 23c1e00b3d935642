"""Add pages to the open source, fetch it again, and change or teach its route."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.app.jobs import Job
from workbench.app.sources import catalog, teaching_routes
from workbench.app.sources.catalog import Added
from workbench.app.sources.route_form import first_page
from workbench.app.sources.sessions import session_file
from workbench.app.sources.settings import SourceSettings
from workbench.app.sources.walking import fetch_page
from workbench.gui.dialogs.fetch_dialogs import ask_urls
from workbench.gui.dialogs.file_choice import choose_pages
from workbench.gui.dialogs.follow_dialog import FollowDialog
from workbench.gui.dialogs.link_dialog import LinkDialog
from workbench.gui.dialogs.route_dialog import RouteDialog
from workbench.gui.runs.running import Running
from workbench.gui.shell import browser_actions
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Action
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import Route

_TROUBLES = 10


class RouteActions:
    def __init__(self, context: Context, window: QWidget, running: Running) -> None:
        self._running = running
        self._context = context
        self._window = window

    @property
    def _current(self) -> SourceSettings:
        assert self._context.source_id is not None
        return self._context.app.source(self._context.source_id)

    def _add(self, text: str, work: Callable[[Job], Added]) -> None:
        self._context.start(text, work, self.tell_added)

    def tell_added(self, added: Added) -> None:
        context = self._context
        context.reload(added.first_new_page if context.source_id == added.source.id else None)
        told = "No page is new."
        counts = {"page": added.new, "linked page": added.linked}
        if parts := [counted(count, noun) for noun, count in counts.items() if count]:
            told = f"Added {' and '.join(parts)}."
        context.told.emit(told)
        if troubles := [*added.errors, *added.warnings]:
            context.failed.emit("\n\n".join([told, *troubles[:_TROUBLES]]))

    def _resume(self, added: Added) -> None:
        """A run that was stopped for want of the page is made again, now that there is a new way to it."""
        self.tell_added(added)
        if added.source.quarantine and not added.errors:
            self._running.run_source(added.source.id)

    def render(self) -> None:
        browser_actions.render(self._context, self._current, self._resume)

    def record_steps(self) -> None:
        browser_actions.record_steps(self._context, self._current, self._resume)

    def sign_in(self) -> None:
        browser_actions.sign_in(self._context, self._current, self._resume)

    def sign_out(self) -> None:
        browser_actions.sign_out(self._context, self._current)

    def add_pages(self, inputs: Sequence[str] = (), render: bool = False) -> None:
        current = self._current
        if inputs := inputs or choose_pages(self._window):
            self._add("Reading pages", partial(catalog.add_pages, current.store, current.source, inputs, render=render))

    def add_urls(self) -> None:
        def fetch(urls: list[str], render: bool, listed: bool) -> None:
            if listed:
                pick = partial(self._pick_items, self._current, Route(urls=tuple(urls), render=render))
                self._context.start("Fetching the list", partial(fetch_page, urls[0], render=render), pick)
            else:
                self.add_pages(urls, render)

        ask_urls(self._window, fetch)

    def _pick_items(self, current: SourceSettings, route: Route, page: Page) -> None:
        def collect(picked: Route) -> None:
            self._add("Collecting pages", partial(catalog.collect_pages, current.store, current.source, picked))

        FollowDialog(self._window, page, route, collect).open()

    def fetch_again(self) -> None:
        current = self._current
        self._add("Fetching pages", partial(catalog.fetch_again, current.store, current.source))

    def edit(self) -> None:
        lessons: dict[str, Action] = {
            "Pick the download…": self.pick_file,
            "Pick the next page…": partial(self._pick, "Click “next”, or page 2.", teaching_routes.use_as_next_page),
        }
        lessons |= {"Record steps…": self.record_steps, "Sign in…": self.sign_in}
        if session_file(self._current.store, self._current.source.id):
            lessons["Sign out"] = self.sign_out
        dialog = RouteDialog(self._window, self._context, self._current, lessons)
        dialog.fetched.connect(self.tell_added)
        dialog.open()

    def read_calendar_feed(self) -> None:
        current = self._current
        self._add("Fetching the calendar", partial(teaching_routes.use_calendar_feed, current.store, current.source))

    def pick_file(self) -> None:
        """A source that reads a file has saved no page with its link, so that is fetched."""
        current, advice = self._current, "Click the link to the file."
        if not current.rules.route.file_link:
            self._pick(advice, teaching_routes.use_as_file_link)
            return

        def show(page: Page) -> None:
            follow = partial(teaching_routes.use_as_file_link, current.store, current.source, page)
            LinkDialog(self._window, self._context, page, advice, follow, self._resume).open()

        fetch = partial(teaching_routes.page_with_the_link, current.store, current.source)
        self._context.start("Fetching the page", fetch, show)

    def _pick(self, advice: str, teach: Callable[..., Added]) -> None:
        current = self._current
        first = first_page(current)
        if first is None:
            raise WorkbenchError(f"{current.source.name} has no page to click on. Choose Source › Fetch again first.")
        id, page = first
        follow = partial(teach, current.store, current.source, id)
        LinkDialog(self._window, self._context, page, advice, follow, self.tell_added).open()
