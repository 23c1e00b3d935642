"""Confirm a run: ship what was held and a person finds right, and let it be what is usual."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.app.review.approval import confirm_run
from workbench.app.runs.accepted import approval_keys, can_be_approved
from workbench.app.runs.counts import finish_snapshot
from workbench.app.runs.shipping import has_failed
from workbench.runtime.checks.problems import Basis, Kind, Problem
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.readings import Reading
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

IsSettled = Callable[[Reading, Problem], bool]


@dataclass(frozen=True)
class Confirmation:
    run: Run
    released: int  # records that were held, and now ship
    pages: int  # that are now known-good
    version: int | None = None  # of the rules that have learned from it

    @property
    def sentence(self) -> str:
        text = f"Confirmed the run of {self.run.when}. Known-good: {counted(self.pages, 'page')}."
        if self.released:
            text += f" It now ships {counted(self.run.summary.records, 'record')}, and later runs are compared with it."
        if self.version:
            text += f" Version {self.version} of the rules has learned from it."
        if self.run.summary.held:
            text += f" {counted(self.run.summary.held, 'record')} stayed held, for a value that needs an answer."
        return text


def is_unusual(problem: Problem) -> bool:
    """Return whether a problem is about the day's data, and is no doubt about how that was read."""
    return problem.kind.basis is Basis.USUAL or problem.kind in (Kind.SUM, Kind.MIN_ROWS, Kind.ENDING, Kind.SCANS)


def is_only_unusual(store: Store, run: Run) -> bool:
    """Return whether the run holds records back although they were read without a doubt."""
    return _would_ship(store, run, _is_about_the_data)


def _is_about_the_data(reading: Reading, problem: Problem) -> bool:
    """Return whether a problem leaves the rules in no doubt. One that no rows were found does not."""
    return is_unusual(problem) and (bool(reading.records) or problem.kind is not Kind.MIN_ROWS)


def can_be_released(store: Store, run: Run) -> bool:
    """Return whether confirming the run would ship something that it holds back."""
    return _would_ship(store, run, can_be_approved)


def _would_ship(store: Store, run: Run, is_settled: IsSettled) -> bool:
    if run.summary.quarantined:
        return not _obstacle(store, run, is_settled)
    pages = store.runs.pages(run.id, held_only=True)
    return any(is_settled(page.reading, problem) for page in pages for problem in page.open_problems)


def confirm(store: Store, source: Source, run_id: int, job: Job) -> Confirmation:
    with store.transaction():
        before = store.runs.get(source.id, run_id)
        if before is None:
            raise WorkbenchError(f"{source.name} has no run {run_id}.")
        if before.summary.quarantined and (obstacle := _obstacle(store, before, can_be_approved)):
            raise WorkbenchError(
                f"The run of {before.when} was quarantined and shipped nothing, so it cannot be confirmed. {obstacle}"
            )
        is_held = can_be_released(store, before)
        if is_held:
            _release(store, source, before)
        pages = confirm_run(store, source, before, job)
        store.runs.set_usual(run_id, before.summary.version)
        store.runs.vouch(source.id, before.summary.version)
        run = store.runs.get(source.id, run_id) or before
        version = _learn(store, source.id, run, job) if is_held else None
        return Confirmation(run, run.summary.records - before.summary.records, pages, version)


def _learn(store: Store, source_id: int, run: Run, job: Job) -> int | None:
    from workbench.app.runs.approved_doubts import learn_from_approval  # the window opens without the learner

    return learn_from_approval(store, store.sources.get(source_id), run, job)


def _obstacle(store: Store, run: Run, is_settled: IsSettled) -> str:
    """Return what would still keep a quarantined run from shipping."""
    summary = run.summary
    for error in summary.errors:
        if error not in summary.stops:  # a person may know that the list does end there
            return error
    pages = list(store.runs.pages(run.id, held_only=True))
    for page in pages:
        doubts = [problem for problem in page.open_problems if not is_settled(page.reading, problem)]
        if _stays_held(page, doubts):
            return doubts[0].sentence
    if not summary.stops and not any(is_settled(page.reading, problem) for page in pages for problem in page.held):
        return " ".join(summary.reasons[:1]) or "Most of its pages failed."
    return ""


def _stays_held(page: RunPage, doubts: list[Problem]) -> bool:
    return bool(doubts) and (page.whole or has_failed(page.reading, doubts))


def _release(store: Store, source: Source, run: Run) -> None:
    for page in list(store.runs.pages(run.id, held_only=True)):
        doubts = _approve_page(store, source, run, page)
        store.runs.withhold(run.id, page.page, _stays_held(page, doubts), page.whole)
    for page in list(store.linked.runs.pages(run.id, held_only=True)):
        _approve_page(store.linked, source, run, page)
    summary = run.summary.model_copy(update={"status": "healthy", "reasons": ()})
    for filed in store.members.in_run(run.id):
        finish_snapshot(store.of(filed.member), source, run.id, summary)
    quarantine = store.sources.get(source.id).quarantine
    if quarantine and quarantine.run == run.id:
        store.sources.set_quarantine(source.id, None)


def _approve_page(store: Store, source: Source, run: Run, page: RunPage) -> list[Problem]:
    """Accept what approving settles, on this page and for later runs. Returns the problems that are left."""
    schema = store.sources.rules(source.id, page.version).schema
    for key in approval_keys(schema, page.reading, page.open_problems, page.place):
        store.runs.accept(source.id, key)
    settled = {problem for problem in page.open_problems if can_be_approved(page.reading, problem)}
    doubts = [problem for problem in page.held if problem not in settled]
    store.runs.judge_page(run.id, page.page, page.version, doubts)
    return doubts
