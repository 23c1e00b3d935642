"""Fetch and save the pages that an analyst reviews: a list's next pages, its file, and its first linked pages."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse

from workbench.app.jobs import Job
from workbench.app.sources.routes import with_route
from workbench.app.sources.walking import walked
from workbench.fetching.fetcher import Fetched
from workbench.fetching.walker import Walker
from workbench.runtime.documents.feeds import is_feed
from workbench.runtime.documents.page import Page
from workbench.runtime.routes.indexes import Index
from workbench.runtime.routes.linked import row_links
from workbench.runtime.routes.walk import Walk, ends_unlinked
from workbench.runtime.rules.route import PLAIN, Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.readings import reading_of
from workbench.store.store import Store

SAMPLE = 10  # linked pages, items or members


@dataclass
class Sample:
    """What one walk brought."""

    walk: Walk
    fetched: list[Fetched]
    linked: list[Page] = field(default_factory=list)
    links: set[str] = field(default_factory=set)  # of all rows
    lost: list[str] = field(default_factory=list)  # why linked pages could not be had

    @property
    def pages(self) -> list[Page]:
        return [fetched.page for fetched in self.fetched]

    @property
    def reached(self) -> list[str]:
        """Return the route's addresses that gave a page, with their logins."""
        gave = [url for fetched in self.fetched for url in (fetched.url, fetched.page.url or "")]
        led_on = [url for url, following in self.walk.trail.items() if following]
        indexes = [link.index for link in self.walk.index.listed.values()]
        return list(self.walk.route.among([*gave, *led_on, *indexes]).urls)

    def only_feeds(self, schema: Schema) -> Sample:
        """Return the sample without the pages that are no feeds, if the source is one."""
        if not schema.feed:
            return self
        for page in filterfalse(is_feed, self.pages):
            self.walk.failures.append(f"{page.title} is not an RSS or Atom feed.")
        return replace(self, fetched=[fetched for fetched in self.fetched if is_feed(fetched.page)])

    def settled(self, route: Route) -> Route:
        """Return the route with what the walk found out about it."""
        route = route.model_copy(update=self.walk.mended | {"ends_unlinked": ends_unlinked(self.walk.trail)})
        if route.may_grow and self.walk.is_paged:
            return route.model_copy(update={"next_page": route.next_page or PLAIN, "may_grow": False})
        return route


def sample_list(walker: Walker, rules: Ruleset, route: Route, job: Job) -> Sample:
    """Fetch the pages that a route leads to. A route to items gives only the first of them."""
    walk = Walk(with_route(rules, route), earlier={}, index=Index(sample=SAMPLE))
    fetched = []
    for one in walked(walker, walk, job):
        fetched.append(one)
        if route.items and len(fetched) == SAMPLE:
            break
    return Sample(walk, fetched)


def sample_linked(walker: Walker, rules: Ruleset, sample: Sample, job: Job, also: Sequence[str] = ()) -> None:
    """Add the first linked pages, and those that are `also` wanted if a row links to them."""
    if rules.schema.followed is None:
        return
    listed_on: dict[str, str] = {}
    for fetched in sample.fetched:
        for link in filter(None, row_links(rules, reading_of(rules, fetched.page).texts, sample.walk.lists)):
            listed_on.setdefault(link, fetched.url)
    sample.links = set(listed_on)
    links = [link for number, link in enumerate(listed_on) if number < SAMPLE or link in also]
    for number, link in enumerate(links):
        job.step("Fetching linked pages", number, len(links))
        page = walker.linked(link, listed_on[link], sample.walk)
        if isinstance(page, str):
            sample.lost.append(page)
        else:
            sample.linked.append(page.page)


def save_pages(store: Store, source: int, pages: Sequence[Page]) -> list[int]:
    """Save pages for review, and return those that were not there before."""
    before = store.pages.saved(source)
    names = {entry.name for entry in before}
    digests = {entry.digest for entry in before}
    new = []
    for page in pages:
        if page.digest in digests:
            store.pages.save(source, page)  # it may bring styles that the saved one lacks
            continue
        name = page.name
        if not store.is_linked:  # a linked page is found by its name, which is the link
            name = _unused_page_name(name, names)
        names.add(name)
        digests.add(page.digest)
        new.append(store.pages.save(source, replace(page, name=name)))
    return new


def _unused_page_name(wanted: str, names: set[str]) -> str:
    """Return a name that no saved page has, since an answers file names its pages."""
    name = wanted
    number = 1
    while name in names:
        number += 1
        name = f"{wanted} ({number})"
    return name


def drop_outdated(store: Store, source: int, pages: Sequence[Page]) -> None:
    """Remove the earlier fetches of these pages on which nobody has answered anything."""
    urls = {page.url for page in pages}
    digests = {page.digest for page in pages}
    for entry in store.pages.saved(source):
        if entry.url in urls and "://" in entry.name and entry.digest not in digests:
            _drop_unanswered(store, entry.id)


def drop_unlinked(store: Store, source: int, links: Collection[str]) -> None:
    """Remove the fetched linked pages to which no row leads any more, and on which nobody has answered anything."""
    for entry in store.linked.pages.saved(source):
        if "://" in entry.name and entry.name not in links:
            _drop_unanswered(store, entry.id)


def _drop_unanswered(store: Store, page: int) -> None:
    if not (store.answers.of(page) or store.answers.draft(page)):
        store.pages.remove(page)
