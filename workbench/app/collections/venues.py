"""Which of the names that a collection's sources give to venues may be of one place."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from workbench.app.collections.likeness import ARTICLES, Likeness, plain, without_article, words_in

# A name that has only these words, and numbers, is of a room that any venue may have.
_ROOMS = """main small large big great upper lower upstairs downstairs hall room screen studio stage space house
    auditorium theatre theater cinema gallery foyer bar cafe club garden basement chamber chambers council board
    conference meeting online virtual zoom various venue venues tba tbc tbd imax one two three four five b c d
    saal grosser kleiner grosses kleines haus buhne kino salle grande petite sala zaal grote kleine"""
_ROOM_WORDS = ARTICLES | frozenset(_ROOMS.split())
_SHORT_FORMS = {"theater": "theatre", "center": "centre", "saint": "st", "street": "st", "road": "rd"}
_BETWEEN_PARTS = re.compile(r"[,():|–—\n]|\s-\s")
_MOST_SHARING = 30  # venues; a word that more of them have says nothing about any


@lru_cache(maxsize=4096)
def venue_key(name: str) -> str:
    """Return a venue's name as it is compared: the words of each of its parts, less the parts that are rooms."""
    parts = []
    for part in filter(names_a_place, _BETWEEN_PARTS.split(name)):
        parts.append(" ".join(_SHORT_FORMS.get(word, word) for word in without_article(words_in(plain(part)))))
    return ",".join(parts)


@lru_cache(maxsize=4096)
def names_a_place(name: str) -> bool:
    """Return whether a text names a venue. "Screen 2" and "Main Hall" do not."""
    return any(word not in _ROOM_WORDS and not word.isdecimal() for word in words_in(plain(name)))


def related_venues(keys: Iterable[str], joined: Iterable[tuple[str, str]] = ()) -> dict[str, dict[str, Likeness]]:
    """Return, for each key, the keys that may be of the same place. A person has said so of `joined`."""
    related: dict[str, dict[str, Likeness]] = {key: {key: Likeness.SAME} for key in keys}
    sharing: dict[str, list[str]] = defaultdict(list)
    longer: dict[str, list[str]] = defaultdict(list)
    for key in related:
        for sign in _signs(key):
            sharing[sign].append(key)
        if "," in key:
            longer[key.partition(",")[0]].append(key)
    for group in sharing.values():
        if len(group) <= _MOST_SHARING:
            for one in group:
                related[one].update((other, likeness) for other in group if (likeness := _likeness(one, other)))
    for head, (only, *others) in longer.items():
        if head in related and not others:  # "Old Mill" and "Old Mill, 3 Weir Lane", where no other mill is
            related[head][only] = related[only][head] = Likeness.LIKE
    for one, other in joined:
        if one in related and other in related:
            related[one][other] = related[other][one] = Likeness.SAME
    return related


@lru_cache(maxsize=4096)
def _words(key: str) -> frozenset[str]:
    return frozenset(re.split("[ ,]", key))


def _letters(key: str) -> str:
    return key.replace(" ", "").replace(",", "")


def _signs(key: str) -> set[str]:
    """Return what two names must share to be compared at all: a word, or all their letters."""
    return {_letters(key), *(_words(key) - _ROOM_WORDS)}


def _likeness(one: str, other: str) -> Likeness:
    if _letters(one) == _letters(other):
        return Likeness.SAME
    ours, theirs = _words(one) - _ROOM_WORDS, _words(other) - _ROOM_WORDS
    if ours <= theirs or theirs <= ours or one.partition(",")[0] == other.partition(",")[0]:
        return Likeness.UNSURE
    return Likeness.DIFFERENT
