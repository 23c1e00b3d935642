"""One-off edits of any record. A collection's are kept with its sources' own records, so they show there too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from workbench.app.collections.events import EVENT_FIELDS, Entry, Event
from workbench.app.collections.merged import newest_merged
from workbench.app.collections.parts import sources_of
from workbench.app.history.changes import Change
from workbench.app.history.days import newest_snapshots
from workbench.app.history.keys import only_record
from workbench.app.history.one_off_edits import BETWEEN_VALUES, Located, edit_record, records_of, withdraw_edits
from workbench.app.history.snapshots import PastRecord
from workbench.app.jobs import Job
from workbench.runtime.checks.snapshots.snapshot import shown
from workbench.runtime.documents.text import counted, one_line
from workbench.runtime.errors import WorkbenchError
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Editable:
    """A record of a source's newest snapshots, or of a collection."""

    found: Located | Event

    @property
    def record(self) -> PastRecord:
        return self.found if isinstance(self.found, Event) else self.found.record

    @property
    def source_ids(self) -> list[int]:
        """Return the sources whose records an edit changes."""
        if isinstance(self.found, Event):
            return [entry.reader.snapshot.source.id for entry in self.found.entries]
        return [self.found.snapshot.source.id]

    def texts(self) -> dict[str, str]:
        """Return each value that can be edited, as it would be typed. An event's start stands for its day and time."""
        found, record = self.found, self.record
        texts = {}
        for field in record.schema.fields:
            name = field.name
            if isinstance(found, Event) and not _is_editable(found, name):
                continue
            texts[name] = one_line(record.text(name))
            if field.many:
                texts[name] = BETWEEN_VALUES.join(shown(field, value) for value in record.typed[name] or ())
        return texts

    def edit(self, texts: Mapping[str, str]) -> str:
        """Give it these values, all or none, and return a sentence that says so."""
        if isinstance(self.found, Event):
            _edit_event(self.found, texts)
        else:
            edit_record(self.found, texts)
        return f"Edited {', '.join(texts)} of {self.record.key}. That holds until the page's own value changes."

    def withdraw(self, names: Sequence[str] = ()) -> str:
        """Take back its edits of these fields, or else all its edits, and return a sentence that says so."""
        if isinstance(self.found, Event):
            count = _withdraw_event_edits(self.found, names)
        else:
            count = withdraw_edits(self.found, names)
        if not count:
            raise WorkbenchError(f"{self.record.key} has no such edit.")
        return f"Withdrew {counted(count, 'edit')} of {self.record.key}."


def sources_named(store: Store, name: str) -> list[Source]:
    """Return the source of that name, or the sources of that collection."""
    if collection := store.collections.find(name):
        return sources_of(store, collection)
    return [store.sources.named(name)]


def editable_named(store: Store, name: str, key: str, job: Job, member: str | None = None) -> Editable:
    """Return the newest record with that key, of a source or a collection. A `member` narrows the search."""
    if collection := store.collections.find(name):
        events = newest_merged(store, collection, job).all_events
        if member is not None:
            events = [event for event in events if any(one.reader.snapshot.member == member for one in event.entries)]
        return Editable(only_record(events, key, name))
    snapshots = [one for one in newest_snapshots(store, store.sources.named(name)) if member in (None, one.member)]
    if not snapshots:
        whose = name if member is None else f"member {member!r} of {name}"
        raise WorkbenchError(f"There are no shipped records of {whose} to edit. See: workbench status")
    located = {one.record: one for one in records_of(snapshots)}
    members = {record: one.snapshot.member for record, one in located.items()}
    return Editable(located[only_record(list(located), key, name, members)])


def editable_like(store: Store, source: Source, record: PastRecord, job: Job) -> Editable:
    """Return the newest record that is this one, which may be of an earlier run or a saved page."""
    snapshots = newest_snapshots(store, source)
    read = record.as_read
    found = [one for one in records_of(snapshots) if one.record.as_read.key == read.key]
    if len(snapshots) > 1 or len(found) > 1:  # others may share its key
        here = [one for one in found if one.record.place == read.place]
        equal = [one for one in here or found if not Change(read, one.record.as_read).names]
        found = equal or here
    if len({one.digest for one in found}) != 1 or len({one.snapshot.member_id for one in found}) != 1:
        raise WorkbenchError(
            f"{record.key} is not one of the records that {source.name} last shipped, and only those can be edited. "
            "Choose it in the newest run, under Runs."
        )
    return Editable(found[0])


