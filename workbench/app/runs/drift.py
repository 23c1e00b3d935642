"""The part of a run that notices drift and tries to heal it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_advisers
from workbench.app.problems import may_be_drift, yields_to_an_answer
from workbench.app.readings import read_page
from workbench.app.review.answers import example_of
from workbench.app.runs.accepted import acceptance_key, unaccepted
from workbench.healing.drift import hidden_drift
from workbench.healing.repairs import Verdict, heal
from workbench.healing.snapshots import Snapshots
from workbench.learning.examples import Example, Study
from workbench.learning.layouts import fingerprint, group_layouts
from workbench.runtime.checks.problems import Evidence, Kind, Problem
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.store.models import Answers, Quarantine, Reading
from workbench.store.pages import Entry
from workbench.store.runs import RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

_SAMPLED = 40
_LAYOUTS = 4
_RECENT = 20


@dataclass
class Drift:
    store: Store
    source: Source
    version: int
    rules: Ruleset
    job: Job
    reasons: list[str] = field(default_factory=list)
    _suspects: dict[int, tuple[str, int | None]] = field(default_factory=dict)  # each with its name and snapshot
    _proposers: list[str] = field(default_factory=list)
    _refused: tuple[int, Verdict] | None = None

    @cached_property
    def _confirmed(self) -> list[Entry]:
        return self.store.pages.confirmed(self.source.id)

    @cached_property
    def _snapshots(self) -> Snapshots[int]:
        return Snapshots(self.rules.schema, [(entry, entry.id) for entry in self._confirmed])

    @cached_property
    def _key(self) -> list[Example]:
        saved = [entry for entry in self._confirmed if entry.saved]
        return [self._example(entry.id) for entry in saved[-_RECENT:]]

    def _example(self, page: int) -> Example:
        answers = self.store.answers.of(page)
        assert answers is not None
        return example_of(self.rules.schema, self.store.pages.load(page), answers)

    def examine(self, page: RunPage, problems: list[Problem], accepted: Collection[str]) -> list[Problem]:
        """A page's problems, with drift that raised none added, and doubts about confirmed values dropped."""
        if self.rules.schema.feed:
            return problems
        snapshot = next(iter(self._snapshots.of(page)), None)
        if snapshot:
            answers = self.store.answers.of(snapshot) or Answers()
            same = self._reads_as_confirmed(page.reading, answers)
            if same and snapshot == page.page:
                problems = [problem for problem in problems if not self._is_answered(problem, answers)]
            elif not same and not problems:
                problems = self._hidden_drift(page, snapshot, accepted)
        if page.reading.leans or any(map(may_be_drift, problems)):
            self._suspects[page.page] = (page.place, snapshot)
        return problems

    def _reads_as_confirmed(self, reading: Reading, answers: Answers) -> bool:
        if len(answers.records) != len(reading.texts):
            return False
        for texts, record in zip(reading.texts, answers.records, strict=True):
            for f in self.rules.schema.read_fields:
                if f.id in record.values and texts[f.name] != record.values[f.id]:
                    return False
        return True

    def _is_answered(self, problem: Problem, answers: Answers) -> bool:
        if problem.row is None or problem.field is None or not yields_to_an_answer(problem):
            return False
        return self.rules.schema.field(problem.field).id in answers.records[problem.row].values

    def _hidden_drift(self, page: RunPage, snapshot: int, accepted: Collection[str]) -> list[Problem]:
        study = Study.of(self.store.pages.load(page.page))
        traced = trace(self.rules, study.page, study.document)
        familiar = [example.page for example in self._key]
        reason = hidden_drift(self.rules, [self._example(snapshot)], study, traced, familiar)
        if not reason:
            return []
        problem = Problem(Kind.DRIFT, Evidence(found=reason))
        if acceptance_key(self.rules.schema, page.reading, problem, page.place) in accepted:
            return []
        return [problem]

    def heal(self, held: dict[int, list[Problem]], accepted: Collection[str]) -> dict[int, Reading]:
        """Repair one layout at a time. Returns the pages that the new rules read, and updates `held`."""
        sample = sorted(self._suspects, key=lambda id: (self._suspects[id][1] in (None, id), id not in held))[:_SAMPLED]
        pages = {id: self.store.pages.load(id) for id in sample}
        healed = self.rules
        for group in group_layouts([fingerprint(page) for page in pages.values()])[:_LAYOUTS]:
            ids = [sample[position] for position in group]
            snapshots = []
            for id in ids:
                _, snapshot = self._suspects[id]
                if snapshot and snapshot != id:
                    snapshots.append(snapshot)
            if not snapshots:
                continue
            self.job.step("Trying to repair the rules")
            proposer, _ = chosen_advisers(self.store, self.job.cancel)
            verdict = heal(
                healed,
                [self._example(id) for id in dict.fromkeys(snapshots)],
                [pages[id] for id in ids],
                answer_key=self._key,
                earlier=self._earlier_variants,
                proposer=proposer,
                cancel=self.job.cancel,
            )
            self.store.sources.log_calls(self.source.id, verdict.calls)
            self.reasons += verdict.reasons
            if verdict.status == "healed" and verdict.rules:
                healed = verdict.rules
                self._proposers.append(verdict.proposer or "")
            elif verdict.status == "quarantined" and self._refused is None:
                self._refused = (ids[0], verdict)
        if not self._proposers:
            return {}
        known = len(self.rules.variants)
        self.rules = healed
        return self._reread(held, accepted, known)

    @cached_property
    def _earlier_variants(self) -> list[Variant]:
        """Those of approved versions. An automatic repair that was undone is not one of them."""
        found: list[Variant] = []
        for version in self.store.sources.versions(self.source.id):
            if version.was_approved and not version.automatic:
                found += [v for v in version.rules.variants if v not in found and v not in self.rules.variants]
        return found

    def _reread(self, held: dict[int, list[Problem]], accepted: Collection[str], first_new: int) -> dict[int, Reading]:
        readings = {}
        for number, (id, (name, _)) in enumerate(self._suspects.items()):
            self.job.step("Reading pages with the repaired rules", number, len(self._suspects))
            reading = read_page(self.rules, self.store.pages.load(id))
            if reading.variant >= first_new:
                readings[id] = reading
                held.pop(id, None)
                if problems := unaccepted(self.rules.schema, reading, name, accepted):
                    held[id] = problems
        return readings

    def commit(self, readings: dict[int, Reading]) -> int:
        """Store the repair as an automatic, approved version. Its values do not become known-good."""
        sources = self.store.sources
        source = sources.get(self.source.id)
        if source.approved != self.version:
            raise WorkbenchError(f"Other rules were approved for {source.name} during the run. Run it again.")
        proposer = " and ".join(dict.fromkeys(self._proposers))
        version = sources.add_version(
            source.id, source.version, self.rules, proposer, "Repaired after a redesign", True
        )
        sources.approve(source.id, version)
        if source.version != self.version:  # the analyst's unapproved work stays the newest
            working = sources.rules(source.id, source.version)
            known = len(sources.rules(source.id, self.version).variants)
            added = self.rules.with_schema(working.schema).variants[known:]
            rules = working.model_copy(update={"variants": (*working.variants, *added)})
            sources.add_version(source.id, version, rules, proposer, f"Version {source.version} with the repair")
        for id, reading in readings.items():
            self.store.pages.set_reading(id, version, reading)
        return version

    def quarantine(self, run: int, version: int, reasons: list[str], held: dict[int, list[Problem]]) -> Quarantine:
        page, verdict = self._refused or (next(iter(held), None), Verdict("quarantined", None))
        old = self._suspects.get(page or 0, ("", None))[1]
        if old == page:
            old = None
        return Quarantine(
            run=run,
            version=version,
            reasons=tuple(reasons),
            page=page,
            old_page=old,
            proposal=verdict.proposal,
            proposer=verdict.proposer,
            reproduced=tuple(verdict.reproduced),
        )
