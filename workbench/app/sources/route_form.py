"""A source's route as a form: each of its parts as one choice."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from workbench.app.jobs import Job
from workbench.app.sources import catalog, teaching_routes
from workbench.app.sources.catalog import Added
from workbench.app.sources.pasted_requests import as_given, starting_at_given
from workbench.app.sources.settings import SourceSettings
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.patterns import numbered_for
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import CALENDAR, PLAIN, Numbered, Route


class Link(Enum):
    NONE = auto()
    PLAIN = auto()  # the one that any visitor would take
    CALENDAR = auto()
    PICKED = auto()
    NUMBERED = auto()


@dataclass(frozen=True)
class RouteForm:
    urls: tuple[str, ...]  # each an address, or a cURL command
    fetches: bool
    render: bool
    steps: bool  # whether the recorded ones stay
    items: bool  # whether the picked links to items stay
    file: Link
    next_page: Link
    pattern: str
    limit: int
    follow: str | None  # the field whose pages are read too


def form_of(current: SourceSettings) -> RouteForm:
    route = current.rules.route
    followed = current.rules.schema.followed
    next_page = _kind(route.next_page)
    if next_page is Link.NONE and route.may_grow:
        next_page = Link.PLAIN
    return RouteForm(
        urls=tuple(as_given(route)),
        fetches=current.source.fetches or not route.urls,  # whoever types the first address means it to be fetched
        render=route.render,
        steps=bool(route.steps),
        items=route.items is not None,
        file=_kind(route.file_link),
        next_page=next_page,
        pattern=route.next_page.pattern if isinstance(route.next_page, Numbered) else "",
        limit=route.limit,
        follow=followed.name if followed else None,
    )


def _kind(link: Read | Numbered | str | None) -> Link:
    if link is None:
        return Link.NONE
    if isinstance(link, Read):
        return Link.PICKED
    if isinstance(link, Numbered):
        return Link.NUMBERED
    return Link.CALENDAR if link == CALENDAR else Link.PLAIN


def link_fields(current: SourceSettings) -> list[str]:
    """Those that could be followed."""
    schema = current.rules.schema
    if not schema.lists_all:
        return []
    return [field.name for field in schema.read_fields if field.type == "url" and not field.many]


def save_form(current: SourceSettings, form: RouteForm, fetch: bool, job: Job) -> Added | None:
    """Returns what was fetched. Following a new link fetches unasked, since its pages must be seen to be read."""
    store = current.store
    before = form_of(current)
    if form.follow and form.follow != before.follow and form.urls and not form.fetches:
        raise WorkbenchError("Linked pages must be fetched to be read. Turn fetching on first.")
    takes_feed = form.file is Link.CALENDAR and before.file is not Link.CALENDAR
    route = _route_of(current.rules.route, replace(form, file=before.file) if takes_feed else form)
    current.set_route(route, form.fetches and bool(form.urls))
    source = store.sources.get(current.source.id)
    if takes_feed:
        return teaching_routes.use_calendar_feed(store, source, job)
    if form.follow and form.follow != before.follow:
        return teaching_routes.follow_links(store, source, job, form.follow)
    if before.follow and not form.follow:
        teaching_routes.stop_following(store, source)
    if fetch:
        return catalog.fetch_again(store, store.sources.get(source.id), job)
    return None


def _route_of(route: Route, form: RouteForm) -> Route:
    route = starting_at_given(route, form.urls).with_limit(form.limit)
    if form.next_page in (Link.NONE, Link.PLAIN):
        route = route.with_plain_next(form.next_page is Link.PLAIN)
    changed: dict[str, object] = {"render": form.render}
    if form.next_page is Link.NUMBERED:
        changed |= {"next_page": numbered_for(form.pattern, route.urls), "may_grow": False}
    if form.file is not Link.PICKED:
        changed["file_link"] = {Link.PLAIN: PLAIN, Link.CALENDAR: CALENDAR}.get(form.file)
    if not form.steps:
        changed["steps"] = ()
    if not form.items:
        changed["items"] = None
    return route.model_copy(update=changed)


def first_page(current: SourceSettings) -> tuple[int, Page] | None:
    """The newest save of the first address, or else the first saved page."""
    entries = current.store.pages.saved(current.source.id)
    at_the_start = [entry for entry in reversed(entries) if entry.name in current.rules.route.urls[:1]]
    for entry in (*at_the_start, *entries):
        return entry.id, current.store.pages.load(entry.id, with_resources=True)
    return None
