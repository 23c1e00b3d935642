"""Fetch a page's styles and images, so that it looks right offline."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.client import Client
from workbench.runtime.documents.document import Tree, joined_url
from workbench.runtime.documents.page import Page, Resource

_MOST_FILES = 80
_MOST_BYTES = 25 * 1024 * 1024
_LARGEST = 5 * 1024 * 1024
_IN_CSS = re.compile(r"""url\(\s*["']?([^"')\s]+)|@import\s+["']([^"']+)""")


def with_assets(page: Page, client: Client, reach: Reach, known: dict[str, Resource | None]) -> Page:
    """`known` remembers what was fetched for the site's other pages. A page is kept without what cannot be had."""
    wanted = _addresses(page.parse())
    resources: dict[str, Resource] = {}
    for url in wanted:  # style sheets add to the list
        url = url.partition("#")[0]
        full = len(resources) >= _MOST_FILES or sum(len(r.content) for r in resources.values()) > _MOST_BYTES
        if url in resources or not url.startswith("http") or full:
            continue
        if url not in known and len(known) < 20 * _MOST_FILES:
            known[url] = None
            with suppress(FetchError):
                response = client.get(url, reach, asset=True, limit=_LARGEST)
                known[url] = Resource(
                    response.headers.get("content-type", "").partition(";")[0].strip(), response.content
                )
        if resource := known.get(url):
            resources[url] = resource
            if resource.media_type == "text/css":
                for link in _references(resource.content.decode("latin-1"))[:_MOST_FILES]:
                    wanted.append(joined_url(url, link))
    return replace(page, resources=resources)


def _addresses(tree: Tree) -> list[str]:
    links = [tree.attributes(node).get("href", "") for node in tree.select('link[rel~="stylesheet"]')]
    for image in map(tree.attributes, tree.select("img")):
        links.append(image.get("data-src") or image.get("src", ""))
    for node in tree.select("style"):
        links += _references(tree.source(node))
    for node in tree.select("[style]"):
        links += _references(tree.attributes(node)["style"])
    return [joined_url(tree.base_url, link) for link in links if link]


def _references(css: str) -> list[str]:
    links = map("".join, _IN_CSS.findall(css))
    return [link for link in links if not link.startswith("data:")]
