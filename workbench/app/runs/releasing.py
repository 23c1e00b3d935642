"""Confirm a run: ship what was held and a person finds right, and let it be what is usual."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.app.review.approval import confirm_snapshot
from workbench.app.runs.accepted import approval_keys, can_be_approved
from workbench.app.runs.finishing import finish_run, finish_snapshot
from workbench.app.runs.shipping import has_failed
from workbench.runtime.checks.problems import Basis, Kind, Problem
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.readings import Reading
from workbench.store.members import Filed
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

IsSettled = Callable[[Reading, Problem], bool]
_REFUSALS = 3  # are named at once


@dataclass(frozen=True)
class Confirmation:
    run: Run
    released: int  # records that were held, and now ship
    pages: int  # that are now known-good
    version: int | None = None  # of the rules that have learned from it
    refused: tuple[str, ...] = ()  # a sentence for each member that stays held

    @property
    def sentence(self) -> str:
        text = f"Confirmed the run of {self.run.when}. Known-good: {counted(self.pages, 'page')}."
        if self.released:
            text += f" It now ships {counted(self.run.summary.records, 'record')}, and later runs are compared with it."
        if self.version:
            text += f" Version {self.version} of the rules has learned from it."
        if self.refused:
            text += f" {counted(len(self.refused), 'member')} stayed held. {' '.join(self.refused[:_REFUSALS])}"
        elif self.run.summary.held:
            text += f" {counted(self.run.summary.held, 'record')} stayed held, for a value that needs an answer."
        return text


def is_unusual(problem: Problem) -> bool:
    """Return whether a problem is about the day's data, and is no doubt about how that was read."""
    return problem.kind.basis is Basis.USUAL or problem.kind in (Kind.SUM, Kind.MIN_ROWS, Kind.ENDING, Kind.SCANS)


def is_only_unusual(store: Store, run: Run) -> bool:
    """Return whether a snapshot holds records back although they were read without a doubt."""
    return _would_ship(store, run, _is_about_the_data)


def _is_about_the_data(reading: Reading, problem: Problem) -> bool:
    """Return whether a problem leaves the rules in no doubt. One that no rows were found does not."""
    return is_unusual(problem) and (bool(reading.records) or problem.kind is not Kind.MIN_ROWS)


def can_be_released(store: Store, run: Run) -> bool:
    """Return whether confirming a snapshot would ship something that it holds back."""
    return _would_ship(store, run, can_be_approved)


def _would_ship(store: Store, run: Run, is_settled: IsSettled) -> bool:
    if run.summary.quarantined:
        return not _obstacle(store, run, is_settled)
    pages = store.runs.pages(run.id, held_only=True)
    return any(is_settled(page.reading, problem) for page in pages for problem in page.open_problems)


def confirm(store: Store, source: Source, run_id: int, job: Job) -> Confirmation:
    """Confirm each snapshot of a run that can be. With the store of one member, that is only this member's."""
    with store.transaction():
        before = store.runs.get(source.id, run_id)
        if before is None:
            whose = store.member.name if store.member else ""
            raise WorkbenchError(f"{whose or source.name} has no run {run_id}.")
        pages = 0
        is_held = False
        refused = []
        snapshots = snapshots_of(store, source, run_id)
        for filed, run in snapshots:
            own = store.at(filed)
            if obstacle := _refusal(own, run, is_named=len(snapshots) == 1):
                refused.append(f"{filed.member.name}: {obstacle}" if filed.member.name else obstacle)
                continue
            if can_be_released(own, run):
                is_held = True
                filed = _release(own, source, filed, run)
            if not filed.is_past:  # known-good counts as the newest day
                pages += confirm_snapshot(own, source, run, job)
            own.runs.confirm(run_id)
            own.runs.set_usual(run_id, run.summary.version)
        if len(refused) == len(snapshots):
            raise WorkbenchError(
                f"The run of {before.when} was quarantined and shipped nothing, so it cannot be confirmed. "
                + " ".join(refused[:_REFUSALS] or before.summary.reasons)
            )
        whole, pages = _confirm_whole(store.whole, source, run_id, is_held, pages, job)
        version = _learn(store.whole, source.id, whole, job) if is_held else None
        run = store.runs.get(source.id, run_id) or before
        return Confirmation(run, run.summary.records - before.summary.records, pages, version, tuple(refused))


def snapshots_of(store: Store, source: Source, run: int) -> list[tuple[Filed, Run]]:
    """Return a run's snapshots, or with the store of one member, that member's."""
    found = store.members.in_run(run)
    if scope := store.scope:
        found = [filed for filed in found if filed.member.id == scope.member.id]
        found = [filed for filed in found if scope.pinned is None or filed.id == scope.pinned.id]
    return [(filed, own) for filed in found if (own := store.at(filed).runs.get(source.id, run))]


def is_confirmable(store: Store, source: Source, run: int) -> bool:
    """Return whether confirming a run would take any of its snapshots."""
    return any(not _refusal(store.at(filed), own, True) for filed, own in snapshots_of(store, source, run))


def _refusal(own: Store, run: Run, is_named: bool) -> str:
    """Return why a snapshot cannot be confirmed. One that may be another member's is not, unless it is named."""
    if not run.summary.quarantined:
        return ""
    for page in own.runs.pages(run.id, held_only=True) if not is_named else ():
        for found in page.open_problems:
            if found.kind is Kind.OTHER_MEMBER:
                return f"{found.sentence} If it is right, approve this member by itself."
    return _obstacle(own, run, can_be_approved)


def _confirm_whole(store: Store, source: Source, id: int, is_held: bool, pages: int, job: Job) -> tuple[Run, int]:
    """Confirm what a run's members share, and return the run with the count of its confirmed pages."""
    run = store.runs.get(source.id, id)
    assert run is not None
    if is_held:
        for page in list(store.linked.runs.pages(id, held_only=True)):
            _approve_page(store.linked, source, run, page)
        run = finish_run(store, source, id, run.summary)
    for side in store.sides(store.sources.rules(source.id, source.version))[1:]:
        pages += confirm_snapshot(side, source, run, job)
    if all(own.confirmed or own.summary.quarantined for _, own in snapshots_of(store, source, id)):
        store.runs.confirm(id)
    store.runs.set_usual(id, run.summary.version)
    store.runs.vouch(source.id, run.summary.version)
    return store.runs.get(source.id, id) or run, pages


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


def _release(own: Store, source: Source, filed: Filed, run: Run) -> Filed:
    for page in list(own.runs.pages(run.id, held_only=True)):
        doubts = _approve_page(own, source, run, page)
        own.runs.withhold(run.id, page.page, _stays_held(page, doubts), page.whole)
    quarantine = own.sources.get(source.id).quarantine
    if quarantine and quarantine.run == run.id and quarantine.member in (None, filed.member.id):
        own.sources.set_quarantine(source.id, None)
    return finish_snapshot(own, source, filed, run.summary.model_copy(update={"status": "healthy", "reasons": ()}))


def _approve_page(store: Store, source: Source, run: Run, page: RunPage) -> list[Problem]:
    """Accept what approving settles, on this page and for later runs. Returns the problems that are left."""
    schema = store.sources.rules(source.id, page.version).schema
    for key in approval_keys(schema, page.reading, page.open_problems, page.place):
        store.runs.accept(source.id, key)
    settled = {problem for problem in page.open_problems if can_be_approved(page.reading, problem)}
    doubts = [problem for problem in page.held if problem not in settled]
    store.runs.judge_page(run.id, page.page, page.version, doubts)
    return doubts
