"""Read pages with a ruleset, and pack them for the store. Many files are read on every core."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.app.readings import read_page
from workbench.logins import page_without_login
from workbench.runtime.documents.loading import load_bare
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading
from workbench.scraping.inputs import origin_of_file

if TYPE_CHECKING:
    from workbench.store.pages import Packed

CaptureOf = Callable[[str], datetime | None]  # by its path, when a file that does not say so was captured

_WORTH_A_POOL = 400  # files; starting the workers takes as long as reading this many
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
    capture_of: CaptureOf | None = None

    def page(self, origin: str, page: Page, path: Path | None = None, copy: bool = True) -> Outcome:
        if self.keep and page.digest in self.read_before:
            return Outcome(origin, _packed(page, copy, path))
        try:
            reading = read_page(self.rules, page)
        except WorkbenchError as error:
            return Outcome(origin, error=str(error))
        if not self.keep:
            return Outcome(origin, reading=reading)
        return Outcome(origin, _packed(page, copy or bool(reading.problems), path), reading)

    def file(self, position: int, path: Path) -> Outcome:
        origin = origin_of_file(path)
        try:
            page = page_without_login(load_bare(path))
            if self.capture_of and page.captured_at is None:
                page = replace(page, captured_at=self.capture_of(origin))
            return self.page(origin, page, path, copy=position < COPIED)
        except WorkbenchError as error:
            return Outcome(origin, error=str(error))

    def files(self, paths: Sequence[Path]) -> Iterator[Outcome]:
        cores = min(os.cpu_count() or 1, _MOST_WORKERS)
        if len(paths) < _WORTH_A_POOL or cores == 1:
            yield from map(self.file, count(), paths)
            return
        from workbench.app.runs.workers import read_in_workers  # slow to import

        yield from read_in_workers(self, paths, cores)


def _packed(page: Page, with_content: bool, path: Path | None) -> Packed:
    from workbench.store.pages import Packed  # `extract` has no store

    return Packed.of(page, with_content, path)
