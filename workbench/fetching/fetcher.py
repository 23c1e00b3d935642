"""Fetch one page, plainly or rendered, with the style sheets and images that it needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.assets import with_assets
from workbench.fetching.client import Client, Validators
from workbench.fetching.messages import Response
from workbench.fetching.sending import Sending
from workbench.fetching.sheets import SavedSheet, Sheets
from workbench.runtime.documents.data_files import has_horizon, is_data_file
from workbench.runtime.documents.loading import readable
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.routes.dated import has_business_day, with_days
from workbench.runtime.routes.json_paging import with_paging_headers
from workbench.runtime.rules.browser_steps import BrowserStep
from workbench.runtime.rules.requests import Request, request_for

if TYPE_CHECKING:  # few commands render
    from workbench.fetching.renderer import Renderer

_MOST_HOLIDAYS = 7  # business days in a row
_NO_FILE = (403, 404, 410)  # a file store answers 403 for what it does not have
_NOT_ALLOWED = (401, 403, 419, 440)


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
    requests: Sequence[Request] = ()  # the route's, with their secrets
    today: date = field(default_factory=date.today)  # for the days in addresses
    _holidays: int = 0  # how many business days back the present list was found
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
        request = request_for(self.requests, url, linked)
        if self.rendered or self.steps or self.session:
            fetched = self._in_the_browser(url, reach, request, start, linked)
        elif start:
            fetched = self._of_the_last_open_day(url, reach, request)
        else:
            fetched = self._plain(url, reach, request)
        if is_data_file(fetched.page):
            return fetched
        page = self._sheets.applied_to(fetched.page, reach)
        if self.assets:
            page = with_assets(page, self.client, reach, self._known)
        return replace(fetched, page=page)

    def _with_days(self, text: str) -> str:
        return with_days(text, self.today, self._holidays)

    def _in_the_browser(self, url: str, reach: Reach, request: Request | None, start: bool, linked: bool) -> Fetched:
        if request:
            raise FetchError(
                f"{url} has headers or a body of its own, which a browser does not send. "
                "Turn rendering off, or give the address alone and sign in."
            )
        steps = self.steps if start else ()
        with self.client.manners.waiting():
            rendered = self._renderer.render(self._with_days(url), reach, steps, loads_more=not linked)
        page = readable(replace(rendered.page, name=url), url)
        return Fetched(url, page, cut_short=rendered.cut_short)

    def _of_the_last_open_day(self, url: str, reach: Reach, request: Request | None) -> Fetched:
        """Each market has its own holidays, so a business day that has no file gives way to the one before it."""
        is_dated = has_business_day(url + ((request and request.body) or ""))
        errors = []
        for holidays in range(1 + _MOST_HOLIDAYS * is_dated):
            self._holidays = holidays
            try:
                return self._plain(url, reach, request)
            except FetchError as error:
                errors.append(error)
                if error.status not in _NO_FILE:
                    break
        raise errors[-1 if errors[-1].status not in _NO_FILE else 0]

    def _get(self, url: str, reach: Reach, request: Request | None, validators: Validators | None) -> Response:
        if request is None:
            return self.client.get(self._with_days(url), reach, validators=validators)
        address, sending = Sending.of(request, url, self._with_days)
        try:
            return self.client.get(address, reach, validators=validators, sending=sending)
        except FetchError as error:
            if request.secrets and error.status in _NOT_ALLOWED:
                advice = "Its cookies or keys may have expired: paste its “Copy as cURL” again."
                raise FetchError(f"{error} {advice}", error.status) from None
            raise

    def _plain(self, url: str, reach: Reach, request: Request | None) -> Fetched:
        moment = datetime.now(UTC)
        last = self.previous(url) if request is None or request.body is None else None
        validators = None
        if last:
            validators = Validators(last.page.url, last.etag, last.modified)
        response = self._get(url, reach, request, validators)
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
