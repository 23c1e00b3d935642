"""Choose the saved page that is most worth checking next."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.learning import weights
from workbench.learning.examples import Study
from workbench.learning.layouts import SAME_LAYOUT, Fingerprint, fingerprint, likeness
from workbench.learning.lessons import Lesson
from workbench.learning.reads.trials import value_key
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Ruleset

ASKED_AMONG = 60  # saved pages; more add time and change little
_RIVALS = 8


def worth_checking(
    rules: Ruleset, confirmed: Sequence[Page], others: Sequence[Study], rivals: Mapping[str, Sequence[Read]]
) -> Page | None:
    """The page where the reads that fit the answer key disagree most, or that is least like the confirmed ones."""
    if len(others) < 2:
        return others[0].page if others else None
    known = [fingerprint(page) for page in confirmed]
    return max(others, key=lambda study: _novelty(study, known) + _doubt(rules, study, rivals)).page


def _novelty(study: Study, known: list[Fingerprint]) -> float:
    nearest = max((likeness(fingerprint(study.page), other) for other in known), default=0.0)
    worth = weights.NEW_FORM * (1 - nearest)
    return worth + weights.NEW_LAYOUT if nearest < SAME_LAYOUT else worth


def _doubt(rules: Ruleset, study: Study, rivals: Mapping[str, Sequence[Read]]) -> float:
    traced = trace(rules, study.page, study.document)
    variant = rules.variant(traced.result.variant)
    worth = weights.HAS_PROBLEM * len({problem.field for problem in traced.result.problems})
    for entry in traced.entries[:1]:
        for id, cell in entry.cells.items():
            worth += _share_differing(cell, rivals.get(id, variant.rule(id).witnesses)[:_RIVALS])
    return worth


def _share_differing(cell: Cell, reads: Sequence[Read]) -> float:
    lesson = Lesson(cell.field, cell.scope, cell.setting, [])
    ours = value_key(lesson, cell)
    return sum(value_key(lesson, lesson.run(read)) != ours for read in reads) / (len(reads) or 1)
