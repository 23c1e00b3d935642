"""Bring targets up to date. What changes records calls this afterwards, and a target that fails stops nothing else."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

from workbench.app.delivery.progress import Progress, failure_sentence, present_mark
from workbench.app.delivery.subjects import sources_of
from workbench.app.jobs import Job
from workbench.app.protected import Protected
from workbench.app.runs.locks import lock
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.store.store import Store
from workbench.store.targets import Target

_RETRY = timedelta(minutes=4)  # just under the beat of the system's scheduler


@dataclass
class Deliveries:
    store: Store
    job: Job
    done: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @cached_property
    def _protected(self) -> Protected:
        return Protected(self.store)

    def bring_up_to_date(self, targets: Iterable[Target], thorough: bool = False) -> Deliveries:
        """Write those that are behind. A `thorough` delivery also mends what others have done to the rest."""
        for target in targets:
            if thorough or Progress.of(self.store, target).is_behind:
                self._try(target, thorough)
        return self

    def _try(self, target: Target, thorough: bool) -> None:
        try:
            with lock(self.store, f"target-{target.id}", f"another delivery to {target}", self.job):
                if present := self.store.targets.get(target.id):
                    mark = present_mark(self.store, present)  # before the records are read, which may change meanwhile
                    self.done.append(self._write(present, thorough))
                    self.store.targets.succeeded(target.id, mark)
        except WorkbenchError as error:
            cause = "The delivery was cancelled." if isinstance(error, Cancelled) else str(error)
            self.store.targets.failed(target.id, cause)
            self.failures.append(failure_sentence(target, cause))

    def _write(self, target: Target, thorough: bool) -> str:
        self.job.step(f"Delivering to {target}")
        if target.table is None:
            from workbench.app.delivery.to_files import write_newest  # each of the two is slow to import

            return write_newest(self.store, target, self._protected, self.job)
        from workbench.app.delivery.to_databases import write_days

        return write_days(self.store, target, self.job, thorough)


def deliver_changes(store: Store, sources: Collection[int], job: Job) -> Deliveries:
    """Bring up to date every target that has records of these sources."""
    changed = set(sources)
    targets = [target for target in store.targets.all() if changed.intersection(sources_of(store, target.subject))]
    return Deliveries(store, job).bring_up_to_date(targets)


def overdue_targets(store: Store) -> list[Target]:
    """Return those that are behind, but for any that has only just failed."""
    now = datetime.now(UTC)
    overdue = []
    for target in store.targets.all():
        has_just_failed = target.failure and target.tried_at and abs(now - target.tried_at) < _RETRY
        if not has_just_failed and Progress.of(store, target).is_behind:
            overdue.append(target)
    return overdue
