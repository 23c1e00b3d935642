"""All records of one run, by column."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import Any

from ...by_column import column_of
from ...rules.schema import Field, Schema
from ...values.money import Money
from .marks import link_mark, text_mark

Record = Mapping[str, Any]
PAGE = "_page"  # a record may name its page under this key, which identifies a detail record that has no key
_MOST_DIGITS = 50  # the products and ratios of longer figures would overflow a float
FEW = 4  # fewer rows have something in common by chance


class Snapshot:
    """Each column is worked out once, however many checks look at it."""

    def __init__(self, schema: Schema, records: Sequence[Record], time: datetime | None = None) -> None:
        self.schema = schema
        self.records = records
        self.time = time
        self._values: dict[str, list[Any]] = {}
        self._filled: dict[str, int] = {}
        self._distinct: dict[str, int] = {}
        self._marks: dict[str, list[Hashable]] = {}
        self._amounts: dict[str, list[float | None]] = {}

    def __len__(self) -> int:
        return len(self.records)

    def at(self, time: datetime) -> Snapshot:
        """The same records with their time. What was worked out is shared."""
        timed = copy(self)
        timed.time = time
        return timed

    def values(self, field: Field) -> list[Any]:
        name = field.name
        if name not in self._values:
            self._values[name] = list(column_of(self.records, name))
        return self._values[name]

    def marks(self, field: Field) -> list[Hashable]:
        """Return the column in a form that is equal for values that mean the same."""
        if field.name not in self._marks:
            values = self.values(field)
            if field.is_link:
                values = list(map(link_mark, values))
            elif field.many or field.value_type.is_text:
                values = list(map(text_mark, values))
            self._marks[field.name] = values
        return self._marks[field.name]

    def amounts(self, field: Field) -> list[float | None]:
        if field.name not in self._amounts:
            self._amounts[field.name] = [_amount(value) for value in self.values(field)]
        return self._amounts[field.name]

    def days(self, field: Field) -> list[date | None]:
        return [day_of(value) for value in self.values(field)]

    def filled(self, field: Field) -> int:
        if field.name not in self._filled:
            self._filled[field.name] = len([value for value in self.values(field) if value is not None])
        return self._filled[field.name]

    def distinct(self, field: Field) -> int:
        if field.name not in self._distinct:
            self._distinct[field.name] = len(set(self.marks(field)) - {None})
        return self._distinct[field.name]

    def total(self, field: Field) -> float:
        return sum(filter(None, self.amounts(field)))

    def step(self, field: Field) -> float:
        """What the column's figures are rounded to."""
        figures = [value for value in self.values(field)[:20] if isinstance(value, Decimal)]
        exponent = min((int(figure.as_tuple().exponent) for figure in figures), default=0)
        return float(10.0 ** max(-12, min(exponent, 12)))

    def label(self, row: int) -> str:
        """What an analyst would call a record."""
        keys = [field for field in self.schema.key_fields if not field.extra]
        texts = [field for field in self.schema.read_fields if field.value_type.is_text]
        for field in (*keys, *texts):
            if self.values(field)[row] is not None:
                return shown(field, self.values(field)[row])
        return f"row {row + 1}"

    @cached_property
    def copies(self) -> dict[int, int]:
        """Return, for each row that repeats an earlier one in all its values, that one."""
        firsts: dict[object, int] = {}
        copies = {}
        for row, marks in enumerate(zip(*map(self.marks, self.schema.read_fields), strict=True)):
            if firsts.setdefault(marks, row) != row:
                copies[row] = firsts[marks]
        return copies

    @cached_property
    def page_dates(self) -> dict[str, date]:
        """By field name: a day that all the rows of a listing share, such as the day that holdings are as of."""
        found = {}
        for field in self.schema.checked_fields:
            if not field.value_type.is_temporal or not self.schema.is_listing or self.filled(field) < FEW:
                continue
            day = day_of(next(filter(None, self.values(field))))
            if day and self.distinct(field) == 1:
                found[field.name] = day
        return found

    @cached_property
    def row_date(self) -> Field | None:
        """The field that says on which day each row takes place."""
        for field in self.schema.checked_fields:
            if field.value_type.is_temporal and field.name not in self.page_dates and any(self.days(field)):
                return field
        return None


def numeric_fields(schema: Schema) -> list[Field]:
    return [field for field in schema.checked_fields if field.value_type.is_numeric and not field.many]


def day_of(value: object) -> date | None:
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date):
        return value
    return None


def minutes_of(value: object) -> int | None:
    """Return a time of day or a moment as a number of minutes, by the clock on the wall."""
    if isinstance(value, datetime):
        return (value.toordinal() * 24 + value.hour) * 60 + value.minute
    if isinstance(value, time):
        return value.hour * 60 + value.minute
    return None


def shown(field: Field, value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(shown(field, item) for item in value)
    return field.value_type.show(value)


def _amount(value: object) -> float | None:
    if isinstance(value, Money):
        value = value.amount
    if isinstance(value, Decimal) and abs(value.adjusted()) < _MOST_DIGITS:
        return float(value)
    return None
