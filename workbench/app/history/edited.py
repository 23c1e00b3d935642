"""Puts the one-off edits into the records that they were made for."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict

from workbench.exports.tables import Row
from workbench.runtime.rules.schema import Schema
from workbench.store.edits import OneOffEdit
from workbench.store.sources import Source
from workbench.store.store import Store

EDITED = "_edited"  # the key under which a record names its edited fields


def digest_of(schema: Schema, values: Row, place: str) -> str:
    """Return what tells a record from all others of its snapshot. `values` are the page's own."""
    known = {field.id: values[field.name] for field in schema.fields if values.get(field.name) is not None}
    text = json.dumps([known, schema.is_listing or place], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def edits_of(store: Store, source: Source) -> dict[int, OneOffEdit]:
    """Return a source's edits by their ids. With the store of one member, they are that member's."""
    return store.edits.of(source.id, store.scope.member.id if store.scope else None)


class RunEdits:
    """The edits that hold in one run."""

    def __init__(self, store: Store, source: Source, run: int) -> None:
        self._by_digest: dict[str, list[OneOffEdit]] = defaultdict(list)
        for edit in edits_of(store, source).values():
            if edit.holds_in(run):
                for digest in edit.digests:
                    self._by_digest[digest].append(edit)

    def __bool__(self) -> bool:
        return bool(self._by_digest)

    def values_for(self, schema: Schema, values: Row, place: str) -> Row:
        """Return a record's edited values by their fields' names. Most records have none."""
        if not self._by_digest:
            return {}
        edits = {edit.field: edit.value for edit in self._by_digest.get(digest_of(schema, values, place), ())}
        return {field.name: edits[field.id] for field in schema.fields if field.id in edits}
