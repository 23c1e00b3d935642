"""Run a source's approved rules: stage every page, heal what can be proved, and ship only after the verdict."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from workbench.errors import WorkbenchError
from workbench.fetching.crawl import Fetched
from workbench.rules.problems import Problem
from workbench.rules.ruleset import Ruleset
from workbench.sources.batch import Outcome, Reader
from workbench.sources.drift import Drift
from workbench.sources.exporting import approved_rules
from workbench.sources.feed_repairs import repair_run
from workbench.sources.inputs import fetch_plan, sort_inputs
from workbench.sources.jobs import Job
from workbench.sources.oddities import unaccepted
from workbench.sources.readings import stored_reading
from workbench.sources.shipping import Census, held_count
from workbench.store.models import Plan, Summary
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

QUARANTINE_SHARE = 0.5  # a source is quarantined when more than this share of its pages fail
_BATCH = 200
_DEAD_AFTER = 3  # pages on which a field is empty, with none on which it is not


def run_source(
    store: Store,
    source: Source,
    job: Job,
    inputs: Sequence[str] = (),
    *,
    again: bool = False,
    repair: bool = False,
    render: bool = False,
) -> Run:
    """Read `inputs`; or else the source's URLs; or else its saved pages. `again` rereads the last run's pages."""
    approved_rules(store, source)
    assert source.approved is not None
    stage = _Stage(
        store,
        source,
        job,
        store.runs.stage(source.id),
        source.approved,
        store.sources.rules(source.id, source.approved),
    )
    try:
        stage.read(inputs, again, render)
        stage.conclude(repair)
    finally:
        store.runs.abandon(stage.run)
    return next(run for run in store.runs.history(source.id, 10) if run.id == stage.run)


@dataclass
class _Stage:
    store: Store
    source: Source
    job: Job
    run: int
    version: int
    rules: Ruleset
    started: float = field(default_factory=time.monotonic)
    unchanged: int = 0
    errors: list[str] = field(default_factory=list)
    unfetched: list[str] = field(default_factory=list)

    def read(self, inputs: Sequence[str], again: bool, render: bool) -> None:
        store, plan = self.store, self.source.plan
        reader = Reader(self.rules, keep=True, read_before=store.pages.read_already(self.source.id, self.version))
        if again or not (inputs or (plan.enabled and plan.urls)):
            last = store.runs.history(self.source.id, 1) if again else []
            pages = [(page.page, page.origin) for run in last for page in store.runs.pages(run.id)]
            self._reread(pages or [(entry.id, entry.name) for entry in store.pages.saved(self.source.id)])
            return
        paths, urls = sort_inputs(inputs, self.errors)
        outcomes, done = reader.files(paths), 0
        while batch := list(islice(outcomes, _BATCH)):
            self.job.step("Reading pages", done := done + len(batch), len(paths))
            with store.transaction():
                for outcome in batch:
                    self._keep(outcome)
        for fetched in self._fetch(Plan(urls=tuple(urls), render=render or plan.render) if inputs else plan):
            outcome = reader.page(fetched.url, fetched.page)
            with store.transaction():
                if (page := self._keep(outcome)) and (fetched.etag or fetched.modified):
                    store.pages.set_validators(self.source.id, fetched.url, page, fetched.etag, fetched.modified)

    def _reread(self, pages: list[tuple[int, str]]) -> None:
        for number, (page, origin) in enumerate(pages):
            self.job.step("Reading pages", number, len(pages))
            with self.store.transaction():
                self.unchanged += self.store.pages.reading(page, self.version) is not None
                stored_reading(self.store, page, self.version, self.rules)
                self.store.runs.add_page(self.run, page, origin, self.version)

    def _fetch(self, plan: Plan) -> Iterator[Fetched]:
        known = self.store.pages.validators(self.source.id)

        def previous(url: str) -> Fetched | None:
            return Fetched(url, self.store.pages.load(known[url][0]), *known[url][1:]) if url in known else None

        return fetch_plan(plan, self.job, self.unfetched, previous=previous) if plan.urls else iter(())

    def _keep(self, outcome: Outcome) -> int | None:
        if outcome.packed is None:
            self.errors.append(outcome.error or "")
            return None
        page = self.store.pages.add(self.source.id, outcome.packed, saved=False)
        if outcome.reading is None:
            self.unchanged += 1
        else:
            self.store.pages.set_reading(page, self.version, outcome.reading)
        self.store.runs.add_page(self.run, page, outcome.origin, self.version)
        return page

    def conclude(self, repair: bool) -> None:
        """Judge every page, and write the verdict with any repaired rules in one transaction."""
        store, schema = self.store, self.rules.schema
        drift = Drift(store, self.source, self.version, self.rules, self.job)
        accepted, dead = (
            store.runs.accepted(self.source.id),
            self._dead_fields() if store.runs.accepted(self.source.id) else set(),
        )
        held: dict[int, list[Problem]] = {}
        count = 0
        for count, page in enumerate(store.runs.pages(self.run), 1):  # noqa: B007
            self.job.check()
            problems = unaccepted(schema, page.reading, page.url or page.name, accepted, dead)
            if problems := drift.examine(page, problems, accepted):
                held[page.page] = problems
        if not count and not self.unfetched:
            raise WorkbenchError(
                "\n".join(self.errors) or f"{self.source.name} has no pages to run on. Give files, a folder or URLs."
            )
        repaired = drift.heal(held, accepted)
        failing = sum(not schema.feed or any(p.row is None for p in problems) for problems in held.values()) + len(
            self.unfetched
        )
        quarantined = failing > QUARANTINE_SHARE * (count + len(self.unfetched))
        self.job.step("Writing the run")
        if repair and schema.feed:
            repair_run(store, self.source, self.run, self.job, held)
        with store.transaction():
            version = drift.commit(repaired) if repaired else self.version
            for id in {*held, *repaired}:
                store.runs.judge_page(self.run, id, version if id in repaired else self.version, held.get(id, []))
            reasons = (
                drift.reasons
                or list(dict.fromkeys(p.sentence for found in islice(held.values(), 20) for p in found))[:5]
            )
            reasons += self.unfetched[:3] * quarantined
            store.sources.set_quarantine(
                self.source.id, drift.quarantine(self.run, version, reasons, held) if quarantined else None
            )
            summary = Summary(
                status="quarantined" if quarantined else "healed" if repaired else "healthy",
                version=version,
                pages=count,
                unchanged=self.unchanged,
                reasons=tuple(reasons),
                errors=(*self.errors, *self.unfetched),
                bad_files=len(self.errors),
            )
            summary = counted_up(store, self.source, self.run, summary)
            store.runs.finish(
                self.run, summary.model_copy(update={"seconds": round(time.monotonic() - self.started, 3)})
            )

    def _dead_fields(self) -> set[str]:
        dead, count = {f.name for f in self.rules.schema.fields}, 0
        for page in self.store.runs.pages(self.run):
            dead -= {name for texts in page.reading.texts for name, text in texts.items() if text}
            count += 1
            if not dead:
                break
        return dead if count >= _DEAD_AFTER else set()


def counted_up(store: Store, source: Source, run: int, summary: Summary) -> Summary:
    """The summary with the run's counts, and what changed since the last run that shipped."""
    schema = store.sources.rules(source.id, summary.version).schema
    census = Census.of(schema, store.runs.pages(run))
    fill = {f.name: census.filled[f.name] / (census.read or 1) for f in schema.fields}
    if summary.status == "quarantined":
        return summary.model_copy(update={"held": max(census.read, summary.pages), "fill": fill})
    last = next(
        (r for r in store.runs.history(source.id, 400) if r.summary.status != "quarantined" and r.id < run), None
    )
    earlier = (
        Census.of(store.sources.rules(source.id, last.summary.version).schema, store.runs.pages(last.id))
        if last
        else Census()
    )
    troubled = list(store.runs.pages(run, held_only=True))
    repaired = sum(bool(repair.record) for page in troubled for repair in page.repairs.values())
    held = sum(held_count(schema, page.reading, page.held) for page in troubled) - repaired
    counts = {"records": census.records.total(), "held": held, "repaired": repaired, "fill": fill}
    return summary.model_copy(update=counts | census.since(earlier))
