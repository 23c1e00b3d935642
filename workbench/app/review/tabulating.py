"""Make the table of records from the pages' readings, the answers, and what a preview changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.app.review.answers import edited_cells
from workbench.app.review.edits import Preview
from workbench.app.review.linked_pages import linked_page_ids, merged_reading
from workbench.app.review.records import Doubt, Records, Row, in_doubt, is_settled, most_useful_first
from workbench.app.review.value_changes import Place, paired_rows
from workbench.runtime.checks.problems import Problem
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.text import counted
from workbench.runtime.routes.linked import row_links
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.showings import expanded
from workbench.runtime.shipping.readings import Reading
from workbench.store.models import Answers, RecordAnswers
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Tabulation:
    store: Store
    source: Source
    rules: Ruleset
    readings: Mapping[int, Reading]  # by those rules; a linked page that has none is read here
    key: Mapping[int, Answers]  # with the drafts, of linked pages too
    drafts: Mapping[int, Answers]
    preview: Preview | None = None
    latest: Collection[Place] | None = None  # the changes that are new in it; None for all

    @collector_paused()
    def run(self, job: Job) -> Records:
        changes = defaultdict(list)
        for change in self.preview.changes if self.preview else []:
            changes[change.page].append(change)
        rows: list[Row] = []
        doubts: list[Doubt] = []
        for page in self._own_pages():
            job.check()
            own = self.readings[page]
            reading = merged_reading(self.store, self.source, self.rules, own, self.readings)
            read = enumerate(zip(reading.texts, reading.records, strict=True))
            made = [Row(page, number, texts, values) for number, (texts, values) in read]
            self._add_answers(page, made)
            for change in changes[page]:
                if change.row < len(made):
                    made[change.row].note_change(change, self.latest is None or change.place in self.latest)
            if self.rules.schema.followed:
                self._add_linked(made, own)
            doubts += _add_problems(self.rules.schema, page, made, reading.problems)
            rows += made
        if not self.rules.variants:  # nothing is read yet, so there is nothing to doubt
            doubts = []
        schema = self.rules.schema
        in_use = _in_use(schema, rows, doubts)
        return Records(schema, rows, most_useful_first(doubts), in_use, _outlook(schema, rows, doubts))

    def _own_pages(self) -> list[int]:
        return [entry.id for entry in self.store.pages.saved(self.source.id) if entry.id in self.readings]

    def _answers(self, page: int) -> Answers | None:
        return self.drafts.get(page) or self.key.get(page)

    def _edited(self, page: int) -> dict[int, set[str]]:
        """Return, by record, the ids of its edited fields."""
        edited = defaultdict(set)
        if page in self.drafts:
            for record, id in edited_cells(self.drafts[page], self.key.get(page, Answers())):
                edited[record].add(id)
        return edited

    def _add_answers(self, page: int, rows: list[Row]) -> None:
        answers = self._answers(page)
        if answers is None:
            return
        edited = self._edited(page)
        for record, number in self._pairs(page, answers, len(rows)).items():
            rows[number].given = answers.records[record]
            rows[number].edited = edited.get(record, ())

    def _pairs(self, page: int, answers: Answers, rows: int) -> dict[int, int]:
        if len(answers.records) == rows and (answers.complete or not self.rules.schema.is_listing):
            return {number: number for number in range(rows)}
        seen = self.preview.outcome.seen if self.preview else []
        return paired_rows(self.rules, self.store.pages.load(page), answers, seen)

    def _add_linked(self, rows: list[Row], own: Reading) -> None:
        """Give the rows what is known about the values that they take from their linked pages."""
        pages = linked_page_ids(self.store, self.source.id, self.rules, own.texts)
        awaited = frozenset(field.id for field in self.rules.linked_fields)
        for row, link, page in zip(rows, row_links(self.rules, own.texts), pages, strict=True):
            if page is None:
                row.awaited = awaited if link else ()
                continue
            answers = self._answers(page)
            if answers and answers.records:
                ours, theirs = row.given or RecordAnswers(), answers.records[0]
                in_bulk = ours.in_bulk | (theirs.in_bulk - ours.values.keys())
                row.given = RecordAnswers(values=theirs.values | ours.values, in_bulk=in_bulk)
                row.edited = {*row.edited, *self._edited(page).get(0, ())}


def _add_problems(schema: Schema, page: int, rows: list[Row], problems: Sequence[Problem]) -> list[Doubt]:
    ids = {field.name: field.id for field in schema.fields}
    doubts = []
    for problem in problems:
        if problem.row is not None:
            row = rows[problem.row]
            if is_settled(problem, row.given, ids.get(problem.field or "")):
                continue
            row.problems = [*row.problems, problem]
        doubts.append(Doubt(page, problem))
    return doubts


def _outlook(schema: Schema, rows: list[Row], doubts: list[Doubt]) -> str:
    sentences = []
    if any(field.expand for field in schema.fields):
        records = sum(len(expanded(schema, row.texts)) for row in rows)
        sentences.append(f"The rows make {counted(records, 'record')}.")
    if held := len(in_doubt(rows, doubts)):
        sentences.append(f"{counted(held, 'row')} in doubt would be held back.")
    return " ".join(sentences)


def _in_use(schema: Schema, rows: list[Row], doubts: list[Doubt]) -> frozenset[str]:
    doubted = {doubt.problem.field for doubt in doubts}
    ids: set[str] = set()
    for row in rows:
        ids.update(row.edited)
    for one in schema.fields:
        if one.name in doubted or any(row.texts[one.name] for row in rows):
            ids.add(one.id)
    return frozenset(ids)
