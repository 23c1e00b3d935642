"""A review of one source: the open page and the edits that are not yet applied. Widgets only show it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from workbench.app.review.answers import example_of, merged, unapplied, with_record, without_fields
from workbench.app.review.corrections import starting_rules
from workbench.app.review.undo import Step, Steps
from workbench.learning.examples import Anchor, Study
from workbench.learning.learner import LEARNED_DOUBTS
from workbench.learning.marking import pair_records
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.values import Text, as_list
from workbench.store.models import Answers, Reading, RecordAnswers
from workbench.store.store import Store

State = Literal["edited", "confirmed", "doubtful", "unconfirmed", "empty"]
_GUIDE_ROWS = 2


@dataclass(frozen=True)
class Cell:
    text: Text
    state: State
    absent: bool = False  # the analyst said "not on this page"
    problem: str = ""
    nodes: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Line:
    """A row of the form: one that the rules read, one that the analyst gave, or both."""

    row: int | None = None
    record: int | None = None


class Review:
    """Every edit is written to the store as a draft at once, so it survives a quit or a crash."""

    def __init__(self, store: Store, source_id: int, page_id: int | None = None) -> None:
        self.store, self._id = store, source_id
        self.page_id: int | None = None
        self.steps = Steps()
        self.reload(page_id)

    def is_outdated(self) -> bool:
        """Whether something else has changed or deleted the source."""
        current = next((source for source in self.store.sources.all() if source.id == self._id), None)
        return current != self.source or len(self.store.pages.saved(self._id)) != len(self.entries)

    def reload(self, page_id: int | None = None) -> None:
        store = self.store
        self.source = store.sources.get(self._id)
        self.rules = self.stored_rules = starting_rules(store, self.source)
        self.entries = store.pages.saved(self._id)
        self.key, self.drafts = store.answers.key(self._id), store.answers.drafts(self._id)
        self._drop_stale_edits()
        ids = [entry.id for entry in self.entries]
        if page_id in ids and page_id != self.page_id:
            self.open(page_id)
        elif self.page_id in ids:
            self.show_rules(self.rules)
        elif ids:
            self.open(next((id for id in ids if id in self.drafts), ids[0]))
        else:
            self.page_id, self.lines = None, list[Line]()

    def _drop_stale_edits(self) -> None:
        """An edit to a field that has been removed cannot be seen or applied."""
        schema = self.rules.schema
        for page, draft in list(self.drafts.items()) if not schema.is_listing else ():
            gone = {id for record in draft.records for id in record.values} - {f.id for f in schema.fields}
            if gone:
                self.store.answers.set_draft(page, unapplied(schema, self.key.get(page), without_fields(draft, gone)))
                self.drafts = self.store.answers.drafts(self._id)

    def open(self, page_id: int) -> None:
        self.page_id = page_id
        self.page: Page = self.store.pages.load(page_id, with_resources=True)
        self.tree = self.page.parse()
        self.show_rules(self.rules)

    def mark_seen(self) -> None:
        """An approval covers the pages that the analyst has looked at."""
        with suppress(WorkbenchError):  # a read-only store can still be looked at
            self.store.pages.mark_seen(self.page_id or 0)

    def open_problems(self, page: int, reading: Reading) -> list[Problem]:
        """A saved page's problems, less the doubts about values that the analyst has answered."""
        schema, given = (
            self.rules.schema,
            [a for a in (self.key.get(page), self.drafts.get(page)) if a and reading.problems],
        )
        if schema.is_listing:
            settled = {f.name for f in schema.fields if any(answers.complete for answers in given)}
        else:
            settled = {f.name for f in schema.fields for a in given for record in a.records if f.id in record.values}
        return [p for p in reading.problems if not (p.field in settled and p.kind in LEARNED_DOUBTS)]

    def show_rules(self, rules: Ruleset) -> None:
        """Show what other rules would read, as before a commit."""
        self.rules = rules
        if self.page_id is not None:
            self.traced = trace(rules, self.page, self.tree)
            self._arrange()

    @property
    def proposal_open(self) -> bool:
        """Whether the rules shown are a quarantine's proposal, which is not yet a version."""
        return self.source.quarantine is not None and self.stored_rules is self.source.quarantine.proposal

    @property
    def answers(self) -> Answers:
        """The open page's stored answers, with its edits."""
        stored, draft = self.key.get(self.page_id or 0), self.drafts.get(self.page_id or 0)
        return merged(self.rules.schema, stored, draft) if draft else stored or Answers()

    def _arrange(self) -> None:
        self._answers = self.answers
        if not self.rules.schema.is_listing:
            self.lines = [Line(0, 0 if self._answers.records else None)]
            return
        study = Study(example_of(self.rules.schema, self.page, self._answers), self.tree)
        pairs = pair_records(self.rules, study, self.traced)
        records = {row: record for record, row in pairs.items()}
        rejected = {self.traced.row_at(node) for node in study.rejected()}
        self.lines = [Line(row, records.get(row)) for row in range(len(self.traced.scopes)) if row not in rejected]
        self.lines += [Line(None, record) for record in range(len(self._answers.records)) if record not in pairs]
        if not self.traced.scopes:
            self.lines.append(Line())  # room for the next row

    def line_at(self, node: Node) -> int | None:
        row = self.traced.row_at(node)
        return next((number for number, line in enumerate(self.lines) if row is not None and line.row == row), None)

    def cell(self, number: int, field: Field) -> Cell:
        line = self.lines[number]
        finding = None if line.row is None else self.traced.cells[line.row][field.id]
        nodes = tuple(node for hit in finding.hits for node in hit.nodes) if finding else ()
        problems = [] if line.row is None else self.traced.result.problems_of(line.row, field.name)
        problems = [problem for problem in problems if problem.field or not self.rules.schema.is_listing]
        text = None if line.row is None else self.traced.result.texts[line.row][field.name]
        record = RecordAnswers() if line.record is None else self._answers.records[line.record]
        if field.id not in record.values:
            state: State = "doubtful" if problems else "unconfirmed" if text else "empty"
            return Cell(text, state, problem=f"{problems[0].reason}." if problems else "", nodes=nodes)
        given, anchor = record.values[field.id], record.anchors.get(field.id)
        if self._is_edited(line, field):
            clicked = anchor and anchor.find(self.tree)
            return Cell(
                given, "edited", given is None, nodes=(clicked,) if clicked is not None else nodes * (given == text)
            )
        remaining = next((f"{p.reason}." for p in problems if p.kind not in LEARNED_DOUBTS), "")
        return Cell(text or given, "confirmed", given is None, remaining, nodes)

    def _is_edited(self, line: Line, field: Field) -> bool:
        draft, stored = self.drafts.get(self.page_id or 0), self.key.get(self.page_id or 0) or Answers()
        if draft is None or line.record is None or field.id not in draft.records[line.record].values:
            return False
        if not self.rules.schema.is_listing:
            return True
        mine = draft.records[line.record]
        near = stored.records[line.record :][: 1 + len(draft.rejected)]  # a rejected row shifts those after it
        return not any(
            r.values.get(field.id, "") == mine.values[field.id]
            and r.anchors.get(field.id) == mine.anchors.get(field.id)
            for r in near
        )

    def set_value(self, number: int, field: Field, text: Text, clicked: Node | None = None) -> None:
        """Answer a cell. None means "not on this page"."""
        draft, index = self._draft_with(number)
        record = without_fields(draft, [field.id], index).records[index]
        texts = as_list(text)
        value: Text = (texts if field.many else texts[0].strip()) if texts else None
        anchors = {} if clicked is None else {field.id: Anchor.at(self.tree, clicked)}
        record = record.model_copy(
            update={"values": record.values | {field.id: value}, "anchors": record.anchors | anchors}
        )
        typing = (number, field.id) if clicked is None and texts else None
        self._change(with_record(draft, index, record), typing)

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
        line, stored = self.lines[number], self.key.get(self.page_id or 0)
        if line.record is None or not self._is_edited(line, field):
            return
        draft = without_fields(self.drafts[self.page_id or 0], [field.id], line.record)
        record: RecordAnswers | None = draft.records[line.record]
        if self.rules.schema.is_listing and record is not None:
            old = stored.records[line.record] if stored and line.record < len(stored.records) else None
            if old and field.id in old.values and len(draft.rejected) == len(stored.rejected if stored else ()):
                anchors = {id: anchor for id, anchor in old.anchors.items() if id == field.id}
                record = RecordAnswers(
                    values=record.values | {field.id: old.values[field.id]},
                    anchors=record.anchors | anchors,
                    row=old.row,
                )
            record = record if record.values else None
        self._change(with_record(draft, line.record, record))

    def reject_row(self, number: int) -> None:
        """This row is no record. One that the analyst gave is just taken out."""
        line, draft = self.lines[number], self._with_guides(self.answers, but=number)
        draft = draft if line.record is None else with_record(draft, line.record, None)
        if line.row is not None:
            draft = draft.model_copy(update={"rejected": (*draft.rejected, self._row_anchor(line.row))})
        self._change(draft)

    def add_row(self, node: Node) -> None:
        """The element is in a row that the rules miss, or in one that was rejected."""
        draft, row = self._with_guides(self.answers), self.traced.row_at(node)
        rejected = tuple(
            a
            for a in draft.rejected
            if row is None or (at := a.find(self.tree)) is None or self.traced.row_at(at) != row
        )
        added = (RecordAnswers(row=Anchor.at(self.tree, node)),) if row is None else ()
        self._change(draft.model_copy(update={"records": draft.records + added, "rejected": rejected}))

    def _with_guides(self, answers: Answers, but: int | None = None) -> Answers:
        """Make sure that some rows are known to be rows, without confirming their values."""
        others = [line for number, line in enumerate(self.lines) if number != but and line.row is not None]
        if any(line.record is not None for line in others):
            return answers
        guides = tuple(RecordAnswers(row=self._row_anchor(line.row or 0)) for line in others[:_GUIDE_ROWS])
        return answers.model_copy(update={"records": answers.records + guides})

    def _row_anchor(self, row: int) -> Anchor:
        return Anchor.at(self.tree, self.traced.scopes[row].members[0])

    def _draft_with(self, number: int) -> tuple[Answers, int]:
        """The page's draft, and the place in it of this line's record."""
        if not self.rules.schema.is_listing:
            return self.drafts.get(self.page_id or 0) or Answers(records=(RecordAnswers(),)), 0
        draft, line = self.answers, self.lines[number]
        index = len(draft.records) if line.record is None else line.record
        record = RecordAnswers() if line.record is None else draft.records[index]
        if line.row is not None and record.row is None:
            record = record.model_copy(update={"row": self._row_anchor(line.row)})
        return with_record(draft, index, record), index

    def _change(self, draft: Answers | None, cell: object = None) -> None:
        assert self.page_id is not None
        page, before = self.page_id, self.drafts.get(self.page_id)
        after = draft and unapplied(self.rules.schema, self.key.get(page), draft)
        if after != before:
            self._write(page, after)
            self.steps.record(Step(page, before, after, cell))

    def _write(self, page: int, draft: Answers | None) -> None:
        self.store.answers.set_draft(page, draft)
        self.drafts = {id: kept for id, kept in (self.drafts | {page: draft}).items() if kept}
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
