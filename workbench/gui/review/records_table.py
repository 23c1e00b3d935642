"""The typed records of all pages, as they would ship."""

from __future__ import annotations

import re
from urllib.parse import unquote

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableWidgetItem

from workbench.app.review.arranging import Arranged, copied
from workbench.app.review.records import SEPARATOR, Row
from workbench.gui.icons import icon
from workbench.gui.review.marks import CHANGED, LOOKS
from workbench.gui.shell.context import Context
from workbench.gui.theme import colour, swatch
from workbench.gui.widgets import Table, cell, plain_tip, shown
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import counted, has_digits
from workbench.runtime.rules.schema import Field

_WORD = re.compile(r"[^\W\d_]{3}")
_WIDEST = 400
_NARROWEST = 90
_LEAST_COLUMN = 36
_PAGE_COLUMN = 160
_WASHES = {"doubtful": "doubt_wash", "edited": "info_wash"}
_GAP = "\u2002"  # between a figure and the next column
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RecordsTable(Table):
    """The first column has each record's number on its page, and the last its page."""

    wants_editor = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__("Records")
        self.setProperty("role", "bare")
        self._context = context
        self._copier = context.latest()
        self.arranged: Arranged | None = None
        self.fields: list[Field] = []
        self._positions: dict[int, int] = {}
        self._shape: object = None
        self._following = False
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.horizontalHeader().setMinimumSectionSize(_LEAST_COLUMN)
        self.horizontalHeader().setDefaultSectionSize(_LEAST_COLUMN)  # the last column stretches, but never shrinks
        self.horizontalHeader().sectionPressed.disconnect()  # a click there sorts, and does not select
        self.currentCellChanged.connect(self._moved)
        self.cellDoubleClicked.connect(self.wants_editor)
        context.focused.connect(self.follow)
        context.edited.connect(self.follow)
        context.pages_read.connect(self._name_pages)

    def _name_pages(self) -> None:
        if len(self._positions) > 1 and self._context.saved.titles:
            self.refill()

    def field_at(self, place: int) -> Field | None:
        if 1 <= place <= len(self.fields):
            return self.fields[place - 1]
        return None

    def show_rows(self, arranged: Arranged) -> None:
        review = self._context.review
        has_other_values = self.arranged is None or self.arranged.records is not arranged.records
        self.arranged = arranged
        self.fields = arranged.records.fields
        self._positions = {entry.id: position for position, entry in enumerate(review.entries if review else [])}
        headings = ["", *(field.name for field in self.fields), "Page" if len(self._positions) > 1 else ""]
        shape = (self._context.source_id, self.fields, headings)
        self._following = True
        if shape != self._shape:
            self._shape = None  # until there are rows to fit the columns to
            self.setRowCount(0)
            self._set_headings(headings)
        self.fill_lazily(len(arranged.rows), self._row_cells, None)
        if shape != self._shape and arranged.rows:
            self._shape = shape
            self._fit()
            self.updateGeometries()  # or there is not yet a range to scroll in
        elif has_other_values and arranged.rows:
            self._widen()
        self._following = False
        self.follow()

    def _set_headings(self, headings: list[str]) -> None:
        self.setColumnCount(0)
        self.set_headings(headings)
        self.horizontalHeader().setVisible(bool(self.fields))
        for place, field in enumerate(self.fields, 1):
            heading = self.horizontalHeaderItem(place)
            assert heading is not None
            heading.setIcon(swatch(self._context.colour_of(field)))

    def _fit(self) -> None:
        """Texts share the room that the numbers and dates leave, which are never cut. The first gets a double share."""
        self.setColumnWidth(0, self.fontMetrics().horizontalAdvance(f"{self.rowCount():,}") + 38)
        wanted = self._wanted_widths()
        texts = [place for place in wanted if not self.fields[place - 1].is_typed]
        room = self._room()
        headings = {place: min(self.horizontalHeader().sectionSizeHint(place), _WIDEST) for place in texts}
        widths = dict(wanted)
        for widest in range(_WIDEST, _NARROWEST, -2):
            for place in texts:
                share = 2 * widest if place == texts[0] else widest
                widths[place] = min(wanted[place], max(share, headings[place]))
            if sum(widths.values()) <= room:
                break
        for place, width in widths.items():
            self.setColumnWidth(place, width)

    def _widen(self) -> None:
        """A correction may bring longer values. They get the spare room, and no column shrinks."""
        spare = self._room() - sum(map(self.columnWidth, range(1, len(self.fields) + 1)))
        for place, wanted in self._wanted_widths().items():
            more = min(spare, min(wanted, _WIDEST) - self.columnWidth(place))
            if more > 0 and self.sizeHintForColumn(place) > self.columnWidth(place):
                self.setColumnWidth(place, self.columnWidth(place) + more)
                spare -= more

    def _wanted_widths(self) -> dict[int, int]:
        wanted = {}
        for place in range(1, len(self.fields) + 1):
            wanted[place] = max(self.sizeHintForColumn(place) + 30, self.horizontalHeader().sectionSizeHint(place))
        return wanted

    def _room(self) -> int:
        """For the fields' columns, beside a scroll bar that may not be there yet."""
        last = _PAGE_COLUMN if len(self._positions) > 1 else _LEAST_COLUMN
        inside = self.contentsRect().width() - self.verticalScrollBar().sizeHint().width()
        return inside - self.columnWidth(0) - last

    def _row_cells(self, place: int) -> list[QTableWidgetItem]:
        assert self.arranged is not None
        if place >= len(self.arranged.rows):  # Qt scrolls before it has dropped the old rows
            return []
        row = self.arranged.rows[place]
        page = ""
        if len(self._positions) > 1:
            saved = self._context.saved
            page = saved.titles.get(row.page, "")
            if self.arranged.records.schema and self.arranged.records.schema.is_listing:  # its pages share a title
                page = f"{self._positions.get(row.page, 0) + 1} · {page}"
            if row.page in saved.layouts:
                page += f" (layout {saved.layouts[row.page]})"
        return [self._number(row), *(_value(row, field) for field in self.fields), cell(page, "muted")]

    def _number(self, row: Row) -> QTableWidgetItem:
        assert self.arranged is not None and self.arranged.records.schema is not None
        number = row.number
        if not self.arranged.records.schema.is_listing:
            number = self._positions.get(row.page, 0)
        reasons = [f"{problem.reason}." for problem in row.problems if problem.field is None]
        item = cell(f"{number + 1:,}", "faint", "\n".join(reasons))
        item.setTextAlignment(_RIGHT)
        if reasons:
            item.setIcon(icon(LOOKS["doubtful"].icon, "doubt"))
        elif confirmed := [field.name for field in self.fields if row.state(field) == "confirmed"]:
            item.setIcon(icon(LOOKS["confirmed"].icon, "good"))
            item.setToolTip(plain_tip(f"{LOOKS['confirmed'].words}: {', '.join(confirmed)}."))
        return item

    def _moved(self, line: int, place: int) -> None:
        review = self._context.review
        if self._following or line < 0 or review is None or self.arranged is None:
            return
        column = review.column
        ids = [field.id for field in review.stored_rules.schema.fields]
        if (field := self.field_at(place)) and field.id in ids:
            column = ids.index(field.id)
        row = self.arranged.rows[line]
        self._context.go(row.page, row.number, column)

    def _place_in_hand(self) -> int | None:
        review = self._context.paged
        if review is None or self.arranged is None:
            return None
        return self.arranged.place_of(review.page_id, review.row)

    def follow(self) -> None:
        """The table follows the cell in hand."""
        review = self._context.paged
        line = self._place_in_hand()
        if review is None or review.is_opening:
            return
        self._following = True
        if line is None:
            self.setCurrentCell(-1, -1)
        else:
            place = self.fields.index(review.field) + 1 if review.field in self.fields else 0
            is_beside = self.hasFocus() and self.field_at(self.currentColumn()) is None
            if line != self.currentRow() or not (place == self.currentColumn() or is_beside):
                self.clearSelection()
                self.setCurrentCell(line, place)
                self._show_in_hand()
        self._following = False

    def _show_in_hand(self) -> None:
        if self.currentRow() >= 0:
            self.scrollTo(self.currentIndex())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_in_hand()

    def follow_page(self, node: Node) -> None:
        review = self._context.paged
        if review and self.arranged:
            line = self.arranged.place_of(review.page_id, review.traced.row_at(node))
            if line is not None:
                self.verticalScrollBar().setValue(line)

    def step(self, by: int) -> None:
        """To the next record in the table's own order."""
        line = self._place_in_hand()
        line = 0 if line is None else line + by
        if self.arranged and 0 <= line < len(self.arranged.rows):
            row = self.arranged.rows[line]
            self._context.go(row.page, row.number, self._context.column)
        elif by > 0:
            self._context.told.emit("That was the last record.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.wants_editor.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Only the rows in sight have cells to search. The search box looks in all."""

    def copy(self, everything: bool = False) -> None:
        """With every row chosen, the headings come too."""
        if self.arranged is None or not self.arranged.rows or not (everything or self.selectedRanges()):
            return
        rows, fields = self.arranged.rows, self.fields
        if not everything:
            chosen = self.selectedRanges()[0]
            rows = rows[chosen.topRow() : chosen.bottomRow() + 1]
            fields = fields[max(0, chosen.leftColumn() - 1) : chosen.rightColumn()] or fields
        with_headings = everything or len(rows) == len(self.arranged.rows) > 1

        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._context.told.emit(f"Copied {counted(len(rows), 'record')}.")

        self._copier.run(lambda job: copied(rows, fields, with_headings), done)


def _value(row: Row, field: Field) -> QTableWidgetItem:
    state = row.state(field)
    if state == "empty" and field.id in row.awaited:
        return cell("…", "faint", "A run looks for it on the linked page, which is not saved.")
    look = LOOKS[state]
    text = row.shown(field)
    on_page = shown(row.texts[field.name])
    lines = [text if on_page == text else f"The page says “{on_page}”."]
    wash = _WASHES.get(state)
    if state == "edited" and row.given and not row.is_changed(field):
        lines.append(f"You said: {shown(row.given.values[field.id], 'not on this page')}")
    if row.before and row.is_changed(field):
        lines.append(f"Before: {shown(row.before[field.name], 'nothing')}")
        if state in ("checked", "empty"):
            look = CHANGED
            wash = "good_wash" if field.name in row.latest else None
    lines += [f"{look.words}.", *(f"{problem.reason}." for problem in row.problems_of(field))]
    if field.is_link and not field.many:
        text = SEPARATOR.join(map(_end_of, text.split(SEPARATOR)))
    item = cell(text, "muted" if state == "fixed" else "", "\n".join(filter(None, lines)))
    item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, look.words)
    if wash or look is CHANGED:
        item.setIcon(icon(look.icon, look.token))
    if wash:
        item.setBackground(colour(wash))
    if field.value_type.is_numeric:
        item.setTextAlignment(_RIGHT)
        item.setText(item.text() + _GAP)
    return item


def _end_of(address: str) -> str:
    """Return an address from the last part of its path that has words, since a column's addresses all start alike."""
    path, mark, query = address.partition("?")
    steps = path.rstrip("/").partition("://")[2].split("/")[1:]
    if not steps:
        return address
    start = max((number for number, step in enumerate(steps) if _WORD.search(step)), default=0)
    if start and len(steps[start - 1]) > len(steps[start]) and has_digits(steps[start - 1]):
        start -= 1  # an id, and then a word such as "view"
    return unquote(f"…/{'/'.join(steps[start:])}{mark}{query}")
