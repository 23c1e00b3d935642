"""How long the store keeps the pages that runs read. Their records stay, unless the user says otherwise."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from workbench.app.members.present import last_snapshots
from workbench.runtime.checks.snapshots.usual import REMEMBERED
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.store.sources import Source
from workbench.store.store import Store

_SETTING = "retention"
_OF_RECORDS = "retention of records"
_MOST_DAYS = 36_500


@dataclass(frozen=True)
class Pruned:
    pages: int = 0
    size: int = 0  # bytes
    runs: int | None = None  # that were deleted with their records; None if records are kept

    @property
    def sentence(self) -> str:
        pages, size = counted(self.pages, "page"), f"{self.size / 1e6:,.1f} MB"
        if self.runs is None:
            return f"Pruned {pages} ({size}). Their records stay."
        return f"Pruned {pages}, and {counted(self.runs, 'run')} with their records ({size})."


def retention_days(store: Store) -> int | None:
    """None if pages are kept for good."""
    if days := store.setting(_SETTING):
        return int(days)
    return None


def prunes_records(store: Store) -> bool:
    return bool(store.setting(_OF_RECORDS))


def set_retention(store: Store, days: int | None, of_records: bool = False) -> Pruned:
    """Set how many days pages are kept, and whether the runs' records go with them. It takes effect at once."""
    if days is None:
        store.set_setting(_OF_RECORDS, "")
        store.set_setting(_SETTING, "")
        return Pruned()
    if not 0 <= days <= _MOST_DAYS:
        raise WorkbenchError(f"Pages can be kept for 0 to {_MOST_DAYS:,} days, or for good.")
    with store.transaction():
        store.set_setting(_SETTING, str(days))
        store.set_setting(_OF_RECORDS, "yes" if of_records else "")
    pruned = prune(store, store.sources.all())
    if pruned.pages or pruned.runs:
        store.pruning.shrink()
    return pruned


def prune(store: Store, sources: Sequence[Source]) -> Pruned:
    """Prune these sources' old pages, if the store has a retention."""
    days = retention_days(store)
    if days is None:
        return Pruned()
    ids = [source.id for source in sources]
    with store.transaction():
        runs: set[int] = set()
        pages: set[int] = set()
        for source in map(store.sources.get, store.pruning.sharing(ids)):
            runs |= _needed_runs(store, source)
            if quarantine := source.quarantine:
                runs.add(quarantine.run)
                pages.update(filter(None, (quarantine.page, quarantine.old_page)))
        before = datetime.now(UTC) - timedelta(days=days)
        pruned = Pruned(*store.pruning.prune(ids, before, runs, pages))
        if not prunes_records(store):
            return pruned
        if any(target.failure for target in store.targets.all()):  # it has yet to get some of them
            return replace(pruned, runs=0)
        runs.update(filter(None, map(store.runs.last_with_input, ids)))
        deleted, size = store.pruning.delete_runs(ids, before, runs)
        return Pruned(pruned.pages, pruned.size + size, deleted)


def _needed_runs(store: Store, source: Source) -> set[int]:
    """The last run has the open problems. Those that shipped last become the baseline if a repair is approved."""
    runs = []
    for log in (store.run_log, *(store.of(member).run_log for member, _ in last_snapshots(store, source))):
        runs += log.history(source.id, 1)
        runs += log.shipped(source.id, REMEMBERED)
        runs += log.baseline(source.id, REMEMBERED)
    return {run.id for run in runs}
