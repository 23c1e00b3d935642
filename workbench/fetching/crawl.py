"""Fetch pages, and follow a list page's links to its items and to its next page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from workbench.fetching.addresses import Reach
from workbench.fetching.assets import with_assets
from workbench.fetching.client import Client
from workbench.fetching.renderer import render
from workbench.runtime.documents.feeds import readable_feed
from workbench.runtime.documents.loading import check_html
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.reading import run_read
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import Scope

_LIST_PAGES = 100


@dataclass(frozen=True)
class Fetched:
    url: str  # as asked for, before redirects
    page: Page
    etag: str | None = None
    modified: str | None = None


def links_on(page: Page, read: Read) -> list[str]:
    hits = run_read(read, Scope(page.parse()), link=True)
    return list(
        dict.fromkeys(hit.text.partition("#")[0] for hit in hits if hit.text.startswith(("http://", "https://")))
    )


@dataclass
class Crawler:
    client: Client
    rendered: bool = False
    assets: bool = False
    previous: Callable[[str], Fetched | None] = lambda url: None  # the last fetch of a URL, for a conditional request
    _known: dict[str, Resource | None] = field(default_factory=dict)

    def fetch(self, url: str, reach: Reach | None = None) -> Fetched:
        """Without `reach`, the URL is one that the user gave."""
        reach, moment = reach or self.client.reach(url), datetime.now(UTC)
        etag = modified = None
        if self.rendered:
            final, html = render(url, self.client, reach)
            page = Page(Page(html).content, final, moment, url)
        else:
            last = self.previous(url)
            conditions = {"If-None-Match": last.etag, "If-Modified-Since": last.modified} if last else {}
            response = self.client.get(url, reach, {name: value for name, value in conditions.items() if value})
            if last and response.status == 304:
                return last
            page = readable_feed(
                Page(response.content, response.url, moment, url, response.headers.get("content-type"))
            )
            etag, modified = response.headers.get("etag"), response.headers.get("last-modified")
        check_html(page, url)
        return Fetched(url, with_assets(page, self.client, reach, self._known) if self.assets else page, etag, modified)

    def collect(
        self, urls: Sequence[str], items: Read | None = None, next_page: Read | None = None, limit: int = 10_000
    ) -> Iterator[Fetched | WorkbenchError]:
        """At most `limit` pages. One that fails is yielded as its error, and does not stop the rest."""
        seen: set[str] = set()
        for start in urls:
            try:
                reach = self.client.reach(start)
                for listed in self._list_pages(start, reach, next_page):
                    links = links_on(listed.page, items) if items else [listed.url]
                    if not links and listed.url == start:
                        raise WorkbenchError(
                            f"{start} no longer has the links that were picked. Pick an item's link again."
                        )
                    for link in (link for link in links if link not in seen):
                        if len(seen) >= limit:
                            return
                        seen.add(link)
                        yield self._attempt(link, reach) if items else listed
            except Cancelled:
                raise
            except WorkbenchError as error:
                yield error

    def _attempt(self, url: str, reach: Reach) -> Fetched | WorkbenchError:
        try:
            return self.fetch(url, reach)
        except Cancelled:
            raise
        except WorkbenchError as error:
            return error

    def _list_pages(self, url: str, reach: Reach, next_page: Read | None) -> Iterator[Fetched]:
        visited = [url]
        while len(visited) <= _LIST_PAGES:
            yield (fetched := self.fetch(visited[-1], reach))
            following = links_on(fetched.page, next_page)[:1] if next_page else []
            if not following or following[0] in visited:
                return
            visited += following
