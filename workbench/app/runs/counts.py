"""Count a run's records, and what has changed since the last run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from workbench.app.history.changes import difference
from workbench.app.runs.shipping import distinct_rows, held_count
from workbench.app.runs.staleness import next_pace
from workbench.exports.records import Row
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.showings import expanded
from workbench.runtime.shipping.rows import rows_shipped_from
from workbench.store.models import Summary
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

_MOST_MATCHED = 5000  # records; a larger run is counted by its hashes alone, which takes little memory


@dataclass
class Tally:
    """A run's records, small enough to compare with another run's."""

    records: Counter[tuple[int, int]] = field(default_factory=Counter)  # identity and content, hashed
    places: dict[int, str] = field(default_factory=dict)  # the page of each identity
    held: set[str] = field(default_factory=set)  # the pages that were held back
    held_rows: Counter[int] = field(default_factory=Counter)  # the identities of the records that were
    is_partial: bool = False  # a listing lacks a page, and any record may have moved onto that
    filled: Counter[str] = field(default_factory=Counter)
    read: int = 0
    left_out: int = 0

    @staticmethod
    def of(schema: Schema, pages: Iterable[RunPage]) -> Tally:
        tally = Tally()
        for page, row in distinct_rows(schema, map(partial(tally._note, schema), pages)):
            content = str([row[f.name] for f in schema.fields])
            identity = hash(_identity(schema, page, row))
            tally.records[identity, hash(content)] += 1
            tally.places[identity] = page.place
        return tally

    def _note(self, schema: Schema, page: RunPage) -> RunPage:
        if page.held or page.withheld:
            self._note_held(schema, page)
        for texts in page.reading.texts:
            self.filled.update(filter(texts.get, texts))
        self.read += len(page.reading.texts)
        self.left_out += len(page.reading.left_out)
        return page

    def _note_held(self, schema: Schema, page: RunPage) -> None:
        shipped = set(rows_shipped_from(schema, page))
        if not shipped:
            self.held.add(page.place)
            self.is_partial = self.is_partial or schema.is_listing
        for row, record in enumerate(page.reading.records):
            if row not in shipped and schema.is_listing:
                self.held_rows.update(hash(_identity(schema, page, one)) for one in expanded(schema, record))

    def since(self, earlier: Tally) -> dict[str, int]:
        """What is held back is not known to be gone. A held row that matches no old record may be any of them."""
        new = Counter(identity for identity, _ in (self.records - earlier.records).elements())
        old = Counter(identity for identity, _ in (earlier.records - self.records).elements())
        missing = old - new - self.held_rows
        gone = sum(count for identity, count in missing.items() if earlier.places[identity] not in self.held)
        gone -= (self.held_rows - old - earlier.held_rows).total()
        if self.is_partial:
            gone = 0
        return {"added": (new - old).total(), "changed": (new & old).total(), "gone": max(gone, 0)}


def _identity(schema: Schema, page: RunPage, row: Row) -> str:
    """A record is identified by its key; or else by its page, or on a listing by all its values.

    The records that one row expands into are told apart by the values that expand.
    """
    expanding = [row[field.name] for field in schema.fields if field.expand]
    if schema.is_keyed_by_page:
        return str([page.place, *expanding])
    return str([row[field.name] for field in schema.key_fields or schema.fields] + expanding)


def _needs_matching(schema: Schema, last: Run, tally: Tally) -> bool:
    """Hashes take a moved event, or a row that is back from being held, for a new record."""
    has_no_key = schema.is_listing and not schema.key_fields
    may_be_back = bool(last.summary.held or last.summary.errors)
    return may_be_back or (has_no_key and max(tally.read, last.summary.records) <= _MOST_MATCHED)


def last_shipped(store: Store, source: Source, before: int) -> Run | None:
    return next(iter(store.runs.shipped(source.id, 1, before)), None)


def counted_up(store: Store, source: Source, run: int, summary: Summary, time: datetime) -> Summary:
    """The summary with the run's counts, and with what they say of its status and of the source's pace."""
    schema = store.sources.rules(source.id, summary.version).schema
    tally = Tally.of(schema, store.runs.pages(run))
    earlier = Tally()
    summary = summary.model_copy(update={"left_out": tally.left_out})
    fill = {f.name: tally.filled[f.name] / (tally.read or 1) for f in schema.fields}
    if summary.quarantined:
        return summary.model_copy(update={"held": max(tally.read, summary.pages), "fill": fill})
    if last := last_shipped(store, source, run):
        earlier = Tally.of(store.sources.rules(source.id, last.summary.version).schema, store.runs.pages(last.id))
    held = 0
    repaired = 0
    for page in store.runs.pages(run, held_only=True):
        mended = sum(bool(repair.record) for repair in page.repairs.values())
        repaired += mended
        held += held_count(schema, page) - mended
    counts = {"records": tally.records.total(), "held": held, "repaired": repaired, "fill": fill}
    tally.is_partial = tally.is_partial or len(summary.errors) > summary.bad_files
    changes = tally.since(earlier)
    if last and (changes["added"] or changes["gone"]) and _needs_matching(schema, last, tally):
        changes = difference(store, source, last, Run(run, time, summary, False)).figures
    pace = next_pace(last.summary.pace if last else None, time, summary.page_date, any(changes.values()))
    status = summary.status
    if status in ("healthy", "held"):
        status = "held" if held or summary.errors else "healthy"
    return summary.model_copy(update=counts | changes | {"pace": pace, "status": status})
