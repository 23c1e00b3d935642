"""Count a run's records, and what has changed since the last run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from workbench.runtime.rules.schema import Schema
from workbench.sources.shipping import distinct_rows, held_count
from workbench.store.models import Summary
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

RUNS_SEARCHED = 400


@dataclass
class Census:
    """A run's records, small enough to compare with another run's."""

    records: Counter[tuple[int, int]] = field(default_factory=Counter)  # identity and content, hashed
    places: dict[int, str] = field(default_factory=dict)  # the page of each identity
    held: set[str] = field(default_factory=set)  # the pages that were held back
    filled: Counter[str] = field(default_factory=Counter)
    read: int = 0

    @staticmethod
    def of(schema: Schema, pages: Iterable[RunPage]) -> Census:
        """A record is identified by its key; or else by its page, or on a listing by all its values."""
        census = Census()
        for page, row in distinct_rows(schema, map(census._note, pages)):
            content = str([row[f.name] for f in schema.fields])
            identity = hash(
                str([row[f.name] for f in schema.key_fields] or (content if schema.is_listing else page.place))
            )
            census.records[identity, hash(content)] += 1
            census.places[identity] = page.place
        return census

    def _note(self, page: RunPage) -> RunPage:
        self.held.update([page.place] if page.held else [])
        self.filled.update(name for texts in page.reading.texts for name, text in texts.items() if text)
        self.read += len(page.reading.texts)
        return page

    def since(self, earlier: Census) -> dict[str, int]:
        """What stood on a page that is now held back is not known to be gone."""
        differences = (self.records - earlier.records, earlier.records - self.records)
        new, old = (Counter(identity for identity, _ in records.elements()) for records in differences)
        gone = sum(count for identity, count in (old - new).items() if earlier.places[identity] not in self.held)
        return {"added": (new - old).total(), "changed": (new & old).total(), "gone": gone}


def last_shipped(store: Store, source: Source, before: int) -> Run | None:
    runs = store.runs.history(source.id, RUNS_SEARCHED)
    return next((run for run in runs if run.summary.status != "quarantined" and run.id < before), None)


def counted_up(store: Store, source: Source, run: int, summary: Summary) -> Summary:
    """The summary with the run's counts."""
    schema = store.sources.rules(source.id, summary.version).schema
    census, earlier = Census.of(schema, store.runs.pages(run)), Census()
    fill = {f.name: census.filled[f.name] / (census.read or 1) for f in schema.fields}
    if summary.status == "quarantined":
        return summary.model_copy(update={"held": max(census.read, summary.pages), "fill": fill})
    if last := last_shipped(store, source, run):
        earlier = Census.of(store.sources.rules(source.id, last.summary.version).schema, store.runs.pages(last.id))
    troubled = list(store.runs.pages(run, held_only=True))
    repaired = sum(bool(repair.record) for page in troubled for repair in page.repairs.values())
    held = sum(held_count(schema, page.reading, page.held) for page in troubled) - repaired
    counts = {"records": census.records.total(), "held": held, "repaired": repaired, "fill": fill}
    return summary.model_copy(update=counts | census.since(earlier))
