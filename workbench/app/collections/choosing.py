"""Make a collection, and keep what its user chooses and answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.app.collections.changes import counted_fields
from workbench.app.collections.merged import Merged, Unsure, fields_of, newest_merged
from workbench.app.collections.parts import sources_of
from workbench.app.delivery.passwords import forget_passwords
from workbench.app.jobs import Job
from workbench.runtime.errors import WorkbenchError
from workbench.store.collections import Answer
from workbench.store.collections import Collection as Collection
from workbench.store.sources import Source
from workbench.store.store import Store
from workbench.store.targets import Subject

USUAL = "usual"  # stands for the fields that count as a change until the user chooses
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Wanted:
    """Changes to a collection's choices."""

    answers: Mapping[str, bool | None] = field(default_factory=dict)  # whether a pair is one event; None asks again
    venues: Mapping[str, str] = field(default_factory=dict)  # by source
    count: Sequence[str] | None = None
    leave_out: Sequence[tuple[str, str]] = ()
    take_in: Sequence[tuple[str, str]] = ()


def all_collections(store: Store) -> list[Collection]:
    return store.collections.all()


def collection_named(store: Store, name: str) -> Collection:
    if collection := store.collections.find(name):
        return collection
    raise WorkbenchError(f"There is no collection called {name!r}. To make it, give its sources after its name.")


def collect(store: Store, name: str, source_names: Sequence[str], is_new: bool = False) -> Collection:
    """Make a collection of these sources, or give them to the one of that name. Earlier sources win."""
    if not source_names:
        raise WorkbenchError("A collection needs at least one source.")
    with store.transaction():
        sources = [store.sources.named(source_name).id for source_name in dict.fromkeys(source_names)]
        known = None if is_new else store.collections.find(name.strip())
        id = known.id if known else store.collections.create(store.sources.free_name(name))
        store.collections.set_sources(id, sources)
        return store.collections.get(id)


def delete_collection(store: Store, collection: Collection) -> None:
    """Forget a collection and its answers. Its sources and their edits stay."""
    for target in store.targets.of(Subject(collection=collection.id)):
        forget_passwords(target)
    store.collections.delete(collection.id)


def venue_of(store: Store, source: Source) -> str:
    return store.sources.venue(source.id)


def name_venue(store: Store, source: Source, venue: str) -> None:
    """Say where a source's events are, for those that do not say so themselves. An empty name takes that back."""
    venue = " ".join(venue.split())
    if len(venue) > _LONGEST_NAME or not venue.isprintable():
        raise WorkbenchError(f"A venue's name has at most {_LONGEST_NAME} printable characters.")
    if venue == venue_of(store, source):
        return
    with store.transaction():
        store.sources.set_venue(source.id, venue)
        for member in store.members.of(source.id):
            store.members.revise(member.id, 0)


def count_fields(store: Store, collection: Collection, names: Sequence[str] | None) -> Collection:
    """Choose the fields whose changes are told. With None, they are the usual ones."""
    _check_fields(store, collection, names or ())
    return _choose(store, collection, counted=None if names is None else tuple(dict.fromkeys(names)))


def leave_out(store: Store, collection: Collection, name: str, value: str) -> Collection:
    """Leave out the records that have this value in this field. A * in it stands for any text."""
    _check_fields(store, collection, [name])
    if not value.isprintable():
        raise WorkbenchError("A value to leave out can only have printable characters.")
    with store.transaction():
        earlier = store.collections.get(collection.id).choices.left_out
        return _choose(store, collection, left_out=tuple(dict.fromkeys([*earlier, (name, value.strip())])))


def take_in_again(store: Store, collection: Collection, name: str, value: str) -> Collection:
    with store.transaction():
        earlier = store.collections.get(collection.id).choices.left_out
        rest = tuple(one for one in earlier if (one[0], one[1].casefold()) != (name, value.strip().casefold()))
        if rest == earlier:
            raise WorkbenchError(f"{collection.name} does not leave out {name}={value}.")
        return _choose(store, collection, left_out=rest)


def answer(store: Store, collection: Collection, unsure: Unsure, is_same: bool) -> Collection:
    """Say whether two listings are one event. That also settles each later pair that differs in the same way."""
    with store.transaction():
        answers = store.collections.get(collection.id).choices.answers
        given = Answer(is_same=is_same, doubts=unsure.doubts, question=unsure.question, listings=unsure.listings)
        return _choose(store, collection, answers=answers | {unsure.id: given})


def ask_again(store: Store, collection: Collection, id: str) -> Collection:
    """Take back the answer to a question."""
    with store.transaction():
        answers = dict(store.collections.get(collection.id).choices.answers)
        if answers.pop(id, None) is None:
            raise WorkbenchError(f"No question {id!r} of {collection.name} has been answered.")
        return _choose(store, collection, answers=answers)


def facts_of(merged: Merged) -> dict[str, Any]:
    """Return what has been chosen for a collection, and what it asks."""
    collection = merged.collection
    answers = collection.choices.answers
    return {
        "name": collection.name,
        "sources": [source.name for source in sources_of(merged.store, collection)],
        "records": len(merged.events),
        "counted": counted_fields(merged),
        "left_out": [{"field": name, "value": value} for name, value in collection.choices.left_out],
        "without_venue": [source.name for source in merged.sources_without_a_venue()],
        "questions": [unsure.facts() for unsure in merged.unsure],
        "answers": [{"id": id, "same": one.is_same, "question": one.sentence} for id, one in answers.items()],
    }


def apply_choices(store: Store, collection: Collection, wanted: Wanted, job: Job) -> None:
    """Make several choices at once, or none if one will not do."""
    with store.transaction():
        if wanted.answers:
            merged = newest_merged(store, collection, job)
            for id, is_same in wanted.answers.items():
                if is_same is None:
                    ask_again(store, collection, id)
                else:
                    answer(store, collection, merged.unsure_pair(id), is_same)
        for name, venue in wanted.venues.items():
            name_venue(store, store.sources.named(name), venue)
        if wanted.count is not None:
            count_fields(store, collection, None if list(wanted.count) == [USUAL] else wanted.count)
        for name, value in wanted.take_in:
            take_in_again(store, collection, name, value)
        for name, value in wanted.leave_out:
            leave_out(store, collection, name, value)


def _check_fields(store: Store, collection: Collection, names: Sequence[str]) -> None:
    known = [field.name for field in fields_of(store, collection).schema.fields]
    for name in names:
        if name not in known:
            raise WorkbenchError(f"{collection.name} has no field {name!r}. Its fields are {', '.join(known)}.")


def _choose(store: Store, collection: Collection, **changes: object) -> Collection:
    with store.transaction():
        choices = store.collections.get(collection.id).choices
        store.collections.set_choices(collection.id, choices.model_copy(update=changes))
        return store.collections.get(collection.id)
