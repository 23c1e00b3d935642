"""What a repair is proved on, besides known-good: the records and the pages of the baseline."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.app.readings import stored_reading
from workbench.app.runs.baseline import Baseline
from workbench.healing.snapshots import Known, Snapshots
from workbench.learning.examples import Example
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.showings import without_shares
from workbench.runtime.shipping.merging import Part

_SAVED = 20  # pages


@dataclass
class LastGood:
    baseline: Baseline

    def records_of(self, places: Sequence[str], others: Collection[str]) -> list[list[dict[str, Any]]]:
        """What a listing's pages gave, day by day. `others` are the run's other pages, whose records are their own."""
        days: dict[object, list[dict[str, Any]]] = {}
        snapshots = self.baseline.snapshots()
        placed = {snapshot.time for snapshot in snapshots if any(part.place in places for part in snapshot.parts)}
        for snapshot in snapshots:
            is_ours = any(part.place in places for part in snapshot.parts)
            has_addresses = "://" in places[0] and all(part.url for part in snapshot.parts)
            if not is_ours and (snapshot.time in placed or (placed and has_addresses)):
                continue
            for part in snapshot.parts:
                if part.place not in others:
                    days.setdefault(snapshot.time, []).extend(map(dict, part.snapshot.records))
        return [records for records in days.values() if records]

    @cached_property
    def _parts(self) -> list[Part]:
        return [part for snapshot in self.baseline.snapshots() for part in snapshot.parts]

    @cached_property
    def _pages(self) -> Snapshots[int]:
        return Snapshots(self.baseline.rules.schema, [(part, part.page) for part in self._parts])

    def page_like(self, page: Known) -> int | None:
        """The newest earlier self of a page."""
        return next(iter(self._pages.of(page)), None)

    @cached_property
    def _saved(self) -> Snapshots[int]:
        """Not one that was saved because the rules fail on it."""
        entries = self.baseline.store.pages.saved(self.baseline.source.id)[:_SAVED]
        readable = [(entry, entry.id) for entry in entries if self.baseline.read_again(entry.id)]
        return Snapshots(self.baseline.rules.schema, readable)

    def saved_like(self, page: Known) -> int | None:
        """For a source that has shipped nothing yet: the page that it was set up on."""
        return next(iter(self._saved.of(page)), None)

    def example(self, page: int) -> Example | None:
        """A page with the values that it shipped, unless its content is gone. One that never shipped proves none."""
        baseline = self.baseline
        try:
            if all(part.page != page for part in self._parts):
                return Example(baseline.store.pages.load(page), [], complete=False)
            reading = stored_reading(baseline.store, page, baseline.version, baseline.rules)
            return Example(baseline.store.pages.load(page), list(map(without_shares, reading.texts)))
        except WorkbenchError:
            return None
