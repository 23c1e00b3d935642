"""Catch a list that is another member's: by the name on it, or by its rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import islice

from workbench.app.members.filing import Filing
from workbench.app.members.likeness import Cells, cells_of, cells_of_run, share_in
from workbench.app.members.lists import names_clash
from workbench.app.members.sorting import Sorter
from workbench.runtime.checks.problems import Kind, Problem, problem
from workbench.runtime.checks.unread.owners import other_owner
from workbench.runtime.rules.schema import Schema
from workbench.store.members import Member
from workbench.store.sources import Source
from workbench.store.store import Store

_LEAD = 0.1  # the share of figures that a fellow's past must have in common with a list, beyond twice its own past's


def mistaken_lists(store: Store, source: Source, schema: Schema, filings: Sequence[Filing]) -> dict[int, Problem]:
    """Return a problem for each snapshot that looks like another member's, by the snapshot's id."""
    members = [member for member in store.members.of(source.id) if not member.gone_on]
    read = [filing for filing in filings if filing.lists and filing.lists[0].is_read]
    problems = {}
    for filing in read:
        if filing.is_alone and (found := _with_another_name(filing)):
            problems[filing.filed.id] = found
    if len(members) < 2:
        return problems
    sorter = Sorter(store, source, members)
    pasts = _Pasts(store, source, members)
    for filing in read:
        if found := _named_as_a_fellow(sorter, filing) or pasts.problem_of(schema, filing):
            problems[filing.filed.id] = found
    return _copies(pasts, [filing for filing in read if filing.filed.id not in problems]) | problems


def _with_another_name(filing: Filing) -> Problem | None:
    """Return the problem of a fund's file that is compared with no other day, and is not headed as its others are."""
    first = filing.lists[0]
    return other_owner(first.names, [filing.filed.member.signs.names], None, is_standing=first.day is not None)


def _named_as_a_fellow(sorter: Sorter, filing: Filing) -> Problem | None:
    first = filing.lists[0]
    fellow = sorter.named_on(first) or _older_namesake(sorter, filing)
    if fellow and fellow.id != filing.filed.member.id:
        return problem(Kind.OTHER_MEMBER, found="the name", usual=fellow.name)
    return None


def _older_namesake(sorter: Sorter, filing: Filing) -> Member | None:
    """Return the one member that has shipped under the very names of a new member's file, such as its ticker."""
    first = filing.lists[0]
    if first.is_fetched or not first.has_a_labelled_name:
        return None
    namesakes = (member for member in sorter.members if member.signs.names == first.names)
    older = list(islice((one for one in namesakes if sorter.store.of(one).runs.shipped(sorter.source.id, 1)), 2))
    return older[0] if len(older) == 1 else None


@dataclass
class _Pasts:
    """The figures that each member had on a day."""

    store: Store
    source: Source
    members: Sequence[Member]
    _by_day: dict[date, dict[int, Cells]] = field(default_factory=dict)

    def before(self, filing: Filing) -> dict[int, Cells]:
        """Return by member the figures of the day on which this one last shipped, or nothing if it never has."""
        for last in self.store.of(filing.filed.member).runs.shipped(self.source.id, 1):
            if last.day and not filing.is_alone:
                return self._on(last.day)
        return {}

    def _on(self, day: date) -> dict[int, Cells]:
        if day not in self._by_day:
            self._by_day[day] = {}
            for member in self.members:
                filed = self.store.members.on_day(member.id, day)
                if filed and (run := (own := self.store.at(filed)).runs.get(self.source.id, filed.run)):
                    self._by_day[day][member.id] = cells_of_run(own, self.source, run, figures_only=True)
        return self._by_day[day]

    def problem_of(self, schema: Schema, filing: Filing) -> Problem | None:
        """Return the problem of a list whose figures follow on from a fellow's far better than from its own."""
        first = filing.lists[0]
        if first.day is None and not first.is_whole:
            return None
        past = self.before(filing)
        if filing.filed.member.id not in past:
            return None
        cells = cells_of(schema, [page.reading for page in first.pages], figures_only=True)
        least = 2 * share_in(cells, past[filing.filed.member.id]) + _LEAD
        fellow = max(self.members, key=lambda member: share_in(cells, past.get(member.id, frozenset())))
        if share_in(cells, past.get(fellow.id, frozenset())) > least:
            return problem(Kind.OTHER_MEMBER, found="the figures", usual=fellow.name)
        return None


def _copies(pasts: _Pasts, filings: Sequence[Filing]) -> dict[int, Problem]:
    """Return a problem for each member that has the very rows of another today, unless they are plainly its own."""
    alike: dict[int, list[Filing]] = defaultdict(list)
    for filing in filings:
        alike[hash(str([page.reading.records for page in filing.lists[0].pages]))].append(filing)
    problems = {}
    for twins in alike.values():
        for filing in twins:
            if twin := next((other for other in twins if _may_have_copied(pasts, filing, other)), None):
                problems[filing.filed.id] = problem(Kind.OTHER_MEMBER, found="the rows", usual=twin.filed.member.name)
    return problems


def _may_have_copied(pasts: _Pasts, filing: Filing, other: Filing) -> bool:
    """Two share classes of a fund, or two cinemas of a chain, may list the same under their own names."""
    own, theirs = filing.filed.member, other.filed.member
    if own.id == theirs.id or names_clash(filing.lists[0].names, other.lists[0].names):
        return False
    past = pasts.before(filing)
    if own.id in past and theirs.id in past:
        return past[own.id] != past[theirs.id] or not (past[own.id] or _were_copies(pasts, own, theirs))
    is_named_on_it = any(own.name.casefold() in name.casefold() for name in filing.lists[0].names.values())
    return own.id not in past and not is_named_on_it


def _were_copies(pasts: _Pasts, one: Member, other: Member) -> bool:
    """Return whether two members without figures had the same rows when they last shipped."""
    records = []
    for member in (one, other):
        own = pasts.store.of(member)
        runs = own.runs.shipped(pasts.source.id, 1)
        records.append([page.reading.records for run in runs for page in own.runs.pages(run.id, merged=False)])
    return records[0] == records[1]
