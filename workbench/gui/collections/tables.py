"""The tables of a collection: its records, its changes, its unsure pairs and its edits."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTableWidgetItem, QWidget

from workbench.app.collections.changes import EventChange, News
from workbench.app.collections.events import Event
from workbench.app.collections.merged import Merged, Unsure, when
from workbench.app.history.one_off_edits import ListedEdit
from workbench.gui.icons import icon
from workbench.gui.widgets import Cells, Table, button, cell, column, label, mark_as_edited, row
from workbench.runtime.documents.text import counted

_SIGNS = {
    News.CANCELLED: ("cancel", "bad"),
    News.POSTPONED: ("timer-sand", "bad"),
    News.MOVED: ("swap-horizontal", "doubt"),
    News.SOLD_OUT: ("ticket-outline", "doubt"),
    News.BACK_ON: ("restore", "good"),
    News.NEW: ("plus", "good"),
    News.CHANGED: ("pencil-outline", "accent"),
    News.GONE: ("minus", "bad"),
    News.OVER: ("check", "muted"),
}
_LEADING = ("title", "start", "venue")


def value_cell(event: Event, name: str) -> QTableWidgetItem:
    """Return a value's cell, marked if it is edited or calls the event off."""
    text = event.text(name)
    if name in event.own:
        own = event.as_read.text(name) or "nothing"
        return mark_as_edited(cell(text, tip=f"{text}\nEdited. The page has: {own}"))
    if name == "status" and event.notice:
        return cell(text, _SIGNS[News(event.notice)][1])
    return cell(text, tip=event.values[name] if name == "start" and event.start else "")


class EventTable(Table):
    """Each row shows one of the collection's records."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setProperty("role", "bare")
        self.events: Sequence[Event] = []
        self.names: dict[int, str] = {}  # the field that each column shows

    @property
    def chosen(self) -> Event | None:
        return next((self.events[index.row()] for index in self.selectionModel().selectedRows()), None)

    def show_events(self, merged: Merged, events: Sequence[Event]) -> None:
        names = merged.filled_fields
        lead = len([name for name in names if name in _LEADING]) or 1
        self.events = events
        self.names = {place + (place >= lead): name for place, name in enumerate(names)}
        self.set_headings([*names[:lead], "sources", *names[lead:]])

        def cells(number: int) -> Cells:
            values = [value_cell(events[number], name) for name in names]
            return [*values[:lead], cell(", ".join(events[number].sources), "muted"), *values[lead:]]

        self.fill_lazily(len(events), cells, 280)

    def show_changes(self, merged: Merged, changes: Sequence[EventChange]) -> None:
        names = _LEADING if merged.has_events else ()
        self.events = [change.event for change in changes]
        self.names = dict(enumerate(names, 1))
        self.set_headings(["change", *(names or ["record"]), "sources", "what changed"])

        def cells(number: int) -> Cells:
            change = changes[number]
            sign, tone = _SIGNS[change.kind]
            kind = cell(change.kind, tone)
            kind.setIcon(icon(sign, tone))
            values = [value_cell(change.event, name) for name in names] or [cell(change.event.key)]
            return [kind, *values, cell(", ".join(change.event.sources), "muted"), change.details]

        self.fill_lazily(len(changes), cells, 280)


class PairsPane(QWidget):
    """The open questions, and under them the answers that have been given."""

    answered = Signal(object, bool)
    taken_back = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._unsure: list[Unsure] = []
        self._answered: list[str] = []
        self.table = Table("Unsure pairs", ["Question", "One listing", "The other"], "No pair of listings is in doubt.")
        self.table.setProperty("role", "bare")
        self.table.setWordWrap(True)
        self.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().lineSpacing() + 14)
        self.same = button("Yes, the same", lambda: self._answer(True), "primary", icon="check")
        self.apart = button("No, keep them apart", lambda: self._answer(False), icon="close")
        self.again = button("Ask again", self._take_back, "quiet", icon="undo")
        about = label("They stay apart until you answer. Each question is asked once.", "muted")
        bar = row(self.same, self.apart, self.again, None, about, margin=8)
        self.setLayout(column(bar, self.table, spacing=0))
        self.table.itemSelectionChanged.connect(self._enable)

    def show_pairs(self, merged: Merged) -> None:
        answers = merged.collection.choices.answers
        at = max(0, min(self.table.currentRow(), len(merged.unsure) - 1))
        self._unsure = merged.unsure
        self._answered = list(reversed(answers))

        def cells(number: int) -> Cells:
            if number < len(merged.unsure):
                return _pair_cells(merged.unsure[number])
            answer = answers[self._answered[number - len(merged.unsure)]]
            texts = (f"{answer.question}\nYou said {'yes' if answer.is_same else 'no'}.", *answer.listings)
            return [_lines(text, "muted") for text in texts]

        self.table.fill_lazily(len(merged.unsure) + len(answers), cells, 440)
        self.table.selectRow(at)
        self._enable()

    def _enable(self) -> None:
        at = self.table.currentRow()
        self.same.setEnabled(0 <= at < len(self._unsure))
        self.apart.setEnabled(0 <= at < len(self._unsure))
        self.again.setEnabled(at >= len(self._unsure))

    def _answer(self, is_same: bool) -> None:
        self.answered.emit(self._unsure[self.table.currentRow()], is_same)

    def _take_back(self) -> None:
        self.taken_back.emit(self._answered[self.table.currentRow() - len(self._unsure)])


def _pair_cells(unsure: Unsure) -> Cells:
    about = f"They differ in {' and '.join(doubt.about for doubt in unsure.doubts)}."
    if unsure.count > 1:
        about += f" It settles {counted(unsure.count, 'pair')}."
    texts = [f"{unsure.question}\n{about}"]
    for entry in (unsure.one, unsure.other):
        place = "  ·  ".join(filter(None, (entry.values["venue"] or "no venue", entry.notice)))
        texts.append(f"{entry.values['title']}\n{when(entry)}  ·  {place}  ·  from {entry.reader.source}")
    return [_lines(text) for text in texts]


def _lines(text: str, role: str = "") -> QTableWidgetItem:
    made = cell(text, role)
    made.setText(text)
    return made


def edit_cells(listed: ListedEdit) -> Cells:
    texts = (listed.made, listed.source, listed.edit.key, listed.state, listed.change)
    return [cell(text, "" if listed.edit.lapsed_in is None else "muted") for text in texts]
