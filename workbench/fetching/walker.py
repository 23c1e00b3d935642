"""Fetch what a walk asks for, and the pages that rows link to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.fetcher import Fetched, Fetcher
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.routes.addresses import without_fragment
from workbench.runtime.routes.dated import today_in
from workbench.runtime.routes.walk import Ask, Role, Walk
from workbench.runtime.rules.route import Route


@dataclass
class Walker:
    fetcher: Fetcher
    remembers: bool = False  # a page is fetched once, however many walks ask for it
    _reaches: dict[str, Reach] = field(default_factory=dict)  # by page: that of the user's address which led to it
    _known: dict[str, Fetched | WorkbenchError] = field(default_factory=dict)

    def pages(self, walk: Walk) -> Iterator[Fetched]:
        """Those to be read. One that fails is noted in the walk, and does not stop the rest."""
        self._set_out(walk.route, walk.rules.formats.time_zone)
        asks = walk.starts()[::-1]
        waiting: dict[str, Fetched] = {}
        while asks:
            ask = asks.pop()
            fetched = self._answer(ask, walk.given_address(ask))
            if isinstance(fetched, Fetched):
                waiting[ask.url] = fetched
                if fetched.cut_short and (walk.rules.schema.lists_all or walk.route.items):
                    walk.stops.append(fetched.cut_short)
                onward = walk.arrived(ask, fetched.page)
            else:
                status = fetched.status if isinstance(fetched, FetchError) else None
                onward = walk.failed(ask, str(fetched), status)
            walk.note_start(ask)
            for url, page in onward.pages:
                yield replace(waiting.pop(url), page=page)
            asks += onward.asks[::-1]

    def first_page(self, route: Route, zone: str | None = None) -> Page:
        """Return the page at a route's first address, even if it only leads on."""
        self._set_out(route, zone)
        return self.fetcher.fetch(route.urls[0], start=True).page

    def _set_out(self, route: Route, zone: str | None) -> None:
        for url in route.urls:
            self.fetcher.client.take_login(url)
        self.fetcher.requests = route.requests or self.fetcher.requests
        self.fetcher.today = today_in(zone)

    def _answer(self, ask: Ask, given: str) -> Fetched | WorkbenchError:
        answer = self._known.get(ask.url)
        if answer is None:
            is_linked = ask.role in (Role.FILE, Role.ITEM)
            answer = self._attempt(ask.url, given, ask.role is Role.START, is_linked)
        if self.remembers:
            self._known[ask.url] = answer
        return answer

    def _attempt(self, url: str, after: str, is_start: bool, is_linked: bool) -> Fetched | WorkbenchError:
        try:
            reach = self._reaches.get(after) or self.fetcher.client.reach(after)
            self._reaches[url] = reach
            return self.fetcher.fetch(url, reach, start=is_start, linked=is_linked)
        except Cancelled:
            raise
        except WorkbenchError as error:
            return error

    def linked(self, link: str, listed_on: str, walk: Walk) -> Fetched | str:
        """A row's page, or why it cannot be had. It may reach no more than the page of the list that this fetched."""
        assert listed_on in self._reaches
        fetched = self._attempt(link, listed_on, is_start=False, is_linked=True)
        if isinstance(fetched, WorkbenchError):
            return str(fetched)
        if without_fragment(fetched.page.url or "") in walk.lists:
            return f"{link} leads back to the list."
        return fetched
