"""A check of a snapshot: a small object that learns what is usual, and then returns problems."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

from ...rules.schema import Field, Schema
from ..problems import Problem
from .comparison import Comparison, unmoving_fields
from .relations import Relation, adds_up
from .snapshot import FEW, Snapshot, numeric_fields

_STABLE = 0.8  # of the survivors keep a stable value
_STAYING = 0.7  # of a standing list's rows are there again on the next run


class History:
    """Known-good and the baseline, oldest first. It has at least one snapshot."""

    def __init__(
        self, schema: Schema, snapshots: Sequence[Snapshot], relations: Sequence[Relation], is_sample: bool = False
    ) -> None:
        self.is_sample = is_sample  # the snapshots have only some of the list's pages
        self.schema = schema
        self.snapshots = snapshots
        self.last = snapshots[-1]
        self.relations = relations
        self.adds_up = adds_up(schema, relations)

    @cached_property
    def steps(self) -> list[Comparison]:
        """Return the comparison of each snapshot with the one before it."""
        return [Comparison(old, new) for old, new in pairwise(self.snapshots)]

    @cached_property
    def stable(self) -> list[Field]:
        """Return the fields that a record keeps from run to run."""
        fields = unmoving_fields(self.schema, self.snapshots)
        return [field for field in fields if not field.extra and all(_is_kept(field, step) for step in self.steps)]

    @cached_property
    def is_standing(self) -> bool:
        """Whether it lists the same things every day with new figures, as a fund does and a programme does not."""
        if not self.schema.lists_all or len(self.last) < FEW:
            return False
        staying = [len(step.pairs) >= _STAYING * len(step.old) for step in self.steps]
        if 2 * sum(staying) < len(staying):
            return False
        if self.adds_up:
            return True
        if self.last.row_date:
            return False
        return bool(self.last.page_dates and numeric_fields(self.schema)) or any(map(_figures_move, self.steps))

    @property
    def runs(self) -> str:
        if len(self.snapshots) == 1:
            return "the last run"
        return f"the last {len(self.snapshots)} runs"


def _is_kept(field: Field, step: Comparison) -> bool:
    before, after = step.marks(field)
    kept = [before[then] == after[now] for then, now in step.pairs if before[then] is not None]
    return len(kept) < FEW or sum(kept) >= _STABLE * len(kept)


def _figures_move(step: Comparison) -> bool:
    for field in numeric_fields(step.new.schema):
        before, after = step.old.amounts(field), step.new.amounts(field)
        if 2 * sum(before[then] != after[now] for then, now in step.pairs) > len(step.pairs) >= FEW:
            return True
    return False


class SnapshotCheck(ABC):
    @classmethod
    @abstractmethod
    def learn(cls, history: History) -> Iterator[Self]:
        """One for each regularity of this kind that the source's own data showed."""

    @abstractmethod
    def problems(self, step: Comparison) -> Iterator[Problem]:
        """Of the step from the newest usual snapshot to the one that is judged."""
