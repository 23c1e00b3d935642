"""Click one link on a page."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.app.jobs import Job
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.shell.context import Context
from workbench.gui.theme import field_colour
from workbench.gui.viewer.page_view import PageView
from workbench.gui.widgets import column, frame, label
from workbench.learning.examples import Anchor
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.page import Page


class LinkDialog(Dialog):
    """The click is tried at once. If it leads nowhere, the dialog says why and stays open."""

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        page: Page,
        advice: str,
        follow: Callable[[Anchor, Job], Any],
        done: Callable[[Any], object],
    ) -> None:
        super().__init__(parent, "Pick a link")
        self._context = context
        self._document = page.parse()
        self._follow = follow
        self._done = done
        self.view = PageView("The page")
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.arrange(label(advice, "subtitle"), frame("card", column(self.view, margin=1)))
        self.view.show_page(page, self._document)
        self.view.hide_overlays(True)
        self.view.set_picking("link", field_colour(0))
        self.view.picked.connect(self._try)
        self.finished.connect(self.view.dispose)
        self.resize(1000, 640)

    def _try(self, node: Node) -> None:
        anchor = Anchor.at(self._document, node)
        self.start(
            self._context, "Following the link", lambda job: self._follow(anchor, job), self._finish, reloads=True
        )

    def _finish(self, result: object) -> None:
        self.accept()
        self._done(result)
