"""Where a run's pages come from: the last run, the inputs that were given, the route, or the saved pages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from workbench.app.review.linked_pages import saved_links
from workbench.app.runs.staging import Stage
from workbench.app.sources.routes import with_logins, with_route
from workbench.app.sources.sessions import session_file
from workbench.app.sources.walking import earlier_trail, walked, walker_for
from workbench.fetching.fetcher import Fetched
from workbench.fetching.walker import Walker
from workbench.runtime.documents.page import Page
from workbench.runtime.routes.walk import Walk
from workbench.scraping.given_files import NOT_GIVEN, sort_files
from workbench.scraping.inputs import sort_inputs, walk_from


@dataclass
class Supply:
    """It stages the source's own pages at once, and linked pages when the rows are known."""

    walk: Walk
    errors: list[str] = field(default_factory=list)  # inputs that are no pages
    is_replay: bool = False
    of_saved_pages: bool = False
    walker: Walker | None = None
    fetched: set[str] = field(default_factory=set)  # the pages whose links may be fetched
    stored: dict[str, int] = field(default_factory=dict)  # by link, the pages that the store has for it
    given: dict[str, Page] = field(default_factory=dict)
    missing: str = NOT_GIVEN  # what to say of any other link

    def stage_linked(self, stage: Stage, listed_on: Mapping[str, str]) -> dict[str, str]:
        """`listed_on` has the origin of each link's row. Returns why some could not be had."""
        failures = {}
        stage.reread([(self.stored[link], link) for link in listed_on if link in self.stored])
        for number, (link, origin) in enumerate(listed_on.items()):
            stage.job.step("Reading linked pages", number, len(listed_on))
            if link in self.stored:
                continue
            found = self._linked_page(link, origin)
            if isinstance(found, str):
                failures[link] = found
            else:
                stage.read_fetched(found)
        return failures | stage.unreadable

    def _linked_page(self, link: str, origin: str) -> Fetched | str:
        if link in self.given:
            return Fetched(link, self.given[link])
        if self.walker is None or origin not in self.fetched:
            return self.missing.format(link=link)
        return self.walker.linked(link, origin, self.walk)


@contextmanager
def supplied(stage: Stage, inputs: Sequence[str], again: bool, render: bool) -> Iterator[Supply]:
    store, source, rules = stage.store, stage.source, stage.rules
    if again and not _lacked_its_links(stage):
        yield _last_run(stage)
        return
    if not inputs and not (source.fetches and rules.route.urls):
        yield _saved_pages(stage)
        return
    route = with_logins(store, source, rules.route).model_copy(update={"render": render or rules.route.render})
    supply = Supply(Walk(with_route(rules, route)))
    if inputs:
        paths, urls = sort_inputs(inputs, supply.errors)
        paths, supply.given = sort_files(rules, paths, stage.job.step)
        stage.read_files(paths)
        supply.walk = walk_from(rules, urls, render)
    if not supply.walk.route.urls:
        yield supply
        return
    supply.walk.earlier = earlier_trail(store, source, supply.walk.rules) or supply.walk.earlier
    with _walker(stage, supply.walk) as supply.walker:
        for fetched in walked(supply.walker, supply.walk, stage.job):
            supply.fetched.add(fetched.url)
            stage.read_fetched(fetched)
        yield supply


def _lacked_its_links(stage: Stage) -> bool:
    """A run that other rules could not read did not know its rows, and so fetched none of their linked pages."""
    if not (stage.rules.linked_fields and stage.source.fetches):
        return False
    for last in stage.store.runs.history(stage.source.id, 1):
        if last.summary.quarantined and last.summary.version != stage.version and not last.summary.of_saved_pages:
            pages = stage.store.runs.pages(last.id, merged=False)
            return any("://" in page.origin and page.reading.problems for page in pages)
    return False


def _last_run(stage: Stage) -> Supply:
    """What it lacked is lacking still."""
    pages = stage.last_pages()
    if not pages:
        return _saved_pages(stage)
    stage.reread(pages)
    [last] = stage.store.runs.history(stage.source.id, 1)
    summary = last.summary
    failures = [error for error in summary.errors[summary.bad_files :] if error not in summary.stops]
    walk = Walk(stage.rules, failures=failures, stops=list(summary.stops), trail=dict(summary.trail or {}))
    walk.lists.update(origin for _, origin in pages)
    stored = {page.origin: page.page for page in stage.store.linked.runs.pages(last.id)}
    missing = "{link} was not fetched with these pages. Run again."
    return Supply(walk, of_saved_pages=summary.of_saved_pages, stored=stored, missing=missing)


def _saved_pages(stage: Stage) -> Supply:
    pages = stage.current_saved_pages()
    stage.reread(pages)
    is_replay = all(stage.store.answers.of(page) for page, _ in pages)
    stored = saved_links(stage.store, stage.source.id)
    missing = "{link} is not among the saved pages."
    return Supply(Walk(stage.rules), is_replay=is_replay, of_saved_pages=True, stored=stored, missing=missing)


@contextmanager
def _walker(stage: Stage, walk: Walk) -> Iterator[Walker]:
    """Its requests are conditional on what the last runs fetched."""
    pages = stage.store.pages
    known = pages.validators(stage.source.id)

    def previous(url: str) -> Fetched | None:
        if url not in known:
            return None
        page, etag, modified = known[url]
        return Fetched(url, pages.load(page), etag, modified)

    session = session_file(stage.store, stage.source.id)
    saved_sheet = partial(pages.resource, stage.source.id)
    with walker_for(walk.route, stage.job, session, previous=previous, saved_sheet=saved_sheet) as walker:
        yield walker
