"""One record, run by run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from workbench.app.history.changes import Change, known_after
from workbench.app.history.choosing import run_with_records
from workbench.app.history.known import Known, matches, step
from workbench.app.history.snapshots import KEY_SEPARATOR, Past, PastRecord, PastRun
from workbench.app.jobs import Job
from workbench.exports.tables import plain_text
from workbench.runtime.address_keys import without_sessions
from workbench.runtime.documents.text import normal
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_OFFERED = 8  # keys, when the one given fits several records or none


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


class AmbiguousKey(WorkbenchError):
    """A key fits several records."""


def timeline(store: Store, source: Source, key: str, job: Job, last: int | None = None) -> Timeline:
    """`key` is a record's key or some of its parts. `last` says how many of the newest runs to read."""
    if last is not None and last < 1:
        raise WorkbenchError("--last takes a number of runs, 1 or more.")
    past = Past(store, source, run_with_records(store, source).summary.version)
    runs = store.runs.history(source.id, min(last or -1, 2**31))
    sightings = _sightings(past, runs, key, job)
    newest = next(iter(sightings.values())).record
    return Timeline(newest.key, _entries(past, runs[::-1], sightings, job))


def _sightings(past: Past, runs: Sequence[Run], key: str, job: Job) -> dict[int, _Sighting]:
    """By run, newest first. The key finds the record once; from there on it is matched as in a diff."""
    sightings: dict[int, _Sighting] = {}
    record = None
    beside: list[PastRecord] = []
    examples: list[str] = []
    near: list[str] = []
    for number, run in enumerate(runs):
        job.step("Reading runs", number, len(runs))
        if run.summary.quarantined:
            continue
        read = past.read(run)
        records = [*read.shipped, *read.held]
        if record is None:
            found = _named(records, key)
            examples = examples or [example.key for example in records[:3]]
            if not (found or near):
                near = [other.key for other in records if _mark(key) in _mark(other.key)]
        else:
            is_alike = _likeness(past.schema, record)
            found = matches(past.schema, list(filter(is_alike, records)), beside).get(record)
        if found:
            record = found
            beside = list(filter(_likeness(past.schema, found), records))
            sightings[run.id] = _Sighting(found, found in read.held)
    if near and not sightings:
        raise WorkbenchError(f'{past.source.name} has had no record "{key}". These keys have it in them:{_list(near)}')
    if not sightings:
        raise WorkbenchError(f'{past.source.name} has had no record "{key}". Its keys look like this:{_list(examples)}')
    return sightings


def _likeness(schema: Schema, record: PastRecord) -> Callable[[PastRecord], bool]:
    """Whether another record could be taken for it. Matching only those keeps a long list's history quick."""
    if schema.is_keyed_by_page:
        return lambda other: other.place == record.place
    fields = schema.key_fields or [field for field in schema.read_fields if not field.is_typed]
    marks = {field.name: _mark(record.plain[field.name]) for field in fields if record.plain.get(field.name)}
    if not marks:
        return lambda other: True
    return lambda other: any(_mark(other.plain.get(name)) == mark for name, mark in marks.items())


def _mark(value: object) -> str:
    return normal(without_sessions(plain_text(value))).casefold()


def _named(records: Sequence[PastRecord], key: str) -> PastRecord | None:
    whole = _mark(key)
    parts = set(whole.split(KEY_SEPARATOR))
    found = [record for record in records if _mark(record.key) == whole]
    if not found:
        found = [record for record in records if whole in (names := _names(record)) or parts <= names]
    keys = list(dict.fromkeys(record.key for record in found))
    if len(keys) == 1:
        keys = list(dict.fromkeys(record.key + KEY_SEPARATOR + record.place for record in found))
    if len(keys) > 1:
        raise AmbiguousKey(f'"{key}" fits {len(keys):,} records. Give one of them in full:{_list(keys)}')
    return next(iter(found), None)


def _names(record: PastRecord) -> set[str]:
    """The parts of its key, its page, and its first text, such as a title."""
    texts = [record.plain[field.name] for field in record.schema.read_fields if field.value_type.is_text]
    names = {_mark(name) for name in (*record.key_parts, record.place, *texts[:1]) if name}
    return names | {part for name in names for part in name.split(KEY_SEPARATOR)}


def _list(keys: Sequence[str]) -> str:
    return "".join(f"\n  {key}" for key in keys[:_OFFERED])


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
