"""A reading as stored JSON. A long one is written and read a line at a time, so that other threads get their turns."""

from __future__ import annotations

from typing import Any

from pydantic import TypeAdapter

from workbench.runtime.rules.texts import Text
from workbench.runtime.shipping.readings import Reading

_ROWS_A_LINE = 1000
_LISTS: dict[str, TypeAdapter[Any]] = {
    "texts": TypeAdapter(list[dict[str, Text]]),
    "records": TypeAdapter(list[dict[str, Any]]),
}


def text_of(reading: Reading) -> str:
    if len(reading.texts) <= _ROWS_A_LINE:
        return reading.model_dump_json()
    lines = ["{"]
    for name, adapter in _LISTS.items():
        rows = getattr(reading, name)
        batches = [adapter.dump_json(rows[at : at + _ROWS_A_LINE]) for at in range(0, len(rows), _ROWS_A_LINE)]
        lines += [f'"{name}":[', ",\n".join(batch[1:-1].decode() for batch in batches), "],"]
    return "\n".join([*lines, reading.model_dump_json(exclude=set(_LISTS))[1:]])


def reading_from(text: str) -> Reading:
    """JSON has line breaks only between its values."""
    lists: dict[str, list[Any]] = {name: [] for name in _LISTS}
    frame = []
    name = None
    for line in text.split("\n"):
        if name and line.startswith("{"):
            lists[name] += _LISTS[name].validate_json(f"[{line.removesuffix(',')}]")
        else:
            name = next((name for name in _LISTS if line == f'"{name}":['), None)
            frame.append(line)
    reading = Reading.model_validate_json("".join(frame))
    return reading.model_copy(update=lists) if len(frame) > 1 else reading
