"""Exact dates and times from their texts. A date never depends on the clock, only on the page's capture time."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from babel import Locale

from workbench.runtime.documents.text import normal
from workbench.runtime.rules.formats import Ambiguous, Formats, Unreadable

LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "da", "sv", "nb", "fi", "pl", "tr", "hu", "ru", "de_AT")
_FILLERS = frozenset(["at", "on", "of", "the", "st", "nd", "rd", "th", "de", "um", "am", "à", "le", "er", "a", "las"])
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "mez": 1, "mesz": 2}
_ZONES |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_ZONES |= {"aest": 10, "aedt": 11, "jst": 9, "eet": 2, "eest": 3}
_SHARED_ZONES = re.compile(r" ?(bst|cst|ist|[ecmp]t)\b")  # each is more than one zone, or changes in summer
_CLOCK = re.compile(
    r"(?<![\d:.+])(?:(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|[.h](?P<dotted>\d\d)(?![.\d]))?"
    r" ?(?P<unit>[ap]\.? ?m\b\.?|(?<=\d)[ap]\b|uhr\b|uur\b|h\b)?|(?P<named>noon|midnight)\b)"
    rf"(?: ?(?P<zone>{'|'.join(_ZONES)})\b)?(?P<hours>(?<=gmt|utc)[+-]\d\d?(?![\d:]))?"
    r"(?P<offset>(?<=gmt|utc)[+-]\d\d:?\d\d| ?[+-]\d{4}$|(?:\+|(?<=:\d\d:\d\d)-)\d\d:\d\d$)?"
)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)[日일]?")
_NUMERIC = re.compile(r"(?<!\d)(\d\d?) ?([-/.]) ?(\d\d?)(?: ?\2 ?(\d{4}|\d\d)|\.)?(?!\d)")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_STILL_UPCOMING = timedelta(days=31)  # sites leave an event up for a while after it


@cache
def _names(language: str) -> tuple[dict[str, int], dict[str, int]]:
    """A language's month names and weekday names."""
    locale = Locale.parse(language)
    months, days = (
        {
            name.casefold().rstrip(".").removesuffix("-feira"): number
            for context in ("format", "stand-alone")
            for width in widths
            for number, name in names[context][width].items()
        }
        for names, widths in ((locale.months, ("wide", "abbreviated")), (locale.days, ("wide", "abbreviated", "short")))
    )
    if language == "en":
        return months | {"sept": 9}, days | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
    return months, days


def _clocks(text: str) -> list[re.Match[str]]:
    found = _CLOCK.finditer(text)
    return [m for m in found if m["minute"] or m["unit"] or m["named"] or (m["dotted"] and "h" in m[0])]


def _time_of(clock: re.Match[str]) -> time:
    hour = {"noon": 12, "midnight": 0}[clock["named"]] if clock["named"] else int(clock["hour"])
    half = (clock["unit"] or " ")[0]
    if half in "ap":
        if not 1 <= hour <= 12:
            raise Unreadable(f"there is no hour {hour} in half a day")
        hour = hour % 12 + (12 if half == "p" else 0)
    zone: tzinfo | None = timezone(timedelta(hours=_ZONES[clock["zone"]])) if clock["zone"] else None
    try:
        if clock["hours"]:
            zone = timezone(timedelta(hours=int(clock["hours"])))
        if clock["offset"]:
            zone = datetime.strptime(clock["offset"].strip(), "%z").tzinfo
        return time(hour, int(clock["minute"] or clock["dotted"] or 0), int(clock["second"] or 0), tzinfo=zone)
    except ValueError:
        raise Unreadable("no clock shows that time") from None


def _prepared(text: str) -> str:
    """In ISO 8601 a closing -05:00 is an offset. Anywhere else it would be the end of a span."""
    text = re.sub(r"(\dt[\d:.]+)([+-]\d\d):?(\d\d)$", r"\1 \2\3", normal(text).casefold())
    return re.sub(r"(?<=\d)t(?=\d\d:)", " ", text)


def _one_time(text: str) -> tuple[time, str]:
    """The time in a text, and the rest of the text."""
    clocks = _clocks(text)
    if not clocks:
        raise Unreadable("it holds no time of day")
    if len(clocks) > 1 or re.search(r"(?:^|\s)\d\d?(?:\.\d\d)? ?(?:-|to|bis) ?$", text[: clocks[0].start()]):
        raise Unreadable("it holds more than one time")
    return _time_of(clocks[0]), f"{text[: clocks[0].start()]} {text[clocks[0].end() :]}"


def read_time(text: str, bare: bool = False) -> time:
    """A time of day. `bare` refuses words around it."""
    text = _prepared(text)
    clock, rest = _one_time(re.sub(r"^(\d\d?)\.(\d\d)$", r"\1:\2", text))
    if bare and _TOKEN.search(rest):
        raise Unreadable("it holds more than the time")
    return clock


def read_date(text: str, formats: Formats, captured_at: datetime | None, bare: bool = False) -> date:
    """A day. `bare` refuses a time or other words beside it, but for a weekday."""
    text = _prepared(text)
    for clock in reversed(_clocks(text)):
        if bare:
            raise Unreadable("it holds a time too")
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    return _day(text, formats, captured_at, bare)


