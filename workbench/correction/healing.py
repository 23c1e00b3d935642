"""Tell layout drift from new data, and repair rules only as far as known-good proves the repair."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event
from typing import Literal

from workbench.correction.advisers import Brief, Call, Proposer
from workbench.correction.gate import mismatches_in
from workbench.correction.known_good import compare, out_of_scale, snapshots_of
from workbench.correction.loop import checker
from workbench.correction.roles import lost_role, no_bolder
from workbench.learning.closest import is_on_page
from workbench.learning.examples import Example, Study
from workbench.learning.fields import Search
from workbench.learning.layouts import SAME_LAYOUT, fingerprint, likeness, with_landmarks
from workbench.learning.learner import Learner
from workbench.learning.lessons import Lesson
from workbench.learning.marking import mark
from workbench.learning.suggestions import suggest
from workbench.pages.page import Page
from workbench.rules.extraction import Result, Traced, trace
from workbench.rules.problems import Problem
from workbench.rules.reads import Rule
from workbench.rules.records import familiarity
from workbench.rules.ruleset import Ruleset, Variant
from workbench.rules.scopes import Scope
from workbench.rules.values import as_list

_RECOGNISED = 0.85  # of a variant's landmarks
_TOUCHED_UP = 0.8  # a layout this like the old one keeps the rules that nothing proves wrong
_LIVE, _HELD_OUT, _OTHERS, _OLD_PAGES = 8, 3, 8, 20


@dataclass(frozen=True)
class Verdict:
    status: Literal["healthy", "healed", "quarantined"]
    rules: Ruleset | None  # the rules to use; None when quarantined
    reasons: list[str] = field(default_factory=list)  # what drifted, and why each proposal was refused
    proposer: str | None = None  # of the repair, or of the best proposal
    proposal: Ruleset | None = None  # when quarantined, the best that was proposed
    reproduced: list[str] = field(default_factory=list)  # the fields that it gets right
    calls: list[Call] = field(default_factory=list)


@dataclass(frozen=True)
class _Live:
    """A new page with the records that were confirmed for its earlier self."""

    old: Study
    new: Study


def heal(
    rules: Ruleset,
    known_good: Sequence[Example],
    page: Page | Sequence[Page],
    *,
    earlier: Sequence[Variant] = (),
    proposer: Proposer | None = None,
    cancel: Event | None = None,
) -> Verdict:
    """Check rules on a new page, or on several of one layout, and repair them if the layout has drifted.

    `earlier` are variants that were accepted before. The known-good examples are the only judge.
    """
    for example in known_good:
        example.check(rules.schema)
    healer = _Healer(rules, known_good, Search(checker(cancel)), earlier, proposer)
    return healer.verdict([Study.of(one) for one in ([page] if isinstance(page, Page) else page)])


def hidden_drift(rules: Ruleset, known_good: Sequence[Example], study: Study, traced: Traced) -> str | None:
    """Drift that raises no problem: the layout and the values have both changed, or a value is there but unread."""
    snapshots = snapshots_of(rules.schema, study.page, known_good)[:1]
    if not snapshots or not (snapshots[0].page.url or snapshots[0].page.name) and len(known_good) > 1:
        return None
    then = Study(replace(snapshots[0], page=study.page), study.tree)
    if not then.example.complete or not compare(rules, traced.result, then).faults:
        return None
    landmarks = rules.variants[traced.result.variant].landmarks if rules.variants else ()
    alike = likeness(fingerprint(study.page), fingerprint(snapshots[0].page)) >= SAME_LAYOUT
    if not alike and familiarity(study.tree, landmarks) < _RECOGNISED:
        return "The layout has changed, and so have the values"
    for f in rules.schema.fields if then.example.records else ():
        confirmed = as_list(then.example.records[0].get(f.name))[:1]
        lesson = Lesson(f, Scope(study.tree), study.setting(rules.formats), confirmed)
        if confirmed and not any(texts[f.name] for texts in traced.result.texts) and is_on_page(lesson, confirmed[0]):
            return f"{f.name} is empty, though its confirmed value is still on the page"
    return None


def leans_on_witnesses(rules: Ruleset, traced: Traced) -> bool:
    """Whether a value was found only by a witness. It is right today, with one safeguard less."""
    known = rules.variants[traced.result.variant].fields if rules.variants else {}
    return any(cell.read and cell.read not in known[id].reads for cells in traced.cells for id, cell in cells.items())


@dataclass
class _Healer:
    rules: Ruleset
    known_good: Sequence[Example]
    search: Search
    earlier: Sequence[Variant]
    proposer: Proposer | None
    calls: list[Call] = field(default_factory=list)

    def verdict(self, studies: list[Study]) -> Verdict:
        rules = self.rules
        traces = [trace(rules, study.page, study.tree) for study in studies]
        reasons = [problem.sentence for traced in traces for problem in traced.result.problems[:3]]
        reasons = reasons or [
            f"{reason}."
            for s, t in zip(studies, traces, strict=True)
            if (reason := hidden_drift(rules, self.known_good, s, t))
        ]
        healthy = Verdict("healthy", rules)
        if not reasons and not any(leans_on_witnesses(rules, traced) for traced in traces):
            return healthy
        reasons = list(dict.fromkeys(reasons))[:5]
        verdicts = []
        for live in self._pairings(studies):
            verdicts.append(self._repair(live, studies, reasons))
            if verdicts[-1].status == "healed":
                return verdicts[-1]
        if not reasons:
            return healthy
        unproven = Verdict("quarantined", None, [*reasons, "No confirmed snapshot of this page can prove a repair."])
        return max(verdicts, key=lambda verdict: len(verdict.reproduced), default=unproven)

    def _pairings(self, studies: list[Study]) -> list[list[_Live]]:
        """The pages with a snapshot of their own, together; or else each snapshot that may be the first page's."""
        found = [(study, snapshots_of(self.rules.schema, study.page, self.known_good)) for study in studies]
        sure = [(study, snapshots[0]) for study, snapshots in found if len(snapshots) == 1][:_LIVE]
        pairings = (
            [sure] if sure else [[(study, snapshot)] for study, some in found[:1] for snapshot in some[:_HELD_OUT]]
        )
        return [
            [_Live(Study.of(old), Study(Example(new.page, old.records, old.complete), new.tree)) for new, old in pairs]
            for pairs in pairings
        ]

    def _repair(self, live: list[_Live], studies: list[Study], reasons: list[str]) -> Verdict:
        """Ask each proposer in turn. One that is refused does not stop the next."""
        others = [study for study in studies if all(study.tree is not pair.new.tree for pair in live)][:_OTHERS]
        old_pages = [Study.of(example) for example in self.known_good[-_OLD_PAGES:]]
        best = Verdict("quarantined", None)
        refusals: dict[str, str] = {}
        for name, variant in self._proposals(live, others):
            self.search.check()
            variant = with_landmarks(self._carried_over(variant, live), [pair.new for pair in live], old_pages)
            proposal = self.rules.with_variant(len(self.rules.variants), variant)
            fault, reproduced = self._gate(proposal, live, others, old_pages)
            if fault is None:
                return Verdict("healed", proposal, reasons, name, calls=self.calls)
            refusals.setdefault(name, f"The proposal from {name} was refused: {fault.rstrip('.')}.")
            if variant.fields and (best.proposal is None or len(reproduced) > len(best.reproduced)):
                best = replace(best, proposer=name, proposal=proposal, reproduced=reproduced)
        return replace(best, reasons=[*reasons, *refusals.values()], calls=self.calls)

    def _proposals(self, live: list[_Live], others: list[Study]) -> Iterator[tuple[str, Variant]]:
        taught = [pair.new for pair in live]
        for variant in self.earlier:
            if familiarity(taught[0].tree, variant.landmarks) >= _RECOGNISED:
                ids = {f.id for f in self.rules.schema.fields}
                yield (
                    "earlier rules",
                    variant.model_copy(update={"fields": {i: r for i, r in variant.fields.items() if i in ids}}),
                )
        # With several pages, each proposal is made without one of them, which then tests it.
        lessons = (
            [[s for s in taught if s is not held] for held in taught[::-1][:_HELD_OUT]] if taught[1:] else [taught]
        )
        modest = replace(self.search, allowed=partial(no_bolder, self._old_rules(live)))
        if self.proposer:
            proposal = self.proposer.propose(Brief(self.rules, lessons[0], mismatches_in(self.rules, lessons[0])))
            self.calls += proposal.calls
            offered = {read for reads in proposal.reads.values() for read in reads}
            search = replace(self.search, offered=proposal.reads, offered_rows=proposal.rows)
            if offered:
                yield (
                    "the model",
                    self._learn(
                        lessons[0], others, replace(search, allowed=lambda t: t.read in offered and modest.allowed(t))
                    ),
                )
        for studies in lessons:
            yield "the learner", self._learn(studies, others, modest)
        for variant in suggest(self.rules.schema, [study.page for study in taught], self.search).variants:
            yield "the look of the content", variant

    def _learn(self, studies: list[Study], others: list[Study], search: Search) -> Variant:
        ids = {f.id for f in self.rules.schema.fields}
        return Learner(studies, others, search).variant_for(self.rules, Variant(), studies, others, ids)

    def _old_rules(self, live: list[_Live]) -> dict[str, Rule]:
        index = trace(self.rules, live[0].old.page, live[0].old.tree).result.variant
        return self.rules.variants[index].fields if self.rules.variants else {}

    def _unconfirmed(self, live: list[_Live]) -> list[str]:
        """The ids of fields that have a rule, but no confirmed value on these pages."""
        records = [record for pair in live for record in pair.old.example.records]
        ruled = [f for f in self.rules.schema.fields if self._old_rules(live).get(f.id, Rule()).reads]
        return [f.id for f in ruled if not any(as_list(record.get(f.name)) for record in records)]

    def _carried_over(self, variant: Variant, live: list[_Live]) -> Variant:
        """A field with no confirmed value keeps its old rule, and an optional field stays optional."""
        old = self._old_rules(live)
        records = [record for pair in live for record in pair.old.example.records]
        confirmed = {f.id for f in self.rules.schema.fields if any(as_list(record.get(f.name)) for record in records)}
        rules = {
            id: replace(rule, usual=replace(rule.usual, filled=rule.usual.filled and old.get(id, rule).usual.filled))
            for id, rule in variant.fields.items()
            if id in confirmed
        }
        return variant.model_copy(update={"fields": rules | {id: old[id] for id in self._unconfirmed(live)}})

    def _gate(
        self, proposal: Ruleset, live: list[_Live], others: list[Study], old_pages: list[Study]
    ) -> tuple[str | None, list[str]]:
        """The first fault, and the fields that are reproduced on every page."""
        traces = [trace(proposal, pair.new.page, pair.new.tree) for pair in live]
        comparisons = [compare(proposal, t.result, pair.new) for pair, t in zip(live, traces, strict=True)]
        reproduced = [name for name in comparisons[0].reproduced if all(name in c.reproduced for c in comparisons)]
        problems: list[Problem] = [problem for traced in traces for problem in traced.result.problems]

        def faults() -> Iterator[str | None]:
            yield from (problem.sentence for problem in problems)
            yield from (fault for comparison in comparisons for fault in comparison.faults)
            if not all(pair.old.example.complete for pair in live):
                yield "only some of the page's rows were confirmed"
            yield from (lost_role(proposal, p.old, p.new, t) for p, t in zip(live, traces, strict=True))
            results = [trace(proposal, study.page, study.tree).result for study in others]
            yield from (out_of_scale(proposal, result, self.known_good) for result in results)
            yield self._unproven(live, [*(traced.result for traced in traces), *results])
            if any(len(mark(proposal, s).differences) > len(mark(self.rules, s).differences) for s in old_pages):
                yield "it breaks a page of the old layout"

        return next(filter(None, faults()), None), reproduced

    def _unproven(self, live: list[_Live], results: list[Result]) -> str | None:
        """A rule that nothing can test is kept only while it still reads something, or the layout is much the same."""
        if min(likeness(fingerprint(pair.old.page), fingerprint(pair.new.page)) for pair in live) >= _TOUCHED_UP:
            return None
        unconfirmed = self._unconfirmed(live)
        for f in self.rules.schema.fields:
            if f.id in unconfirmed and not any(texts[f.name] for result in results for texts in result.texts):
                return f"{f.name} has no confirmed value on these pages, so nothing can prove its rule"
        return None
