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

from workbench.logins import page_without_login
from workbench.runtime.documents.data_files import is_data_file
from workbench.runtime.documents.feeds import is_feed
from workbench.runtime.documents.loading import load_bare
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.readings import Reading
from workbench.store import engine
from workbench.store.answers import AnswerKeys
from workbench.store.database import Database
from workbench.store.members import Member, owned_by
from workbench.store.packed_readings import packed_reading, unpacked_reading
from workbench.store.packing import Shelf, damage_named, pack, sweep_bases, unpack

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
    original: str | None = None  # the SHA-256 of the file or reply that it was made from
    original_content: bytes = b""  # empty also if that is the page's own content

    @staticmethod
    def of(page: Page, with_content: bool = True, path: Path | None = None) -> Packed:
        captured = None
        if page.captured_at:
            captured = page.captured_at.isoformat()
        original = _original_of(page)
        content = original_content = b""
        if with_content:
            content = pack(page.content)
            if original not in (None, page.content):
                original_content = pack(original or b"")
        file = None
        if path:
            file = os.fsencode(path.absolute())
        facts = (page.digest, page.name or page.url or "page", page.url, captured, page.content_type)
        return Packed(*facts, content, file, _sha256(original) if original else None, original_content)


@dataclass(frozen=True)
class Original:
    """The file or reply that a page was made from. Its hash outlasts its content, which retention prunes."""

    sha256: str | None  # None for a data file or feed that came from an older store or from a source file
    content: bytes | None


