"""Pick, on a list page, the links that lead to a source's pages."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from workbench.app.sources.teaching_routes import LinkPicker
from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.theme import field_colour
from workbench.gui.viewer.page_view import Mark, PageView
from workbench.gui.widgets import label, row, tool
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import Route

_KINDS = ("item", "next page")


class FollowDialog(Dialog):
    def __init__(self, parent: QWidget, page: Page, route: Route, collect: Callable[[Route], object]) -> None:
        super().__init__(parent, "Collect pages from a list")
        document = page.parse()
        self._links = LinkPicker(document, route)
        self._collect = collect
        self.view = PageView("List page")
        self.limit = QSpinBox(minimum=1, maximum=10_000, value=route.limit)
        self.found = label()
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.limit.setAccessibleName("Most pages a run")
        texts = ("1. Click one item's link", "2. Click “next page” (optional)")
        self.steps = [tool(text, text, partial(self._step, n), checkable=True) for n, text in enumerate(texts)]
        top = row(*self.steps, self.found, None, label("Most pages a run"), self.limit)
        note = label(
            "Up to ten pages are saved for review now. Each run follows the links again, for all of them.", "muted"
        )
        self.arrange(top, self.view, note, verb="Collect", action=self._finish)
        self.view.show_page(page, document)
        self.view.hide_overlays(True)
        self.view.picked.connect(self._picked)
        self.finished.connect(self.view.dispose)
        self._step(0)
        self.resize(1000, 640)

    def _step(self, number: int) -> None:
        self._current = number
        for place, step in enumerate(self.steps):
            step.setChecked(place == number)
        self.view.set_picking(_KINDS[number], field_colour(number))

    def _picked(self, node: Node) -> None:
        try:
            if self._current == 0:
                self._links.pick_item(node)
            else:
                self._links.pick_next_page(node)
        except WorkbenchError as error:
            self.complain(error)
            return
        self.error.hide()
        marks = []
        for number, links in enumerate(self._links.elements()):
            marks += [Mark(link, "", field_colour(number), _KINDS[number]) for link in links[:300]]
        self.view.mark(marks)
        self.found.setText(self._links.sentence)
        self._step(1)

    def _finish(self) -> None:
        self._collect(self._links.route(self.limit.value()))
