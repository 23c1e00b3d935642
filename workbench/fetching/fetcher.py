"""Fetch one page, plainly or rendered, with the style sheets and images that it needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.fetching.addresses import Reach
from workbench.fetching.assets import with_assets
from workbench.fetching.client import Client, Validators
from workbench.fetching.sheets import SavedSheet, Sheets
from workbench.runtime.documents.data_files import has_horizon, is_data_file
from workbench.runtime.documents.loading import readable
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.routes.json_paging import with_paging_headers
from workbench.runtime.rules.browser_steps import BrowserStep

if TYPE_CHECKING:  # few commands render
    from workbench.fetching.renderer import Renderer


@dataclass(frozen=True)
class Fetched:
    url: str  # as asked for, before redirects
    page: Page
    etag: str | None = None
    modified: str | None = None
    cut_short: str = ""  # a sentence, if the page's list could not be loaded to its end


@dataclass
class Fetcher:
    client: Client
    rendered: bool = False
    assets: bool = False
    previous: Callable[[str], Fetched | None] = lambda url: None  # the last fetch of a URL, for a conditional request
    saved_sheet: SavedSheet = lambda address: None
    steps: Sequence[BrowserStep] = ()  # taken at each start address
    session: Path | None = None  # the source's sign-in
    _known: dict[str, Resource | None] = field(default_factory=dict)

    @cached_property
    def _sheets(self) -> Sheets:
        return Sheets(self.client, self.saved_sheet)

    @cached_property
    def _renderer(self) -> Renderer:
        from workbench.fetching.renderer import Renderer

        return Renderer(self.client, self.session)

    def close(self) -> None:
        """End the renderer's process."""
        if "_renderer" in vars(self):
            self._renderer.close()

    def fetch(self, url: str, reach: Reach | None = None, *, start: bool = False, linked: bool = False) -> Fetched:
        """Without `reach`, the URL is one that the user gave. A `linked` page is one record, with no list to load."""
        url = self.client.take_login(url)
        reach = reach or self.client.reach(url)
        if self.rendered or self.steps or self.session:
            with self.client.manners.waiting():
                rendered = self._renderer.render(url, reach, self.steps if start else (), loads_more=not linked)
            fetched = Fetched(url, readable(rendered.page, url), cut_short=rendered.cut_short)
        else:
            fetched = self._plain(url, reach)
        if is_data_file(fetched.page):
            return fetched
        page = self._sheets.applied_to(fetched.page, reach)
        if self.assets:
            page = with_assets(page, self.client, reach, self._known)
        return replace(fetched, page=page)

    def _plain(self, url: str, reach: Reach) -> Fetched:
        moment = datetime.now(UTC)
        last = self.previous(url)
        validators = None
        if last:
            validators = Validators(last.page.url, last.etag, last.modified)
        response = self.client.get(url, reach, validators=validators)
        if last and response.status == 304:
            paged = with_paging_headers(last.page, response.headers)
            return last if paged is last.page else Fetched(url, paged)
        headers = response.headers
        page = readable(Page(response.content, response.url, moment, url, headers.get("content-type")), url)
        paged = with_paging_headers(page, headers)
        # A list may grow by a page, or a calendar by a repeat, while this stays the same. So it is asked for in full.
        if paged is not page or has_horizon(page):
            return Fetched(url, paged)
        return Fetched(url, page, headers.get("etag"), headers.get("last-modified"))
