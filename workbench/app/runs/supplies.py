"""Where a run's pages come from: the last run, the inputs that were given, the route, or what was last given."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from workbench.app.members.present import last_snapshots
from workbench.app.review.linked_pages import saved_links
from workbench.app.runs.rereading import drop_older_saves, short_origins, stored_copies
from workbench.app.runs.staging import Stage
from workbench.app.sources.given import last_given, present_files
from workbench.app.sources.routes import with_logins, with_route
from workbench.app.sources.sessions import session_file
from workbench.app.sources.walking import earlier_trail, known_index, walked, walker_for
from workbench.fetching.fetcher import Fetched
from workbench.fetching.walker import Walker
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted
from workbench.runtime.routes.walk import Walk
from workbench.scraping.given_files import NOT_GIVEN, sort_files
from workbench.scraping.inputs import sort_inputs, walk_from
from workbench.store.members import Member
from workbench.store.runs import Run


@dataclass
class Supply:
    """It stages the source's own pages at once, and linked pages when the rows are known."""

    walk: Walk
    errors: list[str] = field(default_factory=list)  # inputs that are no pages
    notes: list[str] = field(default_factory=list)  # for the user, on which pages were read
    inputs: Sequence[str] | None = None  # empty for the route, and None if it reads nothing new
    is_given: bool = False  # the user has just named its pages
    may_be_a_replay: bool = False  # its pages may all have been confirmed before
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
def supplied(
    stage: Stage, inputs: Sequence[str], again: bool, render: bool, members: Sequence[Member] | None = None
) -> Iterator[Supply]:
    """Stage the pages. Of the source's own addresses, only those of `members` are fetched, if any are named."""
    store, source, rules = stage.store, stage.source, stage.rules
    if again and not _lacked_its_links(stage):
        yield _last_run(stage)
        return
    if not inputs and not (source.fetches and rules.route.urls):
        yield _last_given(stage)
        return
    route = with_logins(store, source, rules.route).model_copy(update={"render": render or rules.route.render})
    supply = Supply(Walk(with_route(rules, route)), inputs=inputs if members is None else None, is_given=bool(inputs))
    if inputs:
        paths, urls = sort_inputs(inputs, supply.errors)
        paths, supply.given = sort_files(rules, paths, stage.job.step)
        stage.read_files(paths)
        supply.walk = walk_from(with_route(rules, rules.route.sending(route.requests)), urls, render)
    elif members is not None and not route.members and all(member.name for member in members):
        places = [place for member in members for place in member.signs.places]
        supply.walk = Walk(with_route(rules, route.among(places)))
    supply.walk.index = known_index(store.members.of(source.id) if members is None else members)
    supply.walk.index.only_known = members is not None and all(member.name for member in members)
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
    """Stage the pages of each member's last snapshot again."""
    store, source = stage.store, stage.source
    supply = Supply(Walk(stage.rules), missing="{link} was not fetched with these pages. Run again.")
    pages = []
    for member, last in last_snapshots(store, source):
        own = store.of(member).runs.staged(last.id)
        pages += own
        supply.of_saved_pages = last.summary.of_saved_pages
        supply.stored |= _links_of(stage, last)
        _add_walk(supply.walk, _walk_of(stage, last), member)
    if not pages:
        return _last_given(stage)
    stage.reread(pages)
    supply.walk.lists.update(origin for _, origin in pages)
    return supply


def _add_walk(walk: Walk, own: Walk, member: Member) -> None:
    walk.failures += own.failures
    walk.stops += own.stops
    walk.trail |= own.trail
    for place in member.signs.places[:1] if member.name else ():
        walk.start_of |= dict.fromkeys([*own.failures, *own.stops], place)
        if len(member.signs.places) == 1:
            walk.start_of |= dict.fromkeys(own.trail, place)


def _walk_of(stage: Stage, run: Run) -> Walk:
    """Return the walk for reading a run's pages again. What it lacked is lacking still."""
    summary = run.summary
    failures = [error for error in summary.errors[summary.bad_files :] if error not in summary.stops]
    return Walk(stage.rules, failures=failures, stops=list(summary.stops), trail=dict(summary.trail or {}))


def _links_of(stage: Stage, run: Run) -> dict[str, int]:
    return {page.origin: page.page for page in stage.store.linked.runs.pages(run.id)}


def _last_given(stage: Stage) -> Supply:
    """A file that is gone or unreadable counts as a failed fetch does: its old copy is not today's data."""
    store, source = stage.store, stage.source
    given = last_given(store, source.id)
    supply = Supply(Walk(stage.rules), of_saved_pages=True, missing="{link} is not among the saved pages.")
    stored = saved_links(store, source.id)
    if run := given.run and store.runs.get(source.id, given.run):
        supply.walk = _walk_of(stage, run)
        stored |= _links_of(stage, run)
    files = present_files(given, supply.walk.failures)
    copies = stored_copies(stage, given, files)
    files, supply.given = sort_files(stage.rules, files, stage.job.step, stored)
    supply.stored = {link: page for link, page in stored.items() if link not in supply.given}
    stage.reread(copies)
    stage.read_files(files, short_origins(files))
    if stage.unreadable:
        supply.walk.failures += stage.unreadable.values()
        supply.notes.append("If its files are somewhere else now, run it on those once. Later runs then read them.")
        stage.unreadable.clear()
    supply.notes += drop_older_saves(stage)
    if copies:
        supply.walk.lists.update(origin for _, origin in copies)
        supply.notes.append(f"Read {counted(len(copies), 'page')} as saved earlier: no file is known to read instead.")
    supply.may_be_a_replay = True
    return supply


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
