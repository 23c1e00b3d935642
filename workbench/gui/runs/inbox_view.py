"""The inbox: its items at the left, and beside them the one in hand, with its records, its page and its answers."""

from __future__ import annotations

from functools import cached_property, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
)

from workbench.app.inbox.gathering import read_items
from workbench.app.inbox.inbox import Inbox
from workbench.app.inbox.items import Answer, Card, Item, Outcome, Place
from workbench.app.review.open_page import Elements
from workbench.gui.icons import icon
from workbench.gui.runs.running import Running
from workbench.gui.runs.signs import SIGNS
from workbench.gui.shell.context import Context
from workbench.gui.shell.menu_item import give_key
from workbench.gui.theme import colour, field_colour
from workbench.gui.viewer.page_view import Mark, PageView, row_marks
from workbench.gui.widgets import (
    Cells,
    Table,
    button,
    cell,
    column,
    confirm,
    empty_state,
    frame,
    holding,
    label,
    page_heading,
    plain_tip,
    row,
    set_role,
)
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import shortened
from workbench.runtime.errors import WorkbenchError

_MOST_ANSWERS = 4
_LIST_WIDTH = 270
_ROWS_BESIDE_A_PAGE = 6
_ZOOM = 0.8
_KEYS = "Enter takes the blue answer, a digit any other, and S skips."


