"""Records as a Parquet file, with typed columns and exact decimals."""

from __future__ import annotations

from itertools import accumulate, chain
from pathlib import Path

from arro3 import core as arrow
from arro3.core import Array, DataType
from arro3.io import write_parquet

from workbench.exports.tables import Table
from workbench.exports.typed_columns import ColumnType, TypedColumn, typed_columns

_MOST_DIGITS = 38  # many readers take no wider decimal
_FROM_TEXT = {
    ColumnType.DATE: DataType.date32(),
    ColumnType.TIME: DataType.time64("us"),
    ColumnType.INSTANT: DataType.timestamp("us", tz="UTC"),
    ColumnType.LOCAL: DataType.timestamp("us"),
    ColumnType.TEXT: DataType.string(),
}


def write_table(table: Table, path: Path) -> None:
    arrays: dict[str, Array] = {}
    for column in typed_columns(table, list(table.rows)):
        heading = column.heading
        while heading in arrays:
            heading += f"_{column.type}"
        arrays[heading] = _array(column)
    with path.open("wb") as stream:
        write_parquet(arrow.Table.from_pydict({**arrays}), stream, compression="snappy")


def _array(column: TypedColumn) -> Array:
    if column.type is ColumnType.INTEGER:
        return Array(column.values, DataType.int64())
    if column.type is ColumnType.BOOLEAN:
        return Array(column.values, DataType.bool())
    if column.type is ColumnType.LIST:
        return _lists(column.values)
    texts = Array(column.values, DataType.string())
    if column.type is ColumnType.NUMBER:
        return texts.cast(_decimal_type(column.values))
    return texts.cast(_FROM_TEXT[column.type])


def _lists(values: list[list[str] | None]) -> Array:
    lists = [items or [] for items in values]
    offsets = Array(list(accumulate(map(len, lists), initial=0)), DataType.int32())
    missing = Array([items is None for items in values], DataType.bool())
    return arrow.list_array(offsets, Array(list(chain.from_iterable(lists)), DataType.string()), mask=missing)


def _decimal_type(numbers: list[str | None]) -> DataType:
    """Return a type that holds every one of these numbers exactly. For the longest, that is text."""
    digits = decimals = 0
    for number in filter(None, numbers):
        whole, _, fraction = number.lstrip("-").partition(".")
        digits = max(digits, len(whole))
        decimals = max(decimals, len(fraction))
    if digits + decimals > _MOST_DIGITS:
        return DataType.string()
    return DataType.decimal128(_MOST_DIGITS, decimals)
