"""Tells the year of a film or a record from that of the day beside it, which is written without one."""

from __future__ import annotations

import re

from .value_type import Setting

_FURTHEST_BACK, _FURTHEST_AHEAD = 20, 4  # years from the capture
_IN_BRACKETS = re.compile(r"\S ?[(\[](?:[^()\[\]]*\W)?(?:19|20)\d\d(?:\W[^()\[\]]*)?[)\]]")  # "Alien (UK, 1979)"
_CREDITS = re.compile(r"\d ?min\b|\d ?mins|\b(?:dir|directed|regie|fsk)\b", re.IGNORECASE)
_OF_A_CALENDAR = re.compile(r"meetings|events|archiv|[ck]alend|schedule|season|saison|termine|sitzungen", re.IGNORECASE)


def is_far_from_capture(year: int, setting: Setting) -> bool:
    if setting.captured_at is None or year < 100:
        return False
    return not -_FURTHEST_BACK <= year - setting.captured_at.year <= _FURTHEST_AHEAD


def names_a_work(heading: str, year: int, setting: Setting) -> bool:
    """Return whether a heading's year is a part of a title or of its credits."""
    if heading == str(year) or _OF_A_CALENDAR.search(heading):
        return False
    return bool(_IN_BRACKETS.search(heading) or _CREDITS.search(heading)) or is_far_from_capture(year, setting)
