"""Seat the given records in a set of rows, and say how much that set promises before any field is learned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from workbench.learning import weights
from workbench.learning.examples import Study
from workbench.learning.locate.index import Index
from workbench.learning.reads.records import Seat
from workbench.learning.rows.sightings import Sighting, seat
from workbench.learning.rows.worth import is_nested
from workbench.learning.sampling import in_runs
from workbench.runtime.checks.places import path_of
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.scopes import Listing, Scope

_SAMPLE = 300  # rows
_GLANCED = 60
_SIZE_FACTOR = 8


@dataclass(frozen=True)
class Seating:
    rows: Rows
    cost: float
    listings: dict[Study, Listing]
    seats: list[Seat]
    inside: int  # how many of the given values lie in their records' rows

    @property
    def count(self) -> int:
        return sum(len(listing.rows) for listing in self.listings.values())

    @property
    def splits_records(self) -> bool:
        """Whether its rows are the plain cells of a table with headers, though no two given records share a row."""
        parents = set()
        for scope in (given.scope for given in self.seats):
            document, head = scope.document, scope.row.head
            is_plain_cell = document.tag(head) == "td" and not document.children(head) and not scope.listing.turned
            placed = document.aid(Grids).place(head) if is_plain_cell else None
            if not placed or not placed[0].head:
                return False
            owners = set(map(scope.listing.owner, document.children(document.parent(head))))
            if len(owners - {None}) < 2:
                return False
            parents.add(document.key(document.parent(head)))
        return len(parents) == len(self.seats)

    def sample(self, study: Study) -> list[Scope]:
        """Enough of a page's rows to judge them all by: the first, the given ones, and others from all over."""
        listing = self.listings[study]
        numbers = in_runs(len(listing.rows), _SAMPLE)
        given = [seat.scope.number for seat in self.seats if seat.study is study]
        rejected = [number for number in map(listing.owner, study.rejected()) if number is not None]
        return list(map(listing.scope, sorted({*numbers, *given, *rejected})))

    @property
    def alike(self) -> float:
        return self._estimate.alike

    def at_best(self, most_inside: int) -> float:
        """About the most that it can be worth. A part of a record is no record, so such rows must be alike too."""
        if self.inside == most_inside:
            return weights.GIVEN_IN_TURN * self._estimate.in_place
        return weights.GIVEN_IN_TURN * self._estimate.alike * (self.inside / most_inside) ** 2

    def promise(self, most_inside: int) -> float:
        return self.alike * (self.inside / (most_inside or 1)) ** 2 + weights.SUSPECT_ROW * (self.count - self.alike)

    @cached_property
    def _estimate(self) -> Estimate:
        given = [_looks_of(seat.scope) for seat in self.seats]
        in_place = alike = 0.0
        for listing in self.listings.values():
            numbers = in_runs(len(listing.rows), _GLANCED)
            for scope in map(listing.scope, numbers):
                looks = _looks_of(scope)
                is_placed = any(looks.path == other.path for other in given) or scope.document.hider(scope.row.head)
                if is_placed and not is_nested(scope):
                    in_place += len(listing.rows) / len(numbers)
                    alike += any(map(looks.is_like, given)) * len(listing.rows) / len(numbers)
        return Estimate(in_place, alike)


class Estimate(NamedTuple):
    in_place: float  # rows that stand as the given ones do
    alike: float  # those of them that look like the given ones too


class Looks(NamedTuple):
    path: str
    classes: frozenset[str]
    size: int
    has_digits: bool

    def is_like(self, other: Looks) -> bool:
        named_alike = self.classes == other.classes or bool(self.classes & other.classes)
        sized_alike = self.size <= _SIZE_FACTOR * other.size and other.size <= _SIZE_FACTOR * self.size
        return named_alike and sized_alike and self.has_digits == other.has_digits


def _looks_of(scope: Scope) -> Looks:
    document, row = scope.document, scope.row
    known = document.aid(_known_looks)
    key = (document.key(row.head), len(row.members), row.line)
    if key not in known:
        index = document.aid(Index)
        text = row.line or "".join(index.text[slice(*index.span(member))] for member in row.members)
        classes = frozenset(document.attributes(row.head).get("class", "").split())
        known[key] = Looks(path_of(document, row.head), classes, len(text), has_digits(text))
    return known[key]


def _known_looks(document: Document) -> dict[object, Looks]:
    return {}


def seated(rows: Rows, cost: float, studies: Sequence[Study], sightings: Sequence[Sighting]) -> Seating | None:
    """None unless each record has a row of its own."""
    listings = {study: Listing.of(study.document, rows) for study in studies}
    seats, inside = [], 0
    for study, listing in listings.items():
        own = sorted((sighting for sighting in sightings if sighting.study is study), key=lambda found: found.record)
        found = seat(listing, own)
        if found is None:
            return None
        seats += [Seat(study, listing.scope(row), sighting.record) for sighting, row in found[0].items()]
        inside += found[1]
    return Seating(rows, cost, listings, seats, inside)
