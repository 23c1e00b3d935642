"""A morning's changes across a collection. Each source's records are paired as in its own diff."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

from workbench.app.collections.events import Event
from workbench.app.collections.merged import Merged, merged_from, newest_merged
from workbench.app.collections.parts import parts_after
from workbench.app.collections.titles import title_of
from workbench.app.history.changes import Change
from workbench.app.history.following_edits import is_next_in_a_series
from workbench.app.history.snapshots import PastRecord
from workbench.app.jobs import Job
from workbench.app.store_settings import store_zone
from workbench.runtime.collector import collector_paused
from workbench.runtime.errors import WorkbenchError
from workbench.store.collections import Collection
from workbench.store.store import Store

_MOST_SNAPSHOTS = 200_000  # are searched for where the newest morning began
_ONE_NIGHT = timedelta(minutes=30)  # runs that follow each other this closely belong together, also across midnight


class News(StrEnum):
    """What has happened to an event, the most pressing first."""

    CANCELLED = "cancelled"
    POSTPONED = "postponed"
    MOVED = "moved"
    SOLD_OUT = "sold out"
    BACK_ON = "back on"
    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"
    OVER = "over"


@dataclass(frozen=True)
class EventChange:
    kind: News
    old: Event | None
    new: Event | None
    names: Sequence[str] = ()  # the fields that are told

    @property
    def event(self) -> Event:
        event = self.new or self.old
        assert event is not None
        return event

    @property
    def details(self) -> str:
        return Change(self.old, self.new).details_of(self.names)

    @property
    def sentence(self) -> str:
        return ": ".join(filter(None, (f"{self.kind} {self.event.key}", self.details)))

    def facts(self) -> dict[str, object]:
        fields = Change(self.old, self.new).fields()
        if self.old and self.new:
            fields = {name: [self.old.values[name], self.new.values[name]] for name in self.names}
        return {"change": self.kind, "key": self.event.key, "fields": fields, "sources": self.event.sources}


@dataclass(frozen=True)
class Morning:
    old_run: int
    new_run: int
    since: str  # when the old run started
    changes: list[EventChange]  # the most pressing first, and the events that are over last

    @property
    def counts(self) -> str:
        counts = Counter(change.kind for change in self.changes)
        over = counts.pop(News.OVER, 0)
        text = ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "no changes"
        return f"{text}; {over:,} over" if over else text

    @property
    def sentence(self) -> str:
        return f"From run {self.old_run} ({self.since}) to run {self.new_run}: {self.counts}."


def usual_fields(merged: Merged) -> list[str]:
    """Return the fields that count as a change until the user chooses."""
    return [field.name for field in merged.distinct_fields if field.type != "image"]


def counted_fields(merged: Merged) -> list[str]:
    chosen = merged.collection.choices.counted
    return usual_fields(merged) if chosen is None else list(chosen)


def changes_between(store: Store, collection: Collection, runs: Sequence[int], job: Job) -> Morning:
    """Return the changes from after one run to after another, or with no runs those of the newest morning."""
    if not runs:
        morning = mornings_changes(newest_merged(store, collection, job), job)
        if morning is None:
            raise WorkbenchError(f"No source of {collection.name} has run twice, so there is nothing to compare yet.")
        return morning
    if len(runs) != 2:
        raise WorkbenchError("Give two runs, the old and the new, or none for the newest morning.")
    check_run(store, collection, runs[0])
    return _changes(merged_after(store, collection, runs[1], job), runs[0], runs[1], job)


def check_run(store: Store, collection: Collection, run: int) -> None:
    known = list(dict.fromkeys(id for id, _, _ in store.collections.runs(collection.id, _MOST_SNAPSHOTS)))
    if run not in known:
        newest = ", ".join(map(str, known[:5])) or "none"
        raise WorkbenchError(f"No source of {collection.name} has records from run {run}. The newest runs: {newest}.")


def merged_after(store: Store, collection: Collection, run: int, job: Job) -> Merged:
    """Return the collection as it was after that run of one of its sources."""
    check_run(store, collection, run)
    return merged_from(store, collection, parts_after(store, collection, run, {}), job)


def mornings_changes(now: Merged, job: Job) -> Morning | None:
    """Return what the newest day's runs have changed, or None if there is nothing to compare them with."""
    runs = now.store.collections.runs(now.collection.id, _MOST_SNAPSHOTS)
    old = _last_run_before_today(now.store, runs) or _last_run_before_a_repeat(runs)
    return _changes(now, old, runs[0][0], job) if old else None


def _last_run_before_today(store: Store, runs: Sequence[tuple[int, int, str]]) -> int | None:
    """Return the last run before the day of the newest, so that running a source again hides none of its changes."""
    zone = store_zone(store)
    later = today = None
    members = set()
    for run, member, started_at in runs:
        start = datetime.fromisoformat(started_at).astimezone(zone)
        today = today or start.date()
        if later and start.date() < today and (member in members or later - start > _ONE_NIGHT):
            return run
        members.add(member)
        later = start
    return None


def _last_run_before_a_repeat(runs: Sequence[tuple[int, int, str]]) -> int | None:
    """Return the end of the last round but one. A round ends where one of its members runs again."""
    members: set[int] = set()
    end = last = None
    for run, member, _ in reversed(runs):
        if member in members:
            end = last if last != run else end
            members = set()
        members.add(member)
        last = run
    return end


