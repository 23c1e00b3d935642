"""Run a source's approved rules: stage every page, heal what can be proved, and ship only after the verdict."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice

from workbench.app.jobs import Job
from workbench.app.review.approval import approved_version
from workbench.app.runs.counts import finish_snapshot, last_shipped
from workbench.app.runs.drift import commit_repair
from workbench.app.runs.examining import Examination
from workbench.app.runs.feed_repairs import repair_run
from workbench.app.runs.following import Followed, follow_rows
from workbench.app.runs.locks import run_lock
from workbench.app.runs.reports import RunReport
from workbench.app.runs.staging import Stage
from workbench.app.runs.supplies import Supply, supplied
from workbench.app.sources.given import note_run
from workbench.app.sources.routes import with_route
from workbench.runtime.checks.problems import Problem
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.copies import renumbered, without_copies
from workbench.runtime.shipping.gathering import sentences
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.shipping.rows import holds_the_page
from workbench.store.members import Signs
from workbench.store.models import Quarantine, Summary
from workbench.store.sources import Source
from workbench.store.store import Store

QUARANTINE_SHARE = 0.5  # a source is quarantined when more than this share of its pages fail


def run_source(
    store: Store,
    source: Source,
    job: Job,
    inputs: Sequence[str] = (),
    *,
    again: bool = False,
    repair: bool = False,
    render: bool = False,
) -> RunReport:
    """Read `inputs`; or else the source's URLs; or else what it was last given. `again` rereads the last run."""
    started = time.monotonic()
    with run_lock(store, source, job) as source:
        version = approved_version(source)
        rules = store.sources.rules(source.id, version)
        stage = Stage(store, source, job, store.runs.stage(source.id), version, rules)
        try:
            with supplied(stage, inputs, again, render) as supply:
                supply.walk.stops += _repeated_files(stage)
                own = Examination(stage, store.runs.accepted(source.id), supply.is_replay, _earliest_day(stage, supply))
                own.carry_out()
                followed = follow_rows(own, supply)
            _Verdict(stage, supply, own, followed, started).write(repair)
        finally:
            store.runs.abandon(stage.run)
    run = store.runs.get(source.id, stage.run)
    assert run is not None
    return RunReport(store, source, run, tuple(supply.notes))


def _repeated_files(stage: Stage) -> list[str]:
    """Return a sentence for each file that has another's very content, where the two last differed.

    Equal files are one page, so nothing else would show that a fund's file is missing.
    """
    runs = stage.store.runs
    if not stage.rules.schema.lists_all or len(runs.origins(stage.run)) < 2:
        return []
    origins: dict[int, list[str]] = defaultdict(list)
    for page in runs.pages(stage.run, merged=False):
        origins[page.page].append(page.origin)
    twins = [own[:2] for own in origins.values() if len(own) > 1]
    last = last_shipped(stage.store, stage.source, stage.run) if twins else None
    before = {page.origin: page.page for page in runs.pages(last.id, merged=False)} if last else {}
    return [
        f"{one} and {other} are the same file, though each had rows of its own before."
        for one, other in twins
        if one in before and other in before and before[one] != before[other]
    ]


def _earliest_day(stage: Stage, supply: Supply) -> date | None:
    """Return the day that last shipped, which may be in no baseline. Pages from other addresses are another list."""
    runs = stage.store.runs
    last = last_shipped(stage.store, stage.source, stage.run)
    if last is None or last.summary.page_date is None:
        return None
    if supply.of_saved_pages or runs.urls(last.id) == runs.urls(stage.run):
        return last.summary.page_date
    return None


