"""From store format 2 to 3: readings and answers are packed, contents may have a base, and pages an original."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from sqlite3 import Connection

from workbench.store.column_lines import ROWS_OF_READING, Json, answers_by_column, written_by_column
from workbench.store.packing import pack

_TABLES = """
CREATE TABLE bases (id INTEGER PRIMARY KEY, content BLOB NOT NULL);
ALTER TABLE blobs ADD base INTEGER REFERENCES bases;
ALTER TABLE readings ADD base INTEGER REFERENCES bases;
ALTER TABLE pages ADD original TEXT;
CREATE INDEX blobs_on_bases ON blobs (base) WHERE base NOT NULL;
CREATE INDEX readings_on_bases ON readings (base) WHERE base NOT NULL;
CREATE INDEX pages_by_name ON pages (source, name);
CREATE INDEX pages_by_digest ON pages (digest);
CREATE INDEX pages_by_original ON pages (original)
"""


def _reading_by_column(reading: Json) -> bytes:
    rows = {name: reading.pop(name) for name in ROWS_OF_READING}
    return written_by_column(reading, rows)


_PACKED = {
    "readings.reading": _reading_by_column,
    "run_pages.merged": _reading_by_column,
    "answers.answers": answers_by_column,
}


def pack_readings(db: Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
    for name, lines_of in _PACKED.items():
        table, column = name.split(".")
        db.create_function("packed", 1, partial(_packed, lines_of))
        db.execute(f"UPDATE {table} SET {column} = packed(CAST({column} AS BLOB)) WHERE {column} NOT NULL")


def _packed(lines_of: Callable[[Json], bytes], text: bytes) -> bytes:
    """Return some JSON packed. If it is damaged it stays as it is, for `check` to name, and the store still opens."""
    try:
        return pack(lines_of(json.loads(text)))
    except (ValueError, LookupError, TypeError, AttributeError):
        return text
