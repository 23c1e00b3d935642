"""Run a source's approved rules: stage every page, heal what can be proved, and ship only after the verdict."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Literal

from workbench.app.jobs import Job
from workbench.app.readings import stored_reading
from workbench.app.review.approval import approved_version
from workbench.app.runs.accepted import acceptance_key, is_accepted, unaccepted
from workbench.app.runs.baseline import Baseline
from workbench.app.runs.batch import Outcome, Reader
from workbench.app.runs.counts import counted_up, last_shipped
from workbench.app.runs.drift import Drift
from workbench.app.runs.feed_repairs import repair_run
from workbench.app.runs.locks import run_lock
from workbench.app.runs.reports import RunReport
from workbench.app.runs.shipping import has_failed, keys_span_pages
from workbench.app.sources.inputs import fetch_route, sort_inputs
from workbench.app.sources.routes import with_logins
from workbench.fetching.fetcher import Fetched
from workbench.runtime.checks.problems import Basis, Evidence, Kind, Problem
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.texts import as_list
from workbench.runtime.shipping.gathering import sentences
from workbench.runtime.shipping.judging import Judgement, judge, own_problems
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.shipping.rows import holds_the_page
from workbench.store.models import Summary
from workbench.store.runs import RunPage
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
) -> RunReport:
    """Read `inputs`; or else the source's URLs; or else its saved pages. `again` rereads the last run's pages."""
    with run_lock(store, source, job) as source:
        version = approved_version(source)
        rules = store.sources.rules(source.id, version)
        stage = _Stage(store, source, job, store.runs.stage(source.id), version, rules)
        try:
            stage.read(inputs, again, render)
            stage.conclude(repair)
        finally:
            store.runs.abandon(stage.run)
    run = store.runs.get(source.id, stage.run)
    assert run is not None
    return RunReport(store, source, run)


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
    is_replay: bool = False  # it reads only pages that were confirmed, which may be older than the baseline

    def read(self, inputs: Sequence[str], again: bool, render: bool) -> None:
        route = self.rules.route
        if again:
            self._reread(self._last_pages() or self._current_saved_pages())
        elif inputs:
            paths, urls = sort_inputs(inputs, self.errors)
            self._read_files(paths)
            self._fetch(Route(urls=tuple(urls), render=render or route.render))
        elif self.source.fetches and route.urls:
            self._fetch(route)
        else:
            pages = self._current_saved_pages()
            self.is_replay = all(self.store.answers.of(page) for page, _ in pages)
            self._reread(pages)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.rules, keep=True, read_before=self.store.pages.read_already(self.source.id, self.version))

    def _read_files(self, paths: Sequence[Path]) -> None:
        outcomes = self._reader.files(paths)
        done = 0
        while batch := list(islice(outcomes, _BATCH)):
            done += len(batch)
            self.job.step("Reading pages", done, len(paths))
            with self.store.transaction():
                for outcome in batch:
                    self._keep(outcome)

    def _last_pages(self) -> list[tuple[int, str]]:
        for run in self.store.runs.history(self.source.id, 1):
            return [(page.page, page.origin) for page in self.store.runs.pages(run.id)]
        return []

    def _current_saved_pages(self) -> list[tuple[int, str]]:
        """Of two saves of one listing, the later. Numbered pages may share a URL too, but they share no records."""
        store = self.store
        schema = self.rules.schema
        later: dict[str, list[set[str]]] = {}
        pages = []
        for entry in reversed(store.pages.saved(self.source.id)):
            if schema.is_listing and entry.url:
                name = min(schema.fields, key=lambda field: (field.fixed is not None, not field.key)).name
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

    def _fetch(self, route: Route) -> None:
        pages = self.store.pages
        known = pages.validators(self.source.id)

        def previous(url: str) -> Fetched | None:
            if url not in known:
                return None
            page, etag, modified = known[url]
            return Fetched(url, pages.load(page), etag, modified)

        saved_sheet = partial(pages.resource, self.source.id)
        route = with_logins(self.store, self.source, route)
        for fetched in fetch_route(route, self.job, self.unfetched, previous=previous, saved_sheet=saved_sheet):
            outcome = self._reader.page(fetched.url, fetched.page)
            with self.store.transaction():
                page = self._keep(outcome)
                if page and (fetched.etag or fetched.modified):
                    pages.set_validators(self.source.id, fetched.url, page, fetched.etag, fetched.modified)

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

    @cached_property
    def baseline(self) -> Baseline:
        return Baseline(self.store, self.source, self.version, self.rules)

    @cached_property
    def _time(self) -> datetime:
        return self.store.runs.started_at(self.run)

    def conclude(self, repair: bool) -> None:
        """Judge the pages, alone and together, and write the verdict with any repaired rules in one transaction."""
        store = self.store
        source = self.source
        drift = Drift(store, source, self.version, self.rules, self.job, self.baseline)
        accepted = store.runs.accepted(source.id)
        judgement = self._judge_together({}, accepted)
        pages, held = self._judge(drift, judgement, accepted)
        unrepaired = dict(held)
        repaired = drift.heal(held, accepted)
        if repaired:
            after = self._judge_together(repaired, accepted)
            if after.stopped.isdisjoint(repaired):
                judgement = after
                self._hold_anew(held, repaired, judgement)
            else:  # each page reads well, but together they are not the list
                held = unrepaired
                repaired = {}
        withheld = judgement.withheld(held, len(self.errors) + len(self.unfetched)) | self._failed(held, repaired)
        quarantined = self._is_quarantined(pages, held, withheld)
        self.job.step("Writing the run")
        if repair and self.rules.schema.feed:
            repair_run(store, source, self.run, self.job, held)
        reasons = list(drift.reasons)
        if judgement.stopped or not reasons or not (quarantined or repaired):
            reasons = _first_sentences(held, self.rules.schema.is_listing)
        with store.transaction():
            status: Literal["healthy", "healed", "quarantined"] = "healthy"
            version = self.version
            for id, problems in held.items():
                store.runs.judge_page(self.run, id, version, problems)
            for id in withheld:
                store.runs.withhold(self.run, id, True, id in judgement.whole)
            if repaired:
                status = "healed"
                version = drift.commit(repaired)
            for id in repaired:
                store.runs.judge_page(self.run, id, version, held.get(id, []))
            quarantine = None
            if quarantined:
                status = "quarantined"
                reasons += [*self.unfetched, *self.errors][:3]
                quarantine = drift.quarantine(self.run, version, reasons, held)
            store.sources.set_quarantine(source.id, quarantine)
            summary = Summary(
                status=status,
                version=version,
                pages=len(pages),
                unchanged=self.unchanged,
                reasons=tuple(reasons),
                errors=(*self.errors, *self.unfetched),
                bad_files=len(self.errors),
                seconds=round(time.monotonic() - self.started, 3),
                page_date=judgement.page_date,
            )
            store.runs.finish(self.run, counted_up(store, source, self.run, summary, self._time))
            if not (held or summary.errors or self.is_replay):
                store.runs.set_usual(self.run, version)

    def _judge_together(self, repaired: dict[int, Reading], accepted: set[str]) -> Judgement:
        stored = self.store.runs.pages(self.run)
        pages = (replace(page, reading=repaired.get(page.page, page.reading)) for page in stored)
        history_of = None if self.is_replay else self.baseline.history_of
        return judge(self.rules, pages, self._time, history_of, partial(is_accepted, self.rules.schema, accepted))

    def _hold_anew(self, held: dict[int, list[Problem]], repaired: dict[int, Reading], judgement: Judgement) -> None:
        """Replace the problems of the snapshot with those that it has after a repair."""
        for page in self.store.runs.pages(self.run):
            problems = own_problems(self.rules, repaired.get(page.page, page.reading), held.pop(page.page, []))
            if problems := list(dict.fromkeys(problems + judgement.of(page.page))):
                held[page.page] = problems

    def _failed(self, held: dict[int, list[Problem]], repaired: dict[int, Reading]) -> set[int]:
        """The pages of a listing on which most rows are in doubt. The others are then not to be trusted either."""
        if not held or not self.rules.schema.lists_all:
            return set()
        failed = set()
        for page in self.store.runs.pages(self.run):
            if has_failed(repaired.get(page.page, page.reading), held.get(page.page, [])):
                failed.add(page.page)
        return failed

    def _judge(
        self, drift: Drift, judgement: Judgement, accepted: set[str]
    ) -> tuple[list[int], dict[int, list[Problem]]]:
        """The page of each file or URL, and the problems of those that fail."""
        schema = self.rules.schema
        pages = []
        held = {}
        keyed: dict[str, tuple[int, str, int]] = {}
        for page in self.store.runs.pages(self.run):
            self.job.check()
            pages.append(page.page)
            own = own_problems(self.rules, page.reading, unaccepted(schema, page.reading, page.place, accepted))
            problems = drift.examine(page, _with_snapshot_problems(own, judgement.of(page.page)), accepted)
            if problems:
                held[page.page] = problems
            elif keys_span_pages(schema) and not schema.feed:
                held |= self._twins(page, keyed, accepted)
        if not pages and not self.unfetched:
            raise WorkbenchError(
                "\n".join(self.errors) or f"{self.source.name} has no pages. Give files, a folder or URLs."
            )
        return pages, held

    def _twins(
        self, page: RunPage, keyed: dict[str, tuple[int, str, int]], accepted: set[str]
    ) -> dict[int, list[Problem]]:
        """This page and an earlier one, if they have one key with other values. `keyed` remembers the earlier ones."""
        schema = self.rules.schema
        [record] = page.reading.records
        key = str([record[f.name] for f in schema.key_fields])
        content = hash(str(record))
        first, origin, first_content = keyed.setdefault(key, (page.page, page.origin, content))
        if first_content == content:
            return {}
        name = schema.key_fields[0].name
        shown = ", ".join(as_list(page.reading.texts[0][name]))
        held = {}
        for id, other in ((page.page, origin), (first, page.origin)):
            problem = Problem(Kind.KEY, Evidence(shown, found=f"{other}, which has other values"), name, 0)
            if acceptance_key(schema, page.reading, problem, "") not in accepted:
                held[id] = [problem]
        return held

    def _is_quarantined(self, pages: list[int], held: dict[int, list[Problem]], withheld: set[int]) -> bool:
        """A file that cannot be read counts as a failed page if the last run that shipped could read it."""
        lost = len(self.unfetched)
        if self.unreadable and (last := last_shipped(self.store, self.source, self.run)):
            lost += len(self.unreadable & self.store.runs.origins(last.id))
        failing = sum(id in withheld or holds_the_page(self.rules.schema, held.get(id, [])) for id in pages)
        return failing + lost > QUARANTINE_SHARE * (len(pages) + lost)


def _with_snapshot_problems(own: list[Problem], of_snapshot: list[Problem]) -> list[Problem]:
    """A text that gives no value has a problem that quotes it. That its record "has no value" adds nothing."""
    unread = {(problem.field, problem.row) for problem in own if problem.kind.basis is Basis.NO_VALUE}
    told = [p for p in of_snapshot if p.kind is not Kind.EMPTIED or (p.field, p.row) not in unread]
    return told + own


def _first_sentences(held: dict[int, list[Problem]], is_listing: bool) -> list[str]:
    found = []
    for problems in islice(held.values(), 20):
        found += sentences(problems, is_listing)
    return list(dict.fromkeys(found))[:5]
