"""The members that a source has at present."""

from __future__ import annotations

from workbench.store.members import Member
from workbench.store.run_log import Run
from workbench.store.sources import Source
from workbench.store.store import Store


def present_members(store: Store, source: Source) -> list[tuple[Member, Run | None]]:
    """Return each member that has not gone, with its last snapshot, whether that shipped or not.

    A stray file that never shipped counts only until the next run.
    """
    newest = next((run.id for run in store.whole.run_log.history(source.id, 1)), None)
    present = []
    for member in store.members.of(source.id):
        log = store.of(member).run_log
        last = next(iter(log.history(source.id, 1)), None)
        is_failed_file = last and last.summary.quarantined and not any("://" in at for at in member.signs.places[:1])
        is_stray = is_failed_file and last and last.id != newest and not log.with_records(source.id, 1)
        if not (member.gone_on or (is_stray and member.name)):
            present.append((member, last))
    return present


def last_snapshots(store: Store, source: Source) -> list[tuple[Member, Run]]:
    """Return the present members that have run, each with its last snapshot."""
    return [(member, last) for member, last in present_members(store, source) if last]
