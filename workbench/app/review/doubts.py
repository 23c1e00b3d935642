"""The order in which a source's doubts are worth a person's time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, zip_longest

from workbench.app.problems import yields_to_an_answer
from workbench.runtime.checks.problems import Kind, Problem


@dataclass(frozen=True)
class Doubt:
    page: int
    problem: Problem

    @property
    def kind(self) -> tuple[str | None, Kind]:
        """One answer tends to settle all of a kind."""
        return self.problem.field, self.problem.kind

    @property
    def place(self) -> tuple[int, int | None, str | None]:
        return self.page, self.problem.row, self.problem.field


def usefulness(problem: Problem) -> tuple[bool, bool, bool]:
    """A question is answered once for the site. A rival takes one key. Any answer may teach the rules."""
    return bool(problem.evidence.question), bool(problem.evidence.rivals), yields_to_an_answer(problem)


def most_useful_first(doubts: Iterable[Doubt]) -> list[Doubt]:
    """One for each value. Large kinds come first, and the kinds take turns."""
    by_place: dict[object, Doubt] = {}
    for doubt in doubts:
        known = by_place.setdefault(doubt.place, doubt)
        if usefulness(doubt.problem) > usefulness(known.problem):
            by_place[doubt.place] = doubt
    kinds = defaultdict(list)
    for doubt in by_place.values():
        kinds[doubt.kind].append(doubt)
    ranked = sorted(kinds.values(), key=lambda kind: (usefulness(kind[0].problem), len(kind)), reverse=True)
    return list(filter(None, chain.from_iterable(zip_longest(*ranked))))
