"""Change how a source's pages are reached. The route is in the ruleset; the consent to fetch and the logins are not."""

from __future__ import annotations

from workbench.app.sources.request_secrets import keep_secrets, with_kept_secrets
from workbench.app.sources.revising import revise
from workbench.logins import login_of, with_login, without_login
from workbench.runtime.documents.text import one_line
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.requests import Request
from workbench.runtime.rules.route import CALENDAR, Numbered, Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.sentences import Change, read_sentence
from workbench.store.sources import Source
from workbench.store.store import Store

_NOTE = "Changed what runs fetch"


def with_route(rules: Ruleset, route: Route) -> Ruleset:
    return rules.model_copy(update={"route": route})


def without_route(rules: Ruleset) -> Ruleset:
    """Rules as they leave or enter the workbench, or go to a sister site: with no addresses."""
    return with_route(rules, rules.route.without_addresses().model_copy(update={"render": False}))


def without_logins(route: Route) -> Route:
    """Return the route as it is stored: with no login or secret, and with no request for an address that it lacks."""
    urls = list(dict.fromkeys(map(without_login, route.urls)))
    return route.starting_at(urls).sending(one.with_secrets({}) for one in route.requests if one.url in urls)


def with_logins(store: Store, source: Source, route: Route) -> Route:
    """The route as it is fetched. This one is never stored or shown."""
    logins = store.sources.logins(source.id)
    urls = tuple(with_login(url, logins.get(url)) for url in route.urls)
    return route.starting_at(urls).sending(with_kept_secrets(store, source.id, route.requests))


def set_route(store: Store, source_id: int, route: Route, fetches: bool = True) -> None:
    """The user's own addresses need no review, so they take effect at once. Unapproved rules stay unapproved."""
    with store.transaction():
        source = store.sources.get(source_id)
        store.sources.allow_fetching(source_id, fetches)
        _keep_logins(store, source, route)
        route = without_logins(route)
        if route != store.sources.rules(source_id, source.version).route:
            revise(store, source_id, lambda rules: with_route(rules, route), _NOTE)


def _keep_logins(store: Store, source: Source, route: Route) -> None:
    """An address that is given without its login keeps the one that it had."""
    known = store.sources.logins(source.id)
    logins = {url: known[url] for url in route.urls if url in known}
    for url in filter(login_of, route.urls):
        logins[without_login(url)] = login_of(url)
    store.sources.set_logins(source.id, logins)
    keep_secrets(store, source.id, [request for request in route.requests if request.url in route.urls])


def link_sentences(route: Route) -> list[str]:
    sentences = list(map(_request_sentence, route.requests))
    for number, step in enumerate(route.steps, 1):
        sentences.append(f"Step {number}: {step.sentence}")
    if route.members:
        sentences.append(f"Members: {read_sentence(route.members)}")
    if route.file_link == CALENDAR:
        sentences.append("File: The page's own calendar feed")
    elif route.file_link:
        sentences.append(f"File: {_link_sentence(route.file_link, 'The link to a download')}")
    if route.items:
        sentences.append(f"Items: {read_sentence(route.items)}")
    if route.next_page:
        sentences.append(f"Next page: {_link_sentence(route.next_page, 'The link that says so')}")
    elif route.may_grow:
        sentences.append("Next page: None so far; a link that says so is followed")
    return sentences


def _request_sentence(request: Request) -> str:
    parts = [f"{name}: {value}" for name, value in request.headers.items()]
    parts += [f"{name}={value}" for name, value in request.query.items()]
    parts += [] if request.body is None else [f"a POST of “{one_line(request.body)}”"]
    return f"Sent to {request.url}: {'; '.join(parts)}"


def _link_sentence(link: Read | Numbered | str, plain: str) -> str:
    if isinstance(link, Read):
        return read_sentence(link)
    if isinstance(link, Numbered):
        return link.pattern
    return plain


def route_lines(rules: Ruleset, fetches: bool) -> list[str]:
    """All that a run of the source fetches."""
    route = rules.route
    lines = [f"Address: {url}" for url in route.urls] or ["No addresses"]
    if route.urls and not fetches:
        lines.append("Fetching is off")
    if route.render:
        lines.append("Rendered")
    lines += link_sentences(route)
    if route.items or route.may_be_paged:
        lines.append(f"Page limit: {route.limit:,}")
    if followed := rules.schema.followed:
        names = ", ".join(field.name for field in rules.linked_fields) or "nothing yet"
        lines.append(f"Linked pages: each row's {followed.name}, for {names}")
    return lines


def route_changes(before: Route, after: Route) -> list[Change]:
    if before == after:
        return []
    return [Change("(route)", _sentence(before), _sentence(after))]


def _sentence(route: Route) -> str:
    parts = [", ".join(route.urls) or "No addresses", *link_sentences(route)]
    if route.items or route.may_be_paged:
        parts.append(f"At most {route.limit} pages")
    if route.render:
        parts.append("Rendered")
    return ". ".join(parts)
