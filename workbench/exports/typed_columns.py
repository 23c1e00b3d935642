"""Records as columns that each have one type, which is how a database and a Parquet file take them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, tzinfo
from enum import StrEnum
from typing import Any

from workbench.exports.calendars import zone_named
from workbench.exports.tables import Row, Table, columns_of, lowest_prices, plain_text
from workbench.runtime.values.money import LOWEST
from workbench.runtime.values.value_type import Column


class ColumnType(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    INTEGER = "integer"
    BOOLEAN = "boolean"
    DATE = "date"
    TIME = "time"
    INSTANT = "instant"  # a date and time with its zone
    LOCAL = "local"  # a date and time in no known zone
    LIST = "list"


_TYPES_OF_EXTRAS = {
    "_version": ColumnType.INTEGER,
    "_run": ColumnType.INTEGER,
    "_run_at": ColumnType.INSTANT,
    "_repaired": ColumnType.BOOLEAN,
    "_all_day": ColumnType.BOOLEAN,
    "_start": ColumnType.INSTANT,
    "_sources": ColumnType.LIST,
    "_edited": ColumnType.LIST,
}


@dataclass(frozen=True)
class TypedColumn:
    """Numbers, dates and times stay the exact texts that JSON holds, which each target converts for itself."""

    heading: str
    type: ColumnType
    values: list[Any]

    @property
    def is_empty(self) -> bool:
        return all(value is None for value in self.values)


def typed_columns(table: Table, rows: Sequence[Row]) -> Iterator[TypedColumn]:
    """Yield the columns of these rows of a table. A field whose values have two types gives a column for each."""
    lists = {field.name for field in table.schema.fields if field.many}
    for name, column in columns_of(replace(table, lowest=lowest_prices(table, rows))):
        values = _values(rows, name, column)
        type = ColumnType.LIST if name in lists else _TYPES_OF_EXTRAS.get(name)
        if type is ColumnType.LIST:
            yield TypedColumn(name, type, [None if items is None else list(map(plain_text, items)) for items in values])
        elif type:
            yield TypedColumn(name, type, values)
        elif column.part == LOWEST:
            yield TypedColumn(column.heading, ColumnType.BOOLEAN, values)
        elif column.is_number:
            yield TypedColumn(column.heading, ColumnType.NUMBER, values)
        elif column.from_iso == date.fromisoformat:
            yield TypedColumn(column.heading, ColumnType.DATE, values)
        elif column.from_iso == time.fromisoformat:
            yield from _times(column.heading, values)
        elif column.from_iso == datetime.fromisoformat:
            yield from _moments(column.heading, values, zone_named(table.time_zone))
        else:
            yield TypedColumn(column.heading, ColumnType.TEXT, values)


def _values(rows: Sequence[Row], name: str, column: Column) -> list[Any]:
    values = [row.get(name) for row in rows]
    if column.part:
        return [value.get(column.part) if value else None for value in values]
    return values


def _times(heading: str, values: list[str | None]) -> Iterator[TypedColumn]:
    """Yield the times as the page's clock shows them, and their offsets beside them if the page gives any."""
    clocks: list[str | None] = []
    offsets: list[str | None] = []
    for value in values:
        clock = value and time.fromisoformat(value).replace(tzinfo=None).isoformat()
        clocks.append(clock)
        offsets.append((value or "")[len(clock or "") :] or None)
    yield TypedColumn(heading, ColumnType.TIME, clocks)
    if any(offsets):
        yield TypedColumn(f"{heading}_offset", ColumnType.TEXT, offsets)


def _moments(heading: str, values: list[str | None], zone: tzinfo | None) -> Iterator[TypedColumn]:
    """Yield those that have a zone apart from those that have none, since no target keeps both in one column."""
    instants: list[str | None] = []
    local: list[str | None] = []
    for value in values:
        moment = datetime.fromisoformat(value) if value else None
        if moment and not moment.tzinfo:
            moment = moment.replace(tzinfo=zone)
        instants.append(moment.isoformat() if moment and moment.tzinfo else None)
        local.append(value if moment and not moment.tzinfo else None)
    if zone or any(instants):
        yield TypedColumn(heading, ColumnType.INSTANT, instants)
    if any(local) or not (zone or any(instants)):
        yield TypedColumn(heading, ColumnType.LOCAL, local)
