"""One record, run by run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from workbench.app.history.changes import Change, known_after
from workbench.app.history.choosing import run_with_records
from workbench.app.history.keys import AmbiguousKey, UnknownKey, advice_on_keys, key_mark, keys_like, record_named
from workbench.app.history.known import Known, matches, step
from workbench.app.history.snapshots import KEY_SEPARATOR, Past, PastRecord, PastRun
from workbench.app.jobs import Job
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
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
    def details(self) -> str:
        if self.change is None:
            return ""
        return self.change.details

    def facts(self) -> dict[str, object]:
        return {
            "run": self.run.id,
            "run_at": self.run.started_at.isoformat(timespec="seconds"),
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


def timeline(store: Store, source: Source, key: str, job: Job, last: int | None = None) -> Timeline:
    """`key` is a record's key or some of its parts. `last` says how many of the newest runs to read."""
    if last is not None and last < 1:
        raise WorkbenchError("--last takes a number of runs, 1 or more.")
    past = Past(store, source, run_with_records(store, source).summary.version)
    runs = store.runs.history(source.id, min(last or -1, 2**31))
    sightings = _sightings(past, runs, key, job)
    newest = next(iter(sightings.values())).record
    return Timeline(newest.key, _entries(past, runs[::-1], sightings, job))


def timeline_of(store: Store, source: Source, record: PastRecord, job: Job, last: int | None = None) -> Timeline:
    """Return the history of a record that is in hand."""
    try:
        return timeline(store, source, record.key, job, last)
    except AmbiguousKey:
        return timeline(store, source, record.key + KEY_SEPARATOR + record.place, job, last)


def _sightings(past: Past, runs: Sequence[Run], key: str, job: Job) -> dict[int, _Sighting]:
    """By run, newest first. The key finds the record once; from there on it is matched as in a diff."""
    sightings: dict[int, _Sighting] = {}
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
            sightings[run.id] = _Sighting(found, found in read.held)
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


def _entries(past: Past, runs: Sequence[Run], sightings: dict[int, _Sighting], job: Job) -> list[Entry]:
    """Runs before it came, and after it went, have no entry."""
    entries = []
    shipped = None  # as it last did
    seen_in = None  # the last run that had it, while it is not gone
    watch = None
    for run in runs:
        job.check()
        if sighting := sightings.get(run.id):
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
