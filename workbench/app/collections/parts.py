"""What each member of a collection's sources brings to it."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date, datetime
from functools import cached_property

from workbench.app.history.changes import known_after
from workbench.app.history.days import newest_snapshots
from workbench.app.history.following_edits import is_next_in_a_series
from workbench.app.history.known import Matches, matches
from workbench.app.history.snapshots import Past
from workbench.app.jobs import Job
from workbench.app.runs.reports import RunReport
from workbench.exports.events import EventFields
from workbench.runtime.collector import collector_paused
from workbench.store.collections import Collection
from workbench.store.sources import Source
from workbench.store.store import Store


class Part:
    """All that needs the source's rules is done at once, since the store keeps only a few sources' rules in hand."""

    def __init__(self, snapshot: RunReport, past: Past | None = None) -> None:
        self.snapshot = snapshot
        self.past = past or Past(snapshot.store, snapshot.source, snapshot.summary.version)
        self.roles = EventFields.of(self.past.schema)
        self.time_zone = snapshot.time_zone
        self.placing = snapshot.placing()
        self.keys = snapshot.keys()
        known = known_after(self.past, snapshot.run)
        self.records = [*known.shipped, *known.waiting]  # one that is only held back is as it last shipped

    @cached_property
    def read_at(self) -> datetime:
        return self.past.read_at(self.snapshot.run)

    def earlier_records(self, earlier: Part) -> Matches:
        """Return what each of its records was in an earlier part of the same member."""
        if earlier is self:
            return {record: record for record in self.records}
        pairs = matches(self.past.schema, earlier.records, self.records)
        return {new: old for new, old in pairs.items() if not is_next_in_a_series(old, new, self.read_at.date())}


def sources_of(store: Store, collection: Collection) -> list[Source]:
    return [store.sources.get(id) for id in collection.sources]


@collector_paused()
def newest_parts(store: Store, collection: Collection, job: Job, as_of: date | None = None) -> dict[int, Part]:
    """Return each member's part by the member's id, in the order of the sources."""
    parts = {}
    for number, source in enumerate(sources_of(store, collection)):
        job.step("Reading the sources", number, len(collection.sources))
        for snapshot in newest_snapshots(store, source, as_of):
            parts[snapshot.member_id] = Part(snapshot)
    return parts


@collector_paused()
def parts_after(store: Store, collection: Collection, run: int, later: Mapping[int, Part]) -> dict[int, Part]:
    """Return the parts as they were after a run. Their fields have the names that they have in the `later` parts."""
    parts = {}
    for source in sources_of(store, collection):
        last = store.runs.with_records(source.id, 1, run + 1)
        for member in store.members.of(source.id):
            own = store.of(member)
            for then in own.runs.with_records(source.id, 1, run + 1):
                if member.gone_on and last and then.id != last[0].id:
                    continue
                snapshot = RunReport(own, source, then)
                now = later.get(member.id)
                if now is None:
                    parts[member.id] = Part(snapshot)
                else:
                    parts[member.id] = now if now.snapshot.id == then.id else Part(snapshot, now.past)
    return parts
