"""Fetch a page's images, fonts and imported styles, so that it looks right offline."""

from __future__ import annotations

import re
from dataclasses import replace

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.client import Client
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.page import Page, Resource

_MOST_FILES = 80
_MOST_BYTES = 25 * 1024 * 1024
_LARGEST = 5 * 1024 * 1024
_IN_CSS = re.compile(r"""url\(\s*["']?([^"')\s]+)|@import\s+["']([^"']+)""")


def fetch_asset(client: Client, url: str, reach: Reach) -> Resource | None:
    try:
        response = client.get(url, reach, asset=True, limit=_LARGEST)
    except FetchError:
        return None
    return Resource(response.headers.get("content-type", "").partition(";")[0].strip().lower(), response.content)


def with_assets(page: Page, client: Client, reach: Reach, known: dict[str, Resource | None]) -> Page:
    """Add to the page's own sheets. `known` remembers what was fetched for the site's other pages.

    A page is kept without what cannot be had.
    """
    resources = dict(page.resources)
    wanted = _addresses(page.parse())
    for url, sheet in resources.items():
        wanted += _links_in(url, sheet)
    for url in wanted:  # imported sheets add to the list
        url = url.partition("#")[0]
        full = len(resources) >= _MOST_FILES or sum(len(r.content) for r in resources.values()) > _MOST_BYTES
        if url in resources or not url.startswith("http") or full:
            continue
        if url not in known and len(known) < 20 * _MOST_FILES:
            known[url] = fetch_asset(client, url, reach)
        if resource := known.get(url):
            resources[url] = resource
            wanted += _links_in(url, resource)
    return replace(page, resources=resources)


def _links_in(url: str, resource: Resource) -> list[str]:
    if resource.media_type != "text/css":
        return []
    return [joined_url(url, link) for link in _references(resource.content.decode("latin-1"))[:_MOST_FILES]]


def _addresses(document: Document) -> list[str]:
    links = []
    for image in map(document.attributes, document.select("img")):
        links.append(image.get("data-src") or image.get("src", ""))
    for node in document.select("style"):
        links += _references(document.source(node))
    for node in document.select("[style]"):
        links += _references(document.attributes(node)["style"])
    return [joined_url(document.base_url, link) for link in links if link]


def _references(css: str) -> list[str]:
    links = map("".join, _IN_CSS.findall(css))
    return [link for link in links if not link.startswith("data:")]
