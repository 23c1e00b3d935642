"""Which of a page's rows ship."""

from __future__ import annotations

from collections.abc import Sequence

from ..by_column import column_of
from ..checks.problems import Problem
from ..checks.snapshots.relations import is_whole
from ..rules.schema import Schema
from .readings import Reading, ReadPage


def holds_the_page(schema: Schema, held: Sequence[Problem]) -> bool:
    """A listing's rows ship one by one, unless it is whole."""
    is_one = not schema.is_listing or is_whole(schema, ())
    return any(problem.row is None or is_one for problem in held)


def rows_shipped_from(schema: Schema, page: ReadPage) -> list[int]:
    """Of a run that was not quarantined. The page's other rows are held, but for those with no value at all."""
    if page.withheld:
        return []
    return shipped_rows(schema, page.reading, page.held)


def shipped_rows(schema: Schema, reading: Reading, held: Sequence[Problem]) -> list[int]:
    if holds_the_page(schema, held):
        return []
    bad = {problem.row for problem in held}
    blank: Sequence[int] = range(len(reading.texts))  # a fixed value alone makes no record
    for field in schema.read_fields:
        if blank:
            texts = column_of(reading.texts, field.name)
            blank = [row for row in blank if not texts[row]]
    bad.update(blank)
    return [row for row in range(len(reading.texts)) if row not in bad]


def as_shipped(schema: Schema) -> Schema:
    """The schema of the records that ship, in which a field that expands has one value."""
    fields = []
    for field in schema.fields:
        if field.expand:
            field = field.model_copy(update={"many": False, "expand": False})
        fields.append(field)
    return schema.model_copy(update={"fields": tuple(fields)})
