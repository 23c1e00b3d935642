"""Mend a ruleset so that it reproduces an answer key."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.learning.conventions import learned_formats
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, group_layouts, with_landmarks
from workbench.learning.marking import Marked, mark
from workbench.learning.reads.records import Seat, learn_fields
from workbench.learning.search.options import Search
from workbench.learning.search.teaching import Teaching
from workbench.runtime.checks.problems import Basis
from workbench.runtime.documents.document import Node
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.scopes import page_scope


@dataclass
class Learner:
    studies: Sequence[Study]
    others: Sequence[Study]  # saved pages that nobody has confirmed
    search: Search = field(default_factory=Search)
    rivals: dict[str, list[Read]] = field(default_factory=dict)  # by field id: other reads that fit the answers
    open_rows: list[Node] | None = None  # of which the search is unsure, once it has chosen new rows

    def mend(self, rules: Ruleset) -> Ruleset:
        """Relearn the fields that are wrong, or doubted on a confirmed page. The others keep their rules."""
        groups: dict[int, list[Marked]] = defaultdict(list)
        for study in self.studies:
            marked = mark(rules, study)
            groups[marked.traced.result.variant].append(marked)
        for index, group in groups.items():
            if wrong := _to_relearn(rules, group):
                rules = self._mend_variant(rules, index, [marked.study for marked in group], wrong)
        if not any(field.is_typed for field in rules.schema.fields):
            return rules
        readings = [mark(rules, study) for study in (*self.studies, *self.others)]
        return rules.model_copy(update={"formats": learned_formats(rules, readings)})

    def _mend_variant(self, rules: Ruleset, index: int, studies: list[Study], wrong: set[str]) -> Ruleset:
        """One variant for all these pages if there is one, or else one for each of their layouts."""
        current = rules.variant(index)
        others = [study for study in self.others if rules.variant_for(study.document) == index]
        variant = self.variant_for(rules, current, studies, others, wrong)
        together = rules.with_variant(index, variant if variant.landmarks else self._recognised(variant, studies))
        if len(studies) == 1:
            return together
        groups = group_layouts([fingerprint(study.page) for study in studies])
        if len(groups) == 1 or not _faults(together, studies):
            return together
        layouts = sorted(
            ([studies[number] for number in group] for group in groups), key=lambda own: _faults(rules, own)
        )
        apart = rules
        for number, own in enumerate(layouts):
            variant = self._recognised(self.variant_for(rules, current, own, [], wrong), own)
            apart = apart.with_variant(len(apart.variants) if number else index, variant)
        return apart if _faults(apart, self.studies) < _faults(together, self.studies) else together

    def _recognised(self, variant: Variant, own: Sequence[Study]) -> Variant:
        return with_landmarks(variant, own, [study for study in self.studies if study not in own])

    def variant_for(
        self, rules: Ruleset, current: Variant, studies: Sequence[Study], others: Sequence[Study], wrong: set[str]
    ) -> Variant:
        """The variant with new rules for the fields whose ids are `wrong`, as far as they can be learned."""
        if rules.schema.is_listing:
            teaching = Teaching(rules, studies, self.search, wrong, current)
            variant = teaching.variant()
            if teaching.open_rows is not None:
                self.open_rows = teaching.open_rows
            return variant or current
        seats = [Seat(study, page_scope(study.document), 0) for study in studies]
        seats += [Seat(study, page_scope(study.document)) for study in others]
        learned = learn_fields(rules, wrong, seats, current, self.search)
        self.rivals |= {id: found.rivals for id, found in learned.items()}
        return current.with_rules({id: found.rule for id, found in learned.items()})


def _to_relearn(rules: Ruleset, group: list[Marked]) -> set[str]:
    wrong = {difference.field.id for marked in group for difference in marked.misread}
    variant = rules.variant(group[0].traced.result.variant)
    for wanted in rules.schema.read_fields:
        is_answered = any(marked.study.answer(record, wanted) for marked in group for record in marked.pairs)
        if is_answered and variant.rule(wanted.id).guessed:
            wrong.add(wanted.id)  # it keeps its reads, and gains the checks that answers allow
    for problem in (problem for marked in group for problem in marked.confirmed_problems()):
        if problem.row is not None and problem.field:
            wrong.add(rules.schema.field(problem.field).id)
        elif problem.kind.basis is Basis.LEARNED:
            wrong.add(rules.schema.fields[0].id)  # relearning any field also relearns what is usual for the rows
    return wrong


def _faults(rules: Ruleset, studies: Sequence[Study]) -> int:
    """How many fields are wrong on any page."""
    return len({difference.field.id for study in studies for difference in mark(rules, study).misread})
