"""A review of one source: the open page and the edits that are not yet saved. Widgets only show it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.app.jobs import Job
from workbench.app.review.answers import (
    answered,
    as_answer,
    with_record,
    with_records,
    without_record,
)
from workbench.app.review.both_sides import forget_both
from workbench.app.review.cells import Cell, cell_of
from workbench.app.review.corrections import starting_rules
from workbench.app.review.drafts import edited_cells, pending, reverted
from workbench.app.review.forgetting import Forgotten, forget
from workbench.app.review.open_page import Line, OpenPage, lines_of, open_page
from workbench.app.review.undo import Drafts, Edit, Steps
from workbench.app.sources.given import note_removed
from workbench.learning.examples import Anchor
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Traced, setting_of
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.values.value_type import Setting
from workbench.store.models import Answers, RecordAnswers
from workbench.store.store import Store

Opening = Callable[[Job], OpenPage]
Later = Callable[["Review", Opening], None]
_GUIDE_ROWS = 2


class Review:
    """Every edit is written to the store as a draft at once, so it survives a quit or a crash.

    With `later`, pages are opened wherever that runs the work, and stay as they are until it is brought to `take`.
    """

    shown: OpenPage

    def __init__(self, store: Store, source_id: int, page_id: int | None = None, later: Later | None = None) -> None:
        self.store = store
        self._id = source_id
        self._later = later or (lambda review, opening: review.take(opening(Job())))
        self.discard: Callable[[OpenPage], object] = lambda shown: shown.document.release()
        self.line = 0  # with the column, the cell in hand
        self.column = 0
        self.lines: list[Line] = []
        self.page_id: int | None = None
        self._wanted: tuple[int, Ruleset] | None = None  # the page that is open, or on its way
        self._landing: int | None = None  # the row to take up there
        self._proposed: Ruleset | None = None
        self.key: dict[int, Answers] = {}
        self.steps = Steps()
        self.source = store.sources.get(source_id)
        self.reload(page_id)

    def is_outdated(self) -> bool:
        """Whether something else has changed or deleted the source."""
        if self.store.sources.find(self.source.name) != self.source:
            return True
        if self.store.pages.count_saved(self._id) != len(self.entries):
            return True
        return self.store.answers.key(self._id) != self.key

    def reload(self, page_id: int | None = None, own_change: bool = False) -> None:
        """After a change of its own, the steps before that can still be undone."""
        store = self.store
        known = self.source
        self.source = store.sources.get(self._id)
        if (known.version, known.quarantine) != (self.source.version, self.source.quarantine):
            self._proposed = None
        self.stored_rules = starting_rules(store, self.source)
        self.entries = store.pages.saved(self._id)
        key = store.answers.key(self._id)
        if not own_change and key != self.key:
            self.steps.forget()  # the drafts that undo would bring back hold the old answers
        self.key = key
        self.drafts = store.answers.drafts(self._id)
        self._drop_stale_edits()
        self._edits = {id: edited_cells(draft, self._stored(id)) for id, draft in self.drafts.items()}
        ids = [entry.id for entry in self.entries]
        if self.page_id in ids:
            self._arrange()
        else:
            self.page_id = None
            self.lines = []
        choices = [page_id, self._wanted and self._wanted[0]]
        if not store.is_linked:  # a linked page is opened for its row
            choices += [*self.drafts, *ids[:1]]
        chosen = next((id for id in choices if id in ids), None)
        if chosen is None:
            self._wanted = None
            self.focus(0, self.column)
        else:
            self.open(chosen)

    def _stored(self, page: int | None) -> Answers:
        return self.key.get(page or 0) or Answers()

    def _drop_stale_edits(self) -> None:
        """An edit to a field that has been removed or fixed cannot be seen or applied."""
        ids = {field.id for field in self.stored_rules.schema.read_fields}
        for page, draft in list(self.drafts.items()):
            stored = self._stored(page)
            if gone := {id for _, id in edited_cells(draft, stored)} - ids:
                self.store.answers.set_draft(page, pending(reverted(draft, stored, gone), stored))
                self.drafts = self.store.answers.drafts(self._id)

    def open(self, page_id: int, row: int | None = None) -> None:
        """With `row`, the row of that number is then in hand."""
        wanted = (page_id, self._proposed or self.stored_rules)
        if row is not None:
            self._landing = row
        if wanted != self._wanted:
            self._wanted = wanted
            self._later(self, partial(open_page, self.store, *wanted, self._answers_of(page_id)))
        elif not self.is_opening:
            self._land()

    def close(self) -> None:
        self._wanted = self.page_id = None
        self.lines = []

    @property
    def is_opening(self) -> bool:
        if self._wanted is None:
            return False
        return self.page_id is None or self._wanted != (self.page_id, self.shown.rules)

    def take(self, opened: OpenPage) -> None:
        if self._wanted != (opened.id, opened.rules):
            return
        if opened.id != self.page_id:
            self.line = 0
        if self.page_id is not None:
            self.discard(self.shown)
        self.shown = opened
        self.page_id = opened.id
        self._arrange()
        self._land()

    def _land(self) -> None:
        if self._landing is not None:
            self.focus(self.line_of(self._landing) or 0, self.column)
            self._landing = None

    def show_rules(self, rules: Ruleset | None) -> None:
        """Show what other rules would read, as before a save. None goes back to the stored ones."""
        self._proposed = rules
        if self._wanted:
            self.open(self._wanted[0])

    @property
    def rules(self) -> Ruleset:
        """Those in view."""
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
        """The field of the cell in hand."""
        fields = self.rules.schema.fields
        return fields[min(self.column, len(fields) - 1)]

    @property
    def row(self) -> int | None:
        """The number of the row in hand, if the rules read it."""
        if not self.lines:
            return None
        return self.lines[self.line].row

    @property
    def is_table(self) -> bool:
        """Whether a page has many records."""
        return self.rules.schema.is_listing

    @property
    def position(self) -> int:
        """The place among the saved pages of the one that is open, or on its way."""
        assert self._wanted is not None
        return [entry.id for entry in self.entries].index(self._wanted[0])

    def focus(self, line: int, column: int) -> None:
        self.line = max(0, min(line, len(self.lines) - 1))
        self.column = min(column, len(self.stored_rules.schema.fields) - 1)

    def focus_field(self, field: Field) -> None:
        self.column = [known.id for known in self.stored_rules.schema.fields].index(field.id)

    def remove_page(self, page: int) -> None:
        with self.store.transaction():
            note_removed(self.store, self.source.id, page)
            self.store.pages.remove(page)
        self.steps.forget()

    def forget(self, pages: list[int] | None, field: str | None = None) -> Forgotten:
        if pages is None:
            forgotten = forget_both(self.store, self.source, [], field)
        else:
            forgotten = forget(self.store, self.source, pages, field)
        self.steps.forget()
        return forgotten

    @property
    def proposal_open(self) -> bool:
        """Whether the rules shown are a quarantine's proposal, which is not yet a version."""
        return self.source.quarantine is not None and self.stored_rules is self.source.quarantine.proposal

    @property
    def answers(self) -> Answers:
        """The open page's stored answers, with its edits."""
        return self._answers_of(self.page_id)

    def _answers_of(self, page: int | None) -> Answers:
        return self.drafts.get(page or 0) or self._stored(page)

    def _arrange(self) -> None:
        shown, answers = self.shown, self.answers
        if answers == shown.answers:
            self.lines = list(shown.lines)
        else:
            self.lines = lines_of(shown.rules, shown.page, shown.document, shown.traced, answers)
        self.focus(self.line, self.column)

    def line_of(self, row: int | None) -> int | None:
        if row is None:
            return None
        return next((number for number, line in enumerate(self.lines) if line.row == row), None)

    def line_at(self, node: Node) -> int | None:
        return self.line_of(self.traced.row_at(node))

    def new_line(self) -> int:
        """Room for a row that the rules miss. It goes again unless it is given a value."""
        self.lines.append(Line())
        return len(self.lines) - 1

    def row_elements(self, line: Line) -> list[Node]:
        """A row that is the whole page has none, and nor has one that the rules do not find."""
        if line.row is None:
            return []
        scope = self.traced.entries[line.row].scope
        if scope.is_page:
            return []
        return scope.row.members

    def is_in_row(self, node: Node) -> bool:
        """In the row in hand."""
        return any(self.document.holds(member, node) for member in self.row_elements(self.lines[self.line]))

    def cell(self, number: int, field: Field) -> Cell:
        line = self.lines[number]
        return cell_of(self.shown, line.row, field, self.record(line), self._is_edited(line, field))

    def record(self, line: Line) -> RecordAnswers:
        if line.record is None:
            return RecordAnswers()
        return self.answers.records[line.record]

    def _is_edited(self, line: Line, field: Field) -> bool:
        return (line.record, field.id) in self._edits.get(self.page_id or 0, ())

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
        """The learner takes records to be given in the page's order, whatever order they were edited in."""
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
            self.set_answers(reverted(self.answers, self._stored(self.page_id), [field.id], line.record))

    def reject_row(self, number: int) -> None:
        """This row is no record. One that the analyst gave is just taken out."""
        line = self.lines[number]
        draft = self._with_guides(but=line)
        if line.record is not None:
            draft = without_record(draft, line.record)
        if anchor := self._row_anchor(line):
            draft = draft.model_copy(update={"rejected": (*draft.rejected, anchor)})
        self.set_answers(draft)

    def add_row(self, node: Node) -> None:
        """The element is in a row that the rules miss, or in one that was rejected."""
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
        """Make sure that some rows are known to be rows, without confirming their values."""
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
        self.replace_drafts({self.page_id: draft})

    def replace_drafts(self, drafts: Drafts) -> None:
        """Change several pages' drafts, as one step that can be undone."""
        before = {page: self.drafts.get(page) for page in drafts}
        after = {page: draft and pending(draft, self._stored(page)) for page, draft in drafts.items()}
        if after != before:
            self._write(after)
            self.steps.record(Edit(before, after))

    def _write(self, drafts: Drafts) -> None:
        with self.store.transaction():
            for page, draft in drafts.items():
                self.store.answers.set_draft(page, draft)
        self.drafts = dict(self.drafts)  # a running correction may hold the old ones
        for page, draft in drafts.items():
            if draft:
                self.drafts[page] = draft
                self._edits[page] = edited_cells(draft, self._stored(page))
            else:
                self.drafts.pop(page, None)
                self._edits.pop(page, None)
        if self.page_id in drafts:
            self._arrange()

    def undo(self) -> None:
        """An edit. What was stored is taken back by its own step, and then reloaded."""
        if not self.steps.last_stored and (step := self.steps.back()):
            self._go_over(step.before)

    def redo(self) -> None:
        if step := self.steps.forward():
            self._go_over(step.after)

    def _go_over(self, drafts: Drafts) -> None:
        self._write(drafts)
        if self.page_id not in drafts:
            self.open(next(iter(drafts)))


def _place_of(record: RecordAnswers) -> Anchor | None:
    return record.row or next(iter(record.anchors.values()), None)
