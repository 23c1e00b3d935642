"""Every type of value, by name."""

from __future__ import annotations

from .dates import DateType
from .datetimes import DatetimeType
from .money import MoneyType
from .numbers import NumberType
from .percents import PercentType
from .texts import ImageType, TextType, UrlType
from .times import TimeType
from .value_type import ValueType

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
