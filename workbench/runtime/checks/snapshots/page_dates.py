"""The day that a listing is as of, and the days that its rows cover."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from ...rules.schema import Field
from ..problems import Kind, Problem, problem
from .check import History, SnapshotCheck
from .comparison import Comparison
from .snapshot import FEW, Snapshot

_AHEAD = timedelta(days=4)  # a basket may be dated for the next trading day, after a long weekend
_LEAP = timedelta(days=20)
_LEAP_WHEN_AHEAD = timedelta(days=100)


@dataclass(frozen=True)
class PageDate(SnapshotCheck):
    name: str
    last: date
    leap: timedelta  # how far it may move into the future

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        for name, last in history.last.page_dates.items():
            if all(name in snapshot.page_dates for snapshot in history.snapshots):
                was_ahead = any(_is_ahead(snapshot, name) for snapshot in history.snapshots)
                yield cls(name, last, _LEAP_WHEN_AHEAD if was_ahead else _LEAP)

    def problems(self, step: Comparison) -> Iterator[Problem]:
        day = step.new.page_dates.get(self.name)
        if day is None:
            return
        if day < self.last:
            yield problem(Kind.DATE_BACK, found=day, usual=self.last).at(self.name, None)
        elif _is_ahead(step.new, self.name) and day - self.last > self.leap:
            yield problem(Kind.DATE_AHEAD, found=day, usual=self.last).at(self.name, None)


@dataclass(frozen=True)
class RowDates(SnapshotCheck):
    """A programme moves on. One that ends before the last one began is an old copy, or has the wrong year."""

    field: Field

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        if history.schema.is_listing and history.last.row_date:
            check = cls(history.last.row_date)
            if not any(found for step in history.steps for found in check.problems(step)):
                yield check

    def problems(self, step: Comparison) -> Iterator[Problem]:
        before, after = (list(filter(None, snapshot.days(self.field))) for snapshot in (step.old, step.new))
        if after and step.new.time and max(after) >= step.new.time.date():  # what is still to come is no old copy
            return
        if min(len(before), len(after)) >= FEW and max(after) < min(before):
            found, usual = (f"{min(days)}–{max(days)}" for days in (after, before))
            yield problem(Kind.DATE_BACK, found=found, usual=usual).at(self.field.name, None)


def _is_ahead(snapshot: Snapshot, name: str) -> bool:
    return snapshot.time is not None and snapshot.page_dates[name] > snapshot.time.date() + _AHEAD
