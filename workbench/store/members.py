"""A source's members, and which snapshots each of them has."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import Field

from workbench.store.database import Database
from workbench.store.summaries import Stored

NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM snapshots)"
_MEMBER = "members.id, members.name, signs, gone_on"


class Signs(Stored):
    """What a member's pages are known by."""

    places: tuple[str, ...] = ()  # the addresses or file names at which its lists start
    names: dict[str, str] = Field(default_factory=dict)  # what its first page says about whose it is


@dataclass(frozen=True)
class Member:
    id: int
    name: str  # empty while it is the only one, which goes by its source's name
    signs: Signs
    gone_on: date | None = None  # the day on which the source stopped listing it


@dataclass(frozen=True)
class Filed:
    """Where a snapshot stands."""

    run: int
    member: Member
    day: date
    is_past: bool  # a later day had shipped before it came, so no later run is compared with it
    revision: int  # the store's count of written snapshots, when this one was last written


def _member(row: Any) -> Member:
    id, name, signs, gone_on = row
    return Member(id, name, Signs.model_validate_json(signs), gone_on and date.fromisoformat(gone_on))


class Members:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, source: int) -> list[Member]:
        """Return a source's members in the order in which they came, with those that are gone."""
        return list(map(_member, self._db.rows(f"SELECT {_MEMBER} FROM members WHERE source = ? ORDER BY id", source)))

    def add(self, source: int, name: str, signs: Signs) -> Member:
        sql = "INSERT INTO members (source, name, signs) VALUES (?, ?, ?)"
        return Member(self._db.run(sql, source, name, signs.model_dump_json()), name, signs)

    def update(self, member: Member) -> None:
        """Store a member as given. Under a new name, all its snapshots count as written anew."""
        if self._db.value("SELECT name FROM members WHERE id = ?", member.id) != member.name:
            revision = self._db.value(f"SELECT {NEXT_REVISION}")
            self._db.run("UPDATE snapshots SET revision = ? WHERE member = ?", revision, member.id)
        values = (member.name, member.signs.model_dump_json(), member.gone_on and member.gone_on.isoformat())
        self._db.run("UPDATE members SET name = ?, signs = ?, gone_on = ? WHERE id = ?", *values, member.id)

    def revise(self, member: int, first_run: int) -> None:
        """Count a member's snapshots from that run on as written anew, since their records have been edited."""
        revision = self._db.value(f"SELECT {NEXT_REVISION}")
        self._db.run("UPDATE snapshots SET revision = ? WHERE member = ? AND run >= ?", revision, member, first_run)

    def file(self, run: int, member: int, day: date, pages: Iterable[tuple[int, str]], is_past: bool = False) -> None:
        """Make these of a run's pages, each given with its origin, a member's snapshot."""
        with self._db.transaction():
            sql = "INSERT INTO snapshots (run, member, day, is_past) VALUES (?, ?, ?, ?)"
            snapshot = self._db.run(sql, run, member, day.isoformat(), is_past)
            for page, origin in pages:
                sql = "UPDATE run_pages SET snapshot = ? WHERE run = ? AND page = ? AND origin = ?"
                self._db.run(sql, snapshot, run, page, origin)

    def in_run(self, run: int) -> list[Filed]:
        """Return a run's snapshots, whether they shipped or not."""
        return self._filed("run = ? ORDER BY snapshots.id", run)

    def on_day(self, member: int, day: date) -> Filed | None:
        """Return the snapshot that stands for a member on a day: the last with records, of that day or else before."""
        condition = "member = ? AND has_records AND day <= ? ORDER BY day DESC, run DESC LIMIT 1"
        return next(iter(self._filed(condition, member, day.isoformat())), None)

    def standing(self, source: int, since: int = 0) -> list[Filed]:
        """Return the last snapshot with records of each member and day, if it was written after that revision."""
        condition = """revision > ? AND +source = ? AND has_records AND NOT EXISTS (
            SELECT 1 FROM snapshots later
            WHERE later.member = snapshots.member AND later.day = snapshots.day AND later.has_records
            AND later.run > snapshots.run
        )"""
        return sorted(self._filed(condition, since, source), key=lambda filed: (filed.day, filed.member.id))

    def _filed(self, condition: str, *values: object) -> list[Filed]:
        sql = f"""SELECT run, day, is_past, revision, {_MEMBER}
            FROM snapshots CROSS JOIN members ON members.id = member WHERE {condition}"""
        return [
            Filed(run, _member(member), date.fromisoformat(day), bool(is_past), revision)
            for run, day, is_past, revision, *member in self._db.rows(sql, *values)
        ]
