"""Runs: dated snapshots of what was read, shipped and held back. A run counts only once it has its summary."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from workbench.runtime.checks.problems import Problem
from workbench.runtime.shipping.readings import Reading, ReadPage
from workbench.store import engine
from workbench.store.database import Database, now
from workbench.store.members import NEXT_REVISION, owned_by
from workbench.store.models import Repair, Summary
from workbench.store.packed_readings import packed_reading, unpacked_reading
from workbench.store.packing import damage_named
from workbench.store.run_log import Run as Run
from workbench.store.run_log import RunLog, Scope
from workbench.store.sources import note_approval

_PROBLEMS = TypeAdapter(list[Problem])
_REPAIRS = TypeAdapter(dict[int, Repair])
_BATCH = 200


@dataclass(frozen=True)
class RunPage(ReadPage):
    version: int
    repairs: dict[int, Repair]  # by row
    whole: bool = False  # its snapshot ships with all its rows or not at all; noted only where it is held

    @property
    def open_problems(self) -> list[Problem]:
        repaired = {row for row, repair in self.repairs.items() if repair.record}
        return [problem for problem in self.held if problem.row not in repaired]


class Runs(RunLog):
    """The runs, each with the source's own pages, or else with its `linked` ones."""

    def __init__(self, db: Database, linked: bool = False, scope: Scope | None = None) -> None:
        super().__init__(db, scope)
        self._linked = linked
        self._of_run = "run = ?1"  # the rows of `run_pages` that count
        self._row = "id = ?1"  # the row that has the verdict, in `self._table`
        self._table = "runs"
        if scope:
            self._of_run += f" AND snapshot = (SELECT id FROM snapshots AS s WHERE run = ?1 AND {scope.condition})"
            self._row = f"run = ?1 AND {scope.condition}"
            self._table = "snapshots AS s"

    def stage(self, source: int) -> int:
        """Begin a run."""
        sql = "INSERT INTO runs (source, process, started_at) VALUES (?, ?, ?)"
        return self._db.run(sql, source, os.getpid(), now())

    def set_backfill(self, run: int) -> None:
        """Note that a run has only earlier days, so that it is not the source's last run."""
        self._db.run("UPDATE runs SET is_backfill = 1 WHERE id = ?", run)

    def clear_killed(self, source: int, before: int) -> None:
        """Delete the earlier runs that never finished. Until a run does finish, they show that one was killed."""
        self._db.run("DELETE FROM runs WHERE source = ? AND summary IS NULL AND id < ?", source, before)

    def abandon(self, run: int) -> None:
        self._db.run("DELETE FROM runs WHERE id = ? AND summary IS NULL", run)

    def finish(self, run: int, summary: Summary) -> None:
        self._db.run(f"UPDATE {self._table} SET summary = ?2 WHERE {self._row}", run, summary.model_dump_json())
        if self._scope:
            sql = f"UPDATE snapshots AS s SET has_records = ?2, revision = {NEXT_REVISION} WHERE {self._row}"
            self._db.run(sql, run, not summary.quarantined)

    def confirm(self, run: int) -> None:
        self._db.run(f"UPDATE {self._table} SET confirmed = 1 WHERE {self._row}", run)

    def set_usual(self, run: int, version: int | None) -> None:
        """The run may be a part of the baseline, if a person approves of that version. With None, it may not."""
        self._db.run(f"UPDATE {self._table} SET usual_under = ?2 WHERE {self._row}", run, version)

    def vouch(self, source: int, version: int) -> None:
        """A person has approved this version, or what it shipped. That matters where it is an automatic repair."""
        self._db.run("INSERT OR IGNORE INTO vouched VALUES (?, ?)", source, version)
        note_approval(self._db, source, version)

    def started_at(self, run: int) -> datetime:
        return datetime.fromisoformat(self._db.value("SELECT started_at FROM runs WHERE id = ?", run))

    def redate(self, run: int, started_at: datetime) -> None:
        self._db.run("UPDATE runs SET started_at = ? WHERE id = ?", started_at.isoformat(), run)

    def known_good(self, source: int, limit: int) -> list[tuple[int, datetime]]:
        """The saved pages that have answers, each with when it was confirmed, newest first."""
        member = self._scope.member if self._scope else None
        sql = f"""SELECT id, confirmed_at FROM pages INDEXED BY saved_pages JOIN answers ON page = id
            WHERE pages.source = ? AND saved AND linked = ? AND {owned_by(member)}
            ORDER BY confirmed_at DESC, id DESC LIMIT ?"""
        return [(id, datetime.fromisoformat(at)) for id, at in self._db.rows(sql, source, self._linked, limit)]

    def add_page(self, run: int, page: int, origin: str, version: int) -> None:
        sql = "INSERT OR IGNORE INTO run_pages (run, page, origin, version, engine) VALUES (?, ?, ?, ?, ?)"
        self._db.run(sql, run, page, origin, version, engine.version())

    def drop_page(self, run: int, page: int) -> None:
        self._db.run("DELETE FROM run_pages WHERE run = ? AND page = ?", run, page)

    def drop_unfiled(self, run: int) -> None:
        """Take out of a run the pages that are in none of its snapshots."""
        self._db.run("DELETE FROM run_pages WHERE run = ? AND snapshot IS NULL", run)

    def judge_page(self, run: int, page: int, version: int, held: list[Problem]) -> None:
        text = _PROBLEMS.dump_json(held).decode() if held else None
        self._set_page(run, page, "version = ?3, held = ?4", version, text)

    def _set_page(self, run: int, page: int, columns: str, *values: object) -> None:
        self._db.run(f"UPDATE run_pages SET {columns} WHERE {self._of_run} AND page = ?2", run, page, *values)

    def set_merged(self, run: int, page: int, reading: Reading) -> None:
        """What a listing's page gives together with the pages that its rows linked to in this run."""
        self._set_page(run, page, "merged = ?3", packed_reading(reading))

    def withhold(self, run: int, page: int, withheld: bool, whole: bool) -> None:
        self._set_page(run, page, "withheld = ?3, whole = ?4", withheld, whole)

    def set_repairs(self, run: int, page: int, repairs: dict[int, Repair]) -> None:
        self._set_page(run, page, "repaired = ?3", _REPAIRS.dump_json(repairs).decode())

    def pages(self, run: int, held_only: bool = False, merged: bool = True) -> Iterator[RunPage]:
        """In the order in which they were read, a batch at a time. `merged` rows have their linked pages' values."""
        packed = "coalesce(merged, reading), iif(merged IS NULL, content, NULL)" if merged else "reading, content"
        sql = f"SELECT r.rowid FROM run_pages r JOIN pages ON id = page WHERE {self._of_run} AND linked = ?2"
        if held_only:
            sql += " AND (held IS NOT NULL OR withheld)"
        order = sorted(row for (row,) in self._db.rows(sql, run, self._linked))
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            sql = f"""SELECT page, origin, name, url, r.version, withheld, whole, captured_at, {packed}, held, repaired
                FROM run_pages r JOIN pages ON pages.id = r.page JOIN readings USING (page, version, engine)
                LEFT JOIN bases ON bases.id = base
                WHERE r.rowid IN ({", ".join("?" * len(batch))}) ORDER BY r.rowid"""
            for *columns, reading, base, held, repaired in self._db.rows(sql, *batch):
                id, origin, name, url, version, withheld, whole, captured = columns
                captured_at = captured and datetime.fromisoformat(captured)
                problems = _PROBLEMS.validate_json(held or "[]")
                repairs = _REPAIRS.validate_json(repaired or "{}")
                with damage_named(self._db):
                    read = unpacked_reading(reading, base)
                stored = (id, origin, name, url, read, problems, version, repairs, bool(whole))
                yield RunPage(*stored, withheld=bool(withheld), captured_at=captured_at)

    def origins(self, run: int) -> set[str]:
        return {origin for (origin,) in self._db.rows(f"SELECT origin FROM run_pages WHERE {self._of_run}", run)}

    def page_ids(self, run: int) -> set[int]:
        sql = f"SELECT page FROM run_pages JOIN pages ON id = page WHERE {self._of_run} AND linked = ?2"
        return {page for (page,) in self._db.rows(sql, run, self._linked)}

    def staged(self, run: int) -> list[tuple[int, str]]:
        """Return each of its pages with its origin, in the order in which they were read."""
        sql = f"""SELECT page, origin FROM run_pages r JOIN pages ON id = page
            WHERE {self._of_run} AND linked = ?2 ORDER BY r.rowid"""
        return self._db.rows(sql, run, self._linked)

    def urls(self, run: int) -> list[str | None]:
        """Return the URL of each of its pages, sorted."""
        sql = f"SELECT url FROM run_pages JOIN pages ON id = page WHERE {self._of_run} AND linked = ?2 ORDER BY url"
        return [url for (url,) in self._db.rows(sql, run, self._linked)]

    def last_with_input(self, source: int) -> int | None:
        """Return the newest run that was given pages or fetched some. Format 1 did not say, but its pages show it."""
        sql = """SELECT id FROM runs WHERE source = ? AND summary NOT NULL
            AND NOT coalesce(json_extract(summary, '$.of_saved_pages'), 0) AND EXISTS (
                SELECT 1 FROM run_pages JOIN pages ON pages.id = page
                WHERE run = runs.id AND (path NOT NULL OR NOT saved)
            ) ORDER BY id DESC LIMIT 1"""
        return self._db.value(sql, source)  # type: ignore[no-any-return]

    def accepted(self, source: int) -> set[str]:
        return {key for (key,) in self._db.rows("SELECT key FROM accepted WHERE source = ?", source)}

    def accept(self, source: int, key: str) -> None:
        self._db.run("INSERT OR IGNORE INTO accepted VALUES (?, ?)", source, key)

    def forget_accepted(self, source: int) -> None:
        self._db.run("DELETE FROM accepted WHERE source = ?", source)