def _original_of(page: Page) -> bytes | None:
    if page.original is None and not is_data_file(page) and not is_feed(page):
        return page.content
    return page.original


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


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
        self._bodies = Shelf(db, "blobs", "content", "own.digest = pages.digest")
        self._originals = Shelf(db, "blobs", "content", "own.digest = pages.original")
        self._readings = Shelf(db, "readings", "reading", "own.page = pages.id")

    def add(self, source: int, page: Packed, saved: bool) -> int:
        """A page that is already there is not added again."""
        sql = """INSERT INTO pages (source, digest, name, url, captured_at, content_type, path, original, saved, linked)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET saved = max(saved, excluded.saved), path = coalesce(excluded.path, path)
            WHERE linked = excluded.linked RETURNING id"""
        facts = (page.digest, page.name, page.url, page.captured_at, page.content_type, page.path, page.original)
        with self._db.transaction():
            id = self._db.value(sql, source, *facts, saved, self._linked)
            if id is None:
                raise OtherRole(f"{page.name} cannot be both a page of the list and a row's linked page.")
            if page.content:
                self._put_contents(id, page)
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
                self._put_contents(id, Packed.of(self._from_file(self.entry(id))))
        except PageGone:
            return False
        return True

    def _put_contents(self, id: int, page: Packed) -> None:
        """Keep a page's body and its original. Of several files that make the very same page, the first is kept."""
        with self._db.transaction():
            is_new = not self._has_content(page.digest)
            if is_new:
                self._put_blob(page.digest, *self._bodies.packed(id, page.content))
            sql = "UPDATE pages SET original = ?2 WHERE id = ?1 AND (?3 OR coalesce(original, ?2) = ?2) RETURNING id"
            is_its_own = page.original and self._db.rows(sql, id, page.original, is_new)
            if is_its_own and page.original and page.original_content and not self._has_content(page.original):
                self._put_blob(page.original, *self._originals.packed(id, page.original_content))

    def _put_blob(self, digest: str, packed: bytes, base: int | None = None) -> None:
        self._db.run("INSERT OR IGNORE INTO blobs (digest, content, base) VALUES (?, ?, ?)", digest, packed, base)

    def _has_content(self, digest: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM blobs WHERE digest = ?", digest))

    def _from_file(self, entry: Entry) -> Page:
        file = self._db.value("SELECT path FROM pages WHERE id = ?", entry.id)
        if file is None:
            raise PageGone(f"This copy of {entry.name} was pruned, as the retention setting allows. Its records stay.")
        path = Path(os.fsdecode(file))
        with suppress(WorkbenchError):
            page = load_bare(path)
            if entry.digest in (page.digest, page_without_login(page).digest):
                return page_without_login(page)
        raise PageGone(f"{path} has changed or gone since the run read it. Run on the files as they are now.")

    def save(self, source: int, page: Page) -> int:
        with self._db.transaction():
            id = self.add(source, Packed.of(page), saved=True)
            for address, resource in page.resources.items():
                digest = hashlib.sha256(b"resource" + resource.content).hexdigest()
                self._put_blob(digest, pack(resource.content))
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
        """Delete the contents that belong to no page."""
        self._db.run(
            """DELETE FROM blobs WHERE digest NOT IN (SELECT digest FROM pages UNION SELECT digest FROM resources
            UNION SELECT original FROM pages WHERE original NOT NULL)"""
        )
        sweep_bases(self._db)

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
        sql = "SELECT blobs.content, bases.content FROM blobs LEFT JOIN bases ON bases.id = base WHERE digest = ?"
        packed, base = next(iter(self._db.rows(sql, digest)), (b"", None))
        with damage_named(self._db):
            return unpack(packed, base)

    def load(self, id: int, with_resources: bool = False) -> Page:
        entry = self.entry(id)
        resources = {}
        if with_resources:
            sql = "SELECT address, media_type, digest FROM resources WHERE page = ?"
            for address, media_type, digest in self._db.rows(sql, id):
                resources[address] = Resource(media_type, self._blob(digest))
        content = self._blob(entry.digest) if self._has_content(entry.digest) else self._from_file(entry).content
        return Page(content, entry.url, entry.captured_at, entry.name, entry.content_type, resources)

    def original(self, id: int) -> Original:
        """Return the hash of the file or reply that a page was made from, with its bytes if they are still there."""
        sha256 = self._db.value("SELECT original FROM pages WHERE id = ?", id)
        if sha256 and self._has_content(sha256):
            return Original(sha256, self._blob(sha256))
        entry = self.entry(id)
        try:
            content = _original_of(self.load(id) if self._has_content(entry.digest) else self._from_file(entry))
        except PageGone:
            content = None
        if content and sha256 in (None, _sha256(content)):
            return Original(_sha256(content), content)
        return Original(sha256, None)

    def resource(self, source: int, address: str) -> Resource | None:
        """The newest copy that was saved with any of a source's pages."""
        sql = """SELECT media_type, resources.digest FROM pages INDEXED BY saved_pages JOIN resources ON page = id
            WHERE source = ? AND saved AND address = ? ORDER BY id DESC LIMIT 1"""
        for media_type, digest in self._db.rows(sql, source, address):
            return Resource(media_type, self._blob(digest))
        return None

    def confirmed(self, source: int, member: Member | None = None) -> list[Entry]:
        """Every page of a source or a member with known-good records, in the order of their confirming."""
        sql = f"""SELECT {_COLUMNS} FROM answers JOIN pages ON page = id
            WHERE answers.source = ? AND linked = ? AND {owned_by(member)} ORDER BY confirmed_at, id"""
        return list(map(_entry, self._db.rows(sql, source, self._linked)))

    def reading(self, id: int, version: int) -> Reading | None:
        """What this engine has read there with that version."""
        sql = """SELECT reading, content FROM readings LEFT JOIN bases ON id = base
            WHERE page = ? AND version = ? AND engine = ?"""
        for packed, base in self._db.rows(sql, id, version, engine.version()):
            with damage_named(self._db):
                return unpacked_reading(packed, base)
        return None

    def set_reading(self, id: int, version: int, reading: Reading) -> None:
        """Other engines' readings stay, since they are what past runs shipped."""
        alone = packed_reading(reading)
        sql = """INSERT OR REPLACE INTO readings (page, version, engine, reading, base)
            SELECT id, ?, ?, ?, ? FROM pages WHERE id = ? AND linked = ?"""
        with self._db.transaction():
            self._db.run(sql, version, engine.version(), *self._readings.packed(id, alone), id, self._linked)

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
