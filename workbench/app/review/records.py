"""The records of all saved pages as one table, each value with what is known about it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from workbench.app.problems import yields_to_an_answer
from workbench.app.review.cells import State
from workbench.app.review.doubts import Doubt
from workbench.app.review.value_changes import ValueChange
from workbench.runtime.checks.problems import Problem
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.showings import shares_of
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.shipping.typed import typed_values
from workbench.store.models import RecordAnswers

SEPARATOR = " · "  # between the values of a list
_NO_SHARE = "–"  # for a showing that lacks what another of its row has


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
        """The value as it ships. One that has no typed value shows its text."""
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
        """How many doubts there are of each kind, the most useful first."""
        return Counter(doubt.kind for doubt in self.doubts)

    @cached_property
    def _positions(self) -> dict[object, int]:
        return {doubt.place: position for position, doubt in enumerate(self.doubts)}

    def doubt_at(self, page: int, row: int | None, name: str) -> int | None:
        """The position of the doubt about a value, or else about its row, its column or its page."""
        places = ((page, row, name), (page, row, None), (page, None, name), (page, None, None))
        return next((self._positions[place] for place in places if place in self._positions), None)

    @property
    def fields(self) -> list[Field]:
        """The columns. A field that no page has gets none."""
        if self.schema is None:
            return []
        return [field for field in self.schema.fields if field.id in self.in_use]


def in_doubt(rows: list[Row], doubts: list[Doubt]) -> list[Row]:
    """A doubt about a whole page is one about each of its rows."""
    pages = {doubt.page for doubt in doubts if doubt.problem.row is None}
    return [row for row in rows if row.problems or row.page in pages]


def is_settled(problem: Problem, given: RecordAnswers | None, id: str | None) -> bool:
    """`id` is that of the problem's field, if it has one."""
    if given is None or not yields_to_an_answer(problem):
        return False
    if id is None:
        return bool(given.values)
    return id in given.values and id not in given.in_bulk
