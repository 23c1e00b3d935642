"""The one gate for a repair, whoever proposed it: the schema, then known-good, then sums and magnitudes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.healing.known_good import Comparison, compare, out_of_scale
from workbench.healing.roles import lost_role
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, likeness, with_landmarks
from workbench.learning.marking import mark
from workbench.learning.reads.names import tag_name
from workbench.runtime.checks.pages import lookalikes
from workbench.runtime.documents.outline import in_margin
from workbench.runtime.rules.extraction import Result, Traced, trace
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant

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
    def old_variant(self) -> Variant:
        return self.rules.variant(self.rules.variant_for(self.live[0].old.document))

    @cached_property
    def confirmed(self) -> set[str]:
        """The ids of the fields that have a confirmed value on these pages."""
        names: set[str] = set()
        for pair in self.live:
            names.update(name for record in pair.old.example.records for name, text in record.items() if text)
        return {field.id for field in self.rules.schema.fields if field.name in names}

    def proposal(self, variant: Variant) -> Ruleset:
        """Add the variant. A field with no confirmed value keeps its old rule, and an optional one stays so."""
        old = self.old_variant.fields
        rules = {id: rule for id, rule in old.items() if id not in self.confirmed}
        for id, rule in variant.fields.items():
            if id in self.confirmed:
                rules[id] = rule if old.get(id, rule).filled else _optional(rule)
        new_pages = [pair.new for pair in self.live]
        variant = with_landmarks(variant.model_copy(update={"fields": rules}), new_pages, self.old_pages)
        return self.rules.with_variant(len(self.rules.variants), variant)

    def judge(self, proposal: Ruleset) -> tuple[str | None, list[str]]:
        """The first fault, and the fields that are reproduced on every page."""
        traces = [trace(proposal, pair.new.page, pair.new.document) for pair in self.live]
        comparisons = [compare(proposal, traced, pair.new) for pair, traced in zip(self.live, traces, strict=True)]
        fault = next(filter(None, self._faults(proposal, traces, comparisons)), None)
        everywhere = [name for name in comparisons[0].reproduced if all(name in c.reproduced for c in comparisons)]
        return fault, [name for name in everywhere if not (fault or "").startswith(f"{name} ")]

    def _faults(self, proposal: Ruleset, traces: list[Traced], comparisons: list[Comparison]) -> Iterator[str | None]:
        for traced in traces:
            yield from (problem.sentence for problem in traced.result.problems)
        for comparison in comparisons:
            yield from comparison.faults
        for pair, traced in zip(self.live, traces, strict=True):
            if not pair.old.example.complete:
                yield "only some of the page's rows were confirmed"
            yield self._leaves_out(pair, traced)
            yield lost_role(proposal, pair.old, traced)
        results = [trace(proposal, study.page, study.document).result for study in self.others]
        for result in results:
            yield out_of_scale(proposal, result, [study.example for study in self.old_pages])
        yield self._unproven([*(traced.result for traced in traces), *results])
        if any(self._breaks(proposal, study) for study in self.old_pages):
            yield "it breaks a page of the old layout"

    def _breaks(self, proposal: Ruleset, study: Study) -> bool:
        if proposal.variant_for(study.document) < len(self.rules.variants):
            return False  # an old variant still reads it
        return len(mark(proposal, study).differences) > len(mark(self.rules, study).differences)

    def _leaves_out(self, pair: Live, traced: Traced) -> str | None:
        """A learner can find no extra record by learning to pass over it."""
        now = _unread_rows(traced)
        if now and len(now) > len(_unread_rows(trace(self.rules, pair.old.page, pair.old.document))):
            return f"it leaves out “{now[0][:60]}”, which is made like a record"
        return None

    def _unproven(self, results: list[Result]) -> str | None:
        """A rule that nothing can test is kept only while it still reads something, or the layout is much the same."""
        if all(likeness(fingerprint(pair.old.page), fingerprint(pair.new.page)) >= _TOUCHED_UP for pair in self.live):
            return None
        for field in self.rules.schema.read_fields:
            untested = field.id not in self.confirmed and self.old_variant.rule(field.id).reads
            if untested and not any(texts[field.name] for result in results for texts in result.texts):
                return f"{field.name} has no confirmed value on these pages, so nothing can prove its rule"
        return None


def _optional(rule: Rule) -> Rule:
    return replace(rule, filled=False, expected=False)


def _unread_rows(traced: Traced) -> list[str]:
    if not traced.entries:
        return []
    document, head = traced.entries[0].document, traced.entries[0].head
    alike = lookalikes(traced.scopes, document.select(tag_name(document, head)))
    return [document.text(node) for node in alike if not in_margin(document, node) and document.hider(node) is None]
