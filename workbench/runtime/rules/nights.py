"""Moves a start after midnight to the next day, where it is listed under the date of the evening before."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from ..checks.problems import Kind, problem
from .cells import Cell, Entry
from .schema import Field, Schema
from .showings import shares_key
from .steps import values_in

_EVENING, _DAWN = time(17), time(6)


@dataclass(frozen=True)
class _Start:
    """When one record starts, with the cell that gives its day."""

    entry: Entry
    cell: Cell
    day: date
    clock: time
    showing: int | None = None  # its number, where the row makes several records

    def shares_its_day_with(self, other: _Start) -> bool:
        """Return whether one text on the page gives both their day."""
        if self.day != other.day:
            return False
        if self.entry is other.entry:
            return True
        ours, theirs = (set(map(self.entry.document.key, start.cell.hits[0].nodes)) for start in (self, other))
        if ours & theirs and not self._is_cut_from_its_line():
            return True
        return self.cell.field.type == "datetime" and not values_in("date", self.cell.text, self.cell.setting.language)

    def _is_cut_from_its_line(self) -> bool:
        """Return whether its day is its own, though all the lines of a list have one element."""
        line = self.entry.scope.row.line
        return line is not None and self.cell.text in line


def move_small_hours(schema: Schema, entries: Sequence[Entry]) -> None:
    """Move such starts where each day's times run forwards, and doubt them where their order shows nothing."""
    fields = _start_fields(schema)
    if fields is None:
        return
    starts = [start for entry in entries for start in _starts(entry, *fields)]
    if not any(start.clock < _DAWN for start in starts):
        return
    late: list[_Start] = []
    rises = falls = 0
    for before, start in pairwise(starts):
        if not start.shares_its_day_with(before):
            continue
        follows_late = bool(late) and late[-1] is before and start.clock >= before.clock
        if start.clock < _DAWN and (before.clock >= _EVENING or follows_late):
            late.append(start)
        elif before.clock >= _DAWN:
            rises += start.clock > before.clock
            falls += start.clock < before.clock
    if falls > rises:  # the latest comes first, as in a list of news
        return
    for start in late:
        if rises > 2 * falls and _night_goes_past_midnight(start, late):
            _move(start, *fields)
        else:
            cell = start.entry.cells[start.cell.field.id]
            doubt = problem(Kind.AFTER_MIDNIGHT, cell.text, f"{start.clock:%H:%M}")
            start.entry.cells[cell.field.id] = replace(cell, problems=[*cell.problems, doubt])


def _night_goes_past_midnight(start: _Start, late: Sequence[_Start]) -> bool:
    """Return whether a night has a start later than 00:00, which alone may stand for no time at all."""
    return any(other.day == start.day and other.clock > time(0) for other in late)


def _start_fields(schema: Schema) -> tuple[Field, Field] | None:
    """Return the fields of a record's day and of its time, which are the first of their types and may be the same."""
    first: dict[str, Field] = {}
    for field in schema.read_fields:
        if field.expand or not field.many:
            first.setdefault(field.type, field)
    if "date" in first and "time" in first:
        return first["date"], first["time"]
    if "datetime" in first and not first["datetime"].many:
        return first["datetime"], first["datetime"]
    return None


def _starts(entry: Entry, days: Field, times: Field) -> Iterator[_Start]:
    clocks = entry.cells[times.id].values
    cells = entry.shares.get(shares_key(times, days)) or [entry.cells[days.id]] * len(clocks)
    for number, (cell, clock) in enumerate(zip(cells, clocks, strict=False)):
        day = cell.values[0] if len(cell.values) == 1 else None
        if isinstance(clock, datetime):
            yield _Start(entry, cell, clock.date(), clock.time())
        elif isinstance(clock, time) and isinstance(day, date):
            yield _Start(entry, cell, day, clock.replace(tzinfo=None), number if len(clocks) > 1 else None)


def _move(start: _Start, days: Field, times: Field) -> None:
    entry, [value] = start.entry, start.cell.values
    assert isinstance(value, date)
    moved = replace(start.cell, values=(value + timedelta(1),))
    if start.showing is None:
        entry.cells[days.id] = moved
    else:
        for_all = [start.cell] * len(entry.cells[times.id].values)
        entry.shares.setdefault(shares_key(times, days), for_all)[start.showing] = moved
