"""Pick mode: what a click on the page means, and widening or narrowing it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from typing import Literal

from workbench.app.review.finding import picked_value, wanted_by
from workbench.app.review.review import Review
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.texts import as_list

Mode = Literal["off", "value", "add row", "reject row"]
_TRAIL = 12


@dataclass(frozen=True)
class Picked:
    """What a click or a key did."""

    edited: bool = False
    moved: bool = False  # another cell is in hand
    rows_changed: bool = False
    refusal: str = ""


class Picker:
    def __init__(self) -> None:
        self.mode: Mode = "off"
        self.trail: list[Node] = []  # the clicked element, then its ancestors
        self.level = 0
        self._line = 0  # with the column, the cell that the trail belongs to
        self._column = 0
        self._added_to: list[str] = []  # the value before a Shift+click, which widening must keep

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.trail = []

    def toggle(self, mode: Mode) -> None:
        if self.mode == mode:
            mode = "off"
        self.set_mode(mode)

    def pick_for(self, review: Review, column: int) -> None:
        """A field's own Pick button: a second press ends picking."""
        if column == review.column:
            self.toggle("value")
        else:
            self.set_mode("value")
        review.focus(review.line, column)

    def follow_focus(self, review: Review) -> None:
        """In a table the next cell is taken up at once, and the trail still serves the last."""
        if not review.is_table and review.column != self._column:
            self.trail = []

    def click(self, review: Review, node: Node, selected: str = "", add: bool = False) -> Picked:
        line = review.line_at(node)
        if self.mode == "add row":
            if line is not None:
                return Picked(refusal="That is already a row.")
            review.add_row(node)
            return Picked(edited=True, rows_changed=True)
        if self.mode == "reject row":
            if any(scope.row.line is not None for scope in review.traced.scopes[:1]):
                return Picked(refusal="These rows are lines of text, and one cannot be rejected by a click.")
            if line is None:
                return Picked(refusal="That is not in an outlined row.")
            review.reject_row(line)
            return Picked(edited=True, rows_changed=True)
        if self.mode == "off" or not review.lines:
            return Picked()
        if line is None:
            line = review.line
        return self._pick_value(review, line, node, selected, add)

    def _pick_value(self, review: Review, line: int, node: Node, selected: str, add: bool) -> Picked:
        self._line = line
        self._column = review.column
        lineage = islice(review.document.lineage(node), _TRAIL)
        self.trail = [step for step in lineage if review.document.tag(step) not in ("html", "body")] or [node]
        self.level = 0
        self._added_to = []
        if add:
            self._added_to = as_list(review.cell(line, review.field).text)
        picked = self._fill(review, selected)
        if not (picked.edited and review.is_table):
            return picked
        fields = review.rules.schema.fields
        columns = [column for column, field in enumerate(fields) if field.fixed is None]
        lines_on, following = divmod(columns.index(self._column) + 1, len(columns))
        review.focus(line + lines_on, columns[following])  # on to the next cell, so that a row is a few clicks
        return Picked(edited=True, moved=True)

    def go_to(self, review: Review, level: int) -> Picked:
        if not 0 <= level < len(self.trail):
            return Picked()
        self.level = level
        return self._fill(review)

    def widen(self, review: Review) -> Picked:
        return self.go_to(review, self.level + 1)

    def narrow(self, review: Review) -> Picked:
        if self.level or not self.trail:
            return self.go_to(review, self.level - 1)
        for child in review.document.children(self.trail[0]):
            if review.document.text(child):
                self.trail.insert(0, child)
                break
        return self.go_to(review, 0)

    def _fill(self, review: Review, selected: str = "") -> Picked:
        field = review.rules.schema.fields[self._column]
        if field.fixed is not None:
            return Picked(refusal=f"{field.name} is fixed, so it is not read from the page.")
        node, text = picked_value(review.document, field, self.trail[self.level], selected)
        if not text:
            return Picked(
                refusal=f"There is no {wanted_by(field)} there. Click elsewhere, or press the up arrow to widen."
            )
        texts = [*self._added_to, *text.split("\n")]
        if not self._added_to:
            review.set_value(self._line, field, texts, node)
        elif field.many:
            review.set_value(self._line, field, texts)
        else:
            review.set_value(self._line, field, " | ".join(texts))
        return Picked(edited=True)
