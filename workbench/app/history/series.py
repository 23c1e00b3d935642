"""One record's numbers, run by run."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from workbench.app.history.snapshots import PastRecord
from workbench.app.history.timeline import Timeline, timeline_of
from workbench.app.jobs import Job
from workbench.runtime.checks.snapshots.snapshot import shown
from workbench.runtime.rules.schema import Field
from workbench.store.sources import Source
from workbench.store.store import Store

_RUNS = 90


@dataclass(frozen=True)
class Sample:
    at: datetime
    amount: Decimal | None  # None where the record did not ship, or had no such number
    text: str  # the value, or why there is none


@dataclass(frozen=True)
class Series:
    timeline: Timeline
    numbers: dict[str, list[Sample]]  # by field, oldest first


def series_of(store: Store, source: Source, record: PastRecord, job: Job) -> Series:
    found = timeline_of(store, source, record, job, _RUNS)
    numbers = {}
    for field in record.schema.fields:
        if field.value_type.is_numeric and not field.many:
            samples = _samples(found, field)
            if any(sample.amount is not None for sample in samples):
                numbers[field.name] = samples
    return Series(found, numbers)


def _samples(found: Timeline, field: Field) -> list[Sample]:
    samples = []
    for entry in found.entries:
        at = entry.run.started_at
        if entry.run.past:
            at = datetime.combine(entry.run.past.day, at.timetz())
        if entry.change is None:
            samples.append(Sample(at, None, entry.state))
            continue
        record = entry.change.record
        value = record.typed.get(field.name)
        if value is None or isinstance(value, list) or record.schema.field(field.name).type != field.type:
            samples.append(Sample(at, None, "no value"))
        else:
            samples.append(Sample(at, field.value_type.amount(value), shown(field, value)))
    return samples
