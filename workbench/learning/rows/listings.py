"""Learn a listing: its rows, and each field's rule within a row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from workbench.learning import weights
from workbench.learning.examples import Study
from workbench.learning.rows.attempts import Attempt, attempt, narrower_rows
from workbench.learning.rows.seatings import Seating, seated
from workbench.learning.rows.selectors import Priced, row_candidates, unions
from workbench.learning.rows.sightings import Sighting, sight, telling_records
from workbench.learning.rows.usual import with_usual_rows
from workbench.learning.sampling import evenly
from workbench.learning.search import QUICK, Search
from workbench.runtime.documents.json_tables import TABLE_TAG, unfold_json
from workbench.runtime.rules.ruleset import Ruleset, Variant

_ROUNDS = 4
_ADDED = 6  # records that were still wrong, in each round
_QUICK_TRIES = 14  # sets of rows
_COMPARED = 40  # matches
_SOME_MORE = 1.5  # times as many rows
_ROUNDING = 1e-6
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
        for quick in sorted(tried, key=lambda quick: quick.rank, reverse=True)[:_RETRIED]:
            others = quick.other_seats(self.search.breadth.rows)
            thorough = attempt(self.rules, quick.seating, self._unanswered(), self.wrong, self.search, others)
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
        """The most promising set of rows first, until no other could do better."""
        start, search = self._unanswered(), replace(self.search, breadth=QUICK)
        known: dict[object, float] = {}
        waiting = self._seatings(candidates, known)
        waiting = [seating for seating in waiting if seating.count > len(self.studies)] or waiting
        waiting = [seating for seating in waiting if not seating.splits_records] or waiting
        most = max((seating.inside for seating in waiting), default=0)
        tried: list[Attempt] = []
        while waiting and len(tried) < _QUICK_TRIES:
            seating = max(waiting, key=lambda seating: _urgency(seating, most, tried))
            tried.append(attempt(self.rules, seating, start, self.wrong, search))
            cost = seating.cost + weights.NARROWED
            waiting += self._seatings(((cost, rows) for rows in narrower_rows(tried[-1])), known)
            waiting = [other for other in waiting if other is not seating and _may_win(other, most, tried)]
        return tried

    def _seatings(self, candidates: Iterable[Priced], known: dict[object, float] | None = None) -> list[Seating]:
        """The cheapest selector for each different set of rows in which the records have seats."""
        known = {} if known is None else known
        found: list[Seating] = []
        sightings = list(self._sightings.values())
        for cost, rows in sorted(candidates, key=lambda pair: pair[0]):
            self.search.check()
            if self.in_json and not rows.css.startswith(TABLE_TAG):
                continue
            matches = tuple(_matches(study, rows.css) for study in self.studies)
            if _is_cheapest(known, (matches, replace(rows, css="")), cost):
                found += filter(None, [seated(rows, cost, self.studies, sightings)])
        return found


def _matches(study: Study, css: str) -> tuple[int, ...]:
    """Enough of them to tell two selectors apart."""
    nodes = study.document.select(css)
    return len(nodes), *map(study.document.key, evenly(nodes, _COMPARED))


def _is_cheapest(known: dict[object, float], key: object, cost: float) -> bool:
    if key in known and known[key] <= cost:
        return False
    known[key] = cost
    return True


def _best_of(attempts: Iterable[Attempt | None]) -> Attempt | None:
    return max(filter(None, attempts), key=lambda tried: tried.rank, default=None)


def _urgency(seating: Seating, most_inside: int, tried: list[Attempt]) -> tuple[float, ...]:
    """Until some rules pass, rows that hold all of the given values come first."""
    holds_all = seating.inside == most_inside and len(tried) < _QUICK_TRIES // 2
    return holds_all and not any(other.passes for other in tried), seating.promise(most_inside), -seating.cost


def _has_more(seating: Seating, passed: Attempt) -> bool:
    """Whether it may have further records: rows like the given ones, or a few that are made otherwise."""
    if seating.inside < passed.seating.inside:
        return False
    known = passed.seating.count
    is_cheaper = seating.count == known and seating.cost < passed.seating.cost
    return is_cheaper or seating.alike > known or known < seating.count < _SOME_MORE * known


def _may_win(seating: Seating, most_inside: int, tried: list[Attempt]) -> bool:
    for other in tried:
        if not other.passes:
            continue
        same_rows = seating.count == other.seating.count and seating.inside <= other.seating.inside
        if same_rows and seating.cost >= other.seating.cost and other.merit.worth > other.seating.count:
            return False  # a wrapper around the same rows, or a part of each
        if seating.inside <= other.seating.inside and other.has_one_record_a_row and not _has_more(seating, other):
            return False
        if (other.merit.worth, -other.seating.cost) >= (seating.at_best(most_inside) - _ROUNDING, -seating.cost):
            return False
    return True
