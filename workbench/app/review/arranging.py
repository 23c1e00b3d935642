"""What is done with the table of records: sort, search, filter and copy it, and group a column's values by form."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from workbench.app.jobs import Job
from workbench.app.review.records import SEPARATOR, Records, Row, in_doubt
from workbench.exports.records import text_lines
from workbench.exports.tables import Table
from workbench.runtime.checks.texts import mask_of
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import as_list

Filter = Literal["all", "doubts", "changed", "empty"]
_FEW_VALUES = 12  # up to this many are their own groups: "TBC" and "PG" have one form
_RARE = 0.1


@dataclass(frozen=True)
class Form:
    """The rows whose values in one column are written alike."""

    example: str  # empty for the rows with no value
    rows: frozenset[tuple[int, int]]  # each as its page and its number
    varied: bool = False
    rare: bool = False


@dataclass(frozen=True)
class Arrangement:
    search: str = ""
    only: Filter = "all"
    sort_by: str | None = None  # a field's id
    descending: bool = False
    form: Form | None = None


@dataclass(frozen=True)
class Arranged:
    records: Records
    rows: list[Row]
    places: dict[int, dict[int, int]]  # by page and number, where a row stands
    counts: dict[Filter, int]  # of all rows, those that each filter shows

    def place_of(self, page: int | None, number: int | None) -> int | None:
        if page is None or number is None:
            return None
        return self.places.get(page, {}).get(number)


def arrange(records: Records, how: Arrangement, job: Job) -> Arranged:
    fields = records.fields
    filtered: dict[Filter, list[Row]] = {
        "all": records.rows,
        "doubts": in_doubt(records.rows, records.doubts),
        "changed": [row for row in records.rows if row.before],
        "empty": _with_gaps(records),
    }
    rows = filtered[how.only]
    if form := how.form:
        rows = [row for row in rows if (row.page, row.number) in form.rows]
    if words := how.search.casefold().split():
        rows = [row for row in rows if _has_words(row, fields, words, job)]
    for field in fields:
        if field.id == how.sort_by:
            rows = _sorted(rows, field, how.descending)
    places: dict[int, dict[int, int]] = {}
    for place, row in enumerate(rows):
        places.setdefault(row.page, {})[row.number] = place
    return Arranged(records, rows, places, {only: len(shown) for only, shown in filtered.items()})


def _with_gaps(records: Records) -> list[Row]:
    """Return the rows with an empty cell, unless its column is mostly empty, as a status is."""
    gaps: set[int] = set()
    for field in [field for field in records.fields if not field.extra]:
        empty = [n for n, row in enumerate(records.rows) if not (row.texts[field.name] or field.id in row.awaited)]
        if 2 * len(empty) <= len(records.rows):
            gaps.update(empty)
    return [records.rows[number] for number in sorted(gaps)]


def _has_words(row: Row, fields: list[Field], words: list[str], job: Job) -> bool:
    """Return whether all the words are in the row's texts, or in its values as they are shown."""
    job.check()
    texts = [row.shown(field) for field in fields if field.is_typed]
    for field in fields:
        texts += as_list(row.texts[field.name])
    searched = "\n".join(texts).casefold()
    return all(word in searched for word in words)


def _sorted(rows: list[Row], field: Field, descending: bool) -> list[Row]:
    """Return the rows in the order of a field. Those with no value come last, either way."""
    filled = [row for row in rows if row.values[field.name] is not None]
    filled.sort(key=lambda row: _order(field, row.values[field.name]), reverse=descending)
    return filled + [row for row in rows if row.values[field.name] is None]


def _order(field: Field, value: Any) -> float | str:
    """Return a value's sort key. Dates and times are written so that they sort as text."""
    if isinstance(value, list):
        value = value[0]
    if isinstance(value, dict):
        value = value["amount"]
    if field.value_type.is_numeric:
        return float(Decimal(value))
    return str(value).casefold()


def forms_of(records: Records, field: Field, job: Job) -> list[Form]:
    """Return a column's forms, the commonest first. They go by the page's text, which is where an oddity shows."""
    texts = [SEPARATOR.join(as_list(row.texts[field.name])) for row in records.rows]
    distinct = len(set(texts))
    by_value = distinct <= _FEW_VALUES and 2 * distinct <= len(texts)
    groups: dict[object, list[int]] = {}
    for place, text in enumerate(texts):
        job.check()
        groups.setdefault(_group(text, by_value), []).append(place)
    forms = []
    for places in sorted(groups.values(), key=len, reverse=True):
        rows = frozenset((records.rows[place].page, records.rows[place].number) for place in places)
        example = texts[places[0]]
        varied = any(texts[place] != example for place in places)
        forms.append(Form(example, rows, varied, len(places) <= _RARE * len(texts)))
    return forms


def _group(text: str, by_value: bool) -> tuple[bool, str]:
    if by_value or not text:
        return True, text
    return False, mask_of(text)


def copied(rows: Sequence[Row], fields: Sequence[Field], with_headings: bool) -> str:
    """Return cells as text for a spreadsheet. As in a CSV file, an amount is a number and no text becomes a formula."""
    table = Table(Schema(fields=tuple(fields)), [row.values for row in rows], extras=())
    heading, *lines = text_lines(table)
    if len(rows) == len(fields) == 1:
        lines = [lines[0][:1]]
    if with_headings:
        lines.insert(0, heading)
    text = io.StringIO()
    csv.writer(text, dialect="excel-tab", lineterminator="\n").writerows(lines)
    return text.getvalue().removesuffix("\n")
