"""Delete the bodies of pages that only old runs read. What was read from them stays."""

from __future__ import annotations

import json
from collections.abc import Collection
from datetime import datetime

from workbench.store.database import Database

# Sources that saved the same page share its body, so it goes only if none of them needs it.
_UNNEEDED = """digest IN (SELECT digest FROM pages) AND digest NOT IN (
    SELECT digest FROM pages WHERE saved OR id IN (
        SELECT page FROM answers
        UNION SELECT page FROM drafts
        UNION SELECT value FROM json_each(?3)
        UNION SELECT page FROM run_pages WHERE run IN (
            SELECT id FROM runs WHERE started_at >= ?1 OR confirmed OR summary IS NULL
            UNION SELECT value FROM json_each(?2)
        )
        UNION SELECT page FROM validators WHERE source IN (SELECT source FROM runs WHERE summary IS NULL)
    )
)"""


class Pruning:
    def __init__(self, db: Database) -> None:
        self._db = db

    def prune(self, before: datetime, runs: Collection[int], pages: Collection[int]) -> tuple[int, int]:
        """Spares those runs and pages, and all that a person saved, answered or confirmed. Returns pages and bytes."""
        sql = f"DELETE FROM blobs WHERE {_UNNEEDED} RETURNING digest, length(content)"
        with self._db.transaction():
            pruned = dict(self._db.rows(sql, before.isoformat(), json.dumps(list(runs)), json.dumps(list(pages))))
            self._db.run(  # "not modified" would be no answer without the body
                """DELETE FROM validators WHERE page IN (
                SELECT id FROM pages WHERE digest IN (SELECT value FROM json_each(?)))""",
                json.dumps(list(pruned)),
            )
        return len(pruned), sum(pruned.values())

    def shrink(self) -> None:
        """Give the freed room back to the disk. Otherwise later pages use it."""
        self._db.run("VACUUM")
