"""From store format 2 to 3: the tables for collections and one-off edits, and for where a source's events are."""

from __future__ import annotations

from sqlite3 import Connection

_STATEMENTS = """
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    choices TEXT NOT NULL DEFAULT '{}',
    calendar TEXT
);
CREATE TABLE collected (
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    place INTEGER NOT NULL,
    PRIMARY KEY (collection, source)
);
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    edit TEXT NOT NULL
);
CREATE INDEX edits_of_sources ON edits (source);
CREATE TABLE cancellations (member INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE, kept TEXT NOT NULL);
ALTER TABLE sources ADD venue TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD has_store_zone INTEGER NOT NULL DEFAULT 0
"""


def add_collections(db: Connection) -> None:
    for statement in _STATEMENTS.split(";"):
        db.execute(statement)
