"""All saved pages by all fields, with the doubtful cells marked."""

from __future__ import annotations

from collections.abc import Iterator

from PySide6.QtWidgets import QAbstractItemView, QTableWidgetItem, QWidget

from workbench.gui.review.correcting import Correcting
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Table, button, cell, column, holding, label, row, shown
from workbench.runtime.documents.text import counted
from workbench.runtime.rules.schema import Field
from workbench.store.models import Reading
from workbench.store.pages import Entry


class PagesTab(QWidget):
    def __init__(self, context: Context, correcting: Correcting) -> None:
        super().__init__()
        self._context, self._correcting = context, correcting
        self.table = Table("All pages", hint="Add pages to see their values side by side.")
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.summary, self._layouts = label(role="muted"), ""
        self.doubt = button("Next doubt", self.next_doubt, tip="Go to the next doubtful value (F8)")
        self.ask = button("Check this page next", self.check_next, tip="The page that would teach the rules most (F7)")
        self.corner = holding(row(self.summary, self.doubt, self.ask))
        self.setLayout(column(self.table))
        self.table.cellClicked.connect(self._go)
        self.table.cellActivated.connect(self._go)
        for signal in (context.pages_read, context.opened, correcting.changed):
            signal.connect(self._refresh)
        context.edited.connect(self._refresh_edits)

    def _reading(self, entry: Entry) -> Reading | None:
        pending = self._correcting.pending
        return (pending.readings if pending else self._context.saved.readings).get(entry.id)

    def _refresh(self) -> None:
        review, saved = self._context.review, self._context.saved
        if review is None:
            self.table.fill([])
            return
        entries, fields = review.entries, review.rules.schema.fields
        self.table.set_headings(["Page", *(field.name for field in fields)])
        self.table.fill_lazily(
            len(entries),
            lambda n: [self._name(entries[n]), *(self._cell(entries[n], f) for f in fields)],
            widest=max(110, min(320, (self.table.width() - 260) // len(fields))),
        )
        self.table.setColumnWidth(0, min(self.table.sizeHintForColumn(0) + 8, 300))
        unseen = sum(not any(id in review.key for id in layout) for layout in saved.layouts)
        layouts = f"{len(saved.layouts)} layouts{f', {unseen} with no confirmed page' * bool(unseen)}. " * (
            len(saved.layouts) > 1
        )
        self._layouts = layouts
        self._refresh_edits()

    def _refresh_edits(self) -> None:
        if self._context.review:
            self.table.refill()
            doubts = sum(1 for _ in self._doubts())
            self.summary.setText(self._layouts + (f"⚠ {counted(doubts, 'doubt')}" if doubts else ""))
            self.doubt.setEnabled(bool(doubts))
            self.ask.setEnabled(self._context.saved.ask_next is not None)

    def _name(self, entry: Entry) -> QTableWidgetItem:
        review, layouts, reading = self._context.review, self._context.saved.layouts, self._reading(entry)
        assert review is not None
        layout = next((number for number, ids in enumerate(layouts) if entry.id in ids), 0)
        unseen = bool(layouts) and not any(id in review.key for id in layouts[layout])
        notes = [f"layout {layout + 1}{', unconfirmed' * unseen}"] * (len(layouts) > 1)
        notes += [counted(len(reading.texts), "row")] if reading and review.rules.schema.is_listing else []
        return cell(entry.name + (f" ({', '.join(notes)})" if notes else ""))

    def _cell(self, entry: Entry, field: Field) -> QTableWidgetItem:
        review, reading = self._context.review, self._reading(entry)
        assert review is not None
        if reading is None:
            return cell("…", "muted")
        text = ", ".join(shown(texts.get(field.name)) for texts in reading.texts[:8])
        before = self._context.saved.readings.get(entry.id) or reading
        if [texts.get(field.name) for texts in before.texts] != [texts.get(field.name) for texts in reading.texts]:
            old = ", ".join(shown(texts.get(field.name)) for texts in before.texts[:8])
            return cell(
                f"→ {text or '(nothing)'}",
                "good",
                f"Before: {old or '(nothing)'}\nAfter: {text or '(nothing)'}",
                wash=True,
            )
        draft = review.drafts.get(entry.id)
        if draft and not review.rules.schema.is_listing and field.id in draft.records[0].values:
            return cell(f"✎ {shown(draft.records[0].values[field.id], '(none)')}", "accent", wash=True)
        for problem in review.open_problems(entry.id, reading):
            if problem.field in (field.name, None):
                return cell(f"⚠ {text}", "doubt", problem.sentence, wash=True)
        return cell(text)

    def _doubts(self) -> Iterator[tuple[int, int, int]]:
        """Each as its page's position, its row and its column."""
        review = self._context.review
        assert review is not None
        columns = {field.name: place for place, field in enumerate(review.rules.schema.fields)}
        for position, entry in enumerate(review.entries):
            if (reading := self._reading(entry)) and reading.problems:
                problems = review.open_problems(entry.id, reading)
                yield from sorted({(position, p.row or 0, columns.get(p.field or "", 0)) for p in problems})

    def next_doubt(self) -> None:
        context, review = self._context, self._context.paged
        if review and (doubts := list(self._doubts())):
            here = ([entry.id for entry in review.entries].index(review.page_id or 0), context.line, context.column)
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
