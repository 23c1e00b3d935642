"""Find the records that two snapshots share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ...rules.schema import Field, Schema
from .snapshot import FEW, PAGE, Record, Snapshot

Pairs = list[tuple[int, int]]
_STABLE = 0.8  # of the survivors keep the value


def survivors(schema: Schema, old: Sequence[Record], new: Sequence[Record]) -> Pairs:
    """Each surviving record's old and new row, in the new order: by key, or else by the fields that do not move."""
    return pairs_of(Snapshot(schema, old), Snapshot(schema, new))


def stable_in(
    schema: Schema, snapshots: Sequence[Snapshot], steps: Sequence[tuple[Snapshot, Snapshot, Pairs]]
) -> list[Field]:
    """The fields that a record keeps from run to run. No amount is one, nor is a date that all rows share."""
    stable = []
    for field in _unmoving(schema, snapshots):
        if all(_is_kept(field, *step) for step in steps):
            stable.append(field)
    return stable


def pairs_of(old: Snapshot, new: Snapshot) -> Pairs:
    schema = new.schema
    fields = _unmoving(schema, [old, new])
    if schema.key_fields:
        keys = [field for field in schema.key_fields if field in fields] or schema.key_fields
        pairs = _equal(_identities(old, keys), _identities(new, keys))
        if pairs or any(new.filled(field) for field in keys):
            return pairs
    if not schema.is_listing and any(PAGE in record for record in new.records):
        return _equal([record.get(PAGE) for record in old.records], [record.get(PAGE) for record in new.records])
    fields = [field for field in fields if old.filled(field) and new.filled(field)]
    pairs = _equal(_identities(old, fields), _identities(new, fields))
    if len(fields) > 1 and len(pairs) < min(len(old), len(new)):
        pairs = _with_edited(old, new, fields, pairs)
    return pairs


def _unmoving(schema: Schema, snapshots: Sequence[Snapshot]) -> list[Field]:
    fields = []
    for field in schema.read_fields:
        is_page_date = bool(snapshots) and all(field.name in snapshot.page_dates for snapshot in snapshots)
        if not field.value_type.is_numeric and not is_page_date:
            fields.append(field)
    return fields


def _is_kept(field: Field, old: Snapshot, new: Snapshot, pairs: Pairs) -> bool:
    before, after = old.marks(field), new.marks(field)
    kept = [before[then] == after[now] for then, now in pairs if before[then] is not None]
    return len(kept) < FEW or sum(kept) >= _STABLE * len(kept)


def _identities(snapshot: Snapshot, fields: Sequence[Field]) -> list[Hashable]:
    """None for a record that has none of the fields."""
    if len(fields) == 1:
        return snapshot.marks(fields[0])
    nothing = (None,) * len(fields)
    return [marks if marks != nothing else None for marks in zip(*map(snapshot.marks, fields), strict=True)]


def _equal(old: Sequence[Hashable], new: Sequence[Hashable]) -> Pairs:
    """Records of the same identity are paired in their order."""
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for row in reversed(range(len(old))):
        waiting[old[row]].append(row)
    waiting.pop(None, None)
    return [(waiting[identity].pop(), row) for row, identity in enumerate(new) if waiting.get(identity)]


def _with_edited(old: Snapshot, new: Snapshot, fields: Sequence[Field], pairs: Pairs) -> Pairs:
    """Also the records that share a name or a link that no other has, and at least half of the fields."""
    old_of = {now: then for then, now in pairs}
    taken = set(old_of.values())
    for field in fields:
        if field.value_type.is_temporal:
            continue
        before = _only_rows(old.marks(field))
        for mark, now in _only_rows(new.marks(field)).items():
            then = before.get(mark)
            if then is None or now in old_of or then in taken:
                continue
            if 2 * sum(old.marks(other)[then] == new.marks(other)[now] for other in fields) >= len(fields):
                old_of[now] = then
                taken.add(then)
    return [(old_of[now], now) for now in sorted(old_of)]


def _only_rows(marks: Sequence[Hashable]) -> dict[Hashable, int]:
    """The row of each value that stands in one row alone."""
    last = {mark: row for row, mark in enumerate(marks)}
    repeated = {mark for row, mark in enumerate(marks) if last[mark] != row}
    return {mark: row for mark, row in last.items() if mark is not None and mark not in repeated}
