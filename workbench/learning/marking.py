"""Mark a ruleset's reading of a page against that page's answers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.reads.ranking import text_identity
from workbench.runtime.checks.problems import Problem
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.values import Text, as_list

_COMMON = 50  # a value that this many rows share does not tell them apart


@dataclass(frozen=True)
class Difference:
    field: Field
    record: int | None  # of the example; None for a row that is no record
    row: int | None  # of the extraction; None when the record's row was not found
    extracted: Text
    expected: Text
    misplaced: bool = False  # the text is right, but was not read where the analyst clicked


@dataclass(frozen=True)
class Marked:
    study: Study
    traced: Traced
    pairs: dict[int, int]  # record to row
    differences: list[Difference]

    def confirmed_problems(self) -> list[Problem]:
        """Problems raised on cells that the answer key confirms."""
        records = self.study.example.records
        given = {(row, name) for record, row in self.pairs.items() for name in records[record]}
        given -= {(d.row, d.field.name) for d in self.differences}
        whole = self.study.example.complete and not self.differences
        return [p for p in self.traced.result.problems if (p.row, p.field) in given or (p.row is None and whole)]


def mark(rules: Ruleset, study: Study) -> Marked:
    traced, example = trace(rules, study.page, study.tree), study.example
    setting, fields, texts = study.setting(rules.formats), rules.schema.fields, traced.result.texts
    pairs = pair_records(rules, study, traced) if rules.schema.is_listing else {0: 0} if example.records else {}
    differences = []
    for number, record in enumerate(example.records):
        row = pairs.get(number)
        given = [field for field in fields if field.name in record]
        if row is None:
            missed = [field for field in given if as_list(record[field.name])] or [fields[0]]
            differences += [Difference(field, number, None, None, record.get(field.name)) for field in missed]
        for field in given if row is not None else ():
            assert row is not None
            expected, hits = record[field.name], traced.cells[row][field.id].hits
            lesson = Lesson(field, traced.scopes[row], setting, as_list(expected), study.anchor(number, field.name))
            if not lesson.accepts(hits):
                extracted = texts[row][field.name]
                differences.append(Difference(field, number, row, extracted, expected, lesson.matches(hits)))
    extra = set(range(len(texts))) if example.complete else {traced.row_at(node) for node in study.rejected()}
    for row in sorted(row for row in extra - set(pairs.values()) if row is not None):
        field = next((field for field in fields if texts[row][field.name]), fields[0])
        differences.append(Difference(field, None, row, texts[row][field.name], None))
    return Marked(study, traced, pairs, differences)


def pair_records(rules: Ruleset, study: Study, traced: Traced) -> dict[int, int]:
    """Give each record the row that was clicked, or else the free row with most of its values."""
    fields, setting = rules.schema.fields, study.setting(rules.formats)
    if not study.example.records:
        return {}

    def cells(record: Mapping[str, Text]) -> set[tuple[str, str]]:
        return {(f.name, text_identity(f, text, setting)) for f in fields for text in as_list(record.get(f.name))}

    records, rows = study.example.records, [cells(texts) for texts in traced.result.texts]
    holding: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, values in enumerate(rows):
        for value in values:
            holding[value].append(row)
    clicked = {number: traced.row_at(study.row_anchor(number)) for number in study.example.rows}
    for number, name in study.example.anchors:
        if number not in clicked and (at := traced.row_at(study.anchor(number, name))) is not None:
            clicked[number] = at
    pairs = {number: row for row, number in {row: n for n, row in clicked.items() if row is not None}.items()}
    taken = set(pairs.values())
    for whole in (True, False):
        following = 0
        for number, record in enumerate(records):
            if number not in pairs and number not in clicked:
                wanted = cells(record)
                rare = [holding[value] for value in wanted if len(holding[value]) < _COMMON]
                options = {row for found in rare or [holding[value][:2000] for value in wanted] for row in found}
                options |= {following} if following < len(rows) else set()
                scores = Counter({row: len(wanted & rows[row]) for row in options - taken})
                best = max(scores, key=lambda row: (scores[row], row >= following, -row), default=None)
                in_turn = best == following and study.example.complete and len(rows) == len(records)
                if best is not None and (scores[best] == len(wanted) if whole else scores[best] or in_turn):
                    pairs[number] = best
                    taken.add(best)
            following = pairs.get(number, following - 1) + 1
    return pairs
