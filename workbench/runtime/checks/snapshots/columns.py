"""What a column is like as a whole: how full, how varied, and in which currency."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from ...rules.schema import Field
from ...values.money import Money
from ...values.vocabulary import SHARED_SIGNS
from ..problems import Kind, Problem, problem
from .check import History, SnapshotCheck
from .comparison import Comparison
from .relations import AddsUp
from .snapshot import FEW, Snapshot, shown

_PLAINLY = {"$": "USD", "¥": "JPY"}  # a site that goes from "$" to "C$" has changed more than its spelling
_FULL = 0.9
_OFTEN = 0.5
_VARIED = 0.6  # of a column's values differ
_ENOUGH = 8  # rows, for a share of them to mean something


@dataclass(frozen=True)
class Fill(SnapshotCheck):
    field: Field
    least: float  # the share of rows that had a value
    in_each_row: bool  # a record that had a value must keep one

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        if not history.schema.is_listing or len(history.last) < FEW:
            return
        for field in [field for field in history.schema.read_fields if field.key or not field.extra]:
            least = min(snapshot.filled(field) / len(snapshot) for snapshot in history.snapshots)
            if least >= _OFTEN:
                yield cls(field, least, least == 1 and history.is_standing)

    def problems(self, step: Comparison) -> Iterator[Problem]:
        old, new, pairs = step.old, step.new, step.pairs
        filled, values = new.filled(self.field), new.values(self.field)
        if filled == len(new):
            return
        emptied = [(then, now) for then, now in pairs if values[now] is None and old.values(self.field)[then]]
        if self._has_fallen(step, len(emptied)):
            found, usual = f"{filled:,} of {len(new):,} rows", f"{old.filled(self.field):,} of {len(old):,}"
            yield problem(Kind.FILL, found=found, usual=usual).at(self.field.name, None)
        elif self.in_each_row:
            for then, now in emptied:
                was = shown(self.field, old.values(self.field)[then])
                yield problem(Kind.EMPTIED, new.label(now), usual=was).at(self.field.name, now)

    def _has_fallen(self, step: Comparison, emptied: int) -> bool:
        """New rows may lack what is not announced yet, so it takes rows that lost their value, or an empty column."""
        filled = step.new.filled(self.field)
        if self.least >= _FULL and not filled and len(step.new) >= _ENOUGH:
            return True
        if self.least < _FULL and filled:
            return False
        return emptied >= max(FEW, len(step.pairs) / 3)


@dataclass(frozen=True)
class Variety(SnapshotCheck):
    """A column that told the rows apart now says the same in all, as when a site prints zeros or a default."""

    field: Field

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        last = history.last
        weights = {relation.field for relation in history.relations if isinstance(relation, AddsUp)}  # may be equal
        for field in history.schema.checked_fields:
            if field.id not in weights and last.distinct(field) >= max(_ENOUGH, _VARIED * len(last)):
                yield cls(field)

    def problems(self, step: Comparison) -> Iterator[Problem]:
        new = step.new
        if new.filled(self.field) >= _ENOUGH and new.distinct(self.field) == 1:
            value = next(value for value in new.values(self.field) if value is not None)
            yield problem(Kind.ALL_ALIKE, shown(self.field, value)).at(self.field.name, None)


@dataclass(frozen=True)
class OwnColumn(SnapshotCheck):
    """A field has the texts that another had, as when two unlabelled cells change places."""

    field: Field
    others: tuple[Field, ...]

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        texts = [field for field in history.schema.checked_fields if field.value_type.is_text and not field.many]
        for field in texts if history.schema.is_listing else ():
            yield cls(field, tuple(other for other in texts if other != field))

    def problems(self, step: Comparison) -> Iterator[Problem]:
        today = set(step.new.marks(self.field)) - {None}
        new = today.difference(step.old.marks(self.field))
        for other in self.others if len(new) >= FEW else ():
            if 2 * len(new.intersection(step.old.marks(other))) > len(today):
                yield problem(Kind.OTHER_COLUMN, usual=other.name).at(self.field.name, None)


@dataclass(frozen=True)
class Currency(SnapshotCheck):
    field: Field
    usual: frozenset[str]

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        for field in history.schema.checked_fields:
            if not field.value_type.is_numeric:
                continue
            seen = {currency for snapshot in history.snapshots for currency in _currencies(snapshot, field) if currency}
            if seen and len(set(_currencies(history.last, field)) - {None}) <= 1:
                yield cls(field, frozenset(seen))

    def problems(self, step: Comparison) -> Iterator[Problem]:
        currencies = _currencies(step.new, self.field)
        known = self.usual | {_PLAINLY[sign] for sign in self.usual if sign in _PLAINLY}
        others = {currency for currency in set(currencies) if currency and known.isdisjoint(_meanings(currency))}
        rows = [row for row, currency in enumerate(currencies) if currency in others]
        if not step.new.schema.is_listing:  # a page that was never read may be of another country
            before = _currencies(step.old, self.field)
            rows = sorted({now for then, now in step.pairs if before[then]}.intersection(rows))
        usual = " or ".join(sorted(self.usual))
        if self._has_vanished(step, currencies):
            yield problem(Kind.CURRENCY, found="not given", usual=usual).at(self.field.name, None)
        if len(rows) >= FEW and 2 * len(rows) > step.new.filled(self.field):
            yield problem(Kind.CURRENCY, found=currencies[rows[0]], usual=usual).at(self.field.name, None)
            return
        for row in rows:
            yield problem(Kind.CURRENCY, found=currencies[row], usual=usual).at(self.field.name, row)

    def _has_vanished(self, step: Comparison, currencies: list[str | None]) -> bool:
        """A note may now name another. Free events name none."""
        priced = len(list(filter(None, step.new.amounts(self.field))))
        return priced >= FEW and not any(currencies) and any(_currencies(step.old, self.field))


def _currencies(snapshot: Snapshot, field: Field) -> list[str | None]:
    return [value.currency if isinstance(value, Money) else None for value in snapshot.values(field)]


def _meanings(currency: str) -> set[str]:
    return {currency, *SHARED_SIGNS.get(currency, ())}
