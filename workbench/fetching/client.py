"""A polite HTTP client: robots.txt, a delay for each host, time and size limits, retries and conditional requests."""

from __future__ import annotations

import time
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from threading import Event
from typing import TYPE_CHECKING
from urllib.parse import unquote_to_bytes, urlsplit

from workbench.fetching.addresses import FetchError, Reach, host_of, is_public
from workbench.logins import login_of, without_login
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.limits import MAX_BYTES
from workbench.runtime.errors import Cancelled

if TYPE_CHECKING:  # slow to import, and many commands fetch nothing
    import httpx2
    from protego import Protego

AGENT = "CorrectionWorkbench"
_REDIRECTS = 8
_TRIES = 3
_ROBOTS_BYTES = 512 * 1024
_PASSING = (429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Manners:
    delay: float = 1.0  # between pages of one host, in seconds; robots.txt may ask for more
    silence: float = 15.0  # the longest wait for the next bytes
    deadline: float = 60.0  # for one whole response
    longest_wait: float = 120.0  # a longer Retry-After ends the fetch
    public: Callable[[str], bool] = is_public


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: Mapping[str, str]
    content: bytes


class Client:
    def __init__(self, cancel: Event | None = None, manners: Manners | None = None) -> None:
        self.cancel = cancel or Event()
        self.manners = manners or Manners()
        self._logins: dict[str, str] = {}  # by origin
        self._sessions: dict[str, httpx2.Client] = {}
        self._robots: dict[str, Protego] = {}
        self._last: dict[str, float] = {}

    def close(self) -> None:
        for session in self._sessions.values():
            session.close()

    def take_login(self, url: str) -> str:
        """The URL without its login, which from now on goes with every request to that origin and to no other."""
        host_of(url)
        if login := login_of(url):
            self._logins[_origin(url)] = login
        return without_login(url)

    def login_for(self, url: str) -> str:
        return self._logins.get(_origin(url), "")

    def reach(self, url: str) -> Reach:
        return Reach.of(url, self.manners.public)

    def get(
        self, url: str, reach: Reach, headers: Mapping[str, str] = {}, asset: bool = False, limit: int = MAX_BYTES
    ) -> Response:
        """A 200 or 304 response. An asset is a page's style or image: it gets no delay and no second try."""

        def step(url: str) -> Response:
            self.admit(url, reach, wait=not asset)
            return self._retrying(url, reach, headers, 1 if asset else _TRIES, limit)

        response = self._following(url, step)
        if response.status not in (200, 304):
            raise FetchError(f"{url} answered with status {response.status}.")
        return response

    def admit(self, url: str, reach: Reach, wait: bool = True) -> None:
        """Refuse what robots.txt forbids, and wait for the host's turn."""
        host = host_of(url)
        robots = self._robots_for(url, reach)
        if not robots.can_fetch(url, AGENT):
            raise FetchError(
                f"{url} is closed to robots by the site's robots.txt. Save the page from a browser instead."
            )
        if wait:
            delay = max(self.manners.delay, robots.crawl_delay(AGENT) or 0)
            self._wait(self._last.get(host, -delay) + delay - time.monotonic())
            self._last[host] = time.monotonic()

    def _wait(self, seconds: float) -> None:
        if self.cancel.wait(max(seconds, 0)):
            raise Cancelled

    def _robots_for(self, url: str, reach: Reach) -> Protego:
        """A missing file allows everything, and one that cannot be had allows nothing (RFC 9309)."""
        from protego import Protego

        origin = _origin(url)
        if origin not in self._robots:
            response = self._following(
                f"{origin}/robots.txt", lambda u: self._retrying(u, reach, {}, _TRIES, _ROBOTS_BYTES)
            )
            if response.status in _PASSING:
                raise FetchError(f"{url} was not fetched: its robots.txt answered with status {response.status}.")
            text = ""
            if response.status == 200:
                text = response.content.decode("utf-8-sig", "replace")
            self._robots[origin] = Protego.parse(text)
        return self._robots[origin]

    def _following(self, url: str, step: Callable[[str], Response]) -> Response:
        for _ in range(_REDIRECTS):
            url = self.take_login(url)
            response = step(url)
            if response.status not in (301, 302, 303, 307, 308) or "location" not in response.headers:
                return response
            url = joined_url(url, response.headers["location"])
        raise FetchError(f"{without_login(url)} redirects more than {_REDIRECTS} times.")

    def _retrying(self, url: str, reach: Reach, headers: Mapping[str, str], tries: int, limit: int) -> Response:
        import httpx2

        for number in range(1, tries + 1):
            self._wait(0)
            pause = self.manners.delay * 2 ** (number - 1)
            try:
                response = self._once(url, reach, headers, limit)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                if number == tries or not isinstance(error, httpx2.TransportError):
                    cause = "it did not answer in time" if isinstance(error, httpx2.TimeoutException) else error
                    raise FetchError(f"{url} could not be fetched: {cause}.") from None
            else:
                pause = max(pause, _retry_after(response))
                if response.status not in _PASSING or number == tries or pause > self.manners.longest_wait:
                    break
            self._wait(pause)
        return response

    def _once(self, url: str, reach: Reach, headers: Mapping[str, str], limit: int) -> Response:
        from urllib.request import getproxies, proxy_bypass

        import httpx2

        host = host_of(url)
        target = httpx2.URL(url)
        addresses = reach.addresses(host)
        proxy = None
        if host != reach.private_host and not proxy_bypass(host):
            proxy = getproxies().get(target.scheme)
        # One session a host: connections are made to addresses, which hosts may share, and cookies stay apart.
        key = f"{target.scheme}://{host}"
        if key not in self._sessions:
            self._sessions[key] = httpx2.Client(timeout=self.manners.silence, trust_env=False, proxy=proxy)
        sent = {"Host": target.netloc.decode(), "User-Agent": AGENT, **headers}
        if login := self.login_for(url):
            name, _, password = login.partition(":")
            sent["Authorization"] = "Basic " + b64encode(unquote_to_bytes(f"{name}:{password}")).decode()
        for address in addresses:
            pinned = target if proxy else target.copy_with(host=address)
            try:
                with self._sessions[key].stream(
                    "GET", pinned, headers=sent, extensions={"sni_hostname": target.raw_host.decode()}
                ) as reply:
                    return Response(url, reply.status_code, reply.headers, self._body(reply, url, limit))
            except httpx2.ConnectError:
                if address == addresses[-1]:
                    raise
        raise FetchError(f"{url} has no address.")

    def _body(self, reply: httpx2.Response, url: str, limit: int) -> bytes:
        content = bytearray()
        deadline = time.monotonic() + self.manners.deadline
        for chunk in reply.iter_bytes():
            self._wait(0)
            content += chunk
            if len(content) > limit:
                raise FetchError(f"{url} is over the limit of {limit / 2**20:g} MB.")
            if time.monotonic() > deadline:
                raise FetchError(f"{url} took more than {self.manners.deadline:g} seconds.")
        return bytes(content)


def _origin(url: str) -> str:
    parts = urlsplit(without_login(url))
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _retry_after(response: Response) -> float:
    value = response.headers.get("retry-after", "").strip()
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return 0.0
