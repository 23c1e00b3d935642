"""Format 3 gives each source a schedule and targets, and notes who approved each version."""

from __future__ import annotations

import json
from datetime import datetime, time
from sqlite3 import Connection

_TABLES = """
CREATE TABLE schedules (
    source INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    cron TEXT,
    kept_until TEXT NOT NULL
);
CREATE TABLE targets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER REFERENCES sources ON DELETE CASCADE,
    collection INTEGER REFERENCES collections ON DELETE CASCADE,
    address TEXT NOT NULL,
    table_name TEXT,
    passwords TEXT,
    revision INTEGER NOT NULL DEFAULT 0,
    mark TEXT NOT NULL DEFAULT '',
    tried_at TEXT,
    failure TEXT NOT NULL DEFAULT ''
);
CREATE INDEX targets_of_sources ON targets (source);
CREATE TABLE approvals (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    version INTEGER NOT NULL,
    analyst TEXT NOT NULL,
    approved_at TEXT NOT NULL,
    PRIMARY KEY (source, version)
)
"""
_DAY = 24 * 60


def add_delivery(db: Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
    for (text,) in db.execute("DELETE FROM settings WHERE name = 'schedule' RETURNING value").fetchall():
        _carry_over(db, text)


def _carry_over(db: Connection, text: str) -> None:
    """Make the window's timetable the schedule of all sources, and its file their target."""
    old = json.loads(text)
    if not old.get("minutes"):
        return
    at = time.fromisoformat(old["at"])
    starts = range((at.hour * 60 + at.minute) % old["minutes"], _DAY, old["minutes"])
    minutes = ",".join(map(str, sorted({start % 60 for start in starts})))
    hours = "*" if old["minutes"] <= 60 else ",".join(str(start // 60) for start in starts)
    since = datetime.fromisoformat(old["kept_until"]).isoformat()
    settings = [("schedule", f"{minutes} {hours} * * *"), ("schedule since", since)]
    db.executemany("INSERT INTO settings VALUES (?, ?)", settings)
    if old.get("file"):
        db.execute("INSERT INTO targets (address) VALUES (?)", [old["file"]])
