"""Pages with their resources and readings.

A saved page is one that the analyst works on. The others were read by runs, and those of a large run
stay in their files until they are needed.
"""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import zstandard

from workbench.logins import page_without_login
from workbench.runtime.documents.loading import load_bare
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.readings import Reading
from workbench.store import engine
from workbench.store.answers import AnswerKeys
from workbench.store.database import Database
from workbench.store.reading_texts import reading_from, text_of

_COLUMNS = "id, digest, name, url, captured_at, content_type, saved, linked"


class PageGone(WorkbenchError):
    """A page that was left in its file is no longer there."""


class OtherRole(WorkbenchError):
    """The source has the page already, and reads it with its other rules."""


@dataclass(frozen=True)
class Packed:
    """A page made ready for the store. Packing takes time, so a run does it on every core."""

    digest: str
    name: str
    url: str | None
    captured_at: str | None
    content_type: str | None
    content: bytes  # empty if the store has it already, or if it stays in its file
    path: bytes | None = None

    @staticmethod
    def of(page: Page, with_content: bool = True, path: Path | None = None) -> Packed:
        captured = None
        if page.captured_at:
            captured = page.captured_at.isoformat()
        content = b""
        if with_content:
            content = zstandard.compress(page.content, 1)
        file = None
        if path:
            file = os.fsencode(path.absolute())
        return Packed(
            page.digest, page.name or page.url or "page", page.url, captured, page.content_type, content, file
        )


@dataclass(frozen=True)
class Entry:
    """A page without its content."""

    id: int
    digest: str
    name: str
    url: str | None
    captured_at: datetime | None
    content_type: str | None
    saved: bool
    linked: bool  # a row of a listing links to it


def _entry(row: Any) -> Entry:
    id, digest, name, url, captured, content_type, *flags = row
    return Entry(id, digest, name, url, captured and datetime.fromisoformat(captured), content_type, *map(bool, flags))


