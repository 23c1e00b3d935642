"""The SQLite file: opening, migrating, transactions and backups."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from workbench.files import replacing
from workbench.runtime.errors import WorkbenchError, causes
from workbench.store.migrations import APPLICATION_ID, MIGRATIONS, Migration
from workbench.store.own_files import create_private, journals_of, make_private, upgrade_backup
from workbench.store.presence import Presence

_OLDEST_SQLITE = (3, 35, 0)  # for RETURNING and DROP COLUMN
_WAIT_SECONDS = 20
_CAUSES = {
    "NOTADB": "is not a workbench store. Choose another file with --store",
    "CORRUPT": "is damaged. Restore it from a backup",
    "READONLY": "is read-only. Make it and its folder writable, or work on a copy",
    "CANTOPEN": "cannot be opened. Check that it is a file in a folder that you may write to",
    "BUSY": "is being written by another program. Try again in a moment",
    "FULL": "cannot grow, because the disk is full",
    "IOERR": "cannot be read or written. Check the disk",
}


def now() -> str:
    return datetime.now(UTC).isoformat()


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found = ".".join(map(str, sqlite3.sqlite_version_info))
        needed = ".".join(map(str, _OLDEST_SQLITE))
        raise WorkbenchError(
            f"This Python has SQLite {found}, and a store needs {needed} or newer. Use a newer Python, such as "
            "those that uv installs."
        )


def _clear_journals(target: Path) -> None:
    """SQLite would play the journal of the file that a backup replaces into the backup.

    Closing that file as its only user first puts the journal into it, so it stays whole if the backup fails now.
    """
    journals = journals_of(target)
    if target.is_file() and any(journal.exists() for journal in journals):
        try:
            with closing(sqlite3.connect(target, timeout=0, isolation_level=None)) as old:
                old.execute("PRAGMA locking_mode = EXCLUSIVE")
                old.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:  # a damaged file has nothing to keep
            if _kind_of(error) == "BUSY":
                raise WorkbenchError(f"{target} is open in another program. Choose another name.") from None
    for journal in journals:
        journal.unlink(missing_ok=True)


def _kind_of(error: sqlite3.DatabaseError) -> str:
    """Such as BUSY for SQLITE_BUSY_TIMEOUT."""
    return getattr(error, "sqlite_errorname", "_").split("_")[1]


class Database:
    """Each thread gets its own connection. The journal makes a kill leave the old state or the new one."""

    def __init__(self, path: Path, migrations: Sequence[Migration] = MIGRATIONS, create: bool = True) -> None:
        _check_sqlite()
        self.path = path
        self._local = threading.local()
        self.was_upgraded = False  # just now, from an older format
        try:
            if not create and not (path.exists() and path.stat().st_size):
                raise WorkbenchError(
                    f"There is no store at {path}. Check --store, or make one with: workbench add NAME PAGE..."
                )
            create_private(path)
        except OSError as error:
            raise WorkbenchError(f"The folder for the store {path} cannot be used: {error.strerror}.") from None
        try:
            version = self._version(len(migrations))
            make_private(path)  # not before it is known to be a store
            if version < len(migrations):
                self._migrate(migrations)
                self.was_upgraded = version > 0
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise WorkbenchError(f"The store {path} is damaged: {error}. It was not changed.") from None
        self._local.presence = Presence(path)

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        self.run("PRAGMA journal_mode = WAL")
        with self.transaction(), self._explained():
            version = self._version(len(migrations))  # another program may have been first
            if 0 < version < len(migrations):
                self.back_up(upgrade_backup(self.path, version))
            for migrate in migrations[version:]:
                try:
                    migrate(self._connection)
                except ValidationError as error:
                    raise WorkbenchError(
                        f"The store {self.path} is damaged: {causes(error)}. It was not changed."
                    ) from None
                except (ValueError, LookupError, TypeError, AttributeError) as error:
                    raise WorkbenchError(
                        f"The store {self.path} is damaged, and cannot be upgraded ({error!r}). It was not changed."
                    ) from None
            self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {len(migrations)}")

    def _version(self, newest: int) -> int:
        facts = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        [(version, application, tables)] = self.rows(facts)
        if version > newest:
            raise WorkbenchError(f"The store {self.path} was made by a newer Correction Workbench. Upgrade to open it.")
        if application != APPLICATION_ID and (tables or version):
            raise WorkbenchError(f"The store {self.path} {_CAUSES['NOTADB']}.")
        return int(version)

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
            connection.execute("PRAGMA foreign_keys = ON")
            self._local.connection = connection
        return self._local.connection  # type: ignore[no-any-return]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(_kind_of(error))
            if cause is None:
                raise
            raise WorkbenchError(f"The store {self.path} {cause}.") from None

    def run(self, sql: str, *values: object) -> int:
        """Execute a statement, and return the id of the row that it inserted."""
        with self._explained():
            return self._connection.execute(sql, values).lastrowid or 0

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        return next((row[0] for row in self.rows(sql, *values)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One within another is part of the outer one."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            if self._connection.in_transaction:
                self.run("ROLLBACK")

    def back_up(self, target: Path, step: Callable[[str, int, int], None] = lambda text, done, total: None) -> None:
        """Copy what is committed. That takes a connection of its own, since this one may be in a transaction."""
        if target.resolve() in (self.path.resolve(), *journals_of(self.path)):
            raise WorkbenchError(f"{target} is the store itself. Choose another name for the backup.")
        try:
            with (
                replacing(target, private=True) as partial,
                closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as original,
                closing(sqlite3.connect(partial)) as copy,
            ):
                original.backup(
                    copy, pages=4096, progress=lambda _, left, total: step("Backing up", total - left, total)
                )
                _clear_journals(target)
        except sqlite3.Error as error:
            raise WorkbenchError(f"The backup {target} cannot be written: {error}.") from None

    def close(self) -> None:
        """Close this thread's connection."""
        connection = vars(self._local).pop("connection", None)
        if presence := vars(self._local).pop("presence", None):
            presence.end(connection.close)
        elif connection:
            connection.close()
