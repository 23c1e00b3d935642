"""While the analyst types: where the value stands on the page, or what is closest to it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.app.review.finding import Matches, find_value
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_view import PageView
from workbench.gui.widgets import column, label, row, set_role, tool
from workbench.runtime.documents.text import shortened
from workbench.runtime.rules.extraction import setting_of
from workbench.runtime.rules.texts import as_list


class MatchBar(QWidget):
    def __init__(self, context: Context, view: PageView) -> None:
        super().__init__()
        self._context = context
        self._view = view
        self._matches = Matches()
        self._current = 0
        self._value = ""
        self.text = label(wrap=True)
        self.previous = tool("‹", "Previous place (Shift+F3)", partial(self.step, -1))
        self.next = tool("›", "Next place (F3)", partial(self.step, 1))
        self.take = tool("Use it", "Use the closest text", self._take_closest)
        line = row(self.text, self.previous, self.next, self.take, spacing=3)
        line.setStretch(0, 1)
        self.setLayout(column(line))
        self.hide()
        context.turned.connect(self.dismiss)
        context.focused.connect(self.dismiss)

    def dismiss(self) -> None:
        if self._value:
            self.search("")

    def search(self, value: str) -> None:
        review = self._context.paged
        self._value = value.strip()
        self._matches = Matches()
        self._current = 0
        if review and self._value:
            setting = setting_of(review.rules.formats, review.page, review.document)
            self._matches = find_value(review.document, self._context.field, self._value, setting)
            rows = [review.line_at(node) for node, _ in self._matches.shown]
            if review.line in rows:
                self._current = rows.index(review.line)
        self._show()

    def step(self, by: int) -> None:
        """Going to a place says that it is the one meant, as a click would."""
        context = self._context
        shown = self._matches.shown
        if shown and (review := context.paged):
            self._current = (self._current + by) % len(shown)
            if not context.field.many:
                review.set_value(context.line, context.field, self._value, shown[self._current][0])
                context.changed()
            self._show()

    def _take_closest(self) -> None:
        review = self._context.paged
        if review is None or self._matches.closest is None:
            return
        node, closest = self._matches.closest
        if review.field.many:
            others = [
                text for text in as_list(review.cell(review.line, review.field).text) if text.strip() != self._value
            ]
            review.set_value(review.line, review.field, [*others, closest])
        else:
            review.set_value(review.line, review.field, closest, node)
        self.search("")
        self._context.changed()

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
        count = len(self._matches.shown)
        if self._context.paged:
            self._view.light(matches.shown or list(filter(None, [matches.closest])), self._current)
        self.text.setText(self._sentence())
        set_role(self.text, "muted" if count or matches.elsewhere else "bad")
        self.previous.setVisible(count > 1)
        self.next.setVisible(count > 1)
        self.take.setVisible(matches.closest is not None)
        self.setVisible(bool(self._value))
