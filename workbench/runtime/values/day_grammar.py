"""Days as they are written: 2027-03-05, Fr 5.3., the 5th of March, 3月5日(金), and ranges and lists of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from . import lexicon
from .clock_grammar import clocks_at, is_marked_clock
from .tokens import Token, Tokens, past_word, skip
from .words import Kind

_LONGEST_LIST = 31
_BUDDHIST_ERA = 543
_TAIWAN_ERA = 1911
_TAIWAN_YEARS = range(100, 140)  # from 2011 to 2050
_SMALL_WORDS = (Kind.FILLER, Kind.WHEN_LABEL, Kind.RANGE, Kind.BEFORE_HOUR, Kind.AND)


@dataclass(frozen=True, slots=True)
class Day:
    """The parts that are written. A year under 100 lacks its century."""

    start: int = 0
    end: int = 0
    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekdays: frozenset[int] = frozenset()  # a short name means different days in different languages
    separator: str = ""  # of figures whose day and month may be the other way round
    days_ahead: int | None = None  # of the capture: 1 for "tomorrow"
    is_tonight: bool = False
    is_doubtful: bool = False  # it may as well be a time, a fraction or ordinary words

    @property
    def names_a_day(self) -> bool:
        return self.days_ahead is not None or (self.day is not None and self.month is not None)


@dataclass(frozen=True, slots=True)
class Days:
    """One day, a range or a list."""

    parts: tuple[Day, ...]
    is_range: bool = False

    @property
    def names_a_day(self) -> bool:
        return any(part.names_a_day for part in self.parts)


Step = tuple[Day, int]  # a day, and the token after it


def days_at(tokens: Tokens, at: int) -> tuple[Days, int] | None:
    """The days that begin at a token, and the token after them. They may be bare day numbers, or months."""
    found = _day_at(tokens, at)
    if found is None:
        return None
    if crossed := _days_before_months(tokens, found):
        return crossed
    steps, is_range = [found], False
    while len(steps) < _LONGEST_LIST and not is_range:
        last, joint = steps[-1]
        joins_range = Kind.RANGE in tokens[joint].means and len(steps) == 1
        if not joins_range and Kind.AND not in tokens[joint].means:
            break
        following = _day_at(tokens, _past_joint(tokens, joint))
        if following is None or not _may_follow(tokens, joint, last, following, joins_range):
            break
        steps.append(following)
        is_range = joins_range
    parts = [day for day, _ in steps]
    end = steps[-1][1]
    if is_range and Kind.RANGE_END in tokens[end].means:
        parts[-1] = replace(parts[-1], end=tokens[end].end)
        end += 1
    return Days(tuple(parts), is_range), end


def _days_before_months(tokens: Tokens, found: Step) -> tuple[Days, int] | None:
    """Read a range that names both its days and then both its months, as a calendar's leaf does: "28-3 May-June"."""
    first, joint = found
    if first.day is None or first.month is not None or tokens[joint].key != "-":
        return None
    second = _day_at(tokens, joint + 1)
    if second is None or not second[0].names_a_day or second[0].year or tokens[second[1]].key not in ("-", "/"):
        return None
    last = second[0]
    months = _day_at(tokens, second[1] + 1)
    if months is None or months[0].month is None or months[0].day is not None:
        return None
    closing, end = months
    parts = replace(first, month=last.month), replace(last, month=closing.month, year=closing.year, end=closing.end)
    return Days(parts, is_range=True), end


def _past_joint(tokens: Tokens, joint: int) -> int:
    at = past_word(tokens, joint)
    if tokens[joint].key == "," and tokens[at].is_word and Kind.AND in tokens[at].means:
        at += 1
    if Kind.FILLER in tokens[at].means and Kind.WEEKDAY not in tokens[at].means:
        at += 1
    return at


