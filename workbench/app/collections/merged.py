"""A collection as it stands: its records, the pairs that it is unsure of, and what it still needs to be told."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from datetime import date, datetime
from fnmatch import translate
from functools import cached_property

from workbench.app.collections import merging
from workbench.app.collections.cancellations import withdrawn_cancellations
from workbench.app.collections.events import EVENT_FIELDS, SOURCES, Entry, Event, Reader, event_of
from workbench.app.collections.merging import Answers, Doubt, Listing, Question
from workbench.app.collections.parts import Part, newest_parts, sources_of
from workbench.app.collections.venues import names_a_place
from workbench.app.history.choosing import later_quarantine
from workbench.app.history.edited import EDITED
from workbench.app.jobs import Job
from workbench.app.store_settings import TIME_ZONE
from workbench.exports.events import ALL_DAY, EventFields
from workbench.exports.tables import Table, plain_text
from workbench.exports.uniting import United
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.text import counted, one_line
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Field
from workbench.runtime.shipping.rows import as_shipped
from workbench.store.collections import Choices, Collection
from workbench.store.sources import Source
from workbench.store.store import Store

_EXTRAS = (SOURCES, "_page", "_version", "_run_at", "_member", "_run")


@dataclass(frozen=True)
class Unsure:
    """Two listings that stay apart until a person says whether they are one event."""

    id: str
    doubts: tuple[Doubt, ...]
    one: Entry
    other: Entry
    count: int  # the pairs that its answer settles

    @property
    def question(self) -> str:
        is_about_venues = all(doubt.about == merging.VENUE for doubt in self.doubts)
        if is_about_venues and all(names_a_place(entry.values["venue"] or "") for entry in (self.one, self.other)):
            return "Are these at one venue?"
        return "Are these one event?"

    @property
    def listings(self) -> tuple[str, str]:
        return _described(self.one), _described(self.other)

    @property
    def sentence(self) -> str:
        return f"{self.question} {'; '.join(self.listings)}."

    def facts(self) -> dict[str, object]:
        listings = []
        for entry in (self.one, self.other):
            values = {name: entry.values[name] for name in ("title", "start", "venue", "status")}
            listings.append({"source": entry.reader.source, **values})
        differ = [doubt.about for doubt in self.doubts]
        return {"id": self.id, "question": self.question, "differ": differ, "pairs": self.count, "listings": listings}


def when(entry: Entry) -> str:
    return f"{entry.start:%Y-%m-%d %H:%M}" if isinstance(entry.start, datetime) else str(entry.start)


def _described(entry: Entry) -> str:
    values = entry.values
    venue = ", ".join(filter(None, (values["venue"] or "no venue", entry.notice)))
    return one_line(f'"{values["title"]}", {when(entry)}, {venue} ({entry.reader.source})')


@dataclass(frozen=True)
class Merged:
    store: Store
    collection: Collection
    united: United
    parts: Mapping[int, Part]  # by member
    all_events: list[Event]  # in the order of their starts, with those that are left out
    unsure: list[Unsure]  # first those that keep a notice, such as a cancellation, from its event

    @property
    def has_events(self) -> bool:
        return self.united.schema.fields[: len(EVENT_FIELDS)] == EVENT_FIELDS

    @cached_property
    def events(self) -> list[Event]:
        return [event for event in self.all_events if not self.leaves_out(event)]

    @cached_property
    def distinct_fields(self) -> list[Field]:
        """Return the fields, less the sources' own that only say an event's title, start, venue or status again."""
        repeating: set[str] = set()
        for part in self.parts.values():
            if roles := part.roles:
                names = self.united.names(part.past.schema)
                repeating.update(names[name] for name in astuple(roles) if name and name != roles.link)
        return [field for field in self.united.schema.fields if field in EVENT_FIELDS or field.name not in repeating]

    @cached_property
    def filled_fields(self) -> list[str]:
        """Return the names of the distinct fields that have a value, with an event's end last."""
        names = [field.name for field in self.distinct_fields]
        filled = [name for name in names if any(event.values[name] is not None for event in self.events)]
        return sorted(filled, key=lambda name: name == "end")

    @cached_property
    def time_zone(self) -> str | None:
        """Return the store's zone, or else that of the first source that has one."""
        zones = [self.store.setting(TIME_ZONE), *(part.time_zone for part in self.parts.values())]
        return next((name for name in zones if name and name != "local"), None)

    def leaves_out(self, event: Event) -> bool:
        for name, pattern in self._left_out:
            if name in event.values:
                value = event.values[name]
                texts = value if isinstance(value, list) else [event.text(name), plain_text(value)]
                if any(pattern.match(one_line(plain_text(text))) for text in texts):
                    return True
        return False

    @cached_property
    def _left_out(self) -> list[tuple[str, re.Pattern[str]]]:
        patterns = []
        for name, value in self.collection.choices.left_out:
            only_stars = re.sub(r"[\[?]", r"[\g<0>]", one_line(value))
            patterns.append((name, re.compile(translate(only_stars), re.IGNORECASE)))
        return patterns

    @property
    def sentence(self) -> str:
        sources = counted(len(self.collection.sources), "source")
        text = f"{counted(len(self.events), 'record')} from {sources}."
        if merged := sum(len(event.entries) > 1 for event in self.events):
            text += f" Listed by more than one: {merged:,}."
        if left_out := len(self.all_events) - len(self.events):
            text += f" Left out: {left_out:,}."
        return text

    def unsure_pair(self, id: str) -> Unsure:
        for unsure in self.unsure:
            if unsure.id == id:
                return unsure
        raise WorkbenchError(f"{self.collection.name} has no open question {id!r}.")

    def table(self) -> Table:
        extras = list(_EXTRAS)
        if self.has_events:
            extras.append(ALL_DAY)
        if any(event.own for event in self.events):
            extras.append(EDITED)
        return Table(self.united.schema, (event.row() for event in self.events), tuple(extras), True, self.time_zone)

    def sources_without_a_venue(self) -> list[Source]:
        """Return the sources whose venue is to be asked for: most of their events name no place."""
        balance: dict[int, int] = {}
        for entry in self._dated_entries():
            id = entry.reader.snapshot.source.id
            is_placed = entry.reader.placing.venue or names_a_place(entry.values["venue"] or "")
            balance[id] = balance.get(id, 0) + (1 if is_placed else -1)
        return [source for source in sources_of(self.store, self.collection) if balance.get(source.id, 1) <= 0]

    def lacks_a_zone(self) -> bool:
        """Return whether some starts have no offset, and their source has not been told to keep them so."""
        readers = {entry.reader for entry in self._dated_entries() if entry.reader.placing.zone is None}
        return any(reader.part.time_zone is None for reader in readers)

    def _dated_entries(self) -> Iterable[Entry]:
        for event in self.all_events:
            if event.start:
                yield from event.entries

    def notes(self) -> list[str]:
        """Return a sentence for each source whose records are missing, or are not all of its newest run."""
        shipped = {part.snapshot.source.id for part in self.parts.values()}
        holding = {part.snapshot.source.id for part in self.parts.values() if part.snapshot.summary.held}
        notes = []
        for source in sources_of(self.store, self.collection):
            if source.id not in shipped:
                notes.append(f"{source.name} has shipped no records yet.")
            elif note := later_quarantine(self.store, source):
                notes.append(note)
            elif source.id in holding:
                notes.append(f"{source.name} holds records back. Those that shipped before are here as they were then.")
        return notes


