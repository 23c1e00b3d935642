"""A stored reading's records, with their values as Python types again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from ..by_column import converted
from ..rules.schema import Field, Schema
from ..values.money import LOWEST, Money, MoneyType
from .readings import Reading


def typed_records(schema: Schema, reading: Reading) -> Sequence[dict[str, Any]]:
    return converted(reading.records, _converters(schema))


def typed_values(schema: Schema, written: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return list(converted(list(written), _converters(schema)))


def _converters(schema: Schema) -> dict[str, Callable[[Sequence[Any]], list[Any]]]:
    return {field.name: partial(_typed_column, _reader(field)) for field in schema.fields if field.is_typed}


def _typed_column(typed: Callable[[Any], object], column: Sequence[Any]) -> list[Any]:
    values: list[Any] = []
    for value in column:
        if isinstance(value, list):
            values.append(list(map(typed, value)))
        else:
            values.append(None if value is None else typed(value))
    return values


def _reader(field: Field) -> Callable[[Any], object]:
    if isinstance(field.value_type, MoneyType):
        return _money
    return field.value_type.columns(field.name)[0].from_iso or Decimal


def _money(written: dict[str, Any]) -> Money:
    upper = written["upper"] and Decimal(written["upper"])
    return Money(Decimal(written["amount"]), upper, written["currency"], LOWEST in written)