def _may_follow(tokens: Tokens, joint: int, last: Day, following: Step, is_range: bool) -> bool:
    day, end = following
    if tokens[joint].raw == "Do":  # a German Thursday, and not the Polish "to"
        return False
    if last.days_ahead is not None or day.days_ahead is not None:
        return is_range and last.names_a_day and day.names_a_day
    if day.day is None:
        return is_range and (last.day is None or last.month is not None)
    if last.day is None:
        return False
    if day.month is not None:
        if day.is_doubtful and day.separator and last.month and not last.separator:
            return False
        is_later = day.day > last.day or bool(day.separator)
        return last.month is not None or is_later or (is_range and last.day > 20)
    if clocks_at(tokens, joint + 1) or tokens[end].is_unknown_word:
        return False
    if last.separator:
        return is_range and last.year is None and not tokens[joint].is_spaced
    is_day_first = last.month is not None and tokens[joint - 1].digits != 2 and _ends_with_month(tokens, joint)
    return day.day > last.day and not is_day_first


def _ends_with_month(tokens: Tokens, end: int) -> bool:
    return Kind.MONTH in tokens[end - 1].means or (tokens[end - 1].key == "." and Kind.MONTH in tokens[end - 2].means)


def _day_at(tokens: Tokens, start: int) -> Step | None:
    first = tokens[start]
    if not (first.digits or first.means):
        return None
    if Kind.RELATIVE_DAY in first.means:
        return _relative(tokens, start)
    weekdays = _leading_weekdays(tokens, start)
    found = None
    if weekdays is not None:
        found = _figures_or_names(tokens, _past_lead(tokens, start))
    if found is None:
        weekdays = None
        found = _figures_or_names(tokens, start)
    if found is None:
        return None
    day, at = found
    if weekdays is None and day.day is not None:
        weekdays, at = _trailing_weekdays(tokens, at)
    is_doubtful = day.is_doubtful and not weekdays
    end = tokens[at - 1].end
    return replace(day, start=first.start, end=end, weekdays=weekdays or frozenset(), is_doubtful=is_doubtful), at


def _relative(tokens: Tokens, start: int) -> Step | None:
    """In "Today, 5 March" the date counts."""
    word = tokens[start]
    is_tonight = Kind.TONIGHT in word.means
    at = skip(tokens, start + 1, ",", ":", "-")
    if Kind.RELATIVE_DAY not in tokens[at].means:
        dated = _day_at(tokens, at)
        if dated and dated[0].names_a_day and not dated[0].is_doubtful:
            return replace(dated[0], start=word.start, is_tonight=is_tonight), dated[1]
    is_doubtful = tokens[start - 1].is_unknown_word or tokens[start + 1].is_unknown_word
    ahead = word.means[Kind.RELATIVE_DAY]
    return Day(word.start, word.end, days_ahead=ahead, is_tonight=is_tonight, is_doubtful=is_doubtful), start + 1


def _weekdays_of(word: Token) -> frozenset[int] | None:
    """A small word of one language, such as "on", is no evidence for the weekday that it is in another."""
    weekdays: frozenset[int] | None = word.means.get(Kind.WEEKDAY)
    if weekdays and word.raw.isascii() and word.raw != "Do" and any(kind in word.means for kind in _SMALL_WORDS):
        return None
    return weekdays


def _leading_weekdays(tokens: Tokens, at: int) -> frozenset[int] | None:
    word = tokens[at]
    if Kind.MONTH not in word.means:
        return _weekdays_of(word)
    after = _figures_or_names(tokens, _past_lead(tokens, at))  # "mar 2 mar" is a Tuesday in Italian
    if after is None or not after[0].names_a_day or tokens[_past_lead(tokens, at) + 1].key == "-":
        return None
    return _weekdays_of(word) or lexicon.wide("en").meanings.get(word.key, {}).get(Kind.WEEKDAY)


def _past_lead(tokens: Tokens, weekday: int) -> int:
    at = skip(tokens, past_word(tokens, weekday), ",", "|", "/", "·", "•", ":")
    if Kind.FILLER in tokens[at].means:
        return past_word(tokens, at)
    return at


