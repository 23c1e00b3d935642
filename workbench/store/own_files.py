"""Where a store is, which files belong to it, and who may read them. They hold logins."""

from __future__ import annotations

import glob
import os
import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path

from platformdirs import user_data_path

from workbench.files import JOURNALS
from workbench.store.migrations import APPLICATION_ID

_SHARED_WITH_GROUP = 0o660  # SQLite never makes a file so, which shows that its owner chose it


def default_path() -> Path:
    return Path(os.environ.get("WORKBENCH_STORE") or _own_folder() / "store.db")


def _own_folder() -> Path:
    return user_data_path("correction-workbench", appauthor=False)


def journals_of(store: Path) -> list[Path]:
    return [Path(f"{store.resolve()}{ending}") for ending in JOURNALS]


def locks_folder(store: Path) -> Path:
    """Return the folder of the runs' locks. It is beside the store itself, by whichever link that was opened."""
    return Path(f"{store.resolve()}.locks")


def log_file(store: Path) -> Path:
    """Return the file that takes the messages of the runs that the system's scheduler starts."""
    return Path(f"{store.resolve()}.log")


def is_a_store(path: Path) -> bool:
    """Return whether a file is any store of the workbench."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        return bool(db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    return False


def upgrade_backup(store: Path, version: int) -> Path:
    """Return a name beside the store for its copy in an older format, which no earlier backup has."""
    path = store.with_name(f"{store.name}.format-{version}.bak")
    number = 1
    while path.exists():
        number += 1
        path = store.with_name(f"{store.name}.format-{version}.{number}.bak")
    return path


def create_private(store: Path) -> None:
    """Make an empty store that only its owner can read, unless there is one. SQLite gives its journals that mode."""
    target = store.resolve()
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    if not target.exists():
        with suppress(OSError):  # another program was first, or else SQLite will say what is wrong
            target.touch(0o600, exist_ok=False)


def make_private(store: Path) -> None:
    """Take other users' rights from a store and from all that belongs to it. A folder of the user's own is left."""
    paths: list[Path] = []
    for name in (store, store.resolve()):
        paths += name.parent.glob(f"{glob.escape(name.name)}.format-*.bak")
    if stat.S_IMODE(store.stat().st_mode) != _SHARED_WITH_GROUP:
        paths += [store, *journals_of(store), locks_folder(store)]
        if store.resolve().parent == _own_folder().resolve():
            paths.append(_own_folder())
    for path in paths:
        with suppress(OSError):  # it is not there, or is another user's, or its disk has no modes
            mode = stat.S_IMODE(path.stat().st_mode)
            if mode & ~stat.S_IRWXU:
                path.chmod(mode & stat.S_IRWXU)
