"""Make sources, and add pages to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.members.enrolling import enrol_saved_pages
from workbench.app.review.linked_pages import with_agreement, with_saved_agreement
from workbench.app.review.saved_pages import current_readings
from workbench.app.review.versions import GUESSER
from workbench.app.sources.exploring import explore
from workbench.app.sources.first_rules import FirstRules, completed, guessed_rules, with_guess
from workbench.app.sources.given import note_added
from workbench.app.sources.naming import name_from, unused_name
from workbench.app.sources.pasted_requests import with_requests
from workbench.app.sources.request_secrets import with_kept_secrets
from workbench.app.sources.routes import set_route, with_logins, with_route, without_logins
from workbench.app.sources.sampling import Sample, drop_outdated, drop_unlinked, sample_linked, sample_list, save_pages
from workbench.app.sources.sessions import session_file
from workbench.app.sources.walking import check_consent, walker_for
from workbench.app.sources.zones import with_store_zone
from workbench.fetching.walker import Walker
from workbench.logins import page_without_login, without_login
from workbench.runtime.documents.feeds import is_feed
from workbench.runtime.documents.loading import load
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.indexes import Listed
from workbench.runtime.routes.linked import row_links
from workbench.runtime.rules.browser_steps import BrowserStep
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Linked, Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.scraping.inputs import sort_inputs
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Added:
    source: Source
    new: int  # pages that were not there before
    errors: list[str]
    first_new_page: int | None = None
    linked: int = 0  # new linked pages
    warnings: list[str] = field(default_factory=list)  # a list that was not read to its end, a linked page that failed


@dataclass
class _Haul:
    """Pages that are yet to be saved."""

    pages: list[Page] = field(default_factory=list)
    linked: list[Page] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    inputs: Sequence[str] = ()
    files: dict[Path, Page] = field(default_factory=dict)  # the pages that came from files
    listed: dict[str, Listed] = field(default_factory=dict)  # the members that an index links to

    def take(self, sample: Sample) -> None:
        self.listed |= sample.walk.index.listed
        self.pages += sample.pages
        self.errors += [failure for failure in sample.walk.failures if failure not in self.errors]
        self.warnings += sample.walk.stops

    def take_linked(self, walker: Walker, rules: Ruleset, sample: Sample, job: Job, also: Sequence[str] = ()) -> None:
        sample_linked(walker, rules, sample, job, also)
        self.linked += sample.linked
        self.warnings += sample.lost


def add(
    store: Store,
    name: str,
    schema: Schema | None,
    inputs: Sequence[str],
    job: Job,
    render: bool = False,
    limit: int | None = None,
) -> Added:
    """Add pages to the source of that name, or make it. `limit` is the most pages of a list."""
    source = store.sources.find(name.strip())
    if source is None:
        return new_source(store, name, schema, inputs, job, render, limit)
    own = [store.sources.rules(source.id, version).schema for version in (1, source.version)]
    if schema and not any(_began_as(one, schema) for one in own):
        raise WorkbenchError(
            f"{source.name} exists, with other fields. Leave the fields out to add pages, or choose another name."
        )
    return add_pages(store, source, inputs, job, render, limit)


def _began_as(own: Schema, given: Schema) -> bool:
    """Tell whether a source's schema is the given one. One of positions has gained the fields of its table."""
    if not given.positions:
        return own == given
    return [(field.name, field.type) for field in own.fields if not field.extra] == [
        (field.name, field.type) for field in given.fields
    ]


