"""Sources, their versions, and the log of their corrections."""

from __future__ import annotations

import getpass
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from workbench.runtime.errors import WorkbenchError
from workbench.store.database import Database, now

if TYPE_CHECKING:  # slow to import, and a list of sources needs none of them
    from workbench.correction.advisers import Call
    from workbench.runtime.rules.ruleset import Ruleset
    from workbench.store.models import Quarantine

_SELECT = (
    "SELECT id, name, (SELECT max(number) FROM versions WHERE source = id), approved, fetches, quarantine FROM sources"
)


@dataclass(frozen=True)
class Source:
    """A source as it was when read."""

    id: int
    name: str
    version: int
    approved: int | None
    fetches: bool  # the user's consent to fetch the route. No ruleset carries it, so no file or copy can give it.
    quarantine: Quarantine | None


@dataclass(frozen=True)
class Approver:
    analyst: str
    at: datetime


@dataclass(frozen=True)
class Version:
    number: int
    rules: Ruleset
    proposer: str
    note: str
    automatic: bool
    created_at: datetime
    was_approved: bool
    approval: Approver | None = None  # the first person who approved it, or what it shipped


def note_approval(db: Database, source: int, version: int) -> None:
    """Note that the store's analyst, or else the user of this account, has approved a version."""
    analyst = db.value("SELECT value FROM settings WHERE name = 'analyst'")
    with suppress(KeyError, OSError):  # the account may have no name
        analyst = analyst or getpass.getuser()
    db.run("INSERT OR IGNORE INTO approvals VALUES (?, ?, ?, ?)", source, version, analyst or "an unnamed user", now())


def still_running(process: int, started_at: str) -> bool:
    """A process that began after the job did only has the same number."""
    import psutil

    try:
        found = psutil.Process(process)
        return (
            found.status() != psutil.STATUS_ZOMBIE
            and found.create_time() <= datetime.fromisoformat(started_at).timestamp() + 2
        )
    except psutil.Error:
        return False


def _as_stored(rules: Ruleset) -> dict[str, Any]:
    """With its format, which would be left out as a default."""
    return {"format": rules.format} | rules.model_dump(mode="json", exclude_defaults=True)


@lru_cache(maxsize=64)  # a version never changes, and one run asks for it a dozen times
def _rules(text: str) -> Ruleset:
    from workbench.runtime.rules.ruleset import STORED, Ruleset

    return Ruleset.model_validate_json(text, context=STORED)


def _quarantine(text: str) -> Quarantine:
    from workbench.store.models import Quarantine

    return Quarantine.model_validate_json(text)


