"""Pick mode: what a click on the page means, and widening or narrowing it."""

from __future__ import annotations

from itertools import islice
from typing import Literal

from PySide6.QtCore import QObject, Signal

from workbench.app.review.finding import picked_value
from workbench.gui.shell.context import Context
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.values import as_list

Mode = Literal["off", "value", "add row", "reject row"]
_TRAIL = 12


class Picking(QObject):
    changed = Signal()
    rows_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.mode: Mode = "off"
        self.trail: list[Node] = []  # the clicked element, then its ancestors
        self.level = 0
        self._cell = (0, 0)  # that the trail belongs to
        self._added_to: list[str] | None = None  # the value before a Shift+click, which widening must keep
        context.focused.connect(self._leave_trail)
        context.turned.connect(lambda: self.set_mode("off"))
        context.opened.connect(self._forget)

    def _forget(self) -> None:
        self.trail = []
        self.changed.emit()

    def _leave_trail(self) -> None:
        """In a listing the next cell is taken up at once, and the trail still serves the last."""
        review = self._context.paged
        if self.trail and review and not review.rules.schema.is_listing and self._context.column != self._cell[1]:
            self.trail = []

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode if self._context.paged else "off"
        self._forget()

    def end_value(self) -> None:
        if self.mode == "value":
            self.set_mode("off")

    def toggle(self, mode: Mode = "value") -> None:
        self.set_mode("off" if self.mode == mode else mode)

    def pick_for(self, column: int) -> None:
        again = self.mode == "value" and column == self._context.column
        self.set_mode("off" if again else "value")
        self._context.focus(self._context.line, column)

    def clicked(self, node: Node, selected: str, add: bool) -> None:
        context, review = self._context, self._context.paged
        if review is None or self.mode == "off":
            return
        line = review.line_at(node)
        if self.mode == "value":
            if not review.lines:
                return
            self._cell = (context.line if line is None else line, context.column)
            lineage = islice(review.tree.lineage(node), _TRAIL)
            self.trail, self.level = [n for n in lineage if review.tree.tag(n) not in ("html", "body")] or [node], 0
            self._added_to = as_list(review.cell(self._cell[0], context.field).text) if add else None
            if self._fill(selected) and review.rules.schema.is_listing:
                self._advance()
        elif (line is None) == (self.mode == "reject row"):
            context.told.emit("That is not in an outlined row." if line is None else "That is already a row.")
        else:
            context.change(lambda review: review.add_row(node) if line is None else review.reject_row(line))
            self.rows_changed.emit()

    def _advance(self) -> None:
        """On to the next cell, so that a row is a few clicks."""
        assert self._context.review is not None
        line, column = divmod(self._cell[1] + 1, len(self._context.review.rules.schema.fields))
        self._context.focus(self._cell[0] + line, column)

    def go_to(self, level: int) -> None:
        if 0 <= level < len(self.trail):
            self.level = level
            self._fill()

    def key(self, name: str) -> None:
        review = self._context.paged
        if name == "done" or review is None:
            self.set_mode("off")
        elif name == "narrow" and self.trail and self.level == 0:
            self.trail[:0] = [child for child in review.tree.children(self.trail[0]) if review.tree.text(child)][:1]
            self.go_to(0)
        else:
            self.go_to(self.level + (1 if name == "widen" else -1))

    def _fill(self, selected: str = "") -> bool:
        review = self._context.paged
        assert review is not None
        line, field = self._cell[0], review.rules.schema.fields[self._cell[1]]
        node, text = picked_value(review.tree, field, self.trail[self.level], selected)
        if not text:
            wanted = {"url": "link", "image": "image"}.get(field.type, "text")
            self._context.told.emit(f"There is no {wanted} there. Click elsewhere, or press the up arrow to widen.")
        elif self._added_to:
            texts = [*self._added_to, *text.split("\n")]
            review.set_value(line, field, texts if field.many else " | ".join(texts))
        else:
            review.set_value(line, field, text.split("\n"), node)
        self._context.changed()
        self.changed.emit()
        return bool(text)