def new_source(
    store: Store,
    name: str | None,
    schema: Schema | None,
    inputs: Sequence[str],
    job: Job,
    render: bool = False,
    limit: int | None = None,
    steps: Sequence[BrowserStep] = (),
    session: Path | None = None,
    members: Read | None = None,
) -> Added:
    """Make a source with a guessed route and rules. With no name or schema, those come from its pages too.

    With `members`, the addresses are indexes with those links. If no page could be read, nothing is made.
    """
    if name is not None:
        store.sources.free_name(name)
    haul = _Haul()
    inputs, route = with_requests(inputs, Route(render=render, steps=tuple(steps), members=members))
    route = _limited(route.starting_at(_load_files(inputs, schema, haul, job)), limit)
    with walker_for(route, job, session, for_review=True) as walker:
        found = explore(walker, schema, haul.pages, route, job)
        haul.errors += found.errors
        haul.take(found.sample)
        if inputs and not haul.pages:
            raise WorkbenchError("\n".join(haul.errors))
        first = completed(store, found.rules, haul.pages, job)
        haul.take_linked(walker, first.rules, found.sample, job)
    first = _guessed_on(store.linked, first, haul.linked, job)
    rules = with_agreement(first.rules, haul.pages, haul.linked)
    route = found.route if found.route.urls else _limited(Route(), limit)
    zoned = with_store_zone(store, rules, haul.pages)
    with store.transaction():
        name = name or unused_name(store, name_from(found.first_page or next(iter(haul.pages), None)))
        source = store.sources.create(name, with_route(zoned, without_logins(route)), first.proposer, "First rules")
        store.sources.set_has_store_zone(source.id, zoned is not rules)
        store.sources.log_calls(source.id, first.calls)
        if rules.schema.feed:  # its rules are built in, so there is nothing to review
            store.sources.approve(source.id, source.version)
        added = _save(store, source, haul, first)
        set_route(store, source.id, route, fetches=bool(route.urls))
        enrol_saved_pages(store, store.sources.get(source.id), haul.listed)
        return replace(added, source=store.sources.get(source.id))


def _limited(route: Route, limit: int | None) -> Route:
    if limit is None:
        return route
    return route.with_limit(limit)


def _load_files(inputs: Sequence[str], schema: Schema | None, haul: _Haul, job: Job) -> list[str]:
    """Add the files among the inputs to the haul, and return the inputs that are URLs."""
    haul.inputs = inputs
    paths, urls = sort_inputs(inputs, haul.errors)
    for number, path in enumerate(paths):
        job.step("Reading pages", number, len(paths))
        try:
            page = page_without_login(load(path))
            if schema and schema.feed and not is_feed(page):
                raise WorkbenchError(f"{page.title} is not an RSS or Atom feed.")
            haul.pages.append(page)
            haul.files[path] = page
        except WorkbenchError as error:
            haul.errors.append(str(error))
    return urls


def add_pages(
    store: Store, source: Source, inputs: Sequence[str], job: Job, render: bool = False, limit: int | None = None
) -> Added:
    """Add files and addresses to a source. An address joins the route, unless it is an item, a member or a link."""
    rules = store.sources.rules(source.id, source.version)
    route = rules.route.sending(with_kept_secrets(store, source.id, rules.route.requests))
    inputs, route = with_requests(inputs, _limited(route, limit))
    haul = _Haul()
    urls = _load_files(inputs, rules.schema, haul, job)
    links = _links_of_rows(store, source, rules)
    haul.linked = [page for page in haul.pages if page.url in links]
    haul.pages = [page for page in haul.pages if page.url not in links]
    wanted = [url for url in urls if without_login(url) in links]
    given = route.for_given([url for url in urls if url not in wanted])
    is_first = not route.urls and rules.schema.lists_all and not route.next_page
    given = given.model_copy(update={"render": render or route.render, "may_grow": given.may_grow or is_first})
    with walker_for(given, job, session_file(store, source.id), for_review=True) as walker:
        sample = sample_list(walker, rules, given, job).only_feeds(rules.schema)
        haul.take(sample)
        guess = _guessed_on(store, FirstRules(rules, GUESSER), haul.pages, job)
        haul.take_linked(walker, guess.rules, sample, job)
        linked = sample_list(walker, rules, Route().starting_at(wanted), job)
        haul.linked += linked.pages
        haul.errors += linked.walk.failures
    fetches = source.fetches
    if (reached := sample.reached) and not (route.items or route.members):
        route = route.model_copy(update={"render": given.render, "may_grow": route.may_grow or is_first})
        route = sample.settled(route.starting_at([*route.urls, *reached]))
        fetches = fetches or set(rules.route.urls) <= set(map(without_login, reached))
    guess = _guessed_on(store.linked, guess, haul.linked, job)
    return _add(store, source, guess, haul, route, fetches)


def _links_of_rows(store: Store, source: Source, rules: Ruleset) -> set[str]:
    links: set[str] = set()
    if rules.schema.followed:
        for _, reading, _ in current_readings(store, source):
            links.update(filter(None, row_links(rules, reading.texts, rules.route.urls)))
    return links


