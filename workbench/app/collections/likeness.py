"""How alike two names are, and the form in which their words are compared."""

from __future__ import annotations

import html
import re
import unicodedata
from enum import IntEnum

import regex


class Likeness(IntEnum):
    DIFFERENT = 0
    UNSURE = 1  # a person is asked
    LIKE = 2  # they are one, unless a third name is as like
    SAME = 3


_ARTICLES = "the a an der die das le la les l el los las il de het"
ARTICLES = frozenset(_ARTICLES.split())

_ACCENTS = re.compile("[\u0300-\u036f]")  # the marks of other scripts are letters in their own right
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "&": " and "})
_APOSTROPHE = re.compile(r"(?<=\w\w)['’‘`´ʼ]")  # after one letter it ends an article, as in l'été
_WORD = regex.compile(r"\d+|[\p{L}\p{M}]+|(?<=\b[a-g])[#♯♭]|\+\+")  # C# and C++ are not C
_AND = dict.fromkeys(["und", "et", "och"], "and")


def plain(text: str) -> str:
    """Return a text without its case, its accents and its character references."""
    text = _APOSTROPHE.sub("", html.unescape(text))
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return text.casefold().translate(_PLAIN_LETTERS)


def words_in(plain_text: str) -> list[str]:
    """Return the words and numbers of a text that `plain` gave."""
    return [_AND.get(word, word) for word in _WORD.findall(plain_text)]


def without_article(words: list[str]) -> list[str]:
    """Return a name's words without the article at its start, or at its end as in "Tempest, The"."""
    if len(words) > 1 and words[0] in ARTICLES:
        return words[1:]
    if len(words) > 1 and words[-1] == "the":
        return words[:-1]
    return words
