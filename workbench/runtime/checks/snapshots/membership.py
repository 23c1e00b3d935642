"""Which rows a listing has, and how many."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from ...documents.text import counted
from ...rules.schema import Field
from ..problems import Kind, Problem, problem
from .check import History, SnapshotCheck
from .comparison import Comparison
from .relations import WHOLE, AddsUp, not_whole, rounding_of
from .snapshot import FEW, Snapshot

_FEWER = 0.8
_MORE = 1.75
# The sum of a whole already says whether rows are amiss, unless the weights were worked out anew.
_FEWER_IN_A_WHOLE = 0.5
_MORE_IN_A_WHOLE = 3
_LOST = 0.5
_FEWEST_LOST = 6  # rows; a short list is often just short
_LOST_OF_A_STANDING_LIST = 0.12
_REPEATED = 0.15  # of the rows; a site may well list one event twice


@dataclass(frozen=True)
class RowCount(SnapshotCheck):
    fewest: int
    most: int
    adds_up: bool
    runs: str

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        if history.is_standing and not history.is_sample:
            counts = [len(snapshot) for snapshot in history.snapshots]
            yield cls(min(counts), max(counts), history.adds_up, history.runs)

    def problems(self, step: Comparison) -> Iterator[Problem]:
        count = len(step.new)
        fewer, more = (_FEWER_IN_A_WHOLE, _MORE_IN_A_WHOLE) if self.adds_up else (_FEWER, _MORE)
        if min(fewer * self.fewest, self.fewest - 2) <= count <= max(more * self.most, self.most + FEW):
            return
        usual = f"{self.fewest:,}"
        if self.most > self.fewest:
            usual += f" to {self.most:,}"
        yield problem(Kind.ROW_COUNT, found=counted(count, "row"), usual=f"{self.runs} had {usual}")


@dataclass(frozen=True)
class Turnover(SnapshotCheck):
    """Another list at the same address."""

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        if history.is_standing and history.stable:
            yield cls()

    def problems(self, step: Comparison) -> Iterator[Problem]:
        if 2 * len(step.pairs) < min(len(step.old), len(step.new)):
            yield problem(Kind.TURNOVER, found=f"{len(step.added):,} of {len(step.new):,} rows")


@dataclass(frozen=True)
class LostEnd(SnapshotCheck):
    """The list starts as it did, and then stops. A programme that shrinks loses its earliest rows instead."""

    share: float  # of the rows must be lost
    fewest: int  # and so many of them

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        if not history.schema.lists_all:
            return
        check = cls(_LOST_OF_A_STANDING_LIST, FEW - 1) if history.is_standing else cls(_LOST, _FEWEST_LOST)
        if not any(map(check._lost, history.steps)):
            yield check

    def problems(self, step: Comparison) -> Iterator[Problem]:
        if lost := self._lost(step):
            yield problem(Kind.LOST_END, step.old.label(lost[0]), counted(len(lost), "row"), f"{len(step.old):,}")

    def _lost(self, step: Comparison) -> range | None:
        old, new, pairs = step.old, step.new, step.pairs
        if not pairs or len(old) - len(new) < max(self.fewest, self.share * len(old)) or 2 * len(pairs) < len(new):
            return None
        lost = range(max(then for then, _ in pairs) + 1, len(old))
        if len(lost) < max(self.fewest, self.share * len(old)):
            return None
        if old.row_date and self.share == _LOST:
            last_lost = max(filter(None, old.days(old.row_date)[lost[0] :]), default=None)
            first_left = min(filter(None, new.days(old.row_date)), default=None)
            if last_lost and first_left and last_lost <= first_left:
                return None
        return lost


@dataclass(frozen=True)
class AllGone(SnapshotCheck):
    """A page says that it has no events, though it had many that are still to come. Its database may be down."""

    dated: Field

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        if history.schema.lists_all and history.last.row_date:
            yield cls(history.last.row_date)

    def problems(self, step: Comparison) -> Iterator[Problem]:
        if step.new.records or step.new.time is None:
            return
        today = step.new.time.date()
        coming = [row for row, day in enumerate(step.old.days(self.dated)) if day and day > today]
        if len(coming) >= _FEWEST_LOST:
            yield problem(Kind.ALL_GONE, step.old.label(coming[0]), counted(len(coming), "event"))


@dataclass(frozen=True)
class ExactSum(SnapshotCheck):
    """Where the sum was always exact, it shows even a small row that is lost or extra. Cash alone moves no row."""

    field: Field

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        for relation in history.relations:
            if isinstance(relation, AddsUp):
                check = cls(history.schema.field_with_id(relation.field))
                if not any(map(check._excess, history.snapshots)):
                    yield check

    def problems(self, step: Comparison) -> Iterator[Problem]:
        excess = self._excess(step.new)
        has_lost = excess < 0 and step.gone
        has_gained = excess > 0 and step.added
        if (has_lost or has_gained) and step.new.filled(self.field):
            yield not_whole(step.new, self.field)

    def _excess(self, snapshot: Snapshot) -> float:
        excess = snapshot.total(self.field) - WHOLE
        return excess if abs(excess) > rounding_of(snapshot, self.field) else 0


@dataclass(frozen=True)
class RepeatedRows(SnapshotCheck):
    """As when the second page is the first again. Where keys must differ, the schema's own check finds them."""

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        schema = history.schema
        if schema.is_listing and (schema.positions or not schema.key_fields) and not _copies(history.last):
            yield cls()

    def problems(self, step: Comparison) -> Iterator[Problem]:
        for row, first in _copies(step.new).items():
            yield problem(Kind.REPEATED, step.new.label(row), f"row {first + 1}").at(None, row)


def _copies(snapshot: Snapshot) -> dict[int, int]:
    """Return the snapshot's repeated rows, or nothing where they are few."""
    if len(snapshot.copies) < max(FEW - 1, _REPEATED * len(snapshot)):
        return {}
    return snapshot.copies
