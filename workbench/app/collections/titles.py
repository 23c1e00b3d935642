"""Whether two titles name one event, given that both are listed for one place and time.

A venue may hold two events at once, and their titles are often close. So titles are taken for one only where all that
differs is known to be no part of a name. Other close titles are left for a person to decide.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from workbench.app.collections.likeness import ARTICLES, Likeness, plain, without_article, words_in
from workbench.runtime.values.called_off import NOTICES, without_notice, words_for

_SHORTEST_MISTYPED = 5  # letters; in a shorter word, one other letter usually makes another word
_SHORTEST_CUT = 24  # letters that must be left of a title that ends in an ellipsis
_CLOSE = 80  # of 100; titles whose letters agree this well are asked about
_LONGEST = 400  # characters that are compared

_BETWEEN_PARTS = re.compile(r"[()\[\]|*•·!]|[:;,](?!\d)|\s[-/+]+\s|[–—]|\s\+(?=\w)")
_ELLIPSIS = re.compile(r"\.\.\.\W*$")
_NOTICE = "|".join(map(words_for, NOTICES))
# Each of these is said of an event, and is no part of its name, where it is set off from the rest.
_REMARK = re.compile(
    rf"""{plain(_NOTICE).replace(" ", "[ ]")}|rescheduled|new[ ]date|extra[ ]date|verlegt
    |live|live[ ]music|in[ ]concert|concert|konzert|concierto|on[ ]tour|film|cinema|kino
    |(?:uk|us|european|world|20\d\d)[ ]tour(?:[ ]20\d\d)?|tour[ ]20\d\d
    |tickets?|(?:few|last)[ ]tickets(?:[ ]left)?|selling[ ]fast|book[ ]now|free(?:[ ]entry|[ ]event)?|all[ ]ages
    |(?:(?:and|with|plus)[ ])?(?:very[ ])?(?:special[ ])?(?:guests?|support)(?:[ ]acts?|[ ]tb[ac])?""",
    re.VERBOSE,
)
_AGE = re.compile(r"[(\[](?:(?:cert|fsk|rated) ?)?(?:u|pg|pg-13|12a|1[2568]|tbc|\d\d?\+)[)\]]|\b(?:1[468]|21)\+$")
_YEAR = re.compile(r"[(\[]((?:19|20)\d\d)[)\]]")
_ANY_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_FILM = re.compile(r"\b(?:film|cinema|kino)\b")
_LIVE = re.compile(r"\b(?:live|concert|konzert|concierto)\b")
_BILLING = re.compile(
    r"""^an[ ]evening[ ]with[ ]|^.{2,40}?[ ](?:presents?|prasentiert|presenta|presente)[ ]?:
    |[ ](?:live[ ])?in[ ]concert$|(?<=\w)[ ]live$
    |[ (](?:feat\.|featuring|ft\.|(?:with|plus|and|\+)[ ]+(?:special[ ]guests?|support)\b|support:).*""",
    re.VERBOSE,
)
_COUNTED = {"part", "pt", "vol", "volume", "chapter", "act", "episode", "teil", "no"}
_NUMBERS = {
    word: str(number)
    for series in ("one two three four five six seven eight nine ten", "i ii iii iv v vi vii viii ix x")
    for number, word in enumerate(series.split(), 1)
}
_SMALL_WORDS = ARTICLES | {"and", "of", "in", "on", "at", "with", "for", "to"}


@dataclass(frozen=True, slots=True)
class Title:
    whole: str  # its letters and digits, without any notice or remark
    words: tuple[str, ...]  # those of the name alone, which also lacks its year and the billing around it
    name: str  # those words, joined
    asides: tuple[str, ...]  # its years, its age rating, its billing and whether it is a film; each may be empty
    is_cut: bool  # it ends in an ellipsis
    has_ellipsis: bool


@lru_cache(maxsize=4096)  # a film has many showings
def title_of(text: str, venue: str = "") -> Title:
    """Return a title as it is compared. Some sources add the name of the `venue` to it."""
    full = plain(without_notice(text[:_LONGEST]))
    title = _AGE.sub(" ", full)
    place = "".join(without_article(words_in(plain(venue))))
    whole = _parts(title, place)
    billing = "".join(words_in(" ".join(_BILLING.findall(title))))
    parts = whole
    if billing or _YEAR.search(title):
        parts = _parts(_BILLING.sub(" ", _YEAR.sub(" ", title)), place) or whole
    words = tuple(word for part in parts for word in part)
    return Title(
        whole="".join(map("".join, whole)) or title.strip(),
        words=words,
        name="".join(words) or title.strip(),
        asides=("".join(_ANY_YEAR.findall(title)), "".join(_AGE.findall(full)), billing, _medium(title)),
        is_cut=bool(_ELLIPSIS.search(title)),
        has_ellipsis="..." in title,
    )


def _medium(title: str) -> str:
    if _FILM.search(title):
        return "film"
    return "live" if _LIVE.search(title) else ""


def _parts(title: str, place: str) -> list[list[str]]:
    """Return the words of each part of a title, less the parts that only remark on it or name its place."""
    parts = [words for part in _BETWEEN_PARTS.split(title) if (words := words_in(part))]
    named = [_without_place(words, place) for words in parts if not _REMARK.fullmatch(" ".join(words))]
    kept = [_with_digits(part) for part in named if part and part != ["the"]] or parts
    if kept:
        kept[0] = without_article(kept[0])
    return [[word for word in part if word != "and"] for part in kept]  # "A & B" is also written "A + B" and "A, B"


def _without_place(words: list[str], place: str) -> list[str]:
    if "".join(without_article(words)) == place:
        return []
    for at, word in enumerate(words):
        if word == "at" and "".join(without_article(words[at + 1 :])) == place:
            return words[:at]
    return words


def _with_digits(words: list[str]) -> list[str]:
    """Return the words with "Part Two" and "Part II" as "Part 2"."""
    result = list(words)
    for at in range(1, len(words)):
        if words[at - 1] in _COUNTED:
            result[at] = _NUMBERS.get(words[at], words[at])
    return result


def title_likeness(one: Title, other: Title) -> Likeness:
    if not (one.whole and other.whole) or (one.whole != other.whole and _numbers_conflict(one, other)):
        return Likeness.DIFFERENT
    if any(ours and theirs and ours != theirs for ours, theirs in zip(one.asides, other.asides, strict=True)):
        return Likeness.UNSURE if _are_close(one, other) else Likeness.DIFFERENT
    if one.whole == other.whole:
        return Likeness.SAME if _numbers(one) == _numbers(other) else Likeness.UNSURE
    if one.name == other.name:
        return Likeness.LIKE
    if _is_mistyped(one.words, other.words) or _is_cut_from(one, other) or _is_cut_from(other, one):
        return Likeness.LIKE
    return Likeness.UNSURE if _are_close(one, other) else Likeness.DIFFERENT


def _numbers(title: Title) -> list[str]:
    return sorted(word.lstrip("0") for word in title.words if word.isdecimal())


def _numbers_conflict(one: Title, other: Title) -> bool:
    """Return whether each has a number that the other lacks, as two parts of a series do."""
    ours, theirs = set(_numbers(one)), set(_numbers(other))
    return bool(ours - theirs and theirs - ours) and not (one.is_cut or other.is_cut)


def _is_mistyped(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Return whether one letter is missing or swapped inside one of several words. Another letter is another name."""
    if len(ours) != len(theirs) or len(ours) < 2:
        return False
    differing = [(one, other) for one, other in zip(ours, theirs, strict=True) if one != other]
    if len(differing) != 1:
        return False
    one, other = differing[0]
    is_long = min(len(one), len(other)) >= _SHORTEST_MISTYPED and (one + other).isalpha()
    is_inside = one[0] == other[0] and one[-1] == other[-1] and one not in other and other not in one
    is_slip = len(one) != len(other) or sorted(one) == sorted(other)
    return is_long and is_inside and is_slip and OSA.distance(one, other) == 1


def _is_cut_from(cut: Title, full: Title) -> bool:
    return cut.is_cut and not full.has_ellipsis and len(cut.whole) >= _SHORTEST_CUT and full.whole.startswith(cut.whole)


def _are_close(one: Title, other: Title) -> bool:
    """Return whether one title holds the other, or they share most of their words or letters."""
    shorter, longer = sorted((one.name, other.name), key=len)
    if longer.startswith(shorter) or fuzz.ratio(shorter, longer) >= _CLOSE:
        return True
    ours, theirs = set(one.words) - _SMALL_WORDS, set(other.words) - _SMALL_WORDS
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))
