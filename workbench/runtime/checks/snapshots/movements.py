"""How each surviving record's values follow its own last ones."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from math import exp, inf, log
from statistics import median
from typing import Self

from ...rules.schema import Field
from ...values.numbers import NumberType
from ...values.percents import PercentType
from ..problems import Kind, Problem, problem
from .check import History, SnapshotCheck
from .comparison import Comparison
from .relations import MOST_CASH, WHOLE
from .snapshot import FEW, Snapshot, day_of, minutes_of, numeric_fields, shown

# Moves are logarithms of ratios, so that halving is as far as doubling.
_COLUMN_MOVE = log(1.8)  # more than a market does between two runs
_FLOW = log(5)  # money that flows in or out moves all of a fund's amounts alike, by up to this
_ROW_MOVE = log(8)  # less than a slipped decimal mark
_COUNT_MOVE = log(60)  # a split multiplies the shares by up to fifty, and moves nothing else
_OTHER_UNIT = log(50)
_SCATTER = log(1.5)
_SLIGHT = 1.0  # percent of the whole
_SIGNED = 0.2  # a column with more negative values is one of changes, which follow nothing
_CHANGED = 0.4  # of the survivors
_NAMING = 0.8  # of a column's values differ where it names the records
_DAY = 24 * 60  # minutes


@dataclass(frozen=True)
class Magnitudes(SnapshotCheck):
    fields: tuple[Field, ...]  # those whose values follow each record's last one
    jumpy: tuple[Field, ...]  # those of them in which single records have jumped before
    derived: tuple[Field, ...]  # shares of a whole that follow another column, and move when any record does
    is_standing: bool
    weights: Field | None  # each record's share of the whole
    restless: frozenset[tuple[str, str]]  # each a field's name and a record's label: it has jumped, and that was right

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        fields, jumpy = [], []
        for field in numeric_fields(history.schema):
            if sum(amount < 0 for amount in filter(None, history.last.amounts(field))) > _SIGNED * len(history.last):
                continue
            steps = [list(map(abs, _moves(step, field).values())) for step in history.steps]
            wild = [sum(move > _COLUMN_MOVE for move in moves) > _CHANGED * len(moves) for moves in steps if moves]
            if sum(wild) > 1:
                continue
            fields.append(field)
            if sum(max(moves, default=0) > _row_limit(field) for moves in steps) > 1:
                jumpy.append(field)
        if fields:
            counts = Counter(relation.field for relation in history.relations)
            derived = tuple(field for field in fields if history.adds_up and counts[field.id] > 1)
            weights = next((field for field in fields if _is_weight(history.last, field)), None)
            restless = frozenset(jump for step in history.steps for jump in _jumps(step, fields))
            yield cls(tuple(fields), tuple(jumpy), derived, history.is_standing, weights, restless)

    def problems(self, step: Comparison) -> Iterator[Problem]:
        moves = {field.name: _moves(step, field) for field in self.fields}
        for field in self.fields:
            if field in self.derived:
                continue
            others = [theirs for name, theirs in moves.items() if name != field.name]
            if found := self._of_column(step, field, moves[field.name], others):
                yield found.at(field.name, None)
            elif field not in self.jumpy:
                yield from self._of_rows(step, field, moves[field.name], others)

    def _of_column(
        self, step: Comparison, field: Field, moves: dict[int, float], others: list[dict[int, float]]
    ) -> Problem | None:
        before, after = step.old.amounts(field), step.new.amounts(field)
        pairs = [(then, now) for then, now in step.pairs if before[then] and after[now] is not None]
        if len(pairs) < FEW:
            return _in_other_unit(step, field)
        turned = _turned(step, field)
        lost = [(then, now) for then, now in pairs if now in turned]
        if len(lost) > _CHANGED * len(pairs):
            return _changed(step, field, lost)
        middle = median(moves.values())
        is_flow = abs(middle) < _FLOW and any(abs(median(o.values()) - middle) < _SCATTER for o in others if o)
        if abs(middle) > _COLUMN_MOVE and not is_flow:
            return problem(Kind.MAGNITUDE, found=_times(middle))
        if not self.is_standing or not others:
            return None
        apart = {row: move - middle for row, move in moves.items()}
        strays = [(then, now) for then, now in pairs if _is_alone(now, apart, others, _SCATTER)]
        if len(strays) > _CHANGED * len(pairs):
            return _changed(step, field, strays)
        return None

    def _of_rows(
        self, step: Comparison, field: Field, moves: dict[int, float], others: list[dict[int, float]]
    ) -> Iterator[Problem]:
        limit = _row_limit(field)
        least = 5 * step.old.step(field)  # a figure that is mostly rounding has no ratio
        turned = _turned(step, field) if self.is_standing and others else set()
        if self.weights and field != self.weights:  # a weight that is rounded to nothing has no ratio, but has moved
            others = [*others, dict.fromkeys(_to_or_from_nothing(step, self.weights), inf)]
        if turned:  # a position that is closed or sold short turns in its other columns too
            turned.difference_update(*(_turned(step, other) for other in self.fields if other != field))
        if turned and field == self.weights:  # it is rounded to nothing when all but one lot are sold
            turned = {row for row in turned if not any(theirs.get(row, 0) < -_FLOW for theirs in others)}
        for then, now in step.pairs:
            if not (_is_alone(now, moves, others, limit) or now in turned):
                continue
            if (field.name, step.old.label(then)) in self.restless or self._is_slight(step, field, then, now):
                continue
            if (self.is_standing and now not in turned) or abs(step.old.amounts(field)[then] or 0) > least:
                text, was = shown(field, step.new.values(field)[now]), shown(field, step.old.values(field)[then])
                yield problem(Kind.JUMP, text, step.new.label(now), was).at(field.name, now)

    def _is_slight(self, step: Comparison, field: Field, then: int, now: int) -> bool:
        """Return whether a record's new value, taken as it stands, changes the whole by little."""
        if self.weights is None:
            return False
        was, weight = step.old.amounts(self.weights)[then], step.new.amounts(self.weights)[now]
        old, new = step.old.amounts(field)[then], step.new.amounts(field)[now]
        if not old or new is None:
            return False
        return max(abs((weight or 0) - (was or 0)), abs((was or 0) * (new / old - 1))) < _SLIGHT


