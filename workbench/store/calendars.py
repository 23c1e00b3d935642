"""The events that each source last wrote to a calendar, from which the next one takes its UIDs."""

from __future__ import annotations

from datetime import date
from typing import Any

from pydantic import Field

from workbench.store.database import Database
from workbench.store.models import Stored


class WrittenEvent(Stored):
    uid: str
    sequence: int  # counts its changes: a calendar program takes a new copy only if this has grown
    values: dict[str, Any]
    place: str
    own: dict[str, Any] = Field(default_factory=dict)  # the page's values, where one-off edits have replaced them


class AbsentEvent(Stored):
    """An event that has left the calendar, and may come back."""

    event: WrittenEvent
    version: int  # of the rules that read its values
    since: date


class WrittenCalendar(Stored):
    run: int
    version: int
    events: tuple[WrittenEvent, ...] = ()
    absent: tuple[AbsentEvent, ...] = ()


class Calendars:
    def __init__(self, db: Database) -> None:
        self._db = db

    def last(self, source: int) -> WrittenCalendar | None:
        text = self._db.value("SELECT written FROM calendars WHERE source = ?", source)
        if text is None:
            return None
        return WrittenCalendar.model_validate_json(text)

    def put(self, source: int, written: WrittenCalendar) -> None:
        self._db.run("INSERT OR REPLACE INTO calendars VALUES (?, ?)", source, written.model_dump_json())
