"""Some rows outlined on their page, with one question: are they wanted?"""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.gui.dialogs.dialog import Dialog
from workbench.gui.viewer.page_view import PageView, row_marks
from workbench.gui.widgets import button, column, frame, label
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.page import Page

WANTED, NOT_WANTED = "Read them", "Leave them out"
LASTING = "Your answer holds for later runs too."
_ZOOM = 0.8


class RowsDialog(Dialog):
    def __init__(
        self, parent: QWidget, page: Page, problem: Problem, question: str, answer: Callable[[bool], object]
    ) -> None:
        """`problem` names the rows in its evidence. `answer` is told whether they are wanted."""
        super().__init__(parent, page.title)
        self.view = PageView("The page with the rows")
        document = page.parse()
        marks = row_marks(problem.elements_in(document))
        self.view.show_page(page, document)
        self.view.setZoomFactor(_ZOOM)
        self.view.hide_overlays(True)
        self.view.mark(marks)
        for mark in marks[:1]:
            self.view.reveal(mark.node)
        shown = frame("card", column(self.view, margin=1))
        self.arrange(
            label(question, "title"),
            label(f"{problem.sentence} {LASTING}", "muted", wrap=True),
            shown,
            verb=WANTED,
            action=lambda: answer(True),
            also=button(NOT_WANTED, lambda: self._submit(lambda: answer(False), closes=True)),
        )
        shown.setMinimumHeight(320)
        shown.setSizePolicy(self.view.sizePolicy())
        self.resize(860, 640)
        self.finished.connect(self.view.dispose)
