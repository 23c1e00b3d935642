"""A source's members, and which snapshots each of them has."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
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
    index: str = ""  # the source's address that links to it, if one does
    link: str = ""  # the words of that link
    currency: str = ""  # of most of its amounts, which tells its market


@dataclass(frozen=True)
class Member:
    id: int
    name: str  # empty while it is the only one, which goes by its source's name
    signs: Signs
    gone_on: date | None = None  # the day on which the source stopped listing it


@dataclass(frozen=True)
class Filed:
    """Where a snapshot stands."""

    id: int
    run: int
    member: Member
    day: date
    is_past: bool  # a later day had shipped before it came, so no later run is compared with it
    revision: int  # the store's count of written snapshots, when this one was last written


def owned_by(member: Member | None) -> str:
    """Return what holds for a member's rows of `pages`."""
    return f"pages.member = {member.id}" if member and member.name else "TRUE"


def _member(row: Any) -> Member:
    id, name, signs, gone_on = row
    return Member(id, name, Signs.model_validate_json(signs), gone_on and date.fromisoformat(gone_on))


@dataclass(frozen=True)
class Arrival:
    """When a member's day first shipped."""

    day: date
    at: datetime
    is_stated: bool  # the page says which day it is of
    was_awaited: bool  # it came as the newest day, and was not filed afterwards


