"""Check values and whole listings against the schema."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import regex

from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.text import normal, shortened
from workbench.runtime.rules.numbers import Money
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.values import Value, amount_of

_PATTERN_SECONDS = 0.1  # a pattern may come from an imported file


def broken_constraint(field: Field, text: str, value: Value) -> tuple[str, str] | None:
    """The name of the constraint that a value breaks, and the reason."""
    if field.pattern:
        try:
            if not regex.fullmatch(field.pattern, normal(text), timeout=_PATTERN_SECONDS):
                return "pattern", f"“{shortened(text)}” does not match the pattern {field.pattern}"
        except TimeoutError:
            return "pattern", f"The pattern {field.pattern} takes too long on “{shortened(text)}”"
    low = amount_of(value)
    if low is None:
        return None
    high = value.upper if isinstance(value, Money) and value.upper is not None else low
    if field.minimum is not None and low < field.minimum:
        return "minimum", f"“{text}” is below the minimum of {field.minimum}"
    if field.above is not None and low <= field.above:
        return "above", f"“{text}” is not above {field.above}"
    if field.maximum is not None and high > field.maximum:
        return "maximum", f"“{text}” is over the maximum of {field.maximum}"
    return None


def column_sum(field: Field, records: list[dict[str, Any]]) -> Decimal:
    return sum((amount_of(record.get(field.name)) or Decimal(0) for record in records), Decimal(0))


def listing_problems(schema: Schema, records: list[dict[str, Any]]) -> Iterator[Problem]:
    if len(records) < schema.min_rows:
        found = (
            f"Only {len(records)} of at least {schema.min_rows} rows were found" if records else "No rows were found"
        )
        yield Problem(None, None, "min_rows", found)
    for field in schema.fields if records else ():
        if field.sum is not None and abs((total := column_sum(field, records)) - field.sum) > field.sum_tolerance:
            yield Problem(field.name, None, "sum", f"The column adds up to {total:f}, not {field.sum}")
    if keys := [field.name for field in schema.key_fields]:
        seen: dict[str, int] = {}
        for row, record in enumerate(records):
            key = " ".join(str(record[name]) for name in keys if record[name] is not None)
            if key and seen.setdefault(key, row) != row:
                yield Problem(keys[0], row, "key", f"The key “{shortened(key)}” is also that of row {seen[key] + 1}")
