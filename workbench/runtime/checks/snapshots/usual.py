"""What is usual for a source. A new check of snapshots is a class, and its name here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ...rules.schema import Schema
from ..problems import Kind, Problem
from .check import History, SnapshotCheck
from .columns import Currency, Fill, OwnColumn, Variety
from .comparison import Comparison
from .membership import AllGone, ExactSum, LostEnd, RepeatedRows, RowCount, Turnover
from .movements import Magnitudes, OwnValues, StableField
from .page_dates import PageDate, RowDates
from .relations import MOST_CASH, WHOLE, Relation, is_whole, relations_in, sums_with_more_cash
from .snapshot import Record, Snapshot

REMEMBERED = 6  # snapshots
CHECKS: tuple[type[SnapshotCheck], ...] = (
    RowCount,
    LostEnd,
    AllGone,
    Turnover,
    RepeatedRows,
    ExactSum,
    PageDate,
    RowDates,
    Fill,
    Variety,
    OwnColumn,
    Currency,
    Magnitudes,
    StableField,
    OwnValues,
)


@dataclass(frozen=True)
class Usual:
    schema: Schema
    relations: tuple[Relation, ...] = ()
    checks: tuple[SnapshotCheck, ...] = ()
    last: Snapshot | None = None
    knows_the_list: bool = False  # it has seen all of the list's pages on some day
    was_empty: bool = False  # the list was empty on the last day, which was found right

    @classmethod
    def learn(
        cls,
        schema: Schema,
        history: Sequence[Sequence[Record]],
        times: Sequence[datetime | None] = (),
        relations: Sequence[Relation] = (),
    ) -> Usual:
        """`history` is known-good and the baseline, oldest first, each with all its typed records.

        `times` says when each was captured. `relations` are a ruleset's, and serve until there is a history.
        """
        timed = zip(history, times or [None] * len(history), strict=True)
        return cls.of(schema, [Snapshot(schema, records, time) for records, time in timed], relations)

    @classmethod
    def of(
        cls, schema: Schema, history: Sequence[Snapshot], relations: Sequence[Relation] = (), is_sample: bool = False
    ) -> Usual:
        """Learn from snapshots. A sample of the list's pages shows what its values are like, but not their number."""
        snapshots = [snapshot for snapshot in history if snapshot.records][-REMEMBERED:]
        if not snapshots:
            return cls(schema, tuple(relations))
        learned = relations_in(schema, snapshots)
        if is_sample:
            learned = tuple(relations) or learned
        else:
            learned += sums_with_more_cash(relations, learned, snapshots)
        known = History(schema, snapshots, learned, is_sample)
        checks = tuple(check for kind in CHECKS for check in kind.learn(known))
        return cls(schema, learned, checks, known.last, knows_the_list=not is_sample, was_empty=not history[-1].records)

    @property
    def is_whole(self) -> bool:
        """Whether the listing ships with all its rows or not at all."""
        return is_whole(self.schema, self.relations)

    def problems(self, records: Sequence[Record], time: datetime | None = None) -> list[Problem]:
        """A problem with a row is about that record alone. The schema's own constraints are not among them."""
        return self.problems_of(Snapshot(self.schema, records, time))

    def problems_of(self, snapshot: Snapshot, step: Comparison | None = None) -> list[Problem]:
        """Return a snapshot's problems. `step` is its comparison with the last, where the caller has that already."""
        if self.was_empty and not snapshot.records:
            return []
        problems = [found for relation in self.relations for found in relation.problems(snapshot)]
        if self.last:
            step = step or Comparison(self.last, snapshot)
            of_relations = [found for found in problems if not _is_only_cash(step, found)]
            problems = [found for check in self.checks for found in check.problems(step)] + of_relations
        if any(found.kind is Kind.ROW_COUNT for found in problems):  # which says the same
            problems = [found for found in problems if found.kind is not Kind.LOST_END]
        return list(dict.fromkeys(problems))


def _is_only_cash(step: Comparison, found: Problem) -> bool:
    """Return whether a sum has moved because all its records have, as they do when cash that is not listed varies."""
    if found.kind is not Kind.NOT_WHOLE or found.field is None:
        return False
    field = step.new.schema.field(found.field)
    total = step.new.total(field)
    if abs(total - WHOLE) > MOST_CASH:
        return False
    before, after = step.old.amounts(field), step.new.amounts(field)
    change = total - step.old.total(field)
    traded = sum(after[row] or 0 for row in step.added) - sum(before[row] or 0 for row in step.gone)
    moves = [(after[now] or 0) - (before[then] or 0) for then, now in step.pairs]
    return all(2 * part * change < change * change for part in (traded, *moves))
