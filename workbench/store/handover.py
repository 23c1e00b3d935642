"""What the store knows of a source beyond its present state, which a source file takes along."""

from __future__ import annotations

from datetime import datetime

from workbench.store.database import Database
from workbench.store.sources import Approver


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

    def set_approver(self, source: int, number: int, approver: Approver | None) -> None:
        """Say who approved a version elsewhere, or with None that nobody is known to have."""
        self._db.run("DELETE FROM approvals WHERE source = ? AND version = ?", source, number)
        if approver:
            values = (source, number, approver.analyst, approver.at.isoformat())
            self._db.run("INSERT INTO approvals VALUES (?, ?, ?, ?)", *values)

    def begun_at(self, moment: datetime) -> list[int]:
        """Return the sources whose first version was made at this very moment, which a hand-over keeps."""
        rows = self._db.rows("SELECT source, created_at FROM versions WHERE number = 1 ORDER BY source")
        return [source for source, created_at in rows if datetime.fromisoformat(created_at) == moment]

    def set_aside(self, page: int) -> None:
        """Make it a page that only a run has read."""
        self._db.run("UPDATE pages SET saved = 0 WHERE id = ?", page)
