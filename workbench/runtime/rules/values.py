"""A field's text as a typed value, and whether two texts are the same value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from workbench.runtime.documents.document import joined_url
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.dates import read_date, read_datetime, read_time
from workbench.runtime.rules.formats import QUESTIONS, Ambiguous, Formats, Unreadable
from workbench.runtime.rules.numbers import Money, read_money, read_number
from workbench.runtime.rules.schema import Field

Value = str | Decimal | Money | date | time | datetime
Text = str | list[str] | None  # a cell as it stands on the page
WORDED_TYPES = ("money", "percent", "number", "time")
_PLAIN_VALUE = re.compile(r"[$£€]?[\d.,]+%?")


@dataclass(frozen=True)
class Setting:
    """What a text's meaning depends on, besides its field."""

    formats: Formats
    base_url: str = ""
    captured_at: datetime | None = None


def typed(field: Field, text: str, setting: Setting, bare: bool = False) -> Value:
    """The exact value, or Unreadable. `bare` refuses words around it, as in "From $25 plus fees"."""
    formats = setting.formats
    match field.type:
        case "money":
            return read_money(text, formats.decimal_mark, bare)
        case "number" | "percent":
            return read_number(text, formats.decimal_mark, bare, percent=field.type == "percent")
        case "date":
            return read_date(text, formats, setting.captured_at, bare)
        case "time":
            return read_time(text, bare)
        case "datetime":
            return read_datetime(text, formats, setting.captured_at, bare)
    return text


def is_readable(field: Field, text: str, setting: Setting) -> bool:
    """Whether a text is of the field's type, even if a question about its meaning is open."""
    try:
        typed(field, text, setting)
    except Unreadable as error:
        return isinstance(error, Ambiguous)
    return True


def wording(field: Field, text: str, setting: Setting) -> str:
    """What a text has besides its value: "from9plusfees". Empty when it has nothing."""
    if _PLAIN_VALUE.fullmatch(text) and (field.type == "money" or text[0].isdigit()):
        return ""
    try:
        typed(field, text, setting, bare=True)
    except Unreadable as error:
        if not isinstance(error, Ambiguous):
            return re.sub(r"[^\w\s.,:]?\d[\d.,:]*(?:[ap]\.?m\.?)?", "9", text_key(text).casefold())
    return ""


def amount_of(value: object) -> Decimal | None:
    return value.amount if isinstance(value, Money) else value if isinstance(value, Decimal) else None


def meanings(field: Field, text: str, setting: Setting, other: str = "") -> Iterator[tuple[Value, Formats]]:
    """Each value that a text may have, with the formats under which it does. `other` may supply a missing year."""
    try:
        yield typed(field, text, setting, bare=True), setting.formats
    except Ambiguous as doubt:
        choices: list[str | int] = [*QUESTIONS[doubt.question][1]]
        if doubt.question == "missing_year":
            choices = choices * bool(setting.captured_at) + [int(year) for year in re.findall(r"\b[12]\d{3}", other)]
        if getattr(setting.formats, doubt.question) is None:
            for choice in choices:
                formats = setting.formats.model_copy(update={doubt.question: choice})
                yield from meanings(field, text, replace(setting, formats=formats), other)
    except Unreadable:
        return


def equal_values(ours: Value, theirs: Value, tolerance: Decimal = Decimal(0)) -> bool:
    if isinstance(ours, Money) and isinstance(theirs, Money):
        return ours.matches(theirs, tolerance)
    if isinstance(ours, Decimal) and isinstance(theirs, Decimal):
        return abs(ours - theirs) <= tolerance
    if (
        isinstance(ours, datetime | time)
        and isinstance(theirs, datetime | time)
        and None in (ours.tzinfo, theirs.tzinfo)
    ):
        return ours.replace(tzinfo=None) == theirs.replace(tzinfo=None)
    return ours == theirs


def link_key(text: str, base_url: str) -> str:
    return unquote(joined_url(base_url, text))


def formats_making_equal(field: Field, found: str, given: str, setting: Setting) -> Formats | None:
    """The formats under which a page's text is the value that a person gave, or None if there are none."""
    wanted = [value for value, _ in meanings(field, given, setting)]
    for value, formats in meanings(field, found, setting, given) if wanted else ():
        if any(equal_values(value, other) for other in wanted):
            return formats
    return None


def same(field: Field, found: str, given: str, setting: Setting) -> bool:
    if found == given:
        return True
    if field.is_link:
        return link_key(found, setting.base_url) == link_key(given, setting.base_url)
    if text_key(found) == text_key(given):
        return True
    return field.type != "text" and formats_making_equal(field, found, given, setting) is not None


def as_list(text: Text) -> list[str]:
    return [item for item in ([text] if isinstance(text, str) else text or []) if item[:1].isalnum() or text_key(item)]


def same_cell(field: Field, found: Text, given: Text, setting: Setting) -> bool:
    """Empty never equals non-empty. A many-valued field may list its values in any order."""
    ours, theirs = as_list(found), as_list(given)
    if len(ours) != len(theirs):
        return False
    if len(ours) > 1 and sorted(map(text_key, ours)) == sorted(map(text_key, theirs)):
        return True
    for item in theirs:
        twin = next((text for text in ours if same(field, text, item, setting)), None)
        if twin is None:
            return False
        ours.remove(twin)
    return True


def plain_value(value: Any) -> Any:
    """A typed value as JSON holds it: exact decimals and ISO dates as strings, money as an object."""
    if isinstance(value, list):
        return [plain_value(item) for item in value]
    if isinstance(value, Money):
        return {"amount": plain_value(value.amount), "upper": plain_value(value.upper), "currency": value.currency}
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.isoformat() if isinstance(value, date | time) else value