@collector_paused()
def _changes(now: Merged, old_run: int, new_run: int, job: Job) -> Morning:
    store, collection = now.store, now.collection
    then = merged_from(store, collection, parts_after(store, collection, old_run, now.parts), job, now.united)
    counted = counted_fields(now)
    earlier = _earlier_events(then, now)
    changes = []
    for new in now.all_events:
        old = earlier.get(new)
        is_wanted = not now.leaves_out(new) or (old is not None and not now.leaves_out(old))
        if is_wanted and (change := _change(old, new, counted)):
            changes.append(change)
    survivors = set(earlier.values())
    for old in then.events:
        if old not in survivors:
            changes.append(EventChange(News.OVER if _is_over(old, now) else News.GONE, old, None))
    order = list(News)
    since = f"{store.runs.started_at(old_run).astimezone(store_zone(store)):%Y-%m-%d %H:%M}"
    return Morning(old_run, new_run, since, sorted(changes, key=lambda change: order.index(change.kind)))


def _earlier_events(then: Merged, now: Merged) -> dict[Event, Event]:
    """Return what each event was: the one that had any of its listings, or else the one that it takes the place of."""
    was_in: dict[PastRecord, Event] = {entry.record: event for event in then.all_events for entry in event.entries}
    earlier_records: dict[PastRecord, PastRecord] = {}
    for member, part in now.parts.items():
        if member in then.parts:
            earlier_records |= part.earlier_records(then.parts[member])
    earlier = {}
    for event in now.all_events:
        for entry in event.entries:
            if old := was_in.get(earlier_records.get(entry.record, entry.record)):
                earlier[event] = old
                break
    survivors = {was_in[record] for record in earlier_records.values() if record in was_in}
    venues = {old.venue_key for old in then.all_events if old not in survivors}
    venues &= {event.venue_key for event in now.all_events if event not in earlier}
    for with_start in (True, False):  # another source has taken it over; or it has moved both its day and its time
        olds, news = (_by_name(merged.all_events, venues, with_start) for merged in (then, now))
        for name, event in news.items():
            old = olds.get(name)
            if old is None or old in survivors or event in earlier:
                continue
            if not is_next_in_a_series(old, event, event.entries[0].reader.part.read_at.date()):
                earlier[event] = old
                survivors.add(old)
    return earlier


def _by_name(events: Sequence[Event], venues: set[str], with_start: bool) -> dict[Hashable, Event]:
    """Return the events at these venues that alone have their title there, or their title and start."""
    named: dict[Hashable, list[Event]] = {}
    for event in events:
        if event.start and event.values["title"] and event.venue_key in venues:
            name = (title_of(event.values["title"]).whole, event.venue_key, with_start and event.values["start"])
            named.setdefault(name, []).append(event)
    return {name: found[0] for name, found in named.items() if len(found) == 1}


def _change(old: Event | None, new: Event, counted: Sequence[str]) -> EventChange | None:
    if old is None:
        return EventChange(News.NEW, None, new, ["status"] if new.notice else [])
    differing = Change(old, new).names
    names = [name for name in differing if name in counted]
    if "start" in names:  # the sources' own days and times would say it again
        names = [name for name in names if name in ("start", "end") or not _is_temporal(new, name)]
    if new.notice != old.notice and "status" in differing:
        if new.notice in (News.CANCELLED, News.POSTPONED):  # whichever fields count
            return EventChange(News(new.notice), old, new, names or ["status"])
        if old.notice in (News.CANCELLED, News.POSTPONED) and "start" not in differing:
            return EventChange(News.BACK_ON, old, new, names or ["status"])
    if not names:
        return None
    if _has_moved(old, new, names):
        return EventChange(News.MOVED, old, new, names)
    is_sold_out = new.notice == News.SOLD_OUT and old.notice != News.SOLD_OUT and "status" in names
    return EventChange(News.SOLD_OUT if is_sold_out else News.CHANGED, old, new, names)


def _is_temporal(event: Event, name: str) -> bool:
    return event.schema.field(name).value_type.is_temporal


def _has_moved(old: Event, new: Event, names: Sequence[str]) -> bool:
    """Return whether it has another start or venue. One that only gains its time, or its venue, has not moved."""
    if old.start is None or new.start is None:
        return False
    has_same_winner = old.entries[0].reader.source == new.entries[0].reader.source
    if "venue" in names and old.values["venue"] and new.values["venue"] and has_same_winner:
        return True
    if not any(_is_temporal(new, name) for name in names):
        return False
    return old.day != new.day if old.is_all_day or new.is_all_day else old.typed["start"] != new.typed["start"]


def _is_over(event: Event, now: Merged) -> bool:
    """Return whether an event had begun, or a run of days had ended, when its source was last read."""
    if event.start is None:
        return False
    entry = event.entries[0]
    part = now.parts.get(entry.reader.snapshot.member_id)
    read_at = (part or entry.reader.part).read_at.astimezone(entry.reader.placing.zone)
    if isinstance(event.start, datetime):
        return event.start < (read_at if event.start.tzinfo else read_at.replace(tzinfo=None))
    end = event.values["end"]
    return (date.fromisoformat(end[:10]) - timedelta(days=1) if end else event.start) < read_at.date()
