"""What rules read on a page, in the form that is stored and shipped."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, SkipValidation

from ..by_column import ByColumn, column_of
from ..checks.problems import Problem
from ..checks.rows import LeftOut
from ..collector import collector_paused
from ..documents.engines import Engine
from ..documents.page import Page
from ..rules.extraction import Result, parsed_for, trace
from ..rules.ruleset import Ruleset
from ..rules.schema import Schema
from ..rules.showings import shares_key
from ..rules.texts import Text


class Reading(BaseModel):
    """What one version of the rules read on one page. It uses that version's field names.

    It has one record a row. A field that expands does so as the records ship.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    texts: SkipValidation[Sequence[dict[str, Text]]]
    records: SkipValidation[Sequence[dict[str, Any]]]  # typed, as JSON holds them
    problems: list[Problem]
    variant: int = 0
    leans: bool = False  # a witness stood in for a read
    left_out: list[LeftOut] = []
    names: dict[str, str] = {}  # what the page says about whose it is


@dataclass(frozen=True)
class ReadPage:
    """A reading among those that are judged together."""

    page: int  # a number that tells it from the others
    origin: str  # the path or URL that it was read from
    name: str
    url: str | None
    reading: Reading
    held: list[Problem]  # the problems that nobody has accepted
    withheld: bool = field(default=False, kw_only=True)  # none of its rows ships: its snapshot is held as a whole
    captured_at: datetime | None = field(default=None, kw_only=True)

    @property
    def place(self) -> str:
        """What the page is known by from run to run."""
        return self.url or self.name


@collector_paused()
def reading_of(rules: Ruleset, page: Page, engine: Engine | None = None) -> Reading:
    document = parsed_for(rules, page, engine)
    traced = trace(rules, page, document)
    result = traced.result
    leans = traced.leans_on_witnesses(rules)
    del traced  # the records that are made next take the room of its cells
    document.release()
    return written(rules, result, leans)


def written(rules: Ruleset, result: Result, leans: bool) -> Reading:
    return Reading.model_construct(
        texts=result.texts,
        records=_written_records(rules.schema, result.records),
        problems=result.problems,
        variant=result.variant,
        leans=leans,
        left_out=result.left_out,
        names=result.names,
    )


def _written_records(schema: Schema, typed: Sequence[dict[str, Any]]) -> Sequence[dict[str, Any]]:
    columns = {field.name: list(map(field.value_type.write, column_of(typed, field.name))) for field in schema.fields}
    records: Sequence[dict[str, Any]] = ByColumn.of(len(typed), columns)
    if share_writers := list(_share_writers(schema)):
        records = list(records)
        for own, record in zip(records, typed, strict=True):
            own.update({key: write(record[key]) for key, write in share_writers if key in record})
    return records


def _share_writers(schema: Schema) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    for expanding in schema.fields:
        if expanding.expand:
            yield from ((shares_key(expanding, field), field.value_type.write) for field in schema.fields)
