"""A review of one source: the open page and the edits that are not yet applied. Widgets only show it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from workbench.app.problems import yields_to_an_answer
from workbench.app.review.answers import (
    answered,
    as_answer,
    example_of,
    with_record,
    with_records,
    without_record,
)
from workbench.app.review.corrections import starting_rules
from workbench.app.review.drafts import edited_cells, pending, reverted
from workbench.app.review.forgetting import Forgotten, forget
from workbench.app.review.typed_values import typed_text
from workbench.app.review.undo import Step, Steps
from workbench.learning.examples import Anchor, Study
from workbench.learning.pairing import pair_records
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.json_tables import unfold_json
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.shipping.readings import Reading
from workbench.store.models import Answers, RecordAnswers
from workbench.store.store import Store

State = Literal["edited", "confirmed", "doubtful", "unconfirmed", "empty", "fixed"]
_GUIDE_ROWS = 2


@dataclass(frozen=True)
class Cell:
    text: Text
    state: State
    absent: bool = False  # the analyst said "not on this page"
    problem: str = ""
    nodes: tuple[Node, ...] = ()
    typed: str = ""  # what the text means, where that is not plain


@dataclass(frozen=True)
class Line:
    """A row that the rules read, one that the analyst gave, or both. A detail page has just one."""

    row: int | None = None
    record: int | None = None


class Review:
    """Every edit is written to the store as a draft at once, so it survives a quit or a crash."""

    def __init__(self, store: Store, source_id: int, page_id: int | None = None) -> None:
        self.store = store
        self._id = source_id
        self.line = 0  # with the column, the cell in hand
        self.column = 0
        self.page_id: int | None = None
        self.key: dict[int, Answers] = {}
        self.steps = Steps()
        self.reload(page_id)

    def is_outdated(self) -> bool:
        """Whether something else has changed or deleted the source."""
        current = next((source for source in self.store.sources.all() if source.id == self._id), None)
        if current != self.source or len(self.store.pages.saved(self._id)) != len(self.entries):
            return True
        return self.store.answers.key(self._id) != self.key

    def reload(self, page_id: int | None = None) -> None:
        store = self.store
        self.source = store.sources.get(self._id)
        self.rules = self.stored_rules = starting_rules(store, self.source)
        self.entries = store.pages.saved(self._id)
        key = store.answers.key(self._id)
        if key != self.key:
            self.steps.forget()  # the drafts that undo would bring back hold the old answers
        self.key = key
        self.drafts = store.answers.drafts(self._id)
        self._drop_stale_edits()
        ids = [entry.id for entry in self.entries]
        if page_id in ids and page_id != self.page_id:
            self.open(page_id)
        elif self.page_id in ids:
            self.show_rules(self.rules)
        elif ids:
            self.open(next((id for id in ids if id in self.drafts), ids[0]))
        else:
            self.page_id = None
            self.lines: list[Line] = []
        self._edits = {id: edited_cells(draft, self._stored(id)) for id, draft in self.drafts.items()}
        self.focus(self.line, self.column)

    def _stored(self, page: int | None) -> Answers:
        return self.key.get(page or 0) or Answers()

    @property
    def field(self) -> Field:
        """The field of the cell in hand."""
        return self.rules.schema.fields[self.column]

    @property
    def is_table(self) -> bool:
        """Whether the values are shown as a table of rows, or else as a form."""
        return self.rules.schema.is_listing

    @property
    def position(self) -> int:
        """The open page's place among the saved ones."""
        return [entry.id for entry in self.entries].index(self.page_id or 0)

    def focus(self, line: int, column: int) -> None:
        self.line = max(0, min(line, len(self.lines) - 1))
        self.column = min(column, len(self.rules.schema.fields) - 1)

    def _drop_stale_edits(self) -> None:
        """An edit to a field that has been removed or fixed cannot be seen or applied."""
        ids = {field.id for field in self.rules.schema.read_fields}
        for page, draft in list(self.drafts.items()):
            stored = self._stored(page)
            if gone := {id for _, id in edited_cells(draft, stored)} - ids:
                self.store.answers.set_draft(page, pending(reverted(draft, stored, gone), stored))
                self.drafts = self.store.answers.drafts(self._id)

    def open(self, page_id: int) -> None:
        self.page_id = page_id
        self.page: Page = self.store.pages.load(page_id, with_resources=True)
        self.document = self.page.parse()
        if self.is_table:
            unfold_json(self.document)  # so that rows which stand only there can be clicked
        self.show_rules(self.rules)

    def mark_seen(self) -> None:
        """An approval covers the pages that the analyst has looked at."""
        with suppress(WorkbenchError):  # a read-only store can still be looked at
            self.store.pages.mark_seen(self.page_id or 0)

    def remove_page(self, page: int) -> None:
        self.store.pages.remove(page)
        self.steps.forget()

    def forget(self, pages: list[int] | None, field: str | None = None) -> Forgotten:
        forgotten = forget(self.store, self.source, pages, field)
        self.steps.forget()
        return forgotten

    def confirmed_snapshot(self) -> Page | None:
        """For the page that caused a quarantine, the same page as it was confirmed."""
        held = self.source.quarantine
        if held and held.old_page and held.page == self.page_id:
            return self.store.pages.load(held.old_page, with_resources=True)
        return None

    def edits_of(self, page: int, field: Field) -> list[Text]:
        """The values that the analyst has given a field on a page, and not yet applied."""
        cells = sorted(self._edits.get(page, ()))
        return [self.drafts[page].records[record].values[id] for record, id in cells if id == field.id]

    def open_problems(self, page: int, reading: Reading) -> list[Problem]:
        """A saved page's problems, less the doubts about values that the analyst has answered."""
        if not reading.problems:
            return []
        answers = self.drafts.get(page) or self._stored(page)
        if len(answers.records) != len(reading.texts):  # which row an answer is for is known only on the open page
            return reading.problems
        ids = {field.name: field.id for field in self.rules.schema.fields}
        problems = []
        for problem in reading.problems:
            is_answered = (
                problem.row is not None and ids.get(problem.field or "") in answers.records[problem.row].values
            )
            if not (is_answered and yields_to_an_answer(problem)):
                problems.append(problem)
        return problems

    def show_rules(self, rules: Ruleset) -> None:
        """Show what other rules would read, as before a commit."""
        self.rules = rules
        if self.page_id is not None:
            self.traced = trace(rules, self.page, self.document)
            self._arrange()

    @property
    def proposal_open(self) -> bool:
        """Whether the rules shown are a quarantine's proposal, which is not yet a version."""
        return self.source.quarantine is not None and self.stored_rules is self.source.quarantine.proposal

    @property
    def answers(self) -> Answers:
        """The open page's stored answers, with its edits."""
        return self.drafts.get(self.page_id or 0) or self._stored(self.page_id)

    def _arrange(self) -> None:
        answers = self.answers
        study = Study(example_of(self.rules.schema, self.page, answers), self.document)
        pairs = pair_records(self.rules, study, self.traced)
        records = {row: record for record, row in pairs.items()}
        rejected = {self.traced.row_at(node) for node in study.rejected()}
        self.lines = [Line(row, records.get(row)) for row in range(len(self.traced.entries)) if row not in rejected]
        self.lines += [Line(None, record) for record in range(len(answers.records)) if record not in pairs]
        if not self.traced.entries:
            self.lines.append(Line())  # room for the next row
        self.focus(self.line, self.column)

    def line_at(self, node: Node) -> int | None:
        row = self.traced.row_at(node)
        if row is None:
            return None
        return next((number for number, line in enumerate(self.lines) if line.row == row), None)

    def row_elements(self, line: Line) -> list[Node]:
        """A row that is the whole page has none, and nor has one that the rules do not find."""
        if line.row is None:
            return []
        scope = self.traced.entries[line.row].scope
        if scope.is_page:
            return []
        return scope.row.members

    def cell(self, number: int, field: Field) -> Cell:
        line = self.lines[number]
        if field.fixed is not None:
            return Cell(field.fixed, "fixed")
        read = self._read(line, field)
        problems = self._problems(line, field)
        record = self._record(line)
        if field.id not in record.values:
            if problems:
                return replace(read, state="doubtful", problem=_reasons(problems))
            return read
        given = record.values[field.id]
        if not self._is_edited(line, field):
            remaining = _reasons([problem for problem in problems if not yields_to_an_answer(problem)])
            return replace(read, text=read.text or given, state="confirmed", absent=given is None, problem=remaining)
        nodes = read.nodes
        anchor = record.anchors.get(field.id)
        clicked = anchor and anchor.find(self.document)
        if clicked is not None:
            nodes = (clicked,)
        elif given != read.text:
            nodes = ()
        return Cell(given, "edited", given is None, nodes=nodes)

    def _read(self, line: Line, field: Field) -> Cell:
        """What the rules make of a cell: its text, where that stands, and what it means."""
        if line.row is None or not (text := self.traced.result.texts[line.row][field.name]):
            return Cell(None, "empty")
        found = self.traced.entries[line.row].cells[field.id]
        nodes: list[Node] = []
        for hit in found.hits:
            nodes += hit.nodes
        return Cell(text, "unconfirmed", nodes=tuple(nodes), typed=typed_text(found))

    def _problems(self, line: Line, field: Field) -> list[Problem]:
        if line.row is None:
            return []
        problems = self.traced.result.problems_of(line.row, field.name)
        if self.is_table:  # a table shows the page's problems once, below it
            return [problem for problem in problems if problem.field or problem.row is not None]
        return problems

    def _record(self, line: Line) -> RecordAnswers:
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
        typing = None
        if clicked is not None:
            anchor = Anchor.at(self.document, clicked)
        elif texts:
            typing = (number, field.id)
        record = answered(self._record(line), field.id, as_answer(field, texts), anchor)
        record = record.model_copy(update={"row": record.row or self._row_anchor(line)})
        index = line.record
        if index is None:
            index = len(self.answers.records)
        self._change(with_record(self.answers, index, record), typing)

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
            self._change(reverted(self.answers, self._stored(self.page_id), [field.id], line.record))

    def reject_row(self, number: int) -> None:
        """This row is no record. One that the analyst gave is just taken out."""
        line = self.lines[number]
        draft = self._with_guides(but=line)
        if line.record is not None:
            draft = without_record(draft, line.record)
        if anchor := self._row_anchor(line):
            draft = draft.model_copy(update={"rejected": (*draft.rejected, anchor)})
        self._change(draft)

    def add_row(self, node: Node) -> None:
        """The element is in a row that the rules miss, or in one that was rejected."""
        draft = self._with_guides()
        row = self.traced.row_at(node)
        if row is None:
            self._change(with_records(draft, [*draft.records, RecordAnswers(row=Anchor.at(self.document, node))]))
            return
        rejected = tuple(anchor for anchor in draft.rejected if self.traced.row_at(anchor.find(self.document)) != row)
        self._change(draft.model_copy(update={"rejected": rejected}))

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

    def _change(self, draft: Answers | None, cell: object = None) -> None:
        assert self.page_id is not None
        before = self.drafts.get(self.page_id)
        after = draft and pending(draft, self._stored(self.page_id))
        if after != before:
            self._write(self.page_id, after)
            self.steps.record(Step(self.page_id, before, after, cell))

    def _write(self, page: int, draft: Answers | None) -> None:
        self.store.answers.set_draft(page, draft)
        self.drafts = dict(self.drafts)  # a running correction may hold the old ones
        if draft:
            self.drafts[page] = draft
            self._edits[page] = edited_cells(draft, self._stored(page))
        else:
            self.drafts.pop(page, None)
            self._edits.pop(page, None)
        if page == self.page_id:
            self._arrange()
        else:
            self.open(page)

    def replace_drafts(self, drafts: dict[int, Answers | None]) -> None:
        """Change several pages' drafts, each as a step that can be undone."""
        shown = self.page_id
        for page, draft in drafts.items():
            self.open(page)
            self._change(draft)
        if shown is not None and shown != self.page_id:
            self.open(shown)

    def undo(self) -> None:
        if step := self.steps.back():
            self._write(step.page, step.before)

    def redo(self) -> None:
        if step := self.steps.forward():
            self._write(step.page, step.after)


def _reasons(problems: list[Problem]) -> str:
    return " ".join(dict.fromkeys(f"{problem.reason}." for problem in problems))
