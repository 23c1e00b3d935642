"""Whose records a target takes."""

from __future__ import annotations

from workbench.store.store import Store
from workbench.store.targets import Subject as Subject

ALL_SOURCES = Subject()


def subject_named(store: Store, name: str) -> Subject:
    if collection := store.collections.find(name):
        return Subject(collection=collection.id)
    return Subject(store.sources.named(name).id)


def all_subjects(store: Store) -> list[Subject]:
    collections = [Subject(collection=collection.id) for collection in store.collections.all()]
    return [*collections, *map(Subject, store.sources.ids()), ALL_SOURCES]


def name_of(store: Store, subject: Subject) -> str:
    if subject.collection:
        return store.collections.get(subject.collection).name
    return store.sources.get(subject.source).name if subject.source else "All sources"


def sources_of(store: Store, subject: Subject) -> list[int]:
    if subject.collection:
        return list(store.collections.get(subject.collection).sources)
    return [subject.source] if subject.source else store.sources.ids()
