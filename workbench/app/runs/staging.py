"""Read a run's pages into the store, where they wait for the verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.readings import stored_reading
from workbench.app.runs.batch import CaptureOf, Outcome, Reader
from workbench.fetching.fetcher import Fetched
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.pages import OtherRole
from workbench.store.sources import Source
from workbench.store.store import Store

_BATCH = 200


@dataclass
class Stage:
    """A source's own pages, or with the linked side of the store and its rules, the linked ones."""

    store: Store
    source: Source
    job: Job
    run: int
    version: int
    rules: Ruleset
    began: float = 0.0  # by the monotonic clock
    capture_of: CaptureOf | None = None
    unchanged: int = 0
    unreadable: dict[str, str] = field(default_factory=dict)  # by path or URL, why

    @cached_property
    def _reader(self) -> Reader:
        read_before = self.store.pages.read_already(self.source.id, self.version)
        return Reader(self.rules, keep=True, read_before=read_before, capture_of=self.capture_of)

    def read_files(self, paths: Sequence[Path], origins: Mapping[str, str] | None = None) -> None:
        """`origins` has, by their paths, other names for files."""
        origins = origins or {}
        outcomes = self._reader.files(paths)
        done = 0
        while batch := list(islice(outcomes, _BATCH)):
            done += len(batch)
            self.job.step("Reading pages", done, len(paths))
            with self.store.transaction():
                for outcome in batch:
                    self._keep(replace(outcome, origin=origins.get(outcome.origin, outcome.origin)))

    def read_fetched(self, fetched: Fetched) -> None:
        outcome = self._reader.page(fetched.url, fetched.page)
        with self.store.transaction():
            page = self._keep(outcome)
            if page and (fetched.etag or fetched.modified):
                self.store.pages.set_validators(self.source.id, fetched.url, page, fetched.etag, fetched.modified)

    def reread(self, pages: Sequence[tuple[int, str]]) -> None:
        """Pages that the store has, each with its origin."""
        for number, (page, origin) in enumerate(pages):
            self.job.step("Reading pages", number, len(pages))
            with self.store.transaction():
                self.unchanged += self.store.pages.reading(page, self.version) is not None
                stored_reading(self.store, page, self.version, self.rules)
                self.store.runs.add_page(self.run, page, origin, self.version)

    def _keep(self, outcome: Outcome) -> int | None:
        if outcome.packed is None:
            self.unreadable[outcome.origin] = outcome.error or ""
            return None
        try:
            page = self.store.pages.add(self.source.id, outcome.packed, saved=False)
        except OtherRole as error:
            self.unreadable[outcome.origin] = str(error)
            return None
        if outcome.reading is None:
            self.unchanged += 1
        else:
            self.store.pages.set_reading(page, self.version, outcome.reading)
        self.store.runs.add_page(self.run, page, outcome.origin, self.version)
        return page
