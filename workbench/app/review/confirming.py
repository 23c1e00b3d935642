"""Say that a record, or a whole page, is right. Looking at it says nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from workbench.app.review.answers import with_records
from workbench.app.review.approval import confirmed
from workbench.app.review.review import Review
from workbench.app.review.sides import Sides
from workbench.runtime.checks.problems import Kind
from workbench.runtime.rules.texts import Text
from workbench.runtime.shipping.readings import written
from workbench.store.models import RecordAnswers


def confirm_in_hand(sides: Sides) -> None:
    """Confirm the record as it is shown: its row, and its linked page."""
    if not sides.is_apart:
        confirm_record(sides.own)
    if sides.beside:
        confirm_page(sides.beside)


def confirm_record(review: Review) -> None:
    """Confirm the row in hand, less its doubtful values. They all yield to an answer that is given on purpose."""
    line = review.lines[review.line]
    if line.row is None:
        return
    if not review.is_table:
        confirm_page(review)
        return
    record = _with_blanks(review, line.row, review.record(line))
    values = {}
    for field in review.rules.schema.read_fields:
        cell = review.cell(review.line, field)
        if cell.state == "checked" and not cell.problems:
            values[field.id] = cell.text
    if values:
        review.set_record(line, _in_bulk(record, values))


def _in_bulk(record: RecordAnswers, values: Mapping[str, Text]) -> RecordAnswers:
    return record.model_copy(update={"values": {**record.values, **values}, "in_bulk": record.in_bulk.union(values)})


def _with_blanks(review: Review, row: int, record: RecordAnswers) -> RecordAnswers:
    """Return the record with its blanks confirmed too. Else the rules would learn that every record has the field."""
    variant = review.rules.variant(review.traced.result.variant)
    blanks: dict[str, Text] = {}
    for id, cell in review.traced.entries[row].cells.items():
        if variant.rule(id).reads and id not in record.values and not (cell.hits or cell.problems):
            blanks[id] = None
    return _in_bulk(record, blanks)


def confirm_page(review: Review, despite_doubts: bool = False) -> None:
    """Confirm every row, and that the page has no others. While that is in doubt, it must be said on purpose."""
    result = review.traced.result
    if despite_doubts:
        result = replace(result, problems=[found for found in result.problems if found.field or found.row is not None])
    else:  # whether each row is one record is the very thing that is being said
        result = replace(result, problems=[found for found in result.problems if found.kind is not Kind.UNSURE_ROWS])
    reading = written(review.rules, result, leans=False)
    rows = {line.record: line.row for line in review.lines if line.record is not None and line.row is not None}
    if len(rows) == len(review.answers.records) and len(review.lines) == len(reading.texts):
        answers = confirmed(review.rules.schema, reading, review.answers, rows)
        if answers.complete:
            answers = with_records(answers, [_with_blanks(review, *pair) for pair in enumerate(answers.records)])
        review.set_answers(answers)
