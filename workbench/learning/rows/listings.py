"""Learn a listing: its row selector, and each field's rule within a row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar

from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.marking import Marked, mark
from workbench.learning.reads.fields import FieldLearner, Search
from workbench.learning.rows.row_selectors import Sighting, narrowed, row_candidates, seat, sight, unions
from workbench.learning.rows.row_worth import fill_of, starts_with_header, worth_of
from workbench.runtime.rules.frames import is_heading, lookalikes, tables_of
from workbench.runtime.rules.reads import Rows, Rule
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.scopes import Listing, Scope
from workbench.runtime.rules.values import as_list

_ROW_SETS, _ROUNDS, _OTHER_ROWS, _ADDED = 7, 4, 24, 6
_LONG = 10  # rows; in fewer, a column may be full by chance
_T = TypeVar("_T")

Seats = dict[Sighting, Scope]


@dataclass(frozen=True)
class Attempted:
    variant: Variant
    marked: list[Marked]
    merit: tuple[float, ...]


@dataclass
class ListingLearner:
    rules: Ruleset  # for its schema and formats
    studies: Sequence[Study]
    search: Search
    wrong: set[str]  # the ids of the fields to relearn; the others keep their rules while the rows stay
    current: Variant = field(default_factory=Variant)
    _sightings: dict[tuple[Study, int], Sighting] = field(default_factory=dict)

    def learn(self) -> Variant | None:
        """The best variant found, which may still get some fields wrong. A few records are searched at a time."""
        for study in self.studies:
            self._sight(study, _telling_records(study))
        best: Attempted | None = None
        for _ in range(_ROUNDS if self._sightings else 0):
            tried = list(self._attempts())
            best = max([*tried, *filter(None, [best])], key=lambda attempt: attempt.merit, default=None)
            searched = len(self._sightings)
            for marked in best.marked if best else ():
                wrong = dict.fromkeys(d.record for d in marked.differences if d.record is not None)
                self._sight(
                    marked.study, list(islice((n for n in wrong if (marked.study, n) not in self._sightings), _ADDED))
                )
            if len(self._sightings) == searched:
                break
        return _with_usual_rows(self._without_doubts(best)) if best else None

    def _without_doubts(self, best: Attempted) -> Attempted:
        """What is usual was learned from a few rows. It must hold for every confirmed one."""
        doubted = {problem.field for marked in best.marked for problem in marked.confirmed_problems()}
        variant = best.variant
        for f in (f for f in self.rules.schema.fields if f.name in doubted and f.id in variant.fields):
            lessons = [
                Lesson(f, marked.traced.scopes[row], marked.study.setting(self.rules.formats), as_list(record[f.name]))
                for marked in best.marked
                for number, row in marked.pairs.items()
                if f.name in (record := marked.study.example.records[number])
            ]
            wrong = any(d.field == f for marked in best.marked for d in marked.differences)
            if (
                lessons
                and not wrong
                and (learned := FieldLearner(lessons, [], self.search).learn(variant.fields[f.id]))
            ):
                variant = variant.with_rules({f.id: learned.rule})
        return replace(best, variant=variant)

    def _sight(self, study: Study, records: list[int]) -> None:
        for record in records:
            self.search.check()
            self._sightings[study, record] = sight(study, record, self.rules.schema.fields, self.rules.formats)

    def _attempts(self) -> Iterator[Attempted]:
        """The current rows are kept if they will do."""
        if self.current.rows and (kept := self._attempt(self.current.rows, 0.0, self.current)):
            yield kept
            if not any(marked.differences for marked in kept.marked):
                return
            for narrower in self._narrowed(self.current.rows, kept):
                yield from filter(None, [self._attempt(narrower, 0.0, self.current)])
        sightings, passed = list(self._sightings.values()), False
        offered = [(0.0, rows) for rows in self.search.offered_rows]
        for attempt in self._attempts_with([*offered, *row_candidates(sightings)]):
            passed = passed or not any(marked.differences for marked in attempt.marked)
            yield attempt
        if not passed and sightings[-1].row is not None:
            yield from self._attempts_with(unions(sightings))

    def _attempts_with(self, candidates: Iterable[tuple[float, Rows]]) -> Iterator[Attempted]:
        for cost, rows in self._row_sets(candidates):
            if attempt := self._attempt(rows, cost, Variant()):
                yield attempt
                for narrower in self._narrowed(rows, attempt):
                    yield from filter(None, [self._attempt(narrower, cost + 1, Variant())])

    def _seats(self, rows: Rows) -> tuple[Seats, int, dict[Study, Listing]] | None:
        listings = {study: _listing(study, rows) for study in self.studies}
        seats: Seats = {}
        inside = 0
        for study, listing in listings.items():
            own = sorted((s for s in self._sightings.values() if s.study is study), key=lambda s: s.record)
            if (seated := seat(listing, own)) is None:
                return None
            seats |= {sighting: Scope(study.tree, listing, row) for sighting, row in seated[0].items()}
            inside += seated[1]
        return seats, inside, listings

    def _row_sets(self, candidates: Iterable[tuple[float, Rows]]) -> list[tuple[float, Rows]]:
        """The cheapest selector for each different set of rows, among those that hold most of the given values."""
        sets: dict[object, tuple[float, float, int, Rows]] = {}
        seen = set()
        for cost, rows in sorted(candidates, key=lambda pair: pair[0]):
            self.search.check()
            found = tuple(tuple(map(study.tree.key, study.tree.select(rows.css))) for study in self.studies)
            if (key := (found, rows.siblings, rows.after_label)) not in seen:
                seen.add(key)
                if seated := self._seats(rows):
                    members = tuple(
                        s.tree.key(m) for s, found in seated[2].items() for row in found.members for m in row
                    )
                    count = sum(len(listing.members) for listing in seated[2].values())
                    sets.setdefault(members, (seated[1], cost, count, rows))
        several = [entry for entry in sets.values() if entry[2] > len(self.studies)] or list(sets.values())
        # A heading above the rows lies in a wider element, which holds other records too. So both are tried.
        levels = sorted({entry[0] for entry in several}, reverse=True)[:3]
        chosen = []
        for level, room in zip(levels, (_ROW_SETS, 3, 2), strict=False):
            entries = [entry for entry in several if entry[0] == level]
            widest = sorted(entries, key=lambda entry: -entry[2])[: room // 2]
            chosen += list(dict.fromkeys(widest + entries))[:room]
        return [(cost, rows) for _, cost, _, rows in chosen]

    def _attempt(self, rows: Rows, cost: float, current: Variant) -> Attempted | None:
        seated = self._seats(rows)
        if seated is None:
            return None
        seats, _, listings = seated
        taken = {(id(scope.listing), scope.row) for scope in seats.values()}
        others = [
            (study, scope)
            for study, listing in listings.items()
            for scope in _evenly(listing.scopes(), _OTHER_ROWS // len(listings) + 1)
            if (id(listing), scope.row) not in taken and not is_heading(scope, set())
        ]
        rules: dict[str, Rule] = dict(current.fields)
        costs = [cost]
        for f in (f for f in self.rules.schema.fields if f.id in self.wrong or f.id not in rules):
            lessons = [
                Lesson(
                    f,
                    scope,
                    s.study.setting(self.rules.formats),
                    as_list(record[f.name]),
                    s.study.anchor(s.record, f.name),
                )
                for s, scope in seats.items()
                if f.name in (record := s.study.example.records[s.record])
            ]
            silent = [(s.study, scope) for s, scope in seats.items() if f.name not in s.study.example.records[s.record]]
            untaught = [Lesson(f, scope, study.setting(self.rules.formats), []) for study, scope in (*silent, *others)]
            if lessons and (learned := FieldLearner(lessons, untaught, self.search).learn(current.fields.get(f.id))):
                rules[f.id] = learned.rule
                costs.append(learned.cost)
            elif not lessons and f.id in self.current.fields:
                rules[f.id] = self.current.fields[f.id]
        variant = self.current.model_copy(update={"rows": rows, "fields": rules})
        alone = self.rules.model_copy(update={"variants": (variant,)})
        marked = [mark(alone, study) for study in self.studies]
        differences = [difference for page in marked for difference in page.differences]
        # A narrow row that reads most fields from outside itself is usually a part of the real row.
        inside = sum(not all(read.outside for read in rule.reads) for rule in rules.values()) / (len(rules) or 1)
        worth = sum(worth_of(page, variant) for page in marked)
        together = all(max(page.pairs.values(), default=-1) == len(page.pairs) - 1 for page in marked)
        wrong = len({difference.field.id for difference in differences})
        merit = (-wrong, -len(differences), worth * (inside**2 * (1 + together) if worth > 0 else 1), -sum(costs))
        return Attempted(variant, marked, merit)

    def _narrowed(self, rows: Rows, attempt: Attempted) -> Iterator[Rows]:
        """Selectors without the rows that were rejected, that are a header, or that are nothing like the given ones."""
        for marked in attempt.marked:
            tree, heads = marked.study.tree, [scope.members[0] for scope in marked.traced.scopes]
            unwanted = [d.row for d in marked.differences if d.record is None and d.row is not None]
            unwanted = unwanted or [row for row in range(len(heads)) if fill_of(marked, attempt.variant, row) <= 0.4]
            header = [0] * starts_with_header(marked)
            if (unwanted := sorted({*header, *unwanted})) and marked.pairs:
                wanted = [heads[row] for row in _evenly(list(marked.pairs.values()), 50)]
                yield from narrowed(rows, tree, wanted, [heads[row] for row in unwanted[:50]])
                if set(unwanted) <= {*header, *map(marked.traced.row_at, marked.study.rejected())}:
                    yield replace(rows, except_texts=(*rows.except_texts, *(tree.text(heads[row]) for row in unwanted)))
                return


def _with_usual_rows(best: Attempted) -> Variant:
    """What all the rows of the taught pages have in common, confirmed or not."""
    variant, pages = best.variant, [marked.traced for marked in best.marked]
    assert variant.rows is not None
    rows = [cells for traced in pages for cells in traced.cells]
    alike = any(lookalikes(listing, t.scopes) for t in pages if t.scopes and (listing := t.scopes[0].listing))
    one_table = all(tables_of(traced.scopes) == 1 for traced in pages)
    rules = {
        id: replace(rule, usual=replace(rule.usual, every_row=len(rows) >= _LONG and all(row[id].hits for row in rows)))
        for id, rule in variant.fields.items()
    }
    return variant.model_copy(
        update={"rows": replace(variant.rows, lookalikes=alike, one_table=one_table), "fields": rules}
    )


def _listing(study: Study, rows: Rows) -> Listing:
    if rows not in study.tree.memo:
        study.tree.memo[rows] = Listing(study.tree, rows)
    return study.tree.memo[rows]  # type: ignore[no-any-return]


def _evenly(items: list[_T], count: int) -> list[_T]:
    return items if len(items) <= count else [items[n * (len(items) - 1) // max(count - 1, 1)] for n in range(count)]


def _telling_records(study: Study) -> list[int]:
    """The first two and the last, those that were clicked, and one with and one without each field."""
    records = study.example.records
    chosen = {*range(len(records))[:2], *range(len(records))[-1:], *list(study.example.rows)[:20]}
    firsts: dict[tuple[str, bool], int] = {}
    for number, record in enumerate(records):
        for name, value in record.items():
            firsts.setdefault((name, bool(as_list(value))), number)
    return sorted(n for n in chosen | set(firsts.values()) if n in study.example.rows or any(records[n].values()))
