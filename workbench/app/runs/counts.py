"""Count a run's records, and what has changed since the last run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import repeat
from typing import Any

from workbench.app.history.changes import difference
from workbench.app.runs.shipping import distinct_records, held_count
from workbench.app.runs.staleness import next_pace
from workbench.runtime.address_keys import without_sessions
from workbench.runtime.by_column import ByColumn, column_of
from workbench.runtime.rules.schema import Schema
from workbench.store.models import Summary
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

_MOST_COMPARED = 5000  # records; a larger run that held nothing back is counted by hashes, which take little memory


@dataclass
class Tally:
    """A run's counts, and its records as hashes."""

    records: Counter[tuple[int, int]] = field(default_factory=Counter)  # identity and content
    filled: Counter[str] = field(default_factory=Counter)
    read: int = 0
    left_out: int = 0

    @staticmethod
    def of(schema: Schema, pages: Iterable[RunPage]) -> Tally:
        tally = Tally()
        for page, records in distinct_records(schema, map(tally._note, pages)):
            marks = {f.name: _marks(column_of(records, f.name)) for f in schema.fields}
            contents = list(map(hash, zip(*marks.values(), strict=True)))
            tally.records.update(zip(_identities(schema, page, marks) or contents, contents, strict=False))
        return tally

    def _note(self, page: RunPage) -> RunPage:
        texts = page.reading.texts
        for name in texts[0] if texts else ():
            self.filled[name] += sum(map(bool, column_of(texts, name)))
        self.read += len(texts)
        self.left_out += len(page.reading.left_out)
        return page

    def since(self, earlier: Tally) -> dict[str, int]:
        new = Counter(identity for identity, _ in (self.records - earlier.records).elements())
        old = Counter(identity for identity, _ in (earlier.records - self.records).elements())
        return {"added": (new - old).total(), "changed": (new & old).total(), "gone": (old - new).total()}


def _marks(column: Sequence[Any]) -> Sequence[Hashable]:
    """Return a column in a form that can be hashed, and that has no visitor's session in it."""
    if isinstance(column, ByColumn):  # of amounts of money
        return list(zip(*map(column.column, column.names), strict=True))
    marks: list[Hashable] = []
    for value in column:
        if isinstance(value, dict):
            marks.append(tuple(value.values()))
        else:
            marks.append(None if value is None else without_sessions(str(value)))
    return marks


def _identities(schema: Schema, page: RunPage, marks: dict[str, Sequence[Hashable]]) -> Iterator[int] | None:
    """Return each record's key or page, with the values that expand. A listing's rows with no key have none."""
    expanding = [marks[field.name] for field in schema.fields if field.expand]
    if schema.is_keyed_by_page:
        return map(hash, zip(repeat(page.place), *expanding))
    if schema.key_fields:
        return map(hash, zip(*(marks[field.name] for field in schema.key_fields), *expanding, strict=True))
    return None


def _changes(store: Store, source: Source, last: Run | None, run: Run, tally: Tally) -> dict[str, int]:
    """Return the counts that `diff` gives. Where every record is still there under its key, the hashes show them."""
    if last is None:
        return tally.since(Tally())
    schema = store.sources.rules(source.id, last.summary.version).schema
    changes = tally.since(Tally.of(schema, store.runs.pages(last.id)))
    is_partial = any(one.summary.held or one.summary.errors for one in (last, run))
    is_small = max(tally.read, last.summary.records) <= _MOST_COMPARED
    if (changes["added"] or changes["gone"]) and (is_partial or is_small):
        return difference(store, source, last, run).figures
    return changes


def last_shipped(store: Store, source: Source, before: int) -> Run | None:
    return next(iter(store.runs.shipped(source.id, 1, before)), None)


def counted_up(store: Store, source: Source, run: int, summary: Summary, time: datetime) -> Summary:
    """Return a snapshot's summary with its counts, its changes since the last one, and its member's pace."""
    summary, tally = _counted(store, source, run, summary)
    if summary.quarantined:
        return summary
    last = last_shipped(store, source, run)
    changes = _changes(store, source, last, Run(run, time, summary, False), tally)
    pace = next_pace(last.summary.pace if last else None, time, summary.page_date, any(changes.values()))
    return summary.model_copy(update=changes | {"pace": pace})


def counted_alone(store: Store, source: Source, run: int, summary: Summary) -> Summary:
    """Return the summary of a snapshot that follows no other with its counts."""
    return _counted(store, source, run, summary)[0].model_copy(update={"added": 0, "changed": 0, "gone": 0})


def _counted(store: Store, source: Source, run: int, summary: Summary) -> tuple[Summary, Tally]:
    schema = store.sources.rules(source.id, summary.version).schema
    tally = Tally.of(schema, store.runs.pages(run))
    fill = {f.name: tally.filled[f.name] / (tally.read or 1) for f in schema.fields}
    summary = summary.model_copy(update={"left_out": tally.left_out, "fill": fill})
    if summary.quarantined:
        return summary.model_copy(update={"held": max(tally.read, summary.pages)}), tally
    held = 0
    repaired = 0
    for page in store.runs.pages(run, held_only=True):
        mended = sum(bool(repair.record) for repair in page.repairs.values())
        repaired += mended
        held += held_count(schema, page) - mended
    status = summary.status
    if status in ("healthy", "held"):
        status = "held" if held or summary.errors else "healthy"
    counts = {"records": tally.records.total(), "held": held, "repaired": repaired, "status": status}
    return summary.model_copy(update=counts), tally