class Members:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, source: int) -> list[Member]:
        """Return a source's members in the order in which they came, with those that are gone."""
        return list(map(_member, self._db.rows(f"SELECT {_MEMBER} FROM members WHERE source = ? ORDER BY id", source)))

    def get(self, id: int) -> Member:
        [row] = self._db.rows(f"SELECT {_MEMBER} FROM members WHERE id = ?", id)
        return _member(row)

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

    def claim(self, member: Member, pages: Iterable[int]) -> None:
        """Note whose these pages are, unless that is known. A member without a name has all of its source's."""
        for page in pages if member.name else ():
            self._db.run("UPDATE pages SET member = ? WHERE id = ? AND member IS NULL", member.id, page)

    def names_by_page(self, source: int) -> dict[int, str]:
        sql = "SELECT pages.id, members.name FROM members JOIN pages ON member = members.id WHERE members.source = ?"
        return dict(self._db.rows(sql, source))

    def last_id(self) -> int:
        return int(self._db.value("SELECT coalesce(max(id), 0) FROM members"))

    def drop_unused(self, source: int, after: int) -> None:
        """Delete the members after that id which only a run that never finished knew of."""
        sql = """DELETE FROM members WHERE source = ? AND id > ?
            AND NOT EXISTS (SELECT 1 FROM snapshots WHERE member = members.id)
            AND NOT EXISTS (SELECT 1 FROM pages WHERE member = members.id AND saved)"""
        self._db.run(sql, source, after)

    def file(
        self, run: int, member: Member, day: date, pages: Sequence[tuple[int, str]], is_past: bool = False
    ) -> Filed:
        """Make these of a run's pages, each given with its origin, a member's snapshot."""
        with self._db.transaction():
            sql = "INSERT INTO snapshots (run, member, day, is_past) VALUES (?, ?, ?, ?)"
            snapshot = self._db.run(sql, run, member.id, day.isoformat(), is_past)
            for page, origin in pages:
                sql = "UPDATE run_pages SET snapshot = ? WHERE run = ? AND page = ? AND origin = ?"
                self._db.run(sql, snapshot, run, page, origin)
            self.claim(member, (page for page, _ in pages))
        return Filed(snapshot, run, member, day, is_past, 0)

    def refile(self, filed: Filed) -> None:
        """Store a snapshot's day, and whether it is past, as given."""
        sql = "UPDATE snapshots SET day = ?, is_past = ? WHERE id = ?"
        self._db.run(sql, filed.day.isoformat(), filed.is_past, filed.id)

    def split_off(self, whole: Filed, member: Member, day: date, pages: Sequence[tuple[int, str]]) -> Filed:
        """Make some of a snapshot's pages another member's snapshot, which counts for as much as that did."""
        part = self.file(whole.run, member, day, pages, whole.is_past)
        sql = """UPDATE snapshots SET (confirmed, usual_under) =
            (SELECT confirmed, usual_under FROM snapshots WHERE id = ?) WHERE id = ?"""
        self._db.run(sql, whole.id, part.id)
        return part

    def unfile(self, filed: Filed) -> None:
        self._db.run("DELETE FROM snapshots WHERE id = ?", filed.id)

    def of_member(self, member: Member) -> list[Filed]:
        """Return all of a member's finished snapshots, newest run first."""
        return self._filed("member = ? AND summary NOT NULL ORDER BY run DESC, snapshots.id DESC", member.id)

    def with_records(self, member: Member, limit: int) -> list[Filed]:
        """Return a member's snapshots with records, newest day first, and of one day the last first."""
        condition = "member = ? AND has_records ORDER BY day DESC, run DESC, snapshots.id DESC LIMIT ?"
        return self._filed(condition, member.id, limit)

    def count(self, source: int) -> int:
        return int(self._db.value("SELECT count(*) FROM members WHERE source = ? AND gone_on IS NULL", source))

    def past_days(self, member: Member, limit: int) -> list[Filed]:
        """Return a member's snapshots with records that were filed behind a later day, newest first."""
        condition = "member = ? AND has_records AND is_past ORDER BY day DESC, run DESC, snapshots.id DESC LIMIT ?"
        return list({filed.day: filed for filed in reversed(self._filed(condition, member.id, limit))}.values())[::-1]

    def arrivals(self, member: Member, limit: int) -> list[Arrival]:
        """Return a member's newest days, newest first."""
        sql = """SELECT day, min(started_at), max(day IS json_extract(s.summary, '$.page_date')), NOT min(is_past)
            FROM snapshots AS s INDEXED BY snapshots_of_days
            CROSS JOIN runs ON runs.id = run WHERE member = ? AND has_records GROUP BY day ORDER BY day DESC LIMIT ?"""
        rows = self._db.rows(sql, member.id, limit)
        return [Arrival(date.fromisoformat(day), datetime.fromisoformat(at), *map(bool, how)) for day, at, *how in rows]

    def in_run(self, run: int) -> list[Filed]:
        """Return a run's snapshots, whether they shipped or not."""
        return self._filed("run = ? ORDER BY snapshots.id", run)

    def on_day(self, member: int, day: date) -> Filed | None:
        """Return the snapshot that stands for a member on a day: the last with records, of that day or else before."""
        condition = "member = ? AND has_records AND day <= ? ORDER BY day DESC, run DESC, snapshots.id DESC LIMIT 1"
        return next(iter(self._filed(condition, member, day.isoformat())), None)

    def before(self, filed: Filed) -> Filed | None:
        """Return the last snapshot with records that its member had for its day before this one."""
        condition = """member = ? AND has_records AND day = ? AND (run, snapshots.id) < (?, ?)
            ORDER BY run DESC, snapshots.id DESC LIMIT 1"""
        return next(iter(self._filed(condition, filed.member.id, filed.day.isoformat(), filed.run, filed.id)), None)

    def standing(self, source: int, since: int = 0) -> list[Filed]:
        """Return the last snapshot with records of each member and day, if it was written after that revision."""
        condition = """revision > ? AND +source = ? AND has_records AND NOT EXISTS (
            SELECT 1 FROM snapshots later
            WHERE later.member = snapshots.member AND later.day = snapshots.day AND later.has_records
            AND (later.run, later.id) > (snapshots.run, snapshots.id)
        )"""
        return sorted(self._filed(condition, since, source), key=lambda filed: (filed.day, filed.member.id))

    def _filed(self, condition: str, *values: object) -> list[Filed]:
        sql = f"""SELECT snapshots.id, run, day, is_past, revision, {_MEMBER}
            FROM snapshots CROSS JOIN members ON members.id = member WHERE {condition}"""
        return [
            Filed(id, run, _member(member), date.fromisoformat(day), bool(is_past), revision)
            for id, run, day, is_past, revision, *member in self._db.rows(sql, *values)
        ]
