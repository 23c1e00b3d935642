"""Say that a record, or a whole page, is right. Looking at it says nothing."""

from __future__ import annotations

from dataclasses import replace

from workbench.app.review.approval import confirmed
from workbench.app.review.review import Review
from workbench.app.review.sides import Sides
from workbench.runtime.shipping.readings import written


def confirm_in_hand(sides: Sides) -> None:
    """The record as it is shown: its row, and its linked page."""
    if not sides.is_apart:
        confirm_record(sides.own)
    if sides.beside:
        confirm_page(sides.beside)


def confirm_record(review: Review) -> None:
    """Its values then yield to one that is given on purpose. A doubtful one needs an answer of its own."""
    line = review.lines[review.line]
    if line.row is None:
        return
    if not review.is_table:
        confirm_page(review)
        return
    record = review.record(line)
    values = {}
    for field in review.rules.schema.read_fields:
        cell = review.cell(review.line, field)
        if cell.state == "checked" and not cell.problems:
            values[field.id] = cell.text
    if values:
        update = {"values": record.values | values, "in_bulk": record.in_bulk.union(values)}
        review.set_record(line, record.model_copy(update=update))


def confirm_page(review: Review, despite_doubts: bool = False) -> None:
    """It also says that the page has no other rows. While that is in doubt, it must be said on purpose."""
    result = review.traced.result
    if despite_doubts:
        result = replace(result, problems=[found for found in result.problems if found.field or found.row is not None])
    reading = written(review.rules, result, leans=False)
    rows = {line.record: line.row for line in review.lines if line.record is not None and line.row is not None}
    if len(rows) == len(review.answers.records) and len(review.lines) == len(reading.texts):
        review.set_answers(confirmed(review.rules.schema, reading, review.answers, rows))