def fields_of(store: Store, collection: Collection, parts: Sequence[Part] = ()) -> United:
    """Return the fields of a collection: those of an event if it has any, and then all of its sources' own."""
    schemas = [part.past.schema for part in parts]
    shipped = {part.snapshot.source.id for part in parts}
    for source in map(store.sources.get, (id for id in collection.sources if id not in shipped)):
        schemas.append(as_shipped(store.sources.rules(source.id, source.approved or source.version).schema))
    return United(schemas, EVENT_FIELDS if any(map(EventFields.of, schemas)) or not schemas else ())


@collector_paused()
def newest_merged(store: Store, collection: Collection, job: Job, as_of: date | None = None) -> Merged:
    """Return the collection of each member's newest snapshot, or its newest up to a day."""
    collection = store.collections.get(collection.id)
    return merged_from(store, collection, newest_parts(store, collection, job, as_of), job)


@collector_paused()
def merged_from(
    store: Store, collection: Collection, parts: Mapping[int, Part], job: Job, united: United | None = None
) -> Merged:
    united = united or fields_of(store, collection, list(parts.values()))
    by_source: dict[int, list[Listing[Entry]]] = {}
    for number, part in enumerate(parts.values()):
        job.step("Merging", number, len(parts))
        reader = Reader(part, united)
        listings = by_source.setdefault(part.snapshot.source.id, [])
        listings += map(reader.listing, part.records)
        if part.roles:
            listings += [reader.listing(record, is_withdrawn=True) for record in withdrawn_cancellations(part)]
    found = merging.merge(list(by_source.values()), _answers(collection.choices))
    made = (event_of(united, [listing.item for listing in listings]) for listings in found.events)
    events = sorted(filter(None, made), key=lambda event: event.values["start"][:19] if event.start else "9")
    unsure = sorted(map(_unsure, found.questions), key=lambda one: (one.one.notice == one.other.notice, -one.count))
    return Merged(store, collection, united, parts, events, unsure)


def _answers(choices: Choices) -> Answers:
    same: set[Doubt] = set()
    for answer in choices.answers.values():
        if answer.is_same:
            same.update(Doubt(*doubt) for doubt in answer.doubts)
    return Answers(same, {id for id, answer in choices.answers.items() if not answer.is_same})


def _unsure(question: Question[Entry]) -> Unsure:
    return Unsure(question.id, question.doubts, question.one.item, question.other.item, question.count)
