"""The open page of a source, and the edits that can be made on it. Widgets only show it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.app.jobs import Job
from workbench.app.review.answers import (
    answered,
    as_answer,
    edited_cells,
    reverted,
    with_record,
    with_records,
    without_record,
)
from workbench.app.review.cells import Cell, cell_of
from workbench.app.review.editing import Editing
from workbench.app.review.open_page import Line, OpenPage, lines_of, open_page
from workbench.learning.examples import Anchor
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Traced, setting_of
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.values.value_type import Setting
from workbench.store.models import Answers, RecordAnswers
from workbench.store.sources import Source
from workbench.store.store import Store

Opening = Callable[[Job], OpenPage]
Later = Callable[["Review", Opening], None]
_GUIDE_ROWS = 2


class Review:
    """The open page of one side of a source, and the cell in hand. Its edits go to `editing`.

    With `later`, pages are opened wherever that runs the work, and stay as they are until it is brought to `take`.
    """

    shown: OpenPage

    def __init__(self, editing: Editing, store: Store, page_id: int | None = None, later: Later | None = None) -> None:
        self.editing = editing
        self.store = store
        self._later = later or (lambda review, opening: review.take(opening(Job())))
        self.discard: Callable[[OpenPage], object] = lambda shown: shown.document.release()
        self.page_id: int | None = None
        self.column = 0
        self._line = 0
        self._lines: list[Line] = []
        self._edited: set[tuple[int, str]] = set()
        self._arranged_for: Answers | None = None
        self._wanted: tuple[int, Ruleset] | None = None  # the page that is open, or on its way
        self._landing: int | None = None  # the row to take up there
        self.reload(page_id)

    @property
    def source(self) -> Source:
        return self.editing.source

    def reload(self, page_id: int | None = None) -> None:
        """Catch up with `editing` once it has reloaded. This page opens, or else the one that was open, or any."""
        self.stored_rules = self.store.part_of(self.editing.stored_rules)
        self.entries = self.store.pages.saved(self.source.id)
        ids = [entry.id for entry in self.entries]
        choices = [page_id, self._wanted and self._wanted[0]]
        if not self.store.is_linked:  # a linked page is opened for its row
            choices += [*self.editing.edit.drafts, *ids[:1]]
        self._arranged_for = None
        if self.page_id not in ids:
            self.page_id = None
        chosen = next((id for id in choices if id in ids), None)
        if chosen is None:
            self.close()
        else:
            self.open(chosen)
        self.focus(self.line, self.column)

    def open(self, page_id: int, row: int | None = None) -> None:
        """Open a page under the rules in view. With `row`, the row of that number is then in hand."""
        wanted = (page_id, self.store.part_of(self.editing.rules_in_view))
        if row is not None:
            self._landing = row
        if wanted != self._wanted:
            self._wanted = wanted
            self._later(self, partial(open_page, self.store, *wanted, self.editing.answers(page_id)))
        elif not self.is_opening:
            self._land()

    def close(self) -> None:
        self._wanted = self.page_id = None

    def follow_rules(self) -> None:
        """Read the page again if other rules are now in view."""
        if self._wanted:
            self.open(self._wanted[0])

    @property
    def is_opening(self) -> bool:
        if self._wanted is None:
            return False
        return self.page_id is None or self._wanted != (self.page_id, self.shown.rules)

    def take(self, opened: OpenPage) -> None:
        """Show a page that has been opened, unless another is wanted by now."""
        if self._wanted != (opened.id, opened.rules):
            return
        if opened.id != self.page_id:
            self._line = 0
        if self.page_id is not None:
            self.discard(self.shown)
        self.shown = opened
        self.page_id = opened.id
        self._arranged_for = None
        self._land()

    def _land(self) -> None:
        if self._landing is not None:
            self.focus(self.line_of(self._landing) or 0, self.column)
            self._landing = None

    @property
    def rules(self) -> Ruleset:
        """Return the rules that the page is shown with."""
        if self.page_id is None:
            return self.stored_rules
        return self.shown.rules

    @property
    def page(self) -> Page:
        return self.shown.page

    @property
    def document(self) -> Document:
        return self.shown.document

    @property
    def traced(self) -> Traced:
        return self.shown.traced

    @property
    def setting(self) -> Setting:
        return setting_of(self.rules.formats, self.page, self.document)

    @property
    def field(self) -> Field:
        """Return the field of the cell in hand."""
        fields = self.rules.schema.fields
        return fields[min(self.column, len(fields) - 1)]

    @property
    def row(self) -> int | None:
        """Return the number of the row in hand, if the rules read it."""
        if not self.lines:
            return None
        return self.lines[self.line].row

    @property
    def is_table(self) -> bool:
        """Return whether a page has many records."""
        return self.rules.schema.is_listing

    @property
    def position(self) -> int:
        """Return the place among the saved pages of the one that is open, or on its way."""
        assert self._wanted is not None
        return [entry.id for entry in self.entries].index(self._wanted[0])

    def focus(self, line: int, column: int) -> None:
        self._line = max(0, min(line, len(self.lines) - 1))
        self.column = min(column, len(self.stored_rules.schema.fields) - 1)

    def focus_field(self, field: Field) -> None:
        self.column = [known.id for known in self.stored_rules.schema.fields].index(field.id)

    @property
    def answers(self) -> Answers:
        """Return the open page's answers as they are with its edits."""
        return self.editing.answers(self.page_id)

    @property
    def lines(self) -> list[Line]:
        self._arrange()
        return self._lines

    @property
    def line(self) -> int:
        """Return the number of the line in hand. With `column`, it gives the cell in hand."""
        self._arrange()
        return self._line

    def _arrange(self) -> None:
        """Pair the page's rows with its answers again, if either has changed."""
        answers = self.answers
        if self.page_id is None:
            self._lines, self._line = [], 0
        elif answers is not self._arranged_for:
            shown = self.shown
            self._arranged_for = answers
            self._edited = edited_cells(answers, self.editing.stored_answers(self.page_id))
            if answers == shown.answers:
                self._lines = list(shown.lines)
            else:
                self._lines = lines_of(shown.rules, shown.page, shown.document, shown.traced, answers)
            self._line = min(self._line, len(self._lines) - 1)

    def line_of(self, row: int | None) -> int | None:
        if row is None:
            return None
        return next((number for number, line in enumerate(self.lines) if line.row == row), None)

    def line_at(self, node: Node) -> int | None:
        return self.line_of(self.traced.row_at(node))

    def new_line(self) -> int:
        """Make room for a row that the rules miss, and return its number. It goes again unless it is given a value."""
        self.lines.append(Line())
        return len(self.lines) - 1

    def row_elements(self, line: Line) -> list[Node]:
        """Return a row's elements. A row that is the whole page has none, and nor has one that is not found."""
        if line.row is None:
            return []
        scope = self.traced.entries[line.row].scope
        if scope.is_page:
            return []
        return scope.row.members

    def is_in_row(self, node: Node) -> bool:
        """Return whether the element is in the row in hand, which may be the whole page."""
        return self.row is not None and self.traced.entries[self.row].scope.owns(node)

    def cell(self, number: int, field: Field) -> Cell:
        line = self.lines[number]
        return cell_of(self.shown, line.row, field, self.record(line), self._is_edited(line, field))

    def record(self, line: Line) -> RecordAnswers:
        if line.record is None:
            return RecordAnswers()
        return self.answers.records[line.record]

    def _is_edited(self, line: Line, field: Field) -> bool:
        self._arrange()
        return (line.record, field.id) in self._edited

    def set_value(self, number: int, field: Field, text: Text, clicked: Node | None = None) -> None:
        """Answer a cell. None means "not on this page". A fixed field takes no answer."""
        if field.fixed is not None:
            return
        line = self.lines[number]
        texts = as_list(text)
        if not field.many:
            texts = [text.strip() for text in texts]
        anchor = None
        if clicked is not None:
            anchor = Anchor.at(self.document, clicked)
        self.set_record(line, answered(self.record(line), field.id, as_answer(field, texts), anchor))

    def set_record(self, line: Line, record: RecordAnswers) -> None:
        record = record.model_copy(update={"row": record.row or self._row_anchor(line)})
        if line.record is None:
            self.set_answers(self._with_new(self.answers, record))
        else:
            self.set_answers(with_record(self.answers, line.record, record))

    def _with_new(self, answers: Answers, record: RecordAnswers) -> Answers:
        """Return the answers with a record added in the page's order, which the learner takes them to be in."""
        lines = {line.record: line for line in self.lines}
        records = list(answers.records)
        place = len(records)
        if own := _place_of(record):
            for number, other in reversed(list(enumerate(records))):
                anchor = _place_of(other) or self._row_anchor(lines.get(number, Line()))
                if anchor and anchor.path <= own.path:
                    break
                if anchor:
                    place = number
        records.insert(place, record)
        return with_records(answers, records)

    def toggle_absent(self, number: int, field: Field) -> None:
        cell = self.cell(number, field)
        if cell.absent and cell.state == "edited":
            self.revert(number, field)
        else:
            self.set_value(number, field, None)

    def confirm(self, number: int, field: Field) -> None:
        """Make the value that is shown an answer."""
        if text := self.cell(number, field).text:
            self.set_value(number, field, text)

    def revert(self, number: int, field: Field) -> None:
        """Take back a cell's edit."""
        line = self.lines[number]
        if self._is_edited(line, field):
            self.set_answers(reverted(self.answers, self.editing.stored_answers(self.page_id), [field.id], line.record))

    def reject_row(self, number: int) -> None:
        """Say that this row is no record. One that the analyst gave is just taken out."""
        line = self.lines[number]
        draft = self._with_guides(but=line)
        if line.record is not None:
            draft = without_record(draft, line.record)
        if anchor := self._row_anchor(line):
            draft = draft.model_copy(update={"rejected": (*draft.rejected, anchor)})
        self.set_answers(draft)

    def add_row(self, node: Node) -> None:
        """Say that this element is in a row that the rules miss, or in one that was rejected."""
        draft = self._with_guides()
        rejected = tuple(anchor for anchor in draft.rejected if not self._is_in(anchor, node))
        if rejected == draft.rejected:
            draft = self._with_new(draft, RecordAnswers(row=Anchor.at(self.document, node)))
        self.set_answers(draft.model_copy(update={"rejected": rejected}))

    def _is_in(self, row: Anchor, node: Node) -> bool:
        head = row.find(self.document)
        if head is None:
            return False
        own = self.traced.row_at(node)
        return self.document.holds(head, node) or (own is not None and own == self.traced.row_at(head))

    def _with_guides(self, but: Line | None = None) -> Answers:
        """Return the answers with some rows known to be rows, without confirming their values."""
        others = [line for line in self.lines if line != but and line.row is not None]
        if any(line.record is not None for line in others):
            return self.answers
        guides = [RecordAnswers(row=self._row_anchor(line)) for line in others[:_GUIDE_ROWS]]
        return with_records(self.answers, [*self.answers.records, *guides])

    def _row_anchor(self, line: Line) -> Anchor | None:
        if elements := self.row_elements(line):
            return Anchor.at(self.document, elements[0])
        return None

    def set_answers(self, draft: Answers) -> None:
        """Edit the open page."""
        assert self.page_id is not None
        self.editing.set_answers({self.page_id: draft})


def _place_of(record: RecordAnswers) -> Anchor | None:
    return record.row or next(iter(record.anchors.values()), None)
