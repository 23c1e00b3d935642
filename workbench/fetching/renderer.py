"""Capture pages after their scripts have run and the route's steps are taken. One browser serves a whole route."""

from __future__ import annotations

import hashlib
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.browser import Browser, BrowserEnded
from workbench.fetching.client import Client
from workbench.fetching.live_page import LivePage, PageFailed
from workbench.fetching.load_more import LeftTheList, Loader
from workbench.fetching.saved_markup import saved_markup
from workbench.fetching.sign_ins import (
    Session,
    SessionExpired,
    file_without_secrets,
    private_folder,
    without_query,
    without_secrets,
)
from workbench.fetching.stepping import StepFailed, Stepper
from workbench.logins import without_login
from workbench.runtime.address_keys import without_keys
from workbench.runtime.documents.limits import MAX_BYTES
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import Cancelled
from workbench.runtime.rules.browser_steps import BrowserStep, Scroll

_BROWSERS = threading.BoundedSemaphore(4)  # each takes some 300 MB, and many sources may be fetched side by side
_HANDOVER = 2.0  # seconds, from a load that gives way to a download until the download is announced
_HTML = ("text/html", "application/xhtml+xml")


@dataclass(frozen=True)
class Rendered:
    page: Page
    cut_short: str = ""


class StepsFailed(FetchError):
    def __init__(self, url: str, failure: StepFailed, screenshot: Path | None) -> None:
        message = f"At {url}, {failure}. Record the steps again."
        if screenshot:
            message += f" Screenshot: {screenshot}"
        super().__init__(message)
        self.failure = failure


def screenshot_file(url: str) -> Path:
    """Where the picture of an address's failed step is, until its steps next succeed."""
    name = hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16]
    return private_folder("failed-steps") / f"{name}.png"


