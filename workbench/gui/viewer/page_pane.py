"""The saved page with its outlines, and the tools above it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedWidget, QWidget

from workbench.app.jobs import Job
from workbench.app.review.finding import outlines
from workbench.app.review.questions import question_in_hand
from workbench.app.review.review import Review
from workbench.gui.shell.context import Context
from workbench.gui.theme import field_colour
from workbench.gui.viewer.page_view import Mark, PageView
from workbench.gui.viewer.served import Served
from workbench.gui.widgets import (
    Action,
    button,
    column,
    empty_state,
    frame,
    holding,
    icon_button,
    label,
    plain_tip,
    row,
)
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.documents.outline import in_margin
from workbench.runtime.documents.text import shortened
from workbench.runtime.rules.schema import Field

_MARKS_A_FIELD = 60
_ZOOM = 0.8  # pages are made for a wider window than this pane
_RIVAL_COLOUR = "#b45309"


class PagePane(QStackedWidget):
    def __init__(self, context: Context, add_pages: Action, tools: QWidget) -> None:
        super().__init__()
        self._context = context
        self._server = context.latest()
        self._readable: bool | None = None  # as the analyst chose it for this source
        self._source: int | None = None
        self._rows: list[int] | None = None
        self._revealed: object = None
        self.view = PageView("Saved page")
        self.view.setZoomFactor(_ZOOM)
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.pages = QComboBox(minimumContentsLength=12, maxVisibleItems=20)
        self.pages.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.pages.setAccessibleName("Page")
        self.pages.activated.connect(self._choose)
        self._names: list[str] = []
        self._count = label(role="muted")
        self._turns = [
            icon_button("chevron-left", "Previous page (Alt+Left)", partial(context.turn, -1)),
            icon_button("chevron-right", "Next page (Alt+Right)", partial(context.turn, 1)),
        ]
        self.readable = icon_button("text-box-outline", "Readable: plain styles (Ctrl+Shift+R)", self._restyle, True)
        self.overlays = icon_button(
            "cookie-off-outline", "Hide cookie banners and overlays (Ctrl+Shift+H)", self._hide_overlays, True
        )
        top = row(*self._turns, self.pages, self._count, tools, self.readable, self.overlays, margin=4, spacing=4)
        top.setStretch(2, 1)
        line = frame("rule", row())
        line.setFixedHeight(1)
        self.addWidget(holding(column(top, line, self.view, spacing=0)))
        advice = "Save a few of the site's pages from your browser, and drop them here."
        self.addWidget(
            empty_state("file-plus-outline", "No pages yet", advice, button("Add pages…", add_pages, "primary"))
        )
        self.addWidget(empty_state("timer-sand", "Opening the page…", ""))
        context.turned.connect(self._load)
        context.opened.connect(self._describe)
        context.pages_read.connect(self._describe)
        context.edited.connect(self._outline)
        context.focused.connect(self._outline)

    def zoom(self, by: float) -> None:
        self.view.setZoomFactor(min(2.0, max(0.4, self.view.zoomFactor() + by)))

    def _hide_overlays(self) -> None:
        self.view.hide_overlays(self.overlays.isChecked())

    def _restyle(self) -> None:
        self._readable = self.readable.isChecked()
        self._load()
        self._outline()

    def _choose(self, position: int) -> None:
        if review := self._context.review:
            self._context.open_page(review.entries[position].id)

    def _load(self) -> None:
        if self._context.source_id != self._source:
            self._source = self._context.source_id
            self._readable = None
        self._rows = self._revealed = None
        self._server.drop()
        self.view.expect(None)
        if review := self._context.paged:
            self.view.use_elements(review.shown.elements)
            store, id, readable = review.store, review.shown.id, self._readable
            has_tables = bool(review.document.select(TABLE_TAG))

            def work(job: Job) -> Served:
                return Served(store.pages.load(id, with_resources=True), has_tables, readable)

            self._server.run(work, self._serve)
        self._describe()

    def _serve(self, served: Served) -> None:
        self.readable.setChecked(served.readable)
        self.view.serve(served)

    def _describe(self) -> None:
        review = self._context.review
        if review is None or review.page_id is None:
            self.setCurrentIndex(2 if review and review.entries else 1)
            return
        self.setCurrentIndex(0)
        titles = self._context.saved.titles
        names = [shortened(titles.get(entry.id, entry.name), 120) for entry in review.entries]
        if names != self._names:
            self._names = names
            self.pages.clear()
            self.pages.addItems(names)
        self.pages.setCurrentIndex(review.position)
        self.pages.setToolTip(
            plain_tip(review.page.url or "This page's address is not known, so its links stay relative.")
        )
        self._count.setText(f" {review.position + 1:,} of {len(names):,} ")
        for widget in (*self._turns, self._count):
            widget.setVisible(len(names) > 1)

    def _outline(self) -> None:
        review = self._context.paged
        if review is None:
            return
        self.view.use_elements(review.shown.elements)
        if self._rows != review.shown.row_elements:
            self._rows = review.shown.row_elements
            self.view.outline_numbered(self._rows)
        self.view.hold_row(review.row_elements(review.lines[review.line]))
        self.view.mark(page_marks(review))
        if self._revealed != (review.row, review.column):
            self._revealed = (review.row, review.column)
            self._reveal(review)

    def _reveal(self, review: Review) -> None:
        """The page follows the cell in hand. A long page opens at its values."""
        own = [node for node, _ in _places(review, review.field)]
        row = review.row_elements(review.lines[review.line])
        inside = [node for node in own if any(review.document.holds(member, node) for member in row)]
        others = [node for field in review.rules.schema.fields for node, _ in _places(review, field)[:1]]
        for node in (*inside, *row, *own, *others):
            if self._context.moved or not in_margin(review.document, node):
                self.view.reveal(node)
                return

    def dispose(self) -> None:
        self.view.dispose()


def page_marks(review: Review) -> list[Mark]:
    """The rival values of a doubt bear the keys that choose them."""
    asked = question_in_hand(review)
    marks = []
    for key, option in enumerate(asked.options if asked else [], 1):
        if option.place:
            marks.append(Mark(*option.place, _RIVAL_COLOUR, str(key), True))
    has_rivals = bool(marks)
    for place, field in enumerate(review.rules.schema.fields):
        in_hand = field == review.field
        if (in_hand and has_rivals) or (field.is_link and review.is_table and not in_hand):
            continue
        tag = ""
        if in_hand or not review.is_table:  # a row has no room for more
            tag = field.name
        for node, text in _places(review, field)[:_MARKS_A_FIELD]:
            marks.append(Mark(node, text, field_colour(place), tag, in_hand))
            tag = ""  # only the first place has it
    return marks


def _places(review: Review, field: Field) -> list[tuple[Node, str]]:
    return outlines(review.document, field, review.cell(review.line, field))
