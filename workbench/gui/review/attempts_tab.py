"""What each attempt found and changed, and what a commit would change."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.app.review.corrections import Correction
from workbench.correction.advisers import Call
from workbench.correction.diagnosis import Mismatch
from workbench.correction.loop import Attempt
from workbench.gui.dialogs.text_dialog import show_text
from workbench.gui.review.correcting import Correcting
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Cells, Table, button, cell, clear, column, holding, label, row, shown
from workbench.runtime.documents.text import counted

_PAGES = 12
_ROWS = 100
_CHANGES = 20_000


class AttemptsTab(QScrollArea):
    def __init__(self, context: Context, correcting: Correcting) -> None:
        super().__init__(widgetResizable=True)
        self._context = context
        self._correcting = correcting
        self._result = column(spacing=4)
        self._attempts = column(spacing=4)
        self._hint = label("Fix a value, then press Apply edits. Each attempt shows here as it runs.", "muted")
        self.setWidget(holding(column(self._hint, self._result, self._attempts, None, margin=8)))
        self._source: int | None = None
        context.attempted.connect(self._add)
        context.opened.connect(self._opened)
        correcting.started.connect(self._reset)
        correcting.changed.connect(self._conclude)

    def _opened(self) -> None:
        source = self._context.source_id
        if source != self._source:
            self._source = source
            self._reset()

    def _reset(self) -> None:
        clear(self._attempts)
        self._hint.show()

    def _add(self, attempt: Attempt) -> None:
        self._hint.hide()
        widgets: list[QWidget] = []
        if not attempt.finished:
            widgets = [label(f"Attempt {attempt.number}", "heading"), *_mismatch_tables(attempt.mismatches)]
        widgets += [label(f"{c.field}:  {c.before}  →  {c.after}", wrap=True) for c in attempt.changes]
        if attempt.finished and not attempt.changes:
            widgets.append(label("No rule could be changed.", "muted"))
        if attempt.error:
            widgets.append(label(f"The model was no help. {attempt.error}", "doubt", wrap=True))
        for widget in [*widgets, *map(self._call, attempt.calls)]:
            self._attempts.addWidget(widget)

    def _call(self, call: Call) -> QWidget:
        told = f"Model, {call.purpose}: {call.seconds:.1f} s, {counted(call.tokens, 'token')}. {call.error or ''}"
        text = f"{call.prompt}\n\n[reply]\n{call.reply}"
        return holding(
            row(label(told, "muted"), button("Prompt and reply", partial(show_text, self, "Model call", text)), None)
        )

    def _conclude(self) -> None:
        clear(self._result)
        if (result := self._correcting.result) is None:
            return
        self._hint.hide()
        if result.outcome.rules:
            widgets = [*_yielded(result), *self._changes(result)]
        else:
            widgets = [label("Still wrong", "heading"), *_mismatch_tables(result.outcome.mismatches)]
        for attempt in result.outcome.attempts:
            widgets += [self._call(call) for call in attempt.calls if call.purpose == "judge"]
        for widget in widgets:
            self._result.addWidget(widget)
        self.verticalScrollBar().setValue(0)

    def _changes(self, result: Correction) -> list[QWidget]:
        review = self._context.review
        changes = sorted(result.changes, key=lambda change: change.edited)[:_CHANGES]
        if review is None or not changes:
            return [label("No value on any saved page would change.", "muted")]

        def cells(number: int) -> Cells:
            change = changes[number]
            place = result.page_names[change.page]
            if review.is_table:
                place += f", row {change.row + 1}"
            if change.edited:
                place += " (edited)"
            return [
                place,
                change.field,
                cell(shown(change.before, "(nothing)"), "muted"),
                shown(change.after, "(nothing)"),
            ]

        table = Table("Values that would change", ["Page", "Field", "Before", "After"])
        table.fill_lazily(len(changes), cells)
        table.fit_height()
        table.cellClicked.connect(lambda n, _: self._context.open_page(changes[n].page))
        return [table]


def _yielded(result: Correction) -> list[QWidget]:
    values = result.yielded
    if not values:
        return []
    table = Table("Approved values that would yield", ["Page", "Field", "Approved value"])
    table.fill_lazily(len(values), lambda n: [values[n].page_name, values[n].field, shown(values[n].value)])
    table.fit_height()
    return [
        label("Approved values that would yield to your answers, and leave known-good", "heading"),
        table,
        label("Values that would change", "heading"),
    ]


def _mismatch_tables(mismatches: Sequence[Mismatch]) -> list[QWidget]:
    widgets: list[QWidget] = []
    pages = list(dict.fromkeys(mismatch.page for mismatch in mismatches))
    for page in pages[:_PAGES]:
        own = [mismatch for mismatch in mismatches if mismatch.page == page][:_ROWS]
        table = Table(f"Mismatches on {page.title}", ["Field", "Extracted", "Expected", "Likely cause"])
        table.fill(
            [[m.field, shown(m.extracted, "(nothing)"), shown(m.expected, "(nothing)"), m.advice] for m in own],
            widest=230,
        )
        table.fit_height()
        title = page.title
        if own[0].other_layout:
            title += ": probably another layout"
        widgets += [label(title, "muted"), table]
    if len(pages) > _PAGES:
        widgets.append(label(f"And {counted(len(pages) - _PAGES, 'more page')}.", "muted"))
    return widgets
