"""The part of a run that notices drift and tries to heal it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_advisers
from workbench.app.problems import may_be_a_redesign, yields_to_an_answer
from workbench.app.readings import read_page
from workbench.app.review.answers import example_of
from workbench.app.runs.accepted import acceptance_key, unaccepted
from workbench.app.runs.baseline import Baseline
from workbench.app.runs.surviving import LastGood
from workbench.healing.drift import hidden_drift
from workbench.healing.parting import clicked_fields, page_wide_fields, parted_unnoticed
from workbench.healing.repairs import Verdict, heal
from workbench.healing.snapshots import Snapshots
from workbench.learning.examples import Example, Study
from workbench.learning.layouts import SAME_LAYOUT, Fingerprint, fingerprint, group_layouts, likeness
from workbench.learning.marking import Seen
from workbench.learning.search.excerpts import excerpt_of
from workbench.runtime.by_column import column_of
from workbench.runtime.checks.problems import Evidence, Kind, Problem
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.texts import Text
from workbench.runtime.shipping.readings import Reading
from workbench.store.models import Quarantine
from workbench.store.pages import Entry
from workbench.store.runs import RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

_SAMPLED = 40
_LAYOUTS = 4
_RECENT = 20


class Suspect(NamedTuple):
    """A page whose layout may have changed."""

    name: str
    url: str | None
    snapshot: int | None  # its confirmed self
    signs: list[str]  # that the rules read another list or column than before


@dataclass
class AnswerKey:
    """The newest confirmed saved pages of a source, which the snapshots of one run share."""

    store: Store
    source: Source
    schema: Schema
    _examples: dict[int, Example] = field(default_factory=dict)
    _layouts: dict[int, Fingerprint] = field(default_factory=dict)

    @cached_property
    def _confirmed(self) -> list[Entry]:
        return self.store.pages.confirmed(self.source.id)

    @cached_property
    def _recent(self) -> list[int]:
        return [entry.id for entry in self._confirmed if entry.saved][-_RECENT:]

    def has(self, page: int) -> bool:
        return any(entry.id == page for entry in self._confirmed)

    @cached_property
    def examples(self) -> list[Example]:
        return list(map(self.example, self._recent))

    def example(self, page: int) -> Example:
        if page in self._examples:
            return self._examples[page]
        answers = self.store.answers.of(page)
        assert answers is not None
        example = example_of(self.schema, self.store.pages.load(page), answers)
        if page in self._recent:
            self._examples[page] = example
        return example

    def has_layout_of(self, page: Page, snapshot: int) -> bool:
        """Return whether a page is laid out as a recent saved one is, or as its own confirmed snapshot."""
        own = fingerprint(page)
        return any(likeness(own, self._layout(id)) >= SAME_LAYOUT for id in (*reversed(self._recent), snapshot))

    def _layout(self, page: int) -> Fingerprint:
        if page not in self._layouts:
            self._layouts[page] = fingerprint(self.store.pages.load(page))
        return self._layouts[page]


@dataclass
class Drift:
    store: Store
    source: Source
    version: int
    rules: Ruleset
    job: Job
    baseline: Baseline
    key: AnswerKey
    reasons: list[str] = field(default_factory=list)
    _suspects: dict[int, Suspect] = field(default_factory=dict)
    _places: dict[int, str] = field(default_factory=dict)  # of all the run's pages
    proposers: list[str] = field(default_factory=list)
    _refused: tuple[int, Verdict] | None = None

    @cached_property
    def _snapshots(self) -> Snapshots[int]:
        confirmed = self.store.pages.confirmed(self.source.id, self.store.member)
        return Snapshots(self.rules.schema, [(entry, entry.id) for entry in confirmed])

    @property
    def has_suspects(self) -> bool:
        return bool(self._suspects)

    @property
    def was_refused(self) -> bool:
        return self._refused is not None

    @property
    def layout(self) -> Fingerprint:
        """That of the first page whose layout may have changed."""
        return fingerprint(self.store.pages.load(next(iter(self._suspects))))

    def examine(self, page: RunPage, problems: list[Problem], accepted: Collection[str]) -> list[Problem]:
        """A page's problems, with drift that raised none added, and doubts about confirmed values dropped."""
        if self.rules.schema.feed:
            return problems
        self._places[page.page] = page.place
        snapshot = next(iter(self._snapshots.of(page)), None)
        if snapshot:
            answers = self.store.answers.values_of(snapshot)
            same = self._reads_as_confirmed(page.reading, answers)
            if same and snapshot == page.page:
                problems = [problem for problem in problems if not self._is_answered(problem, answers)]
            elif not same and not problems:
                problems = self._hidden_drift(page, snapshot, accepted)
        if page.reading.leans or may_be_a_redesign(problems, len(page.reading.texts)):
            signs = [problem.sentence for problem in problems if problem.kind in (Kind.TURNOVER, Kind.OTHER_COLUMN)]
            self._suspects[page.page] = Suspect(page.name, page.url, snapshot, signs)
        return problems

    def _reads_as_confirmed(self, reading: Reading, answers: Sequence[dict[str, Text]]) -> bool:
        if len(answers) != len(reading.texts):
            return False
        for texts, values in zip(reading.texts, answers, strict=True):
            for f in self.rules.schema.read_fields:
                if f.id in values and texts[f.name] != values[f.id]:
                    return False
        return True

    def _is_answered(self, problem: Problem, answers: Sequence[dict[str, Text]]) -> bool:
        if problem.row is None or problem.field is None or not yields_to_an_answer(problem):
            return False
        return self.rules.schema.field(problem.field).id in answers[problem.row]

    def _is_familiar(self, page: Page, reading: Reading, snapshot: int) -> bool:
        """Most days are, and need no second reading. The snapshot's checks look after their counts and sizes."""
        variant = self.rules.variant(reading.variant)
        fields = [f for f in self.rules.schema.read_fields if variant.rule(f.id).reads]
        if empty := [f.id for f in fields if not any(column_of(reading.texts, f.name))]:
            confirmed = self.store.answers.values_of(snapshot)
            if any(any(column_of(confirmed, id)) for id in empty):
                return False
        return self.key.has_layout_of(page, snapshot)

    def _hidden_drift(self, page: RunPage, snapshot: int, accepted: Collection[str]) -> list[Problem]:
        loaded = self.store.pages.load(page.page)
        reason = None
        if not self._is_familiar(loaded, page.reading, snapshot):
            study = Study.of(loaded)
            traced = trace(self.rules, study.page, study.document)
            familiar = [example.page for example in self.key.examples]
            reason = hidden_drift(self.rules, [self.key.example(snapshot)], study, traced, familiar)
        if not reason and page_wide_fields(self.rules, page.reading.variant):
            old, new = (excerpt_of(Study.of(one)) for one in (self.store.pages.load(snapshot), loaded))
            reason = parted_unnoticed(self.rules, old, new, lambda: clicked_fields(self.key.examples))
        if not reason:
            return []
        problem = Problem(Kind.DRIFT, Evidence(found=reason))
        if acceptance_key(self.rules.schema, page.reading, problem, page.place) in accepted:
            return []
        return [problem]

    def heal(self, rules: Ruleset, held: dict[int, list[Problem]], accepted: Collection[str]) -> dict[int, Reading]:
        """Repair one layout at a time. Returns the pages that the new rules read, and updates `held`."""
        sample = sorted(self._suspects, key=lambda id: (self._old_self(id) is None, id not in held))[:_SAMPLED]
        pages = {id: self.store.pages.load(id) for id in sample}
        healed = rules
        seen: list[Seen] = []
        for group in group_layouts([fingerprint(page) for page in pages.values()])[:_LAYOUTS]:
            ids = [sample[position] for position in group]
            if not any(map(self._old_self, ids)):
                continue
            verdict = self._verdict(healed, {id: pages[id] for id in sorted(ids, key=list(self._places).index)})
            self.reasons += verdict.reasons
            if verdict.status == "healthy":
                _drop_drift(held, ids)
            elif verdict.rules:
                healed, seen = verdict.rules, verdict.seen
                self.proposers.append(verdict.proposer or "")
            elif self._refused is None:
                self._refused = (ids[0], verdict)
        if not self.proposers:
            return {}
        return self.reread(healed, held, accepted, {id: read_page(healed, page, seen) for id, page in pages.items()})

    @cached_property
    def _last_good(self) -> LastGood:
        return LastGood(self.baseline)

    def _old_self(self, page: int) -> int | None:
        """The page to prove a repair against. For a detail page, one that shipped since it was confirmed is better."""
        suspect = self._suspects[page]
        last_good = self._last_good
        if self.rules.schema.is_listing:
            old = suspect.snapshot or last_good.page_like(suspect) or last_good.saved_like(suspect)
        else:
            old = last_good.page_like(suspect) or suspect.snapshot
        return None if old == page else old

    def _verdict(self, rules: Ruleset, pages: dict[int, Page]) -> Verdict:
        """A listing's pages are proved as one list, or else its first page alone: they may be several lists."""
        self.job.step("Trying to repair the rules")
        first = self._heal(rules, pages)
        if first.status != "quarantined" or len(pages) == 1 or not rules.schema.is_listing:
            return first
        alone = self._heal(rules, dict(list(pages.items())[:1]))
        return alone if alone.status == "healed" else first

    def _heal(self, rules: Ruleset, pages: dict[int, Page]) -> Verdict:
        baseline = []
        if rules.schema.is_listing:
            ours = [self._places[id] for id in pages]
            baseline = self._last_good.records_of(ours, set(self._places.values()) - set(ours))
        known = map(self._known, dict.fromkeys(filter(None, map(self._old_self, pages))))
        proposer, _ = chosen_advisers(self.store, self.job.cancel)
        verdict = heal(
            rules,
            list(filter(None, known)),
            list(pages.values()),
            baseline=baseline,
            answer_key=self.key.examples,
            earlier=self._earlier_variants,
            proposer=proposer,
            cancel=self.job.cancel,
            signs=[sign for id in pages for sign in self._suspects[id].signs],
        )
        self.store.sources.log_calls(self.source.id, verdict.calls)
        return verdict

    def _known(self, page: int) -> Example | None:
        if not self.key.has(page):
            return self._last_good.example(page)
        return self.key.example(page)

    @cached_property
    def _earlier_variants(self) -> list[Variant]:
        """Those of approved versions. An automatic repair that was undone is not one of them."""
        found: list[Variant] = []
        for version in self.store.sources.versions(self.source.id):
            if version.was_approved and not version.automatic:
                found += [v for v in version.rules.variants if v not in found and v not in self.rules.variants]
        return found

    def reread(
        self, repaired: Ruleset, held: dict[int, list[Problem]], accepted: Collection[str], known: dict[int, Reading]
    ) -> dict[int, Reading]:
        """Return the doubted pages that a repair reads, and update `held`. `known` has those that are read already."""
        first_new = len(self.baseline.rules.variants)
        self.rules = repaired
        readings = {}
        for number, id in enumerate(self._suspects):
            self.job.step("Reading pages with the repaired rules", number, len(self._suspects))
            reading = known.get(id) or read_page(self.rules, self.store.pages.load(id))
            if reading.variant >= first_new:
                readings[id] = reading
                held.pop(id, None)
                if problems := unaccepted(self.rules.schema, reading, self._places[id], accepted):
                    held[id] = problems
        return readings

    def quarantine(self, run: int, version: int, reasons: list[str], held: dict[int, list[Problem]]) -> Quarantine:
        page, verdict = self._refused or (next(iter(held), None), Verdict("quarantined", None))
        old = None
        if page is not None and page in self._suspects:
            old = self._last_good.page_like(self._suspects[page])
            if old in (None, page):
                old = self._old_self(page)
        unproved = [f"{name}: {why}" for name, why in verdict.unproved.items()]
        return Quarantine(
            run=run,
            version=version,
            reasons=tuple(reasons),
            page=page,
            old_page=old,
            member=self.store.member.id if self.store.member else None,
            proposal=verdict.proposal,
            proposer=verdict.proposer,
            reproduced=tuple(verdict.reproduced),
            unproved=(*unproved, *(f"the rows: {fault}" for fault in verdict.faults)),
        )


