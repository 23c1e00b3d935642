"""One-off edits: values that an analyst has put in place of a page's own, in one record each."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from workbench.store.database import Database
from workbench.store.summaries import Stored


class OneOffEdit(Stored):
    field: str  # its id
    value: Any  # as JSON holds it
    key: str  # what the record was called, and what its value was, when the edit was made
    was: str
    text: str  # the value as it is shown
    analyst: str
    made_at: datetime
    first_run: int
    last_run: int  # the newest that had the record
    digests: tuple[str, ...]  # of the record as the page gave it, in each form that it has had; the newest is last
    lapsed_in: int | None = None  # the run from which it no longer holds

    def holds_in(self, run: int) -> bool:
        return self.first_run <= run and (self.lapsed_in is None or run < self.lapsed_in)


class Edits:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, source: int, member: int | None = None) -> dict[int, OneOffEdit]:
        """Return the edits of a source, or of one of its members, by their ids and oldest first."""
        sql = "SELECT id, edit FROM edits WHERE source = ? AND member = coalesce(?, member) ORDER BY id"
        return {id: OneOffEdit.model_validate_json(text) for id, text in self._db.rows(sql, source, member)}

    def add(self, source: int, member: int, edit: OneOffEdit) -> None:
        sql = "INSERT INTO edits (source, member, edit) VALUES (?, ?, ?)"
        self._db.run(sql, source, member, edit.model_dump_json())

    def update(self, id: int, edit: OneOffEdit) -> None:
        self._db.run("UPDATE edits SET edit = ? WHERE id = ?", edit.model_dump_json(), id)

    def delete(self, id: int) -> None:
        self._db.run("DELETE FROM edits WHERE id = ?", id)
