"""Which of a run's records are which of an earlier run's, and which of those are gone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from workbench.app.history.snapshots import PastRecord, PastRun
from workbench.runtime.checks.snapshots.snapshot import PAGE, Record
from workbench.runtime.checks.snapshots.survivors import survivors
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.typed import typed_values

Matches = dict[PastRecord, PastRecord]  # each new record's old one


@dataclass
class Known:
    """The records that a reader of the runs so far has, each as it last shipped."""

    shipped: list[PastRecord] = field(default_factory=list)
    waiting: list[PastRecord] = field(default_factory=list)  # not in the last run, and not known to be gone
    held: list[PastRecord] = field(default_factory=list)  # what the last run held back


@dataclass(frozen=True)
class Step:
    """From what was known to one more run."""

    earlier: Matches  # for the records that it shipped or held
    gone: list[PastRecord]
    known: Known


def step(schema: Schema, known: Known, run: PastRun) -> Step:
    old = [*known.shipped, *known.waiting]
    earlier = matches(schema, old, [*run.shipped, *run.held])
    strangers = [record for record in run.held if record.doubtful and record not in earlier]
    earlier |= matches(_without_key(schema), _unmatched(old, earlier), strangers)  # its key may be what is damaged
    strangers = [record for record in strangers if record not in earlier and schema.is_listing]
    is_new_stranger = len(matches(schema, known.held, strangers)) < len(strangers)
    waited = set(known.waiting)
    gone = []
    waiting = [earlier[record] for record in run.held if record in earlier]
    for record in _unmatched(old, earlier):
        may_be_a_stranger = is_new_stranger or (strangers and record in waited)
        if run.may_hide(record) or may_be_a_stranger:
            waiting.append(record)
        else:
            gone.append(record)
    return Step(earlier, gone, Known(run.shipped, waiting, run.held))


def matches(schema: Schema, old: Sequence[PastRecord], new: Sequence[PastRecord]) -> Matches:
    """First within each page, where several lists may have one key, as two funds have one ticker."""
    found: Matches = {}
    if schema.is_listing and schema.key_fields:
        old_pages = _by_place(old)
        for place, records in _by_place(new).items():
            found |= _survivors(schema, old_pages[place], records)
    elif not schema.is_listing and not schema.key_fields:
        return _on_the_same_page(schema, old, new)
    return found | _survivors(schema, _unmatched(old, found), [record for record in new if record not in found])


def _on_the_same_page(schema: Schema, old: Sequence[PastRecord], new: Sequence[PastRecord]) -> Matches:
    """A page that expands into several records is a small listing."""
    found: Matches = {}
    old_pages = _by_place(old)
    for place, records in _by_place(new).items():
        if len(records) > 1 or len(old_pages[place]) > 1:
            found |= _survivors(schema.model_copy(update={"layout": "listing"}), old_pages[place], records)
        else:
            found |= _survivors(schema, old_pages[place], records)
    return found


def _survivors(schema: Schema, old: Sequence[PastRecord], new: Sequence[PastRecord]) -> Matches:
    if not old or not new:
        return {}
    return {new[now]: old[then] for then, now in survivors(schema, _plain(old), _plain(new))}


def _plain(records: Sequence[PastRecord]) -> list[Record]:
    plain: list[Record] = []
    for schema, alike in groupby(records, key=lambda record: record.schema):
        plain += typed_values(schema, (record.plain | {PAGE: record.place} for record in alike))
    return plain


def _unmatched(old: Sequence[PastRecord], found: Matches) -> list[PastRecord]:
    taken = set(found.values())
    return [record for record in old if record not in taken]


def _by_place(records: Sequence[PastRecord]) -> dict[str, list[PastRecord]]:
    pages = defaultdict(list)
    for record in records:
        pages[record.place].append(record)
    return pages


def _without_key(schema: Schema) -> Schema:
    fields = tuple(field.model_copy(update={"key": False}) for field in schema.fields)
    return schema.model_copy(update={"fields": fields})
