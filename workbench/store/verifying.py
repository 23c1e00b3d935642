"""Read the whole of a store, and say what is damaged. Nothing is changed."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

import zstandard
from pydantic import TypeAdapter

from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.showings import without_shares
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.shipping.typed import typed_records
from workbench.store.answers import unpacked_answers
from workbench.store.calendars import WrittenCalendar
from workbench.store.collections import Cancellations, Choices, CollectionCalendar
from workbench.store.edits import OneOffEdit
from workbench.store.members import Signs
from workbench.store.migrations import MIGRATIONS
from workbench.store.models import Answers, Quarantine, Repair, Summary
from workbench.store.packed_readings import unpacked_reading
from workbench.store.packing import unpack

_READERS: dict[str, Callable[[str], object]] = {
    "versions.rules": Ruleset.model_validate_json,
    "versions.created_at": datetime.fromisoformat,
    "sources.name": str,
    "sources.quarantine": Quarantine.model_validate_json,
    "pages.captured_at": datetime.fromisoformat,
    "answers.confirmed_at": datetime.fromisoformat,
    "drafts.answers": Answers.model_validate_json,
    "corrections.started_at": datetime.fromisoformat,
    "approvals.approved_at": datetime.fromisoformat,
    "schedules.kept_until": datetime.fromisoformat,
    "targets.tried_at": datetime.fromisoformat,
    "runs.started_at": datetime.fromisoformat,
    "runs.summary": Summary.model_validate_json,
    "members.signs": Signs.model_validate_json,
    "members.gone_on": date.fromisoformat,
    "snapshots.day": date.fromisoformat,
    "snapshots.summary": Summary.model_validate_json,
    "run_pages.held": TypeAdapter(list[Problem]).validate_json,
    "run_pages.repaired": TypeAdapter(dict[int, Repair]).validate_json,
    "collections.choices": Choices.model_validate_json,
    "collections.calendar": CollectionCalendar.model_validate_json,
    "cancellations.kept": Cancellations.model_validate_json,
    "edits.edit": OneOffEdit.model_validate_json,
    "calendars.written": WrittenCalendar.model_validate_json,
}
_COLUMNS = """SELECT tables.name || '.' || columns.name
    FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'"""
# Each finds what refers to something that is not there, where no foreign key says so.
_LOOSE_ENDS = {
    "Source {} has no rules.": "SELECT name FROM sources WHERE id NOT IN (SELECT source FROM versions)",
    "The approved version of {} is missing.": """SELECT name FROM sources
        WHERE approved NOT NULL AND (id, approved) NOT IN (SELECT source, number FROM versions)""",
    "The content of the saved page {} is missing.": """SELECT name FROM pages
        WHERE saved AND digest NOT IN (SELECT digest FROM blobs)""",
    "The content of the style or image {} is missing.": """SELECT address FROM resources
        WHERE digest NOT IN (SELECT digest FROM blobs)""",
    "What run {} read is missing.": """SELECT DISTINCT run FROM run_pages JOIN runs ON id = run WHERE summary NOT NULL
        AND (page, version, engine) NOT IN (SELECT page, version, engine FROM readings)""",
}
_READINGS = """SELECT 'Row ' || readings.rowid || ' of readings', linked, reading, content
    FROM pages JOIN readings ON page = pages.id LEFT JOIN bases ON bases.id = base WHERE source = ?1 AND version = ?2
    UNION ALL SELECT 'Row ' || run_pages.rowid || ' of run_pages', linked, merged, NULL
    FROM pages JOIN run_pages ON page = id WHERE source = ?1 AND version = ?2 AND merged NOT NULL"""
# The digest of a page covers its URL, and an upgrade has taken the login out of some.
_CONTENTS = """SELECT digest, blobs.content, bases.content, name, url,
        EXISTS (SELECT 1 FROM settings WHERE name = 'had login ' || digest),
        (SELECT name FROM pages WHERE original = blobs.digest)
    FROM blobs LEFT JOIN bases ON bases.id = base
    LEFT JOIN (SELECT digest, name, url FROM pages GROUP BY digest) USING (digest)"""