class Sources:
    def __init__(self, db: Database) -> None:
        self._db = db

    def _select(self, where: str, *values: object) -> list[Source]:
        sources = []
        for id, name, version, approved, fetches, held in self._db.rows(f"{_SELECT} {where}", *values):
            quarantine = held and _quarantine(held)
            sources.append(Source(id, name, version, approved, bool(fetches), quarantine))
        return sources

    def all(self) -> list[Source]:
        return self._select("ORDER BY name COLLATE NOCASE")

    def ids(self) -> list[int]:
        """In the order of `all`, without reading any quarantine's rules."""
        return [id for (id,) in self._db.rows("SELECT id FROM sources ORDER BY name COLLATE NOCASE")]

    def find(self, name: str) -> Source | None:
        if not name.isprintable():
            return None
        return next(iter(self._select("WHERE name = ?", name)), None)

    def named(self, name: str) -> Source:
        if source := self.find(name):
            return source
        names = ", ".join(source.name for source in self.all())
        if not names:
            raise WorkbenchError(f"There is no source called {name!r}. Add one first.")
        raise WorkbenchError(f"There is no source called {name!r}. The sources are {names}.")

    def get(self, id: int) -> Source:
        for source in self._select("WHERE id = ?", id):
            return source
        raise WorkbenchError("This source has been deleted.")

    def free_name(self, name: str, own: int | None = None) -> str:
        name = name.strip()
        if not name or len(name) > 200 or not name.isprintable():
            raise WorkbenchError("A source needs a name of 1 to 200 printable characters.")
        if (other := self.find(name)) and other.id != own:
            raise WorkbenchError(f"There is already a source called {name!r}. Choose another name.")
        if self._db.value("SELECT id FROM collections WHERE name = ?", name):
            raise WorkbenchError(f"There is already a collection called {name!r}. Choose another name.")
        return name

    def create(self, name: str, rules: Ruleset, proposer: str, note: str) -> Source:
        with self._db.transaction():
            id = self._db.run("INSERT INTO sources (name) VALUES (?)", self.free_name(name))
            self.add_version(id, None, rules, proposer, note)
            return self.get(id)

    def rename(self, id: int, name: str) -> None:
        with self._db.transaction():
            self._db.run("UPDATE sources SET name = ? WHERE id = ?", self.free_name(name, id), id)

    def delete(self, id: int) -> None:
        self._db.run("DELETE FROM sources WHERE id = ?", id)

    def check_current(self, id: int, base: int) -> None:
        """Work that was based on an outdated version is refused, never merged."""
        if (source := self.get(id)).version != base:
            raise WorkbenchError(
                f"{source.name} is now at version {source.version}, and this was based on version {base}. "
                "Nothing was changed. Look at the new version, then try again."
            )

    def add_version(
        self, id: int, base: int | None, rules: Ruleset, proposer: str, note: str, automatic: bool = False
    ) -> int:
        with self._db.transaction():
            if base is not None:
                self.check_current(id, base)
            number = (base or 0) + 1
            values = (id, number, json.dumps(_as_stored(rules)), proposer, note, automatic, now())
            self._db.run("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, 0)", *values)
            return number

    def rules(self, id: int, number: int) -> Ruleset:
        text = self._db.value("SELECT rules FROM versions WHERE source = ? AND number = ?", id, number)
        if text is None:
            raise WorkbenchError(f"{self.get(id).name} has no version {number}.")
        return _rules(text)

    def versions(self, id: int) -> list[Version]:
        """Newest first."""
        sql = """SELECT number, rules, proposer, note, automatic, created_at, was_approved FROM versions
            WHERE source = ? ORDER BY number DESC"""
        approvers = {}
        for number, analyst, at in self._db.rows(
            "SELECT version, analyst, approved_at FROM approvals WHERE source = ?", id
        ):
            approvers[number] = Approver(analyst, datetime.fromisoformat(at))
        versions = []
        for number, text, proposer, note, automatic, at, was_approved in self._db.rows(sql, id):
            rules = _rules(text)
            created_at = datetime.fromisoformat(at)
            facts = (proposer, note, bool(automatic), created_at, bool(was_approved))
            versions.append(Version(number, rules, *facts, approvers.get(number)))
        return versions

    def approve(self, id: int, number: int | None) -> None:
        """With None, no version runs."""
        self._db.run("UPDATE sources SET approved = ? WHERE id = ?", number, id)
        self._db.run("UPDATE versions SET was_approved = 1 WHERE source = ? AND number = ?", id, number)
        if number and self._db.value("SELECT NOT automatic FROM versions WHERE source = ? AND number = ?", id, number):
            note_approval(self._db, id, number)

    def allow_fetching(self, id: int, allowed: bool) -> None:
        self._db.run("UPDATE sources SET fetches = ? WHERE id = ?", allowed, id)

    def venue(self, id: int) -> str:
        """Return the name of the place at which its events are, where its pages name none."""
        return str(self._db.value("SELECT venue FROM sources WHERE id = ?", id) or "")

    def set_venue(self, id: int, venue: str) -> None:
        self._db.run("UPDATE sources SET venue = ? WHERE id = ?", venue, id)

    def has_store_zone(self, id: int) -> bool:
        """Return whether the zone in its rules is the store's, and so changes with that."""
        return bool(self._db.value("SELECT has_store_zone FROM sources WHERE id = ?", id))

    def set_has_store_zone(self, id: int, has_it: bool) -> None:
        self._db.run("UPDATE sources SET has_store_zone = ? WHERE id = ?", has_it, id)

    def tags(self) -> dict[int, list[str]]:
        """By source."""
        tags: dict[int, list[str]] = {}
        for id, tag in self._db.rows("SELECT source, tag FROM tags ORDER BY tag COLLATE NOCASE"):
            tags.setdefault(id, []).append(tag)
        return tags

    def set_tags(self, id: int, tags: Iterable[str]) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM tags WHERE source = ?", self.get(id).id)
            for tag in tags:
                self._db.run("INSERT OR IGNORE INTO tags VALUES (?, ?)", id, tag)

    def logins(self, id: int) -> dict[str, str]:
        """By address, the "name:password" that was given with it."""
        return dict(self._db.rows("SELECT url, login FROM logins WHERE source = ?", id))

    def set_logins(self, id: int, logins: Mapping[str, str]) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM logins WHERE source = ?", id)
            for url, login in logins.items():
                self._db.run("INSERT INTO logins VALUES (?, ?, ?)", id, url, login)

    def set_quarantine(self, id: int, quarantine: Quarantine | None) -> None:
        text = None
        if quarantine:
            data = quarantine.model_dump(mode="json", exclude_defaults=True)
            if quarantine.proposal:
                data["proposal"] = _as_stored(quarantine.proposal)
            text = json.dumps(data)
        self._db.run("UPDATE sources SET quarantine = ? WHERE id = ?", text, id)

    def begin_correction(self, id: int) -> int:
        sql = "INSERT INTO corrections (source, state, process, started_at) VALUES (?, 'correcting', ?, ?)"
        return self._db.run(sql, id, os.getpid(), now())

    def end_correction(self, correction: int, state: str, message: str = "") -> None:
        self._db.run("UPDATE corrections SET state = ?, message = ? WHERE id = ?", state, message, correction)

    def dismiss_failures(self, id: int) -> None:
        self._db.run("UPDATE corrections SET state = 'dismissed' WHERE source = ? AND state = 'failed'", id)

    def last_correction(self, id: int) -> tuple[str, str]:
        """Its state and message. One whose process is gone was interrupted."""
        sql = "SELECT state, message, process, started_at FROM corrections WHERE source = ? ORDER BY id DESC LIMIT 1"
        for state, message, process, started_at in self._db.rows(sql, id):
            if state == "correcting" and not still_running(process, started_at):
                return "interrupted", message
            return state, message
        return "", ""

    def log_calls(self, id: int, calls: Iterable[Call]) -> None:
        for c in calls:
            values = (id, now(), c.purpose, c.prompt, c.reply, c.seconds, c.tokens, c.error)
            self._db.run("INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *values)

    def tokens(self, id: int) -> int:
        return int(self._db.value("SELECT total(tokens) FROM calls WHERE source = ?", id))
