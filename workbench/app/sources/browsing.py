"""Have a source reached through a browser: rendered, with recorded steps, or signed in."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from workbench.app.jobs import Job
from workbench.app.review.versions import GUESSER
from workbench.app.sources import catalog
from workbench.app.sources.catalog import Added
from workbench.app.sources.first_rules import guessed_rules, proposed_schema, with_guess
from workbench.app.sources.routes import set_route, with_logins, with_route
from workbench.app.sources.sessions import keep_session, new_session_file, session_file
from workbench.app.sources.walking import check_consent
from workbench.app.sources.zones import follow_store_zone
from workbench.fetching.client import Client
from workbench.logins import without_login
from workbench.runtime.documents.loading import read_bytes
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.browser_steps import BrowserStep, BrowserSteps
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.schema import Schema
from workbench.store.sources import Source
from workbench.store.store import Store

_RECORDING = "Recording steps in the browser's window"
_SIGNING_IN = "Waiting for you to sign in, in the browser's window"


def record(store: Store, source: Source, job: Job) -> Added:
    """Show the first address in a live browser, keep the steps that the analyst saves, and fetch with them."""
    route = _route_of(store, source)
    steps = _recorded(route.urls[0], source.name, job, route.steps, session_file(store, source.id))
    return set_steps(store, source, steps, job)


def record_new(store: Store, name: str | None, url: str, schema: Schema | None, job: Job) -> Added:
    """Make a source whose page shows nothing before the recorded steps are taken."""
    if name is not None:
        store.sources.free_name(name)
    steps = _recorded(url, name or without_login(url), job)
    return catalog.new_source(store, name, schema, [url], job, render=True, steps=steps)


def _recorded(url: str, name: str, job: Job, steps: BrowserSteps = (), session: Path | None = None) -> BrowserSteps:
    from workbench.fetching import recording  # slow to import, and the window starts with this file

    job.step(_RECORDING)
    with closing(Client(job.cancel, job.manners)) as client:
        return recording.record_steps(client, url, name, steps, session)


def set_steps(store: Store, source: Source, steps: Sequence[BrowserStep], job: Job) -> Added:
    """Fetch the source with these steps, and keep them if they lead to a page."""
    return _fetch_with(store, source, {"render": True, "steps": tuple(steps)}, job)


def render(store: Store, source: Source, job: Job) -> Added:
    """From now on, run the pages' scripts."""
    return _fetch_with(store, source, {"render": True}, job)


def read_steps(path: Path) -> BrowserSteps:
    try:
        return TypeAdapter(BrowserSteps).validate_json(read_bytes(path).decode("utf-8-sig", "replace"))
    except ValidationError as error:
        raise WorkbenchError(f"{path} is not a list of browser steps: {causes(error)}.") from None


def sign_in(store: Store, source: Source, job: Job) -> Added:
    """Let the analyst sign in. The session is kept even if the next fetch fails, since it may need steps as well."""
    file = _new_session(_route_of(store, source).urls[0], source.name, job)
    try:
        keep_session(store, source.id, file)
    except BaseException:
        file.unlink()
        raise
    source = store.sources.get(source.id)
    route = store.sources.rules(source.id, source.version).route
    set_route(store, source.id, route.model_copy(update={"render": True}))
    source = store.sources.get(source.id)
    if source.approved:  # its pages need no new review
        return Added(source, 0, [])
    try:
        return render(store, source, job)
    except WorkbenchError as error:
        return Added(source, 0, [str(error)])


def sign_in_new(store: Store, name: str | None, url: str, schema: Schema | None, job: Job) -> Added:
    if name is not None:
        store.sources.free_name(name)
    file = _new_session(url, name or without_login(url), job)
    try:
        added = catalog.new_source(store, name, schema, [url], job, render=True, session=file)
        keep_session(store, added.source.id, file)
    except BaseException:
        file.unlink()
        raise
    return added


def _new_session(url: str, name: str, job: Job) -> Path:
    from workbench.fetching import recording

    job.step(_SIGNING_IN)
    with closing(Client(job.cancel, job.manners)) as client:
        session = recording.sign_in(client, url, name)
    file = new_session_file()
    session.write(file)
    return file


def _route_of(store: Store, source: Source) -> Route:
    route = store.sources.rules(source.id, source.version).route
    check_consent(source, route)
    return with_logins(store, source, route)


def _fetch_with(store: Store, source: Source, changes: dict[str, object], job: Job) -> Added:
    """Fetch the source with a changed route. It is read anew, since the browser may have been open for long."""
    source = store.sources.get(source.id)
    rules = store.sources.rules(source.id, source.version)
    changed = with_route(rules, rules.route.model_copy(update=changes))
    if rules.schema.feed or source.approved or store.answers.has_any(source.id):
        return catalog.fetch_again(store, source, job, changed)
    has_guessed_fields = rules.schema == proposed_schema(_saved_pages(store, source), job)
    added = catalog.fetch_again(store, source, job, changed)
    if not added.new:
        return added
    _drop_superseded(store, source, rules.route)
    _guess_again(store, added.source, has_guessed_fields, job)
    source = store.sources.get(source.id)
    now = store.sources.rules(source.id, source.version)
    if now.schema.lists_all and not rules.schema.lists_all:  # it has turned out to be a list, which may go on
        growing = with_route(now, now.route.model_copy(update={"may_grow": not now.route.next_page}))
        added = catalog.fetch_again(store, source, job, growing)
        added = replace(added, new=store.pages.count_saved(source.id))
    return replace(added, source=store.sources.get(source.id), first_new_page=None)


def _saved_pages(store: Store, source: Source) -> list[Page]:
    return [store.pages.load(entry.id) for entry in store.pages.saved(source.id)]


def _drop_superseded(store: Store, source: Source, route: Route) -> None:
    """Replace the page that an address led to before, such as a sign-in form, with its new page."""
    entries = {entry.name: entry for entry in store.pages.saved(source.id)}
    for url in route.urls:
        if url in entries and (newer := entries.get(f"{url} (2)")):
            page = store.pages.load(newer.id)
            with store.transaction():
                store.pages.remove(entries[url].id)
                store.pages.remove(newer.id)
                store.pages.save(source.id, replace(page, name=url))


def _guess_again(store: Store, source: Source, fields_too: bool, job: Job) -> None:
    """Replace what was guessed from a page that lacked its records."""
    rules = store.sources.rules(source.id, source.version)
    pages = _saved_pages(store, source)
    schema = rules.schema
    if fields_too:
        schema = proposed_schema(pages, job)
    guessed = with_route(guessed_rules(schema, pages, job), rules.route)
    if schema == rules.schema:
        guessed = with_guess(rules, guessed)
    if guessed != rules:
        store.sources.add_version(source.id, source.version, guessed, GUESSER, "First rules")
        follow_store_zone(store, source.id)
