"""What a reader of the runs so far has: a record that a run holds back, or may have missed, is not yet gone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from workbench.app.history.snapshots import PastRecord, PastRun
from workbench.runtime.checks.snapshots.comparison import Comparison
from workbench.runtime.checks.snapshots.snapshot import PAGE, Record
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
    strangers = [record for record in run.held if record.doubtful and record not in earlier and schema.is_listing]
    is_new_stranger = len(matches(schema, known.held, strangers)) < len(strangers)
    waited = set(known.waiting)
    survivors = set(earlier.values())
    gone = []
    waiting = [earlier[record] for record in run.held if record in earlier]
    for record in old:
        if record in survivors:
            continue
        may_be_a_stranger = is_new_stranger or (strangers and record in waited)
        if run.may_hide(record) or may_be_a_stranger:
            waiting.append(record)
        else:
            gone.append(record)
    return Step(earlier, gone, Known(run.shipped, waiting, run.held))


def matches(schema: Schema, old: Sequence[PastRecord], new: Sequence[PastRecord]) -> Matches:
    """Return the pairs that the runtime's comparison finds among stored records.

    It goes by the pages' own values. Edited ones then pair the rest, as when a venue has mended its typo too.
    """
    pairs = _pairs(schema, old, new, [record.as_read for record in old], [record.as_read for record in new])
    taken = set(pairs.values())
    if any(record.own for record in old if record not in taken):
        for record, earlier in _pairs(schema, old, new, old, new).items():
            if record not in pairs and earlier not in taken:
                pairs[record] = earlier
    return pairs


def _pairs(
    schema: Schema,
    old: Sequence[PastRecord],
    new: Sequence[PastRecord],
    old_values: Sequence[PastRecord],
    new_values: Sequence[PastRecord],
) -> Matches:
    if not old or not new:
        return {}
    doubtful = {row for row, record in enumerate(new) if record.doubtful}
    comparison = Comparison.of(schema, _typed(old_values), _typed(new_values), doubtful)
    return {new[now]: old[then] for then, now in comparison.pairs}


def _typed(records: Sequence[PastRecord]) -> list[Record]:
    typed: list[Record] = []
    for schema, alike in groupby(records, key=lambda record: record.schema):
        typed += typed_values(schema, (record.values | {PAGE: record.place} for record in alike))
    return typed