@dataclass
class _Verdict:
    stage: Stage
    supply: Supply
    own: Examination
    followed: Followed | None
    started: float

    @cached_property
    def _errors(self) -> list[str]:
        return [*self.supply.errors, *self.stage.unreadable.values()]

    @cached_property
    def _sides(self) -> list[Examination]:
        if self.followed:
            return [self.own, self.followed.linked]
        return [self.own]

    @cached_property
    def _held(self) -> dict[int, list[Problem]]:
        """By page of the source's own, with what its rows' linked pages add."""
        held = dict(self.own.held)
        if self.followed:
            for page, problems in self.followed.held.items():
                held[page] = held.get(page, []) + problems
        for page, rows in self.own.judgement.copies.items():
            if problems := renumbered(held.pop(page, []), rows):
                held[page] = problems
        return held

    @cached_property
    def _withheld(self) -> set[int]:
        walk = self.supply.walk
        lost = len(self._errors) + len(walk.failures) + len(walk.stops)
        return self.own.judgement.withheld(self._held, lost) | self.own.failed()

    @cached_property
    def _has_list_failed(self) -> bool:
        """A file that cannot be read counts as a failed page if the last run that shipped could read it."""
        stage = self.stage
        lost = len(self.supply.walk.failures)
        if stage.unreadable and (last := last_shipped(stage.store, stage.source, stage.run)):
            lost += len(stage.unreadable.keys() & stage.store.runs.origins(last.id))
        failing = 0
        for id in self.own.pages:
            failing += id in self._withheld or holds_the_page(stage.rules.schema, self._held.get(id, []))
        return failing + lost > QUARANTINE_SHARE * (len(self.own.pages) + lost)

    def write(self, repair: bool) -> None:
        """The verdict and any repaired rules, in one transaction."""
        stage, walk = self.stage, self.supply.walk
        store, source = stage.store, stage.source
        if not self.own.pages and not walk.failures:
            raise WorkbenchError(
                "\n".join(self._errors) or f"{source.name} has no pages. Give files, a folder or URLs."
            )
        quarantined = self._has_list_failed or bool(self.followed and self.followed.has_failed)
        reasons = self._reasons(quarantined)
        stage.job.step("Writing the run")
        if repair and stage.rules.schema.feed:
            repair_run(store, source, stage.run, stage.job, self._held)
        with store.transaction():
            version = self._commit_repairs(quarantined)
            self._write_pages(version)
            store.runs.clear_killed(source.id, stage.run)
            if self.supply.inputs is not None and self.own.pages:
                note_run(store, source.id, stage.run, self.supply.inputs)
            store.sources.set_quarantine(source.id, self._quarantine(version, reasons) if quarantined else None)
            summary = Summary(
                status="quarantined" if quarantined else "healthy",
                version=version,
                pages=len(self.own.pages),
                linked_pages=len(self.followed.linked.pages) if self.followed else 0,
                of_saved_pages=self.supply.of_saved_pages,
                unchanged=sum(side.stage.unchanged for side in self._sides),
                reasons=tuple(reasons),
                errors=(*self._errors, *walk.failures, *walk.stops),
                bad_files=len(self._errors),
                stops=tuple(walk.stops),
                trail=walk.trail or None,
                seconds=round(time.monotonic() - self.started, 3),
                page_date=self.own.judgement.page_date,
            )
            if version != stage.version and not quarantined:
                summary = summary.model_copy(update={"status": "healed"})
            started_at = store.runs.started_at(stage.run)
            members = store.members.of(source.id) or [store.members.add(source.id, "", Signs())]
            day = min(summary.page_date or date.max, started_at.astimezone().date())
            store.members.file(stage.run, members[0].id, day, store.runs.staged(stage.run))
            finish_snapshot(store.of(members[0]), source, stage.run, summary)
            if not (self._held or summary.errors or self.supply.is_replay):
                store.runs.set_usual(stage.run, version)

    def _reasons(self, quarantined: bool) -> list[str]:
        walk = self.supply.walk
        reasons = [reason for side in self._sides for reason in side.drift.reasons]
        is_repaired = any(side.repaired for side in self._sides)
        if self.own.judgement.stopped or not reasons or not (quarantined or is_repaired):
            reasons = _first_sentences(self._held, self.stage.rules.schema.is_listing)
        if quarantined:
            return [*reasons, *[*walk.failures, *walk.stops, *self._errors][:3]]
        if self._mended:
            return [*reasons, "The link that was picked is gone, but another leads to the same page."]
        return reasons

    @property
    def _mended(self) -> dict[str, object]:
        """What the walk of the source's own addresses found anew."""
        walk = self.supply.walk
        if self.stage.rules.route.owns(walk.route.urls):
            return walk.mended
        return {}

    def _commit_repairs(self, quarantined: bool) -> int:
        """Returns the version that is in force after the run."""
        stage = self.stage
        rules = self.followed.rules if self.followed else self.own.rules
        proposers = [proposer for side in self._sides if side.repaired for proposer in side.drift.proposers]
        if self._mended and not quarantined:
            rules = with_route(rules, rules.route.model_copy(update=self._mended))
            proposers.append("the learner")
        if not proposers:
            return stage.version
        return commit_repair(stage.store, stage.source.id, stage.version, rules, proposers)

    def _write_pages(self, version: int) -> None:
        store, run = self.stage.store, self.stage.run
        held = self._held
        if self.followed:
            held = held | self.followed.linked.held
        for id, reading in self._merged().items():
            store.runs.set_merged(run, id, reading)
        for id, problems in held.items():
            store.runs.judge_page(run, id, self.stage.version, problems)
        for id in self._withheld:
            store.runs.withhold(run, id, True, id in self.own.judgement.whole)
        for side in self._sides:
            for id, reading in side.repaired.items():
                side.stage.store.pages.set_reading(id, version, reading)
                store.runs.judge_page(run, id, version, held.get(id, []))

    def _merged(self) -> dict[int, Reading]:
        """The pages whose records depend on other pages: on linked ones, or on earlier ones that have the same rows."""
        merged = dict(self.followed.merged) if self.followed else {}
        if copies := self.own.judgement.copies:
            for page in self.own.read_pages():
                if page.page in copies:
                    merged[page.page] = without_copies(merged.get(page.page, page.reading), copies[page.page])
        return merged

    def _quarantine(self, version: int, reasons: list[str]) -> Quarantine:
        followed = self.followed
        if followed is None or self.own.held or not followed.linked.held:
            return self.own.drift.quarantine(self.stage.run, version, reasons, self._held)
        held = followed.linked.drift.quarantine(self.stage.run, version, reasons, followed.linked.held)
        return held.model_copy(update={"proposal": held.proposal and followed.rules.with_linked(held.proposal)})


def _first_sentences(held: dict[int, list[Problem]], is_listing: bool) -> list[str]:
    found = []
    for problems in islice(held.values(), 20):
        found += sentences(problems, is_listing)
    return list(dict.fromkeys(found))[:5]
