"""Records on their way to a file, and their cells in a spreadsheet."""

from __future__ import annotations

import pickle
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import Any

from workbench.runtime.rules.schema import Schema
from workbench.runtime.values.money import LOWEST
from workbench.runtime.values.value_type import Column

Row = dict[str, Any]  # fields as JSON holds them, and keys such as _page

_BATCH = 500  # rows
_IN_MEMORY = 2**24  # bytes
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


@dataclass(frozen=True)
class Table:
    schema: Schema
    rows: Iterable[Row]
    extras: tuple[str, ...] = ("_page",)
    typed: bool = True
    time_zone: str | None = None  # the source's answer to that question
    left_out: frozenset[str] = frozenset()  # the headings of columns that a spreadsheet goes without
    lowest: frozenset[str] = frozenset()  # the fields that need a column to say which prices are only the lowest


def plain_text(value: Any) -> str:
    """A value as JSON holds it, in one text."""
    if value is None:
        return ""
    if isinstance(value, list):
        return "\n".join(map(plain_text, value))
    if isinstance(value, dict):
        amounts = "-".join(filter(None, (value["amount"], value["upper"])))
        return " ".join(filter(None, (value.get(LOWEST) and "from", amounts, value["currency"])))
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
    for field in table.schema.fields:  # last, so that no other column moves on the day that one is needed
        if field.name in table.lowest:
            columns.append((field.name, Column(f"{field.name}_{LOWEST}", LOWEST)))
    return [(name, column) for name, column in columns if column.heading not in table.left_out]


def lowest_prices(table: Table, rows: Sequence[Row]) -> frozenset[str]:
    """Return the fields in which one of these rows has a price such as "From £12"."""
    return frozenset(name for name in _prices(table) if any(LOWEST in (row.get(name) or ()) for row in rows))


def _prices(table: Table) -> list[str]:
    return [field.name for field in table.schema.fields if table.typed and field.type == "money" and not field.many]


@contextmanager
def with_all_columns(table: Table) -> Iterator[Table]:
    """Give the table with the columns that only its rows show it to need. They wait in a file meanwhile."""
    if not _prices(table):
        yield table
        return
    with SpooledTemporaryFile(_IN_MEMORY) as waiting:
        lowest = table.lowest
        rows = iter(table.rows)
        batches = 0
        while batch := list(islice(rows, _BATCH)):
            lowest |= lowest_prices(table, batch)
            pickle.dump(batch, waiting)
            batches += 1
        waiting.seek(0)
        yield replace(table, rows=chain.from_iterable(pickle.load(waiting) for _ in range(batches)), lowest=lowest)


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
