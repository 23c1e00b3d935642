"""The one-click changes to what a listing reads."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.app.review.review import Review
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
        self.setLayout(row(self.another, self.follow, self.beside, spacing=2))
        self._texts = {tool: tool.text() for tool in (self.another, self.follow, self.beside)}
        for tool, text in self._texts.items():
            tool.setAccessibleName(text)
            tool.setToolTip(plain_tip(text) + tool.toolTip())
        context.edited.connect(self._refresh)
        context.tabulated.connect(self._refresh)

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
        if review := self._context.review:
            self._context.start(text, partial(lesson, review.store, review.source, *given), self._tell_added)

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