class InboxView(QFrame):
    wants = Signal(object)  # a link

    def __init__(self, context: Context, running: Running) -> None:
        super().__init__()
        self.setProperty("role", "sheet")
        self._context = context
        self.inbox = Inbox()
        self.card: Card | None = None  # answers are taken only while it is in sight
        self.wanted: int | None = None  # the source whose held records to show first
        self._carded: Item | None = None
        self._page: Page | None = None
        self.summary = label(role="muted")
        self.list = QListWidget()
        self.heading = label(role="subtitle", wrap=True)
        self.reason = label(wrap=True)
        self.answers = [button("", partial(self._answer, number)) for number in range(_MOST_ANSWERS)]
        self._skip = button("Skip (S)", self._move_on, "link", "It stays in the list")
        self.records = Table("The item's records")
        self.raw = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._holder = frame("card", column(margin=1))
        self._run = button("Run all", running.run_all, tip="Shift+F5", icon="play")
        self._arrange()
        self._reader, self._opener = context.latest(), context.latest()
        self.list.currentRowChanged.connect(self._choose)
        self.records.itemSelectionChanged.connect(self._choose_record)
        context.stored.connect(self._refresh)
        context.busy_changed.connect(self._enable)
        context.busy_changed.connect(self._refresh)

    def _arrange(self) -> None:
        self.list.setProperty("role", "side")
        self.list.setAccessibleName("Items, worst first")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedWidth(_LIST_WIDTH)
        self.raw.setAccessibleName("The raw entry")
        for key, made in enumerate(self.answers, 1):
            give_key(made, str(key))
            made.setMinimumWidth(40)
        give_key(self._skip, "S")
        card = column(
            self.heading,
            self.reason,
            row(*self.answers, None, self._skip),
            self.records,
            self._holder,
            self.raw,
            None,
            spacing=8,
        )
        for grows in (self._holder, self.raw):
            card.setStretchFactor(grows, 100)
        self._cards = QStackedWidget()
        self._cards.addWidget(holding(card))
        self._cards.addWidget(empty_state("check-all", "That was the last one", "Choose an item to look at it again."))
        self._cards.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        both = row(self.list, self._cards, spacing=16)
        both.setContentsMargins(20, 0, 24, 12)
        self._body = QStackedWidget()
        self._body.addWidget(empty_state("timer-sand", "Reading the last runs…", ""))
        self._body.addWidget(empty_state("check-all", "Nothing needs you", "Each source's records are under Overview."))
        self._body.addWidget(holding(both))
        layout = column(page_heading(label("Inbox", "title"), self.summary, self._run), self._body, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @cached_property
    def view(self) -> PageView:
        """A web view is slow to make, so it waits for the first page."""
        view = PageView("The record's page")
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = self._holder.layout()
        assert layout is not None
        layout.addWidget(view)
        view.ready.connect(view.show)
        return view

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.list.isVisible():
            self.list.setFocus()  # as a focus proxy, it would make Tab skip the button above it

    def showEvent(self, event: QShowEvent) -> None:
        self._carded = None
        self._show_card(None)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the keyboard, or else the likely answer. Held down, it answers once."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.isAutoRepeat():
            return
        elif isinstance(focused := self.focusWidget(), QPushButton):
            focused.click()
        elif self.card and self.card.has_likely:
            self.answers[0].click()
        elif self.card:
            self._context.told.emit("No answer is likely here. Choose one by its digit, or skip it with S.")

    def _refresh(self) -> None:
        """Read the items anew. While a job writes to the store, those in sight stay until it has ended."""
        if self.isVisible() and not (self._context.busy and self.inbox.items):
            read = partial(read_items, self._context.app.store)
            self._reader.run(read, self._take_items, lambda error: self.summary.setText(str(error)))

    def _take_items(self, items: list[Item]) -> None:
        self.inbox.take_in(items)
        if self.wanted is not None:
            self.inbox.choose_of(self.wanted)
            self.wanted = None
        self.summary.setText(f"{self.inbox.summary} {_KEYS if items else ''}")
        self._body.setCurrentIndex(2 if items else 1)
        if self.hasFocus():
            self.list.setFocus()
        self._show_items()

    def _show_items(self) -> None:
        inbox = self.inbox
        self.list.blockSignals(True)
        while self.list.count() > len(inbox.items):
            self.list.takeItem(self.list.count() - 1)
        self.list.addItems([""] * (len(inbox.items) - self.list.count()))
        for number, item in enumerate(inbox.items):
            _describe(self.list.item(number), item, inbox.is_passed(item))
        self.list.setCurrentRow(inbox.items.index(inbox.in_hand) if inbox.in_hand else -1)
        self.list.blockSignals(False)
        self._open()

    def _choose(self, number: int) -> None:
        if number >= 0:
            self.inbox.choose(number)
            self._open()

    def _move_on(self) -> None:
        self.inbox.skip()
        self._show_items()

    def _open(self) -> None:
        """Show the item in hand. One that was in sight already keeps its record in hand."""
        item, earlier = self.inbox.in_hand, self._carded
        self._carded = item
        self._cards.setCurrentIndex(int(item is None))
        if item is None or earlier is None or item.cause != earlier.cause:
            self._opener.drop()
            self._show_card(None)
        if item:
            self.heading.setText(f"{item.heading}  ·  {item.whose}")
            self._load(max(0, self.records.currentRow()))

    def _choose_record(self) -> None:
        self.card = None  # its answers are those of another record
        self._load(max(0, self.records.currentRow()))

    def _load(self, number: int) -> None:
        if self._carded:
            self._opener.run(partial(self._carded.card, number), self._show_card, self._show_error)

    def _show_error(self, error: WorkbenchError) -> None:
        self._show_card(Card(str(error), [], has_likely=False))

    def _show_card(self, card: Card | None) -> None:
        self.card = card
        card = card or Card("Reading its page…", [])
        self.reason.setText(shortened(card.reason, 700))
        self.reason.setToolTip(plain_tip(card.reason))
        for number, made in enumerate(self.answers):
            if made.hasFocus():
                self.list.setFocus()
            made.setVisible(number < len(card.answers))
        for key, (made, answer) in enumerate(zip(self.answers, card.answers, strict=False), 1):
            is_likely = key == 1 and card.has_likely
            made.setText(answer.text.replace("&", "&&"))
            made.setIcon(icon(f"numeric-{key}-box", "accent_text" if is_likely else "muted"))
            set_role(made, "primary" if is_likely else "")
        self._show_records(card)
        self.raw.setPlainText(card.raw)
        self.raw.setVisible(bool(card.raw))
        self._holder.setVisible(card.place is not None)
        if card.place:
            self._show_place(card.place, card.doubted)
        self._enable()

    def _show_records(self, card: Card) -> None:
        table = self.records
        if table.hasFocus() and not card.rows:
            self.list.setFocus()
        table.blockSignals(True)
        in_hand = max(0, min(table.currentRow(), len(card.rows) - 1))
        table.set_headings(card.headings)
        table.fill_lazily(len(card.rows), partial(_cells, card), 300)
        table.selectRow(in_hand)
        table.blockSignals(False)
        table.fit_height(_ROWS_BESIDE_A_PAGE if card.place or card.raw else 3 * _ROWS_BESIDE_A_PAGE)
        table.setVisible(bool(card.rows))

    def _show_place(self, place: Place, doubted: frozenset[str]) -> None:
        side, view = place.side, self.view
        if self._page and self._page.digest == side.page.digest:
            view.use_elements(Elements(side.document))
        else:
            self._page = side.page
            view.blank()
            view.hide()  # until it is ready, or another source's page would stand under this one's question
            view.show_page(side.page, side.document)
        view.setZoomFactor(_ZOOM)
        view.hide_overlays(True)
        marks = []
        for outline in side.outlines:
            is_doubted = outline.name in doubted
            tag = ("or this?" if outline.is_rival else outline.name) if is_doubted else ""
            marks.append(Mark(outline.node, outline.text, field_colour(outline.column), tag, is_doubted))
        marks = [*row_marks(place.asked), *sorted(marks, key=lambda mark: not mark.strong)]
        view.mark(marks)
        view.hold_row(place.rows)
        for node in [*(mark.node for mark in marks if mark.strong), *place.rows, *(mark.node for mark in marks)][:1]:
            view.reveal(node)

    def _enable(self) -> None:
        for made in (*self.answers, self._run):
            made.setEnabled(not self._context.busy)

    def _answer(self, number: int) -> None:
        if self.card is None or number >= len(self.card.answers):
            return
        answer = self.card.answers[number]
        self.list.setFocus()
        if answer.warning:
            confirm(self, answer.warning, answer.text, partial(self._carry_out, answer))
        else:
            self._carry_out(answer)

    def _carry_out(self, answer: Answer) -> None:
        self._context.start(answer.text, answer.work, partial(self._conclude, self.inbox.in_hand))

    def _conclude(self, answered: Item | None, outcome: Outcome) -> None:
        """The next item is shown only once all are read anew, since the answer may have settled it too."""
        self._opener.drop()
        self._carded = None
        self._show_card(None)
        if outcome.link:
            self.wants.emit(outcome.link)
        elif answered:
            self.inbox.note_answered(answered)
            self._context.reload()
        self._context.told.emit(outcome.sentence)


def _describe(line: QListWidgetItem, item: Item, is_passed: bool) -> None:
    count = f"  ·  {item.count:,}" if item.count > 1 else ""
    line.setText(f"{item.heading}\n{item.whose}{count}")
    line.setToolTip(plain_tip(line.text()))
    line.setIcon(icon(*SIGNS[item.condition]))
    line.setForeground(colour("faint" if is_passed else "text"))


def _cells(card: Card, number: int) -> Cells:
    pairs = zip(card.headings, card.rows[number], strict=True)
    return [cell(text, "doubt", wash=True) if heading in card.doubted else cell(text) for heading, text in pairs]