class Renderer:
    def __init__(self, client: Client, session_file: Path | None = None, browser: Browser | None = None) -> None:
        """It starts a browser when it first needs one, unless it is lent one."""
        self.on_step: Callable[[int], None] = lambda number: None
        self._client = client
        self._session_file = session_file
        self._session = Session()
        self._browser = browser
        self._page: LivePage | None = None
        self._refusal: tuple[str, FetchError] | None = None  # of the last address that the page was kept from
        self._release: weakref.finalize[..., Renderer] | None = None

    def close(self) -> None:
        if self._release:
            self._release()

    def render(self, url: str, reach: Reach, steps: Sequence[BrowserStep] = (), loads_more: bool = True) -> Rendered:
        """The page at its final URL, or the file that it led to."""
        self._client.admit(url, reach)
        try:
            page = self._page_for(url, reach, afresh=bool(steps))
            try:
                self._open(page, url)
                rendered = self._capture(page, url, reach, steps, loads_more)
            except PageFailed as error:
                self._page = None
                raise self._explained(error, page, url) from None
            if steps:
                screenshot_file(url).unlink(missing_ok=True)
            return self._with_session_kept(page, rendered)
        except BrowserEnded as error:
            self.close()
            raise FetchError(f"{url} could not be rendered: {error}.") from None
        finally:
            if self._browser:
                self._browser.may_open = lambda address: False

    def _page_for(self, url: str, reach: Reach, afresh: bool) -> LivePage:
        """Steps were recorded on a first visit, so they start from one. Later pages keep what the steps agreed to."""
        if self._session_file:
            self._session = Session.read(self._session_file, url)
        if not (self._browser and self._browser.is_running):
            self._browser = self._started()
            self._page = None
        browser = self._browser
        browser.cancel = self._client.cancel
        browser.relay.reach = reach
        if afresh or self._page is None:
            self._page = LivePage(browser)
            self._page.ask("start_afresh", **self._session.model_dump(include={"cookies", "storage"}))
        self._refusal = None
        browser.may_open = lambda address: self._may_open(address, reach)
        return self._page

    def _started(self) -> Browser:
        self.close()
        while not _BROWSERS.acquire(timeout=0.1):
            if self._client.cancel.is_set():
                raise Cancelled
        browsers: list[Browser] = []
        self._release = weakref.finalize(self, _release, browsers)
        browsers.append(Browser())
        return browsers[0]

    def _may_open(self, url: str, reach: Reach) -> bool:
        try:
            self._client.admit(without_login(url), reach, wait=False)
        except FetchError as error:
            self._refusal = (url, error)
            return False
        return True

    def _open(self, page: LivePage, url: str) -> None:
        page.open(url, self._client.login_for(url))
        self._check_refusal()
        if self._session.is_for(url) and page.has_arrived:
            self._check_session(page, url)

    def _check_refusal(self) -> None:
        if self._refusal:
            url, error = self._refusal
            shown = str(error).replace(without_keys(url), without_query(url))  # a sign-in's query has its codes
            raise PageFailed(shown.rstrip("."))

    def _check_session(self, page: LivePage, url: str) -> None:
        if sign := self._session.expiry_sign(Session.of(page)):
            raise SessionExpired(url, sign)
        if _was_refused_data(page):
            raise SessionExpired(url, "the site answered with status 401")
        if self._is_sign_in_page(page.url, url):
            raise SessionExpired(url, "the site leads to its sign-in page")

    def _is_sign_in_page(self, reached: str, wanted: str) -> bool:
        return without_query(reached) in set(self._session.sign_in_pages) - {without_query(wanted)}

    def _capture(
        self, page: LivePage, url: str, reach: Reach, steps: Sequence[BrowserStep], loads_more: bool
    ) -> Rendered:
        moment = datetime.now(UTC)
        if not page.has_arrived:
            page.await_download(_HANDOVER)
            return Rendered(_file(page, url, moment))
        if page.frames and page.frames[0].media_type not in _HTML:  # JSON, text or XML, which Chromium dresses up
            page.ask("download")
            page.await_download(self._client.manners.silence)
            return Rendered(_file(page, url, moment))
        loader = Loader(page, lambda: self._client.admit(url, reach))
        Stepper(loader, self.on_step, self._check_refusal).take(steps)
        if steps and page.state.download:
            return Rendered(replace(_file(page, url, moment), url=without_login(page.url)))
        captured = _markup(page, url, moment)
        if loads_more and not any(isinstance(step, Scroll) and step.times is not None for step in steps):
            captured = self._loaded(loader, captured, url, moment)
        return Rendered(captured, loader.cut_short and f"{url} is not whole: {loader.cut_short}.")

    def _loaded(self, loader: Loader, first: Page, url: str, moment: datetime) -> Page:
        try:
            loader.load_all()
        except LeftTheList as left:
            if left.button:  # a link to other rows is a next page, and the route's to follow
                loader.cut_short = f"“{left.button}” shows other rows in place of the first ones"
            return first
        except PageFailed as error:
            loader.cut_short = f"when asked for more rows, {error}"
            return first
        if self._refusal:
            loader.cut_short = f"its other rows are at {without_query(self._refusal[0])}, which may not be fetched"
        return _markup(loader.page, url, moment)

    def _explained(self, error: PageFailed, page: LivePage, url: str) -> FetchError:
        if self._session.is_for(url):
            if page.state.error in (401, 403):
                return SessionExpired(url, f"the site answered with status {page.state.error}")
            if _was_refused_data(page):
                return SessionExpired(url, "the site answered with status 401")
            if self._refusal and self._is_sign_in_page(self._refusal[0], url):
                return SessionExpired(url, "the site leads to its sign-in page")
            if isinstance(error, StepFailed) and (sign := self._session.expiry_sign(Session.of(page))):
                return SessionExpired(url, sign)
        if isinstance(error, StepFailed):
            return StepsFailed(url, error, _screenshot(page, url))
        return FetchError(f"{url} could not be rendered: {error}.", max(page.state.error, 0) or None)

    def _with_session_kept(self, page: LivePage, rendered: Rendered) -> Rendered:
        if not self._session_file:
            return rendered
        now = Session.of(page)
        renewed = self._session.renewed_by(now)
        if renewed != self._session and self._session_file.exists():
            renewed.write(self._session_file)
        secrets = self._session.secrets() | now.secrets()
        captured = replace(rendered.page, url=without_secrets(rendered.page.url or "", secrets))
        if captured.content_type is None:  # markup, and not a file
            captured = replace(captured, html=Page(without_secrets(captured.text(), secrets)).content)
        elif captured.content_type.startswith("text/") or "json" in captured.content_type:
            captured = replace(captured, html=file_without_secrets(captured.content, secrets))
        return replace(rendered, page=captured)


def _release(browsers: list[Browser]) -> None:
    for browser in browsers:
        browser.close()
    _BROWSERS.release()


def _was_refused_data(page: LivePage) -> bool:
    return any(frame.is_unauthorised for frame in page.frames[:1])


def _markup(page: LivePage, url: str, moment: datetime) -> Page:
    content = Page(saved_markup(page), name=url).content
    return Page(content, without_login(page.url), moment, url)


def _file(page: LivePage, url: str, moment: datetime) -> Page:
    if page.state.download and page.state.download.state == "running":  # it began after the page had come to rest
        page.settle()
    download = page.state.download
    if download and download.state == "too large":
        raise PageFailed(f"its file is over the limit of {MAX_BYTES >> 20} MB")
    if download is None:
        raise PageFailed("it gave neither a page nor a file")
    if download.state != "done":
        raise PageFailed(f"its file could not be downloaded ({download.cause.lower()})")
    content = download.path.read_bytes()
    download.path.unlink()
    return Page(content, without_login(download.url), moment, url, download.media_type)


def _screenshot(page: LivePage, url: str) -> Path | None:
    """It may show what only the analyst's sign-in can see. A full disk must not hide the step's own failure."""
    file = screenshot_file(url)
    with suppress(OSError):
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.touch(0o600)
        file.write_bytes(Path(page.ask("screenshot")).read_bytes())
        return file
    return None
