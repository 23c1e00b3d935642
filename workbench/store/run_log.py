"""A source's finished runs, without what they read."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from datetime import datetime

from workbench.store.database import Database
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


class RunLog:
    def __init__(self, db: Database) -> None:
        self._db = db

    def awaits_approval(self, source: int, version: int) -> bool:
        return version in {number for (number,) in self._db.rows(_UNAPPROVED_REPAIRS, source)}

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
