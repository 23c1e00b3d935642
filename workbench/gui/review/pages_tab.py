"""All saved pages by all fields, with the doubtful cells marked."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QAbstractItemView, QTableWidgetItem, QWidget

from workbench.app.review.review import Review
from workbench.app.review.saved_pages import SavedPages
from workbench.gui.review.correcting import Correcting
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, cell, column, holding, label, row, shown
from workbench.runtime.documents.text import counted
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import Text


class PagesTab(QWidget):
    def __init__(self, context: Context, correcting: Correcting) -> None:
        super().__init__()
        self._context = context
        self._correcting = correcting
        self.table = Table("All pages", hint="Add pages to see their values side by side.")
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.summary = label(role="muted")
        self.doubt = button("Next doubt", self.next_doubt, tip="Go to the next doubtful value (F8)")
        self.ask = button("Check this page next", self.check_next, tip="The page that would teach the rules most (F7)")
        self.corner = holding(row(self.summary, self.doubt, self.ask))
        self.corner.setContentsMargins(0, 0, 6, 0)
        self.setLayout(column(self.table))
        self.table.cellClicked.connect(self._go)
        self.table.cellActivated.connect(self._go)
        for signal in (context.pages_read, context.opened, correcting.changed):
            signal.connect(self._refresh)
        context.edited.connect(self._refresh_edits)
        context.turned.connect(self._offer_next)

    @property
    def _shown(self) -> SavedPages:
        """The pages as a pending correction reads them, or else as the stored rules do."""
        if pending := self._correcting.pending:
            return replace(self._context.saved, readings=pending.readings)
        return self._context.saved

    def _refresh(self) -> None:
        review = self._context.review
        if review is None:
            self.table.fill([])
            return
        entries = review.entries
        fields = review.rules.schema.fields

        def cells(number: int) -> list[QTableWidgetItem]:
            entry = entries[number]
            return [self._name(review, entry.id, entry.name), *(self._cell(review, entry.id, f) for f in fields)]

        self.table.set_headings(["Page", *(field.name for field in fields)])
        self.table.fill_lazily(
            len(entries), cells, widest=max(110, min(320, (self.table.width() - 260) // len(fields)))
        )
        self.table.setColumnWidth(0, min(self.table.sizeHintForColumn(0) + 8, 300))
        self._refresh_edits()

    def _refresh_edits(self) -> None:
        if review := self._context.review:
            self.table.refill()
            summary = self._shown.layouts_sentence(review)
            doubts = len(self._shown.doubts(review))
            if doubts:
                summary += f"⚠ {counted(doubts, 'doubt')}"
            self.summary.setText(summary)
            self.doubt.setEnabled(bool(doubts))
            self._offer_next()

    def _offer_next(self) -> None:
        if review := self._context.review:
            self.ask.setEnabled(self._context.saved.ask_next not in (None, review.page_id))

    def _name(self, review: Review, page: int, name: str) -> QTableWidgetItem:
        notes = []
        if layout := self._shown.layout_note(review, page):
            notes.append(layout)
        reading = self._shown.readings.get(page)
        if reading and review.is_table:
            notes.append(counted(len(reading.texts), "row"))
        if notes:
            name += f" ({', '.join(notes)})"
        return cell(name)

    def _cell(self, review: Review, page: int, field: Field) -> QTableWidgetItem:
        reading = self._shown.readings.get(page)
        if reading is None:
            return cell("…", "muted")
        values = [texts.get(field.name) for texts in reading.texts]
        before = [texts.get(field.name) for texts in self._context.saved.readings.get(page, reading).texts]
        if before != values:
            new = _listed(values) or "(nothing)"
            return cell(f"→ {new}", "good", f"Before: {_listed(before) or '(nothing)'}\nAfter: {new}", wash=True)
        if edits := review.edits_of(page, field):
            return cell(f"✎ {_listed(edits, '(none)')}", "accent", wash=True)
        if field.fixed is not None:
            return cell(field.fixed, "muted")
        problems = [problem for problem in review.open_problems(page, reading) if problem.field in (field.name, None)]
        if problems:
            return cell(f"⚠ {_listed(values)}", "doubt", "\n".join(map(str, problems)), wash=True)
        return cell(_listed(values))

    def next_doubt(self) -> None:
        review = self._context.paged
        if review and (doubts := self._shown.doubts(review)):
            here = (review.position, review.line, review.column)
            position, line, place = next((doubt for doubt in doubts if doubt > here), doubts[0])
            self.table.setCurrentCell(position, place + 1)
            self._go(position, place + 1, line)

    def check_next(self) -> None:
        if page := self._context.saved.ask_next:
            self._context.open_page(page)

    def _go(self, position: int, place: int, line: int = 0) -> None:
        if review := self._context.review:
            self._context.open_page(review.entries[position].id)
            self._context.focus(line, max(place - 1, 0))


def _listed(values: list[Text], nothing: str = "") -> str:
    return ", ".join(filter(None, (shown(value, nothing) for value in values[:8])))
