"""A store as a program uses it. Each method does what the command of its name does."""

from __future__ import annotations

import os
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Self

from workbench.app.application import App
from workbench.app.delivery.catching_up import Deliveries
from workbench.app.delivery.subjects import sources_of, subject_named
from workbench.app.delivery.targets import add_target
from workbench.app.history.origin import RecordOrigin, origins_named
from workbench.app.jobs import Job
from workbench.app.runs import schedules, system_scheduler
from workbench.app.runs.all_sources import run_all
from workbench.app.runs.follow_up import FollowUp
from workbench.app.sources.handing_back import Merged, import_or_merge
from workbench.app.sources.handover import Imported
from workbench.app.sources.merged_rules import Side


@dataclass(frozen=True)
class Ran:
    statuses: dict[str, str]  # by source
    failures: list[str]  # of runs that stopped with an error, and of deliveries and alerts


class Workbench:
    """An existing store: the one at `path`, or else the one that the commands use."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._app = App(Path(path) if path else None, create=False)
        self._store = self._app.store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._app.close()

    def deliver(self, name: str, target: str | os.PathLike[str], table: str | None = None) -> Deliveries:
        """Keep a file or a database table up to date from now on. The result has the `failures` of this first try."""
        return add_target(self._store, subject_named(self._store, name), os.fspath(target), table, Job())

    def schedule(self, name: str, when: str) -> None:
        """Give a source, or each of a collection's, a schedule such as "30 6 * * 1-5". An empty one means never."""
        sources = sources_of(self._store, subject_named(self._store, name))
        schedules.set_schedule(self._store, sources, when, datetime.now(UTC))

    def install_schedules(self) -> None:
        """Have the system's own scheduler run what is due."""
        system_scheduler.install(self._store)

    def run_all(self, due: bool = False) -> Ran:
        """Run every approved source, or those that are `due`, with their deliveries and alerts."""
        job = Job()
        follow_up = FollowUp(self._store)
        runs = run_all(self._store, job, due=due)
        follow_up.after_all(runs, job)
        statuses: dict[str, str] = {report.source.name: report.summary.status for report in runs.reports}
        errors = [f"{name}: {error}" for name, error in runs.errors.items()]
        return Ran(statuses | dict.fromkeys(runs.errors, "failed"), errors + follow_up.failures)

    def origin(
        self, name: str, key: str, member: str | None = None, run: int | None = None, as_of: date | None = None
    ) -> list[RecordOrigin]:
        """Return where a record came from: one origin, or for a collection's record one for each of its listings."""
        return origins_named(self._store, name, key, Job(), member, run, as_of)

    def import_source(self, path: str | os.PathLike[str], keep: Side | None = None) -> Imported | Merged:
        """Make a source from its file, or merge one that comes back. With no side to `keep`, conflicts are raised."""
        return import_or_merge(self._store, Path(path), Job(), keep)
