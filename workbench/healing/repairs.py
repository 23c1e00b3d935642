"""Repair rules after a redesign: ask each proposer, and take the first proposal that passes the gate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event
from typing import Literal, NamedTuple

from workbench.correction.advisers import Brief, Call, Proposer
from workbench.correction.gate import mismatches_in
from workbench.correction.loop import checker
from workbench.healing.drift import RECOGNISED, hidden_drift
from workbench.healing.gate import Live, RepairGate
from workbench.healing.roles import no_bolder
from workbench.healing.snapshots import snapshots_in
from workbench.learning.examples import Example, Study
from workbench.learning.guesses.suggestions import suggest
from workbench.learning.learner import Learner
from workbench.learning.search import Search
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field

_LIVE, _HELD_OUT, _OTHERS, _OLD_PAGES, _REASONS = 8, 3, 8, 20, 5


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
    pages = [page] if isinstance(page, Page) else page
    return healer.verdict(list(map(Study.of, pages)))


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
        traces = [trace(rules, study.page, study.document) for study in studies]
        reasons = self._signs_of_drift(studies, traces)
        healthy = Verdict("healthy", rules)
        if not reasons and not any(traced.leans_on_witnesses(rules) for traced in traces):
            return healthy
        verdicts = []
        for live in self._pairings(studies):
            verdicts.append(self._repair(live, studies, reasons))
            if verdicts[-1].status == "healed":
                return verdicts[-1]
        if not reasons:
            return healthy
        unproven = Verdict("quarantined", None, [*reasons, "No confirmed snapshot of this page can prove a repair."])
        return max(verdicts, key=lambda verdict: len(verdict.reproduced), default=unproven)

    def _signs_of_drift(self, studies: list[Study], traces: list[Traced]) -> list[str]:
        reasons = [problem.sentence for traced in traces for problem in traced.result.problems[:3]]
        if not reasons:
            familiar = [example.page for example in self.answer_key]
            for study, traced in zip(studies, traces, strict=True):
                if reason := hidden_drift(self.rules, self.known_good, study, traced, familiar):
                    reasons.append(f"{reason}.")
        return list(dict.fromkeys(reasons))[:_REASONS]

    def _pairings(self, studies: list[Study]) -> list[list[Live]]:
        """The pages with a snapshot of their own, together; or else each snapshot that may be the first page's."""
        snapshots = snapshots_in(self.rules.schema, self.known_good)
        found = [(study, snapshots.of(study.page)) for study in studies]
        if sure := [(study, some[0]) for study, some in found if len(some) == 1]:
            return [[_live(study, snapshot) for study, snapshot in sure[:_LIVE]]]
        return [[_live(study, snapshot)] for study, some in found[:1] for snapshot in some[:_HELD_OUT]]

    def _repair(self, live: list[Live], studies: list[Study], reasons: list[str]) -> Verdict:
        """Ask each proposer in turn. One that is refused does not stop the next."""
        paired = {pair.new.document for pair in live}
        others = [study for study in studies if study.document not in paired][:_OTHERS]
        old_pages = [Study.of(example) for example in (*self.known_good[-_OLD_PAGES:], *self.answer_key[-_OLD_PAGES:])]
        gate = RepairGate(self.rules, live, others, old_pages)
        refusals: dict[str, str] = {}
        refused: list[_Refused] = []
        for name, variant in self._proposals(gate):
            self.search.check()
            proposal = gate.proposal(variant)
            fault, reproduced = gate.judge(proposal)
            if fault is None:
                return Verdict("healed", proposal, reasons, name, calls=self.calls)
            refusals.setdefault(name, f"The proposal from {name} was refused: {fault.rstrip('.')}.")
            if variant.fields:
                refused.append(_Refused(name, variant, reproduced))
        verdict = Verdict("quarantined", None, [*reasons, *refusals.values()], calls=self.calls)
        return _with_best_proposal(verdict, gate, refused) if refused else verdict

    def _proposals(self, gate: RepairGate) -> Iterator[tuple[str, Variant]]:
        taught = [pair.new for pair in gate.live]
        for variant in self.earlier:
            if variant.familiarity(taught[0].document) >= RECOGNISED:
                yield "earlier rules", variant
        lessons = _each_held_out(taught)
        modest = replace(self.search, allowed=partial(no_bolder, gate.old_variant))
        if search := self._advised(lessons[0], modest):
            yield "the model", self._learn(lessons[0], gate.others, search)
        for studies in lessons:
            yield "the learner", self._learn(studies, gate.others, modest)
        for variant in suggest(self.rules.schema, [study.page for study in taught], self.search).variants:
            yield "the look of the content", variant

    def _advised(self, studies: list[Study], search: Search) -> Search | None:
        """A search among the model's reads alone."""
        if self.proposer is None:
            return None
        proposal = self.proposer.propose(Brief(self.rules, studies, mismatches_in(self.rules, studies)))
        self.calls += proposal.calls
        offered = {read for reads in proposal.reads.values() for read in reads}

        def allowed(field: Field, read: Read) -> bool:
            return read in offered and search.allowed(field, read)

        return Search(search.check, allowed, proposal.reads, proposal.rows) if offered else None

    def _learn(self, studies: list[Study], others: Sequence[Study], search: Search) -> Variant:
        ids = {field.id for field in self.rules.schema.fields}
        return Learner(studies, others, search).variant_for(self.rules, Variant(), studies, others, ids)


class _Refused(NamedTuple):
    proposer: str
    variant: Variant
    reproduced: list[str]


def _live(new: Study, old: Example) -> Live:
    return Live(Study.of(old), Study(Example(new.page, old.records, old.complete), new.document))


def _each_held_out(taught: list[Study]) -> list[list[Study]]:
    """With several pages, each proposal is made without one of them, which then tests it."""
    if len(taught) == 1:
        return [taught]
    return [[study for study in taught if study is not held] for held in taught[::-1][:_HELD_OUT]]


def _with_best_proposal(verdict: Verdict, gate: RepairGate, refused: list[_Refused]) -> Verdict:
    """For a field whose value has changed, another proposer's guess is more help to the analyst than a blank."""
    best = max(refused, key=lambda one: (len(one.reproduced), len(one.variant.fields)))
    guesses: dict[str, Rule] = {}
    for other in refused:
        if other.variant.rows == best.variant.rows:
            guesses |= other.variant.fields
    proposal = gate.proposal(best.variant.with_rules(guesses | best.variant.fields))
    return replace(verdict, proposer=best.proposer, proposal=proposal, reproduced=best.reproduced)
