"""From store format 2 to 3: readings are packed by column, contents may rest on a base, and pages name their files."""

from __future__ import annotations

import json
from sqlite3 import Connection

from workbench.store.packing import pack
from workbench.store.reading_columns import written_by_column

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


def pack_readings(db: Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
    db.create_function("packed", 1, _packed)
    db.execute("UPDATE readings SET reading = packed(CAST(reading AS BLOB))")
    db.execute("UPDATE run_pages SET merged = packed(CAST(merged AS BLOB)) WHERE merged NOT NULL")


def _packed(text: bytes) -> bytes:
    """Return a reading packed. A damaged one stays as it is, for `check` to name, and the rest of the store opens."""
    try:
        return pack(written_by_column(json.loads(text)))
    except (ValueError, LookupError, TypeError):
        return text
