"""Times with no am or pm. A theatre's "7.30" is in the evening, and a timetable's may be in the morning."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from .clock_grammar import Clock
from .formats import Ambiguous, Question
from .value_type import Setting

_LAST_AFTER_NOON = {"pm": 11, "daytime": 7, "as_written": 0}  # the hour, under each answer
_LAST_DOUBTED = 8  # from nine on, the morning is usual


def _is_open_hour(clock: Clock) -> bool:
    return clock.may_be_after_noon and not clock.is_24_hour


def possible_hours(clock: Clock, setting: Setting) -> set[int]:
    """Under the source's answer, or under any if it has none."""
    answers = [setting.formats.bare_hours] if setting.formats.bare_hours else list(_LAST_AFTER_NOON)
    return {_answered(clock, answer).hour % 24 for answer in answers}


def settled_clocks(column: Mapping[int, Clock], setting: Setting) -> dict[int, Clock | Ambiguous]:
    """One field's clocks on one page, by their rows."""
    answer = setting.formats.bare_hours
    if answer:
        return {row: _answered(clock, answer) for row, clock in column.items()}
    settled: dict[int, Clock | Ambiguous] = dict(column)
    if _needs_asking(column.values(), setting):
        doubt = Ambiguous(Question.BARE_HOURS, "it may be before or after noon")
        settled |= {row: doubt for row, clock in column.items() if _is_open_hour(clock)}
    return settled


def _answered(clock: Clock, answer: str) -> Clock:
    if _is_open_hour(clock) and clock.hour <= _LAST_AFTER_NOON[answer]:
        return replace(clock, hour=clock.hour + 12, has_period=True)
    return clock


def _needs_asking(clocks: Collection[Clock], setting: Setting) -> bool:
    """Pages in other languages than English go by the 24-hour clock, and so does a column that shows it once."""
    if not (setting.language or "en").lower().startswith("en") or any(clock.is_24_hour for clock in clocks):
        return False
    return any(_is_open_hour(clock) and clock.hour <= _LAST_DOUBTED for clock in clocks)
