"""Show other programs that a store is open here, whatever else this process does with its files.

SQLite shows that with POSIX locks, and a process loses those when it closes any descriptor of the file, as a file
dialog does after a look at it. The next program to close the store then deletes the journals that are still in use.
Linux also has locks that belong to one descriptor, so the same bytes are locked with those too. On Windows all
locks are of that kind.
"""

from __future__ import annotations

import os
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from pathlib import Path

if sys.platform == "linux":
    import fcntl

# By the file's ending, the first byte and the length of what every open connection locks for reading. SQLite's
# os_unix.c calls them SHARED_FIRST with SHARED_SIZE, and UNIX_SHM_DMS. All versions must agree on them.
_LOCKED_WHILE_OPEN = {"-shm": (128, 1), "": (0x40000002, 510)}


class Presence:
    """It is made once a connection has read the store, and ends with that connection."""

    def __init__(self, store: Path) -> None:
        self._files: list[FileIO] = []
        if sys.platform != "linux":
            return
        with suppress(OSError):  # a store that is not in WAL mode has no -shm, and no journal to lose
            for ending, (start, length) in _LOCKED_WHILE_OPEN.items():
                self._files.append(FileIO(f"{store.resolve()}{ending}"))
                _set_lock(self._files[-1], fcntl.F_RDLCK, start, length)

    def end(self, close_connection: Callable[[], None]) -> None:
        """Unlock first, so that the last connection clears the journals away. Closing first would take its locks."""
        for file in self._files:
            with suppress(OSError):
                _set_lock(file, fcntl.F_UNLCK, 0, 0)
        close_connection()
        for file in self._files:
            file.close()


def _set_lock(file: FileIO, kind: int, start: int, length: int) -> None:
    fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack("hhqqi0q", kind, os.SEEK_SET, start, length, 0))
