"""Rows that the rules do read, in a part of the page that is new: past events, or copies in a featured strip."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from ...documents.document import Node
from ...rules.cells import Entry
from ...rules.rows import NoRecord
from ...rules.surroundings import RowSurroundings
from ...values.value_type import Value
from .rest import RestOfPage, Section, names_the_past
from .signs import Sort

_GAP = timedelta(days=120)  # after which days with no year are more likely last year's than next year's
_BOTH = re.compile(r"[&/+,]| (?:and|und|et|y|e|en|och|og|i) ", re.IGNORECASE)  # as in "Recent and coming events"
_YEAR = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d\d")


def unwanted_rows(rest: RestOfPage, known: RowSurroundings) -> Iterator[tuple[Entry, NoRecord]]:
    """Yield the rows under a heading that the analyst has left out, and those that repeat the list beside it."""
    for section in rest.sections if known.unwanted_sections else ():
        if any(rest.name_of(heading) in known.unwanted_sections for heading in section.headings):
            yield from ((entry, NoRecord.UNWANTED) for entry in section.entries)
    if known.is_one_list:
        yield from ((entry, NoRecord.FEATURED) for entry in featured_copies(rest))


def featured_copies(rest: RestOfPage) -> list[Entry]:
    """Return the rows outside the longest list that it has too. With no days, they may be another day's showings."""
    lists = [section.entries for section in rest.sections]
    if len(lists) == 1:
        lists = list(rest.lists.values())
    longest = max(lists, key=len)
    if len(lists) == 1 or 2 * len(longest) <= len(rest.entries) or set(rest.glance.sorts) == {Sort.TIME}:
        return []
    listed = {entry.values for entry in longest}
    return [entry for entries in lists if entries is not longest for entry in entries if entry.values in listed]


def past_sections(rest: RestOfPage, known: RowSurroundings, today: datetime | None) -> dict[str, list[Entry]]:
    """Return the rows that may be of the past, by the name of their heading, unless they are known to be wanted."""
    found: dict[str, list[Entry]] = {}
    for number, section in enumerate(rest.sections):
        headings = _past_headings(rest, section)
        if not headings and known.is_one_list and number and _breaks_off(section, rest.sections[number - 1], today):
            headings = list(section.headings[-1:])
        for name in map(rest.name_of, headings[:1]):
            if name and name not in known.wanted_sections:
                found.setdefault(name, []).extend(section.entries)
    return found


def date_past_rows(rest: RestOfPage, today: date) -> None:
    """Put a day with no year back by a year, where it would lie ahead in a section of past events beside others."""
    past = []
    for section in rest.sections:
        if any(not _BOTH.search(rest.document.text(heading)) for heading in _past_headings(rest, section)):
            past.append(section)
    for section in past if len(past) < len(rest.sections) else ():
        for cell in (cell for entry in section.entries for cell in entry.cells.values()):
            if cell.field.value_type.is_temporal and not _YEAR.search(cell.text):
                cell.values = tuple(_not_after(today, value) for value in cell.values)


def _past_headings(rest: RestOfPage, section: Section) -> list[Node]:
    """Return those that say so. One that the rules read, such as a film's title, says nothing of the rows."""
    named = [heading for heading in section.headings if names_the_past(rest.document.text(heading))]
    return [heading for heading in named if rest.name_of(heading)]


def _not_after(today: date, value: Value) -> Value:
    if not isinstance(value, date) or value.toordinal() <= today.toordinal() or (value.month, value.day) == (2, 29):
        return value
    return value.replace(year=value.year - 1)


def _breaks_off(section: Section, above: Section, today: datetime | None) -> bool:
    """Return whether a section's days do not go on from those above it, whatever the language of its heading."""
    own, others = _days(section.entries), _days(above.entries)
    if not own or not others:
        return False
    if today and max(own) < today.date() <= min(others):
        return True
    return min(own) - max(others) > _GAP and not any(map(_YEAR.search, own.values()))


def _days(entries: Sequence[Entry]) -> dict[date, str]:
    """Return each row's first day, with its text."""
    days = {}
    for entry in entries:
        dated = ((value, cell.text) for cell in entry.cells.values() for value in cell.values)
        for value, text in dated:
            if isinstance(value, date):
                days[value.date() if isinstance(value, datetime) else value] = text
                break
    return days
