"""A JSON object with long lists of rows, as it is stored: a line for each column, and a first line for all else.

Like values then stand together and pack well, and a column that nobody asks for is never parsed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from pydantic_core import from_json, to_json

from workbench.runtime.by_column import ByColumn, MakeColumn, column_of

Json = dict[str, Any]

ROWS_OF_READING = ("texts", "records")


def written_by_column(rest: Mapping[str, Any], lists: Mapping[str, Sequence[Any]]) -> bytes:
    """Return the lines of an object, given its lists of rows and the rest of it."""
    columns: list[Sequence[Any]] = []
    shapes = {name: [len(rows), _split(rows, columns)] for name, rows in lists.items()}
    return b"\n".join(map(to_json, [[rest, shapes], *columns]))


def read_by_column(content: bytes) -> tuple[Json, dict[str, Sequence[Any]]]:
    """Return the rest and the lists that these lines were written from."""
    first, *lines = content.split(b"\n")
    rest, shapes = from_json(first)
    parsed: Callable[[bytes], list[Any]] = cache(from_json)  # a text's two columns share their strings
    columns = (partial(parsed, line) for line in lines)
    return rest, {name: _joined(length, shape, columns)() for name, (length, shape) in shapes.items()}


def _split(values: Sequence[Any], columns: list[Sequence[Any]]) -> Json | None:
    """Add the values to `columns`, by key if all are objects with the same keys. Return the tree of those keys."""
    if keys := _shared_keys(values):
        return {key: _split(column_of(values, key), columns) for key in keys}
    columns.append(values)
    return None


def _shared_keys(values: Sequence[Any]) -> list[str]:
    if isinstance(values, ByColumn):
        return values.names
    keys = list(values[0]) if values and isinstance(values[0], dict) else []
    return keys if keys and all(isinstance(value, dict) and list(value) == keys for value in values) else []


def _joined(length: int, shape: Json | None, columns: Iterator[MakeColumn]) -> MakeColumn:
    if shape is None:
        return next(columns)
    return partial(ByColumn, length, {key: _joined(length, inner, columns) for key, inner in shape.items()})


def answers_by_column(answers: Json) -> bytes:
    """Return the lines of a page's answers, which are given as JSON holds them. The values are a list of their own."""
    records = answers.pop("records", [])
    values = [record.pop("values", {}) for record in records]
    return written_by_column(answers, {"values": values, "records": records})
