"""Spot dates, times and figures in a text at a glance. It is far quicker than the grammars, and types no value."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from ...values import lexicon
from ...values.cldr import locale_name
from ...values.lexicon import Meanings
from ...values.words import Kind, atom_key


class Sort(IntEnum):
    DAY = auto()
    TIME = auto()
    PRICE = auto()
    FIGURE = auto()


SORTS_OF_TYPE = {
    "date": (Sort.DAY,),
    "time": (Sort.TIME,),
    "datetime": (Sort.DAY, Sort.TIME),
    "money": (Sort.PRICE, Sort.FIGURE),
    "percent": (Sort.FIGURE,),
    "number": (Sort.FIGURE,),
}

_WORD = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile(r"\d")
_NUMERIC_DAY = re.compile(
    r"(?<![\d.,/-])(?:\d{4}[-/.](\d\d?)[-/.](\d\d?)|(\d\d?)(?:/|\. ?|-(?=\d\d?-))(\d\d?)(?:[/.-] ?(?:\d{4}|\d\d)|\.)"
    r"|(\d\d?)/(\d\d?)|(\d\d?) ?[月월] ?(\d\d?))(?![\d/]|[.,-]\d{3})"
)
_NUMBER = re.compile(r"\d(?<!\d\d)(?:\d?|\d{3})(?!\d)")  # one with which a day or a time may start
_WORD_AFTER = re.compile(r"(?:st|nd|rd|th|er|º)?[\s.,/-]{0,4}(?:(?:de|of)\s)?([^\W\d_]+)")
_WORD_BEFORE = re.compile(r"[\s.]{0,4}([^\W\d_]+)")  # in a text that is written backwards
_LONGEST_MONTH = 16  # characters, with the space after it
# These two start with a digit and then look back, which makes the search several times quicker.
_HOUR = r"(\d(?<![\d:.,]\d)(?:(?<=[012])\d)?)"
_TIME = re.compile(rf"{_HOUR}(?i:[:h]([0-5]\d)(?!\d)(?: ?[ap]\.?m\b)?|(?:\.([0-5]\d))? ?(?:[ap]\.?m\b|uhr|uur|h\b))")
_DOTTED_TIME = re.compile(rf"{_HOUR}\.([0-5]\d)(?![\d.])()")
_PRICE = re.compile(r"[$€£¥₹] ?\d[\d.,]*|\d[\d.,]{0,20} ?(?:[€£$]|(?:EUR|USD|GBP|CHF|kr|zł|Kč)\b)")
_FIGURE = re.compile(r"^[^\w\n]{0,4}(?:[A-Z]{3} ?)?\d[\d.,' \xa0]*+[^\w\n]{0,3}(?:[A-Z]{1,3})?$", re.MULTILINE)
_LEADING_DIGITS = 3  # tell a figure from its neighbours, and survive most rounding
_CALENDAR_WORDS = (Kind.MONTH, Kind.WEEKDAY, Kind.RELATIVE_DAY)


class Sign(NamedTuple):
    sort: Sort
    start: int
    end: int
    keys: tuple[object, ...]  # equal values share one, however they are written. "Tonight" has none.


class Glance:
    """Finds the signs of some sorts of value, as one page writes them."""

    def __init__(
        self, sorts: Collection[Sort], language: str | None, days: Iterable[str], times: Iterable[str]
    ) -> None:
        """`days` and `times` are texts that the rules read. They may be in another language than the page says."""
        self.sorts = sorts
        self._words: dict[str, Meanings] = {}
        self._today: tuple[str, ...] = ()
        self._has_dotted_times = any(map(_DOTTED_TIME.search, times))
        if Sort.DAY in sorts:
            name = locale_name(language)
            self._words = lexicon.near(name).meanings
            self._today = _words_for_today(name)
            if any(_WORD.search(text) and not any(self._days(text)) for text in days):
                self._words = lexicon.wide(name).meanings

    def signs(self, text: str, sorts: Collection[Sort] = ()) -> Iterator[Sign]:
        """Yield the signs of these sorts, or of all. A figure counts only on a line of its own."""
        sorts = sorts or self.sorts
        if Sort.DAY in sorts:
            yield from self._relative_days(text)
        if not _DIGIT.search(text):
            return
        if Sort.DAY in sorts:
            yield from self._days(text)
        if Sort.TIME in sorts:
            for pattern in (_TIME, _DOTTED_TIME) if self._has_dotted_times else (_TIME,):
                for found in pattern.finditer(text):
                    yield Sign(Sort.TIME, *found.span(), (time_key(int(found[1]), int(found[2] or found[3] or 0)),))
        for sort, pattern in ((Sort.PRICE, _PRICE), (Sort.FIGURE, _FIGURE)):
            if sort in sorts:
                for found in pattern.finditer(text):
                    digits = "".join(_DIGIT.findall(found[0])).strip("0")
                    yield Sign(sort, *found.span(), (digits[:_LEADING_DIGITS],))

    def plain_words(self, text: str) -> list[str]:
        """Return a text's words, less the names of months and days."""
        return [word for word in _WORD.findall(text) if self._meanings(word).keys().isdisjoint(_CALENDAR_WORDS)]

    def _meanings(self, word: str) -> Meanings:
        return self._words.get(atom_key(word), {})

    def _days(self, text: str) -> Iterator[Sign]:
        """A day's keys are the days and months that it may mean. After a weekday it may have no month."""
        read_to = 0
        for number in _NUMBER.finditer(text):
            start, end = number.span()
            numeric = _NUMERIC_DAY.match(text, start)
            if numeric and start >= read_to:
                read_to = numeric.end()
                one, other = map(int, filter(None, numeric.groups()))
                if 0 < min(one, other) <= 12 and max(one, other) <= 31:
                    yield Sign(Sort.DAY, start, read_to, ((one, other), (other, one)))
            if end - start > 2 or ":" in (text[start - 1 : start], text[end : end + 1]):
                continue
            after = _WORD_AFTER.match(text, end)
            if after and (month := self._meanings(after[1]).get(Kind.MONTH)):
                yield Sign(Sort.DAY, start, after.end(), ((int(number[0]), month),))
            elif before := _WORD_BEFORE.match(text[max(0, start - _LONGEST_MONTH) : start][::-1]):
                meanings = self._meanings(before[1][::-1])
                if meanings and (Kind.MONTH in meanings or (Kind.WEEKDAY in meanings and not numeric)):
                    yield Sign(Sort.DAY, start - before.end(), end, ((int(number[0]), meanings.get(Kind.MONTH)),))

    def _relative_days(self, text: str) -> Iterator[Sign]:
        lower = text.lower()
        for word in self._today:
            start = lower.find(word)
            if start >= 0 and not lower[start - 1 : start].isalpha() and not lower[start + len(word) :][:1].isalpha():
                yield Sign(Sort.DAY, start, start + len(word), ())


def time_key(hour: int, minute: int) -> tuple[int, int]:
    return hour % 12, minute


@lru_cache(maxsize=64)
def _words_for_today(locale: str) -> tuple[str, ...]:
    meanings = lexicon.near(locale).meanings
    return tuple(word for word, means in meanings.items() if means.get(Kind.RELATIVE_DAY) in (0, 1))
