"""Judge a run's pages together, and say which page and row each problem belongs to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import islice

from ..checks.constraints import listing_problems
from ..checks.problems import Basis, Kind, Problem
from ..checks.snapshots.comparison import Comparison
from ..checks.snapshots.relations import is_whole, relations_in
from ..checks.snapshots.snapshot import FEW, Snapshot
from ..checks.snapshots.usual import Usual
from ..rules.ruleset import Ruleset
from ..rules.schema import Schema
from .accounting import PageOf, unaccounted_for
from .copies import copies_among, repeats_among
from .later_years import years_too_early
from .merging import Merged, Part, merged, paged_lists
from .readings import Reading, ReadPage

MOST_PAGES = 5000  # of a detail source's run are compared; more would fill the memory and show nothing new
_ACROSS_PAGES = {
    Kind.KEY: "of the merged pages",
    Kind.REPEATED: "of the merged pages",
    Kind.MIN_ROWS: "together with the other pages",
}


HistoryOf = Callable[[Merged, bool], list[Merged]]  # a list's earlier snapshots, given whether it is the run's only one
IsAccepted = Callable[[ReadPage, Problem], bool]


@dataclass
class Judgement:
    problems: dict[int, list[Problem]] = field(default_factory=lambda: defaultdict(list))  # by page
    lists: list[list[int]] = field(default_factory=list)  # the pages of each snapshot
    whole: set[int] = field(default_factory=set)  # the pages of those that ship with all their rows or not at all
    stopped: set[int] = field(default_factory=set)  # the pages of those that have a problem as a whole
    copies: dict[int, set[int]] = field(default_factory=dict)  # by page, the rows that an earlier page has too
    page_date: date | None = None  # the newest

    def of(self, page: int) -> list[Problem]:
        return self.problems.get(page, [])

    def withheld(self, held: Collection[int], lost: int) -> set[int]:
        """The pages of which no row ships. `lost` pages were not read, and any of them may be a part of one list."""
        pages = set(self.stopped)
        for ids in self.lists:
            if ids[0] in self.whole and (any(id in held for id in ids) or (lost and len(self.lists) == 1)):
                pages.update(ids)
        return pages


def judge(
    rules: Ruleset,
    pages: Iterable[ReadPage],
    time: datetime,
    history_of: HistoryOf | None = None,
    is_accepted: IsAccepted = lambda page, problem: False,
    page_of: PageOf = lambda page: None,
) -> Judgement:
    """The problems of a run's snapshots. With no history, only those that need none."""
    schema = rules.schema
    judgement = Judgement()
    if schema.feed:
        return judgement
    if not schema.is_listing:
        pages = islice((page for page in pages if page.url or schema.key_fields), MOST_PAGES)
    by_id = {page.page: page for page in pages}
    parts = [Part.of(schema, page.page, page.name, page.url, page.reading) for page in by_id.values()]
    lists = merged(rules, parts, time)
    for today in lists:
        history = history_of(today, len(lists) == 1) if history_of else []
        is_sample = any(past.is_sample for past in history)
        usual = Usual.of(schema, [past.snapshot.at(past.time) for past in history], rules.relations, is_sample)
        ids = [part.page for part in today.parts]
        judgement.lists.append(ids)
        if _ships_whole(schema, usual, today) or is_whole(schema, rules.relations):
            judgement.whole.update(ids)
        elif schema.is_listing and rules.route.may_be_paged:
            judgement.copies |= copies_among([by_id[id] for id in ids])
        if schema.is_listing and any(map(_has_failed, (by_id[id] for id in ids))):
            continue
        snapshot = today.snapshot.at(by_id[ids[0]].captured_at or time)
        step = Comparison(usual.last, snapshot) if usual.last else None
        placed = list(_placed(today, _problems(schema, usual, snapshot, history, step)))
        if schema.lists_all and today.records:
            told = {problem.kind for _, problem in placed}
            # Among several lists, one at another place was found by its records, and may be a sister's.
            own_past = [past for past in history if len(lists) == 1 or past.parts[0].place == today.parts[0].place]
            for id, problem in unaccounted_for(rules, [by_id[id] for id in ids], own_past, step, page_of):
                if problem.kind is not Kind.LOST_END or told.isdisjoint((Kind.LOST_END, Kind.ROW_COUNT)):
                    placed.append((id, problem))
        if schema.is_listing and rules.route.next_page:
            for one in paged_lists(rules, today.parts):
                own = [by_id[part.page] for part in one]
                placed += years_too_early(schema, own)
                if not usual.knows_the_list and not schema.key_fields:  # or else the snapshot's own checks find them
                    placed += repeats_among(own)
        for id, problem in placed:
            if problem.row not in judgement.copies.get(id, ()) and not is_accepted(by_id[id], problem):
                judgement.problems[id].append(problem)
                if problem.row is None:
                    judgement.stopped.update(ids)
    judgement.page_date = max((day for today in lists for day in today.snapshot.page_dates.values()), default=None)
    return judgement


