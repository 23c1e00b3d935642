"""What the store knows of a source beyond its present state, which a source file takes along."""

from __future__ import annotations

from datetime import datetime

from workbench.store.database import Database


class Handover:
    def __init__(self, db: Database) -> None:
        self._db = db

    def confirmation_times(self, source: int) -> dict[int, datetime]:
        """By page."""
        rows = self._db.rows("SELECT page, confirmed_at FROM answers WHERE source = ?", source)
        return {page: datetime.fromisoformat(at) for page, at in rows}

    def date_version(self, source: int, number: int, created_at: datetime, was_approved: bool) -> None:
        sql = "UPDATE versions SET created_at = ?, was_approved = ? WHERE source = ? AND number = ?"
        self._db.run(sql, created_at.isoformat(), was_approved, source, number)

    def set_aside(self, page: int) -> None:
        """Make it a page that only a run has read."""
        self._db.run("UPDATE pages SET saved = 0 WHERE id = ?", page)
