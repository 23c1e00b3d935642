"""Cut a part out of a text."""

from __future__ import annotations

import re
from functools import lru_cache

from workbench.runtime.documents.text import trim
from workbench.runtime.rules.reads import Cut

_NUMBER = r"(?:\d{1,3}(?:[\xa0\u202f']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)"
_CODES = "USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|CNY|INR|BRL|MXN|KRW|TWD|HKD|SGD|ZAR"
_SIGN = rf"(?:(?<![A-Za-z])[A-Z]{{1,2}}\$|[$€£¥₹₩₽₺]|\b(?:{_CODES})(?![A-Za-z]))"
_SCALE = r"(?:\s?(?:[KkMBT]|[mb]n|[mb]illion)\b)?"
_AMOUNT = rf"(?:[-−]?{_SIGN}\s?{_NUMBER}{_SCALE}|{_NUMBER}{_SCALE}\s?(?:{_SIGN}|(?:kr|zł|Euro)\b))"
_HALF_DAY = r"\s?[AaPp]\.?[Mm]\b(?:(?<=\.[Mm])\.)?"
_WORD = r"[^\W\d_]{3,12}\.?"
KINDS = {
    "number": re.compile(rf"(?:(?<![\w)])[-−])?{_NUMBER}"),
    "percent": re.compile(rf"(?:(?<!\w)[-−+])?{_NUMBER}\s?%"),
    "money": re.compile(rf"{_AMOUNT}(?:\s?(?:[-–—]|to)\s?{_AMOUNT})?"),
    "time": re.compile(rf"(?<![\d:])(?:\d\d?(?:[:.]\d\d)?{_HALF_DAY}|\d\d?:\d\d(?!\d)|\d\d?\.\d\d(?=\s?(?:Uhr|h)\b))"),
    "date": re.compile(
        r"(?<!\d)(?:\d{4}-\d\d-\d\d|\d\d?\s?[./-]\s?\d\d?\s?[./-]\s?(?:\d{4}|\d\d)"
        rf"|\d\d?(?:st|nd|rd|th|\.)?\s(?:de\s)?{_WORD},?\s(?:de\s)?\d{{4}}"
        rf"|\b{_WORD}\s\d\d?(?:st|nd|rd|th)?,?\s\d{{4}})(?!\d)"
    ),
    "word": re.compile(r"\S+"),
    "link": re.compile(r"https?://[^\s\"'<>\\]+"),
}


@lru_cache(maxsize=4096)
def marker_pattern(marker: str) -> re.Pattern[str]:
    """A marker matches whole words, whatever their spacing and digits. Its own outer spaces must be there."""
    if not marker.strip():
        return re.compile("\n" if "\n" in marker else r"\s")
    start = r"\s" if marker[0] == " " else r"(?<![A-Za-z])" * marker[0].islower()
    end = r"\s" if marker[-1] == " " else r"(?![a-z])" * marker[-1].isalpha()
    return re.compile(start + r"\s*".join(map(_any_digits, marker.split())) + end)


def _any_digits(text: str) -> str:
    return r"\d+".join(map(re.escape, re.split(r"\d+", text)))


def digit_mask(text: str) -> str:
    return re.sub(r"\d+", "9", " ".join(text.split()))


def finder(cut: Cut) -> re.Pattern[str] | None:
    if cut.like:
        return re.compile(r"(?<!\d)" + re.escape(digit_mask(cut.like)).replace("9", r"\d+").replace(r"\ ", r"\s*"))
    return KINDS[cut.find] if cut.find else None


def cut_out(text: str, cut: Cut) -> str:
    """The part, or an empty text when it is not there."""
    if cut.line is not None:
        text = _item(text.split("\n"), cut.line)
    if cut.after:
        found = _marker(text, cut.after, cut.last)
        if not found:
            return ""
        text = trim(text[found.end() :])
    if cut.before:
        found = _marker(text, cut.before, cut.last and not cut.after)
        if found:
            text = text[: found.start()]
        elif any(map(str.isalpha, cut.before)):
            return ""  # a sign may be optional, but without that word the value's end is unknown
    if pattern := finder(cut):
        text = _item([match[0] for match in pattern.finditer(text)], cut.nth)
    return trim(text)


def split_up(text: str, separators: tuple[str, ...]) -> list[str]:
    pieces = [text]
    for separator in filter(None, separators):
        pieces = [part for piece in pieces for part in marker_pattern(separator).split(piece)]
    return pieces


def _marker(text: str, marker: str, last: bool) -> re.Match[str] | None:
    pattern = marker_pattern(marker)
    return [None, *pattern.finditer(text)][-1] if last else pattern.search(text)


def _item(items: list[str], index: int) -> str:
    return items[index] if -len(items) <= index < len(items) else ""
