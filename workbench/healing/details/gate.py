"""The one gate for a detail source's repair, whoever proposed it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.healing.details.live import Live
from workbench.healing.known_good import other_values, out_of_scale
from workbench.healing.page_values import mentions
from workbench.healing.parting import unsettled
from workbench.healing.proof import Proof
from workbench.healing.proposers import Proposers
from workbench.healing.roles import lost_roles
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, likeness
from workbench.runtime.rules.extraction import Result, Traced, trace
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.statuses import status_step

_TOUCHED_UP = 0.8  # a layout this like the old one keeps the rules that nothing proves wrong


@dataclass(frozen=True)
class RepairGate:
    proposers: Proposers
    live: Sequence[Live]
    others: Sequence[Study]  # new pages with no snapshot
    parted: Mapping[str, str]

    @cached_property
    def old_variant(self) -> Variant:
        rules = self.proposers.rules
        return rules.variant(rules.variant_for(self.live[0].old.document))

    @cached_property
    def confirmed(self) -> set[str]:
        """The ids of the fields that have a confirmed value on these pages."""
        names: set[str] = set()
        for pair in self.live:
            names.update(name for record in pair.old.example.records for name, text in record.items() if text)
        return {field.id for field in self.proposers.rules.schema.read_fields if field.name in names}

    def judge(self, variant: Variant) -> Proof:
        proposal = self._proposal(variant)
        traces = [trace(proposal, pair.new.page, pair.new.document) for pair in self.live]
        unproved: dict[str, str] = {}
        faults = []
        for name, why in self._doubts(proposal, traces):
            if name:
                unproved.setdefault(name, why)
            else:
                faults.append(why)
        if not unproved and not faults and self.proposers.breaks_old_pages(proposal):
            faults.append("it breaks a page of the old layout")
        fields = [field for field in proposal.schema.read_fields if field.id in self.confirmed]
        proved = [field.name for field in fields if field.name not in unproved]
        return Proof(proposal, proved, unproved, faults[:1], len(variant.fields))

    def _proposal(self, variant: Variant) -> Ruleset:
        """A field with no confirmed value keeps its old rule, and an optional one stays so."""
        old = self.old_variant.fields
        rules = {id: rule for id, rule in old.items() if id not in self.confirmed}
        for id, rule in variant.fields.items():
            if id in self.confirmed:
                rules[id] = rule if old.get(id, rule).filled else _optional(rule)
        for id in self.confirmed - rules.keys():  # it stays a problem until a person answers it
            rules[id] = Rule(filled=True, expected=True)
        pages = [pair.new for pair in self.live]
        return self.proposers.with_variant(variant.model_copy(update={"fields": rules}), pages)

    def _doubts(self, proposal: Ruleset, traces: list[Traced]) -> Iterator[tuple[str | None, str]]:
        """Each with the field that it is about."""
        for pair, traced in zip(self.live, traces, strict=True):
            yield from other_values(proposal, traced, pair.new).items()
            yield from lost_roles(proposal, pair.old, traced, pair.moved)
            yield from self._stood_still(pair, traced)
            for found in traced.result.problems:
                yield found.field, found.reason[:1].lower() + found.reason[1:]
        results = [trace(proposal, study.page, study.document).result for study in self.others]
        for result in results:
            yield from out_of_scale(proposal, result, [study.example for study in self.proposers.old_pages]).items()
        yield from self._untested([*(traced.result for traced in traces), *results])

    def _stood_still(self, pair: Live, traced: Traced) -> Iterator[tuple[str, str]]:
        """The old value may survive in another place, while its own has a new one."""
        for cell in traced.entries[0].cells.values():
            field = cell.field
            if not field.is_typed or field.many or not cell.values:
                continue
            naming = pair.naming(field)
            if field.name in self.parted and (doubt := unsettled(naming, cell, self.parted[field.name])):
                yield field.name, doubt
            labelled = [found for found in mentions(field, cell.document, cell.setting) if naming.is_own(found.label)]
            if labelled and not any(field.value_type.agree(m.piece.text, cell.text, cell.setting) for m in labelled):
                yield field.name, f"it reads “{cell.text}”, but “{labelled[0].label}” is “{labelled[0].piece.text}”"

    def _untested(self, results: list[Result]) -> Iterator[tuple[str, str]]:
        """A rule that nothing can test is kept only while it still reads something, or the layout is much the same."""
        if all(likeness(fingerprint(pair.old.page), fingerprint(pair.new.page)) >= _TOUCHED_UP for pair in self.live):
            return
        for field in self.proposers.rules.schema.read_fields:
            untested = field.id not in self.confirmed and _reads_a_place(self.old_variant.rule(field.id))
            if untested and not any(texts[field.name] for result in results for texts in result.texts):
                yield field.name, "it has no confirmed value on these pages, so nothing can prove its rule"


def _reads_a_place(rule: Rule) -> bool:
    """A status looks for its words, and on most pages rightly finds none."""
    return not all(map(status_step, rule.reads))


def _optional(rule: Rule) -> Rule:
    return replace(rule, filled=False, expected=False)
