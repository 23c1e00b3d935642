"""The saved page with its outlines, the tools above it and the breadcrumb below."""

from __future__ import annotations

from functools import partial
from itertools import chain

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from workbench.app.review.finding import outlines, prepare_search
from workbench.app.review.review import Review
from workbench.gui.shell.context import Context
from workbench.gui.theme import field_colour
from workbench.gui.viewer.page_view import Mark, PageView
from workbench.gui.viewer.picking import Picking
from workbench.gui.widgets import Action, button, clear, column, holding, label, plain_tip, row, tool
from workbench.learning.reads.names import names_of
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.outline import in_margin
from workbench.runtime.rules.schema import Field

_CRUMBS = 3
_MARKS_A_FIELD = 60
_ZOOM = 0.8  # pages are made for a wider window than this pane
_SIDE_BY_SIDE = 0.6
_HINTS = {
    "list": "Click an item of {}, then press ↑ to take the whole list. Shift+click adds one.",
    "value": "Click the value of {} on the page, or select a part of a text.",
    "add row": "Click in a row that is not outlined.",
    "reject row": "Click in an outlined row that is not a record.",
}


class PagePane(QStackedWidget):
    def __init__(self, context: Context, picking: Picking, add_pages: Action) -> None:
        super().__init__()
        self._context = context
        self._picking = picking
        self.view = PageView("Saved page")
        self._zoom = _ZOOM
        self.old_view: PageView | None = None  # the confirmed snapshot, beside a quarantined page
        self._place = label()
        self._hint = label(role="muted")
        self._crumbs = row(spacing=2)
        for text in (self._place, self._hint):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.pick = tool("Pick", "Pick the value by clicking on the page (Ctrl+K)", picking.toggle, checkable=True)
        self.overlays = tool(
            "Hide overlays", "Hide cookie banners and other overlays", self._hide_overlays, checkable=True
        )
        turns = [
            tool("‹", "Previous page (Alt+Left)", partial(context.turn, -1)),
            tool("›", "Next page (Alt+Right)", partial(context.turn, 1)),
        ]
        top = row(*turns, self._place, self.pick, self.overlays, margin=5)
        bottom = row(self._crumbs, self._hint, margin=3)
        top.setStretch(2, 1)
        bottom.setStretch(1, 1)
        foot = holding(bottom)
        foot.setFixedHeight(self.pick.sizeHint().height() + 8)
        self._captions = [label(role="heading"), label(" Now", "heading")]
        self._old = holding(column(self._captions[0], spacing=2))
        self._views = QSplitter()
        self._views.addWidget(self._old)
        self._views.addWidget(holding(column(self._captions[1], self.view, spacing=2)))
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        layout = column(top, self._views, foot, spacing=0)
        layout.setStretch(1, 1)
        self.addWidget(holding(layout))
        self.addWidget(_no_pages(add_pages))
        self.view.picked.connect(picking.clicked)
        self.view.keyed.connect(picking.key)
        self.view.ready.connect(self._seen)
        context.turned.connect(self._load)
        context.opened.connect(self._describe)
        context.edited.connect(self._outline)
        context.focused.connect(self._follow)
        picking.changed.connect(self._show_picking)

    def zoom(self, by: float) -> None:
        self._zoom = min(2.0, max(0.4, self.view.zoomFactor() + by))
        self.view.setZoomFactor(self._zoom)

    def _hide_overlays(self) -> None:
        self.view.hide_overlays(self.overlays.isChecked())

    def _load(self) -> None:
        if review := self._context.paged:
            self.view.show_page(review.page, review.document)
            self._rows: object = None
            self._reveal_values(review)
        self._describe()

    def _reveal_values(self, review: Review) -> None:
        """A long page opens at its values."""
        if not review.lines:
            return
        for field in review.rules.schema.fields:
            for node, _ in _places(review, 0, field):
                if not in_margin(review.document, node):
                    self.view.reveal(node)
                    return

    def _describe(self) -> None:
        review = self._context.paged
        self.setCurrentIndex(0 if review else 1)
        if review:
            number = review.position + 1
            self._place.setText(f"Page {number} of {len(review.entries)}:  {review.page.title}")
            self._place.setToolTip(
                plain_tip(review.page.url or "This page's address is not known, so its links stay relative.")
            )
            self._show_snapshot(review)

    def _show_snapshot(self, review: Review) -> None:
        old = review.confirmed_snapshot()
        self._old.setVisible(bool(old))
        self._captions[1].setVisible(bool(old))
        self.view.setZoomFactor(_SIDE_BY_SIDE if old else self._zoom)
        if old:
            if self.old_view is None:
                self.old_view = PageView("The page as it was confirmed")
                self.old_view.setSizePolicy(self.view.sizePolicy())
                self._old.layout().addWidget(self.old_view)  # type: ignore[union-attr]
            self._captions[0].setText(" As it was confirmed")
            self.old_view.show_page(old, old.parse())
            self.old_view.setZoomFactor(_SIDE_BY_SIDE)
            self._views.setSizes([1000, 1000])

    def _seen(self) -> None:
        if (review := self._context.paged) and self.isVisible():
            review.mark_seen()
            # so that the first key is as quick as the next
            QTimer.singleShot(150, self, partial(prepare_search, review.document))

    def showEvent(self, event: QShowEvent) -> None:
        if self.view.is_ready:
            self._seen()

    def _outline(self) -> None:
        review = self._context.paged
        if review is None:
            return
        self.view.mark(_marks(review))
        rows = [line.row for line in review.lines]
        if self._rows != (id(review.traced), rows):
            self._rows = (id(review.traced), rows)
            self.view.outline_rows(list(chain.from_iterable(map(review.row_elements, review.lines))))

    def _follow(self) -> None:
        self._outline()
        self._show_picking(take_focus=False)
        review = self._context.paged
        # While picking, the page stays where it is: the old anchor is not what the analyst is looking for.
        if review and review.lines and self._picking.mode == "off":
            nodes = [node for node, _ in _places(review, review.line, review.field)]
            nodes += review.row_elements(review.lines[review.line])
            if nodes:
                self.view.reveal(nodes[0])

    def _show_picking(self, take_focus: bool = True) -> None:
        picker = self._picking.picker
        review = self._context.paged
        self.pick.setChecked(picker.mode == "value")
        clear(self._crumbs)
        if review is None or picker.mode == "off":
            self._hint.clear()
            self.view.set_picking(None)
            return
        name = review.field.name if picker.mode == "value" else picker.mode
        self.view.set_picking(name, field_colour(review.column))
        if picker.trail:
            self._hint.setText("↑ ↓ widen or narrow. Shift+click adds.")
        elif picker.mode == "value" and review.field.many:
            self._hint.setText(_HINTS["list"].format(name))
        else:
            self._hint.setText(_HINTS[picker.mode].format(name))
        first = max(0, picker.level - _CRUMBS + 2)
        for level in reversed(range(len(picker.trail))[first : first + _CRUMBS]):
            self._add_crumb(review, level)
        if take_focus:
            self.view.setFocus()

    def _add_crumb(self, review: Review, level: int) -> None:
        picker = self._picking.picker
        css = next(css for _, css in names_of(review.document, picker.trail[level]) if "[" not in css)
        text = css
        if len(css) >= 18:
            text = f"{css[:5]}…{css[-11:]}"
        crumb = tool(text, f"Take the text of {css}", partial(self._picking.go_to, level), checkable=True)
        crumb.setChecked(level == picker.level)
        self._crumbs.addWidget(crumb)

    def dispose(self) -> None:
        for view in filter(None, (self.view, self.old_view)):
            view.dispose()


def _marks(review: Review) -> list[Mark]:
    if not review.lines:
        return []
    marks = []
    for place, field in enumerate(review.rules.schema.fields):
        in_hand = place == review.column
        tag = ""
        if in_hand or not review.is_table:  # a row has no room for more
            tag = field.name
        for node, text in _places(review, review.line, field)[:_MARKS_A_FIELD]:
            marks.append(Mark(node, text, field_colour(place), tag, in_hand))
            tag = ""  # only the first place has it
    return marks


def _places(review: Review, line: int, field: Field) -> list[tuple[Node, str]]:
    return outlines(review.document, field, review.cell(line, field))


def _no_pages(add_pages: Action) -> QWidget:
    hint = label(
        "This source has no pages yet.\nSave a few of the site's pages from your browser, and drop them here.",
        "muted",
        wrap=True,
    )
    hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return holding(column(None, hint, row(None, button("Add pages…", add_pages, "primary"), None), None, margin=20))
