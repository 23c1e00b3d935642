"""What the store keeps as JSON. Fields are named by their ids, so a rename changes nothing here."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from workbench.learning.examples import Anchor
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.texts import Text


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class RecordAnswers(Stored):
    values: dict[str, Text] = Field(default_factory=dict)  # a plain default would be deep-copied for every record
    anchors: dict[str, Anchor] = Field(default_factory=dict)
    row: Anchor | None = None
    in_bulk: frozenset[str] = frozenset()  # the fields whose values were approved with the rest, not given on purpose


class Answers(Stored):
    """One page's part of the answer key."""

    records: tuple[RecordAnswers, ...] = ()
    complete: bool = False
    complete_in_bulk: bool = False  # only an approval says that these are all the rows
    rejected: tuple[Anchor, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.complete or self.rejected or any(record.values or record.row for record in self.records))


class Quarantine(Stored):
    run: int
    version: int
    reasons: tuple[str, ...]
    page: int | None = None  # a page that failed, and the confirmed snapshot of it
    old_page: int | None = None
    proposal: Ruleset | None = None
    proposer: str | None = None
    reproduced: tuple[str, ...] = ()
    unproved: tuple[str, ...] = ()  # what a person must check in the proposal, each with the reason


class Pace(Stored):
    """How often a source changes. Each run that ships carries it on, so no older run need be read."""

    changed_at: datetime
    page_date: date | None = None
    intervals: tuple[timedelta, ...] = ()  # between its last changes
    stale: bool = False


class Summary(Stored):
    """A finished run. A held one shipped a part, a quarantined one nothing, and a failed one could not be written."""

    status: Literal["healthy", "healed", "held", "quarantined", "failed"]
    version: int
    pages: int = 0
    unchanged: int = 0  # pages that did not have to be extracted again
    records: int = 0
    held: int = 0
    repaired: int = 0
    left_out: int = 0  # rows that were found to be no records
    added: int = 0
    changed: int = 0
    gone: int = 0
    seconds: float = 0.0
    fill: dict[str, float] = {}  # by field name, the share of records with a value
    reasons: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()  # files and addresses that could not be read
    bad_files: int = 0  # how many of those are files
    stops: tuple[str, ...] = ()  # those of the errors that say why a list was not read to its end
    trail: dict[str, str | None] | None = None  # each page of a paged list that was fetched, and the one after it
    linked_pages: int = 0
    page_date: date | None = None
    pace: Pace | None = None

    @property
    def stale(self) -> bool:
        return self.pace is not None and self.pace.stale

    @property
    def succeeded(self) -> bool:
        return self.status in ("healthy", "healed", "held")

    @property
    def quarantined(self) -> bool:
        return self.status == "quarantined"


class Repair(Stored):
    """A model's attempt at a feed entry. `texts` is set only if the raw entry supports every value."""

    reply: str
    texts: dict[str, Text] | None = None
    record: dict[str, Any] | None = None
