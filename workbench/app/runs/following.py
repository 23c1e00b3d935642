"""The part of a run that reads the rows' linked pages. They are judged and healed as a detail source's pages are."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from workbench.app.runs.accepted import unaccepted
from workbench.app.runs.drift import AnswerKey
from workbench.app.runs.examining import Examination, carry_out
from workbench.app.runs.staging import Stage
from workbench.app.runs.supplies import Supply
from workbench.runtime.checks.problems import Basis, Problem
from workbench.runtime.routes.linked import links_to_fetch, varying_cells, with_linked_pages
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading

_FAILED_SHARE = 0.5  # with more of the linked pages in doubt, it is the rules or the site that have failed


@dataclass
class Followed:
    linked: Examination
    rules: Ruleset  # the source's, with any repair of the list and of the linked pages
    merged: dict[int, Reading] = field(default_factory=dict)  # by page of the list
    held: dict[int, list[Problem]] = field(default_factory=dict)  # likewise, what the linked pages add

    def has_failed_for(self, pages: Collection[int]) -> bool:
        """Return whether most rows on these pages of the list are held for their linked pages."""
        rows = sum(len(self.merged[page].records) for page in pages)
        held = sum(len({found.row for found in self.held.get(page, ())}) for page in pages)
        return held > _FAILED_SHARE * rows


def follow_rows(rules: Ruleset, snapshots: Sequence[Examination], supply: Supply) -> Followed | None:
    """None if the rules read no linked page. Members share those, as the cinemas of a chain do a film's."""
    if not rules.linked_fields:
        return None
    listed_on: dict[str, str] = {}
    own = snapshots[0]
    lists = [page for snapshot in snapshots for page in snapshot.read_pages()]
    for page in lists:
        for link in links_to_fetch(rules, page.reading, supply.walk.lists):
            listed_on.setdefault(link, page.origin)
    outer = own.stage
    side = outer.store.linked
    stage = Stage(side, outer.source, outer.job, outer.run, outer.version, rules.for_linked_pages())
    pages: dict[str, Reading | str] = dict(supply.stage_linked(stage, listed_on))
    linked = Examination(stage, own.accepted, AnswerKey(side, outer.source, stage.rules.schema), own.is_alone)
    linked_rules = carry_out([linked])
    together = _of_all_pages(linked)
    for page in linked.read_pages():
        problems = [found for found in linked.held.get(page.page, []) if not _is_of_all_pages(found)]
        pages[page.origin] = page.reading.model_copy(update={"problems": problems + together})
    followed = Followed(linked, rules.with_linked(linked_rules))
    varying = varying_cells(followed.rules, (page.reading for page in lists))
    for page in lists:
        merged = followed.merged[page.page] = with_linked_pages(followed.rules, page.reading, pages, varying)
        added = merged.model_copy(update={"problems": merged.problems[len(page.reading.problems) :]})
        if problems := unaccepted(rules.schema, added, page.place, own.accepted):
            followed.held[page.page] = problems
    return followed


def _is_of_all_pages(problem: Problem) -> bool:
    return problem.kind.basis is Basis.USUAL and problem.row is None


def _of_all_pages(linked: Examination) -> list[Problem]:
    """What is unusual about a field on all of them. How many there are, and how many are new, is the list's affair."""
    problems = []
    for held in linked.held.values():
        problems += [found for found in held if _is_of_all_pages(found) and found.field]
    return list(dict.fromkeys(problems))