def is_about_the_snapshot(rules: Ruleset, reading: Reading, problem: Problem) -> bool:
    """Whether one page cannot decide it. An empty page has failed, whatever the others hold."""
    if not rules.schema.lists_all:
        return False
    if problem.kind is Kind.MIN_ROWS:
        return bool(reading.records)
    return problem.kind.basis is Basis.USUAL or problem.kind in (Kind.SUM, Kind.KEY)


def own_problems(rules: Ruleset, reading: Reading, problems: Iterable[Problem]) -> list[Problem]:
    """Those that a page has whatever the other pages hold."""
    return [problem for problem in problems if not is_about_the_snapshot(rules, reading, problem)]


def _ships_whole(schema: Schema, usual: Usual, today: Merged) -> bool:
    if not usual.knows_the_list:
        return is_whole(schema, relations_in(schema, [today.snapshot]))
    return usual.is_whole


def _has_failed(page: ReadPage) -> bool:
    """Its own problem says why rows are missing, and counts and sums would add nothing."""
    if not page.reading.records:
        return bool(page.reading.problems)
    return any(problem.kind is Kind.CUT_OFF for problem in page.reading.problems)


def _problems(
    schema: Schema, usual: Usual, today: Snapshot, history: list[Merged], step: Comparison | None
) -> Iterator[Problem]:
    if schema.is_listing and today.records:  # a page with no rows has its own problem, unless it says that it is empty
        problems = list(listing_problems(schema, today.records))
        if _repeats_keys(problems) and any(_has_lots(schema, past) for past in history):
            copies = {} if schema.positions and len(today.copies) < FEW else today.copies  # two lots may be equal
            problems = [found for found in problems if found.kind is not Kind.KEY or found.row in copies]
        yield from problems
    yield from usual.problems_of(today, step)


def _has_lots(schema: Schema, past: Merged) -> bool:
    """Return whether records with one key have shipped, as two lots of a security do once a person approves them."""
    return past.has_shipped and _repeats_keys(listing_problems(schema, past.records))


def _repeats_keys(problems: Iterable[Problem]) -> bool:
    return any(problem.kind is Kind.KEY for problem in problems)


def _placed(today: Merged, problems: Iterable[Problem]) -> Iterator[tuple[int, Problem]]:
    """A problem of the whole snapshot is kept with its first page."""
    for problem in problems:
        if len(today.parts) > 1 and problem.kind in _ACROSS_PAGES:
            found = f"{problem.evidence.found} {_ACROSS_PAGES[problem.kind]}"
            problem = replace(problem, evidence=replace(problem.evidence, found=found))
        if problem.row is None:
            yield today.parts[0].page, problem
            continue
        page, row = today.rows[problem.row]
        yield page, problem.at(problem.field, row)
