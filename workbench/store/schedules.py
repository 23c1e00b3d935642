"""When each source runs by itself: on a schedule of its own, or else on that of all sources."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from workbench.store.database import Database

_SELECT = """SELECT id, cron, kept_until, created_at FROM sources
    JOIN versions ON versions.source = id AND number = 1 LEFT JOIN schedules ON schedules.source = id"""


@dataclass(frozen=True)
class Schedule:
    cron: str  # empty for never
    is_own: bool
    kept_until: datetime  # no earlier start is still owed


class Schedules:
    def __init__(self, db: Database) -> None:
        self._db = db

    def _setting(self, name: str) -> str:
        return self._db.value("SELECT value FROM settings WHERE name = ?", name) or ""

    def shared(self) -> str:
        """Return the schedule of every source that has none of its own."""
        return self._setting("schedule")

    def set_shared(self, cron: str, now: datetime) -> None:
        sql = "INSERT OR REPLACE INTO settings VALUES ('schedule', ?), ('schedule since', ?)"
        self._db.run(sql, cron, now.isoformat())

    def set_own(self, source: int, cron: str | None, now: datetime) -> None:
        """Give a source a schedule of its own, or with None let it follow the shared one."""
        self._db.run("INSERT OR REPLACE INTO schedules VALUES (?, ?, ?)", source, cron, now.isoformat())

    def keep(self, source: int, now: datetime) -> None:
        """Note that the source owes no start up to now."""
        sql = "INSERT INTO schedules VALUES (?1, NULL, ?2) ON CONFLICT DO UPDATE SET kept_until = ?2"
        self._db.run(sql, source, now.isoformat())

    def of(self, source: int) -> Schedule | None:
        """Return None for a source that has been deleted."""
        return self._select("WHERE id = ?", source).get(source)

    def approved(self) -> dict[int, Schedule]:
        """Return those of the sources that can run, by source."""
        return self._select("WHERE approved NOT NULL")

    def _select(self, where: str, *values: object) -> dict[int, Schedule]:
        shared, since = self.shared(), self._setting("schedule since")
        found = {}
        for source, cron, kept_until, created_at in self._db.rows(f"{_SELECT} {where}", *values):
            times = [kept_until] if cron is not None else [kept_until or created_at, since]
            latest = max(map(datetime.fromisoformat, filter(None, times)))
            found[source] = Schedule(shared if cron is None else cron, cron is not None, latest)
        return found

    def set_back(self, now: datetime) -> None:
        """Bring the times that lie after now back to now, as is needed when the clock has been set back."""
        with self._db.transaction():
            self.set_shared(self.shared(), now)
            for source, schedule in self._select("").items():
                if schedule.kept_until > now:
                    self.keep(source, now)
