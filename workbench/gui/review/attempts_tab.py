"""What each attempt found and changed, and what a save would change."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.app.review.edits import Preview
from workbench.app.review.review import Review
from workbench.correction.advisers import Call
from workbench.correction.diagnosis import Mismatch
from workbench.correction.loop import Attempt
from workbench.gui.dialogs.text_dialog import show_text
from workbench.gui.review.correcting import Correcting
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Cells, Table, button, cell, clear, column, frame, holding, label, row, shown
from workbench.runtime.documents.text import counted

_ROWS = 200
_CHANGES = 20_000
_HINT = "Fix a value, by clicking it on the page or by typing it. What is tried for it shows here."


class AttemptsTab(QScrollArea):
    """It is filled only while it is in sight."""

    def __init__(self, context: Context, correcting: Correcting) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Attempts")
        self._context = context
        self._correcting = correcting
        self._attempts: list[Attempt] = []
        self._filled: tuple[object, int] | None = None
        self._parts = column(spacing=4)
        self.setWidget(frame("sheet", column(self._parts, None, margin=10)))
        correcting.loop.attempted.connect(self._add)
        correcting.started.connect(self._reset)
        correcting.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _reset(self) -> None:
        self._attempts = []
        self._filled = None

    def _add(self, attempt: Attempt) -> None:
        self._attempts.append(attempt)
        self._refresh()

    def _refresh(self) -> None:
        review, result = self._context.review, self._correcting.result
        state = (id(result), len(self._attempts))
        if review is None or not self.isVisible() or state == self._filled:
            return
        self._filled = state
        clear(self._parts)
        widgets = self._outcome(review, result) if result else []
        for attempt in self._attempts:
            widgets += self._attempt(review, attempt)
        if result and result.rules:
            widgets += self._changes(review, result)
        for widget in widgets or [label(_HINT, "muted", wrap=True)]:
            self._parts.addWidget(widget)
        self.verticalScrollBar().setValue(0)

    def _outcome(self, review: Review, result: Preview) -> list[QWidget]:
        widgets = _yielded(result)
        if not result.rules:
            widgets = [label("Still wrong", "heading"), *self._mismatches(review, result.outcome.mismatches)]
        for attempt in result.outcome.attempts:
            widgets += [self._call(call) for call in attempt.calls if call.purpose == "judge"]
        return widgets

    def _attempt(self, review: Review, attempt: Attempt) -> list[QWidget]:
        widgets: list[QWidget] = []
        if not attempt.finished:
            widgets = [label(f"Attempt {attempt.number}", "heading")]
            result = self._correcting.result
            if not (result and result.outcome.mismatches == attempt.mismatches):  # they stand above, as still wrong
                widgets += self._mismatches(review, attempt.mismatches)
        widgets += [label(f"{c.field}:  {c.before}  →  {c.after}", wrap=True) for c in attempt.changes]
        if attempt.finished and not attempt.changes:
            widgets.append(label("No rule could be changed.", "muted"))
        if attempt.error:
            widgets.append(label(f"The model was no help. {attempt.error}", "doubt", wrap=True))
        return [*widgets, *map(self._call, attempt.calls)]

    def _call(self, call: Call) -> QWidget:
        told = f"Model, {call.purpose}: {call.seconds:.1f} s, {counted(call.tokens, 'token')}. {call.error or ''}"
        text = f"{call.prompt}\n\n[reply]\n{call.reply}"
        return holding(
            row(label(told, "muted"), button("Prompt and reply", partial(show_text, self, "Model call", text)), None)
        )

    def _where(self, review: Review, page: int, number: int | None) -> str:
        """By the numbers that the table and the page bar show."""
        ids = [entry.id for entry in review.entries]
        if page not in ids:
            return "Linked page"
        parts = []
        if len(ids) > 1 or not review.is_table:
            parts.append(f"page {ids.index(page) + 1}")
        if review.is_table:
            parts.append("row not found" if number is None else f"row {number + 1}")
        return ", ".join(parts).capitalize()

    def _page_ids(self) -> dict[str, int]:
        assert self._context.sides is not None
        return {entry.digest: entry.id for side in self._context.sides.both for entry in side.entries}

    def _go(self, page: int, number: int | None, name: str) -> None:
        review = self._context.review
        assert review is not None
        names = [field.name for field in review.stored_rules.schema.fields]
        if name in names and page in self._page_ids().values():
            self._context.go(page, number, names.index(name))

    def _mismatches(self, review: Review, mismatches: Sequence[Mismatch]) -> list[QWidget]:
        ids = self._page_ids()
        listed = mismatches[:_ROWS]

        def cells(number: int) -> Cells:
            m = listed[number]
            where = cell(self._where(review, ids.get(m.page.digest, 0), m.read_in), tip=m.page.title)
            advice = f"Probably another layout. {m.advice}" if m.other_layout else m.advice
            return [where, m.field, shown(m.extracted, "(nothing)"), shown(m.expected, "(nothing)"), advice]

        def go(number: int) -> None:
            m = listed[number]
            self._go(ids.get(m.page.digest, 0), m.read_in, m.field)

        table = Table("Mismatches", ["Where", "Field", "Extracted", "Expected", "Likely cause"])
        table.fill_lazily(len(listed), cells, widest=200)
        table.fit_height()
        table.cellClicked.connect(go)
        if len(mismatches) > _ROWS:
            return [table, label(f"And {len(mismatches) - _ROWS:,} more.", "muted")]
        return [table]

    def _changes(self, review: Review, result: Preview) -> list[QWidget]:
        changes = sorted(result.changes, key=lambda change: change.edited)[:_CHANGES]
        if not changes:
            return [label("No value on any saved page would change.", "muted")]

        def cells(number: int) -> Cells:
            change = changes[number]
            place = self._where(review, change.page, change.row)
            if change.edited:
                place += " (edited)"
            before = cell(shown(change.before, "(nothing)"), "muted")
            return [place, change.field, before, shown(change.after, "(nothing)")]

        table = Table("Values that would change", ["Where", "Field", "Before", "After"])
        table.fill_lazily(len(changes), cells)
        table.fit_height()
        table.cellClicked.connect(lambda n, _: self._go(changes[n].page, changes[n].row, changes[n].field))
        return [label("Values that would change", "heading"), table]


def _yielded(result: Preview) -> list[QWidget]:
    values = result.yielded
    if not values:
        return []
    table = Table("Confirmed values that would yield", ["Page", "Field", "Confirmed value"])
    table.fill_lazily(len(values), lambda n: [values[n].page_name, values[n].field, shown(values[n].value)])
    table.fit_height()
    return [label("Confirmed values that would yield to your answers, and leave known-good", "heading"), table]
