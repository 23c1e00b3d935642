"""Fetch pages, and follow a list page's links to its items and to its next page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from workbench.fetching.addresses import Reach
from workbench.fetching.assets import with_assets
from workbench.fetching.client import Client
from workbench.fetching.renderer import render
from workbench.fetching.sheets import SavedSheet, Sheets
from workbench.runtime.documents.feeds import readable_feed
from workbench.runtime.documents.loading import check_html
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import page_scope

_LIST_PAGES = 100


@dataclass(frozen=True)
class Fetched:
    url: str  # as asked for, before redirects
    page: Page
    etag: str | None = None
    modified: str | None = None


def links_on(page: Page, read: Read) -> list[str]:
    hits = read.run(page_scope(page.parse()), link=True)
    links = [hit.text.partition("#")[0] for hit in hits if hit.text.startswith(("http://", "https://"))]
    return list(dict.fromkeys(links))


def _conditions(last: Fetched | None) -> dict[str, str]:
    headers = {}
    if last and last.etag:
        headers["If-None-Match"] = last.etag
    if last and last.modified:
        headers["If-Modified-Since"] = last.modified
    return headers


@dataclass
class Crawler:
    client: Client
    rendered: bool = False
    assets: bool = False
    previous: Callable[[str], Fetched | None] = lambda url: None  # the last fetch of a URL, for a conditional request
    saved_sheet: SavedSheet = lambda address: None
    _known: dict[str, Resource | None] = field(default_factory=dict)

    @cached_property
    def _sheets(self) -> Sheets:
        return Sheets(self.client, self.saved_sheet)

    def fetch(self, url: str, reach: Reach | None = None) -> Fetched:
        """Without `reach`, the URL is one that the user gave."""
        url = self.client.take_login(url)
        reach = reach or self.client.reach(url)
        fetched = self._bare(url, reach)
        page = self._sheets.applied_to(fetched.page, reach)
        if self.assets:
            page = with_assets(page, self.client, reach, self._known)
        return replace(fetched, page=page)

    def _bare(self, url: str, reach: Reach) -> Fetched:
        moment = datetime.now(UTC)
        if self.rendered:
            final, html = render(url, self.client, reach)
            fetched = Fetched(url, Page(Page(html).content, final, moment, url))
        else:
            last = self.previous(url)
            response = self.client.get(url, reach, _conditions(last))
            if last and response.status == 304:
                return last
            headers = response.headers
            page = readable_feed(Page(response.content, response.url, moment, url, headers.get("content-type")))
            fetched = Fetched(url, page, headers.get("etag"), headers.get("last-modified"))
        check_html(fetched.page, url)
        return fetched

    def collect(
        self, urls: Sequence[str], items: Read | None = None, next_page: Read | None = None, limit: int = 10_000
    ) -> Iterator[Fetched | WorkbenchError]:
        """At most `limit` pages. One that fails is yielded as its error, and does not stop the rest."""
        seen: set[str] = set()
        for given in urls:
            try:
                start = self.client.take_login(given)
                reach = self.client.reach(start)
                for listed in self._list_pages(start, reach, next_page):
                    links = links_on(listed.page, items) if items else [listed.url]
                    if not links and listed.url == start:
                        raise WorkbenchError(
                            f"{start} no longer has the links that were picked. Pick an item's link again."
                        )
                    for link in links:
                        if link in seen:
                            continue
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
            fetched = self.fetch(visited[-1], reach)
            yield fetched
            if next_page is None:
                return
            following = links_on(fetched.page, next_page)[:1]
            if not following or following[0] in visited:
                return
            visited += following