def _is_weight(snapshot: Snapshot, field: Field) -> bool:
    return isinstance(field.value_type, PercentType) and abs(snapshot.total(field) - WHOLE) <= MOST_CASH


def _jumps(step: Comparison, fields: Sequence[Field]) -> Iterator[tuple[str, str]]:
    """Yield the field's name and the record's label for each value that moved far, or changed its sign."""
    for field in fields:
        limit = _row_limit(field)
        rows = _turned(step, field) | {row for row, move in _moves(step, field).items() if abs(move) > limit}
        if len(rows) < _CHANGED * len(step.pairs):  # more is a change of the column's unit
            yield from ((field.name, step.new.label(row)) for row in rows)


def _row_limit(field: Field) -> float:
    if isinstance(field.value_type, NumberType):
        return _COUNT_MOVE
    return _ROW_MOVE


def _moves(step: Comparison, field: Field) -> dict[int, float]:
    """By new row."""
    before, after = step.old.amounts(field), step.new.amounts(field)
    moves = {}
    for then, now in step.pairs:
        old, new = before[then], after[now]
        if old and new:
            moves[now] = log(abs(new / old))
    return moves


def _turned(step: Comparison, field: Field) -> set[int]:
    """The new rows whose value has changed its sign, or has fallen to nothing."""
    before, after = step.old.amounts(field), step.new.amounts(field)
    rows = set()
    for then, now in step.pairs:
        old, new = before[then], after[now]
        if old and new is not None and old * new <= 0:
            rows.add(now)
    return rows


def _to_or_from_nothing(step: Comparison, field: Field) -> list[int]:
    before, after = step.old.amounts(field), step.new.amounts(field)
    return [now for then, now in step.pairs if (before[then] == 0) != (after[now] == 0)]


def _is_alone(row: int, moves: dict[int, float], others: list[dict[int, float]], limit: float) -> bool:
    """Whether a value moved far while the record's others did not. In a trade, shares and value move together."""
    move = abs(moves.get(row, 0))
    return move > limit and not any(abs(theirs.get(row, 0)) > move / 2 for theirs in others)


def _in_other_unit(step: Comparison, field: Field) -> Problem | None:
    """With no survivors to go by, only the typical size can be compared."""
    before, after = (list(map(abs, filter(None, snapshot.amounts(field)))) for snapshot in (step.old, step.new))
    if min(len(before), len(after)) < FEW or not step.new.schema.is_listing:
        return None
    move = log(median(after)) - log(median(before))
    if abs(move) < _OTHER_UNIT:
        return None
    return problem(Kind.MAGNITUDE, found=_times(move))


def _times(move: float) -> str:
    factor = f"{float(f'{exp(abs(move)):.2g}'):,g}"
    if move > 0:
        return f"{factor} times larger"
    return f"{factor} times smaller"


def _changed(step: Comparison, field: Field, pairs: list[tuple[int, int]]) -> Problem:
    then, now = pairs[0]
    was, text = shown(field, step.old.values(field)[then]), shown(field, step.new.values(field)[now])
    return problem(Kind.CHANGED, step.new.label(now), f"{len(pairs):,} of {len(step.pairs):,}", rivals=(was, text))


