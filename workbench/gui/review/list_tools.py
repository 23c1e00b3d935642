"""The one-click changes to what a listing reads."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.app.sources.guessing import ChosenList, choose_list
from workbench.gui.shell.context import Context
from workbench.gui.widgets import button, row


class ListTools(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.another = button(
            "Try another list", self._try_another, "quiet", "Read the next best list of this page", "swap-vertical"
        )
        self.setLayout(row(self.another, spacing=2))
        context.edited.connect(self._refresh)

    def _refresh(self) -> None:
        if review := self._context.paged:
            is_guessed = not (review.key or review.drafts or review.source.approved)
            self.another.setVisible(review.rules.schema.lists_all and is_guessed)

    def _try_another(self) -> None:
        context = self._context

        def done(chosen: ChosenList) -> None:
            context.reload()
            context.told.emit(chosen.sentence)

        if context.review:
            work = partial(choose_list, context.app.store, context.review.source, None)
            context.start("Looking for lists", work, done)
