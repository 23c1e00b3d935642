"""Which of a source's runs a command means."""

from __future__ import annotations

from workbench.app.runs.reports import RunReport
from workbench.runtime.errors import WorkbenchError
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_LARGEST_ID = 2**63 - 1


def run_with_records(store: Store, source: Source, id: int | None = None) -> RunReport:
    """That run, or else the newest that has records."""
    if id is None:
        for run in store.runs.with_records(source.id, 1):
            return RunReport(store, source, run)
        raise WorkbenchError(f"No run of {source.name} has shipped records yet. Run it, or see: workbench status")
    found = None
    if 0 < id <= _LARGEST_ID:
        found = store.runs.get(source.id, id)
    if found is None:
        newest = ", ".join(str(run.id) for run in store.runs.history(source.id, 5)) or "none"
        raise WorkbenchError(f"{source.name} has no run {id}. Its newest runs: {newest}.")
    if found.summary.quarantined:
        raise WorkbenchError(f"Run {id} of {source.name} was quarantined and shipped nothing. See: workbench queue")
    return RunReport(store, source, found)


def later_quarantine(store: Store, source: Source) -> str:
    """What to add when a source's newest records are not of its newest run."""
    for newest in store.runs.history(source.id, 1):
        if newest.summary.quarantined:
            return f"The newest run of {source.name}, {newest.id}, was quarantined. These are from before it."
    return ""


def runs_to_compare(store: Store, source: Source, ids: list[int]) -> tuple[Run, Run]:
    """Those two, or else the last two that have records."""
    if len(ids) == 2:
        return run_with_records(store, source, ids[0]).run, run_with_records(store, source, ids[1]).run
    if ids:
        raise WorkbenchError("Give two runs, the old and the new, or none for the last two.")
    new = run_with_records(store, source).run
    for old in store.runs.with_records(source.id, 1, new.id):
        return old, new
    raise WorkbenchError(f"Only run {new.id} of {source.name} has records, so there is nothing to compare it with yet.")
