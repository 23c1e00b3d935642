"""Set out on a source's route, with the user's consent, logins and session."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

from workbench.app.jobs import Job
from workbench.fetching.client import Client
from workbench.fetching.fetcher import Fetched, Fetcher
from workbench.fetching.sheets import SavedSheet
from workbench.fetching.walker import Walker
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.indexes import Index, Listed
from workbench.runtime.routes.walk import Trail, Walk, trail_of
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.shell_words import shell_word
from workbench.store.members import Member
from workbench.store.sources import Source
from workbench.store.store import Store

_RUNS_SEARCHED = 20  # for one that fetched, among those that read files


@contextmanager
def walker_for(
    route: Route,
    job: Job,
    session: Path | None = None,
    for_review: bool = False,
    previous: Callable[[str], Fetched | None] = lambda url: None,
    saved_sheet: SavedSheet = lambda address: None,
) -> Iterator[Walker]:
    """Pages `for_review` come with their styles and images."""
    with closing(Client(job.cancel, job.manners)) as client:
        fetcher = Fetcher(client, route.render, for_review, previous, saved_sheet, steps=route.steps, session=session)
        with closing(fetcher):
            yield Walker(fetcher, remembers=for_review)


def walked(walker: Walker, walk: Walk, job: Job) -> Iterator[Fetched]:
    job.step("Fetching pages")
    for number, fetched in enumerate(walker.pages(walk), 1):
        job.step(f"Fetching pages: {number} so far")
        yield fetched


def fetch_page(url: str, job: Job, render: bool = False) -> Page:
    """One page to look at, with its styles and images."""
    with walker_for(Route(render=render), job, for_review=True) as walker:
        return walker.fetcher.fetch(url, start=True).page


def earlier_trail(store: Store, source: Source, rules: Ruleset) -> Trail | None:
    """Where the pages led in each member's newest run of the baseline, or else when they were saved."""
    route = rules.route
    if not (route.may_be_paged or route.file_link):
        return None
    trail: dict[str, str | None] = {}
    for member in store.members.of(source.id):
        log = store.of(member).run_log
        runs = chain.from_iterable(log.baseline(source.id, most) for most in (1, _RUNS_SEARCHED))
        trail |= next(filter(None, (run.summary.trail for run in runs)), {})
    if trail or route.items:
        return trail or None
    return trail_of(route, (store.pages.load(entry.id) for entry in store.pages.saved(source.id))) or None


def known_index(members: Iterable[Member]) -> Index:
    """Return what a walk is to know of the members that an index has listed."""
    linked = [member.signs for member in members if member.name and member.signs.places and not member.gone_on]
    return Index({signs.places[0]: Listed(signs.index, signs.link) for signs in linked})


def check_consent(source: Source, route: Route) -> None:
    if not route.urls:
        raise WorkbenchError(f"{source.name} has no address to fetch. Add a page by its URL first.")
    if not source.fetches:
        raise WorkbenchError(
            f"Fetching is off for {source.name}. Its addresses are {', '.join(route.urls)}. To fetch them, turn it on "
            f"in the source's route, or with: workbench route {shell_word(source.name)} --agree"
        )
