"""Times of day as they are written: 19:30, 7.30pm, 20 h 30, 午後7時半, and ranges and lists of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .tokens import Token, Tokens, past_word, skip
from .words import Kind, Period

Zone = float | str  # hours from UTC, the name of a zone, or a word in lower case that several zones share
_LONGEST_LIST = 24
_HALF_DAYS = {"a": Period(0, 12), "p": Period(12, 24)}


@dataclass(frozen=True, slots=True)
class Clock:
    start: int
    end: int
    hour: int  # of 24, once `has_period`
    minute: int = 0
    second: int = 0
    has_period: bool = False
    zone: Zone | None = None
    is_marked: bool = True  # a colon or a word shows that it is a time
    is_bare: bool = False  # only an hour
    is_24_hour: bool = False  # as its spelling shows

    @property
    def is_possible(self) -> bool:
        return self.minute < 60 and self.second < 60 and (self.hour, self.minute, self.second) <= (24, 0, 0)

    @property
    def may_be_after_noon(self) -> bool:
        return not self.has_period and 1 <= self.hour <= 12


@dataclass(frozen=True, slots=True)
class Clocks:
    """One time, a range or a list."""

    parts: tuple[Clock, ...]
    is_range: bool = False


def clocks_at(tokens: Tokens, at: int) -> tuple[Clocks, int] | None:
    """The times that begin at a token, and the token after them."""
    found = _clock_at(tokens, at)
    if found is None:
        return None
    parts, ends, is_range = [found[0]], [found[1]], False
    while len(parts) < _LONGEST_LIST and not is_range:
        joint = tokens[ends[-1]]
        joins_range = Kind.RANGE in joint.means and len(parts) == 1
        if not joins_range and Kind.AND not in joint.means:
            break
        if _is_weekday_after_a_day(parts[-1], joint):
            break
        following = _clock_at(tokens, ends[-1] + 1)
        if following is None or not _may_follow(tokens, at, ends[-1], parts[-1], following):
            break
        parts.append(following[0])
        ends.append(following[1])
        is_range = joins_range
    if all(part.is_bare for part in parts) and not any(part.is_marked for part in parts):
        return None
    end = ends[-1]
    if is_range and Kind.RANGE_END in tokens[end].means:
        parts[-1] = replace(parts[-1], end=tokens[end].end)
        end += 1
    return Clocks(shared(parts), is_range), end


def _is_weekday_after_a_day(figure: Clock, word: Token) -> bool:
    """Return whether a text such as "8 Do" names a day. The Polish "do" and the English "to" have no capital."""
    if not figure.is_bare or figure.is_marked:
        return False
    return word.raw in ("Do", "DO", "To") or (Kind.WEEKDAY in word.means and word.raw.istitle())


def is_marked_clock(tokens: Tokens, at: int) -> bool:
    found = _clock_at(tokens, at)
    return found is not None and found[0].is_marked


def shared(parts: list[Clock]) -> tuple[Clock, ...]:
    """Each part with the half of the day and the zone that its neighbour states."""
    parts = list(parts)
    for at in reversed(range(len(parts) - 1)):
        parts[at] = _beside(parts[at], parts[at + 1], direction=-1)
    for at in range(1, len(parts)):
        parts[at] = _beside(parts[at], parts[at - 1], direction=1)
    return tuple(parts)


def _beside(clock: Clock, other: Clock, direction: int) -> Clock:
    if clock.zone is None and other.zone is not None:
        clock = replace(clock, zone=other.zone)
    if not (clock.may_be_after_noon and other.has_period):
        return clock

    def minutes_apart(hour: int) -> int:
        return (direction * ((hour - other.hour) * 60 + clock.minute - other.minute) - 1) % 1440

    return replace(clock, hour=min(clock.hour % 12, clock.hour % 12 + 12, key=minutes_apart), has_period=True)


def _may_follow(tokens: Tokens, first: int, joint: int, clock: Clock, following: tuple[Clock, int]) -> bool:
    """A bare number is an hour only where nothing suggests a room, a day or a count."""
    other, after = following
    sign = tokens[joint]
    if not other.is_marked and other.is_bare:
        if Kind.RANGE not in sign.means or not other.is_possible:
            return False
        return not tokens[after].key or not (sign.is_spaced or tokens[after].is_word or tokens[after].key in "./")
    if not clock.is_marked and clock.is_bare:
        if not clock.is_possible or (clock.hour > 12 and other.has_period):
            return False
        if Kind.RANGE not in sign.means:
            return sign.is_word or sign.key in "&+"
        return not (sign.key == "-" and sign.is_spaced and tokens[first - 1].is_unknown_word)
    return other.is_marked or not tokens[after].touches(".") or not tokens[after + 1].key


def _clock_at(tokens: Tokens, start: int) -> tuple[Clock, int] | None:
    at = start
    is_announced = Kind.BEFORE_HOUR in tokens[at].means
    if is_announced:
        at = past_word(tokens, at)
    period = tokens[at].means.get(Kind.PERIOD)
    if period is not None:
        if period.is_loose and tokens[at - 1].is_unknown_word:
            return None
        if not (period.may_lead and tokens[past_word(tokens, at)].digits):
            return _named_clock(tokens, start, at, period)
        at = past_word(tokens, at)
    found = _figures(tokens, at)
    if found is None:
        return None
    clock, at = found
    if is_announced and clock.is_bare and not clock.is_marked and tokens[at].is_unknown_word:
        return None  # "um 5 Prozentpunkte"
    if period is None:
        period, at = _period_after(tokens, at, clock)
    if period is not None:
        clock = _in_period(clock, period)
    if is_announced:
        clock = replace(clock, is_marked=True)
    if clock.is_marked or not clock.is_bare:
        zone, at = _zone(tokens, at, has_offset=_may_have_offset(tokens, start))
        if zone is not None:
            clock = replace(clock, zone=zone, is_marked=True)
    if not clock.is_marked and not clock.is_bare and (_is_amount(tokens, start, at) or not clock.is_possible):
        return None
    return replace(clock, start=tokens[start].start, end=tokens[at - 1].end), at


def _named_clock(tokens: Tokens, start: int, at: int, period: Period) -> tuple[Clock, int] | None:
    if period.start != period.end or tokens[at + 1].is_unknown_word:
        return None
    zone, end = _zone(tokens, at + 1, has_offset=False)
    return Clock(tokens[start].start, tokens[end - 1].end, period.start, has_period=True, zone=zone), end


def _figures(tokens: Tokens, at: int) -> tuple[Clock, int] | None:
    """The hour, minute and second, with the words that name them."""
    first = tokens[at]
    is_inside = not first.is_spaced and tokens[at - 1].touches(".", ":") and tokens[at - 2].digits
    if first.digits == 4 and tokens[at + 1].key in ("hrs", "h") and first.number % 100 < 60:
        return Clock(0, 0, *divmod(first.number, 100)), at + 2
    if first.digits not in (1, 2) or is_inside:
        return None
    numbers = [first.number]
    separator = tokens[at + 1].key
    at += 1
    while len(numbers) < 3 and _is_next_figure(tokens, at, separator):
        numbers.append(tokens[at + 1].number)
        at += 2
    if len(numbers) == 3 and tokens[at].touches(".", ",") and tokens[at + 1].digits and not tokens[at + 1].is_spaced:
        at += 2  # parts of a second
    if tokens[at].touches(".", ":") and tokens[at + 1].digits and not tokens[at + 1].is_spaced:
        return None
    is_marked = len(numbers) > 1 and separator == ":"
    if _is_hour_mark(tokens, at):
        is_marked = True
        at = _past_mark(tokens, at)
        if len(numbers) == 1:
            at = _spelled_minutes(tokens, at, numbers)
    hour, minute, second = (*numbers, 0, 0)[:3]
    return Clock(0, 0, hour, minute, second, is_marked=is_marked, is_bare=len(numbers) == 1), at


def _is_next_figure(tokens: Tokens, at: int, separator: str) -> bool:
    if tokens[at].key != separator or tokens[at + 1].digits != 2:
        return False
    if separator == ":":
        return tokens[at].is_spaced == tokens[at + 1].is_spaced
    return separator == "." and not tokens[at].is_spaced and not tokens[at + 1].is_spaced


def _is_hour_mark(tokens: Tokens, at: int) -> bool:
    mark = tokens[at]
    if Kind.HOUR_MARK not in mark.means or tokens[at + 1].touches("間", "间", "간"):  # those are durations
        return False
    if mark.key in ("u", "g"):
        return not mark.is_spaced or (mark.key == "u" and not tokens[past_word(tokens, at)].digits)
    return True


def _past_mark(tokens: Tokens, at: int) -> int:
    if tokens[at].key in ("uhr", "uur"):  # whole words, so a full stop after them ends a sentence
        return at + 1
    return past_word(tokens, at)


def _spelled_minutes(tokens: Tokens, at: int, numbers: list[int]) -> int:
    if Kind.HALF_HOUR in tokens[at].means:
        numbers.append(30)
        return at + 1
    while len(numbers) < 3 and tokens[at].digits in (1, 2):
        after = tokens[at + 1]
        if Kind.MINUTE_MARK in after.means:
            numbers.append(tokens[at].number)
            at += 2
            continue
        begins_another = Kind.MONTH in after.means or Kind.HOUR_MARK in after.means or after.touches(":", "/")
        begins_another = begins_another or (after.touches(".") and bool(tokens[at + 2].key))
        if len(numbers) == 1 and tokens[at].digits == 2 and not (tokens[at].is_spaced and begins_another):
            numbers.append(tokens[at].number)
            at += 1
        break
    return at


def _period_after(tokens: Tokens, at: int, clock: Clock) -> tuple[Period | None, int]:
    word = tokens[at]
    if word.touches("a", "p") and not tokens[at + 1].digits:
        return _HALF_DAYS[word.key], at + 1
    period = word.means.get(Kind.PERIOD)
    if period is None or (period.is_loose and tokens[at + 1].is_unknown_word):
        return None, at
    if word.key == "am" and (tokens[at - 1].is_word or period.is_loose) and tokens[at + 1].key[:1].isalnum():
        return None, at  # the German "12 Uhr am Samstag"
    if clock.hour > 12 and period.end <= 12 and period.start < period.end and tokens[at + 1].is_word:
        return None, at
    if clock.is_bare and not clock.is_marked and period.is_loose and word.key in ("night", "morning", "evening"):
        return None, at  # "1 night"
    if "." in word.raw:
        return period, skip(tokens, at + 1, ".")
    return period, at + 1


def _in_period(clock: Clock, period: Period) -> Clock:
    def hours_outside(hour: int) -> float:
        length = (period.end - period.start) % 24
        into = (hour - period.start) % 24
        if into < length or into == 0:
            return 0
        return min(into - length + 0.5, 24 - into)

    hour = clock.hour
    if hour <= 12:
        hour = min(hour % 12, hour % 12 + 12, key=hours_outside)
    elif period == _HALF_DAYS["a"]:
        hour += 24  # no clock shows 19 a.m.
    return replace(clock, hour=hour, has_period=True, is_marked=True)


def _may_have_offset(tokens: Tokens, start: int) -> bool:
    """In ISO 8601 a closing -05:00 is an offset. Anywhere else it would be the end of a range."""
    return tokens[start - 1].touches("t") or (tokens[start + 1].key == ":" and tokens[start + 3].touches(":"))


def _zone(tokens: Tokens, start: int, has_offset: bool) -> tuple[Zone | None, int]:
    at = skip(tokens, start, "(", "[")
    is_bracketed = at > start
    word = tokens[at]
    zone: Zone | None = None
    if Kind.ZONE in word.means and (word.raw.isupper() or (len(word.key) > 2 and not tokens[at + 1].is_word)):
        zone = word.means[Kind.ZONE]
        if zone is None:
            zone = word.key
        at += 1
    if zone in (None, 0):
        zone, at = _offset(tokens, at, zone, has_offset)
    if zone is None or (is_bracketed and tokens[at].key not in (")", "]")):
        return None, start
    return zone, at + is_bracketed


def _offset(tokens: Tokens, at: int, zone: Zone | None, has_offset: bool) -> tuple[Zone | None, int]:
    sign, figure = tokens[at], tokens[at + 1]
    if sign.key not in ("+", "-") or figure.digits not in (1, 2, 4):
        return zone, at
    end = at + 2
    hours, minutes = figure.number, 0
    if figure.digits == 4:
        hours, minutes = divmod(figure.number, 100)
    elif tokens[end].touches(":") and tokens[end + 1].digits == 2:
        minutes = tokens[end + 1].number
        end += 2
    if hours > 14 or minutes not in (0, 30, 45) or tokens[end].touches(":") or Kind.PERIOD in tokens[end].means:
        return zone, at
    if zone is not None:
        is_offset = not figure.is_spaced or sign.key == "+"
    else:
        is_written_as_one = figure.digits > 1 and not figure.is_spaced
        is_offset = is_written_as_one and (has_offset or figure.digits == 4 or (sign.key == "+" and end > at + 2))
    if not is_offset:
        return zone, at
    return float(f"{sign.key}{hours + minutes / 60}"), end


def _is_amount(tokens: Tokens, start: int, end: int) -> bool:
    before, after = tokens[start - 1].means, tokens[end].means
    is_priced = Kind.CURRENCY in before and Kind.WEEKDAY not in before and tokens[start - 1].key != "fr"
    return is_priced or Kind.CURRENCY in after or Kind.PERCENT in after
