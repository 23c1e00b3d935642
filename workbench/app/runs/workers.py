"""Read many files on every core, in order, with only a few in memory at a time."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import count
from pathlib import Path

from workbench.app.runs.batch import Outcome, Reader
from workbench.runtime.errors import WorkbenchError

_CHUNK = 50


def read_in_workers(reader: Reader, paths: Sequence[Path], cores: int) -> Iterator[Outcome]:
    # A forked copy of a process with Qt or SQLite threads is not safe.
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start_worker, (reader,))
    waiting: deque[Future[list[Outcome]]] = deque()
    try:
        for start in range(0, len(paths), _CHUNK):
            waiting.append(pool.submit(_read_chunk, start, paths[start : start + _CHUNK]))
            if len(waiting) > 4 * cores:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    except BrokenProcessPool:
        raise WorkbenchError("A worker process was killed, perhaps for lack of memory. Nothing was shipped.") from None
    finally:
        pool.shutdown(cancel_futures=True)


_reader: Reader  # in a worker


def _start_worker(reader: Reader) -> None:
    global _reader
    _reader = reader
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read_chunk(start: int, paths: Sequence[Path]) -> list[Outcome]:
    return list(map(_reader.file, count(start), paths))
