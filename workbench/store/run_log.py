"""A source's finished runs, without what they read."""

from __future__ import annotations

import json
import os
import sys
from dataclasses import dataclass
from datetime import datetime

from workbench.store.database import Database, now
from workbench.store.sources import still_running
from workbench.store.summaries import Summary

_UNAPPROVED_REPAIRS = """SELECT number FROM versions WHERE source = ?1 AND automatic
    EXCEPT SELECT version FROM vouched WHERE source = ?1"""


@dataclass(frozen=True)
class Run:
    id: int
    started_at: datetime
    summary: Summary
    confirmed: bool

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


class RunLog:
    def __init__(self, db: Database) -> None:
        self._db = db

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

    def get(self, source: int, id: int) -> Run | None:
        return next(iter(self._select("id = ?3", source, 1, id)), None)

    def shipped(self, source: int, limit: int, before: int = sys.maxsize) -> list[Run]:
        """The newest that shipped records."""
        condition = "id < ?3 AND json_extract(summary, '$.status') NOT IN ('quarantined', 'failed')"
        return self._select(condition, source, limit, before)

    def with_records(self, source: int, limit: int, before: int = sys.maxsize) -> list[Run]:
        """The newest that shipped records, or would have if their output could have been written."""
        return self._select("id < ?3 AND json_extract(summary, '$.status') != 'quarantined'", source, limit, before)

    def baseline(self, source: int, limit: int) -> list[Run]:
        """Newest first."""
        return self._select(f"usual_under NOT NULL AND usual_under NOT IN ({_UNAPPROVED_REPAIRS})", source, limit)

    def _select(self, condition: str, source: int, limit: int, *values: int) -> list[Run]:
        sql = f"""SELECT id, started_at, summary, confirmed FROM runs
            WHERE source = ?1 AND summary NOT NULL AND {condition} ORDER BY id DESC LIMIT ?2"""
        runs = []
        for id, started_at, summary, confirmed in self._db.rows(sql, source, limit, *values):
            runs.append(
                Run(id, datetime.fromisoformat(started_at), Summary.model_validate_json(summary), bool(confirmed))
            )
        return runs