def _trailing_weekdays(tokens: Tokens, start: int) -> tuple[frozenset[int] | None, int]:
    at = skip(tokens, start, "(", "[", ",")
    word = tokens[at]
    weekdays = _weekdays_of(word)
    if weekdays is None or (Kind.MONTH in word.means and word.key.isascii()):
        return None, start
    end = past_word(tokens, at)
    if tokens[start].key in ("(", "["):
        if tokens[end].key == "・":  # (月・祝), a Monday that is a holiday
            end += 2
        if tokens[end].key in (")", "]"):
            return weekdays, end + 1
        return None, start
    if len(word.raw) == 2 and word.raw.islower() and Kind.MONTH in tokens[end].means:
        return None, start  # "on 7 March we may"
    following = _figures_or_names(tokens, skip(tokens, end, ","))
    if tokens[end].is_unknown_word or (following and following[0].names_a_day and not following[0].is_doubtful):
        return None, start
    return weekdays, end


def _figures_or_names(tokens: Tokens, at: int) -> Step | None:
    first = tokens[at]
    if Kind.MONTH in first.means:
        return _month_first(tokens, at)
    if Kind.ERA in first.means and tokens[at + 1].digits in (1, 2, 3):
        return _after_year(tokens, at + 2, first.means[Kind.ERA] + tokens[at + 1].number)
    if not first.digits or (not first.is_spaced and tokens[at - 1].touches(".", ":") and tokens[at - 2].digits):
        return None
    if first.digits == 8 and first.key[:2] in ("19", "20"):
        day = Day(day=int(first.key[6:]), month=int(first.key[4:6]), year=int(first.key[:4]), is_doubtful=True)
        return day, at + 1
    if first.digits == 4:
        if tokens[at - 1].is_unknown_word and tokens[at + 1].is_spaced and Kind.MONTH in tokens[at + 1].means:
            return None  # the end of a name, as in "Tour 2026 March 5"
        return _year_first_figures(tokens, at) or _after_year(tokens, at + 1, _year_of(first))
    if first.digits == 3 and first.number in _TAIWAN_YEARS:
        return _in_taiwan(tokens, at)
    if first.digits > 2:
        return None
    if tokens[at + 1].key in ("年", "년") and first.digits == 2:
        return _after_year(tokens, at + 1, first.number)
    return _figures(tokens, at) or _day_first(tokens, at)


def _in_taiwan(tokens: Tokens, at: int) -> Step | None:
    """Return a day such as 116/03/05 or 116年3月5日, whose year counts from the founding of the republic."""
    year = tokens[at].number + _TAIWAN_ERA
    if tokens[at + 1].key == "年":
        found = _after_year(tokens, at + 1, year)
    elif tokens[at + 1].touches("/") and tokens[at + 2].digits == 2 and tokens[at + 4].digits == 2:
        found = _year_first_figures(tokens, at)
    else:
        return None
    return (replace(found[0], year=year), found[1]) if found and found[0].day else None


def _year_first_figures(tokens: Tokens, at: int) -> Step | None:
    year, separator, month, second_separator, day = tokens[at : at + 5]
    if separator.key not in ("-", "/", ".") or second_separator.key != separator.key:
        return None
    if month.digits not in (1, 2) or day.digits not in (1, 2) or tokens[at + 5].touches(":"):
        return None
    end = at + 5
    if separator.key == "." and tokens[end].touches("."):
        end += 1
    return Day(day=day.number, month=month.number, year=_year_of(year)), end


