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
from workbench.gui.widgets import Table, button, cell, clear, column, holding, label, row, shown
from workbench.runtime.documents.text import counted

_PAGES, _ROWS, _CHANGES = 12, 100, 20_000


class AttemptsTab(QScrollArea):
    def __init__(self, context: Context, correcting: Correcting) -> None:
        super().__init__(widgetResizable=True)
        self._context, self._correcting = context, correcting
        self._result, self._attempts = column(spacing=4), column(spacing=4)
        self._hint = label("Fix a value, then press Apply edits. Each attempt shows here as it runs.", "muted")
        self.setWidget(holding(column(self._hint, self._result, self._attempts, None, margin=8)))
        self._source: int | None = None
        context.attempted.connect(self._add)
        context.opened.connect(self._opened)
        correcting.started.connect(self._reset)
        correcting.changed.connect(self._conclude)

    def _opened(self) -> None:
        source = self._context.review.source.id if self._context.review else None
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
        widgets += [label("No rule could be changed.", "muted")] if attempt.finished and not attempt.changes else []
        widgets += [label(f"The model was no help. {attempt.error}", "doubt", wrap=True)] if attempt.error else []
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
        widgets = (
            self._changes(result)
            if result.outcome.rules
            else [label("Still wrong", "heading"), *_mismatch_tables(result.outcome.mismatches)]
        )
        judged = [call for attempt in result.outcome.attempts for call in attempt.calls if call.purpose == "judge"]
        for widget in [*widgets, *map(self._call, judged)]:
            self._result.addWidget(widget)
        self.verticalScrollBar().setValue(0)

    def _changes(self, result: Correction) -> list[QWidget]:
        review = self._context.review
        changes = sorted(result.changes, key=lambda change: change.edited)[:_CHANGES]
        if review is None or not changes:
            return [label("No value on any saved page would change.", "muted")]
        names, listing = {entry.id: entry.name for entry in review.entries}, review.rules.schema.is_listing
        table = Table("Values that would change", ["Page", "Field", "Before", "After"])
        table.fill_lazily(
            len(changes),
            lambda n: [
                names.get((c := changes[n]).page, "") + f", row {c.row + 1}" * listing + " (edited)" * c.edited,
                c.field,
                cell(shown(c.before, "(nothing)"), "muted"),
                shown(c.after, "(nothing)"),
            ],
        )
        table.fit_height()
        table.cellClicked.connect(lambda n, _: self._context.open_page(changes[n].page))
        return [table]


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
        widgets += [label(page.title + ": probably another layout" * own[0].other_layout, "muted"), table]
    return widgets + [label(f"And {counted(len(pages) - _PAGES, 'more page')}.", "muted") for _ in pages[_PAGES:][:1]]