def _is_editable(event: Event, name: str) -> bool:
    """Return whether a listing has this field, and it is not one that a title or a start stands for."""
    roles = [field.name for field in EVENT_FIELDS]
    for entry in event.entries:
        told = [own for role in roles for own in _own_names(entry, role)] if entry.record.events else []
        if any(name in roles or own not in told for own in _own_names(entry, name)):
            return True
    return False


def _edit_event(event: Event, texts: Mapping[str, str]) -> None:
    """Give these values to each listing of an event that has such a field, so that they stay one event."""
    entries = [entry for entry in event.entries if not entry.is_withdrawn]
    own_texts: dict[Entry, dict[str, str]] = {entry: {} for entry in entries}
    for name, text in texts.items():
        if name not in event.values:
            raise WorkbenchError(f"{event.key} has no field {name!r}. Its fields are {', '.join(event.values)}.")
        translated = {entry: _own_texts(entry, name, text) for entry in entries}
        if not any(translated.values()):
            raise WorkbenchError(
                f"{event.key}: {name} cannot be edited, since {' and '.join(event.sources)} has no such field. "
                "Add the field to that source, and run it."
            )
        for entry, own in translated.items():
            own_texts[entry] |= own
    is_called_off = len(entries) < len(event.entries)  # only an edit of its status ends that, even to the page's own
    with entries[0].reader.snapshot.store.transaction():
        for entry, own in own_texts.items():
            edit_record(entry.located, own, insisted=_own_names(entry, "status") if is_called_off else ())


def _withdraw_event_edits(event: Event, names: Sequence[str] = ()) -> int:
    """Take back an event's edits of these fields, or else all its edits, and return how many there were."""
    count = 0
    with event.entries[0].reader.snapshot.store.transaction():
        for entry in event.entries:
            own = [own_name for name in names for own_name in _own_names(entry, name)]
            if own or not names:
                count += withdraw_edits(entry.located, own)
    return count


def _own_names(entry: Entry, name: str) -> list[str]:
    """Return the fields of a listing's source that give a field of the collection."""
    roles = entry.record.events
    if roles:
        parts = {
            "title": [roles.title],
            "venue": [roles.venue],
            "status": [roles.status],
            "start": [roles.start, roles.start_time],
            "end": [roles.end, roles.end_time],
        }
        if name in parts:
            return list(filter(None, parts[name]))
    return [own for own, united in entry.reader.united.names(entry.record.schema).items() if united == name]


def _own_texts(entry: Entry, name: str, text: str) -> dict[str, str]:
    """Return what to give each of those fields. A start is cut into its day and its time where they are apart."""
    names = _own_names(entry, name)
    if not (entry.record.events and name in ("start", "end") and text.strip()):
        return dict.fromkeys(names, text)
    moment = _moment(name, text.strip())
    zone = entry.reader.placing.zone
    if isinstance(moment, datetime) and moment.tzinfo and zone:
        moment = moment.astimezone(zone).replace(tzinfo=None)
    clock = f"{moment:%H:%M}" if isinstance(moment, datetime) else ""
    by_type = {"date": f"{moment:%Y-%m-%d}", "time": clock, "datetime": moment.isoformat()}
    types = {own: entry.record.schema.field(own).type for own in names}
    if clock and set(types.values()) == {"date"}:
        return {}
    return {own: by_type[type] for own, type in types.items()}


def _moment(name: str, text: str) -> date:
    try:
        return datetime.fromisoformat(text) if ":" in text else date.fromisoformat(text)
    except ValueError:
        raise WorkbenchError(f"{text!r} cannot be the {name}. Write it as 2027-03-05 20:00, or a day alone.") from None
