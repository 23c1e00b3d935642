"""One record, run by run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from workbench.app.history.changes import Change, known_after
from workbench.app.history.choosing import newest_version
from workbench.app.history.keys import (
    AmbiguousKey,
    UnknownKey,
    advice_on_keys,
    key_mark,
    keys_like,
    listed_keys,
    record_named,
)
from workbench.app.history.known import Known, matches, step
from workbench.app.history.snapshots import KEY_SEPARATOR, Past, PastRecord, PastRun
from workbench.app.jobs import Job
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.store.members import Member
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store


class State(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    SAME = "same"
    HELD = "held"  # it, or a page that it may stand on
    QUARANTINED = "quarantined"
    GONE = "gone"


@dataclass(frozen=True)
class Entry:
    run: Run
    state: State
    change: Change | None = None  # where it shipped

    @property
    def when(self) -> str:
        """Return the time of its run, or the earlier day that the run has filed."""
        return f"{self.run.past.day} filed" if self.run.past else self.run.when

    @property
    def details(self) -> str:
        if self.change is None:
            return ""
        return self.change.details

    def facts(self) -> dict[str, object]:
        return {
            "run": self.run.id,
            "run_at": self.run.started_at.isoformat(timespec="seconds"),
            "as_of": self.run.day and self.run.day.isoformat(),
            "change": self.state,
            "record": self.change and self.change.record.values,
            "fields": self.change.fields() if self.change else {},
        }


@dataclass(frozen=True)
class Timeline:
    key: str
    entries: list[Entry]  # oldest first


@dataclass(frozen=True)
class _Sighting:
    record: PastRecord
    is_held: bool


_Sightings = dict[tuple[int, date | None], _Sighting]  # by run and day


def timeline(store: Store, source: Source, key: str, job: Job, last: int | None = None) -> Timeline:
    """`key` is a record's key or some of its parts. `last` says how many of the newest runs to read."""
    if last is not None and last < 1:
        raise WorkbenchError("--last takes a number of runs, 1 or more.")
    if store.scope is None and len(members := store.members.of(source.id)) > 1:
        return _among(members, store, source, key, job, last)
    own = store if store.scope else next(map(store.of, store.members.of(source.id)), store)
    runs = _by_day(own, source, last)
    past = Past(own, source, newest_version(store, source))
    sightings = _sightings(past, runs, key, job)
    newest = next(iter(sightings.values())).record
    return Timeline(newest.key, _entries(past, runs[::-1], sightings, job))


def _by_day(own: Store, source: Source, last: int | None) -> list[Run]:
    """Return a member's snapshots, newest first, with each earlier day that was filed afterwards in its place."""
    runs = own.runs.history(source.id, min(last or -1, 2**31))
    for filed in own.members.past_days(own.scope.member, min(last or -1, 2**31)) if own.scope else ():
        if run := own.at(filed).runs.get(source.id, filed.run):
            earlier = (
                n for n, other in enumerate(runs) if other.day and other.day <= filed.day and other.summary.succeeded
            )
            runs.insert(next(earlier, len(runs)), run)
    return runs[:last]


def _among(members: Sequence[Member], store: Store, source: Source, key: str, job: Job, last: int | None) -> Timeline:
    """Return the history of the one member's record that has this key. The key may end with that member's name."""
    record_key, _, name = key.rpartition(KEY_SEPARATOR)
    for member in members:
        if record_key and key_mark(member.name) == key_mark(name):
            return timeline(store.of(member), source, record_key, job, last)
    unknown: WorkbenchError | None = None
    for runs in (1, last):  # most keys are of today's records, and need no search of all members' pasts
        found = []
        for member in members:
            try:
                found.append((member, timeline(store.of(member), source, key, job, runs).key))
            except UnknownKey as error:
                unknown = unknown or error
        if len(found) == 1:
            return timeline(store.of(found[0][0]), source, key, job, last)
        if found:
            keys = listed_keys([own + KEY_SEPARATOR + member.name for member, own in found])
            raise AmbiguousKey(f'"{key}" fits records of {len(found):,} members. Give one of them in full:{keys}')
    assert unknown is not None
    raise unknown


