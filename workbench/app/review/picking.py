"""Take a value from the element that was clicked, and then widen or narrow it."""

from __future__ import annotations

from itertools import islice

from workbench.app.review.finding import picked_value, wanted_by
from workbench.app.review.review import Review
from workbench.runtime.documents.document import Node
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list

_TRAIL = 12


class Refused(WorkbenchError):
    """The click gives no value. Nothing has changed."""


def can_reject_rows(review: Review) -> bool:
    """Return whether rows can be rejected. One that is a page or a line of text has no element of its own."""
    return review.is_table and all(entry.scope.row.line is None for entry in review.traced.entries[:1])


class Picker:
    """The click that gave the cell in hand its value, which can then be widened or narrowed."""

    def __init__(self) -> None:
        self.trail: list[int] = []  # the numbers of the clicked element, then of its ancestors
        self.level = 0
        self._cell: object = None
        self._added_to: list[str] = []  # the value before a Shift+click, which widening must keep

    def follow(self, review: Review | None) -> None:
        if review is None or self._cell != (review.page_id, review.line, review.column):
            self.trail = []

    def use(self, review: Review, line: int, field: Field, node: Node, selected: str = "", add: bool = False) -> None:
        self._added_to = []
        if add:
            self._added_to = as_list(review.cell(line, field).text)
        self._fill(review, line, field, node, selected)
        review.focus(line, review.column)
        review.focus_field(field)
        self._cell = (review.page_id, review.line, review.column)
        document = review.document
        lineage = [
            step for step in islice(document.lineage(node), _TRAIL) if document.tag(step) not in ("html", "body")
        ]
        self.trail = list(map(review.shown.elements.number, lineage or [node]))
        self.level = 0

    def node(self, review: Review, level: int) -> Node:
        return review.shown.elements.nodes[self.trail[level]]

    def go_to(self, review: Review, level: int) -> None:
        if 0 <= level < len(self.trail):
            self.level = level
            self._fill(review, review.line, review.field, self.node(review, level))

    def widen(self, review: Review) -> None:
        self.go_to(review, self.level + 1)

    def narrow(self, review: Review) -> None:
        if self.level or not self.trail:
            self.go_to(review, self.level - 1)
            return
        for child in review.document.children(self.node(review, 0)):
            if review.document.text(child):
                self.trail.insert(0, review.shown.elements.number(child))
                break
        self.go_to(review, 0)

    def _fill(self, review: Review, line: int, field: Field, clicked: Node, selected: str = "") -> None:
        if field.fixed is not None:
            raise Refused(f"{field.name} is fixed, so it is not read from the page.")
        node, text = picked_value(review.document, field, clicked, selected)
        if not text:
            raise Refused(f"There is no {wanted_by(field)} there. Click elsewhere.")
        texts = [*self._added_to, *text.split("\n")]
        if not self._added_to:
            review.set_value(line, field, texts, node)
        elif field.many:
            review.set_value(line, field, texts)
        else:
            review.set_value(line, field, " | ".join(texts))
