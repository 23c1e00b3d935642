"""Check values and whole listings against the schema."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..documents.text import normal
from ..rules.schema import Field, Schema
from ..values.money import Money
from ..values.value_type import Value
from .problems import Kind, Problem, problem, too_few_rows
from .snapshots.snapshot import Record

_MOST_LOTS = 20  # of one key, among which a copy is looked for
_PATTERN_SECONDS = 0.1  # a pattern may come from an imported file


def has_constraints(field: Field) -> bool:
    """Whether any single value can break one."""
    return any(limit is not None for limit in (field.pattern, field.minimum, field.above, field.maximum))


def broken_constraints(field: Field, text: str, value: Value | None) -> Iterator[Problem]:
    if field.pattern:
        import regex  # slow to import, and few fields have a pattern

        try:
            if not regex.fullmatch(field.pattern, normal(text), timeout=_PATTERN_SECONDS):
                yield problem(Kind.PATTERN, text, "does not match", field.pattern)
        except TimeoutError:
            yield problem(Kind.PATTERN, text, "takes too long with", field.pattern)
    low = None if value is None else field.value_type.amount(value)
    if low is None:
        return
    high = value.upper if isinstance(value, Money) and value.upper is not None else low
    if field.minimum is not None and low < field.minimum:
        yield problem(Kind.MINIMUM, text, low, field.minimum)
    if field.above is not None and low <= field.above:
        yield problem(Kind.ABOVE, text, low, field.above)
    if field.maximum is not None and high > field.maximum:
        yield problem(Kind.MAXIMUM, text, high, field.maximum)


def column_sum(field: Field, records: Sequence[Record]) -> Decimal:
    values = (record[field.name] for record in records if record.get(field.name) is not None)
    return sum((field.value_type.amount(value) or Decimal(0) for value in values), Decimal(0))


def listing_problems(schema: Schema, records: Sequence[Record], is_part: bool = False) -> Iterator[Problem]:
    """One page of several has no sum or count to reach, but it must not be empty."""
    if is_part and records:
        yield from _repeated_keys(schema, records)
        return
    if len(records) < schema.min_rows:
        yield too_few_rows(len(records), schema.min_rows)
    for field in schema.fields:
        if field.sum is None or not records:
            continue
        total = column_sum(field, records)
        if abs(total - field.sum) > field.sum_tolerance:
            yield problem(Kind.SUM, found=f"{total:f}", usual=field.sum).at(field.name, None)
    yield from _repeated_keys(schema, records)


def _repeated_keys(schema: Schema, records: Sequence[Record]) -> Iterator[Problem]:
    names = [field.name for field in schema.key_fields]
    if not names:
        return
    rows: dict[str, list[int]] = {}
    for row, record in enumerate(records):
        key = " ".join(str(record[name]) for name in names if record[name] is not None)
        earlier = rows.setdefault(key, [])
        if schema.positions and not _has_weight(schema, record):
            continue
        if schema.positions:  # a second lot is another record, and only a copy is amiss
            repeated = [other for other in earlier[-_MOST_LOTS:] if records[other] == record]
        else:
            repeated = earlier[:1]
        if key and repeated:
            yield problem(Kind.KEY, key, f"row {repeated[0] + 1}").at(names[0], row)
        earlier.append(row)


def _has_weight(schema: Schema, record: Record) -> bool:
    """Tell whether a position counts in the whole. Forwards that weigh nothing are often alike in every column."""
    return any(record[field.name] for field in schema.fields if field.type == "percent" and not field.extra)
