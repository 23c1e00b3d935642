"""Read each member that an index links to: the funds of an issuer, or the cinemas of a chain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.app.jobs import Job
from workbench.app.review.saved_pages import current_readings
from workbench.app.sources import catalog
from workbench.app.sources.catalog import Added
from workbench.app.sources.first_rules import proposed_schema
from workbench.app.sources.naming import name_from, unused_name
from workbench.app.sources.pasted_requests import with_requests
from workbench.app.sources.routes import with_logins
from workbench.app.sources.sessions import session_file
from workbench.app.sources.walking import walker_for
from workbench.exports.events import EventFields
from workbench.fetching.walker import Walker
from workbench.learning.member_links import member_links
from workbench.runtime.checks.snapshots.snapshot import Snapshot
from workbench.runtime.documents.addresses import is_web, without_password
from workbench.runtime.documents.data_files import is_data_file
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.routes.file_links import file_links
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.merging import NEAR, shares_of_a_whole
from workbench.runtime.shipping.typed import typed_records
from workbench.store.sources import Source
from workbench.store.store import Store

READ_EACH = "One source can read each of them."
_TRIED = 2  # members of each set of links, to see whether it leads to lists
_OFFERED_FROM = 3  # links


def add_index(
    store: Store,
    name: str | None,
    schema: Schema | None,
    urls: Sequence[str],
    job: Job,
    render: bool = False,
    limit: int | None = None,
) -> Added:
    """Make a source of the members that these indexes link to.

    A source of that name gets these links instead. If it has only a guess, as on the index itself, it is made anew.
    """
    addresses, route = with_requests(urls, Route(render=render))
    if not addresses or not all(map(is_web, addresses)):
        raise WorkbenchError("The members are fetched, so give the address of the page that links to them.")
    source = store.sources.find(name.strip()) if name else None
    route = route.starting_at(addresses)
    if source:
        own = store.sources.rules(source.id, source.version).route
        own = own.sending(route.requests or own.requests)
        route = with_logins(store, source, own.model_copy(update={"urls": route.urls, "render": render or own.render}))
    elif name is not None:
        store.sources.free_name(name)
    with walker_for(route, job, session_file(store, source.id) if source else None) as walker:
        job.step("Looking for the members")
        index = walker.first_page(route)
        links = _links_to_lists(walker, index, without_password(route.urls[0]), job)
    if source and not _is_untouched(store, source):
        return catalog.collect_pages(store, source, route.model_copy(update={"members": links}), job)
    free = unused_name(store, (name or name_from(index)).strip()[:190]) if source or name is None else name
    given = urls if route.requests else route.urls
    added = catalog.new_source(store, free, schema, given, job, route.render, limit, members=links)
    with store.transaction():
        if source and _is_untouched(store, store.sources.get(source.id)):
            store.sources.delete(source.id)
            store.sources.rename(added.source.id, source.name)
        return replace(added, source=store.sources.get(added.source.id))


def _links_to_lists(walker: Walker, index: Page, address: str, job: Job) -> Read:
    """Return the read of the likeliest links that do lead to lists, or to pages that offer one as a file."""
    found = member_links(index.parse())
    if not found:
        raise WorkbenchError(
            f"{address} has no set of like links. If scripts fill the page, render it. Or give each member's address."
        )
    for links in found:
        for link in links.addresses[:_TRIED]:
            try:
                page = walker.fetcher.fetch(link, walker.fetcher.client.reach(address)).page
            except Cancelled:
                raise
            except WorkbenchError:
                continue
            if is_data_file(page) or file_links(page.parse()) or proposed_schema([page], job).lists_all:
                return links.read
    return found[0].read  # the source's own fetch says why, or the analyst teaches its rows


def offer_for_members(store: Store, source: Source) -> str:
    """Return the offer to read each member, if a new source's page is a list of funds or venues and not their data."""
    rules = store.sources.rules(source.id, source.version)
    entries = store.pages.saved(source.id)
    if (
        rules.route.members
        or rules.route.file_link
        or not (entries and rules.route.urls)
        or not _is_untouched(store, source)
    ):
        return ""
    if len(rules.route.urls) > 1 or _has_its_data(store, source):
        return ""
    for links in member_links(store.pages.load(entries[0].id).parse(), most=1):
        if links.noun and len(links.addresses) >= _OFFERED_FROM:
            return f"This page lists {counted(len(links.addresses), links.noun)}. {READ_EACH}"
    return ""


def _is_untouched(store: Store, source: Source) -> bool:
    """Return whether nobody has worked on it: not by an answer, a change of its rules, steps or a sign-in."""
    route = store.sources.rules(source.id, 1).route
    is_as_made = source.version == 1 and not (route.steps or route.requests)
    is_worked_on = source.approved or store.answers.has_any(source.id) or session_file(store, source.id)
    return is_as_made and not is_worked_on and all(is_web(entry.name) for entry in store.pages.saved(source.id))


def _has_its_data(store: Store, source: Source) -> bool:
    """Return whether the guess reads holdings or showings already, whose links lead to one record each."""
    rules = store.sources.rules(source.id, source.version)
    names = [field.name for field in rules.schema.read_fields if field.type in ("time", "datetime")]
    if EventFields.of(rules.schema) and not any(field.value_type.is_numeric for field in rules.schema.read_fields):
        names += [field.name for field in rules.schema.read_fields if field.type == "date"]
    for _, reading, _ in current_readings(store, source):
        shares = shares_of_a_whole(Snapshot(rules.schema, typed_records(rules.schema, reading)))
        if any(abs(share - 1) <= NEAR for share in shares) or any(row[name] for row in reading.texts for name in names):
            return True
    return False


def read_each(store: Store, source: Source, job: Job) -> Added:
    """Take that offer."""
    route = store.sources.rules(source.id, source.version).route
    return add_index(store, source.name, None, route.urls, job, route.render)
