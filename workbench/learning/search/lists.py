"""Search a listing: try the fields' columns in its most promising row sets, and rank those by how well they fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from workbench.learning import weights as costs
from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.search.answers import Given, locate, rows_of
from workbench.learning.search.assignment import Assignment
from workbench.learning.search.excerpts import excerpt_of
from workbench.learning.search.fits import Fit, fit_of
from workbench.learning.search.like_values import leading_choice, like_values
from workbench.learning.search.options import Search
from workbench.learning.search.records import Record
from workbench.learning.search.row_sets import RowSet, RowSets, extent_of, indexed_listing
from workbench.learning.search.samples import may_be_record, sample_of_rows
from workbench.learning.search.wanted import Wanted, wanted_of
from workbench.runtime.documents.json_tables import TABLE_TAG
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.scopes import Listing

_TRIED = 5  # row sets
_FOLLOWED = 2  # of those, whose values may suggest others
_TRIED_IF_TAUGHT = 14  # until one gives the answers
_UNITED = 5  # row sets of each of two kinds
_OUT_OF_REACH = 4.0  # in promise, below the best
_OF_ONE_SIZE = 2  # row sets; more are mostly the same records, each at another depth
_TOO_MUCH = frozenset(["mixed_lists", "many_copies", "any_archive", "partly_in_margin", "many_incomplete", "teasers"])


def varied(row_sets: Sequence[RowSet]) -> list[RowSet]:
    """Return row sets in the order in which to try them: a few of each size before any more of one size."""
    sizes: Counter[int] = Counter()
    first = []
    for row_set in row_sets:
        sizes[len(row_set.listing.rows)] += 1
        if sizes[len(row_set.listing.rows)] <= _OF_ONE_SIZE and row_set.promise >= row_sets[0].promise - _OUT_OF_REACH:
            first.append(row_set)
    return list(dict.fromkeys([*first[:_TRIED], *row_sets]))


@dataclass
class ListSearch:
    rules: Ruleset  # for its schema and formats
    studies: Sequence[Study]  # row sets are proposed on the first, and tried on all
    search: Search
    telling: Sequence[Sequence[int]] = ()  # for each study, the given records to search by
    in_json: bool = False
    trusts_schema: bool = True  # False for a schema that is itself being tried

    @cached_property
    def fields(self) -> list[Wanted]:
        return wanted_of(self.rules.schema.read_fields, self.trusts_schema)

    @cached_property
    def excerpts(self) -> list[Study]:
        telling = self.telling or [()] * len(self.studies)
        return [excerpt_of(study, own, self.in_json) for study, own in zip(self.studies, telling, strict=True)]

    @cached_property
    def given(self) -> list[Given]:
        found = []
        for study in self.excerpts:
            for record in range(len(study.example.records)):
                self.search.check()
                found.append(locate(self.rules, study, record))
        return found

    def ranked(self, every: bool = False) -> list[Fit]:
        """Return the fits, best first. With `every`, also those of row sets that can hardly be the best."""
        fits = self._ranked(every)
        is_good = bool(fits) and fits[0].gives_answers and (bool(self.given) or fits[0].is_convincing)
        if (every or not is_good) and not self.in_json:
            fits += replace(self, in_json=True)._ranked(every)
        return sorted(fits, key=lambda fit: fit.rank, reverse=True)

    def _ranked(self, every: bool) -> list[Fit]:
        if self.in_json and not self.excerpts[0].document.select(TABLE_TAG):
            return []
        row_sets = self.row_sets()
        offered = [one for one in row_sets if one.rows in self.search.offered_rows]
        fits = list(filter(None, map(self.fit, offered)))
        for row_set in varied([one for one in row_sets if one not in offered])[
            : _TRIED_IF_TAUGHT if self.given else _TRIED
        ]:
            is_settled = any(fit.gives_answers for fit in fits)
            is_far = row_set.promise < row_sets[0].promise - _OUT_OF_REACH or len(fits) >= _TRIED
            if is_settled and is_far and not every:
                break
            fits += filter(None, [self.fit(row_set)])
        return self.followed(fits)

    def followed(self, tried: Sequence[Fit]) -> list[Fit]:
        """Return some fits and those that they suggest, best first."""
        fits = sorted(tried, key=lambda fit: fit.rank, reverse=True)
        with_showings = [fit for fit in fits if "like_times" in fit.features][:1]
        for fit in dict.fromkeys([*fits[:_FOLLOWED], *with_showings]):
            fits += filter(None, map(self.fit, self._next_to(fit, fits)))
        if fits:
            best = max(fits, key=lambda fit: fit.rank)
            fits += filter(None, map(self.fit, self._parts_of(best, fits)))
        return sorted(fits, key=lambda fit: fit.rank, reverse=True)

    def _parts_of(self, best: Fit, tried: Sequence[Fit]) -> list[RowSet]:
        """Return untried row sets for each of the few lists that a fit joins, where it seems to join too much."""
        if best.rows[0].document is not self._proposer.document or self.in_json or _TOO_MUCH.isdisjoint(best.features):
            return []
        known = {extent_of(fit.row_set) for fit in tried}
        heads = tuple(dict.fromkeys(row.head for row in best.rows if row.document is self._proposer.document))
        return [one for one in self._proposer.parts(heads, best.row_set.rows.shape) if extent_of(one) not in known]

    def _next_to(self, best: Fit, tried: Sequence[Fit]) -> list[RowSet]:
        """Return untried row sets with one row for each value like those that a fit reads, where it reads fewer."""
        if best.rows[0].document is not self._proposer.document or self.in_json:
            return []
        own = [
            choice
            for choice in best.choices.values()
            if choice.wanted.family in ("time", "name") and choice.column.is_own
        ]
        known = {extent_of(fit.row_set) for fit in tried}
        found = []
        for choice in filter(None, dict.fromkeys([leading_choice(best.choices), *own])):
            seeds = like_values(choice, best.assignment.sample.records)
            if len(seeds) > len(best.kept):
                found += [one for one in self._proposer.around(seeds) if extent_of(one) not in known][:1]
        return list({extent_of(one): one for one in found}.values())

    def row_sets(self) -> list[RowSet]:
        """Return those in which each given record has a row, the most promising first."""
        proposer = self._proposer
        found = proposer.in_json() if self.in_json else proposer.in_markup(self.search.offered_rows)
        if not self.given:
            return found
        return self._seated(found) or self._seated([] if self.in_json else self._unions(found))

    def _seated(self, row_sets: Sequence[RowSet]) -> list[RowSet]:
        promises = {}
        for row_set in row_sets:
            if (rows := self._rows_of_given(row_set.rows)) is not None:
                promises[row_set] = row_set.promise + costs.HOLDS_ANSWERS * self._share_inside(row_set, rows)
        return sorted(promises, key=lambda row_set: -promises[row_set])

    def _unions(self, firsts: Sequence[RowSet]) -> list[RowSet]:
        """Return rows of two kinds, which no one selector matches: like the first given record, or like the last."""
        lasts = self._proposer_for(self.given[-1]).in_markup()
        proposed = []
        for first, last in product(firsts[:_UNITED], lasts[:_UNITED]):
            if first.rows == Rows(first.rows.css) and last.rows == Rows(last.rows.css):
                proposed.append((first.cost + last.cost, Rows(f":is({first.rows.css}, {last.rows.css})")))
        return self._proposer.priced(proposed)

    def assignment_in(self, rows: Rows) -> Assignment | None:
        """Return the columns of these very rows, unless a given record is not among them."""
        if rows.css.startswith(TABLE_TAG) and not self.in_json:
            return replace(self, in_json=True).assignment_in(rows)
        records = self._records(rows)
        return Assignment(sample_of_rows(records), self.search) if records else None

    @cached_property
    def _proposer(self) -> RowSets:
        if not self.given:
            return RowSets(self.excerpts[0].document, self.fields)
        return self._proposer_for(max(self.given, key=lambda one: len(one.nodes)))

    def _proposer_for(self, given: Given) -> RowSets:
        marked = [*filter(None, given.nodes.values()), *([[given.row]] if given.row is not None else [])]
        return RowSets(given.study.document, self.fields, marked)

    def _rows_of_given(self, rows: Rows) -> dict[Given, int] | None:
        found: dict[Given, int] = {}
        for study in self.excerpts:
            own = rows_of(indexed_listing(study.document, rows), [one for one in self.given if one.study is study])
            if own is None:
                return None
            found |= own
        return found

    def _share_inside(self, row_set: RowSet, rows: dict[Given, int]) -> float:
        inside = []
        for one, number in rows.items():
            holding = one.rows_holding(Listing.of(one.study.document, row_set.rows))
            inside += [number in numbers for numbers in holding.values()]
        return sum(inside) / (len(inside) or 1)

    def fit(self, row_set: RowSet) -> Fit | None:
        self.search.check()
        records = self._records(row_set.rows)
        if not records:
            return None
        assignment = Assignment(sample_of_rows(records), self.search)
        rejected = [node for study in self.excerpts for node in study.rejected()]
        return fit_of(self.fields, row_set, records, assignment, rejected, self._promised_count)

    @cached_property
    def _promised_count(self) -> int | None:
        """How many records there are, where the answers are complete and no page is cut."""
        pairs = zip(self.studies, self.excerpts, strict=True)
        if self.given and all(study.example.complete and study.document is part.document for study, part in pairs):
            return sum(len(study.example.records) for study in self.studies)
        return None

    def _records(self, rows: Rows) -> list[Record]:
        """Return the rows that may be records, with their answers. None are, if a given record has no row."""
        numbers = self._rows_of_given(rows)
        if numbers is None:
            return []
        records = []
        for study in self.excerpts:
            setting = study.setting(self.rules.formats)
            own = {number: one.record for one, number in numbers.items() if one.study is study}
            for scope in indexed_listing(study.document, rows).scopes():
                if scope.number in own or may_be_record(study.document, scope.row):
                    records.append(Record(scope, setting))
                if scope.number in own:
                    for one in self.fields:
                        if lesson := Lesson.of(one.field, study, own[scope.number], scope, self.rules.formats):
                            records[-1].answers[one.id] = lesson
        return records
