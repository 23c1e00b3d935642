"""How long the store keeps the pages that runs read. Their records are kept for good."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from workbench.app.members.present import last_snapshots
from workbench.runtime.checks.snapshots.usual import REMEMBERED
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.store.sources import Source
from workbench.store.store import Store

_SETTING = "retention"
_MOST_DAYS = 36_500


@dataclass(frozen=True)
class Pruned:
    pages: int = 0
    size: int = 0  # bytes

    @property
    def sentence(self) -> str:
        return f"Pruned {counted(self.pages, 'page')} ({self.size / 1e6:,.1f} MB). Their records stay."


def retention_days(store: Store) -> int | None:
    """None if pages are kept for good."""
    if days := store.setting(_SETTING):
        return int(days)
    return None


def set_retention(store: Store, days: int | None) -> Pruned:
    """It takes effect at once."""
    if days is None:
        store.set_setting(_SETTING, "")
        return Pruned()
    if not 0 <= days <= _MOST_DAYS:
        raise WorkbenchError(f"Pages can be kept for 0 to {_MOST_DAYS:,} days, or for good.")
    store.set_setting(_SETTING, str(days))
    pruned = prune(store, store.sources.all())
    if pruned.pages:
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
        return Pruned(*store.pruning.prune(ids, datetime.now(UTC) - timedelta(days=days), runs, pages))


def _needed_runs(store: Store, source: Source) -> set[int]:
    """The last run has the open problems. Those that shipped last become the baseline if a repair is approved."""
    runs = []
    for log in (store.run_log, *(store.of(member).run_log for member, _ in last_snapshots(store, source))):
        runs += log.history(source.id, 1)
        runs += log.shipped(source.id, REMEMBERED)
        runs += log.baseline(source.id, REMEMBERED)
    return {run.id for run in runs}
