"""While the analyst types: where the value stands on the page, or what is closest to it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.app.review.finding import Matches, find_value
from workbench.app.review.review import Review
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_pane import PagePane
from workbench.gui.widgets import button, icon_button, label, row, set_role
from workbench.runtime.documents.text import shortened


class MatchBar(QWidget):
    chosen = Signal(object, str, object)  # for the value being typed: a side, a text, and the element that it stands in

    def __init__(self, context: Context, pane: PagePane) -> None:
        super().__init__()
        self._context = context
        self._pane = pane
        self._side: Review | None = None
        self._matches = Matches()
        self._current = 0
        self._value = ""
        self.text = label(wrap=True)
        self.previous = icon_button("chevron-up", "Previous place (Shift+F3)", partial(self.step, -1))
        self.next = icon_button("chevron-down", "Next place (F3)", partial(self.step, 1))
        self.take = button("Use it", self._take_closest, "link", "Use the closest text")
        for small in (self.previous, self.next, self.take):
            small.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or the editor would hand in what is half typed
        line = row(self.text, self.previous, self.next, self.take, spacing=2)
        line.setStretch(0, 1)
        self.setLayout(line)
        self.hide()
        context.turned.connect(self.dismiss)
        context.focused.connect(self.dismiss)

    def dismiss(self) -> None:
        if self._value:
            self.search("")

    def search(self, value: str) -> None:
        self._value = value.strip()
        self._find()
        self._current = 0
        if side := self._side:
            in_row = [side.is_in_row(node) for node, _ in self._matches.shown]
            self._current = in_row.index(True) if any(in_row) else 0
        self._show()

    def _find(self) -> None:
        """Each preview brings a new parse of the page, and so new elements."""
        self._matches = Matches()
        self._side = None
        if self._context.paged and self._context.sides and self._value:
            side = self._side = self._context.sides.side_showing(self._value)
            self._matches = find_value(side.document, side.field, self._value, side.setting)

    def step(self, by: int) -> None:
        """Going to a place says that it is the one meant, as a click would."""
        self._find()
        if shown := self._matches.shown:
            self._current = (self._current + by) % len(shown)
            self.chosen.emit(self._side, self._value, shown[self._current][0])
            self._show()
        else:
            self._take_closest()

    def _take_closest(self) -> None:
        self._find()
        if self._matches.closest:
            node, closest = self._matches.closest
            self.chosen.emit(self._side, closest, node)
            self.search("")

    def _sentence(self) -> str:
        matches = self._matches
        page = "the linked page" if self._side and self._side.store.is_linked else "this page"
        if len(matches.shown) > 1:
            return f"Place {self._current + 1} of {len(matches.shown)} on {page}"
        if matches.shown:
            return f"1 place on {page}"
        if matches.elsewhere:
            return f"Not shown as such, but it stands in {matches.elsewhere}."
        if matches.closest:
            return f"Not on this page. Closest: “{shortened(matches.closest[1], 90)}”"
        return "Not on this page."

    def _show(self) -> None:
        matches = self._matches
        count = len(matches.shown)
        for frame in self._pane.frames:
            places = matches.shown or list(filter(None, [matches.closest]))
            frame.view.light(places if frame.side() is self._side else [], self._current)
        self.text.setText(self._sentence())
        set_role(self.text, "muted" if count or matches.elsewhere else "bad")
        self.previous.setVisible(count > 1)
        self.next.setVisible(count > 1)
        self.take.setVisible(matches.closest is not None)
        self.setVisible(bool(self._value))
