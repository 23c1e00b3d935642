"""The one-click changes to what a listing reads."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.app.jobs import Job
from workbench.app.review.edits import commit
from workbench.app.review.review import Review
from workbench.app.review.saved_pages import newer_page, take_in
from workbench.app.sources import teaching_routes
from workbench.app.sources.catalog import Added
from workbench.app.sources.guessing import ChosenList, choose_list
from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, plain_tip, row
from workbench.learning.examples import Anchor
from workbench.runtime.documents.document import Node


class ListTools(QWidget):
    def __init__(self, context: Context, tell_added: Callable[[Added], object]) -> None:
        super().__init__()
        self._context = context
        self._tell_added = tell_added
        self.another = button(
            "Try another list", self._try_another, "quiet", "Read the next best list of this page", "swap-vertical"
        )
        tip = "Take more of each record from the page that its row links to"
        self.follow = button("Also read each linked page", self._follow, "quiet", tip, "link-variant")
        self.beside = button("Linked page", self.update, "quiet", "Show the row's linked page", "view-split-vertical")
        self.beside.setCheckable(True)
        self.beside.setChecked(True)
        tip = "This page is older than the last run. Open the one that the run read."
        self.newest = button("Show the newest page", self._show_newest, "link", tip, "update")
        self._newer: int | None = None
        self._finder = context.latest()
        self.newest.hide()
        self.setLayout(row(self.newest, self.another, self.follow, self.beside, spacing=2))
        self._texts = {tool: tool.text() for tool in (self.newest, self.another, self.follow, self.beside)}
        for tool, text in self._texts.items():
            tool.setAccessibleName(text)
            tool.setToolTip(plain_tip(text) + tool.toolTip())
        context.edited.connect(self._refresh)
        context.tabulated.connect(self._refresh)
        context.turned.connect(self._look_for_newer)
        context.stored.connect(self._look_for_newer)

    def _look_for_newer(self) -> None:
        review = self._context.paged
        if review and review.source.approved:
            look = partial(newer_page, review.store, review.source, review.shown.id)
            self._finder.run(lambda job: look(), self._offer_newer, lambda error: self._offer_newer(None))
        else:
            self._finder.drop()
            self._offer_newer(None)

    def _offer_newer(self, page: int | None) -> None:
        self._newer = page
        self.newest.setVisible(page is not None)

    def _show_newest(self) -> None:
        if self._newer is not None:
            take_in(self._context.app.store, self._newer)
            self._context.reload(self._newer)

    def spell_out(self, spelled: bool) -> None:
        """In a narrow window there is room for the icons alone."""
        for tool, text in self._texts.items():
            tool.setText(text if spelled else "")

    def _refresh(self) -> None:
        if review := self._context.paged:
            schema = review.rules.schema
            is_guessed = all(review.editing.answers(entry.id).is_empty for entry in review.entries)
            has_links = any(field.type == "url" and not field.many for field in self._context.records.fields)
            self.another.setVisible(schema.lists_all and is_guessed)
            self.follow.setVisible(schema.lists_all and has_links and schema.followed is None)
            self.beside.setVisible(schema.followed is not None)

    def _try_another(self) -> None:
        context = self._context

        def done(chosen: ChosenList) -> None:
            context.reload()
            context.told.emit(chosen.sentence)

        if context.review:
            work = partial(choose_list, context.app.store, context.review.source, None)
            context.start("Looking for lists", work, done)

    def _teach(self, text: str, lesson: Callable[..., Added], *given: object) -> None:
        """Fetch pages. An edit that corrects links is kept as a draft first, or the old ones would be fetched."""
        review = self._context.review
        if review is None:
            return
        store, source, preview = review.store, review.source, review.editing.passed
        links = {field.name for field in review.rules.schema.fields if field.type == "url"}

        def work(job: Job) -> Added:
            if preview and any(change.field in links for change in preview.changes):
                commit(store, preview)
            return lesson(store, store.sources.get(source.id), *given, job)

        self._context.start(text, work, self._tell_added)

    def _follow(self) -> None:
        self._teach("Fetching linked pages", teaching_routes.follow_links)

    def stop_following(self) -> None:
        if review := self._context.review:
            teaching_routes.stop_following(review.store, review.source)
            self._context.reload()

    def fetch_link(self) -> None:
        if self._context.sides:
            self._teach("Fetching the linked page", teaching_routes.fetch_linked_page, self._context.sides.link)

    def use_as_next_page(self, review: Review, node: Node) -> None:
        clicked = Anchor.at(review.document, node)
        self._teach("Fetching the next pages", teaching_routes.use_as_next_page, review.page_id, clicked)

    def use_as_file(self, review: Review, node: Node) -> None:
        clicked = Anchor.at(review.document, node)
        self._teach("Fetching the file", teaching_routes.use_as_file_link, review.page_id, clicked)
