"""A past run's records: those that shipped, and those that it held back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from typing import Any

from workbench.app.history.edited import RunEdits, digest_of
from workbench.app.runs.shipping import distinct_rows
from workbench.exports.events import EventFields
from workbench.exports.tables import Row, plain_text
from workbench.runtime.checks.snapshots.snapshot import shown
from workbench.runtime.documents.text import one_line, shortened
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.showings import expanded
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.shipping.rows import as_shipped, rows_shipped_from
from workbench.runtime.shipping.typed import typed_values
from workbench.store.members import Member
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

KEY_SEPARATOR = " / "


@dataclass(eq=False)
class PastRecord:
    schema: Schema  # what its values were read under
    values: Row  # as JSON holds them
    place: str
    doubtful: bool = False  # it is held for a doubt about more than its figures, so it may be another record
    events: EventFields | None = None
    own: Row = field(default_factory=dict)  # the page's values, where one-off edits have replaced them
    version: int = 0  # of the rules that read it
    run: int = 0  # in which it shipped
    member: Member | None = None  # if it was read through that member's store
    read: Row = field(default_factory=dict)  # the row that shipped, before any edit, under its own version's names

    @cached_property
    def as_read(self) -> PastRecord:
        """Return the record without its one-off edits."""
        return self.with_values(self.own) if self.own else self

    def with_values(self, values: Row) -> PastRecord:
        """Return a copy that has these values, and knows of no edits."""
        return replace(self, values=self.values | values, own={})

    def text(self, name: str) -> str:
        """Return a value as people write it."""
        value = self.typed[name]
        return "" if value is None else shown(self.schema.field(name), value)

    @property
    def day(self) -> date | None:
        """Return the day on which an event starts."""
        start = self.events and self.values.get(self.events.start)
        return date.fromisoformat(start[:10]) if start else None

    @cached_property
    def plain(self) -> Row:
        """Return the values that name it, in which "Moss Trio (cancelled)" is still "Moss Trio"."""
        if self.events is None:
            return self.values
        return self.events.without_status(self.values)

    @cached_property
    def typed(self) -> dict[str, Any]:
        return typed_values(self.schema, [self.values])[0]

    @cached_property
    def key_parts(self) -> list[str]:
        """What an analyst would call it by."""
        parts = list(map(self._key_part, naming_fields(self.schema)))
        if self.schema.is_keyed_by_page:
            parts.insert(0, self.place)
        return list(filter(None, parts))

    def _key_part(self, field: Field) -> str:
        value = self.values[field.name]
        if value and field.type in ("time", "datetime"):  # without the seconds that no page gave
            return shown(field, self.typed[field.name])
        return one_line(plain_text(value))

    @property
    def key(self) -> str:
        return KEY_SEPARATOR.join(self.key_parts)


def naming_fields(schema: Schema) -> list[Field]:
    """The key; or else, on a listing, the first text and the first date and time."""
    if schema.key_fields or not schema.is_listing:
        return schema.key_fields
    first: dict[str, Field] = {}
    for candidate in schema.read_fields:
        first.setdefault(candidate.type, candidate)
    return [first[type] for type in ("text", "datetime", "date", "time") if type in first] or schema.read_fields


def record_name(schema: Schema, texts: Mapping[str, Text]) -> str:
    """Return what a person would call a row, in the page's words: "Moss Trio, 8 October, 20:00"."""
    fields = naming_fields(schema) or schema.read_fields[:1]
    parts = [shortened(one_line(text), 60) for own in fields for text in as_list(texts.get(own.name))[:1]]
    return ", ".join(dict.fromkeys(parts)) or "A row with no title"


@dataclass
class PastRun:
    run: Run
    shipped: list[PastRecord] = field(default_factory=list)
    held: list[PastRecord] = field(default_factory=list)
    held_places: set[str] = field(default_factory=set)  # the pages of which nothing shipped
    is_partial: bool = False  # a page is missing, and any record may stand on it
    unread: str = ""  # the errors of the files that could not be read, which name them

    def may_hide(self, record: PastRecord) -> bool:
        """Whether an earlier record may stand on a page of which nothing shipped."""
        return self.is_partial or record.place in self.held_places or record.place in self.unread


