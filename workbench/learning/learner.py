"""Mend a ruleset so that it reproduces an answer key."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.learning.conventions import learned_formats
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, group_layouts, with_landmarks
from workbench.learning.lessons import Lesson
from workbench.learning.marking import Marked, mark
from workbench.learning.reads.fields import FieldLearner, Search
from workbench.learning.rows.listings import ListingLearner
from workbench.runtime.rules.extraction import variant_index
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.values import as_list

LEARNED_DOUBTS = ("witness", "unusual", "several", "empty", "rows")  # raised by what was learned, not by the schema


@dataclass
class Learner:
    studies: Sequence[Study]
    others: Sequence[Study]  # saved pages that nobody has confirmed
    search: Search = field(default_factory=Search)
    rivals: dict[str, list[Read]] = field(default_factory=dict)  # by field id: other reads that fit the answers

    def mend(self, rules: Ruleset) -> Ruleset:
        """Relearn the fields that are wrong, or doubted on a confirmed page. The others keep their rules."""
        groups: dict[int, list[Marked]] = defaultdict(list)
        for study in self.studies:
            marked = mark(rules, study)
            groups[marked.traced.result.variant].append(marked)
        for index, group in groups.items():
            if wrong := _to_relearn(rules, group):
                rules = self._mend_variant(rules, index, [marked.study for marked in group], wrong)
        if all(f.type == "text" or f.is_link for f in rules.schema.fields):
            return rules
        readings = [mark(rules, study) for study in (*self.studies, *self.others)]
        return rules.model_copy(update={"formats": learned_formats(rules, readings)})

    def _mend_variant(self, rules: Ruleset, index: int, studies: list[Study], wrong: set[str]) -> Ruleset:
        """One variant for all these pages if there is one, or else one for each of their layouts."""
        current = rules.variant(index)
        others = [study for study in self.others if variant_index(rules, study.tree) == index]
        variant = self.variant_for(rules, current, studies, others, wrong)
        together = rules.with_variant(index, variant if variant.landmarks else self._recognised(variant, studies))
        layouts = [[studies[n] for n in group] for group in group_layouts([fingerprint(s.page) for s in studies])]
        if len(layouts) == 1 or not _faults(together, studies):
            return together
        apart = rules
        for number, own in enumerate(sorted(layouts, key=lambda own: _faults(rules, own))):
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
            return ListingLearner(rules, studies, self.search, wrong, current).learn() or current
        for f in (f for f in rules.schema.fields if f.id in wrong):
            lessons = [
                Lesson(f, Scope(s.tree), s.setting(rules.formats), as_list(record[f.name]), s.anchor(0, f.name))
                for s in studies
                if f.name in (record := s.example.records[0])
            ]
            silent = [study for study in studies if f.name not in study.example.records[0]]
            untaught = [Lesson(f, Scope(study.tree), study.setting(rules.formats), []) for study in (*silent, *others)]
            if lessons and (learned := FieldLearner(lessons, untaught, self.search).learn(current.fields.get(f.id))):
                current = current.with_rules({f.id: learned.rule})
                self.rivals[f.id] = learned.rivals
        return current


def _to_relearn(rules: Ruleset, group: list[Marked]) -> set[str]:
    doubted = {p.field for marked in group for p in marked.confirmed_problems() if p.row is not None}
    wrong = {difference.field.id for marked in group for difference in marked.differences}
    if any(problem.kind == "rows" for marked in group for problem in marked.confirmed_problems()):
        doubted.add(rules.schema.fields[0].name)  # relearning any field also relearns what is usual for the rows
    return wrong | {f.id for f in rules.schema.fields if f.name in doubted}


def _faults(rules: Ruleset, studies: Sequence[Study]) -> int:
    """How many fields are wrong on any page."""
    return len({difference.field.id for study in studies for difference in mark(rules, study).differences})
