"""A reading as it is stored: a line of JSON for each column, and a first line for all else.

Like values then stand together and pack well. Other threads also get their turns between the lines of a long reading.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import from_json, to_json

Json = dict[str, Any]
ROWS = ("texts", "records")  # the parts of a reading that have an item for each row


def written_by_column(reading: Mapping[str, Any]) -> bytes:
    """Return the lines of a reading that is given as JSON holds it."""
    columns: list[Sequence[Any]] = []
    shapes = {name: _split(reading[name], columns) for name in ROWS}
    return b"\n".join(map(to_json, [{**reading, **shapes}, *columns]))


def read_by_column(content: bytes) -> Json:
    """Return the reading that these lines were written from."""
    first, *lines = content.split(b"\n")
    reading: Json = from_json(first)
    parsed = {line: from_json(line) for line in dict.fromkeys(lines)}  # a text's two columns share their strings
    columns = map(parsed.__getitem__, lines)
    return reading | {name: _joined(reading[name], columns) for name in ROWS}


def _split(values: Sequence[Any], columns: list[Sequence[Any]]) -> Json | None:
    """Add the values to `columns`, by key if all are objects with the same keys. Return the tree of those keys."""
    keys = list(values[0]) if values and isinstance(values[0], dict) else []
    if keys and all(isinstance(value, dict) and list(value) == keys for value in values):
        return {key: _split([value[key] for value in values], columns) for key in keys}
    columns.append(values)
    return None


def _joined(shape: Json | None, columns: Iterator[list[Any]]) -> list[Any]:
    if shape is None:
        return next(columns)
    parts = [_joined(inner, columns) for inner in shape.values()]
    return [dict(zip(shape, values, strict=False)) for values in zip(*parts, strict=True)]
