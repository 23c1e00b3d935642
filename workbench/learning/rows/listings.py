"""Learn a listing: its rows, and each field's rule within a row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from workbench.learning import weights
from workbench.learning.examples import Study
from workbench.learning.rows.attempts import Attempt, Seating, attempt, listing_of, narrower_rows, seated
from workbench.learning.rows.selectors import Priced, row_candidates, unions
from workbench.learning.rows.sightings import Sighting, sight, telling_records
from workbench.learning.rows.usual import with_usual_rows
from workbench.learning.search import QUICK, Search
from workbench.runtime.documents.json_tables import TABLE_TAG, unfold_json
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Ruleset, Variant

_ROUNDS, _ADDED = 4, 6  # each round adds a few records that were still wrong
_ROOM = (7, 3, 2)  # sets of rows: of those that hold most of the given values, and of those that hold the next most
_RETRIED = 3  # sets that get a thorough search when a quick one found no rules that pass


@dataclass
class ListingLearner:
    rules: Ruleset  # for its schema and formats
    studies: Sequence[Study]
    search: Search
    wrong: set[str]  # the ids of the fields to relearn; the others keep their rules while the rows stay
    current: Variant = field(default_factory=Variant)
    in_json: bool = False  # look for the rows in the pages' embedded JSON
    _sightings: dict[tuple[Study, int], Sighting] = field(default_factory=dict)

    def learn(self) -> Variant | None:
        """The best variant found, which may still get some fields wrong."""
        best = self._best()
        if not (best and best.passes) and all([unfold_json(study.document) for study in self.studies]):  # noqa: C419
            best = _best_of([best, replace(self, in_json=True, _sightings={})._best()])
        return with_usual_rows(self.rules, best, self.search) if best else None

    def _best(self) -> Attempt | None:
        """A few records are searched at a time."""
        for study in self.studies:
            self._sight(study, telling_records(study))
        best = None
        for _ in range(_ROUNDS):
            searched = len(self._sightings)
            best = _best_of([*self._attempts(), best]) if searched else None
            for marked in best.marked if best else []:
                wrong = dict.fromkeys(found.record for found in marked.misread if found.record is not None)
                self._sight(marked.study, [n for n in wrong if (marked.study, n) not in self._sightings][:_ADDED])
            if len(self._sightings) == searched:
                break
        return best

    def _sight(self, study: Study, records: list[int]) -> None:
        for record in records:
            self.search.check()
            self._sightings[study, record] = sight(self.rules, study, record)

    def _attempts(self) -> Iterator[Attempt]:
        """The current rows are kept if they will do."""
        sightings = list(self._sightings.values())
        for seating in self._seatings([(0.0, self.current.rows)] if self.current.rows else []):
            kept = attempt(self.rules, seating, self.current, self.wrong, self.search)
            yield kept
            if kept.passes:
                return
            for narrower in self._seatings((0.0, rows) for rows in narrower_rows(kept)):
                yield attempt(self.rules, narrower, self.current, self.wrong, self.search)
        offered = [(0.0, rows) for rows in self.search.offered_rows]
        tried = self._quick_attempts([*offered, *row_candidates(sightings)])
        if not any(quick.passes for quick in tried) and sightings[-1].row is not None:
            tried += self._quick_attempts(unions(sightings))
        for quick in sorted(tried, key=lambda quick: quick.merit, reverse=True)[:_RETRIED]:
            thorough = attempt(self.rules, quick.seating, self._unanswered(), self.wrong, self.search)
            yield thorough if thorough.merit[:2] >= quick.merit[:2] else quick
            if thorough.passes or quick.passes:
                return

    def _unanswered(self) -> Variant:
        """In other rows, only fields with no answer keep their rules: there is nothing to relearn them from."""
        names = {name for study in self.studies for record in study.example.records for name in record}
        ids = {field.id for field in self.rules.schema.fields if field.name not in names}
        kept = {id: rule for id, rule in self.current.fields.items() if id in ids}
        return self.current.model_copy(update={"fields": kept})

    def _quick_attempts(self, candidates: Iterable[Priced]) -> list[Attempt]:
        start, search = self._unanswered(), replace(self.search, breadth=QUICK)
        tried: list[Attempt] = []
        known: set[object] = set()
        for seating in _promising(self._seatings(candidates, known), len(self.studies)):
            if _cannot_beat(seating, tried):
                continue
            tried.append(attempt(self.rules, seating, start, self.wrong, search))
            cost = seating.cost + weights.NARROWED
            for narrower in self._seatings(((cost, rows) for rows in narrower_rows(tried[-1])), known):
                if not _cannot_beat(narrower, tried):
                    tried.append(attempt(self.rules, narrower, start, self.wrong, search))
        return tried

    def _seatings(self, candidates: Iterable[Priced], known: set[object] | None = None) -> list[Seating]:
        """The cheapest selector for each different set of rows in which the records have seats."""
        known = set() if known is None else known
        found: list[Seating] = []
        sightings = list(self._sightings.values())
        for cost, rows in sorted(candidates, key=lambda pair: pair[0]):
            self.search.check()
            if self.in_json and not rows.css.startswith(TABLE_TAG):
                continue
            matches = tuple(tuple(map(study.document.key, study.document.select(rows.css))) for study in self.studies)
            if _is_new(known, (matches, replace(rows, css=""))) and _is_new(
                known, (self._members(rows), rows.drop_hidden)
            ):
                found += filter(None, [seated(rows, cost, self.studies, sightings)])
        return found

    def _members(self, rows: Rows) -> tuple[object, ...]:
        found: list[object] = []
        for study in self.studies:
            key = study.document.key
            found += [(row.line, *map(key, row.members)) for row in listing_of(study.document, rows).rows]
        return tuple(found)


def _is_new(known: set[object], key: object) -> bool:
    size = len(known)
    known.add(key)
    return len(known) > size


def _best_of(attempts: Iterable[Attempt | None]) -> Attempt | None:
    return max(filter(None, attempts), key=lambda tried: tried.merit, default=None)


def _promising(seatings: list[Seating], pages: int) -> list[Seating]:
    """A heading above the rows lies in a wider element, which holds other records too. So both levels are tried."""
    several = [seating for seating in seatings if seating.count > pages] or seatings
    levels = sorted({seating.inside for seating in several}, reverse=True)
    chosen = []
    for level, room in zip(levels, _ROOM, strict=False):
        cheapest = [seating for seating in several if seating.inside == level]
        widest = sorted(cheapest, key=lambda seating: -seating.count)[: room // 2]
        chosen += list({seating.rows: seating for seating in widest + cheapest}.values())[:room]
    return chosen


def _cannot_beat(seating: Seating, tried: list[Attempt]) -> bool:
    """Even if all of its rows were like the given ones."""
    most = weights.GIVEN_IN_TURN * seating.count
    return any(other.passes and other.merit.worth > most for other in tried)
