"""The days and times in a text. They are read in one pass, since each decides what the other's numbers are."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise

from . import cldr
from .clock_grammar import Clock, Clocks, clocks_at, shared
from .day_grammar import Day, Days, days_at
from .tokens import Token, Tokens, outside, tokenised, unaccounted
from .value_type import Found
from .vocabulary import COMMON_LANGUAGES
from .words import Kind, phrase_key

_LABELS = (Kind.WHEN_LABEL, Kind.BEFORE_HOUR)
_ACCOUNTED = (*_LABELS, Kind.FILLER, Kind.YEAR_MARK)
_PLAIN_DAY = re.compile(r"([12]\d{3})-(\d\d)-(\d\d)", re.ASCII)
_PLAIN_CLOCK = re.compile(r"(\d\d?):(\d\d)", re.ASCII)
_COUNT = re.compile(r"\b\d{1,3}\b")
_DIGIT = re.compile(r"\d")
_LONGEST_GAP = 10  # characters between the days and times of one range
_LONGEST_NAME = 40  # characters of a text such as "Tomorrow at noon", which needs no digit


@dataclass(frozen=True, slots=True)
class Moments:
    days: tuple[Days, ...] = ()
    clocks: tuple[Clocks, ...] = ()
    fragments: tuple[Days, ...] = ()  # day numbers without a month, and months without a day
    rest: tuple[Token, ...] = ()  # all that is no day, time or punctuation

    def words(self, *also_read: Days) -> str:
        if not self.rest:
            return ""
        spans = [span_of(days) for days in also_read]
        return unaccounted(outside(self.rest, spans), _ACCOUNTED)

    @property
    def is_labelled(self) -> bool:
        """A label stands before or after its days and times. One between them only joins them."""
        labels = [token for token in self.rest if not token.means.keys().isdisjoint(_LABELS)]
        if not labels:
            return False
        spans = [*map(span_of, self.days), *map(span_of, self.clocks)] or [(0, 0)]
        return labels[0].start < min(spans)[0] or labels[-1].start >= max(spans)[1]


NOTHING = Moments()


def span_of(run: Days | Clocks) -> tuple[int, int]:
    return run.parts[0].start, run.parts[-1].end


def found_in(run: Days | Clocks) -> list[Found]:
    spans = [(part.start, part.end) for part in run.parts]
    if run.is_range:
        return [Found(*span_of(run), spans[0], spans[-1])]
    return [Found(*span) for span in spans]


@lru_cache(maxsize=8192)
def moments_in(text: str, language: str | None, wants_day: bool) -> Moments:
    """`wants_day` decides a text such as 19.10, which may be either."""
    if plain := _PLAIN_DAY.fullmatch(text):
        return Moments(days=(Days((Day(0, len(text), int(plain[3]), int(plain[2]), int(plain[1])),)),))
    if plain := _PLAIN_CLOCK.fullmatch(text):
        return Moments(clocks=(Clocks((Clock(0, len(text), int(plain[1]), int(plain[2])),)),))
    if len(text) > _LONGEST_NAME and not _DIGIT.search(text):
        return NOTHING
    moments = scanned(tokenised(text, language), wants_day)
    if not moments.days and len(text) <= _LONGEST_NAME and len(moments.rest) > 1:
        return _counted_days(text, language) or moments
    return moments


def scanned(tokens: Tokens, wants_day: bool) -> Moments:
    runs: list[Days | Clocks] = []
    fragments = []
    has_day = False
    at = 0
    while tokens[at].key:
        if not (tokens[at].digits or tokens[at].means):
            at += 1
            continue
        days = days_at(tokens, at)
        clocks = None
        if days is None or not days[0].names_a_day or _is_doubtful(days[0]):
            clocks = clocks_at(tokens, at)
        if days and days[0].names_a_day and _is_taken(tokens, at, days, clocks, wants_day and not has_day):
            runs.append(days[0])
            has_day = True
            at = days[1]
        elif clocks:
            runs.append(clocks[0])
            at = clocks[1]
        elif days and not days[0].names_a_day and not _holds_clock(tokens, at, days[1]):
            fragments.append(days[0])
            at = days[1]
        else:
            at += 1
    runs = _bridged(runs, tokens)
    rest = outside(tokens, map(span_of, runs))
    found_days = tuple(run for run in runs if isinstance(run, Days))
    found_clocks = tuple(run for run in runs if isinstance(run, Clocks))
    if len(found_days) == 1 and found_days[0].parts[0].is_tonight:
        found_clocks = tuple(map(_in_the_evening, found_clocks))
    rest = [token for token in rest if not token.touches("t")]  # between an ISO date and its time
    return Moments(found_days, found_clocks, tuple(fragments), tuple(rest))


def _is_doubtful(days: Days) -> bool:
    return all(part.is_doubtful or not part.names_a_day for part in days.parts) or any(
        part.separator == "." and part.year is None and (part.month or 0) > 12 for part in days.parts
    )


def _holds_clock(tokens: Tokens, start: int, end: int) -> bool:
    return any(clocks_at(tokens, at) for at in range(start + 1, end))


def _is_taken(
    tokens: Tokens, at: int, found: tuple[Days, int], clocks: tuple[Clocks, int] | None, needs_day: bool
) -> bool:
    days, end = found
    if not _is_doubtful(days):
        return True
    first = days.parts[0]
    if first.separator == "." and (first.month or 0) > 12:
        return False
    if clocks is not None:
        return needs_day and not (clocks[1] > end and tokens[end + 2].touches("."))
    if Kind.CURRENCY in tokens[at - 1].means or Kind.PERCENT in tokens[end].means:
        return False
    if first.separator == "/" or (first.days_ahead is None and first.year):
        return True
    is_in_prose = tokens[end].is_unknown_word or Kind.FILLER in tokens[end].means
    return not is_in_prose and not (tokens[at - 1].is_unknown_word and first.days_ahead is not None)


def _bridged(runs: list[Days | Clocks], tokens: Tokens) -> list[Days | Clocks]:
    """Read "5 March 7pm - 6 March 2am" as one range of days and one of times."""
    if len(runs) < 4:
        return runs
    joints = {token.start for token in tokens if Kind.RANGE in token.means}
    other_words = {token.start for token in tokens if token.is_unknown_word}
    bridged: list[Days | Clocks] = []
    at = 0
    while at < len(runs):
        four = runs[at : at + 4]
        days = [run.parts[0] for run in four if isinstance(run, Days) and len(run.parts) == 1]
        clocks = [run.parts[0] for run in four if isinstance(run, Clocks) and len(run.parts) == 1]
        if len(days) == len(clocks) == 2 and type(four[0]) is not type(four[1]):
            gaps = [range(span_of(run)[1], span_of(following)[0]) for run, following in pairwise(four)]
            is_joined = not joints.isdisjoint(gaps[1]) and other_words.isdisjoint(gaps[1])
            if is_joined and max(map(len, gaps)) <= _LONGEST_GAP:
                bridged += [Days(tuple(days), is_range=True), Clocks(_with_zone(clocks), is_range=True)]
                at += 4
                continue
        bridged.append(runs[at])
        at += 1
    return bridged


def _with_zone(clocks: list[Clock]) -> tuple[Clock, ...]:
    return tuple(replace(clock, zone=other.zone) for clock, other in zip(clocks, shared(clocks), strict=True))


def _in_the_evening(clocks: Clocks) -> Clocks:
    first = clocks.parts[0]
    if not first.may_be_after_noon or not 4 <= first.hour < 12:
        return clocks
    return replace(clocks, parts=shared([replace(first, hour=first.hour + 12, has_period=True), *clocks.parts[1:]]))


def _counted_days(text: str, language: str | None) -> Moments | None:
    """A whole text such as "3 days ago"."""
    key = phrase_key(text)
    count = _COUNT.search(key)
    if count is None:
        return None
    days = _relative_patterns(cldr.locale_name(language)).get(key.replace(count[0], "0", 1))
    if days is None:
        return None
    return Moments(days=(Days((Day(0, len(text), days_ahead=days * int(count[0])),)),))


@cache
def _relative_patterns(name: str) -> dict[str, int]:
    patterns = {}
    for language in (name, *COMMON_LANGUAGES[:7]):
        for pattern, days in cldr.relative_patterns(language):
            patterns[phrase_key(pattern.replace("{0}", "0"))] = days
    return patterns
