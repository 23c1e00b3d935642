"""From store format 2 to 3: each source gets its one member, and each of its runs that member's snapshot."""

from __future__ import annotations

from sqlite3 import Connection

# A date that all of a programme's rows share is the day of its events, and not the day that the page is as of.
_STATEMENTS = """
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    name TEXT NOT NULL,
    signs TEXT NOT NULL DEFAULT '{}',
    gone_on TEXT,
    UNIQUE (source, name)
);
CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    day TEXT NOT NULL,
    is_past INTEGER NOT NULL DEFAULT 0,
    summary TEXT,
    has_records INTEGER NOT NULL DEFAULT 0,
    confirmed INTEGER NOT NULL DEFAULT 0,
    usual_under INTEGER,
    revision INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX snapshots_of_members ON snapshots (member, run);
CREATE INDEX snapshots_of_runs ON snapshots (run);
CREATE INDEX snapshots_of_days ON snapshots (member, day, run) WHERE has_records;
CREATE INDEX snapshots_by_revision ON snapshots (revision);
ALTER TABLE runs ADD is_backfill INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run_pages ADD snapshot INTEGER;
CREATE INDEX pages_of_snapshots ON run_pages (snapshot, run) WHERE snapshot NOT NULL;
ALTER TABLE pages ADD member INTEGER REFERENCES members ON DELETE SET NULL;
CREATE INDEX pages_of_members ON pages (member) WHERE member NOT NULL;
DROP INDEX saved_pages;
CREATE INDEX saved_pages ON pages (source, member) WHERE saved;
INSERT INTO members (id, source, name) SELECT DISTINCT source, source, '' FROM runs WHERE summary NOT NULL;
INSERT INTO snapshots (id, run, member, day, summary, has_records, confirmed, usual_under, revision)
    SELECT id, id, source,
        min(coalesce(json_extract(summary, '$.page_date'), '9999'), date(started_at, 'localtime')),
        summary, json_extract(summary, '$.status') != 'quarantined', confirmed, usual_under, id
    FROM runs WHERE summary NOT NULL;
UPDATE run_pages SET snapshot = run
    WHERE run IN (SELECT id FROM snapshots) AND page IN (SELECT id FROM pages WHERE NOT linked)
"""


def add_members(db: Connection) -> None:
    for statement in _STATEMENTS.split(";"):
        db.execute(statement)