def fetch_again(
    store: Store, source: Source, job: Job, rules: Ruleset | None = None, also: Sequence[str] = ()
) -> Added:
    """Fetch the route for review: every page of a list, and its first linked pages or items.

    `rules` are the source's with another route or schema, and are kept only if that leads to pages. `also` are
    more linked pages to fetch.
    """
    current = store.sources.rules(source.id, source.version)
    check_consent(source, current.route)
    return _fetch(store, source, rules or current, job, also)


def collect_pages(store: Store, source: Source, route: Route, job: Job) -> Added:
    """Take a route whose addresses the user has just given, and save what it leads to for review."""
    return _fetch(store, source, with_route(store.sources.rules(source.id, source.version), route), job)


def _fetch(store: Store, source: Source, rules: Ruleset, job: Job, also: Sequence[str] = ()) -> Added:
    route = with_logins(store, source, rules.route)
    haul = _Haul()
    with walker_for(route, job, session_file(store, source.id), for_review=True) as walker:
        sample = sample_list(walker, rules, route, job).only_feeds(rules.schema)
        haul.take(sample)
        if not haul.pages:
            raise WorkbenchError("\n".join(haul.errors) or "The links led to no pages.")
        guess = _guessed_on(store, FirstRules(rules, GUESSER), haul.pages, job)
        haul.take_linked(walker, guess.rules, sample, job, also)
    if haul.linked and _is_only_guessed(store, source, guess.rules, sample.links):
        guess = replace(guess, rules=guess.rules.model_copy(update={"linked": Linked()}))
    guess = _guessed_on(store.linked, guess, haul.linked, job)
    with store.transaction():
        if haul.linked:
            drop_unlinked(store, source.id, sample.links)
        drop_outdated(store, source.id, haul.pages)
        drop_outdated(store.linked, source.id, haul.linked)
        return _add(store, source, guess, haul, sample.settled(route), fetches=True)


def _is_only_guessed(store: Store, source: Source, rules: Ruleset, links: set[str]) -> bool:
    """Return whether the linked pages' rules are guesses, made on pages to which a wrong guess of the link led."""
    side = store.linked
    if side.answers.has_any(source.id):
        return False
    if not links.isdisjoint(entry.name for entry in side.pages.saved(source.id)):
        return False
    return all(rule.guessed for variant in rules.linked.variants for rule in variant.fields.values())


def _guessed_on(side: Store, first: FirstRules, pages: list[Page], job: Job) -> FirstRules:
    """Add a guess for one side's pages, the source's own or its linked ones, if that side has no rules yet."""
    if not pages or (part := side.part_of(first.rules)).variants:
        return first
    guess = completed(side, guessed_rules(part.schema, pages, job), pages, job)
    rules = side.with_part(first.rules, with_guess(part, guess.rules)) if guess.rules.variants else first.rules
    proposer = max(first.proposer, guess.proposer, key=len)
    return FirstRules(rules, proposer, [*first.calls, *guess.calls], first.error or guess.error)


def _add(store: Store, source: Source, guess: FirstRules, haul: _Haul, route: Route, fetches: bool) -> Added:
    current = store.sources.rules(source.id, source.version)
    rules = with_route(guess.rules, current.route)
    with store.transaction():
        added = _save(store, source, haul, guess)
        if rules != current:
            note = "First rules" if rules.variants != current.variants else "Also read each linked page"
            rules = with_saved_agreement(store, source.id, rules)
            store.sources.add_version(source.id, source.version, rules, guess.proposer, note)
        store.sources.log_calls(source.id, guess.calls)
        set_route(store, source.id, route, fetches)
        enrol_saved_pages(store, store.sources.get(source.id), haul.listed)
        return replace(added, source=store.sources.get(source.id))


def _save(store: Store, source: Source, haul: _Haul, guess: FirstRules) -> Added:
    if haul.files:
        note_added(store, source.id, haul.inputs, haul.files)
    new = save_pages(store, source.id, haul.pages)
    linked = save_pages(store.linked, source.id, haul.linked)
    for file, page in haul.files.items():
        store.pages.set_file(source.id, page, file)
    return Added(source, len(new), haul.errors, next(iter(new), None), len(linked), haul.warnings + guess.warnings)
