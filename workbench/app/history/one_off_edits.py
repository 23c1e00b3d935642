"""Make, list and withdraw one-off edits. They mend one record and teach no rule."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from workbench.app.history.edited import edits_of
from workbench.app.history.snapshots import Past, PastRecord
from workbench.app.runs.reports import RunReport
from workbench.app.store_settings import analyst
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.formats import Formats, Unreadable
from workbench.runtime.values.value_type import Setting
from workbench.store.edits import OneOffEdit
from workbench.store.sources import Source
from workbench.store.store import Store

BETWEEN_VALUES = " | "  # in what is typed for a field that is a list


@dataclass(frozen=True)
class Located:
    """A record of a member's newest snapshot."""

    snapshot: RunReport
    past: Past
    record: PastRecord

    @property
    def digest(self) -> str:
        return self.past.digest(self.record)

    def edits(self) -> dict[int, OneOffEdit]:
        """Return those that hold for it, by their ids."""
        digest = self.digest
        edits = edits_of(self.snapshot.store, self.snapshot.source)
        return {id: edit for id, edit in edits.items() if edit.lapsed_in is None and digest in edit.digests}


def records_of(snapshots: Sequence[RunReport]) -> list[Located]:
    """Return what these snapshots shipped."""
    located = []
    for snapshot in snapshots:
        past = Past(snapshot.store, snapshot.source, snapshot.summary.version)
        located += [Located(snapshot, past, record) for record in past.read(snapshot.run).shipped]
    return located


def edit_record(located: Located, texts: Mapping[str, str], insisted: Sequence[str] = ()) -> None:
    """Give a record these values by their fields' names, all or none.

    The page's own value withdraws an edit, unless its field is one that is `insisted` on.
    """
    snapshot, record = located.snapshot, located.record
    store, source = snapshot.store, snapshot.source
    read = record.as_read
    with store.transaction():
        if [run.id for run in store.runs.with_records(source.id, 1)] != [snapshot.id]:
            raise WorkbenchError(f"{source.name} has run since this record was shown. Edit it in its newest run.")
        for name, text in texts.items():
            field = _field(record, name, source)
            value = _value(field, text, record, Formats(time_zone=snapshot.time_zone))
            withdraw_edits(located, [name])
            edited = record.with_values({name: value})
            if edited.text(name) != read.text(name) or name in insisted:
                edit = OneOffEdit(
                    field=field.id,
                    value=value,
                    key=read.key,
                    was=read.text(name),
                    text=edited.text(name),
                    analyst=analyst(store),
                    made_at=datetime.now(UTC),
                    first_run=record.run,
                    last_run=record.run,
                    digests=(located.digest,),
                )
                store.edits.add(source.id, snapshot.member_id, edit)
        store.members.revise(snapshot.member_id, record.run)


def withdraw_edits(located: Located, names: Sequence[str] = ()) -> int:
    """Take back a record's edits of these fields, or else all its edits, and return how many there were."""
    snapshot = located.snapshot
    store = snapshot.store
    ids = {_field(located.record, name, snapshot.source).id for name in names}
    with store.transaction():
        edits = {id: edit for id, edit in located.edits().items() if not ids or edit.field in ids}
        for id, edit in edits.items():
            store.edits.delete(id)
            store.members.revise(snapshot.member_id, edit.first_run)
    return len(edits)


def _field(record: PastRecord, name: str, source: Source) -> Field:
    if name not in record.values:
        raise WorkbenchError(f"{source.name} has no field {name!r}. Its fields are {', '.join(record.values)}.")
    return record.schema.field(name)


def _value(field: Field, text: str, record: PastRecord, formats: Formats) -> Any:
    """Return what the analyst typed as JSON holds it. It is their own text, so the site's formats do not apply."""
    texts = [part.strip() for part in (text.split(BETWEEN_VALUES.strip()) if field.many else [text]) if part.strip()]
    if not texts:
        if record.schema.requires(field):
            raise WorkbenchError(f"{record.key}: {field.name} is required, so it cannot be made empty.")
        return None
    values = []
    for part in texts:
        try:
            part.encode()
            parsed = field.value_type.parse(part, Setting(formats.model_copy(update={"decimal_mark": "."})))
            if parsed.value is None or parsed.words:
                raise Unreadable("write the value alone")
        except (Unreadable, UnicodeError) as error:
            noun = field.value_type.noun
            raise WorkbenchError(f"{record.key}: {part!r} cannot be its {field.name}, {noun}: {error}.") from None
        values.append(parsed.value)
    return field.value_type.write(values if field.many else values[0])


@dataclass(frozen=True)
class ListedEdit:
    source: str
    field: str  # its name
    edit: OneOffEdit

    @property
    def state(self) -> str:
        return "holds" if self.edit.lapsed_in is None else f"lapsed in run {self.edit.lapsed_in}"

    @property
    def made(self) -> str:
        return " ".join(filter(None, (f"{self.edit.made_at.astimezone():%Y-%m-%d %H:%M}", self.edit.analyst)))

    @property
    def change(self) -> str:
        return f"{self.field} {self.edit.was or '(none)'} → {self.edit.text or '(none)'}"

    def facts(self) -> dict[str, object]:
        facts = self.edit.model_dump(mode="json", include={"key", "was", "value", "analyst", "made_at", "lapsed_in"})
        return {"source": self.source, "field": self.field, **facts}


def listed_edits(store: Store, sources: Sequence[Source]) -> list[ListedEdit]:
    """Return these sources' edits, the newest first, with those that have lapsed."""
    listed = []
    for source in sources:
        for edit in edits_of(store, source).values():
            names = {field.id: field.name for field in store.sources.rules(source.id, source.version).schema.fields}
            listed.append(ListedEdit(source.name, names.get(edit.field, edit.field), edit))
    return sorted(listed, key=lambda one: one.edit.made_at, reverse=True)
