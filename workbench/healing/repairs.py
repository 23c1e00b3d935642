"""Repair rules after a redesign: ask each proposer, and take the first proposal that passes the gate."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Event
from typing import Any, Literal

from workbench.correction.advisers import Call, Proposer
from workbench.correction.loop import checker
from workbench.healing.details.live import Live
from workbench.healing.details.repair import DetailRepair
from workbench.healing.drift import hidden_drift
from workbench.healing.listings.gate import RELATIONS, judge
from workbench.healing.listings.past import Confirmed, Past
from workbench.healing.listings.repair import ListingRepair
from workbench.healing.listings.row_proof import RowProof
from workbench.healing.listings.today import Today
from workbench.healing.parting import clicked_fields, page_wide_fields, parted_fields, parted_unnoticed
from workbench.healing.proof import Proof
from workbench.healing.proposers import Proposers
from workbench.healing.snapshots import snapshots_in
from workbench.learning.examples import Example, Study
from workbench.learning.marking import Seen, mark, problems_with, seen_with
from workbench.learning.search.options import Search
from workbench.learning.surroundings import with_surroundings
from workbench.learning.widening import widened
from workbench.runtime.checks.problems import Basis, Kind, is_empty_list
from workbench.runtime.checks.unread.survey import ASKED
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.shipping.gathering import sentences

_LIVE = 8  # pages that were read before and are still there
_SNAPSHOTS = 3  # of one page
_OTHERS = 8  # pages with no known values
_OLD_PAGES = 20
_REASONS = 5
_MORE_VALUES = (Kind.MISCOUNTED, Kind.SEVERAL, Kind.LIST_GOES_ON)
_FEW = 0.2  # of the rows


@dataclass(frozen=True)
class Verdict:
    status: Literal["healthy", "healed", "quarantined"]
    rules: Ruleset | None  # the rules to use; None when quarantined
    reasons: list[str] = field(default_factory=list)  # what drifted, and what the best proposal leaves unproved
    proposer: str | None = None  # of the repair, or of the best proposal
    proposal: Ruleset | None = None  # when quarantined, the best that was proposed
    reproduced: list[str] = field(default_factory=list)  # the fields that it proves
    calls: list[Call] = field(default_factory=list)
    unproved: Mapping[str, str] = field(default_factory=dict)  # its other fields, each with the reason
    faults: list[str] = field(default_factory=list)  # what is unproved about its rows
    seen: list[Seen] = field(default_factory=list, repr=False, compare=False)  # the pages, as a repair reads them


@collector_paused()
def heal(
    rules: Ruleset,
    known_good: Sequence[Example],
    page: Page | Sequence[Page],
    *,
    baseline: Sequence[Sequence[dict[str, Any]]] = (),
    answer_key: Sequence[Example] = (),
    earlier: Sequence[Variant] = (),
    proposer: Proposer | None = None,
    cancel: Event | None = None,
    signs: Sequence[str] = (),
) -> Verdict:
    """Check rules on a new page, or on several of one layout, and repair them if the layout has drifted.

    A repair is proved on the records that survive from known-good, or from a listing's `baseline`: the typed records
    that these pages gave on later days, oldest first. It must also leave `answer_key` readable. `earlier` are
    variants that were accepted before. `signs` are sentences about drift that only the days before show.
    """
    for example in known_good:
        example.check(rules.schema)
    pages = [page] if isinstance(page, Page) else page
    studies = list(map(Study.of, pages))
    earlier = [*_wider(rules, studies), *earlier]
    healer = _Healer(rules, known_good, baseline, answer_key, Search(checker(cancel)), earlier, proposer, signs)
    return _surveyed(healer.verdict(studies), rules, studies)


def _wider(rules: Ruleset, studies: list[Study]) -> list[Variant]:
    """Return the rules' own variant with its rows widened to the unread records, to be proved as any other is."""
    for study in studies if rules.schema.lists_all else ():
        result = mark(rules, study).traced.result
        for found in result.problems:
            if found.kind is Kind.ROWS and (wider := widened(rules, study, found.elements_in(study.document))):
                return [wider.variant(result.variant)]
    return []


def _surveyed(verdict: Verdict, before: Ruleset, studies: list[Study]) -> Verdict:
    """Return the verdict with its repair's surroundings.

    A repair that leaves the same records unread gives way to the question about them. So does one that reads them as
    unproved rows, while the rules read their own rows with no doubt.
    """
    repair = verdict.rules or verdict.proposal
    if repair is None or repair is before:
        return verdict
    repair = with_surroundings(repair, studies, before)
    old = _kinds(before, studies)
    still_reads = not any(kind.basis is Basis.LEARNED for kind in old - set(ASKED))
    if not _kinds(repair, studies).isdisjoint(ASKED) or (verdict.faults and still_reads and not old.isdisjoint(ASKED)):
        return Verdict("quarantined", None, verdict.reasons[:1], calls=verdict.calls)
    if verdict.rules is None:
        return replace(verdict, proposal=repair)
    return replace(verdict, rules=repair, seen=[seen_with(repair, study) for study in studies])


