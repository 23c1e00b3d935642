"""A language's words and conventions, from CLDR."""

from __future__ import annotations

import pickle
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError, localedata
from babel.core import get_global
from babel.numbers import get_decimal_symbol

from .words import Kind, Period

Entry = tuple[str, Kind, Any]
Tables = Mapping[Any, Any]  # a locale's data, as `localedata` gives it

_NAMED_CURRENCIES = ("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "CNY", "INR", "SEK", "NOK", "DKK", "PLN", "CZK")
_WORD_TABLES = ("months", "days", "day_periods", "day_period_rules", "datetime_skeletons", "compact_decimal_formats")
_PATTERN_FIELD = re.compile(r"'([^']*)'|[A-Za-z]+|\{\d\}")
_WORD = re.compile(r"[^\s.,:;()\[\]/\-–—~～،]+")


@dataclass(frozen=True)
class Conventions:
    country: str | None = None
    decimal_mark: str | None = None
    date_order: str | None = None
    is_year_first: bool = False


@lru_cache(maxsize=256)
def locale_name(language: str | None) -> str:
    """The locale for a page's lang attribute. One that is missing or unknown counts as English."""
    tag = (language or "").strip().replace("_", "-")
    for name in (tag, tag.partition("-")[0]):
        if name.lower() in ("", "en"):
            break
        try:
            return str(Locale.parse(name, sep="-"))
        except (ValueError, UnknownLocaleError):
            continue
    return "en"


def is_english(name: str) -> bool:
    return name.partition("_")[0] == "en"


@lru_cache(maxsize=256)
def conventions(language: str | None) -> Conventions:
    """Many pages declare en or en-US by default, so those say nothing of the order of a date."""
    name = locale_name(language)
    if name == "en":
        if (language or "").lower().startswith("en"):
            return Conventions(decimal_mark=".")
        return Conventions()
    locale = Locale.parse(name)
    mark = get_decimal_symbol(locale)
    if name in ("en_US", "en_CA", "en_ZA", "es_US"):
        return Conventions(locale.territory, mark)
    pattern = locale.date_formats["short"].pattern
    order = "day_first" if pattern.find("d") < pattern.find("M") else "month_first"
    if pattern.startswith("y") and "MMM" in (spelled := locale.date_formats["long"].pattern):
        order = "day_first" if spelled.find("d") < spelled.find("M") else "month_first"  # Swedes write 5/3
    return Conventions(locale.territory, mark, order, pattern.startswith("y") and order == "month_first")


def entries(name: str, is_own: bool) -> Iterator[Entry]:
    """A locale's words. Those of a few Latin letters are given only for the page's own language."""
    locale = _tables(name) if is_own else localedata.LocaleDataDict(_word_tables(name))
    yield from _months(locale, name, is_own)
    yield from _weekdays(locale, is_own)
    for entry in (*_periods(locale), *_scales(locale), *_currencies(locale, is_own)):
        if is_own or not _is_short(entry[0], 3 if entry[1] is Kind.PERIOD else 2):
            yield entry
    if is_own:
        yield from _pattern_words(Locale.parse(name))


def _tables(name: str) -> Tables:
    data: dict[Any, Any] = localedata.load(name)
    return localedata.LocaleDataDict(data)


def _word_tables(name: str) -> dict[Any, Any]:
    """Return only the tables that a foreign language's words come from.

    babel would merge all of them with the root's, which takes most of a short command's time, and keep a megabyte.
    """
    if name == "root":
        return {key: table for key, table in localedata.load(name).items() if key in _WORD_TABLES}
    tables = _word_tables(get_global("parent_exceptions").get(name) or name.rpartition("_")[0] or "root")
    with Path(localedata.resolve_locale_filename(name)).open("rb") as file:
        own = pickle.load(file)
    localedata.merge(tables, {key: own.get(key) for key in _WORD_TABLES})
    return tables


@cache
def relative_patterns(name: str) -> list[tuple[str, int]]:
    """Such as "{0} days ago", each with the days that one unit adds."""
    fields = _tables(name)["date_fields"]
    found = []
    for unit, days in (("day", 1), ("week", 7)):
        for tense, sign in (("future", 1), ("past", -1)):
            found += [(pattern, days * sign) for pattern in fields.get(unit, {}).get(tense, {}).values()]
    return found


def _is_short(word: str, length: int) -> bool:
    letters = word.replace(".", "").replace(" ", "")
    if letters < "\u0370":
        return len(letters) <= length and letters.isalpha()
    return len(letters) == 1 and letters < "\u0800"


def _names(table: Mapping[str, Any], widths: tuple[str, ...]) -> Iterator[tuple[Any, str]]:
    for context in ("format", "stand-alone"):
        for width in widths:
            yield from table[context].get(width, {}).items()


def _months(locale: Tables, name: str, is_own: bool) -> Iterator[Entry]:
    for number, word in _names(locale["months"], ("wide", "abbreviated")):
        if word.strip(".").isdecimal():
            continue
        yield word, Kind.MONTH, number
        if str(number) in word:
            yield word.replace(str(number), f"{number:02}"), Kind.MONTH, number
        if name.partition("_")[0] == "he":
            yield f"ב{word}", Kind.MONTH, number  # "in" is written as one word with the month
    if is_own:
        yield from _three_letter_months(locale)
    else:
        wide = {word for _, word in _names(locale["months"], ("wide",))}
        for _, word in _names(locale["months"], ("abbreviated",)):
            if word not in wide and _is_short(word, 4):
                yield word, Kind.DOUBTFUL_MONTH, True


def _three_letter_months(locale: Tables) -> Iterator[Entry]:
    """Yield the first three letters of each month, as sites cut them, unless two months start alike."""
    numbers: dict[str, set[int]] = {}
    for number, word in _names(locale["months"], ("wide",)):
        if word.isalpha() and word < "\u0530":  # in the Latin, Greek or Cyrillic alphabet
            numbers.setdefault(word[:3].lower(), set()).add(number)
    for start, months in numbers.items():
        if len(months) == 1:
            yield start, Kind.MONTH, min(months)


def _weekdays(locale: Tables, is_own: bool) -> Iterator[Entry]:
    for number, word in _names(locale["days"], ("wide", "abbreviated", "short")):
        if is_own or not _is_short(word, 1):
            yield word, Kind.WEEKDAY, number


def _periods(locale: Tables) -> Iterator[Entry]:
    leads = locale["datetime_skeletons"]["hm"].pattern[0] in "aB"
    periods = {"am": Period(0, 12, leads), "pm": Period(12, 24, leads)}
    for key, rules in locale["day_period_rules"].get(None, {}).items():
        start = rules[0].get("from", rules[0].get("at", 0)) // 3600
        end = rules[0].get("before", rules[0].get("at", 0)) // 3600
        periods.setdefault(key, Period(start, end, may_lead=True, is_loose=True))
    for key, period in periods.items():
        for named, word in _names(locale["day_periods"], ("wide", "abbreviated")):
            if named == key:
                yield word, Kind.PERIOD, period


def _scales(locale: Tables) -> Iterator[Entry]:
    for length in ("long", "short"):
        for patterns in locale["compact_decimal_formats"].get(length, {}).values():
            for size, pattern in patterns.items():
                written = pattern.pattern.partition(";")[0]
                word = written.lstrip("0").replace("'", "").strip()
                if word and written.startswith("0"):
                    yield word, Kind.SCALE, len(size) - written.count("0")


def _currencies(locale: Tables, is_own: bool) -> Iterator[Entry]:
    if not is_own:
        return
    for code, symbol in locale["currency_symbols"].items():
        if symbol != code:
            yield symbol, Kind.CURRENCY, code
    plurals = locale["currency_names_plural"]
    for code in _NAMED_CURRENCIES:
        for word in plurals.get(code, {}).values():
            yield word, Kind.CURRENCY, code


def _pattern_words(locale: Locale) -> Iterator[Entry]:
    """The words that its patterns put between the parts of a date or a range."""
    patterns = [pattern.pattern for pattern in locale.date_formats.values()]
    patterns += [str(pattern) for pattern in locale.datetime_formats.values()]
    patterns += [locale.time_formats[length].pattern for length in ("short", "medium")]
    for pattern in patterns:
        for word in _WORD.findall(_literal(pattern)):
            yield word, Kind.FILLER, True
    between = locale.interval_formats.get(None, "").partition("{0}")[2].partition("{1}")[0].strip()
    if between:
        yield between, Kind.RANGE, True


def _literal(pattern: str) -> str:
    return _PATTERN_FIELD.sub(lambda field: field[1] or " ", pattern)
