"""Confirm a run: ship what was held only for being unusual, and let it be what is usual."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.app.review.approval import confirm_run
from workbench.app.runs.counts import counted_up
from workbench.app.runs.shipping import has_failed
from workbench.runtime.checks.problems import Basis, Kind, Problem
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Confirmation:
    run: Run
    released: int  # records that were held, and now ship
    pages: int  # that are now known-good

    @property
    def sentence(self) -> str:
        text = f"Confirmed the run of {self.run.when}. Known-good: {counted(self.pages, 'page')}."
        if self.released:
            text += f" It now ships {counted(self.run.summary.records, 'record')}, and later runs are compared with it."
        if self.run.summary.held:
            text += f" {counted(self.run.summary.held, 'record')} with doubtful values stayed held."
        return text


def is_unusual(problem: Problem) -> bool:
    """Whether a look at the snapshot settles it. A doubt about how a value was read needs an answer of its own."""
    return problem.kind.basis is Basis.USUAL or problem.kind in (Kind.SUM, Kind.MIN_ROWS)


def can_be_released(store: Store, run: Run) -> bool:
    if run.summary.quarantined:
        return not _obstacle(store, run)
    problems = (problem for page in store.runs.pages(run.id, held_only=True) for problem in page.open_problems)
    return any(map(is_unusual, problems))


def confirm(store: Store, source: Source, run_id: int, job: Job) -> Confirmation:
    with store.transaction():
        before = store.runs.get(source.id, run_id)
        if before is None:
            raise WorkbenchError(f"{source.name} has no run {run_id}.")
        if before.summary.quarantined and (obstacle := _obstacle(store, before)):
            raise WorkbenchError(
                f"The run of {before.when} was quarantined and shipped nothing, so it cannot be confirmed. {obstacle}"
            )
        if can_be_released(store, before):
            _release(store, source, before)
        pages = confirm_run(store, source, before, job)
        store.runs.set_usual(run_id, before.summary.version)
        store.runs.vouch(source.id, before.summary.version)
        run = store.runs.get(source.id, run_id) or before
        return Confirmation(run, run.summary.records - before.summary.records, pages)


def _obstacle(store: Store, run: Run) -> str:
    """What would still keep a quarantined run from shipping."""
    summary = run.summary
    for error in summary.errors:
        if error not in summary.stops:  # a person may know that the list does end there
            return error
    pages = list(store.runs.pages(run.id, held_only=True))
    for page in pages:
        doubts = [problem for problem in page.open_problems if not is_unusual(problem)]
        if not page.reading.records:
            doubts = page.open_problems
        if _stays_held(page, doubts):
            return doubts[0].sentence
    if not summary.stops and not any(is_unusual(problem) for page in pages for problem in page.held):
        return " ".join(summary.reasons[:1]) or "Most of its pages failed."
    return ""


def _stays_held(page: RunPage, doubts: list[Problem]) -> bool:
    return bool(doubts) and (page.whole or has_failed(page.reading, doubts))


def _release(store: Store, source: Source, run: Run) -> None:
    pages = list(store.runs.pages(run.id, held_only=True))
    doubts = {page.page: [problem for problem in page.held if not is_unusual(problem)] for page in pages}
    for page in pages:
        store.runs.judge_page(run.id, page.page, page.version, doubts[page.page])
        store.runs.withhold(run.id, page.page, _stays_held(page, doubts[page.page]), page.whole)
    for page in store.linked.runs.pages(run.id, held_only=True):
        store.runs.judge_page(run.id, page.page, page.version, [p for p in page.held if not is_unusual(p)])
    summary = run.summary.model_copy(update={"status": "healthy", "reasons": ()})
    store.runs.finish(run.id, counted_up(store, source, run.id, summary, run.started_at))
    quarantine = store.sources.get(source.id).quarantine
    if quarantine and quarantine.run == run.id:
        store.sources.set_quarantine(source.id, None)