def _kinds(rules: Ruleset, studies: list[Study]) -> set[Kind]:
    return {found.kind for study in studies for found in problems_with(rules, study)}


@dataclass
class _Tried:
    proposer: str
    proof: Proof
    repair: ListingRepair | DetailRepair

    @cached_property
    def final(self) -> Proof:
        """Return the proof with the choices kept open. That takes more learning, so only the best proposals get it."""
        if isinstance(self.repair, ListingRepair):
            return self.repair.with_choices_open(self.proof)
        return self.proof


@dataclass
class _Healer:
    rules: Ruleset
    known_good: Sequence[Example]
    baseline: Sequence[Sequence[dict[str, Any]]]
    answer_key: Sequence[Example]
    search: Search
    earlier: Sequence[Variant]
    proposer: Proposer | None
    signs: Sequence[str]
    _parsed: dict[int, Study] = field(default_factory=dict)

    def verdict(self, studies: list[Study]) -> Verdict:
        rules = self.rules
        traces = [mark(rules, study).traced for study in studies]
        reasons = self._signs_of_drift(studies, traces) or list(self.signs)
        healthy = Verdict("healthy", rules)
        if not reasons and not any(traced.leans_on_witnesses(rules) for traced in traces):
            return healthy
        parted = parted_fields(rules, traces)
        refused: list[_Tried] = []
        for pairs in self._pairings(studies):
            if rules.schema.is_listing:
                past = self._past(pairs, parted)
                today = Today(past, rules, studies, traces)
                if _is_undoubted(rules, traces) and judge(today).proof.passes:
                    return healthy
                if _has_only_odd_newcomers(today) or _has_only_a_few_slips(traces):
                    return Verdict("quarantined", None, reasons)
                repair: ListingRepair | DetailRepair = ListingRepair(past, studies, self._proposers)
            else:
                repair = self._detail_repair(pairs, studies, parted)
            for name, proof in repair.proofs():
                if proof.read and not any(traced.entries for traced in traces):
                    reasons = ["The layout has changed, and the rules find no rows in it."]
                tried = _Tried(name, proof, repair)
                if proof.passes and _only_hushes(proof.rules, studies, traces):
                    return Verdict("quarantined", None, reasons, calls=self._proposers.calls)
                if proof.passes and tried.final.passes:
                    return Verdict("healed", tried.final.rules, reasons, name, calls=self._proposers.calls)
                if proof.passes:  # only a choice is open, and another proposal could do no more than hide it
                    return self._quarantined(reasons, [tried], studies[0], traces[0]) if reasons else healthy
                refused.append(tried)
        return self._quarantined(reasons, refused, studies[0], traces[0]) if reasons else healthy

    def _quarantined(self, reasons: list[str], refused: list[_Tried], study: Study, traced: Traced) -> Verdict:
        is_proved_at_all = any(one.proof.proved for one in refused)
        if any(map(is_empty_list, traced.result.problems)) and not is_proved_at_all:
            return Verdict("quarantined", None, sentences(traced.result.problems, True), calls=self._proposers.calls)
        if not refused:
            return Verdict("quarantined", None, [*reasons, "No confirmed snapshot of this page can prove a repair."])
        tried = max(refused, key=lambda one: one.proof.merit)
        name, best = tried.proposer, tried.final
        calls = self._proposers.calls
        if not best.read:
            return Verdict("quarantined", None, [*reasons, "None of the fields was found on the page."], calls=calls)
        if best.passes:
            return Verdict("healed", best.rules, reasons, name, calls=calls)
        if _changes_nothing(best.rules, study, traced):
            return Verdict("quarantined", None, reasons, calls=calls)
        reasons = [*reasons, *best.sentences]
        return Verdict("quarantined", None, reasons, name, best.rules, best.proved, calls, best.unproved, best.faults)

    def _study(self, example: Example) -> Study:
        if id(example) not in self._parsed:
            self._parsed[id(example)] = Study.of(example)
        return self._parsed[id(example)]

    @cached_property
    def _proposers(self) -> Proposers:
        old_pages = list(map(self._study, (*self.known_good[-_OLD_PAGES:], *self.answer_key[-_OLD_PAGES:])))
        return Proposers(self.rules, old_pages, self.search, self.earlier, self.proposer)

    def _signs_of_drift(self, studies: list[Study], traces: list[Traced]) -> list[str]:
        """Fields that are out of proportion are a doubt about the day's data, which no repair could mend."""
        reasons = []
        for traced in traces:
            reasons += [found.sentence for found in traced.result.problems if found.kind not in RELATIONS][:3]
        if not reasons:
            familiar = [example.page for example in self.answer_key]
            for study, traced in zip(studies, traces, strict=True):
                if reason := hidden_drift(self.rules, self.known_good, study, traced, familiar):
                    reasons.append(f"{reason}.")
                elif page_wide_fields(self.rules, traced.result.variant):
                    reasons += self._parted_unnoticed(study)
        return list(dict.fromkeys(reasons))[:_REASONS]

    @cached_property
    def _clicked(self) -> set[str]:
        return clicked_fields([*self.known_good, *self.answer_key])

    def _parted_unnoticed(self, study: Study) -> list[str]:
        for old in snapshots_in(self.rules.schema, self.known_good).of(study.page)[:1]:
            if reason := parted_unnoticed(self.rules, self._study(old), study, lambda: self._clicked):
                return [f"{reason}."]
        return []

    def _pairings(self, studies: list[Study]) -> list[list[tuple[Study, Example]]]:
        """The pages with a snapshot of their own, together; or else each snapshot that may be the first page's."""
        snapshots = snapshots_in(self.rules.schema, self.known_good)
        found = [(study, snapshots.of(study.page)) for study in studies]
        if sure := [(study, some[0]) for study, some in found if len(some) == 1]:
            return [sure]
        return [[(study, snapshot)] for study, some in found[:1] for snapshot in some[:_SNAPSHOTS]]

    def _past(self, pairs: Iterable[tuple[Study, Example]], parted: dict[str, str]) -> Past:
        old_pages = dict.fromkeys(self._study(snapshot) for _, snapshot in pairs)
        return Past(
            self.rules, [Confirmed(self.rules, study) for study in old_pages], self.baseline, parted, self._clicked
        )

    def _detail_repair(
        self, pairs: list[tuple[Study, Example]], studies: list[Study], parted: dict[str, str]
    ) -> DetailRepair:
        live = [Live.of(self.rules, self._study(old), new) for new, old in pairs[:_LIVE]]
        paired = {pair.new.document for pair in live}
        others = [study for study in studies if study.document not in paired][:_OTHERS]
        return DetailRepair(live, others, self._proposers, parted)


