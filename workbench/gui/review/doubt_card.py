"""One doubt at a time, with its answers on the keys 1, 2 and 3."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from workbench.app.history.snapshots import naming_fields
from workbench.app.review.questions import MOST_OPTIONS, Asked, between_pages, question_in_hand
from workbench.app.review.records import Doubt
from workbench.app.review.review import Review
from workbench.gui.icons import icon
from workbench.gui.review.field_actions import FieldActions
from workbench.gui.shell.context import Context
from workbench.gui.shell.menu_item import give_key
from workbench.gui.widgets import Action, Sign, button, column, holding, label, plain_tip, row
from workbench.runtime.documents.text import counted, one_line, shortened


class DoubtCard(QFrame):
    answering = Signal()  # its buttons are about to go, and the keyboard must not fall into a value's editor
    asks = Signal()  # about another cell

    def __init__(self, context: Context, fields: FieldActions, edit_formats: Action, remove_page: Action) -> None:
        super().__init__()
        self.setProperty("role", "doubt")
        self.setAccessibleName("Doubt")
        self._context = context
        self._fields = fields
        self._asked: Asked | None = None
        self._asked_of: object = None
        self._answered: object = None  # the cell whose answer is being learned, after which the next doubt comes up
        self.heading = label(role="heading", wrap=True)
        self.reason = label(wrap=True)
        self._next = button("Skip", self.next_doubt, "link", "Go to the next doubt (F8)")
        self.options = [button("", partial(self._answer, number), "option") for number in range(MOST_OPTIONS)]
        self._absent = button("Not here", self._answer_absent, "option", "This record has no such value (0)")
        for key, option in (*enumerate(self.options, 1), (0, self._absent)):
            give_key(option, str(key))
            option.setIcon(icon(f"numeric-{key}-box", "doubt"))
            option.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._formats = button("Numbers and dates…", edit_formats, "link")
        self._each = button("All of them: a record for each", self._answer_each, "link")
        self._remove = button("Remove this page…", remove_page, "link")
        self._drop = button("Remove the field", self._remove_field, "link", "No record needs it. Undo brings it back.")
        last = row(self._absent, self._drop)
        last.setStretch(0, 1)
        top = row(Sign("help-circle", "doubt"), self.heading, self._next)
        top.setStretch(1, 1)
        self._body = holding(
            column(self.reason, *self.options, last, self._each, self._formats, self._remove, spacing=4)
        )
        layout = column(top, self._body, spacing=4)
        layout.setContentsMargins(10, 6, 8, 8)
        self.setLayout(layout)
        self.hide()
        for signal in (context.edited, context.focused):
            signal.connect(self._refresh)
        context.tabulated.connect(self._follow_records)

    @property
    def is_asking(self) -> bool:
        return self._asked is not None

    def _in_hand(self) -> object:
        review = self._context.paged
        return review and (review.page_id, review.row, review.field.name)

    def _follow_records(self) -> None:
        context = self._context
        answered, self._answered = self._answered, None
        is_new = not context.moved and context.records.schema is not None
        if context.records.doubts and (is_new or (answered and answered == self._in_hand())):
            self._go(context.records.doubts[0])
        self._refresh()

    def _position(self) -> int | None:
        review = self._context.paged
        if review is None:
            return None
        return self._context.records.doubt_at(review.shown.id, review.row, review.field.name)

    def next_doubt(self) -> None:
        if doubts := self._context.records.doubts:
            position = self._position()
            self._go(doubts[0 if position is None else (position + 1) % len(doubts)])

    def _go(self, doubt: Doubt) -> None:
        review = self._context.review
        assert review is not None
        names = [field.name for field in review.stored_rules.schema.fields]
        column = names.index(doubt.problem.field) if doubt.problem.field in names else review.column
        self._context.go(doubt.page, doubt.problem.row or 0, column)

    def _question(self) -> Asked | None:
        """Where a row and its linked page part, neither page alone has a doubt."""
        sides, position = self._context.sides, self._position()
        if sides is None or sides.own.page_id is None:
            return None
        asked = question_in_hand(sides.in_hand) or question_in_hand(sides.own)
        if asked is None and position is not None and sides.beside and not self._is_edited(sides.in_hand):
            return between_pages(sides, self._context.records.doubts[position].problem)
        return asked

    def _is_edited(self, side: Review) -> bool:
        return side.cell(side.line, side.field).state == "edited"

    def _is_dispensable(self) -> bool:
        """Until the first save, a field may be only a guess that nobody asked for. One that names a record is not."""
        review = self._context.paged
        if review is None or review.source.approved is not None:
            return False
        schema = review.rules.schema
        return (
            review.field not in (schema.fields[0], schema.followed, *naming_fields(schema))
            and not review.field.required
        )

    def _refresh(self) -> None:
        review = self._context.paged
        records = self._context.records
        count = len(records.doubts)
        asked = self._asked = self._question()
        self._body.setVisible(asked is not None)
        self.setVisible(bool(review and (asked or count)))
        earlier, self._asked_of = self._asked_of, asked and self._in_hand()
        if asked is None:
            self.heading.setText(f"{counted(len(records.kinds), 'question')} to answer")
            self._next.setText("Go (F8)")
            self._next.show()
            return
        if earlier != self._asked_of:
            self.asks.emit()
        self.heading.setText(asked.heading[0].upper() + asked.heading[1:])
        position = self._position()
        alike = 0 if position is None else records.kinds[records.doubts[position].kind] - 1
        reason = shortened(asked.reason, 200)
        if alike:
            reason += f" The same goes for {alike:,} more."
        self.reason.setText(reason)
        self.reason.setToolTip(plain_tip(asked.reason))
        self._next.setText("Skip (F8)")
        self._next.setVisible(count > 1)
        self._absent.setVisible(asked.may_be_absent)
        self._drop.setVisible(asked.may_be_absent and self._is_dispensable())
        self._remove.setVisible(asked.unread_page and self._context.beside is None)
        self._each.setVisible(bool(asked.each))
        self._formats.setVisible(asked.about_formats and not asked.options)
        for number, made in enumerate(self.options):
            made.setVisible(number < len(asked.options))
        for key, (made, option) in enumerate(zip(self.options, asked.options, strict=False), 1):
            text = one_line(f"{option.label} {option.text}")
            fitted = made.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, max(120, self.width() - 64))
            made.setText(fitted.replace("&", "&&"))
            made.setAccessibleName(f"{key}: {text}")
            made.setToolTip(plain_tip(text))

    def _answer(self, number: int) -> None:
        if self._asked is None or number >= len(self._asked.options):
            return
        option = self._asked.options[number]
        self.answering.emit()
        if edit := option.edit:
            self._context.change(lambda review: edit())
            self._await_next()
        else:
            self._fields.answer_formats(option.formats, self._await_next)

    def _remove_field(self) -> None:
        self.answering.emit()
        self._fields.remove(self._context.field, self._await_next)

    def _answer_absent(self) -> None:
        self.answering.emit()
        self._context.change_value(lambda side: side.set_value(side.line, side.field, None))
        self._await_next()

    def _answer_each(self) -> None:
        assert self._asked is not None
        each = self._asked.each
        self.answering.emit()
        self._fields.expand(self._context.field, each)

    def _await_next(self) -> None:
        self._answered = self._in_hand()
