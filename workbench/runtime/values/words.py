"""What a word can mean beside a number, and the form in which words are looked up."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache


class Kind(IntEnum):
    MONTH = auto()  # its number
    DOUBTFUL_MONTH = auto()  # a short month name of another language, such as the Portuguese "out"
    WEEKDAY = auto()  # a set of numbers, Monday being 0
    RELATIVE_DAY = auto()  # days after the capture
    TONIGHT = auto()
    ERA = auto()  # the year before its first
    ORDINAL = auto()
    YEAR_MARK = auto()
    FILLER = auto()
    WHEN_LABEL = auto()
    SINCE = auto()
    PERIOD = auto()  # a Period
    BEFORE_HOUR = auto()
    HOUR_MARK = auto()
    MINUTE_MARK = auto()
    HALF_HOUR = auto()
    ZONE = auto()  # hours from UTC, a zone's name, or None when several zones share the word
    RANGE = auto()
    RANGE_END = auto()
    AND = auto()
    SCALE = auto()  # a power of ten
    DOUBTFUL_SCALE = auto()  # languages differ on its power, and the page's own does not have it
    RUPEE_SCALE = auto()
    CURRENCY = auto()  # its code, or a sign that several currencies share
    MINOR_UNIT = auto()  # the code of the currency that it is a hundredth of, if it says
    PERCENT = auto()  # the power of ten that makes it a percentage
    FREE = auto()
    ENTRY = auto()
    AMOUNT_LABEL = auto()
    DIRECTION = auto()  # 1 or -1
    CHANGE = auto()
    IN_UNITS = auto()
    PLACEHOLDER = auto()


@dataclass(frozen=True)
class Period:
    """A part of the day, in hours. Noon and midnight start and end at once."""

    start: int
    end: int
    may_lead: bool = False  # it may stand before the hour
    is_loose: bool = False  # it is an everyday word too, as in "10:00 Night Market"


_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts that put no space after a word
_LETTER = rf"(?:[^\W\d_¹²³¼-¾\u2070-\u209f\u2150-\u218f{_UNSPACED}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0dff])"
_GLUED_PERIOD = r"(?:(?<=\d)|(?<=\d ))(?:[AP]M|[ap]m)(?=[A-Z][a-z])"  # "7 PMTickets": the next element has no space
ATOM = re.compile(rf"[0-9]+|{_GLUED_PERIOD}|{_LETTER}+|[^\s\0]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SAME = {
    **dict.fromkeys("‐‑‒–—―−﹣", "-"),
    **dict.fromkeys("’‘ʼ´׳", "'"),
    **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad\u061c\u202a\u202b\u202c\ufe0e\ufe0f", "\0"),
    "〜": "~",
    "٫": ".",
    "٬": "'",
    "٪": "%",
    "،": ",",
    "、": ",",
    "º": "°",
}


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _SAME:
            plain = _SAME[character]
        elif character.isdecimal():
            plain = str(int(character))
        elif character.isspace():
            plain = " "
        elif 0xFF01 <= code <= 0xFF5E or 0xFFE0 <= code <= 0xFFE6:
            plain = unicodedata.normalize("NFKC", character)[0]
        else:
            plain = character
        self[code] = plain
        return plain


_FOLDING = _Folding()


def folded(text: str) -> str:
    """With one kind of digit, dash and space. Each character keeps its place, and raised digits stay raised."""
    if text.isascii():
        return text
    return text.translate(_FOLDING)


@lru_cache(maxsize=16384)
def atom_key(atom: str) -> str:
    """Without case or accents."""
    if atom.isascii():
        return atom.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFD", atom.casefold())).replace("ı", "i")


def phrase_key(phrase: str) -> str:
    """Its atoms, with a space between them and no full stops: "p. m." is "p m"."""
    return " ".join(atom_key(atom) for atom in ATOM.findall(folded(phrase)) if atom != ".")