def _changes_nothing(proposal: Ruleset, study: Study, traced: Traced) -> bool:
    """Then it is the data that is in doubt, and not the rules."""
    before = traced.result
    if not before.problems or not before.records:
        return False
    after = trace(proposal, study.page, study.document).result
    return after.records == before.records and bool(after.problems)


def _only_hushes(proposal: Ruleset, studies: list[Study], traces: list[Traced]) -> bool:
    """Return whether a few rows have gained a value, such as a second showing, and a repair reads no more of them."""
    problems = [found for traced in traces for found in traced.result.problems if found.kind in _MORE_VALUES]
    rows = sum(len(traced.entries) for traced in traces)
    if not 0 < len({found.row for found in problems}) <= _FEW * rows:
        return False
    read = [trace(proposal, study.page, study.document).result.records for study in studies]
    return proposal.schema.is_listing and read == [traced.result.records for traced in traces]


def _is_undoubted(rules: Ruleset, traces: list[Traced]) -> bool:
    return not any(traced.result.problems or traced.leans_on_witnesses(rules) for traced in traces)


def _has_only_odd_newcomers(today: Today) -> bool:
    """That is no redesign, and no survivor could prove what their values should be."""
    doubted = set()
    start = 0
    for traced in today.traces:
        if traced.leans_on_witnesses(today.rules) or any(found.row is None for found in traced.result.problems):
            return False
        doubted |= {start + (found.row or 0) for found in traced.result.problems}
        start += len(traced.entries)
    if not doubted or 2 * len(doubted) > len(today.entries):
        return False
    return doubted <= set(today.comparison.added) and not RowProof(today).doubt()


def _has_only_a_few_slips(traces: list[Traced]) -> bool:
    """A few values that are not of their type are the site's mistakes, and no other rules would read them better."""
    problems = [found for traced in traces for found in traced.result.problems if found.kind not in RELATIONS]
    slips = {(found.field, found.row) for found in problems if found.kind is Kind.UNREADABLE}
    rows = sum(len(traced.entries) for traced in traces)
    return 0 < len(slips) <= _FEW * rows and all((found.field, found.row) in slips for found in problems)
