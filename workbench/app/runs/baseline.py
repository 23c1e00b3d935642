"""What a run is judged against: known-good and the baseline, as the rules in force read them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from workbench.app.readings import stored_reading
from workbench.runtime.checks.snapshots.usual import REMEMBERED
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.judging import MOST_PAGES, is_about_the_snapshot
from workbench.runtime.shipping.merging import NEAR, Merged, Part, merged, overlap, shares_of_a_whole
from workbench.runtime.shipping.readings import Reading
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_FEWEST_RUNS = 3
_ENOUGH_RECORDS = 90  # a long list shows in three runs what a short one shows in six
_MOST_LISTS = 20  # among more, a list is found by its address alone


@dataclass
class Baseline:
    store: Store
    source: Source
    version: int
    rules: Ruleset

    @cached_property
    def runs(self) -> list[Run]:
        """Newest first. They shipped with no problem, or a person confirmed them; none by an unapproved repair."""
        return self.store.runs.baseline(self.source.id, REMEMBERED)

    def snapshots(self) -> list[Merged]:
        """Oldest first. A run of several lists gives one for each."""
        return [snapshot for lists in self._past for snapshot in lists]

    def history_of(self, today: Merged, is_alone: bool = True) -> list[Merged]:
        """Return the earlier snapshots of the same list, oldest first. `is_alone` if the run has no other list.

        Where the analyst saved only some of its pages, those stand in until the whole list has shipped.
        """
        history = []
        samples = []
        for lists in self._past:
            found = self._same_list(lists, today, is_alone)
            if found and lists is self._known_good and self._is_sample(found, today):
                samples.append(replace(found, is_sample=True))
            elif found:
                history.append(found)
        return history or samples

    @cached_property
    def _past(self) -> list[list[Merged]]:
        past: list[list[Merged]] = []
        for run in self.runs:
            if not _is_enough(past) and (lists := merged(self.rules, list(self._parts_of(run)), run.started_at)):
                past.append([replace(one, has_shipped=True) for one in lists])
        confirmed_at = self.store.answers.confirmed_at(self.source.id)
        if confirmed_at is None or (_is_enough(past) and confirmed_at <= past[0][0].time):
            self._known_good = []
        if self._known_good and not (past and len(self._known_good[0].parts) > 1):  # its pages may be of several days
            past.append(self._known_good)
        return sorted(past, key=lambda lists: lists[0].time)

    def _parts_of(self, run: Run) -> Iterator[Part]:
        """Nothing of a listing's run that these rules cannot read, as when the site had another layout then."""
        schema = self.rules.schema
        parts = {}
        for page in islice(self.store.runs.pages(run.id, merged=False), MOST_PAGES):
            reading = page.reading if page.version == self.version else self.read_again(page.page)
            if reading is None and schema.is_listing:
                return
            if reading and (schema.is_listing or not page.held):
                parts[page.page] = Part.of(schema, page.page, page.name, page.url, reading)
        yield from parts.values()

    def read_again(self, page: int) -> Reading | None:
        try:
            reading = stored_reading(self.store, page, self.version, self.rules)
        except WorkbenchError:  # its content was pruned, or its file is gone
            return None
        problems = [found for found in reading.problems if not is_about_the_snapshot(self.rules, reading, found)]
        if any(found.row is None for found in problems) or 2 * len({p.row for p in problems}) > len(reading.records):
            return None
        return reading

    @cached_property
    def _known_good(self) -> list[Merged]:
        """The confirmed saved pages. Of two saves of one list, the later."""
        schema = self.rules.schema
        confirmed = self.store.runs.known_good(self.source.id, MOST_PAGES)
        parts: list[Part] = []
        for id, _ in confirmed:
            if (reading := self.read_again(id)) is None:
                continue
            entry = self.store.pages.entry(id)
            part = Part.of(schema, id, entry.name, entry.url, reading)
            later = (other for other in parts if schema.is_listing and other.url == part.url)
            later = (other for other in later if not _are_sister_funds(part, other))
            if not any(overlap(part.snapshot, other.snapshot) > 0.5 for other in islice(later, _MOST_LISTS)):
                parts.append(part)
        if not parts:
            return []
        newest = dict(confirmed)[parts[0].page]
        return merged(self.rules, sorted(parts, key=lambda part: part.page), newest)

    def _is_sample(self, known_good: Merged, today: Merged) -> bool:
        """The analyst may have saved only some of a list's pages."""
        schema = self.rules.schema
        if not schema.is_listing or len(known_good.parts) >= len(today.parts):
            return False
        return not any(abs(share - 1) <= NEAR for share in shares_of_a_whole(known_good.snapshot))

    def _same_list(self, lists: list[Merged], today: Merged, is_alone: bool) -> Merged | None:
        """The one at the same address, or else the one with much the same records."""
        first = today.parts[0]
        if not self.rules.schema.is_listing:
            return lists[0]
        if len(lists) == 1 and is_alone and not (first.url and lists[0].parts[0].url):
            return lists[0]
        places = {part.place for part in today.parts}
        placed = [other for other in lists if any(part.place == first.place for part in other.parts)]
        placed = placed or [other for other in lists if any(part.place in places for part in other.parts)]
        if len(placed) == 1:
            return placed[0]
        candidates = placed or lists
        if len(candidates) > _MOST_LISTS:
            return None
        best = max(reversed(candidates), key=lambda other: overlap(other.snapshot, today.snapshot))
        if placed or (is_alone and not first.url) or _has_most_of(best, today):
            return best
        return None


def _are_sister_funds(one: Part, other: Part) -> bool:
    """Return whether two files of one day have different names, however many holdings they share."""
    days = one.snapshot.page_dates
    return one.name != other.name and one.names != other.names and bool(days) and days == other.snapshot.page_dates


def _has_most_of(earlier: Merged, today: Merged) -> bool:
    sizes = sorted([len(earlier.records), len(today.records)])
    return overlap(earlier.snapshot, today.snapshot) * sizes[1] > 0.8 * sizes[0]


def _is_enough(past: list[list[Merged]]) -> bool:
    records = sum(len(snapshot.records) for lists in past for snapshot in lists)
    return len(past) == REMEMBERED or (len(past) >= _FEWEST_RUNS and records >= _ENOUGH_RECORDS)
