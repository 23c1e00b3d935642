"""While the analyst types: where the value stands on the page, or what is closest to it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.app.review.finding import Matches, find_value
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_view import PageView
from workbench.gui.widgets import button, icon_button, label, row, set_role
from workbench.runtime.documents.text import shortened


class MatchBar(QWidget):
    chosen = Signal(str, object)  # a text for the value being typed, and the element that it stands in

    def __init__(self, context: Context, view: PageView) -> None:
        super().__init__()
        self._context = context
        self._view = view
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
        if review := self._context.paged:
            row = review.row_elements(review.lines[review.line])
            for number, (node, _) in reversed(list(enumerate(self._matches.shown))):
                if any(review.document.holds(member, node) for member in row):
                    self._current = number
        self._show()

    def _find(self) -> None:
        """Each preview brings a new parse of the page, and so new elements."""
        review = self._context.paged
        self._matches = Matches()
        if review and self._value:
            self._matches = find_value(review.document, review.field, self._value, review.setting)

    def step(self, by: int) -> None:
        """Going to a place says that it is the one meant, as a click would."""
        self._find()
        if shown := self._matches.shown:
            self._current = (self._current + by) % len(shown)
            self.chosen.emit(self._value, shown[self._current][0])
            self._show()
        else:
            self._take_closest()

    def _take_closest(self) -> None:
        self._find()
        if self._matches.closest:
            node, closest = self._matches.closest
            self.chosen.emit(closest, node)
            self.search("")

    def _sentence(self) -> str:
        matches = self._matches
        if len(matches.shown) > 1:
            return f"Place {self._current + 1} of {len(matches.shown)} on this page"
        if matches.shown:
            return "1 place on this page"
        if matches.elsewhere:
            return f"Not shown as such, but it stands in {matches.elsewhere}."
        if matches.closest:
            return f"Not on this page. Closest: “{shortened(matches.closest[1], 90)}”"
        return "Not on this page."

    def _show(self) -> None:
        matches = self._matches
        count = len(matches.shown)
        if self._context.paged:
            self._view.light(matches.shown or list(filter(None, [matches.closest])), self._current)
        self.text.setText(self._sentence())
        set_role(self.text, "muted" if count or matches.elsewhere else "bad")
        self.previous.setVisible(count > 1)
        self.next.setVisible(count > 1)
        self.take.setVisible(matches.closest is not None)
        self.setVisible(bool(self._value))
