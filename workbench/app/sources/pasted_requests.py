"""What the user gives, as a route takes it: a cURL command is an address and a request, and a range is many."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from workbench.app.sources.curl import command_of, request_of
from workbench.app.sources.curl_words import commands_in, is_command
from workbench.app.sources.request_secrets import is_credential, list_asked_for, with_secrets_apart
from workbench.fetching.addresses import host_of
from workbench.runtime.documents.addresses import as_web
from workbench.runtime.routes.dated import each_day
from workbench.runtime.rules.requests import Request, site_and_port, tag_of
from workbench.runtime.rules.route import Route


def with_requests(inputs: Sequence[str], route: Route) -> tuple[list[str], Route]:
    """Return the inputs as files and addresses alone, and the route with their requests.

    A command for an address and a body that the route has already takes that request's place, as when a cookie is new.
    """
    plain: list[str] = []
    requests = {request.url: request for request in route.requests}
    for given in inputs:
        for one in commands_in(given) if is_command(given) else [given]:
            if not is_command(one):
                plain += each_day(as_web(one)) if "://" in one else [one]
                continue
            for text in each_day(one):
                request = with_secrets_apart(request_of(text))
                request = _at_free_address(request, requests, [*route.urls, *plain])
                plain.append(request.url)
                if request != Request(url=request.url):
                    requests[request.url] = request
    return plain, route.sending(requests.values())


def _at_free_address(request: Request, requests: dict[str, Request], urls: Sequence[str]) -> Request:
    """Two requests to one address may ask for two lists, and then the second gets a mark after its address."""
    bare = request.url.removesuffix(tag_of(request.url))
    for number in count(2):
        there = requests.get(request.url, Request(url=request.url))
        is_free = request.url not in urls and request.url not in requests
        if is_free or _ask_alike(there, request):
            break
        request = request.model_copy(update={"url": f"{bare}#request-{number}"})
    return request


def _ask_alike(earlier: Request, later: Request) -> bool:
    """An address that was given alone takes the headers that it turns out to need."""
    if earlier == Request(url=earlier.url):
        return later.body is None
    return list_asked_for(earlier.with_secrets(later.secrets | earlier.secrets)) == list_asked_for(later)


def renewed(route: Route, commands: Sequence[str]) -> Route:
    """Return the route with the commands' secrets in its requests to their sites. Any other command joins the route."""
    for command in (one for text in commands for one in commands_in(text)):
        urls, joined = with_requests([command], route)
        site = site_and_port(urls[0])
        at_site = [request for request in route.requests if site_and_port(request.url) == site]
        if any(request.secret_names for request in at_site):
            pasted = next((request.secrets for request in joined.requests if request.url == urls[0]), {})
            secrets = {name: text for name, text in pasted.items() if is_credential(name) or len(at_site) == 1}
            route = route.sending(one.with_secrets(secrets) if one in at_site else one for one in route.requests)
        else:
            route = joined.starting_at([*route.urls, *urls])
    return route


def as_given(route: Route) -> list[str]:
    """Return each of a route's addresses, as its command if it has a request. Those give the same route again."""
    requests = {request.url: request for request in route.requests}
    return [command_of(requests[url]) if url in requests else url for url in route.urls]


def starting_at_given(route: Route, inputs: Sequence[str]) -> Route:
    """Return the route with just these addresses and commands."""
    urls, changed = with_requests(inputs, route.starting_at(()).sending(()))
    for url in urls:
        host_of(url)  # refuses what is no web address
    return changed.starting_at(urls)
