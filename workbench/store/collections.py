"""Collections: which sources each has, what its user has chosen and answered, and what it has to remember."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import Field

from workbench.runtime.errors import WorkbenchError
from workbench.store.database import Database
from workbench.store.summaries import Stored


class Answer(Stored):
    """Whether two listings are one event."""

    is_same: bool
    doubts: tuple[tuple[str, str, str, str], ...]
    question: str  # as it was put
    listings: tuple[str, str]

    @property
    def sentence(self) -> str:
        return f"{self.question} {'; '.join(self.listings)}."


class Choices(Stored):
    counted: tuple[str, ...] | None = None  # the fields whose changes are told; None stands for the usual ones
    left_out: tuple[tuple[str, str], ...] = ()  # each a field and a value
    answers: dict[str, Answer] = Field(default_factory=dict)  # by the question's id


class CalendarEntry(Stored):
    """An event as the collection's calendar last had it."""

    uid: str
    sequence: int
    digest: str
    day: date


class CollectionCalendar(Stored):
    run: int = 0  # the newest that it had
    entries: dict[str, CalendarEntry] = Field(default_factory=dict)  # by each name that an event is known by


class Cancellation(Stored):
    values: dict[str, Any]
    place: str
    version: int
    run: int  # the newest that listed it


class Cancellations(Stored):
    """The coming events that a member has called off, including those that it has since taken off its page."""

    run: int = 0  # the newest that was looked at
    events: tuple[Cancellation, ...] = ()


@dataclass(frozen=True)
class Collection:
    id: int
    name: str
    sources: tuple[int, ...]  # the one that wins comes first
    choices: Choices


class Collections:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Collection]:
        return self._select("ORDER BY name COLLATE NOCASE")

    def find(self, name: str) -> Collection | None:
        return next(iter(self._select("WHERE name = ?", name)), None) if name.isprintable() else None

    def get(self, id: int) -> Collection:
        for collection in self._select("WHERE id = ?", id):
            return collection
        raise WorkbenchError("This collection has been deleted.")

    def having(self, source: int) -> list[Collection]:
        return self._select("WHERE id IN (SELECT collection FROM collected WHERE source = ?) ORDER BY id", source)

    def _select(self, where: str, *values: object) -> list[Collection]:
        collections = []
        for id, name, choices in self._db.rows(f"SELECT id, name, choices FROM collections {where}", *values):
            sources = self._db.rows("SELECT source FROM collected WHERE collection = ? ORDER BY place", id)
            ids = tuple(source for (source,) in sources)
            collections.append(Collection(id, name, ids, Choices.model_validate_json(choices)))
        return collections

    def create(self, name: str) -> int:
        return self._db.run("INSERT INTO collections (name) VALUES (?)", name)

    def set_sources(self, id: int, sources: list[int]) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM collected WHERE collection = ?", id)
            for place, source in enumerate(sources):
                self._db.run("INSERT INTO collected VALUES (?, ?, ?)", id, source, place)

    def set_choices(self, id: int, choices: Choices) -> None:
        self._db.run("UPDATE collections SET choices = ? WHERE id = ?", choices.model_dump_json(), id)

    def delete(self, id: int) -> None:
        self._db.run("DELETE FROM collections WHERE id = ?", id)

    def calendar(self, id: int) -> CollectionCalendar:
        text = self._db.value("SELECT calendar FROM collections WHERE id = ?", id)
        return CollectionCalendar.model_validate_json(text or "{}")

    def set_calendar(self, id: int, calendar: CollectionCalendar) -> None:
        self._db.run("UPDATE collections SET calendar = ? WHERE id = ?", calendar.model_dump_json(), id)

    def cancellations(self, member: int) -> Cancellations:
        text = self._db.value("SELECT kept FROM cancellations WHERE member = ?", member)
        return Cancellations.model_validate_json(text or "{}")

    def set_cancellations(self, member: int, kept: Cancellations) -> None:
        self._db.run("INSERT OR REPLACE INTO cancellations VALUES (?, ?)", member, kept.model_dump_json())

    def runs(self, id: int, limit: int) -> list[tuple[int, int, str]]:
        """Return the run, member and start time of its sources' newest snapshots with records, newest first."""
        sql = """SELECT run, member, started_at FROM snapshots JOIN runs ON runs.id = run
            WHERE has_records AND NOT is_past AND source IN (SELECT source FROM collected WHERE collection = ?)
            ORDER BY run DESC LIMIT ?"""
        return self._db.rows(sql, id, limit)