@dataclass(frozen=True)
class StableField(SnapshotCheck):
    """One record may be renamed or put off. Many at once are not."""

    field: Field

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        if not (history.schema.is_listing or history.schema.key_fields):
            return  # one address may show another record every day
        is_shown = any(step.old.records != step.new.records for step in history.steps)
        for field in history.stable:
            names = history.last.distinct(field) >= _NAMING * len(history.last)
            is_presumed = field.value_type.is_temporal or (names and field.value_type.is_text)
            if is_presumed or (is_shown and (names or history.is_standing)):
                yield cls(field)

    def problems(self, step: Comparison) -> Iterator[Problem]:
        before, after = step.marks(self.field)
        changed = [(then, now) for then, now in step.changed(self.field) if None not in (before[then], after[now])]
        if changed and step.new.row_date:
            changed = _without_recurrences(step, step.new.row_date, changed)
        if changed and self.field.type == "time":
            changed = _without_new_timetables(step, self.field, changed)
        if len(changed) >= max(FEW, _CHANGED * len(step.pairs)):
            yield _changed(step, self.field, changed).at(self.field.name, None)


def _without_new_timetables(step: Comparison, clock: Field, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the pairs whose time has changed on the same day, or else by one and the same span.

    A film has other times on another day, but a lost "pm" or another time zone shifts all times alike.
    """
    dated = step.new.row_date
    if dated and not clock.many:
        before, after = step.old.days(dated), step.new.days(dated)
        return [(then, now) for then, now in pairs if before[then] == after[now]]
    by_shift = defaultdict(list)
    for then, now in pairs:
        old, new = _minutes(step.old.values(clock)[then]), _minutes(step.new.values(clock)[now])
        if len(old) == len(new) and len(shifts := {(b - a) % _DAY for a, b in zip(old, new, strict=True)} - {0}) == 1:
            by_shift[shifts.pop()].append((then, now))
    return max(by_shift.values(), key=len, default=[])


def _minutes(value: object) -> list[int]:
    return [minutes_of(one) or 0 for one in (value if isinstance(value, list) else [value])]


def _without_recurrences(step: Comparison, dated: Field, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """An event that is over and is listed again is another event. On the same day a year on, it may be misread."""
    first = min(filter(None, step.new.days(dated)), default=date.min)
    kept = []
    for then, now in pairs:
        was, day = day_of(step.old.values(dated)[then]), day_of(step.new.values(dated)[now])
        if not (was and day and was < first) or (was.month, was.day) == (day.month, day.day):
            kept.append((then, now))
    return kept


@dataclass(frozen=True)
class OwnValues(SnapshotCheck):
    """Records have each other's values, as when a column slips by a row."""

    field: Field

    @classmethod
    def learn(cls, history: History) -> Iterator[Self]:
        if not history.is_standing:
            return
        for field in history.schema.checked_fields:
            check = cls(field)
            is_own = not field.key and history.last.distinct(field) >= _NAMING * len(history.last)
            if is_own and not any(check._borrowed(step) for step in history.steps[-2:]):
                yield check

    def problems(self, step: Comparison) -> Iterator[Problem]:
        borrowed = self._borrowed(step)
        if len(borrowed) >= FEW:
            yield _changed(step, self.field, [pair for pair, _ in borrowed]).at(self.field.name, None)
            return
        for (_, now), owner in borrowed:
            text = shown(self.field, step.new.values(self.field)[now])
            yield problem(Kind.BORROWED, text, step.old.label(owner)).at(self.field.name, now)

    def _borrowed(self, step: Comparison) -> list[tuple[tuple[int, int], int]]:
        """Each survivor that has another's last value, with that one's old row."""
        before, after = step.marks(self.field)
        changed = step.changed(self.field)
        if self.field.value_type.is_numeric:
            return self._borrowed_figures(step, changed)
        owners = {before[then]: then for then, _ in changed if before[then] is not None}
        return [((then, now), owners[after[now]]) for then, now in changed if after[now] in owners]

    def _borrowed_figures(self, step: Comparison, changed: list[tuple[int, int]]) -> list[tuple[tuple[int, int], int]]:
        """Short or round figures, such as ranks and lots, are equal by chance."""
        before, after = step.old.amounts(self.field), step.new.amounts(self.field)
        changed = [(then, now) for then, now in changed if before[then] != after[now]]
        owners = {before[then]: then for then, _ in changed}
        borrowed = []
        for then, now in changed:
            if after[now] in owners and len(f"{after[now]}".replace(".", "").strip("-0")) > FEW:
                borrowed.append(((then, now), owners[after[now]]))
        if len(borrowed) < max(2, len(changed) / 2):
            return []
        return borrowed
