"""The records of all saved pages as one table, each value with what is known about it, and the doubts among them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any

from workbench.app.problems import yields_to_an_answer
from workbench.app.review.cells import State
from workbench.app.review.value_changes import ValueChange
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.showings import shares_of
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.shipping.typed import typed_values
from workbench.store.models import RecordAnswers

SEPARATOR = " · "  # between the values of a list
_NO_SHARE = "–"  # for a showing that lacks what another of its row has


@dataclass(frozen=True)
class Doubt:
    page: int
    problem: Problem

    @property
    def kind(self) -> tuple[str | None, Kind]:
        """Return what it has in common with the doubts that the same answer tends to settle."""
        return self.problem.field, self.problem.kind

    @property
    def place(self) -> tuple[int, int | None, str | None]:
        return self.page, self.problem.row, self.problem.field


@dataclass(slots=True)
class Row:
    page: int
    number: int  # on its page
    texts: dict[str, Text]
    values: dict[str, Any]  # typed, as JSON holds them
    problems: Sequence[Problem] = ()  # those that no answer has settled
    before: Mapping[str, Text] | None = None  # by name, the texts that a save would replace
    latest: Collection[str] = ()  # of those names, the ones that the last edit changed
    given: RecordAnswers | None = None
    edited: Collection[str] = ()  # the ids of the fields whose answers are not yet saved
    awaited: Collection[str] = ()  # the ids of those that a run may find on its linked page, which is not saved

    def note_change(self, change: ValueChange, is_latest: bool) -> None:
        if self.texts.get(change.field) == change.after:
            if is_latest:
                self.latest = {*self.latest, change.field}
            self.before = {**(self.before or {}), change.field: change.before}

    def problems_of(self, field: Field) -> list[Problem]:
        return [problem for problem in self.problems if problem.field == field.name]

    def is_changed(self, field: Field) -> bool:
        return self.before is not None and field.name in self.before

    def state(self, field: Field) -> State:
        if field.fixed is not None:
            return "fixed"
        if self.problems_of(field):
            return "doubtful"
        if self.given and field.id in self.given.values:
            if field.id not in self.given.in_bulk:
                return "edited" if field.id in self.edited else "confirmed"
            if self.given.values[field.id] == self.texts[field.name]:
                return "confirmed"
        return "checked" if self.texts[field.name] else "empty"

    def shown(self, field: Field) -> str:
        """Return the value as it ships. One that has no typed value shows its text."""
        shares = shares_of(self.values, field)
        value = self.values[field.name] if shares is None else shares
        if value is None:
            return SEPARATOR.join(as_list(self.texts[field.name]))
        values = value if isinstance(value, list) else [value]
        if field.is_typed:
            records = typed_values(Schema.model_construct(fields=(field,)), [{field.name: one} for one in values])
            values = [record[field.name] for record in records]
        return SEPARATOR.join(_NO_SHARE if one is None else field.value_type.show(one) for one in values)


@dataclass(frozen=True)
class Records:
    schema: Schema | None = None  # None until the pages are read
    rows: list[Row] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    in_use: frozenset[str] = frozenset()  # the ids of the fields that have a value, an answer or a doubt somewhere
    outlook: str = ""  # how what ships would differ from the rows

    @cached_property
    def kinds(self) -> Counter[object]:
        """Return how many doubts there are of each kind, the most useful first."""
        return Counter(doubt.kind for doubt in self.doubts)

    @cached_property
    def _positions(self) -> dict[object, int]:
        return {doubt.place: position for position, doubt in enumerate(self.doubts)}

    def doubt_at(self, page: int, row: int | None, name: str) -> int | None:
        """Return the position of the doubt about a value, or else about its row, its column or its page."""
        places = ((page, row, name), (page, row, None), (page, None, name), (page, None, None))
        return next((self._positions[place] for place in places if place in self._positions), None)

    def held_only_by(self, field: Field) -> list[Row]:
        """Return the rows that are in doubt for this field alone, and so would ship without it."""
        others = [doubt for doubt in self.doubts if doubt.problem.field != field.name]
        pages = {doubt.page for doubt in others if doubt.problem.row is None}
        held = in_doubt(self.rows, self.doubts)
        return [row for row in held if row.page not in pages and len(row.problems) == len(row.problems_of(field))]

    @property
    def fields(self) -> list[Field]:
        """Return the columns. A field that no page has gets none."""
        if self.schema is None:
            return []
        return [field for field in self.schema.fields if field.id in self.in_use]


def in_doubt(rows: list[Row], doubts: list[Doubt]) -> list[Row]:
    """Return the rows that have a doubt. One about a whole page is about each of its rows."""
    pages = {doubt.page for doubt in doubts if doubt.problem.row is None}
    return [row for row in rows if row.problems or row.page in pages]


def is_settled(problem: Problem, given: RecordAnswers | None, id: str | None) -> bool:
    """Return whether the given answers settle a problem. `id` is that of its field, if it has one."""
    if given is None or not yields_to_an_answer(problem):
        return False
    if id is None:
        return bool(given.values)
    return id in given.values and id not in given.in_bulk


def usefulness(problem: Problem) -> tuple[bool, bool, bool]:
    """Return a sort key: a question is answered once for the site, a rival takes one key, and any answer teaches."""
    return bool(problem.evidence.question), bool(problem.evidence.rivals), yields_to_an_answer(problem)


def most_useful_first(doubts: Iterable[Doubt]) -> list[Doubt]:
    """Return one doubt for each value. Large kinds come first, and the kinds take turns."""
    by_place: dict[object, Doubt] = {}
    for doubt in doubts:
        known = by_place.setdefault(doubt.place, doubt)
        if usefulness(doubt.problem) > usefulness(known.problem):
            by_place[doubt.place] = doubt
    kinds = defaultdict(list)
    for doubt in by_place.values():
        kinds[doubt.kind].append(doubt)
    ranked = sorted(kinds.values(), key=lambda kind: (usefulness(kind[0].problem), len(kind)), reverse=True)
    return list(filter(None, chain.from_iterable(zip_longest(*ranked))))
