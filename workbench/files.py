"""Replace a file whole or not at all, and let no more people read it than could before."""

from __future__ import annotations

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.runtime.errors import WorkbenchError

JOURNALS = ("-wal", "-shm", "-journal")  # SQLite keeps these beside a database, under its name


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Yield a path to write to. It replaces `path` only if nothing goes wrong.

    A `private` file is its owner's alone. Any other keeps its permissions, or gets the usual ones if it is new.
    """
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            yield path
        else:
            yield from _through_partial(path.resolve(), private)
    except OSError as error:
        raise WorkbenchError(f"{path} cannot be written: {error.strerror}.") from None


def write_private(path: Path, text: str) -> None:
    """Write a file that is its owner's alone, in a folder that is too if it is new."""
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise WorkbenchError(f"{path.parent} cannot be made: {error.strerror}.") from None
    with replacing(path, private=True) as partial:
        partial.write_text(text, encoding="utf-8")


def _through_partial(target: Path, private: bool) -> Iterator[Path]:
    exists = target.exists()
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    partial.touch(0o600 if private or exists else 0o666, exist_ok=False)
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        if exists and not private:
            _copy_permissions(target, partial)
        partial.replace(target)
    finally:
        with suppress(OSError):
            partial.unlink()


def _copy_permissions(original: Path, copy: Path) -> None:
    wanted = original.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(copy, -1, wanted.st_gid)
            os.chown(copy, wanted.st_uid, -1)
    if copy.stat().st_gid != wanted.st_gid:  # the group's rights must not pass to another group
        copy.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)
        return
    shutil.copystat(original, copy)  # with any access list, and with the times, which are not wanted
    os.utime(copy)
