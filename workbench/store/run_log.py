"""The finished runs of a source, or of one of its members, without what they read."""

from __future__ import annotations

import json
import os
import sys
from dataclasses import dataclass
from datetime import date, datetime

from workbench.store.database import Database, now
from workbench.store.members import Filed, Member
from workbench.store.sources import still_running
from workbench.store.summaries import Summary

_UNAPPROVED_REPAIRS = """SELECT number FROM versions WHERE source = ?1 AND automatic
    EXCEPT SELECT version FROM vouched WHERE source = ?1"""


@dataclass(frozen=True)
class Run:
    """A whole run, or one snapshot of it, which has a summary of its own."""

    id: int
    started_at: datetime
    summary: Summary
    confirmed: bool
    day: date | None = None  # of the snapshot
    revision: int = 0  # likewise
    past: Filed | None = None  # where it stands, if it is an earlier day, of which one run may have several

    @property
    def when(self) -> str:
        """What a person knows it by. Its id counts the runs of all sources."""
        return f"{self.started_at.astimezone():%Y-%m-%d %H:%M}"

    def figures(self) -> dict[str, object]:
        return self.summary.model_dump(mode="json", exclude={"pace", "trail"}) | {"stale": self.summary.stale}

    def facts(self) -> dict[str, object]:
        started_at = self.started_at.isoformat()
        return {"id": self.id, "started_at": started_at, "confirmed": self.confirmed, **self.figures()}


def _writing(source: int) -> str:
    return f"writing {source}"


@dataclass(frozen=True)
class Scope:
    """One member's snapshots, each of which followed the last. `pinned` stands for its run, even if it is past."""

    member: Member
    pinned: Filed | None = None

    @property
    def condition(self) -> str:
        """Return what holds for those rows of `snapshots AS s`. A run has one of them at most."""
        which = "NOT is_past"
        if self.pinned:
            which = f"iif(s.run = {self.pinned.run}, s.id = {self.pinned.id}, {which})"
        return f"s.member = {self.member.id} AND {which}"


class RunLog:
    """With a scope, each run is only that member's part of it."""

    def __init__(self, db: Database, scope: Scope | None = None) -> None:
        self._db = db
        self._scope = scope

    def awaits_approval(self, source: int, version: int) -> bool:
        return version in {number for (number,) in self._db.rows(_UNAPPROVED_REPAIRS, source)}

    def killed_at(self, source: int) -> datetime | None:
        """Return when the newest run began whose program ended before it did, unless another has finished since."""
        sql = """SELECT process, started_at FROM runs INDEXED BY staged_runs WHERE source = ?1 AND summary IS NULL
            AND id > (SELECT coalesce(max(id), 0) FROM runs WHERE source = ?1 AND summary NOT NULL) ORDER BY id DESC"""
        for process, started_at in self._db.rows(sql, source):
            if not still_running(process, started_at):
                return datetime.fromisoformat(started_at)
        if noted := self._db.value("SELECT value FROM settings WHERE name = ?", _writing(source)):
            run, process, began_at = json.loads(noted)
            for last in self.history(source, 1):
                if last.id == run and not still_running(process, began_at):
                    return last.started_at
        return None

    def begin_output(self, source: int, run: int) -> None:
        """Note that this program is writing a finished run's output, so that a kill meanwhile shows too."""
        noted = json.dumps([run, os.getpid(), now()])
        self._db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", _writing(source), noted)

    def end_output(self, source: int) -> None:
        self._db.run("DELETE FROM settings WHERE name = ?", _writing(source))

    def history(self, source: int, limit: int = -1) -> list[Run]:
        """Newest first."""
        return self._select("TRUE", source, limit)

    def with_backfills(self, source: int, limit: int) -> list[Run]:
        """Return the history together with the runs that filed earlier days."""
        return self._select("TRUE", source, limit, backfills=True)

    def get(self, source: int, id: int) -> Run | None:
        return next(iter(self._select("id = ?3", source, 1, id, backfills=True)), None)

    def shipped(self, source: int, limit: int, before: int = sys.maxsize) -> list[Run]:
        """The newest that shipped records."""
        condition = "id < ?3 AND json_extract(summary, '$.status') NOT IN ('quarantined', 'failed')"
        return self._select(condition, source, limit, before)

    def with_records(self, source: int, limit: int, before: int = sys.maxsize, after: int = 0) -> list[Run]:
        """The newest that shipped records, or would have if their output could have been written."""
        condition = "id < ?3 AND id > ?4 AND json_extract(summary, '$.status') != 'quarantined'"
        return self._select(condition, source, limit, before, after)

    def baseline(self, source: int, limit: int) -> list[Run]:
        """Newest first."""
        return self._select(f"usual_under NOT NULL AND usual_under NOT IN ({_UNAPPROVED_REPAIRS})", source, limit)

    def _select(self, condition: str, source: int, limit: int, *values: int, backfills: bool = False) -> list[Run]:
        runs = f"(SELECT *, NULL AS day, 0 AS revision FROM runs WHERE {backfills} OR NOT is_backfill)"
        if self._scope:
            runs = f"""(SELECT run AS id, source, started_at, s.summary, s.confirmed, s.usual_under, day, revision
                FROM snapshots s CROSS JOIN runs ON runs.id = run WHERE {self._scope.condition})"""
        sql = f"""SELECT id, started_at, summary, confirmed, day, revision FROM {runs}
            WHERE source = ?1 AND summary NOT NULL AND {condition} ORDER BY id DESC LIMIT ?2"""
        found = []
        pinned = self._scope.pinned if self._scope else None
        for id, at, text, confirmed, day, revision in self._db.rows(sql, source, limit, *values):
            summary = Summary.model_validate_json(text)
            day = day and date.fromisoformat(day)
            past = pinned if pinned and pinned.is_past and pinned.run == id else None
            found.append(Run(id, datetime.fromisoformat(at), summary, bool(confirmed), day, revision, past))
        return found
