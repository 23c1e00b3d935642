"""Every type of value, by name."""

from __future__ import annotations

from datetime import date, datetime, time
from decimal import Decimal

from .dates import DateType
from .datetimes import DatetimeType
from .money import Money, MoneyType
from .numbers import NumberType
from .percents import PercentType
from .texts import ImageType, TextType, UrlType
from .times import TimeType
from .value_type import ValueType

Value = str | Decimal | Money | date | time | datetime

TYPES: dict[str, ValueType] = {
    value_type.name: value_type
    for value_type in (
        TextType(),
        UrlType(),
        ImageType(),
        DateType(),
        TimeType(),
        DatetimeType(),
        MoneyType(),
        PercentType(),
        NumberType(),
    )
}
