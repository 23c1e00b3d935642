"""Run every approved source. Those of different hosts are fetched side by side."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain
from threading import Event
from urllib.parse import urlsplit

from workbench.app.jobs import Job
from workbench.app.members.health import members_behind
from workbench.app.runs.reports import RunReport
from workbench.app.runs.running import run_source
from workbench.app.runs.schedules import due_sources, take_turn
from workbench.app.runs.turns import Turns
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.store.sources import Source
from workbench.store.store import Store

_HOSTS_AT_ONCE = 32  # each takes about six open files, and macOS allows a program 256
_POLL_SECONDS = 0.05


@dataclass
class AllRuns:
    reports: list[RunReport] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # the sources that have no approved rules
    errors: dict[str, str] = field(default_factory=dict)  # by source

    @property
    def sentence(self) -> str:
        held = sum(report.summary.held for report in self.reports)
        quarantined = sum(report.summary.quarantined for report in self.reports)
        text = f"Ran {counted(len(self.reports), 'source')}: {quarantined} quarantined, {held:,} held back."
        return " ".join([text, *(f"{name}: {error}" for name, error in self.errors.items())])


def run_all(
    store: Store,
    job: Job,
    deliver: Callable[[RunReport], object] = lambda report: None,
    *,
    repair: bool = False,
    render: bool = False,
    due: bool = False,
    late: bool = False,
) -> AllRuns:
    """Run every approved source, or those that are `due`. One that fails does not stop the rest.

    With `late`, only the members that are behind run.
    Each run is handed to `deliver` as it ends, on the run's thread, and never two at once.
    """
    sources = store.sources.all()
    if due:
        owed = due_sources(store, datetime.now(UTC))
        sources = [source for source in sources if source.id in owed]
    behind = {source.id: members_behind(store, source) for source in sources} if late else {}
    approved = [source for source in sources if source.approved and (not late or behind[source.id])]
    reports: dict[int, RunReport] = {}
    errors: dict[int, str] = {}
    turns = Turns()
    shared = replace(job, cancel=Event(), manners=replace(job.manners, waiting=turns.waiting))

    def run(source: Source) -> None:
        def on_step(text: str, done: int, total: int) -> None:
            job.on_step(f"{len(reports) + len(errors)} of {len(approved)} done. {source.name}: {text}", done, total)

        job.check()
        shared.check()
        if due and not take_turn(store, source, datetime.now(UTC)):  # only now, so that a kill costs no other its turn
            return
        own = replace(shared, on_step=on_step)
        try:
            report = run_source(store, source, own, repair=repair, render=render, members=behind.get(source.id))
            deliver(report)
            reports[source.id] = report
        except Cancelled:
            raise
        except WorkbenchError as error:
            errors[source.id] = str(error)

    groups = _by_host(store, approved)
    untaken = iter(groups)

    def take_groups() -> None:
        with closing(store), turns.working():  # one connection serves all of this thread's runs
            for source in chain.from_iterable(untaken):
                run(source)

    try:
        _side_by_side([take_groups] * min(len(groups), _HOSTS_AT_ONCE), job, shared.cancel)
    except Cancelled:
        if reports:
            raise Cancelled(
                f"{len(reports):,} of {len(approved):,} sources had run, and those runs are kept."
            ) from None
        raise
    return AllRuns(
        [reports[source.id] for source in approved if source.id in reports],
        [source.name for source in sources if not source.approved],
        {source.name: errors[source.id] for source in approved if source.id in errors},
    )


def _by_host(store: Store, sources: list[Source]) -> list[list[Source]]:
    """The longest group first, since it sets the time of the whole. Sources that fetch nothing are one group."""
    groups: dict[str | None, list[Source]] = {}
    for source in sources:
        groups.setdefault(_first_host(store, source), []).append(source)
    return sorted(groups.values(), key=len, reverse=True)


def _first_host(store: Store, source: Source) -> str | None:
    if not (source.fetches and source.approved):
        return None
    try:
        urls = store.sources.rules(source.id, source.approved).route.urls
        return next((urlsplit(url).hostname for url in urls), None)
    except (WorkbenchError, ValueError):  # its run will say what is wrong
        return None


def _side_by_side(tasks: list[Callable[[], None]], job: Job, stop: Event) -> None:
    """Cancel, Ctrl+C or a fault in one task sets `stop` for the others, and is raised once they have ended."""
    with ThreadPoolExecutor(_HOSTS_AT_ONCE) as pool:
        try:
            running = {pool.submit(task) for task in tasks}
            while running:
                job.check()
                ended, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
        finally:
            stop.set()
