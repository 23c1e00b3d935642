"""The one gate for a repair, whoever proposed it: the schema, then known-good, then sums and magnitudes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.healing.known_good import compare, out_of_scale
from workbench.healing.roles import lost_role
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, likeness, with_landmarks
from workbench.learning.marking import mark
from workbench.learning.reads.names import tag_name
from workbench.runtime.checks.surroundings import in_margin
from workbench.runtime.rules.extraction import Result, Traced, trace, variant_index
from workbench.runtime.rules.frames import lookalikes
from workbench.runtime.rules.reads import Rule
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.values import as_list

_TOUCHED_UP = 0.8  # a layout this like the old one keeps the rules that nothing proves wrong


@dataclass(frozen=True)
class Live:
    """A new page with the records that were confirmed for its earlier self."""

    old: Study
    new: Study


@dataclass(frozen=True)
class RepairGate:
    rules: Ruleset
    live: Sequence[Live]
    others: Sequence[Study]  # new pages with no snapshot
    old_pages: Sequence[Study]  # which must still be read

    @cached_property
    def old_rules(self) -> dict[str, Rule]:
        old = self.live[0].old
        return self.rules.variant(variant_index(self.rules, old.tree)).fields

    @cached_property
    def confirmed(self) -> set[str]:
        """The ids of the fields that have a confirmed value on these pages."""
        records = [record for pair in self.live for record in pair.old.example.records]
        return {f.id for f in self.rules.schema.fields if any(as_list(record.get(f.name)) for record in records)}

    def proposal(self, variant: Variant) -> Ruleset:
        """Add the variant. A field with no confirmed value keeps its old rule, and an optional one stays so."""
        old = self.old_rules
        rules = {id: rule for id, rule in old.items() if id not in self.confirmed} | {
            id: replace(rule, usual=replace(rule.usual, filled=rule.usual.filled and old.get(id, rule).usual.filled))
            for id, rule in variant.fields.items()
            if id in self.confirmed
        }
        variant = with_landmarks(
            variant.model_copy(update={"fields": rules}), [pair.new for pair in self.live], self.old_pages
        )
        return self.rules.with_variant(len(self.rules.variants), variant)

    def judge(self, proposal: Ruleset) -> tuple[str | None, list[str]]:
        """The first fault, and the fields that are reproduced on every page."""
        traces = [trace(proposal, pair.new.page, pair.new.tree) for pair in self.live]
        comparisons = [compare(proposal, t.result, pair.new) for pair, t in zip(self.live, traces, strict=True)]
        reproduced = [name for name in comparisons[0].reproduced if all(name in c.reproduced for c in comparisons)]

        def faults() -> Iterator[str | None]:
            yield from (problem.sentence for traced in traces for problem in traced.result.problems)
            yield from (fault for comparison in comparisons for fault in comparison.faults)
            for pair, traced in zip(self.live, traces, strict=True):
                yield None if pair.old.example.complete else "only some of the page's rows were confirmed"
                yield self._leaves_out(pair, traced)
                yield lost_role(proposal, pair.old, pair.new, traced)
            results = [trace(proposal, study.page, study.tree).result for study in self.others]
            yield from (out_of_scale(proposal, result, [s.example for s in self.old_pages]) for result in results)
            yield self._unproven([*(traced.result for traced in traces), *results])
            if any(len(mark(proposal, s).differences) > len(mark(self.rules, s).differences) for s in self.old_pages):
                yield "it breaks a page of the old layout"

        fault = next(filter(None, faults()), None)
        return fault, [name for name in reproduced if not (fault or "").startswith(f"{name} ")]

    def _leaves_out(self, pair: Live, traced: Traced) -> str | None:
        """A learner can find no extra record by learning to pass over it."""
        now, then = _unread_rows(traced), _unread_rows(trace(self.rules, pair.old.page, pair.old.tree))
        return f"it leaves out “{now[0][:60]}”, which is made like a record" if len(now) > len(then) else None

    def _unproven(self, results: list[Result]) -> str | None:
        """A rule that nothing can test is kept only while it still reads something, or the layout is much the same."""
        if min(likeness(fingerprint(pair.old.page), fingerprint(pair.new.page)) for pair in self.live) >= _TOUCHED_UP:
            return None
        for f in self.rules.schema.fields:
            untested = f.id not in self.confirmed and self.old_rules.get(f.id, Rule()).reads
            if untested and not any(texts[f.name] for result in results for texts in result.texts):
                return f"{f.name} has no confirmed value on these pages, so nothing can prove its rule"
        return None


def _unread_rows(traced: Traced) -> list[str]:
    listing = traced.scopes[0].listing if traced.scopes else None
    if listing is None:
        return []
    tree = listing.tree
    alike = lookalikes(listing, traced.scopes, tree.select(tag_name(tree, traced.scopes[0].members[0])))
    return [tree.text(node) for node in alike if not in_margin(tree, node)]
