"""All the words that a page may use, in the order in which their languages are trusted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

from . import cldr
from .vocabulary import BY_LANGUAGE, COMMON_LANGUAGES, EVERY_LANGUAGE, OWN_PAGES_ONLY, RARER_LANGUAGES, Entries
from .words import Kind, phrase_key

Meanings = dict[Kind, Any]


class Lexicon:
    def __init__(self) -> None:
        self.meanings: dict[str, Meanings] = {}
        self.openings: set[str] = set()  # the first atoms of longer phrases

    @cached_property
    def words(self) -> frozenset[str]:
        """The atoms of all its phrases. Nothing is added once these are asked for."""
        return frozenset(" ".join(self.meanings).split())

    def add(self, entries: Iterable[cldr.Entry], settled: Lexicon | None = None) -> None:
        """The first meaning of each kind stands, but weekdays add up. `settled` has the page's own words."""
        for key, kind, value in entries:
            own = settled.meanings.get(key, {}) if settled else {}
            if kind in own or (own and kind is Kind.DOUBTFUL_MONTH):
                continue
            meanings = self.meanings.setdefault(key, {})
            if kind is Kind.WEEKDAY:
                meanings[kind] = meanings.get(kind, frozenset()) | {value}
            elif meanings.setdefault(kind, value) != value and kind is Kind.SCALE and key in _DISPUTED_SCALES:
                meanings[Kind.DOUBTFUL_SCALE] = True
            while " " in key:
                key = key.rpartition(" ")[0]
                self.openings.add(key)


_DISPUTED_SCALES = ("mil",)  # a thousand in Spanish and Portuguese, a million in English and Czech


@lru_cache(maxsize=64)
def signs(language: str) -> Lexicon:
    """Enough for a text without letters. It loads no locale."""
    lexicon = Lexicon()
    lexicon.add(_listed(OWN_PAGES_ONLY.get(language, {})))
    lexicon.add(_listed(EVERY_LANGUAGE))
    return lexicon


@lru_cache(maxsize=64)
def near(name: str) -> Lexicon:
    """The words of the page's language, then those of English."""
    own = _own(name)
    lexicon = Lexicon()
    lexicon.add(_own_entries(name))
    lexicon.add(_own_entries("en"), own)
    if cldr.is_english(name):
        for key in _DISPUTED_SCALES:
            lexicon.meanings[key][Kind.DOUBTFUL_SCALE] = True
    return lexicon


@lru_cache(maxsize=16)
def wide(name: str) -> Lexicon:
    """The near words, then those of the other common languages."""
    return _extended(near(name), _foreign_entries())


@lru_cache(maxsize=16)
def widest(name: str) -> Lexicon:
    return _extended(wide(name), _rarer_entries())


def _extended(close: Lexicon, entries: list[cldr.Entry]) -> Lexicon:
    lexicon = Lexicon()
    lexicon.meanings = {key: dict(meanings) for key, meanings in close.meanings.items()}
    lexicon.openings = set(close.openings)
    lexicon.add(entries, close)
    return lexicon


def _own(name: str) -> Lexicon:
    lexicon = Lexicon()
    lexicon.add(_own_entries(name))
    return lexicon


@lru_cache(maxsize=64)
def _own_entries(name: str) -> list[cldr.Entry]:
    language = name.partition("_")[0].replace("no", "nb")
    found = [*_listed(OWN_PAGES_ONLY.get(language, {})), *_listed(EVERY_LANGUAGE)]
    found += _listed(BY_LANGUAGE.get(language, {}))
    return found + _keyed(cldr.entries(name, is_own=True))


@cache
def _foreign_entries() -> list[cldr.Entry]:
    found: list[cldr.Entry] = []
    for entries in BY_LANGUAGE.values():
        found += _listed(entries)
    for name in COMMON_LANGUAGES[1:]:
        found += _keyed(cldr.entries(name, is_own=False))
    return found


@cache
def _rarer_entries() -> list[cldr.Entry]:
    found = [entry for name in RARER_LANGUAGES for entry in _keyed(cldr.entries(name, is_own=False))]
    return [entry for entry in found if len(entry[0]) > 4 or not entry[0].isascii()]


def _keyed(entries: Iterable[cldr.Entry]) -> list[cldr.Entry]:
    return [(phrase_key(phrase), kind, value) for phrase, kind, value in dict.fromkeys(entries)]


def _listed(entries: Entries) -> Iterator[cldr.Entry]:
    for kind, listed in entries.items():
        groups = {listed: True} if isinstance(listed, str) else listed
        for phrases, value in groups.items():
            for phrase in phrases.split():
                yield phrase_key(phrase.replace("_", " ")), kind, value
