"""Follow a list page's links to its items and to its next page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.fetching.addresses import Reach
from workbench.fetching.fetcher import Fetched, Fetcher
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import page_scope

_LIST_PAGES = 100


def links_on(page: Page, read: Read) -> list[str]:
    hits = read.run(page_scope(page.parse()), link=True)
    links = [hit.text.partition("#")[0] for hit in hits if hit.text.startswith(("http://", "https://"))]
    return list(dict.fromkeys(links))


@dataclass
class Crawler:
    fetcher: Fetcher

    def collect(
        self, urls: Sequence[str], items: Read | None = None, next_page: Read | None = None, limit: int = 10_000
    ) -> Iterator[Fetched | WorkbenchError]:
        """At most `limit` pages. One that fails is yielded as its error, and does not stop the rest."""
        seen: set[str] = set()
        for given in urls:
            try:
                start = self.fetcher.client.take_login(given)
                reach = self.fetcher.client.reach(start)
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
            return self.fetcher.fetch(url, reach)
        except Cancelled:
            raise
        except WorkbenchError as error:
            return error

    def _list_pages(self, url: str, reach: Reach, next_page: Read | None) -> Iterator[Fetched]:
        visited = [url]
        while len(visited) <= _LIST_PAGES:
            fetched = self.fetcher.fetch(visited[-1], reach)
            yield fetched
            if next_page is None:
                return
            following = links_on(fetched.page, next_page)[:1]
            if not following or following[0] in visited:
                return
            visited += following