def faults(path: Path, step: Callable[[str], None]) -> Iterator[str]:
    """The store is read as it stands at one moment, so other programs may go on writing."""
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute("BEGIN")
            step("Checking the file")
            if broken := [*_file_faults(db), *_missing_columns(db)]:
                yield from broken
                return
            yield from _loose_ends(db)
            yield from list(_unreadable_values(db, step)) or _unfit_readings(db, step)
            yield from _changed_contents(db, step)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        yield f"SQLite cannot read it: {str(error)[:200]}."


def _file_faults(db: sqlite3.Connection) -> Iterator[str]:
    for (finding,) in db.execute("PRAGMA integrity_check(20)"):
        if finding != "ok":
            yield f"SQLite finds: {' '.join(finding.split())}."


def _missing_columns(db: sqlite3.Connection) -> Iterator[str]:
    with closing(sqlite3.connect(":memory:")) as new:
        for migrate in MIGRATIONS:
            migrate(new)
        expected = set(new.execute(_COLUMNS))
    for (name,) in sorted(expected - set(db.execute(_COLUMNS))):
        yield f"The column {name} is missing."


def _loose_ends(db: sqlite3.Connection) -> Iterator[str]:
    for table, row, parent, _ in db.execute("PRAGMA foreign_key_check"):
        yield f"Row {row} of {table} belongs to a row of {parent} that is missing."
    for sentence, sql in _LOOSE_ENDS.items():
        for (name,) in db.execute(sql):
            yield sentence.format(name)


def _unreadable_values(db: sqlite3.Connection, step: Callable[[str], None]) -> Iterator[str]:
    for name, read in _READERS.items():
        table, column = name.split(".")
        for row, value in db.execute(f"SELECT rowid, CAST({column} AS BLOB) FROM {table} WHERE {column} NOT NULL"):
            step(f"Checking {table}")
            try:
                read(value.decode())
            except (ValueError, TypeError):
                yield f"Row {row} of {name} cannot be read."
    for row, packed in db.execute("SELECT rowid, CAST(answers AS BLOB) FROM answers"):
        try:
            unpacked_answers(packed)
        except (zstandard.ZstdError, ValueError, MemoryError):
            yield f"Row {row} of answers.answers cannot be read."


def _unfit_readings(db: sqlite3.Connection, step: Callable[[str], None]) -> Iterator[str]:
    """Yield the readings that are damaged, or that no longer fit their rules because those are."""
    for source, version, text in db.execute("SELECT source, number, rules FROM versions"):
        schema = Ruleset.model_validate_json(text).schema
        for row, linked, packed, base in db.execute(_READINGS, (source, version)):
            step("Checking records")
            try:
                if not _fits(unpacked_reading(packed, base), schema, linked):
                    yield f"{row} does not fit its rules."
            except (zstandard.ZstdError, ValueError, TypeError, MemoryError):
                yield f"{row} cannot be read."


def _fits(reading: Reading, schema: Schema, linked: bool) -> bool:
    try:
        if linked:
            schema = schema.for_linked_pages()
        list(typed_records(schema, reading))
    except (LookupError, ValueError, TypeError, ArithmeticError):
        return False
    names = {field.name for field in schema.fields}
    are_named = all(names.issuperset(without_shares(row)) for row in (*reading.texts, *reading.records))
    return are_named and len(reading.texts) == len(reading.records)


def _changed_contents(db: sqlite3.Connection, step: Callable[[str], None]) -> Iterator[str]:
    resources = dict(db.execute("SELECT digest, address FROM resources"))
    for digest, packed, base, page_name, url, had_login, file_name in db.execute(_CONTENTS):
        step("Checking pages")
        try:
            content = unpack(packed, base)
        except (zstandard.ZstdError, TypeError, MemoryError):
            yield f"The content of {page_name or file_name or 'a style or image'} cannot be unpacked."
            continue
        if page_name is not None and not had_login and Page(content, url).digest != digest:
            yield f"The content of {page_name} has changed."
        elif digest in resources and hashlib.sha256(b"resource" + content).hexdigest() != digest:
            yield f"The content of {resources[digest]} has changed."
        elif page_name is None and file_name and hashlib.sha256(content).hexdigest() != digest:
            yield f"The original of {file_name} has changed."
