"""The date type. A date never depends on the clock, only on the page's capture time."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, time

from .completion import Written, dates_of, may_be_same, own_day, possible_days, written_day
from .context import Context
from .formats import Question, Unreadable
from .moments import found_in, moments_in
from .placeholders import is_placeholder
from .stamps import local_moment, needs_a_zone, shows_the_day, shows_the_time, stamp_of, zone_question
from .stray_years import with_stray_years
from .temporal import TemporalType
from .tokens import tokenised
from .value_type import Cell, Column, Found, Parsed, Setting
from .words import Kind

_ISO = re.compile(r"(?:19|20)\d\d-\d\d-\d\d", re.ASCII)
_LONGEST_PLACEHOLDER = 60
_SAMPLED = 200  # rows, which show whether a long column has stamps at all


class DateType(TemporalType):
    name = "date"
    noun = "a date"

    def find(self, text: str, setting: Setting) -> list[Found]:
        return [found for days in moments_in(text, setting.language, True).days for found in found_in(days)]

    def parse_column(self, cells: Sequence[Cell], setting: Setting) -> list[Parsed | Unreadable]:
        if setting.formats.time_zone:
            cells = [(_as_local(text, context, setting), context) for text, context in cells]
        results = self._dates(cells, setting)
        for at in in_an_unknown_zone(cells, setting):
            results[at] = zone_question()
        return with_stray_years(results)

    def _dates(self, cells: Sequence[Cell], setting: Setting) -> list[Parsed | Unreadable]:
        if all(_ISO.fullmatch(text) for text, _ in cells):
            return [_from_iso(text) for text, _ in cells]
        results: dict[int, Parsed | Unreadable] = {}
        written: dict[int, tuple[Written, Context]] = {}
        for at, (text, context) in enumerate(cells):
            try:
                written[at] = written_day(text, setting, context), context
            except Unreadable as refusal:
                results[at] = self._refusal(text, refusal)
        results.update(zip(written, dates_of(list(written.values()), setting), strict=True))
        return [results[at] for at in range(len(cells))]

    def is_placeholder(self, text: str) -> bool:
        return is_open_day(text)

    def columns(self, name: str) -> list[Column]:
        return [Column(name, from_iso=date.fromisoformat, mask="yyyy-mm-dd")]

    def _may_match(self, text: str, other: str, setting: Setting, context: Context) -> bool:
        return may_be_same_day(_as_local(text, context, setting), other, setting, context)

    def _presumed(self, text: str) -> list[Question]:
        return [Question.DATE_ORDER, Question.MISSING_YEAR]


def in_an_unknown_zone(cells: Sequence[Cell], setting: Setting) -> list[int]:
    """Return the places of the stamps in UTC that may be of another day at the source. Midnights alone are days."""
    if setting.formats.time_zone or not any(stamp_of(*cell) for cell in cells[:_SAMPLED]):
        return []
    stamps = {}
    for at, (text, context) in enumerate(cells):
        if (stamp := stamp_of(text, context)) and needs_a_zone(stamp, setting):
            stamps[at] = stamp
    if all(stamp.time() == time(0) for stamp in stamps.values()):
        return []
    unsure = [at for at, stamp in stamps.items() if not shows_the_day(stamp, cells[at][1], setting)]
    return [at for at in unsure if not shows_the_time(stamps[at], cells[at][1], setting)]


def _as_local(text: str, context: Context, setting: Setting) -> str:
    moment = local_moment(text, context, setting)
    if moment is None:
        return text
    return moment.date().isoformat()


def _from_iso(text: str) -> Parsed | Unreadable:
    try:
        return Parsed(date.fromisoformat(text))
    except ValueError:
        return Unreadable("no calendar has that day")


def is_open_day(text: str) -> bool:
    """A placeholder, perhaps beside a month or a year: "December TBD"."""
    if is_placeholder(text):
        return True
    if len(text) > _LONGEST_PLACEHOLDER:
        return False
    if not any(Kind.PLACEHOLDER in token.means for token in tokenised(text, None)):
        return False
    moments = moments_in(text, None, True)
    rest = [token for token in moments.rest if Kind.MONTH not in token.means and token.digits != 4]
    return not moments.days and is_placeholder(" ".join(token.raw for token in rest))


def may_be_same_day(text: str, other: str, setting: Setting, context: Context) -> bool:
    own = own_day(moments_in(text, setting.language, True))
    theirs = possible_days(own_day(moments_in(other, setting.language, True)), setting)
    first = own.days.parts[0]
    if first.days_ahead is None and not any(day.day in (first.day, first.month, first.year) for day in theirs):
        return False  # before the context is searched
    ours = possible_days(written_day(text, setting, context), setting, context)
    return any(may_be_same(mine, yours) for mine in ours for yours in theirs)