def read_datetime(text: str, formats: Formats, captured_at: datetime | None, bare: bool = False) -> datetime:
    """A day and time. It has a zone only if the text or the source states one."""
    clock, rest = _one_time(_prepared(text))
    if formats.time_zone is None and not clock.tzinfo and (named := _SHARED_ZONES.search(rest)):
        raise Ambiguous("time_zone", f"{named[1].upper()} does not say which time zone is meant")
    moment = datetime.combine(_day(rest, formats, captured_at, bare), clock)
    if moment.tzinfo or formats.time_zone in (None, "local"):
        return moment
    return moment.replace(tzinfo=ZoneInfo(formats.time_zone or ""))


def order_shown(text: str) -> set[str]:
    """The day-month orders that the dates in a text prove."""
    text = _YEAR_FIRST.sub(" ", _prepared(text))
    pairs = [(int(match[1]), int(match[3])) for match in _NUMERIC.finditer(text) if match[4] or match[2] == "/"]
    return {"day_first" if a > b else "month_first" for a, b in pairs if min(a, b) <= 12 < max(a, b) <= 31}


def _day(text: str, formats: Formats, captured_at: datetime | None, bare: bool) -> date:
    year: int | None
    if found := _YEAR_FIRST.search(text):
        year, month, day = map(int, found.groups())
        rest = _TOKEN.findall(text.replace(found[0], " ", 1))
    elif (found := _NUMERIC.search(text)) and (found[4] or not _month(_TOKEN.findall(text))):
        day, month = _day_and_month(int(found[1]), int(found[3]), found[2], formats)
        year, rest = _year(found[4]) if found[4] else None, _TOKEN.findall(text.replace(found[0], " ", 1))
    else:
        year, month, day, rest = _spelled(_TOKEN.findall(text))
    if any(token.isdecimal() for token in rest):
        raise Unreadable("it holds more than one date")
    words = [word for word in rest if word not in _FILLERS and not _SHARED_ZONES.fullmatch(word)]
    weekdays = _weekdays(words)
    if bare and len(words) > bool(weekdays):
        raise Unreadable("it holds more than the date")
    if year is None:
        return _with_year(month, day, weekdays, formats, captured_at)
    try:
        result = date(year, month, day)
    except ValueError:
        raise Unreadable("no calendar has that day") from None
    if weekdays and len(words) == 1 and result.weekday() not in weekdays:
        raise Unreadable(f"{result} does not fall on that weekday")
    return result


def _day_and_month(first: int, second: int, separator: str, formats: Formats) -> tuple[int, int]:
    order = formats.date_order
    if order is None and first != second and max(first, second) <= 12 and separator != ".":
        raise Ambiguous("date_order", "its day may come first or second")
    month_first = order == "month_first" if order else second > 12
    return (second, first) if month_first else (first, second)


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise Unreadable(f"{digits} is not a year")
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _month(tokens: list[str]) -> tuple[str, int] | None:
    """The month's word and number. The last one counts, since a weekday such as the Spanish mar. comes first."""
    words = [token for token in reversed(tokens) if len(token) > 2 and not token.isdecimal()]
    known = (_names(language)[0] for language in LANGUAGES)
    nearest = ([(word, months[word]) for word in words if word in months] for months in known)
    return min((found[0] for found in nearest if found), key=lambda pair: words.index(pair[0]), default=None)


def _spelled(tokens: list[str]) -> tuple[int | None, int, int, list[str]]:
    numbers = [token for token in tokens if token.isdecimal()]
    month = _month(tokens) if numbers else None
    if month is None or len(numbers[0]) == 3 or (len(numbers) == 1 and len(numbers[0]) > 2):
        raise Unreadable("it names no day and month")
    day, *years = sorted(numbers, key=lambda digits: len(digits) > 2)
    if (
        len(years) > 1
        or len(day) > 2
        or (years and tokens.index(month[0]) > tokens.index(years[0]) and len(years[0]) < 4)
    ):
        raise Unreadable("it holds more than one date")
    rest = [token for token in tokens if not token.isdecimal()]
    rest.remove(month[0])
    return _year(years[0]) if years else None, month[1], int(day), rest


def _weekdays(words: list[str]) -> set[int]:
    """The weekdays that the first word may name. Short names mean different days in different languages."""
    return {days[word] for word in words[:1] for days in (_names(name)[1] for name in LANGUAGES) if word in days}


def _with_year(month: int, day: int, weekdays: set[int], formats: Formats, captured_at: datetime | None) -> date:
    rule = formats.missing_year
    today = (captured_at or datetime.min.replace(tzinfo=UTC)).date()
    years = [rule] if isinstance(rule, int) else [today.year - 1, today.year, today.year + 1] if captured_at else []
    if not years:
        raise Ambiguous("missing_year", "it has no year, and the page has no capture time")
    days = []
    for year in years:
        with suppress(ValueError):
            days.append(date(year, month, day))
    if weekdays and not isinstance(rule, int) and len(fitting := [d for d in days if d.weekday() in weekdays]) == 1:
        return fitting[0]
    if rule is None and days:
        raise Ambiguous("missing_year", "it has no year")
    if rule == "upcoming":
        days = [d for d in days if d >= today - _STILL_UPCOMING][:1]
    elif rule == "past":
        days = [d for d in days if d <= today][-1:]
    if not days or (weekdays and days[0].weekday() not in weekdays):
        raise Unreadable("no near year has that day")
    return days[0]
