"""Delete the pages that only old runs read, and, where the user wants that, those runs with their records."""

from __future__ import annotations

import json
from collections.abc import Collection
from datetime import datetime

from workbench.store.database import Database
from workbench.store.packing import sweep_bases

# Sources that saved the same page share its body, so it goes only if none of them needs it.
_WITH_BODIES = """SELECT id FROM pages WHERE digest IN (
    SELECT digest FROM pages JOIN blobs USING (digest) WHERE source IN (SELECT value FROM json_each(?)))"""
_NEEDED = """saved OR id IN (SELECT value FROM json_each(?4))
    OR EXISTS (SELECT 1 FROM answers WHERE page = pages.id)
    OR EXISTS (SELECT 1 FROM drafts WHERE page = pages.id)
    OR EXISTS (
        SELECT 1 FROM run_pages JOIN runs ON runs.id = run WHERE page = pages.id
        AND (started_at >= ?2 OR confirmed OR summary IS NULL OR run IN (SELECT value FROM json_each(?3))))
    OR id IN (SELECT page FROM validators WHERE source IN (SELECT source FROM runs WHERE summary IS NULL))"""
_UNNEEDED = f"""SELECT digest FROM pages WHERE id IN ({_WITH_BODIES}) GROUP BY digest HAVING NOT max({_NEEDED})"""
_PRUNED = "SELECT id FROM pages WHERE digest IN (SELECT value FROM json_each(?))"
_OLD_RUNS = """SELECT id FROM runs WHERE source IN (SELECT value FROM json_each(?1))
    AND started_at < ?2 AND summary NOT NULL AND NOT confirmed AND id NOT IN (SELECT value FROM json_each(?3))
    AND NOT EXISTS (SELECT 1 FROM snapshots AS own WHERE run = runs.id AND (confirmed OR (has_records AND NOT EXISTS (
        SELECT 1 FROM snapshots WHERE member = own.member AND has_records AND (day, run) > (own.day, own.run)))))"""
_UNREAD = """SELECT id FROM pages WHERE id IN (SELECT value FROM json_each(?)) AND NOT saved
    AND NOT EXISTS (SELECT 1 FROM blobs WHERE digest = pages.digest)
    AND NOT EXISTS (SELECT 1 FROM run_pages WHERE page = pages.id)
    AND NOT EXISTS (SELECT 1 FROM answers WHERE page = pages.id)
    AND NOT EXISTS (SELECT 1 FROM drafts WHERE page = pages.id)"""


class Pruning:
    def __init__(self, db: Database) -> None:
        self._db = db

    def sharing(self, sources: Collection[int]) -> set[int]:
        """Return these sources, and the others that have one of their pages."""
        rows = self._db.rows(f"SELECT DISTINCT source FROM pages WHERE id IN ({_WITH_BODIES})", _listed(sources))
        return {*sources, *(source for (source,) in rows)}

    def prune(
        self, sources: Collection[int], before: datetime, runs: Collection[int], pages: Collection[int]
    ) -> tuple[int, int]:
        """Prune the sources' pages, and return how many pages and bytes went.

        It spares those runs and pages, and all that a person saved, answered or confirmed.
        """
        with self._db.transaction():
            rows = self._db.rows(_UNNEEDED, _listed(sources), before.isoformat(), _listed(runs), _listed(pages))
            if not rows:
                return 0, 0
            digests = json.dumps([digest for (digest,) in rows])
            size = self._delete_bodies(digests) + self._delete_spare_readings(digests) + sweep_bases(self._db)
            # "Not modified" would be no answer without the body.
            self._db.run(f"DELETE FROM validators WHERE page IN ({_PRUNED})", digests)
        return len(rows), size

    def delete_runs(self, sources: Collection[int], before: datetime, spared: Collection[int]) -> tuple[int, int]:
        """Delete the sources' old runs, and return how many runs and bytes went. Their pages are pruned first.

        It spares those runs, the confirmed ones, and each member's last with records.
        """
        with self._db.transaction():
            runs = self._db.rows(_OLD_RUNS, _listed(sources), before.isoformat(), _listed(spared))
            if not runs:
                return 0, 0
            old = _listed([run for (run,) in runs])
            read = self._db.rows("SELECT page FROM run_pages WHERE run IN (SELECT value FROM json_each(?))", old)
            self._db.run("DELETE FROM runs WHERE id IN (SELECT value FROM json_each(?))", old)
            pages = _listed([page for (page,) in self._db.rows(_UNREAD, _listed({page for (page,) in read}))])
            sql = "DELETE FROM readings WHERE page IN (SELECT value FROM json_each(?)) RETURNING length(reading)"
            size = sum(size for (size,) in self._db.rows(sql, pages))
            self._db.run("DELETE FROM pages WHERE id IN (SELECT value FROM json_each(?))", pages)
            return len(runs), size + sweep_bases(self._db)

    def _delete_bodies(self, digests: str) -> int:
        bodies = "DELETE FROM blobs WHERE digest IN (SELECT value FROM json_each(?)) RETURNING length(content)"
        originals = f"""DELETE FROM blobs WHERE digest IN (SELECT original FROM pages WHERE id IN ({_PRUNED}))
            AND NOT EXISTS (
                SELECT 1 FROM pages JOIN blobs AS body ON body.digest = pages.digest WHERE original = blobs.digest
            ) RETURNING length(content)"""
        return sum(size for sql in (bodies, originals) for (size,) in self._db.rows(sql, digests))

    def _delete_spare_readings(self, digests: str) -> int:
        """Delete what other rules or another engine read on these pages, which no run shipped."""
        sql = f"""DELETE FROM readings WHERE page IN ({_PRUNED}) AND NOT EXISTS (
            SELECT 1 FROM run_pages WHERE (page, version, engine) = (readings.page, readings.version, readings.engine)
        ) RETURNING length(reading)"""
        return sum(size for (size,) in self._db.rows(sql, digests))

    def shrink(self) -> None:
        """Give the freed room back to the disk. Otherwise later pages use it."""
        self._db.run("VACUUM")


def _listed(ids: Collection[int]) -> str:
    return json.dumps(list(ids))
