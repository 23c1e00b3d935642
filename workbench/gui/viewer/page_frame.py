"""A view that shows one side's open page, with the record in hand outlined on it."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSizePolicy

from workbench.app.jobs import Job
from workbench.app.review.finding import outlines
from workbench.app.review.questions import question_in_hand
from workbench.app.review.review import Review
from workbench.gui.shell.context import Context
from workbench.gui.theme import field_colour
from workbench.gui.viewer.page_view import Mark, PageView, row_marks
from workbench.gui.viewer.served import Served
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.outline import in_margin
from workbench.runtime.rules.schema import Field

_MARKS_A_FIELD = 60
_RIVAL_COLOUR = "#b45309"


class PageFrame(QObject):
    served = Signal(bool)  # whether in readable styles

    def __init__(self, context: Context, name: str, side: Callable[[], Review | None]) -> None:
        super().__init__(context)
        self._context = context
        self.side = side
        self._server = context.latest()
        self._readable: bool | None = None  # as the analyst chose it for this source
        self._shown: tuple[int | None, int | None] = (None, None)  # the source and the page
        self._rows: list[int] | None = None
        self._revealed: object = None
        self.view = PageView(name)
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        context.edited.connect(self.refresh)
        context.focused.connect(self.refresh)

    def restyle(self, readable: bool) -> None:
        self._readable = readable
        self._shown = (self._context.source_id, None)
        self.refresh()

    def refresh(self) -> None:
        review = self.side()
        shown = (self._context.source_id, review.page_id if review else None)
        if shown[0] != self._shown[0]:
            self._readable = None
            if self._shown[1] is not None:
                self.view.blank()  # another source's page must not stand beside this one's values
        if shown != self._shown:
            self._shown = shown
            self._load(review)
        if review:
            self._outline(review)

    def _load(self, review: Review | None) -> None:
        self._rows = self._revealed = None
        self._server.drop()
        self.view.expect(None)
        if review is None:
            return
        store, id, readable = review.store, review.shown.id, self._readable
        has_tables = bool(review.document.select(TABLE_TAG))

        def work(job: Job) -> Served:
            return Served(store.pages.load(id, with_resources=True), has_tables, readable)

        self._server.run(work, self._serve)

    def _serve(self, served: Served) -> None:
        self.view.serve(served)
        self.served.emit(served.readable)

    def _outline(self, review: Review) -> None:
        self.view.use_elements(review.shown.elements)
        if self._rows != review.shown.row_elements:
            self._rows = review.shown.row_elements
            self.view.outline_numbered(self._rows)
        self.view.hold_row(review.row_elements(review.lines[review.line]))
        self.view.mark(self.marks(review))
        if self._revealed != (review.row, review.column):
            asked = _asked_rows(review) if self._revealed is None else []  # a page opens at its question
            self._revealed = (review.row, review.column)
            if asked:
                self.view.reveal(asked[0])
            else:
                self._reveal(review)

    def _reveal(self, review: Review) -> None:
        """The page follows the cell in hand. A long page opens at its values."""
        own = [node for node, _ in _places(review, review.field)]
        row = review.row_elements(review.lines[review.line])
        others = [node for field in review.rules.schema.fields for node, _ in _places(review, field)[:1]]
        for node in (*filter(review.is_in_row, own), *row, *own, *others):
            if row or not in_margin(review.document, node):
                self.view.reveal(node)
                return

    def marks(self, review: Review) -> list[Mark]:
        """The rival values of a doubt bear the keys that choose them."""
        sides = self._context.sides
        assert sides is not None
        asked = question_in_hand(review) if review is sides.in_hand else None
        marks = []
        for key, option in enumerate(asked.options if asked else [], 1):
            if option.place:
                marks.append(Mark(*option.place, _RIVAL_COLOUR, str(key), True))
        has_rivals = bool(marks)
        for field in review.rules.schema.fields:
            in_hand = field.id == sides.own.field.id
            if (in_hand and has_rivals) or (field.is_link and review.is_table and not in_hand):
                continue
            tag = ""
            if in_hand or not review.is_table:  # a row has no room for more
                tag = field.name
            for node, text in _places(review, field)[:_MARKS_A_FIELD]:
                marks.append(Mark(node, text, field_colour(self._context.colour_of(field)), tag, in_hand))
                tag = ""  # only the first place has it
        return [*marks, *row_marks(_asked_rows(review))]


def _asked_rows(review: Review) -> list[Node]:
    return [node for problem in review.traced.result.problems for node in problem.elements_in(review.document)]


def _places(review: Review, field: Field) -> list[tuple[Node, str]]:
    return outlines(review.document, field, review.cell(review.line, field))
