"""While the analyst types: where the value stands on the page, or what is closest to it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.app.review.finding import Matches, find_value
from workbench.gui.shell.context import Context
from workbench.gui.viewer.page_view import PageView
from workbench.gui.widgets import column, label, row, set_role, tool
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.rules.values import Setting, as_list


class MatchBar(QWidget):
    def __init__(self, context: Context, view: PageView) -> None:
        super().__init__()
        self._context, self._view = context, view
        self._matches, self._current, self._value = Matches(), 0, ""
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
        review, self._value = self._context.paged, value.strip()
        self._matches, self._current = Matches(), 0
        if review and self._value:
            setting = Setting(review.rules.formats, review.tree.base_url, review.page.captured_at)
            self._matches = find_value(review.tree, self._context.field, self._value, setting)
            rows = [review.line_at(node) for node, _ in self._matches.shown] if review.rules.schema.is_listing else []
            self._current = rows.index(self._context.line) if self._context.line in rows else 0
        self._show()

    def step(self, by: int) -> None:
        """Going to a place says that it is the one meant, as a click would."""
        context, shown = self._context, self._matches.shown
        if shown and (review := context.paged):
            self._current = (self._current + by) % len(shown)
            if not context.field.many:
                review.set_value(context.line, context.field, self._value, shown[self._current][0])
                context.changed()
            self._show()

    def _take_closest(self) -> None:
        context, closest = self._context, self._matches.closest
        if closest and (review := context.paged):
            others = [
                text for text in as_list(review.cell(context.line, context.field).text) if text.strip() != self._value
            ]
            review.set_value(
                context.line, context.field, [*others, closest[1]], None if context.field.many else closest[0]
            )
            self.search("")
            context.changed()

    def _show(self) -> None:
        matches, count = self._matches, len(self._matches.shown)
        if self._context.paged:
            self._view.light(matches.shown or list(filter(None, [matches.closest])), self._current)
        if count:
            text = (
                f"Place {self._current + 1} of {count} on this page"
                if count > 1
                else f"{counted(count, 'place')} on this page"
            )
        elif matches.elsewhere:
            text = f"Not shown as such, but it stands in {matches.elsewhere}."
        else:
            text = "Not on this page." + (f" Closest: “{shortened(matches.closest[1], 90)}”" if matches.closest else "")
        self.text.setText(text)
        set_role(self.text, "muted" if count or matches.elsewhere else "bad")
        self.previous.setVisible(count > 1)
        self.next.setVisible(count > 1)
        self.take.setVisible(matches.closest is not None)
        self.setVisible(bool(self._value))
