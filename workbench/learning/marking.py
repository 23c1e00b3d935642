"""Mark a ruleset's reading of a page against that page's answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from workbench.learning.examples import Example, Study
from workbench.learning.lessons import Lesson
from workbench.learning.pairing import pair_records
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import Result, Traced, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.texts import Text
from workbench.runtime.values.formats import Unreadable


class Flaw(Enum):
    TEXT = auto()
    PLACE = auto()  # the text is right, but was not read where the analyst clicked
    TYPE = auto()  # the text is right, but is not of the field's type
    MEANING = auto()  # the text could be the answer, but is typed as another value


@dataclass(frozen=True)
class Difference:
    field: Field
    record: int | None  # of the example; None for a row that is no record
    row: int | None  # of the extraction; None when the record's row was not found
    extracted: Text
    expected: Text
    flaw: Flaw = Flaw.TEXT


@dataclass(frozen=True)
class Marked:
    study: Study
    traced: Traced
    pairs: dict[int, int]  # record to row
    differences: list[Difference]

    @property
    def misread(self) -> list[Difference]:
        """The differences that other reads could mend."""
        return [difference for difference in self.differences if difference.flaw in (Flaw.TEXT, Flaw.PLACE)]

    def confirmed_problems(self) -> list[Problem]:
        """Problems raised on cells that the answer key confirms."""
        records = self.study.example.records
        given = {(row, name) for record, row in self.pairs.items() for name in records[record]}
        given -= {(difference.row, difference.field.name) for difference in self.differences}
        whole = self.study.example.complete and not self.differences
        problems = self.traced.result.problems
        return [found for found in problems if (found.row, found.field) in given or (found.row is None and whole)]


@dataclass(frozen=True)
class Seen:
    """What some rules read on an example's page. It holds no document, so it may be kept and passed on."""

    rules: Ruleset
    example: Example
    result: Result
    leans: bool  # a value was found only by a witness
    pairs: dict[int, int]


def seen_with(rules: Ruleset, study: Study) -> Seen:
    marked = mark(rules, study)
    return Seen(rules, study.example, marked.traced.result, marked.traced.leans_on_witnesses(rules), marked.pairs)


def mark(rules: Ruleset, study: Study, scopes: Sequence[Scope] | None = None) -> Marked:
    """`scopes` are the rows to read, where the caller has found them already."""
    if scopes is not None:
        return _marked(rules, study, trace(rules, study.page, study.document, scopes))
    known = study.document.aid(_last_marked)
    if study not in known or known[study][0] != rules:
        traced = trace(rules, study.page, study.document)
        known[study] = (rules, _marked(rules, study, traced))
        study.document.aid(_first_problems).setdefault(study.page, (rules, traced.result.problems))
    return known[study][1]


def problems_with(rules: Ruleset, study: Study) -> list[Problem]:
    """Return a page's problems. Those under the rules that first read it are kept, since those are asked for last."""
    first = study.document.aid(_first_problems).get(study.page)
    if first and first[0] == rules:
        return first[1]
    return trace(rules, study.page, study.document).result.problems


def _first_problems(document: object) -> dict[Page, tuple[Ruleset, list[Problem]]]:
    return {}


def _last_marked(document: object) -> dict[Study, tuple[Ruleset, Marked]]:
    """A correction asks several times how the same rules read a page."""
    return {}


def _marked(rules: Ruleset, study: Study, traced: Traced) -> Marked:
    pairs = pair_records(rules, study, traced)
    differences: list[Difference] = []
    for record in range(len(study.example.records)):
        if record in pairs:
            differences += _in_row(rules, study, traced, record, pairs[record])
        else:
            differences += _missing(rules, study, record)
    differences += _extra(rules, study, traced, set(pairs.values()))
    return Marked(study, traced, pairs, differences)


def _in_row(rules: Ruleset, study: Study, traced: Traced, record: int, row: int) -> Iterator[Difference]:
    for field in rules.schema.fields:
        answer, cell = study.answer(record, field), traced.entries[row].cells[field.id]
        if answer is None:
            continue
        lesson = Lesson(field, cell.scope, cell.setting, answer, study.anchor(record, field.name))
        if flaw := _flaw(lesson, cell):
            extracted = traced.result.texts[row][field.name]
            if flaw is Flaw.MEANING:
                extracted = ", ".join(map(field.value_type.show, cell.values))
            yield Difference(field, record, row, extracted, study.example.records[record][field.name], flaw)


def _flaw(lesson: Lesson, cell: Cell) -> Flaw | None:
    if not lesson.accepts(cell):
        return Flaw.PLACE if lesson.matches(cell) else Flaw.TEXT
    if any(problem.kind is Kind.UNREADABLE for problem in cell.problems):
        return Flaw.TYPE
    if not lesson.field.is_typed or not cell.values:
        return None
    spelled_so = set(map(text_key, cell.texts))
    typed_out = [answer for answer in lesson.expected if text_key(answer) not in spelled_so]
    return None if all(is_among_values(answer, cell) for answer in typed_out) else Flaw.MEANING


def is_among_values(answer: str, cell: Cell) -> bool:
    kind = cell.field.value_type
    try:
        wanted = kind.parse(answer, replace(cell.setting, scale=0)).value
    except Unreadable:
        return True  # the answer is itself only a part of the value, so it says nothing against the rest
    return any(wanted is not None and kind.equal(value, wanted) for value in cell.values)


def _missing(rules: Ruleset, study: Study, record: int) -> Iterator[Difference]:
    fields = rules.schema.fields
    for field in [field for field in fields if study.answer(record, field)] or fields[:1]:
        yield Difference(field, record, None, None, study.example.records[record].get(field.name))


def _extra(rules: Ruleset, study: Study, traced: Traced, paired: set[int]) -> Iterator[Difference]:
    texts, fields = traced.result.texts, rules.schema.read_fields or rules.schema.fields
    unwanted = range(len(texts)) if study.example.complete else map(traced.row_at, study.rejected())
    for row in sorted({row for row in unwanted if row is not None} - paired):
        field = next((field for field in fields if texts[row][field.name]), fields[0])
        yield Difference(field, None, row, texts[row][field.name], None)
