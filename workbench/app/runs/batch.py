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
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from workbench.app.readings import read_page
from workbench.logins import page_without_login
from workbench.runtime.documents.loading import load_bare
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading
from workbench.scraping.inputs import origin_of_file
from workbench.store.pages import Packed

_WORTH_A_POOL = 400  # files; starting the workers takes as long as reading this many
_CHUNK = 50
_MOST_WORKERS = 61  # Windows refuses a larger pool
COPIED = 500  # files that a run copies into the store, besides those with problems; all would fill the disk


@dataclass(frozen=True)
class Outcome:
    origin: str
    packed: Packed | None = None
    reading: Reading | None = None  # None if the page was read before
    error: str | None = None


@dataclass(frozen=True)
class Reader:
    rules: Ruleset
    keep: bool = False  # pack each page for the store
    read_before: frozenset[str] = frozenset()

    def page(self, origin: str, page: Page, path: Path | None = None, copy: bool = True) -> Outcome:
        if self.keep and page.digest in self.read_before:
            return Outcome(origin, Packed.of(page, with_content=copy, path=path))
        try:
            reading = read_page(self.rules, page)
        except WorkbenchError as error:
            return Outcome(origin, error=str(error))
        if not self.keep:
            return Outcome(origin, reading=reading)
        return Outcome(origin, Packed.of(page, copy or bool(reading.problems), path), reading)

    def file(self, position: int, path: Path) -> Outcome:
        origin = origin_of_file(path)
        try:
            return self.page(origin, page_without_login(load_bare(path)), path, copy=position < COPIED)
        except WorkbenchError as error:
            return Outcome(origin, error=str(error))

    def files(self, paths: Sequence[Path]) -> Iterator[Outcome]:
        cores = min(os.cpu_count() or 1, _MOST_WORKERS)
        if len(paths) < _WORTH_A_POOL or cores == 1:
            yield from map(self.file, count(), paths)
            return
        # A forked copy of a process with Qt or SQLite threads is not safe.
        pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start_worker, (self,))
        waiting: deque[Future[list[Outcome]]] = deque()
        try:
            for start in range(0, len(paths), _CHUNK):
                waiting.append(pool.submit(_read_chunk, start, paths[start : start + _CHUNK]))
                if len(waiting) > 4 * cores:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()
        except BrokenProcessPool:
            raise WorkbenchError(
                "A worker process was killed, perhaps for lack of memory. Nothing was shipped."
            ) from None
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