class Pages:
    """A source's own pages, or else its `linked` ones."""

    def __init__(self, db: Database, linked: bool = False) -> None:
        self._db = db
        self._linked = linked

    def add(self, source: int, page: Packed, saved: bool) -> int:
        """A page that is already there is not added again."""
        if page.content:
            self._put_blob(page.digest, page.content)
        sql = """INSERT INTO pages (source, digest, name, url, captured_at, content_type, path, saved, linked)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET saved = max(saved, excluded.saved), path = coalesce(excluded.path, path)
            WHERE linked = excluded.linked RETURNING id"""
        facts = (page.digest, page.name, page.url, page.captured_at, page.content_type, page.path)
        id = self._db.value(sql, source, *facts, saved, self._linked)
        if id is None:
            raise OtherRole(f"{page.name} cannot be both a page of the list and a row's linked page.")
        return int(id)

    def set_file(self, source: int, page: Page, file: Path) -> None:
        """Note where a page that the source has was read from."""
        sql = "UPDATE pages SET path = ? WHERE source = ? AND digest = ?"
        self._db.run(sql, os.fsencode(file.absolute()), source, page.digest)

    def files_of_saved(self, source: int) -> dict[int, Path]:
        """Return by page where it was last read from, if that was a file. Linked pages are among them."""
        return self._files("pages INDEXED BY saved_pages WHERE source = ? AND saved", source)

    def files_of_run(self, run: int) -> dict[int, Path]:
        """Return the same for the pages of a run."""
        return self._files("run_pages JOIN pages ON id = page WHERE run = ?", run)

    def _files(self, pages: str, id: int) -> dict[int, Path]:
        rows = self._db.rows(f"SELECT id, path FROM {pages} AND path NOT NULL ORDER BY id", id)
        return {page: Path(os.fsdecode(path)) for page, path in rows}

    def take_in(self, id: int) -> bool:
        """Copy a page that a run left in its file. False if the file has changed since."""
        try:
            digest = self.entry(id).digest
            if not self._has_content(digest):
                self._put_blob(digest, Packed.of(self.load(id)).content)
        except PageGone:
            return False
        return True

    def _put_blob(self, digest: str, compressed: bytes) -> None:
        self._db.run("INSERT OR IGNORE INTO blobs (digest, content) VALUES (?, ?)", digest, compressed)

    def _has_content(self, digest: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM blobs WHERE digest = ?", digest))

    def _from_file(self, entry: Entry) -> bytes:
        file = self._db.value("SELECT path FROM pages WHERE id = ?", entry.id)
        if file is None:
            raise PageGone(f"This copy of {entry.name} was pruned, as the retention setting allows. Its records stay.")
        path = Path(os.fsdecode(file))
        with suppress(WorkbenchError):
            page = load_bare(path)
            if entry.digest in (page.digest, page_without_login(page).digest):
                return page.content
        raise PageGone(f"{path} has changed or gone since the run read it. Run on the files as they are now.")

    def save(self, source: int, page: Page) -> int:
        with self._db.transaction():
            id = self.add(source, Packed.of(page), saved=True)
            for address, resource in page.resources.items():
                digest = hashlib.sha256(b"resource" + resource.content).hexdigest()
                self._put_blob(digest, zstandard.compress(resource.content))
                self._db.run(
                    "INSERT OR REPLACE INTO resources VALUES (?, ?, ?, ?)", id, address, resource.media_type, digest
                )
            return id

    def keep(self, id: int) -> None:
        """Make a run's page a saved one. Runs keep no styles, so it borrows those of the source's other pages."""
        self.load(id)  # says so if its file has changed
        self.take_in(id)
        self._db.run("UPDATE pages SET saved = 1 WHERE id = ?", id)
        self._db.run(
            """INSERT OR IGNORE INTO resources SELECT ?1, address, media_type, resources.digest
            FROM resources JOIN pages ON pages.id = page
            WHERE source = (SELECT source FROM pages WHERE id = ?1) AND address LIKE 'http%'
            ORDER BY page DESC LIMIT 300""",
            id,
        )

    def set_aside(self, id: int) -> None:
        """Take a page out of the review, and keep it and its answers as those of a confirmed run are kept."""
        self._db.run("UPDATE pages SET saved = 0 WHERE id = ?", id)

    def remove(self, id: int) -> None:
        """Take a page and its answers out of the review. Runs that read it keep it."""
        with self._db.transaction():
            answers = AnswerKeys(self._db)
            answers.remove(id)
            answers.set_draft(id, None)
            self._db.run("UPDATE pages SET saved = 0 WHERE id = ?", id)
            self._db.run("DELETE FROM pages WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM run_pages WHERE page = ?1)", id)
            self.sweep()

    def sweep(self) -> None:
        self._db.run(
            "DELETE FROM blobs WHERE digest NOT IN (SELECT digest FROM pages UNION SELECT digest FROM resources)"
        )

    def saved(self, source: int) -> list[Entry]:
        sql = (
            f"SELECT {_COLUMNS} FROM pages INDEXED BY saved_pages WHERE source = ? AND saved AND linked = ? ORDER BY id"
        )
        return list(map(_entry, self._db.rows(sql, source, self._linked)))

    def count_saved(self, source: int) -> int:
        sql = "SELECT count(*) FROM pages INDEXED BY saved_pages WHERE source = ? AND saved AND linked = ?"
        return int(self._db.value(sql, source, self._linked))

    def entry(self, id: int) -> Entry:
        for row in self._db.rows(f"SELECT {_COLUMNS} FROM pages WHERE id = ?", id):
            return _entry(row)
        raise WorkbenchError("This page has been removed.")

    def _blob(self, digest: str) -> bytes:
        try:
            return zstandard.decompress(self._db.value("SELECT content FROM blobs WHERE digest = ?", digest) or b"")
        except zstandard.ZstdError:
            raise WorkbenchError(f"The store {self._db.path} is damaged. Restore it from a backup.") from None

    def load(self, id: int, with_resources: bool = False) -> Page:
        entry = self.entry(id)
        resources = {}
        if with_resources:
            sql = "SELECT address, media_type, digest FROM resources WHERE page = ?"
            for address, media_type, digest in self._db.rows(sql, id):
                resources[address] = Resource(media_type, self._blob(digest))
        content = self._blob(entry.digest) if self._has_content(entry.digest) else self._from_file(entry)
        return Page(content, entry.url, entry.captured_at, entry.name, entry.content_type, resources)

    def resource(self, source: int, address: str) -> Resource | None:
        """The newest copy that was saved with any of a source's pages."""
        sql = """SELECT media_type, resources.digest FROM pages INDEXED BY saved_pages JOIN resources ON page = id
            WHERE source = ? AND saved AND address = ? ORDER BY id DESC LIMIT 1"""
        for media_type, digest in self._db.rows(sql, source, address):
            return Resource(media_type, self._blob(digest))
        return None

    def confirmed(self, source: int) -> list[Entry]:
        """Every page with known-good records, in the order of their confirming."""
        sql = f"""SELECT {_COLUMNS} FROM answers JOIN pages ON page = id
            WHERE answers.source = ? AND linked = ? ORDER BY confirmed_at, id"""
        return list(map(_entry, self._db.rows(sql, source, self._linked)))

    def reading(self, id: int, version: int) -> Reading | None:
        """What this engine has read there with that version."""
        sql = "SELECT reading FROM readings WHERE page = ? AND version = ? AND engine = ?"
        text = self._db.value(sql, id, version, engine.version())
        if text is None:
            return None
        return reading_from(text)

    def set_reading(self, id: int, version: int, reading: Reading) -> None:
        """Other engines' readings stay, since they are what past runs shipped."""
        sql = "INSERT OR REPLACE INTO readings SELECT id, ?, ?, ? FROM pages WHERE id = ? AND linked = ?"
        self._db.run(sql, version, engine.version(), text_of(reading), id, self._linked)

    def read_already(self, source: int, version: int) -> frozenset[str]:
        """The digests of the saved pages and of the last runs' pages that this engine has read with that version."""
        sql = """SELECT digest FROM pages JOIN readings ON page = id
            WHERE version = ?2 AND engine = ?3 AND linked = ?4 AND id IN (
            SELECT id FROM pages INDEXED BY saved_pages WHERE source = ?1 AND saved UNION
            SELECT page FROM run_pages WHERE run IN (SELECT id FROM runs WHERE source = ?1 ORDER BY id DESC LIMIT 5))"""
        return frozenset(digest for (digest,) in self._db.rows(sql, source, version, engine.version(), self._linked))

    def validators(self, source: int) -> dict[str, tuple[int, str | None, str | None]]:
        """By URL: the page last fetched there, its ETag and its Last-Modified."""
        rows = self._db.rows("SELECT url, page, etag, modified FROM validators WHERE source = ?", source)
        return {url: (page, etag, modified) for url, page, etag, modified in rows}

    def set_validators(self, source: int, url: str, page: int, etag: str | None, modified: str | None) -> None:
        self._db.run("INSERT OR REPLACE INTO validators VALUES (?, ?, ?, ?, ?)", page, source, url, etag, modified)
