"""Take turns, among threads and among programs. The system holds each lock, so one ends with its process."""

from __future__ import annotations

import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.app.jobs import Job
from workbench.runtime.errors import WorkbenchError
from workbench.store.own_files import locks_folder
from workbench.store.sources import Source
from workbench.store.store import Store

LONGEST_WAIT = 600  # seconds; with no limit, scheduled runs would pile up behind one that hangs
_POLL_SECONDS = 0.2


@contextmanager
def run_lock(store: Store, source: Source, job: Job) -> Iterator[Source]:
    """Wait for any other run of the source, and give the source as that run left it."""
    with lock(store, f"source-{source.id}", f"another run of {source.name}", job):
        yield store.sources.get(source.id)


@contextmanager
def lock(store: Store, name: str, holder: str, job: Job) -> Iterator[None]:
    """`holder` says who else would have it."""
    from filelock import FileLock, Timeout  # slow to import

    give_up_at = time.monotonic() + LONGEST_WAIT
    while True:
        try:
            mode = store.path.stat().st_mode & 0o666
            held = FileLock(_folder(store, mode) / name, mode=mode, fallback_to_soft=False).acquire(_POLL_SECONDS)
            break
        except Timeout:
            job.step(f"Waiting for {holder}")
        except OSError as error:
            raise WorkbenchError(
                f"No lock can be taken beside the store {store.path}: {error.strerror}. Make its folder writable."
            ) from None
        if time.monotonic() > give_up_at:
            raise WorkbenchError(f"Gave up after waiting {LONGEST_WAIT // 60} minutes for {holder}. Try again later.")
    with held:
        yield


def _folder(store: Store, mode: int) -> Path:
    """Return the folder of the locks, made if need be. A group that may write the store may use it too."""
    folder = locks_folder(store.path)
    with suppress(FileExistsError):
        folder.mkdir(0o700)
        if mode & stat.S_IWGRP:
            folder.chmod(0o770 | stat.S_ISGID)
    return folder
