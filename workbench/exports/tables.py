"""Records on their way to a file, and their cells in a spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from workbench.runtime.rules.schema import Schema
from workbench.runtime.values.value_type import Column

Row = dict[str, Any]  # fields as JSON holds them, and keys such as _page

_BATCH = 500  # rows
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


@dataclass(frozen=True)
class Table:
    schema: Schema
    rows: Iterable[Row]
    extras: tuple[str, ...] = ("_page",)
    typed: bool = True
    time_zone: str | None = None  # the source's answer to that question
    left_out: frozenset[str] = frozenset()  # the headings of columns that a spreadsheet goes without


def plain_text(value: Any) -> str:
    """A value as JSON holds it, in one text."""
    if value is None:
        return ""
    if isinstance(value, list):
        return "\n".join(map(plain_text, value))
    if isinstance(value, dict):
        amounts = "-".join(filter(None, (value["amount"], value["upper"])))
        return " ".join(filter(None, (amounts, value["currency"])))
    return str(value)


def columns_of(table: Table) -> list[tuple[str, Column]]:
    """Each with the key of a row that it takes its value from."""
    columns = []
    for field in table.schema.fields:
        if table.typed and not field.many:
            columns += [(field.name, column) for column in field.value_type.columns(field.name)]
        else:
            columns.append((field.name, Column(field.name)))
    columns += [(name, Column(name)) for name in table.extras]
    return [(name, column) for name, column in columns if column.heading not in table.left_out]


def empty_columns(table: Table) -> frozenset[str]:
    """By heading. It uses up the table's rows. With no row at all, the headings are all there is to show."""
    empty = columns_of(table)
    has_rows = False
    for row in table.rows:
        has_rows = True
        empty = [(name, column) for name, column in empty if not _cells([row.get(name)], column)[0]]
        if not empty:
            break
    return frozenset(column.heading for _, column in empty if has_rows)


def cell_lines(table: Table) -> Iterator[list[tuple[Column, str]]]:
    """The header, then each row."""
    columns = [column for _, column in columns_of(table)]
    yield [(Column(column.heading), column.heading) for column in columns]
    for batch in _batches(table):
        for texts in zip(*batch, strict=True):
            yield list(zip(columns, texts, strict=True))


def text_lines(table: Table) -> Iterator[Sequence[str]]:
    """The header, then each row, as texts that a spreadsheet takes for no formula."""
    columns = [column for _, column in columns_of(table)]
    yield _inert([column.heading for column in columns])
    for batch in _batches(table):
        safe = [_inert(texts) if column.is_text else texts for column, texts in zip(columns, batch, strict=True)]
        yield from zip(*safe, strict=True)


def _batches(table: Table) -> Iterator[list[list[str]]]:
    """Yield the cells of some rows at a time, by column."""
    columns = columns_of(table)
    rows = iter(table.rows)
    while batch := list(islice(rows, _BATCH)):
        yield [_cells([row.get(name) for row in batch], column) for name, column in columns]


def _cells(values: list[Any], column: Column) -> list[str]:
    if column.part:
        values = [value and value.get(column.part) for value in values]
    return [value if isinstance(value, str) else plain_text(value) for value in values]


def _inert(texts: list[str]) -> list[str]:
    formulas = set(filter(_FORMULA.match, set(texts)))
    return [f"'{text}" if text in formulas else text for text in texts] if formulas else texts
