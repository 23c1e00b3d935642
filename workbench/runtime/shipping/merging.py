"""Merge a run's pages into snapshots. They make one, unless they are of several lists, as two funds are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from ..checks.snapshots.comparison import Comparison
from ..checks.snapshots.relations import sum_to_reach
from ..checks.snapshots.snapshot import PAGE, Record, Snapshot, numeric_fields
from ..documents.addresses import without_password
from ..routes.addresses import is_page_number
from ..routes.counters import counted_in
from ..rules.ruleset import Ruleset
from ..rules.schema import Schema
from .readings import Reading
from .typed import typed_records

NEAR = 0.05  # of a whole


@dataclass(frozen=True)
class Part:
    """One page's records."""

    page: int
    name: str
    url: str | None
    snapshot: Snapshot
    variant: int  # of the rules, which read the page
    names: Mapping[str, str]  # what the page says about whose it is

    @staticmethod
    def of(schema: Schema, page: int, name: str, url: str | None, reading: Reading) -> Part:
        records = typed_records(schema, reading)
        if not schema.is_listing:
            records = [record | {PAGE: url} for record in records]
        return Part(page, name, url, Snapshot(schema, records), reading.variant, reading.names)

    @property
    def place(self) -> str:
        return self.url or self.name


@dataclass(frozen=True)
class Merged:
    parts: Sequence[Part]
    time: datetime
    is_sample: bool = False  # it may be only some of its list's pages
    has_shipped: bool = False  # it is of a run, and not only of saved pages

    @cached_property
    def snapshot(self) -> Snapshot:
        if len(self.parts) == 1:
            return self.parts[0].snapshot
        records = [record for part in self.parts for record in part.snapshot.records]
        return Snapshot(self.parts[0].snapshot.schema, records)

    @property
    def records(self) -> Sequence[Record]:
        return self.snapshot.records

    @cached_property
    def rows(self) -> list[tuple[int, int]]:
        """Each record's page, and its row there."""
        return [(part.page, row) for part in self.parts for row in range(len(part.snapshot))]


def merged(rules: Ruleset, parts: Sequence[Part], time: datetime) -> list[Merged]:
    if not parts:
        return []
    if rules.schema.is_listing:
        lists = [Merged(pages, time) for pages in paged_lists(rules, parts)]
        if len(lists) > 1 and _stand_alone(lists):
            return lists
    return [Merged(parts, time)]


def paged_lists(rules: Ruleset, parts: Sequence[Part]) -> list[list[Part]]:
    """Each first page with its next pages, which come after it."""
    if rules.route.next_page is None:
        return [[part] for part in parts]
    starts = set(map(without_password, rules.route.urls))
    lists = [[parts[0]]]
    for before, part in pairwise(parts):
        is_another = is_page_number(before.place) and counted_in(before.place).rest != counted_in(part.place).rest
        if part.name in starts or part.url in starts or (is_another and not starts):
            lists.append([])
        lists[-1].append(part)
    return lists


def _stand_alone(lists: Sequence[Merged]) -> bool:
    """They do if they are of different days, if one is a whole by itself, or if they disagree about a record."""
    snapshots = [one.snapshot for one in lists]
    if any(one.records and one.records == other.records for one, other in pairwise(snapshots)):
        return False
    if len({tuple(snapshot.page_dates.values()) for snapshot in snapshots if snapshot.page_dates}) > 1:
        return True
    for shares in zip(*map(shares_of_a_whole, snapshots), strict=True):
        if sum(shares) > 1 + NEAR and any(abs(share - 1) <= NEAR for share in shares):
            return True
    return any(disagree(one, other) for one, other in pairwise(snapshots))


def shares_of_a_whole(snapshot: Snapshot) -> list[float]:
    """For each column that may add up to a whole, how much of that these records make."""
    shares = []
    for field in numeric_fields(snapshot.schema):
        if whole := sum_to_reach(field):
            shares.append(snapshot.total(field) / whole)
    return shares


def disagree(one: Snapshot, other: Snapshot) -> bool:
    """Return whether most of the records that both have differ in some value."""
    pairs = Comparison(one, other).pairs
    return 2 * sum(one.records[first] != other.records[second] for first, second in pairs) > len(pairs)


def overlap(one: Snapshot, other: Snapshot) -> float:
    """The share of the longer one's records that both have."""
    return len(Comparison(one, other).pairs) / max(len(one), len(other), 1)
