"""The tables of store format 1, which every later format starts from."""

from __future__ import annotations

from sqlite3 import Connection

_TABLES = """
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    approved INTEGER,
    plan TEXT NOT NULL DEFAULT '{}',
    quarantine TEXT
);
CREATE TABLE versions (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    number INTEGER NOT NULL,
    rules TEXT NOT NULL,
    proposer TEXT NOT NULL,
    note TEXT NOT NULL,
    automatic INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    was_approved INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (source, number)
);
CREATE TABLE blobs (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, content BLOB NOT NULL);
CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    url TEXT,
    captured_at TEXT,
    content_type TEXT,
    path BLOB,
    saved INTEGER NOT NULL,
    seen INTEGER NOT NULL DEFAULT 0,
    UNIQUE (source, digest)
);
CREATE INDEX saved_pages ON pages (source) WHERE saved;
CREATE TABLE resources (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    address TEXT NOT NULL,
    media_type TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (page, address)
);
CREATE TABLE answers (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    source INTEGER NOT NULL,
    answers TEXT NOT NULL,
    confirmed_at TEXT NOT NULL
);
CREATE INDEX answers_by_age ON answers (source, confirmed_at);
CREATE TABLE drafts (page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE, answers TEXT NOT NULL);
CREATE TABLE readings (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    version INTEGER NOT NULL,
    reading TEXT NOT NULL,
    PRIMARY KEY (page, version)
);
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    state TEXT NOT NULL,
    process INTEGER NOT NULL,
    started_at TEXT NOT NULL,
    message TEXT NOT NULL DEFAULT ''
);
CREATE TABLE calls (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    made_at TEXT NOT NULL,
    purpose TEXT NOT NULL,
    prompt TEXT NOT NULL,
    reply TEXT NOT NULL,
    seconds REAL NOT NULL,
    tokens INTEGER NOT NULL,
    error TEXT
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    process INTEGER NOT NULL,
    started_at TEXT NOT NULL,
    summary TEXT,
    confirmed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE run_pages (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    origin TEXT NOT NULL,
    version INTEGER NOT NULL,
    held TEXT,
    repaired TEXT,
    UNIQUE (run, page, origin)
);
CREATE INDEX pages_of_runs ON run_pages (page);
CREATE INDEX held_pages ON run_pages (run) WHERE held IS NOT NULL;
CREATE TABLE accepted (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    oddity TEXT NOT NULL,
    PRIMARY KEY (source, oddity)
);
CREATE TABLE validators (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    source INTEGER NOT NULL,
    url TEXT NOT NULL,
    etag TEXT,
    modified TEXT,
    PRIMARY KEY (source, url)
);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


def create(db: Connection) -> None:
    for statement in _TABLES.split(";"):  # executescript would commit half-way
        db.execute(statement)
