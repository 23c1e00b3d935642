"""Repair rules after a redesign: ask each proposer, and take the first proposal that passes the gate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event
from typing import Literal

from workbench.correction.advisers import Brief, Call, Proposer
from workbench.correction.gate import mismatches_in
from workbench.correction.loop import checker
from workbench.healing.drift import RECOGNISED, hidden_drift, leans_on_witnesses
from workbench.healing.gate import Live, RepairGate
from workbench.healing.known_good import snapshots_of
from workbench.healing.roles import no_bolder
from workbench.learning.examples import Example, Study
from workbench.learning.guesses.suggestions import suggest
from workbench.learning.learner import Learner
from workbench.learning.reads.fields import Search
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.records import familiarity
from workbench.runtime.rules.ruleset import Ruleset, Variant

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


def heal(
    rules: Ruleset,
    known_good: Sequence[Example],
    page: Page | Sequence[Page],
    *,
    answer_key: Sequence[Example] = (),
    earlier: Sequence[Variant] = (),
    proposer: Proposer | None = None,
    cancel: Event | None = None,
) -> Verdict:
    """Check rules on a new page, or on several of one layout, and repair them if the layout has drifted.

    The known-good examples are the only judge. A repair must also leave `answer_key` readable. `earlier` are
    variants that were accepted before.
    """
    for example in known_good:
        example.check(rules.schema)
    healer = _Healer(rules, known_good, answer_key, Search(checker(cancel)), earlier, proposer)
    return healer.verdict([Study.of(one) for one in ([page] if isinstance(page, Page) else page)])


@dataclass
class _Healer:
    rules: Ruleset
    known_good: Sequence[Example]
    answer_key: Sequence[Example]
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
            if (reason := hidden_drift(rules, self.known_good, s, t, [e.page for e in self.answer_key]))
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

    def _pairings(self, studies: list[Study]) -> list[list[Live]]:
        """The pages with a snapshot of their own, together; or else each snapshot that may be the first page's."""
        found = [(study, snapshots_of(self.rules.schema, study.page, self.known_good)) for study in studies]
        sure = [(study, snapshots[0]) for study, snapshots in found if len(snapshots) == 1][:_LIVE]
        pairings = (
            [sure] if sure else [[(study, snapshot)] for study, some in found[:1] for snapshot in some[:_HELD_OUT]]
        )
        return [
            [Live(Study.of(old), Study(Example(new.page, old.records, old.complete), new.tree)) for new, old in pairs]
            for pairs in pairings
        ]

    def _repair(self, live: list[Live], studies: list[Study], reasons: list[str]) -> Verdict:
        """Ask each proposer in turn. One that is refused does not stop the next."""
        others = [study for study in studies if all(study.tree is not pair.new.tree for pair in live)][:_OTHERS]
        old_pages = [Study.of(example) for example in (*self.known_good[-_OLD_PAGES:], *self.answer_key[-_OLD_PAGES:])]
        gate = RepairGate(self.rules, live, others, old_pages)
        refusals: dict[str, str] = {}
        refused: list[tuple[list[str], Variant, str]] = []
        for name, variant in self._proposals(gate):
            self.search.check()
            fault, reproduced = gate.judge(proposal := gate.proposal(variant))
            if fault is None:
                return Verdict("healed", proposal, reasons, name, calls=self.calls)
            refusals.setdefault(name, f"The proposal from {name} was refused: {fault.rstrip('.')}.")
            refused += [(reproduced, variant, name)] if variant.fields else []
        verdict = Verdict("quarantined", None, [*reasons, *refusals.values()], calls=self.calls)
        if not refused:
            return verdict
        reproduced, best, name = max(refused, key=lambda entry: (len(entry[0]), len(entry[1].fields)))
        # For a field whose value has changed, another proposer's guess is more help to the analyst than a blank.
        guesses = {id: rule for _, other, _ in refused if other.rows == best.rows for id, rule in other.fields.items()}
        proposal = gate.proposal(best.with_rules(guesses | best.fields))
        return replace(verdict, proposer=name, proposal=proposal, reproduced=reproduced)

    def _proposals(self, gate: RepairGate) -> Iterator[tuple[str, Variant]]:
        taught = [pair.new for pair in gate.live]
        for variant in self.earlier:
            if familiarity(taught[0].tree, variant.landmarks) >= RECOGNISED:
                yield "earlier rules", variant
        # With several pages, each proposal is made without one of them, which then tests it.
        held_out = taught[::-1][:_HELD_OUT] if taught[1:] else [None]
        lessons = [[study for study in taught if study is not held] for held in held_out]
        modest = replace(self.search, allowed=partial(no_bolder, gate.old_rules))
        if self.proposer:
            proposal = self.proposer.propose(Brief(self.rules, lessons[0], mismatches_in(self.rules, lessons[0])))
            self.calls += proposal.calls
            if offered := {read for reads in proposal.reads.values() for read in reads}:
                search = Search(
                    modest.check, lambda t: t.read in offered and modest.allowed(t), proposal.reads, proposal.rows
                )
                yield "the model", self._learn(lessons[0], gate.others, search)
        for studies in lessons:
            yield "the learner", self._learn(studies, gate.others, modest)
        for variant in suggest(self.rules.schema, [study.page for study in taught], self.search).variants:
            yield "the look of the content", variant

    def _learn(self, studies: list[Study], others: Sequence[Study], search: Search) -> Variant:
        ids = {f.id for f in self.rules.schema.fields}
        return Learner(studies, others, search).variant_for(self.rules, Variant(), studies, others, ids)
