"""The files and database tables that are kept up to date, and how far each has got."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from workbench.store.database import Database, now


@dataclass(frozen=True)
class Subject:
    """Whose records a target takes: a source's, a collection's, or with neither those of all sources."""

    source: int | None = None
    collection: int | None = None


@dataclass(frozen=True)
class Target:
    id: int
    subject: Subject
    address: str  # a file's absolute path, or a database's URL without its password
    table: str | None  # None for a file
    passwords: str | None  # the name of the private file that has them
    revision: int  # every snapshot up to this revision has arrived
    mark: str  # of the records as they were when it was last up to date
    tried_at: datetime | None
    failure: str  # of that try

    def __str__(self) -> str:
        if self.table is None:
            return self.address
        return f"{self.address}, table {self.table}"


class Targets:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Target]:
        return self._select("TRUE")

    def of(self, subject: Subject) -> list[Target]:
        return self._select("source IS ? AND collection IS ?", subject.source, subject.collection)

    def shown_with(self, source: int) -> list[Target]:
        """Return a source's own targets, and those of the several sources of which it is the first."""
        condition = """source = ?1 OR source IS NULL AND ?1 = iif(collection IS NULL, (SELECT min(id) FROM sources),
            (SELECT source FROM collected WHERE collection = targets.collection ORDER BY place))"""
        return self._select(condition, source)

    def get(self, id: int) -> Target | None:
        return next(iter(self._select("id = ?", id)), None)

    def _select(self, condition: str, *values: object) -> list[Target]:
        sql = f"""SELECT id, source, collection, address, table_name, passwords, revision, mark, tried_at, failure
            FROM targets WHERE {condition} ORDER BY id"""
        targets = []
        for id, source, collection, address, table, passwords, *progress in self._db.rows(sql, *values):
            revision, mark, tried_at, failure = progress
            tried_at = tried_at and datetime.fromisoformat(tried_at)
            subject = Subject(source, collection)
            targets.append(Target(id, subject, address, table, passwords, revision, mark, tried_at, failure))
        return targets

    def add(self, subject: Subject, address: str, table: str | None) -> int:
        sql = "INSERT INTO targets (source, collection, address, table_name) VALUES (?, ?, ?, ?)"
        return self._db.run(sql, subject.source, subject.collection, address, table)

    def remove(self, id: int) -> None:
        self._db.run("DELETE FROM targets WHERE id = ?", id)

    def set_passwords(self, id: int, file: str) -> None:
        self._db.run("UPDATE targets SET passwords = ? WHERE id = ?", file, id)

    def reached(self, id: int, revision: int) -> None:
        self._db.run("UPDATE targets SET revision = ? WHERE id = ?", revision, id)

    def succeeded(self, id: int, mark: str) -> None:
        self._db.run("UPDATE targets SET mark = ?, tried_at = ?, failure = '' WHERE id = ?", mark, now(), id)

    def failed(self, id: int, failure: str) -> None:
        self._db.run("UPDATE targets SET tried_at = ?, failure = ? WHERE id = ?", now(), failure, id)

    def last_revision(self, sources: Iterable[int]) -> int:
        """Return the revision of these sources' snapshot that was written last."""
        sql = """SELECT revision FROM snapshots CROSS JOIN members ON members.id = member
            WHERE +source IN (SELECT value FROM json_each(?)) ORDER BY revision DESC LIMIT 1"""
        return int(self._db.value(sql, json.dumps(list(sources))) or 0)

    def store_token(self) -> str:
        """Return what tells this store from others that deliver to the same database."""
        self._db.run("INSERT OR IGNORE INTO settings VALUES ('token', ?)", secrets.token_hex(8))
        return str(self._db.value("SELECT value FROM settings WHERE name = 'token'"))
