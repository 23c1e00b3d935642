"""The saved page, the row's linked page beside it, and the tools above them."""

from __future__ import annotations

from datetime import datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QSplitter, QStackedWidget

from workbench.app.review.review import Review
from workbench.gui.review.list_tools import ListTools
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_frame import PageFrame
from workbench.gui.viewer.page_view import PageView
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

_ZOOM = 0.8  # pages are made for a wider window than this pane
_NARROWEST = 400
_ROOM_FOR_WORDS = 720
_SIDE_BY_SIDE = 0.85  # of that


class PagePane(QStackedWidget):
    frame_added = Signal(object)

    def __init__(self, context: Context, add_pages: Action, tools: ListTools) -> None:
        super().__init__()
        self._context = context
        self._tools = tools
        self._zoom = _ZOOM
        self._names: list[str] = []
        self.frame = PageFrame(context, "Saved page", lambda: context.paged)
        self.view = self.frame.view
        self.linked: PageFrame | None = None  # made when it is first needed, since a view takes much memory
        self._beside = QStackedWidget()
        fetch = button("Fetch it", tools.fetch_link, tip="Save this row's linked page, to check it or to teach on it")
        advice = "Runs read every linked page. The first ten are saved to look at."
        self._beside.addWidget(empty_state("link-variant", "This row's page is not saved", advice, fetch))
        self._beside.addWidget(empty_state("link-variant-off", "This row has no link", "It ships with its own values."))
        self._beside.hide()
        self._views = QSplitter(childrenCollapsible=False, handleWidth=3)
        self._views.addWidget(self.view)
        self._views.addWidget(self._beside)
        line = frame("rule", row())
        line.setFixedHeight(1)
        layout = column(self._tool_bar(), line, self._views, spacing=0)
        layout.setStretch(2, 1)
        self.addWidget(holding(layout))
        advice = "Save a few of the site's pages from your browser, and drop them here."
        self.addWidget(
            empty_state("file-plus-outline", "No pages yet", advice, button("Add pages…", add_pages, "primary"))
        )
        self.addWidget(empty_state("timer-sand", "Opening the page…", ""))
        self.setMinimumWidth(_NARROWEST)
        self.zoom(0)
        self.frame.served.connect(self.readable.setChecked)
        for signal in (context.turned, context.opened, context.pages_read):
            signal.connect(self._describe)
        for signal in (context.edited, context.focused, tools.beside.clicked):
            signal.connect(self._show_linked)

    def _tool_bar(self) -> QBoxLayout:
        self.pages = QComboBox(minimumContentsLength=8, maxVisibleItems=20)
        self.pages.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.pages.setAccessibleName("Page")
        self.pages.activated.connect(self._choose)
        self._count = label(role="muted")
        self._turns = [
            icon_button("chevron-left", "Previous page (Alt+Left)", partial(self._context.turn, -1)),
            icon_button("chevron-right", "Next page (Alt+Right)", partial(self._context.turn, 1)),
        ]
        self.readable = icon_button("text-box-outline", "Readable: plain styles (Ctrl+Shift+R)", self._restyle, True)
        self.overlays = icon_button(
            "cookie-off-outline", "Hide cookie banners and overlays (Ctrl+Shift+H)", self._hide_overlays, True
        )
        bar = row(*self._turns, self.pages, self._count, self._tools, self.readable, self.overlays, margin=4, spacing=4)
        bar.setStretch(2, 1)
        return bar

    @property
    def frames(self) -> list[PageFrame]:
        return [known for known in (self.frame, self.linked) if known]

    def view_of(self, side: Review) -> PageView:
        return next((frame.view for frame in self.frames if frame.side() is side), self.view)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._tools.spell_out(self.width() >= _ROOM_FOR_WORDS)

    def zoom(self, by: float) -> None:
        self._zoom = min(2.0, max(0.4, self._zoom + by))
        for known in self.frames:
            known.view.setZoomFactor(self._zoom * (1 if self._beside.isHidden() else _SIDE_BY_SIDE))

    def _hide_overlays(self) -> None:
        for known in self.frames:
            known.view.hide_overlays(self.overlays.isChecked())

    def _restyle(self) -> None:
        for known in self.frames:
            known.restyle(self.readable.isChecked())

    def _choose(self, position: int) -> None:
        if review := self._context.review:
            self._context.open_page(review.entries[position].id)

    def _show_linked(self) -> None:
        sides = self._context.sides
        has_rows = bool(sides and sides.own.page_id and (sides.own.traced.entries or sides.is_apart))
        wanted = bool(sides and sides.linked and has_rows and self._tools.beside.isChecked())
        if sides and sides.linked and self.linked is None:
            self._add_linked()
        if wanted == self._beside.isHidden():
            self._beside.setVisible(wanted)
            self._views.setSizes([1000, 1000])
            self.zoom(0)
        if sides and wanted:
            link = sides.link
            is_there = sides.is_apart or (link and sides.has_saved(link))
            self._beside.setCurrentIndex(2 if is_there else int(link is None))

    def _add_linked(self) -> None:
        context = self._context
        self.linked = PageFrame(context, "The row's linked page", lambda: context.beside)
        self._beside.addWidget(self.linked.view)
        self.linked.view.hide_overlays(self.overlays.isChecked())
        self.frame_added.emit(self.linked)
        self.linked.refresh()

    def _describe(self) -> None:
        review = self._context.review
        if review is None or review.page_id is None:
            self.setCurrentIndex(2 if review and review.entries else 1)
            return
        self.setCurrentIndex(0)
        titles = self._context.saved.titles
        names = [_dated(titles.get(entry.id, entry.name), entry.captured_at) for entry in review.entries]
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

    def dispose(self) -> None:
        for known in self.frames:
            known.view.dispose()


def _dated(name: str, captured_at: datetime | None) -> str:
    """Return a page's name after its day, which comes first since a long name is cut off."""
    if captured_at is None:
        return name
    day = captured_at.astimezone()
    return f"{day.day} {day:%b %Y} · {name}"
