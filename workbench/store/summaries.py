"""What is kept of a finished run. It holds no rules or records, so it is quick to import."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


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
    of_saved_pages: bool = False  # it was given no pages and fetched none, so it read what was last given
    page_date: date | None = None
    pace: Pace | None = None
    restates: int | None = None  # the run whose snapshot of the same day this one takes the place of
    news: tuple[str, ...] = ()  # sentences on restatements, new columns, and members that have come or gone

    @property
    def stale(self) -> bool:
        return self.pace is not None and self.pace.stale

    @property
    def succeeded(self) -> bool:
        return self.status in ("healthy", "healed", "held")

    @property
    def quarantined(self) -> bool:
        return self.status == "quarantined"