def commit_repair(store: Store, source_id: int, ran: int, rules: Ruleset, proposers: Sequence[str]) -> int:
    """Store a repair of the version that `ran` as an automatic, approved one. Its values do not become known-good."""
    sources = store.sources
    source = sources.get(source_id)
    if source.approved != ran:
        raise WorkbenchError(f"Other rules were approved for {source.name} during the run. Run it again.")
    proposer = " and ".join(dict.fromkeys(proposers))
    version = sources.add_version(source.id, source.version, rules, proposer, "Repaired after a redesign", True)
    sources.approve(source.id, version)
    if source.version != ran:  # the analyst's unapproved work stays the newest
        working = _with_repair(sources.rules(source.id, source.version), sources.rules(source.id, ran), rules)
        sources.add_version(source.id, version, working, proposer, f"Version {source.version} with the repair")
    return version


def _with_repair(working: Ruleset, before: Ruleset, after: Ruleset) -> Ruleset:
    after = after.with_schema(working.schema)
    variants = (*working.variants, *after.variants[len(before.variants) :])
    linked_variants = (*working.linked.variants, *after.linked.variants[len(before.linked.variants) :])
    linked = working.linked.model_copy(update={"variants": linked_variants})
    return working.model_copy(update={"variants": variants, "linked": linked, "route": after.route})


def _drop_drift(held: dict[int, list[Problem]], pages: list[int]) -> None:
    """The rules as they are have been proved on the new layout."""
    for id in pages:
        if problems := [problem for problem in held.pop(id, []) if problem.kind is not Kind.DRIFT]:
            held[id] = problems
