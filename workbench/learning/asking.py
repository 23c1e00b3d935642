"""Choose the saved page that is most worth checking next."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.learning.examples import Study
from workbench.learning.layouts import SAME_LAYOUT, fingerprint, likeness
from workbench.learning.lessons import Lesson
from workbench.learning.reads.ranking import value_key
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.reads import Read, Rule
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.scopes import Scope

ASKED_AMONG = 60  # saved pages; more add time and change little
_RIVALS = 8
_PROBLEM, _NEW_LAYOUT, _NEW_FORM = 1.0, 1.0, 0.3  # each against 1 for a field on which all rival reads differ


def worth_checking(
    rules: Ruleset, confirmed: Sequence[Page], others: Sequence[Study], rivals: Mapping[str, Sequence[Read]]
) -> Page | None:
    """The page where the reads that fit the answer key disagree most, or that is least like the confirmed ones."""
    known = [fingerprint(page) for page in confirmed]

    def worth(study: Study) -> float:
        traced = trace(rules, study.page, study.tree)
        nearest = max((likeness(fingerprint(study.page), other) for other in known), default=0.0)
        score = _PROBLEM * len({p.field for p in traced.result.problems})
        score += _NEW_LAYOUT * (nearest < SAME_LAYOUT) + _NEW_FORM * (1 - nearest)
        for field in () if rules.schema.is_listing else rules.schema.fields:
            lesson = Lesson(field, Scope(study.tree), study.setting(rules.formats), [])
            ours = value_key(lesson, traced.cells[0][field.id].hits)
            rule = rules.variant(traced.result.variant).fields.get(field.id, Rule())
            reads = rivals.get(field.id, rule.witnesses)[:_RIVALS]
            score += sum(value_key(lesson, lesson.run(read)) != ours for read in reads) / (len(reads) or 1)
        return score

    return max(others, key=worth).page if others else None
