"""The answer key and known-good, page by page, and the drafts that are not yet part of them."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from workbench.store.column_lines import answers_by_column, read_by_column
from workbench.store.database import Database, now
from workbench.store.packing import damage_named, pack, unpack

if TYPE_CHECKING:
    from workbench.runtime.rules.texts import Text
    from workbench.store.models import Answers


def _parsed(text: str) -> Answers:
    from workbench.store import models  # slow to import

    return models.Answers.model_validate_json(text)


def unpacked_answers(packed: bytes) -> Answers:
    from workbench.store import models

    rest, lists = read_by_column(unpack(packed))
    pairs = zip(lists["records"], lists["values"], strict=True)
    records = [models.RecordAnswers.model_validate(record | {"values": values}) for record, values in pairs]
    return models.Answers.model_validate(rest).model_copy(update={"records": tuple(records)})


class AnswerKeys:
    """Those of a source's own pages, or else of its `linked` ones."""

    def __init__(self, db: Database, linked: bool = False) -> None:
        self._db = db
        self._linked = linked

    def key(self, source: int) -> dict[int, Answers]:
        """The answers on the saved pages."""
        sql = """SELECT id, answers FROM pages INDEXED BY saved_pages JOIN answers ON page = id
            WHERE pages.source = ? AND saved AND linked = ? ORDER BY id"""
        with damage_named(self._db):
            return {id: unpacked_answers(packed) for id, packed in self._db.rows(sql, source, self._linked)}

    def has_any(self, source: int) -> bool:
        """Return whether a saved page has an answer or a draft."""
        return bool(self.drafts(source) or self.key(source))

    def confirmed_at(self, source: int) -> datetime | None:
        at = self._db.value("SELECT max(confirmed_at) FROM answers WHERE source = ?", source)
        if at is None:
            return None
        return datetime.fromisoformat(at)

    def of(self, page: int) -> Answers | None:
        packed = self._db.value("SELECT answers FROM answers WHERE page = ?", page)
        with damage_named(self._db):
            return None if packed is None else unpacked_answers(packed)

    def values_of(self, page: int) -> Sequence[dict[str, Text]]:
        """Return the values alone of a page's answered records, by field id. That is far quicker for a long list."""
        packed = self._db.value("SELECT answers FROM answers WHERE page = ?", page)
        with damage_named(self._db):
            return [] if packed is None else read_by_column(unpack(packed))[1]["values"]

    def put(self, page: int, answers: Answers, read_at: datetime | None = None) -> None:
        """`read_at` is when a run found the page so. Going over an old page again does not make it the newest."""
        sql = """INSERT INTO answers SELECT id, source, ?1, coalesce(?2, ?3) FROM pages WHERE id = ?4
            ON CONFLICT DO UPDATE SET answers = ?1, confirmed_at = max(confirmed_at, coalesce(?2, ''))"""
        packed = pack(answers_by_column(answers.model_dump(mode="json", exclude_defaults=True)))
        self._db.run(sql, packed, read_at and read_at.isoformat(), now(), page)

    def remove(self, page: int) -> None:
        self._db.run("DELETE FROM answers WHERE page = ?", page)

    def draft(self, page: int) -> Answers | None:
        """A page's answers as they would be with its pending edits."""
        text = self._db.value("SELECT answers FROM drafts WHERE page = ?", page)
        if text is None:
            return None
        return _parsed(text)

    def drafts(self, source: int) -> dict[int, Answers]:
        sql = "SELECT id, answers FROM drafts JOIN pages ON page = id WHERE source = ? AND linked = ? ORDER BY id"
        return {id: _parsed(text) for id, text in self._db.rows(sql, source, self._linked)}

    def set_draft(self, page: int, draft: Answers | None) -> None:
        if draft is None:
            self._db.run("DELETE FROM drafts WHERE page = ?", page)
        else:
            sql = "INSERT OR REPLACE INTO drafts SELECT id, ? FROM pages WHERE id = ?"
            self._db.run(sql, draft.model_dump_json(exclude_defaults=True), page)
