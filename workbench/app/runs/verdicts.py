"""Write what a run has found: a verdict for each of its snapshots, and any repaired rules."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from workbench.app.members.filing import Filing, Losses
from workbench.app.members.present import present_members
from workbench.app.members.roll import note_comings_and_goings, note_shipped
from workbench.app.runs.counts import last_shipped
from workbench.app.runs.drift import commit_repair
from workbench.app.runs.examining import Examination
from workbench.app.runs.feed_repairs import repair_run
from workbench.app.runs.finishing import finish_run, finish_snapshot
from workbench.app.runs.following import Followed
from workbench.app.runs.new_columns import new_column_notes
from workbench.app.runs.reports import RunReport
from workbench.app.runs.staging import Stage
from workbench.app.runs.supplies import Supply
from workbench.app.sources.given import note_run
from workbench.app.sources.routes import with_route
from workbench.runtime.checks.problems import Problem
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.copies import renumbered, without_copies
from workbench.runtime.shipping.gathering import sentences
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.shipping.rows import holds_the_page
from workbench.store.members import Member
from workbench.store.models import Quarantine, Summary

QUARANTINE_SHARE = 0.5  # a snapshot is quarantined when more than this share of its pages fail


@dataclass
class RunVerdict:
    stage: Stage
    supply: Supply
    rules: Ruleset  # with any repair of the source's own pages
    examined: Sequence[tuple[Filing, Examination]]
    followed: Followed | None

    @cached_property
    def _snapshots(self) -> list[_SnapshotVerdict]:
        return [_SnapshotVerdict(filing, own, self.followed) for filing, own in self.examined]

    @cached_property
    def _losses(self) -> Losses:
        losses = Losses.of(self.stage, self.supply)
        stops = [stop for filing, _ in self.examined for stop in filing.losses.stops]
        return replace(losses, stops=list(dict.fromkeys([*losses.stops, *stops])))

    def write(self, repair: bool) -> RunReport:
        """Write it all in one transaction, and return the run's report."""
        stage, supply = self.stage, self.supply
        store, source = stage.store, stage.source
        pages = sum(len(own.pages) for _, own in self.examined)
        if not pages and not self._losses.failures:
            raise WorkbenchError(
                "\n".join(self._losses.bad_files) or f"{source.name} has no pages. Give files, a folder or URLs."
            )
        stage.job.step("Writing the run")
        if repair and stage.rules.schema.feed:
            repair_run(store, source, stage.run, stage.job, self._snapshots[0].held)
        with store.transaction():
            version = self._commit_repairs()
            self._write_linked_pages(version)
            store.runs.clear_killed(source.id, stage.run)
            if supply.inputs is not None and pages:
                note_run(store, source.id, stage.run, supply.inputs, self._members_left_out())
            summary = self._summary(version, pages)
            for snapshot in self._snapshots:
                snapshot.write(summary, supply)
            store.sources.set_quarantine(source.id, self._quarantine(version))
            run = finish_run(store, source, stage.run, summary)
            if any(snapshot.is_usual for snapshot in self._snapshots):
                store.runs.set_usual(stage.run, version)
        return RunReport(store, source, run, tuple(supply.notes))

    def _members_left_out(self) -> list[Member]:
        """Return the members of which this run had no page. A stray file that never shipped is none."""
        store, source = self.stage.store, self.stage.source
        read = {filing.filed.member.id for filing, own in self.examined if own.pages}
        return [
            member
            for member, last in present_members(store, source)
            if member.name and member.id not in read
            if last is None or store.of(member).run_log.with_records(source.id, 1)
        ]

    def _summary(self, version: int, pages: int) -> Summary:
        """Return what is so of the run whatever its snapshots' verdicts."""
        stage, walk, losses = self.stage, self.supply.walk, self._losses
        linked = self.followed.linked if self.followed else None
        filings = [filing for filing, _ in self.examined]
        return Summary(
            status="healthy" if version == stage.version else "healed",
            version=version,
            pages=pages,
            linked_pages=len(linked.pages) if linked else 0,
            of_saved_pages=self.supply.of_saved_pages,
            unchanged=stage.unchanged + (linked.stage.unchanged if linked else 0),
            errors=losses.errors,
            bad_files=len(losses.bad_files),
            stops=tuple(losses.stops),
            trail=walk.trail or None,
            seconds=round(time.monotonic() - stage.began, 3),
            news=note_comings_and_goings(stage, walk, filings),
        )

    def _commit_repairs(self) -> int:
        """Return the version that is in force after the run."""
        stage, walk = self.stage, self.supply.walk
        rules = self.followed.rules if self.followed else self.rules
        sides = [own for _, own in self.examined] + ([self.followed.linked] if self.followed else [])
        proposers = [proposer for side in sides if side.repaired for proposer in side.drift.proposers]
        shipping = [snapshot for snapshot in self._snapshots if not snapshot.is_quarantined]
        if shipping and walk.mended and stage.rules.route.owns(walk.route.urls):
            rules = with_route(rules, rules.route.model_copy(update=walk.mended))
            proposers.append("the learner")
            shipping[0].remarks.append("The link that was picked is gone, but another leads to the same page.")
        if not proposers:
            return stage.version
        return commit_repair(stage.store, stage.source.id, stage.version, rules, proposers)

    def _write_linked_pages(self, version: int) -> None:
        if self.followed:
            linked = self.followed.linked
            _write_judgements(linked, linked.held, version)

    def _quarantine(self, version: int) -> Quarantine | None:
        """Return the case to show first: one with a repair to accept, or else any. Others' cases outlast the run."""
        live = [snapshot for snapshot in self._snapshots if not (snapshot.filing.is_alone or snapshot.is_past)]
        cases = [snapshot.quarantine(version) for snapshot in live if snapshot.is_quarantined]
        earlier = self.stage.store.sources.get(self.stage.source.id).quarantine
        ran = {snapshot.filing.filed.member.id for snapshot in live}
        if earlier and (not live or (earlier.member is not None and earlier.member not in ran)):
            cases.append(earlier)
        return max(cases, key=lambda case: (case.proposal is not None, case.page is not None), default=None)