def _figures(tokens: Tokens, at: int) -> Step | None:
    first, separator, second = tokens[at : at + 3]
    if separator.key not in ("-", "/", ".") or second.digits not in (1, 2):
        return None
    day = Day(day=first.number, month=second.number, separator=separator.key)
    third = tokens[at + 4]
    if tokens[at + 3].key == separator.key and third.digits in (2, 4):
        is_even = third.is_spaced == second.is_spaced and not tokens[at + 5].touches(":")
        if third.digits == 4 or (is_even and not (third.is_spaced and clocks_at(tokens, at + 4))):
            return replace(day, year=_year_of(third)), _past_year_mark(tokens, at + 5)
    low, high = sorted((first.number, second.number))
    if not (1 <= low <= 12 and high <= 31) or is_marked_clock(tokens, at) or is_marked_clock(tokens, at + 2):
        return None
    if Kind.MONTH in tokens[_past_day(tokens, at + 2)].means or Kind.CURRENCY in tokens[at + 3].means:
        return None
    if separator.key == "." and tokens[at + 3].touches("."):
        return replace(day, is_doubtful=second.number > 12), at + 4
    if separator.is_spaced or second.is_spaced or tokens[at + 3].touches("/"):
        return None
    if separator.key == "-" and "0" not in (first.key[0], second.key[0]):
        return None
    if tokens[at + 3].digits == 4 and separator.key == "/":  # the Nordic 5/3 2027
        return replace(day, year=tokens[at + 3].number), at + 4
    return replace(day, is_doubtful=True), at + 3


def _past_day(tokens: Tokens, day: int) -> int:
    """Past a day number and what may stand between it and its month."""
    at = _past_ordinal(tokens, day + 1)
    if tokens[at].key in ("-", "/") and not tokens[at].is_spaced and not tokens[at + 1].is_spaced:
        return at + 1
    if Kind.FILLER in tokens[at].means and Kind.MONTH not in tokens[at].means:
        return at + 1
    return at


def _past_ordinal(tokens: Tokens, at: int) -> int:
    word = tokens[at]
    if word.touches(".") and tokens[at + 1].touches("°"):
        return at + 2
    if word.touches(".") and not (tokens[at + 1].digits and not tokens[at + 1].is_spaced):
        return at + 1
    if Kind.ORDINAL not in word.means or (word.is_spaced and word.key == "e"):
        return at
    if word.key == "d":
        return past_word(tokens, at)
    return at + 1


def _day_first(tokens: Tokens, at: int) -> Step | None:
    number = tokens[at].number
    if not 1 <= number <= 31:
        return None
    named = _past_day(tokens, at)
    month = tokens[named]
    if Kind.MONTH not in month.means or not month.key[0].isalpha():
        if is_marked_clock(tokens, at) or (tokens[at + 1].touches(".", ",") and _is_tight_figure(tokens[at + 2], 3)):
            return None
        year, end = _year_after(tokens, _past_ordinal(tokens, at + 1), may_be_short=False)
        return Day(day=number, year=year), end
    year, end = _year_after(tokens, _past_month(tokens, named), may_be_short=True)
    is_doubtful = year is None and Kind.DOUBTFUL_MONTH in month.means and month.raw.islower()
    return Day(day=number, month=month.means[Kind.MONTH], year=year, is_doubtful=is_doubtful), end


def _is_tight_figure(token: Token, most_digits: int) -> bool:
    return 0 < token.digits <= most_digits and not token.is_spaced


def _past_month(tokens: Tokens, at: int) -> int:
    if (
        len(tokens[at].key) > 4 and tokens[at].key.isascii() and not tokens[at + 2].digits
    ):  # the full stop ends a sentence
        return at + 1
    return past_word(tokens, at)


def _month_first(tokens: Tokens, start: int) -> Step | None:
    month = tokens[start].means[Kind.MONTH]
    at = _past_month(tokens, start)
    figure = at
    if tokens[at].touches("-", "/") or tokens[at].key == "the":
        figure += 1
    number = tokens[figure]
    is_day = number.digits in (1, 2) and 1 <= number.number <= 31 and not is_marked_clock(tokens, figure)
    is_verb = tokens[start].raw == "may" and tokens[figure + 1].is_unknown_word
    is_name = Kind.MONTH in tokens[figure + 1].means and tokens[past_word(tokens, figure + 1)].digits not in (1, 2)
    if is_verb or is_name or not is_day:  # the name of "Anna May 19 Sep"
        year, end = _year_after(tokens, at, may_be_short=False)
        return Day(month=month, year=year), end
    end = figure + 1
    if not tokens[end].touches(".") or Kind.RANGE in tokens[end + 1].means or not tokens[start - 1].is_word:
        end = _past_ordinal(tokens, end)
    may_be_short = tokens[end].key in (",", "'") or figure > at
    year, end = _year_after(tokens, end, may_be_short and not _continues_list(tokens, end, number.number))
    is_doubtful = year is None and Kind.DOUBTFUL_MONTH in tokens[start].means
    return Day(day=number.number, month=month, year=year, is_doubtful=is_doubtful), end


