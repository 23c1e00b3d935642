"""What holds among a listing's numbers on any day. It needs no history, so a ruleset carries it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import sqrt
from statistics import median
from typing import Annotated, Literal

import pydantic

from ...rules.parts import BY_KIND, WRITE_KIND, Part
from ...rules.schema import Field, Schema
from ...values.percents import PercentType
from ..problems import Kind, Problem, problem
from .snapshot import FEW, Snapshot, numeric_fields, shown

WHOLE = 100.0
_NEAR = 5.0  # a sum this near 100 is a whole, less cash that is not listed
MOST_CASH = 15.0  # on some days a list that was whole may lack this much
_CASH = 2.0  # by how much that may move
_LEAST_SLACK = 0.01  # weights and values are struck at slightly different moments
_MOST_SLACK = 0.03
_EXCEPTIONS = 0.05  # of the rows, such as futures, may follow another rule
_MANY = 0.25  # with more rows amiss, the column is at fault
_SAMPLE = 200  # rows show a relation as well as all do
_SPREAD = 1.5  # a column varies if its largest amount is this many times its smallest
_MOST_COLUMNS = 8


@dataclass(frozen=True)
class AddsUp(Part):
    """A column of percentages makes a whole."""

    field: str  # its id
    low: float
    high: float
    kind: Literal["adds_up"] = "adds_up"

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.field,)

    @classmethod
    def learn(cls, schema: Schema, snapshots: Sequence[Snapshot]) -> Iterator[AddsUp]:
        for field in numeric_fields(schema):
            if not isinstance(field.value_type, PercentType) or field.sum is not None:
                continue
            totals = [snapshot.total(field) for snapshot in snapshots]
            if min(map(len, snapshots)) < FEW or any(abs(total - WHOLE) > _NEAR for total in totals):
                continue
            margin = max(_CASH, max(totals) - min(totals))
            yield cls(field.id, round(min(*totals, WHOLE) - margin, 2), round(max(*totals, WHOLE) + margin, 2))

    def problems(self, snapshot: Snapshot) -> Iterator[Problem]:
        field = snapshot.schema.field_with_id(self.field)
        total, rounding = snapshot.total(field), rounding_of(snapshot, field)
        if snapshot.filled(field) and not self.low - rounding <= total <= self.high + rounding:
            yield not_whole(snapshot, field)


def not_whole(snapshot: Snapshot, field: Field) -> Problem:
    return problem(Kind.NOT_WHOLE, found=f"{round(snapshot.total(field), 2):g}", usual="100").at(field.name, None)


def sum_to_reach(field: Field) -> float | None:
    """What the column would add up to, were it a whole."""
    if field.sum is not None:
        return float(field.sum)
    if isinstance(field.value_type, PercentType):
        return WHOLE
    return None


def rounding_of(snapshot: Snapshot, field: Field) -> float:
    """How far rounding alone moves a sum: four standard deviations."""
    return min(4 * sqrt(len(snapshot) / 12) * snapshot.step(field), _NEAR)


@dataclass(frozen=True)
class InProportion(Part):
    """One column follows another, as weight does value, or the product of two, as value does shares and price."""

    field: str
    factors: Annotated[tuple[str, ...], pydantic.Field(min_length=1)]
    slack: float = _LEAST_SLACK
    has_exceptions: bool = False
    kind: Literal["in_proportion"] = "in_proportion"

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.field, *self.factors)

    @classmethod
    def learn(cls, schema: Schema, snapshots: Sequence[Snapshot]) -> Iterator[InProportion]:
        fields = numeric_fields(schema)[:_MOST_COLUMNS]
        shares = [field for field in fields if isinstance(field.value_type, PercentType)]
        amounts = [field for field in fields if field not in shares]
        for share in shares:
            followed = (cls._shown_by(snapshots, share, [amount]) for amount in amounts)
            yield from sorted(filter(None, followed), key=lambda relation: relation.slack)[:1]
        for first, second, third in combinations(amounts, 3):
            for product, *factors in ((first, second, third), (second, first, third), (third, first, second)):
                if all(_varies(snapshots[-1], factor) for factor in factors):
                    yield from filter(None, [cls._shown_by(snapshots, product, factors)])

    @classmethod
    def _shown_by(cls, snapshots: Sequence[Snapshot], field: Field, factors: Sequence[Field]) -> InProportion | None:
        worst, has_exceptions = 0.0, False
        for snapshot in reversed(snapshots[-3:]):
            errors = sorted(_errors(snapshot, field, factors, _SAMPLE).values())
            fitting = [error for error in errors if error <= _MOST_SLACK]
            if len(fitting) <= FEW or len(fitting) < (1 - _EXCEPTIONS) * len(errors) or not _varies(snapshot, field):
                return None
            worst = max(worst, fitting[-1])
            has_exceptions = has_exceptions or len(fitting) < len(errors)
        slack = round(max(_LEAST_SLACK, 3 * worst), 3)
        if len(snapshots[-1]) > _SAMPLE:
            has_exceptions = has_exceptions or max(_errors(snapshots[-1], field, factors).values()) > slack
        return cls(field.id, tuple(factor.id for factor in factors), slack, has_exceptions)

    def problems(self, snapshot: Snapshot) -> Iterator[Problem]:
        field, *factors = map(snapshot.schema.field_with_id, self.ids)
        errors = _errors(snapshot, field, factors)
        amiss = [row for row, error in errors.items() if error > self.slack]
        others = " times ".join(factor.name for factor in factors)
        if len(amiss) >= FEW and len(amiss) > _MANY * len(errors):
            found = f"{len(amiss):,} of {len(errors):,} rows"
            yield problem(Kind.UNRELATED, found=found, usual=others).at(field.name, None)
        elif not self.has_exceptions and len(errors) > FEW:
            for row in amiss:
                theirs = " and ".join(shown(factor, snapshot.values(factor)[row]) for factor in factors)
                text = shown(field, snapshot.values(field)[row])
                yield problem(Kind.OUT_OF_PROPORTION, text, theirs, others).at(field.name, row)


def _varies(snapshot: Snapshot, field: Field) -> bool:
    """Columns that hardly vary are in proportion to each other by chance."""
    sizes = [abs(amount) for amount in snapshot.amounts(field)[:_SAMPLE] if amount]
    return bool(sizes) and max(sizes) > _SPREAD * min(sizes)


def _errors(snapshot: Snapshot, field: Field, factors: Sequence[Field], limit: int | None = None) -> dict[int, float]:
    """By row: how far the value is from what the other columns give, beyond rounding, as a share of its size."""
    products = snapshot.amounts(factors[0])[:limit]
    for factor in factors[1:]:
        products = [_times(*pair) for pair in zip(products, snapshot.amounts(factor), strict=False)]
    rows = []
    for row, (amount, product) in enumerate(zip(snapshot.amounts(field), products, strict=False)):
        if amount is not None and product is not None:
            rows.append((row, amount, product))
    by_size = sorted((abs(amount), amount / product) for _, amount, product in rows if amount and product)
    if not by_size:
        return {}
    rate = median(rate for _, rate in by_size[-max(len(by_size) // 3, FEW + 1) :])  # rounding blurs small ones
    step = snapshot.step(field)
    return {row: (abs(amount - rate * product) - step) / max(abs(amount), step) for row, amount, product in rows}


def _times(one: float | None, other: float | None) -> float | None:
    if one is None or other is None:
        return None
    return one * other


Relation = AddsUp | InProportion
AnyRelation = Annotated[Relation, BY_KIND, WRITE_KIND]


def relations_in(schema: Schema, snapshots: Sequence[Snapshot]) -> tuple[Relation, ...]:
    """Those that every one of the snapshots shows."""
    if not schema.is_listing or not snapshots:
        return ()
    return (*AddsUp.learn(schema, snapshots), *InProportion.learn(schema, snapshots))


def sums_with_more_cash(
    relations: Sequence[Relation], learned: Sequence[Relation], snapshots: Sequence[Snapshot]
) -> tuple[AddsUp, ...]:
    """Return the ruleset's sums that the snapshots no longer show, widened to the cash that those have had."""
    known = {relation.field for relation in learned if isinstance(relation, AddsUp)}
    sums = []
    for relation in relations:
        if isinstance(relation, AddsUp) and relation.field not in known:
            totals = [snapshot.total(snapshot.schema.field_with_id(relation.field)) for snapshot in snapshots]
            if all(abs(total - WHOLE) <= MOST_CASH for total in totals):
                sums.append(AddsUp(relation.field, min(*totals, WHOLE) - _CASH, max(*totals, WHOLE) + _CASH))
    return tuple(sums)


def fitting(schema: Schema, relations: Sequence[Relation]) -> tuple[Relation, ...]:
    """Those whose fields are numbers in this schema."""
    if not schema.is_listing:
        return ()
    ids = {field.id for field in numeric_fields(schema)}
    return tuple(relation for relation in relations if ids.issuperset(relation.ids))


def is_whole(schema: Schema, relations: Sequence[Relation]) -> bool:
    """Whether a listing is of use only with all its rows."""
    if not schema.lists_all:
        return False
    if schema.whole is not None:
        return schema.whole
    return adds_up(schema, relations)


def adds_up(schema: Schema, relations: Sequence[Relation]) -> bool:
    declared = any(field.sum is not None for field in schema.fields)
    return declared or any(isinstance(relation, AddsUp) for relation in relations)