@dataclass
class _SnapshotVerdict:
    filing: Filing
    own: Examination
    followed: Followed | None

    @cached_property
    def remarks(self) -> list[str]:
        return []

    @property
    def is_past(self) -> bool:
        return self.filing.filed.is_past

    @cached_property
    def held(self) -> dict[int, list[Problem]]:
        """By page, with what its rows' linked pages add."""
        held = dict(self.own.held)
        for page in dict.fromkeys(self.own.pages) if self.followed else ():
            if self.followed and (problems := self.followed.held.get(page)):
                held[page] = held.get(page, []) + problems
        for page, rows in self.own.judgement.copies.items():
            if problems := renumbered(held.pop(page, []), rows):
                held[page] = problems
        return held

    @cached_property
    def _withheld(self) -> set[int]:
        return self.own.judgement.withheld(self.held, len(self.filing.losses.errors)) | self.own.failed()

    @cached_property
    def is_quarantined(self) -> bool:
        """A file that cannot be read counts as a failed page if the last run that shipped could read it."""
        stage, losses, pages = self.own.stage, self.filing.losses, self.own.pages
        if not pages or (self.followed and self.followed.has_failed_for(set(pages))):
            return True
        lost = len(losses.failures)
        if losses.unreadable and (last := last_shipped(stage.store, stage.source, stage.run)):
            lost += len(losses.unreadable.keys() & stage.store.runs.origins(last.id))
        failing = 0
        for id in pages:
            failing += id in self._withheld or holds_the_page(stage.rules.schema, self.held.get(id, []))
        return failing + lost > QUARANTINE_SHARE * (len(pages) + lost)

    @property
    def is_usual(self) -> bool:
        return not (self.held or self.filing.losses.errors or self.own.is_alone)

    @cached_property
    def _reasons(self) -> list[str]:
        losses = self.filing.losses
        sides = [self.own, self.followed.linked] if self.followed else [self.own]
        reasons = [reason for side in sides for reason in side.repair_reasons]
        is_repaired = any(side.repaired for side in sides)
        if self.own.judgement.stopped or not reasons or not (self.is_quarantined or is_repaired):
            reasons = _first_sentences(self.held, self.own.stage.rules.schema.is_listing)
        if self.is_quarantined:
            return [*reasons, *[*losses.failures, *losses.stops, *losses.bad_files][:3]]
        return [*reasons, *self.remarks]

    def write(self, of_the_run: Summary, supply: Supply) -> None:
        stage, filing, walk = self.own.stage, self.filing, supply.walk
        self._write_pages(of_the_run.version)
        trail = walk.trail
        if filing.filed.member.name:
            places = filing.filed.member.signs.places
            trail = {url: following for url, following in trail.items() if walk.start_of.get(url) in places}
        own = {
            "status": "quarantined" if self.is_quarantined else of_the_run.status,
            "pages": len(self.own.pages),
            "reasons": tuple(self._reasons),
            "errors": filing.losses.errors,
            "bad_files": len(filing.losses.bad_files),
            "stops": tuple(filing.losses.stops),
            "trail": trail or None,
            "page_date": filing.stated_day or self.own.judgement.page_date,
            "news": () if self.is_quarantined else tuple(new_column_notes(stage, self.own.rules)),
        }
        filed = replace(filing.filed, day=filing.stated_day or filing.filed.day)
        filed = finish_snapshot(stage.store, stage.source, filed, of_the_run.model_copy(update=own))
        if self.is_usual:
            stage.store.runs.set_usual(stage.run, of_the_run.version)
        if not (self.is_quarantined or filed.is_past):
            note_shipped(stage.store, filing)

    def _write_pages(self, version: int) -> None:
        runs, run = self.own.stage.store.runs, self.own.stage.run
        for id, reading in self._merged().items():
            runs.set_merged(run, id, reading)
        _write_judgements(self.own, self.held, version)
        is_among_others = self.is_quarantined and self.filing.filed.member.name
        for id in self.own.pages if is_among_others else self._withheld:
            runs.withhold(run, id, True, id in self.own.judgement.whole)

    def _merged(self) -> dict[int, Reading]:
        """The pages whose records depend on other pages: on linked ones, or on earlier ones that have the same rows."""
        merged = {page: self.followed.merged[page] for page in self.own.pages} if self.followed else {}
        if copies := self.own.judgement.copies:
            for page in self.own.read_pages():
                if page.page in copies:
                    merged[page.page] = without_copies(merged.get(page.page, page.reading), copies[page.page])
        return merged

    def quarantine(self, version: int) -> Quarantine:
        followed, run = self.followed, self.own.stage.run
        if followed is None or self.own.held or not followed.linked.held:
            return self.own.drift.quarantine(run, version, self._reasons, self.held)
        held = followed.linked.drift.quarantine(run, version, self._reasons, followed.linked.held)
        proposal = held.proposal and followed.rules.with_linked(held.proposal)
        return held.model_copy(update={"proposal": proposal, "member": self.filing.filed.member.id})


def _write_judgements(examination: Examination, held: dict[int, list[Problem]], version: int) -> None:
    stage = examination.stage
    for id, problems in held.items():
        stage.store.runs.judge_page(stage.run, id, stage.version, problems)
    for id, reading in examination.repaired.items():
        stage.store.pages.set_reading(id, version, reading)
        stage.store.runs.judge_page(stage.run, id, version, held.get(id, []))


def _first_sentences(held: dict[int, list[Problem]], is_listing: bool) -> list[str]:
    found = []
    for problems in islice(held.values(), 20):
        found += sentences(problems, is_listing)
    return list(dict.fromkeys(found))[:5]