@dataclass(frozen=True)
class _Version:
    own: Schema
    renamed: Schema  # those of its fields that the wanted version has too, under their names there
    names: dict[str, str]  # each of those names, and this version's own
    events: EventFields | None


class Past:
    """Reads a source's runs under one version's field names, so that a renamed field stays the same field."""

    def __init__(self, store: Store, source: Source, version: int) -> None:
        self.store = store
        self.source = source
        self.schema = _record_schema(store.sources.rules(source.id, version).schema)
        self._versions: dict[int, _Version] = {}

    def read(self, run: Run) -> PastRun:
        errors = run.summary.errors
        past = PastRun(run, is_partial=bool(errors))
        if not self.schema.is_listing and len(errors) == run.summary.bad_files:  # each such file hides one record
            past = PastRun(run, unread="\n".join(errors))
        own = self.store.at(run.past) if run.past else self.store
        pages = (self._note_held(past, page) for page in own.runs.pages(run.id))
        past.shipped = [record for _, record in self.shipped(run, pages)]
        return past

    def shipped(self, run: Run, pages: Iterable[RunPage]) -> Iterator[tuple[RunPage, PastRecord]]:
        """Yield the records that these of a run's pages shipped, with their one-off edits."""
        version = run.summary.version
        schema = self._version(version).own
        edits = RunEdits(self.store, self.source, run.id)
        for page, values in distinct_rows(schema, pages):
            edited = edits.values_for(schema, values, page.place)
            record = self.record(version, values | edited, page.place, own={name: values[name] for name in edited})
            record.run = run.id
            record.read = values
            yield page, record

    def read_at(self, run: Run) -> datetime:
        """Return when a run's pages were captured, or else when they were run."""
        times = [self.store.pages.entry(page).captured_at for page in self.store.runs.page_ids(run.id)]
        return max(filter(None, times), default=run.started_at)

    def digest(self, record: PastRecord) -> str:
        """Return what one-off edits know a shipped record by."""
        return digest_of(self._version(record.version).own, record.read, record.place)

    def record(
        self, version: int, values: Row, place: str, doubtful: bool = False, own: Row | None = None
    ) -> PastRecord:
        """From the values that that version read."""
        then = self._version(version)
        renamed = {name: values[old] for name, old in then.names.items()}
        replaced = {name: own[old] for name, old in then.names.items() if old in own} if own else {}
        return PastRecord(
            then.renamed, renamed, place, doubtful, then.events, replaced, version=version, member=self.store.member
        )

    def _note_held(self, past: PastRun, page: RunPage) -> RunPage:
        if not (page.held or page.withheld):
            return page
        version = past.run.summary.version
        schema = self._version(version).own
        shipped = set(rows_shipped_from(schema, page))
        shipped.update(row for row, repair in page.repairs.items() if repair.record)
        if not shipped:
            past.held_places.add(page.place)
            past.is_partial = past.is_partial or schema.is_listing
        doubtful = _doubtful_rows(schema, page)
        for row, values in enumerate(page.reading.records):
            if row not in shipped:
                for one in expanded(schema, values):
                    past.held.append(self.record(version, one, page.place, row in doubtful))
        return page

    def _version(self, number: int) -> _Version:
        if number not in self._versions:
            own = self.store.sources.rules(self.source.id, number).schema
            wanted = {field.id: field for field in self.schema.fields}
            fields = []
            names = {}
            for old in own.fields:
                if now := wanted.get(old.id):
                    fields.append(old.model_copy(update={"name": now.name, "key": now.key}))
                    names[now.name] = old.name
            renamed = as_shipped(own.model_copy(update={"fields": tuple(fields)}))
            self._versions[number] = _Version(own, renamed, names, EventFields.of(renamed))
        return self._versions[number]


def _record_schema(schema: Schema) -> Schema:
    """The records that one row expands into share its key, so the values that expand are a part of theirs."""
    fields = []
    for own in schema.fields:
        is_key = own.key or (own.expand and bool(schema.key_fields))
        fields.append(own.model_copy(update={"key": is_key}))
    return as_shipped(schema.model_copy(update={"fields": tuple(fields)}))


def _doubtful_rows(schema: Schema, page: RunPage) -> set[int | None]:
    figures = {field.name for field in schema.fields if field.value_type.is_numeric and not field.key}
    return {problem.row for problem in page.held if problem.field not in figures}
