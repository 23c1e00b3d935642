"""The records of all saved pages as one table, each value with what is known about it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.app.jobs import Job
from workbench.app.problems import yields_to_an_answer
from workbench.app.review.cells import State
from workbench.app.review.corrections import Correction
from workbench.app.review.doubts import Doubt, most_useful_first
from workbench.app.review.drafts import edited_cells
from workbench.app.review.preview import paired_rows
from workbench.learning.marking import Seen
from workbench.runtime.checks.problems import Problem
from workbench.runtime.collector import collector_paused
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.shipping.typed import typed_values
from workbench.store.models import Answers, RecordAnswers
from workbench.store.store import Store

SEPARATOR = " · "  # between the values of a list


@dataclass(slots=True)
class Row:
    page: int
    number: int  # on its page
    texts: dict[str, Text]
    values: dict[str, Any]  # typed, as JSON holds them
    problems: Sequence[Problem] = ()  # those that no answer has settled
    before: Mapping[str, Text] | None = None  # by name, the texts that a save would replace
    given: RecordAnswers | None = None
    edited: Collection[str] = ()  # the ids of the fields whose answers are not yet saved

    def problems_of(self, field: Field) -> list[Problem]:
        return [problem for problem in self.problems if problem.field == field.name]

    def is_changed(self, field: Field) -> bool:
        return self.before is not None and field.name in self.before

    def state(self, field: Field) -> State:
        if field.fixed is not None:
            return "fixed"
        if self.problems_of(field):
            return "doubtful"
        if self.given and field.id in self.given.values:
            if field.id not in self.given.in_bulk:
                return "edited" if field.id in self.edited else "confirmed"
            if self.given.values[field.id] == self.texts[field.name]:
                return "confirmed"
        return "checked" if self.texts[field.name] else "empty"

    def shown(self, field: Field) -> str:
        """The value as it ships. One that has no typed value shows its text."""
        value = self.values[field.name]
        if value is None:
            return SEPARATOR.join(as_list(self.texts[field.name]))
        if field.is_typed:
            value = typed_values(Schema.model_construct(fields=(field,)), [{field.name: value}])[0][field.name]
        return SEPARATOR.join(map(field.value_type.show, value if isinstance(value, list) else [value]))


@dataclass(frozen=True)
class Records:
    schema: Schema | None = None  # None until the pages are read
    rows: list[Row] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    in_use: frozenset[str] = frozenset()  # the ids of the fields that have a value, an answer or a doubt somewhere
    changed: int = 0  # values

    @property
    def fields(self) -> list[Field]:
        """The columns. A field that no page has gets none."""
        if self.schema is None:
            return []
        return [field for field in self.schema.fields if field.id in self.in_use]


@collector_paused()
def tabulate(
    store: Store,
    rules: Ruleset,
    readings: Mapping[int, Reading],
    key: Mapping[int, Answers],
    drafts: Mapping[int, Answers],
    preview: Correction | None,
    job: Job,
) -> Records:
    """`readings` are those of `rules`. With `preview`, the values that it changes are marked."""
    rows: dict[int, list[Row]] = {}
    doubts: list[Doubt] = []
    seen = preview.outcome.seen if preview else []
    for page, reading in readings.items():
        job.check()
        own = rows[page] = _rows(page, reading)
        if answers := drafts.get(page) or key.get(page):
            pairs = _pairs(store, rules, page, answers, len(own), seen)
            _add_answers(own, pairs, answers, key.get(page, Answers()))
        doubts += _add_problems(rules.schema, page, own, reading.problems)
    changed = 0
    for change in preview.changes if preview else []:
        own = rows.get(change.page, [])
        if change.row < len(own) and own[change.row].texts.get(change.field) == change.after:
            own[change.row].before = {**(own[change.row].before or {}), change.field: change.before}
            changed += 1
    table = [row for own in rows.values() for row in own]
    return Records(
        rules.schema,
        table,
        most_useful_first(doubts if rules.variants else []),
        _in_use(rules.schema, table, doubts),
        changed,
    )


def _rows(page: int, reading: Reading) -> list[Row]:
    return [Row(page, number, texts, reading.records[number]) for number, texts in enumerate(reading.texts)]


def _pairs(
    store: Store, rules: Ruleset, page: int, answers: Answers, rows: int, seen: Sequence[Seen]
) -> dict[int, int]:
    if len(answers.records) == rows and (answers.complete or not rules.schema.is_listing):
        return {number: number for number in range(rows)}
    return paired_rows(rules, store.pages.load(page), answers, seen)


def _add_answers(rows: list[Row], pairs: Mapping[int, int], answers: Answers, stored: Answers) -> None:
    edited = defaultdict(set)
    for record, id in edited_cells(answers, stored):
        edited[record].add(id)
    for record, number in pairs.items():
        rows[number].given = answers.records[record]
        rows[number].edited = edited.get(record, ())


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


def is_settled(problem: Problem, given: RecordAnswers | None, id: str | None) -> bool:
    """`id` is that of the problem's field, if it has one."""
    if given is None or not yields_to_an_answer(problem):
        return False
    if id is None:
        return bool(given.values)
    return id in given.values and id not in given.in_bulk


def _in_use(schema: Schema, rows: list[Row], doubts: list[Doubt]) -> frozenset[str]:
    doubted = {doubt.problem.field for doubt in doubts}
    ids: set[str] = set()
    for row in rows:
        ids.update(row.edited)
    for one in schema.fields:
        if one.name in doubted or any(row.texts[one.name] for row in rows):
            ids.add(one.id)
    return frozenset(ids)