def timeline_of(store: Store, source: Source, record: PastRecord, job: Job, last: int | None = None) -> Timeline:
    """Return the history of a record that is in hand."""
    store = store.of(record.member) if record.member else store
    try:
        return timeline(store, source, record.key, job, last)
    except AmbiguousKey:
        return timeline(store, source, record.key + KEY_SEPARATOR + record.place, job, last)


def _sightings(past: Past, runs: Sequence[Run], key: str, job: Job) -> _Sightings:
    """By run, newest first. The key finds the record once; from there on it is matched as in a diff."""
    sightings: _Sightings = {}
    record = None
    beside: list[PastRecord] = []
    examples: list[PastRecord] = []
    near: list[str] = []
    for number, run in enumerate(runs):
        job.step("Reading runs", number, len(runs))
        if run.summary.quarantined:
            continue
        read = past.read(run)
        records = [*read.shipped, *read.held]
        if record is None:
            found = record_named(records, key)
            examples = examples or records
            if not (found or near):
                near = keys_like(records, key)
        else:
            is_alike = _likeness(past.schema, record)
            found = matches(past.schema, list(filter(is_alike, records)), beside).get(record)
        if found:
            record = found
            beside = list(filter(_likeness(past.schema, found), records))
            sightings[run.id, run.day] = _Sighting(found, found in read.held)
    if not sightings:
        raise UnknownKey(f'{past.source.name} has had no record "{key}". {advice_on_keys(near, examples)}')
    return sightings


def _likeness(schema: Schema, record: PastRecord) -> Callable[[PastRecord], bool]:
    """Whether another record could be taken for it. Matching only those keeps a long list's history quick."""
    if schema.is_keyed_by_page:
        return lambda other: other.place == record.place
    fields = schema.key_fields or [field for field in schema.read_fields if not field.is_typed]
    plain = record.as_read.plain
    marks = {field.name: key_mark(plain[field.name]) for field in fields if plain.get(field.name)}
    if not marks:
        return lambda other: True
    return lambda other: any(
        key_mark(form.plain.get(name)) == mark for form in {other, other.as_read} for name, mark in marks.items()
    )


def _entries(past: Past, runs: Sequence[Run], sightings: _Sightings, job: Job) -> list[Entry]:
    """Runs before it came, and after it went, have no entry."""
    entries = []
    shipped = None  # as it last did
    seen_in = None  # the last run that had it, while it is not gone
    watch = None
    for run in runs:
        job.check()
        if sighting := sightings.get((run.id, run.day)):
            seen_in = run
            watch = None
            entries.append(_entry(run, shipped, sighting))
            if not sighting.is_held:
                shipped = sighting.record
        elif seen_in and run.summary.quarantined:
            entries.append(Entry(run, State.QUARANTINED))
        elif seen_in:
            watch = watch or _Watch(past.schema, known_after(past, seen_in), shipped)
            if watch.may_be_in(past.read(run)):
                entries.append(Entry(run, State.HELD))
                continue
            entries.append(Entry(run, State.GONE))
            shipped = None
            seen_in = None
    return entries


def _entry(run: Run, shipped: PastRecord | None, sighting: _Sighting) -> Entry:
    if sighting.is_held:
        return Entry(run, State.HELD)
    change = Change(shipped, sighting.record)
    if shipped and not change.names:
        return Entry(run, State.SAME, change)
    return Entry(run, State(change.kind), change)


@dataclass
class _Watch:
    """Follows a record through the runs that lack it, to call it gone in the same run as a diff would."""

    schema: Schema
    known: Known
    record: PastRecord | None

    def may_be_in(self, run: PastRun) -> bool:
        self.known = step(self.schema, self.known, run).known
        if self.record is None:
            return run.is_partial
        return any(self.record.values == other.values for other in self.known.waiting)
