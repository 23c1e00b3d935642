"""Run a source's approved rules: stage every page, heal what can be proved, and ship only after the verdict."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from workbench.app.jobs import Job
from workbench.app.readings import stored_reading
from workbench.app.review.approval import approved_version
from workbench.app.runs.accepted import acceptance_key, unaccepted
from workbench.app.runs.batch import Outcome, Reader
from workbench.app.runs.counts import counted_up, last_shipped
from workbench.app.runs.drift import Drift
from workbench.app.runs.feed_repairs import repair_run
from workbench.app.sources.inputs import fetch_plan, sort_inputs
from workbench.fetching.crawl import Fetched
from workbench.runtime.checks.problems import Problem
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Plan, Summary
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

QUARANTINE_SHARE = 0.5  # a source is quarantined when more than this share of its pages fail
_BATCH = 200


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
    version = approved_version(source)
    rules = store.sources.rules(source.id, version)
    stage = _Stage(store, source, job, store.runs.stage(source.id), version, rules)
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
    unreadable: set[str] = field(default_factory=set)  # the files behind those errors
    unfetched: list[str] = field(default_factory=list)

    def read(self, inputs: Sequence[str], again: bool, render: bool) -> None:
        store, plan = self.store, self.source.plan
        reader = Reader(self.rules, keep=True, read_before=store.pages.read_already(self.source.id, self.version))
        if again or not (inputs or (plan.enabled and plan.urls)):
            last = store.runs.history(self.source.id, 1) if again else []
            pages = [(page.page, page.origin) for run in last for page in store.runs.pages(run.id)]
            self._reread(pages or self._current_saved_pages())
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

    def _current_saved_pages(self) -> list[tuple[int, str]]:
        """Of two saves of one listing, the later. Numbered pages may share a URL too, but they share no records."""
        store, schema, later = self.store, self.rules.schema, dict[str, list[set[str]]]()
        pages = []
        for entry in reversed(store.pages.saved(self.source.id)):
            if schema.is_listing and entry.url:
                name = (schema.key_fields or schema.fields)[0].name
                keys = {str(texts[name]) for texts in stored_reading(store, entry.id, self.version, self.rules).texts}
                if any(2 * len(keys & other) > len(keys) for other in later.setdefault(entry.url, [])):
                    continue
                later[entry.url].append(keys)
            pages.append((entry.id, entry.name))
        return pages[::-1]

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
            self.unreadable.add(outcome.origin)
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
        store, source = self.store, self.source
        drift, accepted = Drift(store, source, self.version, self.rules, self.job), store.runs.accepted(source.id)
        pages, held = self._judge(drift, accepted)
        repaired = drift.heal(held, accepted)
        quarantined = self._is_quarantined(pages, held)
        self.job.step("Writing the run")
        if repair and self.rules.schema.feed:
            repair_run(store, source, self.run, self.job, held)
        sentences = dict.fromkeys(problem.sentence for problems in islice(held.values(), 20) for problem in problems)
        reasons = [*(drift.reasons or list(sentences)[:5]), *[*self.unfetched, *self.errors][: 3 * quarantined]]
        with store.transaction():
            version = drift.commit(repaired) if repaired else self.version
            for id in {*held, *repaired}:
                store.runs.judge_page(self.run, id, version if id in repaired else self.version, held.get(id, []))
            quarantine = drift.quarantine(self.run, version, reasons, held) if quarantined else None
            store.sources.set_quarantine(source.id, quarantine)
            summary = Summary(
                status="quarantined" if quarantined else "healed" if repaired else "healthy",
                version=version,
                pages=len(pages),
                unchanged=self.unchanged,
                reasons=tuple(reasons),
                errors=(*self.errors, *self.unfetched),
                bad_files=len(self.errors),
                seconds=round(time.monotonic() - self.started, 3),
            )
            store.runs.finish(self.run, counted_up(store, source, self.run, summary))

    def _judge(self, drift: Drift, accepted: set[str]) -> tuple[list[int], dict[int, list[Problem]]]:
        """The page of each file or URL, and the problems of those that fail."""
        schema, pages, held = self.rules.schema, [], {}
        keyed: dict[str, tuple[int, str, int]] = {}
        for page in self.store.runs.pages(self.run):
            self.job.check()
            pages.append(page.page)
            problems = drift.examine(page, unaccepted(schema, page.reading, page.place, accepted), accepted)
            if problems:
                held[page.page] = problems
            elif (
                schema.key_fields and not schema.is_listing
            ):  # two funds may hold one ticker, but two pages are two items
                [record] = page.reading.records
                key, content = str([record[f.name] for f in schema.key_fields]), hash(str(record))
                first, origin, other = keyed.setdefault(key, (page.page, page.origin, content))
                for id, twin in ((page.page, origin), (first, page.origin)) if other != content else ():
                    problem = Problem(schema.key_fields[0].name, 0, "key", f"{twin} has the same key with other values")
                    held |= {} if acceptance_key(schema, page.reading, problem, "") in accepted else {id: [problem]}
        if not pages and not self.unfetched:
            raise WorkbenchError(
                "\n".join(self.errors) or f"{self.source.name} has no pages. Give files, a folder or URLs."
            )
        return pages, held

    def _is_quarantined(self, pages: list[int], held: dict[int, list[Problem]]) -> bool:
        """A file that cannot be read counts as a failed page if the last run that shipped could read it."""
        last = last_shipped(self.store, self.source, self.run) if self.unreadable else None
        lost = len(self.unfetched) + (len(self.unreadable & self.store.runs.origins(last.id)) if last else 0)
        failing = sum(not self.rules.schema.feed or any(p.row is None for p in held[id]) for id in pages if id in held)
        return failing + lost > QUARANTINE_SHARE * (len(pages) + lost)
