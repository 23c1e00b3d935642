"""Propose rules for a detail source's new layout, until some pass the gate."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from workbench.healing.details.gate import RepairGate
from workbench.healing.details.live import Live, as_of_today
from workbench.healing.proof import Proof
from workbench.healing.proposers import EARLIER, LEARNER, LOOKS, MODEL, Proposers
from workbench.learning.examples import Study
from workbench.runtime.rules.ruleset import Rule, Variant

_HELD_OUT = 3


@dataclass
class DetailRepair:
    live: Sequence[Live]
    others: Sequence[Study]  # new pages with no snapshot
    proposers: Proposers
    parted: Mapping[str, str]

    def proofs(self) -> Iterator[tuple[str, Proof]]:
        """Each proposal with its proposer. The last has another's guess for each field that the best one lacks."""
        live = as_of_today(self.proposers.rules, self.live)
        gate = RepairGate(self.proposers, live, self.others, self.parted)
        refused: list[tuple[str, Variant, Proof]] = []
        for name, variant in self._proposals(gate):
            self.proposers.search.check()
            refused.append((name, variant, gate.judge(variant)))
            yield name, refused[-1][2]
        name, best, _ = max(refused, key=lambda tried: tried[2].merit)
        guesses: dict[str, Rule] = {}
        for _, variant, _ in refused:
            guesses |= variant.fields
        if guesses.keys() - best.fields.keys():
            yield name, gate.judge(best.with_rules(guesses | best.fields))

    def _proposals(self, gate: RepairGate) -> Iterator[tuple[str, Variant]]:
        proposers, old = self.proposers, gate.old_variant
        taught = [pair.new for pair in gate.live]
        for variant in proposers.earlier_for(taught[0]):
            yield EARLIER, variant
        lessons = _each_held_out(taught)
        if advised := proposers.advised(old, lessons[0], self.others):
            yield MODEL, advised
        for studies in lessons:
            yield LEARNER, proposers.learned(old, studies, self.others)
        for variant in proposers.guessed(lessons[0]):
            yield LOOKS, variant


def _each_held_out(taught: list[Study]) -> list[list[Study]]:
    """With several pages, each proposal is made without one of them, which then tests it."""
    if len(taught) == 1:
        return [taught]
    return [[study for study in taught if study is not held] for held in taught[::-1][:_HELD_OUT]]
