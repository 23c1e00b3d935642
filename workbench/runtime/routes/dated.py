"""Days in an address, a header or a body, such as {today:%Y%m%d}. They are filled in as the request is sent."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, timedelta
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from ..errors import WorkbenchError

MOST_DAYS = 366  # of a range

_NAMES = "today|business_day|month_start|month_end"
_DAY = re.compile(rf"(?P<name>{_NAMES})(?P<steps>[+-]\d{{1,4}})?(?::(?P<form>.+))?")
# A next page's address may be put together from the first one's parts, which escapes the braces and all between them.
_PLACE = re.compile(rf"\{{((?:{_NAMES})[^{{}}\"]{{0,80}})\}}|%7B((?:{_NAMES}).{{0,200}}?)%7D")
_RANGE = re.compile(rf"\{{({_NAMES})([+-]\d{{1,4}})?\.\.\1([+-]\d{{1,4}})?(:[^{{}}]+)?\}}")
_DIRECTIVE = re.compile(r"%(-?[A-Za-z])")
_ISO = "%Y-%m-%d"
# In English whatever the system's language, which strftime would follow.
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SATURDAY = 5


def today_in(zone: str | None) -> date:
    """Return the day that it is in a source's zone, or on this machine if the source has none."""
    return datetime.now(ZoneInfo(zone) if zone and zone != "local" else None).date()


def with_days(text: str, today: date, holidays: int = 0) -> str:
    """Return the text with its days written out. `holidays` is how many further business days to go back."""

    def written(place: re.Match[str]) -> str:
        found = _DAY.fullmatch(place[1] or unquote(place[2]))
        if found is None:
            raise WorkbenchError(f"{place[0]} is no day. Write one such as {{today-1:%Y%m%d}}.")
        day = _day(found["name"], int(found["steps"] or 0), today, holidays)
        return _DIRECTIVE.sub(lambda directive: _part(day, directive[1]), found["form"] or _ISO)

    return _PLACE.sub(written, text)


def has_business_day(text: str) -> bool:
    return any((place[1] or place[2]).startswith("business_day") for place in _PLACE.finditer(text))


def each_day(text: str) -> list[str]:
    """Return a text for each day of a range such as {today..today+6}, or else just the text. Its days are checked."""
    spans = {(int(found[2] or 0), int(found[3] or 0)) for found in _RANGE.finditer(text)}
    if len(spans) > 1:
        raise WorkbenchError("An address may have one range of days, though it may stand in several places.")
    texts = [text]
    for first, last in spans:
        if not 0 <= last - first < MOST_DAYS:
            raise WorkbenchError(f"A range of days runs forwards, for at most {MOST_DAYS} of them.")
        texts = [_RANGE.sub(rf"{{\1{steps:+}\4}}", text) for steps in range(first, last + 1)]
    with_days(texts[0], today_in(None))
    return texts


def _day(name: str, steps: int, today: date, holidays: int) -> date:
    if name == "today":
        return today + timedelta(steps)
    if name == "business_day":
        return _business_day(today, steps - holidays)
    year, month = divmod(12 * today.year + today.month - 1 + steps + (name == "month_end"), 12)
    return date(year, month + 1, 1) - timedelta(name == "month_end")


def _business_day(today: date, steps: int) -> date:
    """Return the last weekday before today, or the one that is so many weekdays from that."""
    day = today
    for way in [-1, *[1 if steps > 0 else -1] * abs(steps)]:
        day += timedelta(way)
        while day.weekday() >= _SATURDAY:
            day += timedelta(way)
    return day


def _part(day: date, directive: str) -> str:
    month, weekday = _MONTHS.split()[day.month - 1], _WEEKDAYS.split()[day.weekday()]
    parts = {"Y": f"{day.year}", "y": f"{day.year % 100:02}", "m": f"{day.month:02}", "d": f"{day.day:02}"}
    parts |= {"-m": f"{day.month}", "-d": f"{day.day}", "B": month, "b": month[:3], "A": weekday, "a": weekday[:3]}
    parts["s"] = f"{datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp():.0f}"
    if directive not in parts:
        raise WorkbenchError(f"%{directive} is no part of a day. Use {', '.join(f'%{name}' for name in parts)}.")
    return parts[directive]