def _continues_list(tokens: Tokens, at: int, day: int) -> bool:
    """In "March 5, 12 and 19" the 12 is no year."""
    figure = tokens[at + 1]
    if tokens[at].key != "," or figure.digits != 2 or not day < figure.number <= 31:
        return False
    return Kind.AND in tokens[at + 2].means or Kind.ORDINAL in tokens[at + 2].means or figure.number < 20


def _after_year(tokens: Tokens, at: int, year: int) -> Step | None:
    at = skip(tokens, at, ".", ",", "-", "/")
    at = _past_year_mark(tokens, at)
    found = None
    if Kind.MONTH in tokens[at].means:
        found = _month_first(tokens, at)
    elif tokens[at].digits in (1, 2) and tokens[at - 1].is_word:  # the Latvian 2027. gada 5. marts
        found = _day_first(tokens, at)
    if found is None or found[0].month is None or found[0].year is not None:
        return None
    return replace(found[0], year=year, is_doubtful=False), found[1]


def _year_after(tokens: Tokens, start: int, may_be_short: bool) -> tuple[int | None, int]:
    at = skip(tokens, start, ",")
    is_tied = tokens[at].key == "'" or (tokens[at].touches("-", "/") and tokens[at - 2].touches(tokens[at].key))
    if is_tied:
        at += 1
    elif Kind.FILLER in tokens[at].means:
        at = past_word(tokens, at)
        may_be_short = False  # "5 out of 10"
    figure, after = tokens[at], tokens[at + 1]
    if figure.digits == 4 and figure.key[0] in "12" and Kind.CURRENCY not in after.means.keys() - _dated(after):
        if after.key != "hrs":
            return _year_of(figure, tokens[start - 1].key + tokens[start - 2].key), _past_year_mark(tokens, at + 1)
    elif figure.digits == 2 and may_be_short and not after.touches(":") and (is_tied or _is_short_year(tokens, at)):
        return figure.number, _past_year_mark(tokens, at + 1)
    return None, start


def _dated(word: Token) -> set[Kind]:
    """The currency that a word after a year is not: "Fr" is a weekday there, and "р." the word for year."""
    if Kind.WEEKDAY in word.means or Kind.YEAR_MARK in word.means or not word.is_word:
        return {Kind.CURRENCY}
    return set()


def _is_short_year(tokens: Tokens, at: int) -> bool:
    after = tokens[at + 1]
    if clocks_at(tokens, at) or after.is_unknown_word or after.key in ("+", "%") or Kind.CURRENCY in after.means:
        return False
    if Kind.MONTH in tokens[_past_day(tokens, at)].means:
        return False
    return not (after.touches(".", "/") and tokens[at + 2].digits)


def _year_of(figure: Token, month: str = "") -> int:
    if figure.digits == 4 and figure.number < 100:
        return 100  # 0001 is not 2001, and no calendar of ours has it
    if figure.number > 2400 and any("\u0e00" <= letter <= "\u0e7f" for letter in month):
        return figure.number - _BUDDHIST_ERA
    return figure.number


def _past_year_mark(tokens: Tokens, at: int) -> int:
    if Kind.YEAR_MARK in tokens[at].means:
        return past_word(tokens, at)
    if tokens[at].touches(".") and tokens[at - 1].digits == 4 and Kind.RANGE in tokens[at + 1].means:
        return at + 1
    return at
