"""A stored reading's records, with their values as Python types again."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from ..rules.schema import Field, Schema
from ..values.money import Money, MoneyType
from .readings import Reading


def typed_records(schema: Schema, reading: Reading) -> list[dict[str, Any]]:
    return typed_values(schema, reading.records)


def typed_values(schema: Schema, written: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    records = [dict(record) for record in written]
    for field in schema.fields:
        if not field.is_typed:
            continue
        name, typed = field.name, _reader(field)
        for record in records:
            value = record[name]
            if isinstance(value, list):
                record[name] = list(map(typed, value))
            elif value is not None:
                record[name] = typed(value)
    return records


def _reader(field: Field) -> Callable[[Any], object]:
    if isinstance(field.value_type, MoneyType):
        return _money
    return field.value_type.columns(field.name)[0].from_iso or Decimal


def _money(written: dict[str, Any]) -> Money:
    return Money(Decimal(written["amount"]), written["upper"] and Decimal(written["upper"]), written["currency"])
