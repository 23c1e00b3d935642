"""Which of a source's runs a command means."""

from __future__ import annotations

from datetime import date

from workbench.app.history.days import newest_report
from workbench.app.members.health import some_of
from workbench.app.members.present import last_snapshots
from workbench.app.runs.releasing import snapshots_of
from workbench.app.runs.reports import RunReport
from workbench.runtime.errors import WorkbenchError
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_LARGEST_ID = 2**63 - 1


def newest_records(store: Store, source: Source, as_of: date | None = None) -> RunReport:
    """Return each member's newest records, or its newest up to a day. With one member's store, they are its own."""
    if report := newest_report(store, source, as_of):
        return report
    if as_of and newest_report(store, source):
        raise WorkbenchError(f"{source.name} has no records of {as_of} or before. Load earlier days with backfill.")
    raise WorkbenchError(f"No run of {source.name} has shipped records yet. Run it, or see: workbench status")


def newest_version(store: Store, source: Source) -> int:
    """Return the version of the rules that read the source's newest records."""
    for run in store.whole.runs.with_records(source.id, 1):
        return run.summary.version
    return newest_records(store.whole, source).summary.version


def run_with_records(store: Store, source: Source, id: int | None = None) -> RunReport:
    """That run, or else each member's newest records."""
    if id is None:
        return newest_records(store, source)
    if store.scope and 0 < id <= _LARGEST_ID and (own := snapshots_of(store, source, id)):
        parts = tuple(RunReport(store.at(filed), source, run) for filed, run in own if not run.summary.quarantined)
        if len(parts) > 1:
            return RunReport(store.whole, source, parts[-1].run, parts=parts)
        store = store.at(own[-1][0])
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
    last = last_snapshots(store, source)
    if store.scope:
        last = [(member, run) for member, run in last if member.id == store.scope.member.id]
    stopped = [(member, run) for member, run in last if run.summary.quarantined]
    if len(stopped) > 1:
        names = some_of([member.name for member, _ in stopped])
        return f"The newest runs of {names} were quarantined. Their records are from before, if they have any."
    for member, run in stopped:
        return f"The newest run of {member.name or source.name}, {run.id}, was quarantined. These are from before it."
    return ""


def runs_to_compare(store: Store, source: Source, ids: list[int]) -> tuple[Run, Run]:
    """Those two, or else the last two that have records."""
    if len(ids) == 2:
        return run_with_records(store, source, ids[0]).run, run_with_records(store, source, ids[1]).run
    if ids:
        raise WorkbenchError("Give two runs, the old and the new, or none for the last two.")
    runs = store.runs.with_records(source.id, 2)
    if len(runs) == 2:
        return runs[1], runs[0]
    new = run_with_records(store, source, runs[0].id if runs else None).run
    for member in [store.scope.member] if store.scope else store.members.of(source.id):
        for filed in store.members.past_days(member, 2):
            if (old := store.at(filed).runs.get(source.id, filed.run)) and (filed.run, filed.day) != (new.id, new.day):
                return old, new
    raise WorkbenchError(f"Only run {new.id} of {source.name} has records, so there is nothing to compare it with yet.")
