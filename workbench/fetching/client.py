"""A polite HTTP client: robots.txt, a delay for each host, redirects, retries and conditional requests."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from threading import Event
from typing import TYPE_CHECKING
from urllib.parse import unquote_to_bytes

from workbench.fetching import robots
from workbench.fetching.addresses import FetchError, Reach, host_of, is_public, origin_of
from workbench.fetching.hosts import Hosts
from workbench.fetching.messages import PassingError, Response
from workbench.fetching.messages import Validators as Validators
from workbench.fetching.robots import AGENT as AGENT
from workbench.fetching.robots import Robots
from workbench.fetching.sending import PLAIN_GET, Sending
from workbench.logins import login_of, without_login
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.limits import MAX_BYTES
from workbench.runtime.errors import Cancelled

if TYPE_CHECKING:
    from http.cookiejar import CookieJar

    from workbench.fetching.transport import Transport

_REDIRECTS = 8
_TRIES = 3
_HEADERS = {"User-Agent": AGENT, "Accept": "*/*", "Accept-Encoding": "gzip, deflate, zstd"}


@dataclass(frozen=True)
class Manners:
    delay: float = 1.0  # between pages of one host, in seconds; robots.txt may ask for more
    silence: float = 15.0  # the longest wait for the next bytes
    deadline: float = 60.0  # for one whole response
    longest_wait: float = 120.0  # a host that asks for a longer one is left alone
    public: Callable[[str], bool] = is_public
    hosts: Hosts = field(default_factory=Hosts)
    waiting: Callable[[], AbstractContextManager[object]] = nullcontext  # is entered for each wait on the network


class Client:
    """Its cookies and logins are its own. What it owes to each host is shared by all that have the same manners."""

    def __init__(self, cancel: Event | None = None, manners: Manners | None = None) -> None:
        self.cancel = cancel or Event()
        self.manners = manners or Manners()
        self._logins: dict[str, str] = {}  # by origin

    @cached_property
    def _transport(self) -> Transport:
        from workbench.fetching.connections import Clock  # slow to import, and many commands fetch nothing
        from workbench.fetching.transport import Transport

        return Transport(Clock(self.cancel, self.manners.silence, self.manners.deadline))

    @property
    def cookies(self) -> CookieJar:
        return self._transport.cookies

    def close(self) -> None:
        if "_transport" in vars(self):
            self._transport.close()

    def take_login(self, url: str) -> str:
        """The URL without its login, which from now on goes with every request to that origin and to no other."""
        host_of(url)
        if login := login_of(url):
            self._logins[origin_of(url)] = login
        return without_login(url)

    def login_for(self, url: str) -> str:
        return self._logins.get(origin_of(url), "")

    def reach(self, url: str) -> Reach:
        with self.manners.waiting():
            return Reach.of(url, self.manners.public)

    def get(
        self,
        url: str,
        reach: Reach,
        headers: Mapping[str, str] = {},
        asset: bool = False,
        limit: int = MAX_BYTES,
        validators: Validators | None = None,
        sending: Sending = PLAIN_GET,
    ) -> Response:
        """A 200 response, or a 304 if `validators` still hold.

        An asset is a page's style or image: it gets no delay and no second try.
        """
        known = validators or Validators(None)

        def step(url: str) -> Response:
            nonlocal sending
            delay = self._permitted(url, reach)
            own = sending.at(url)
            sent = own.all_headers({**_HEADERS, **headers, **known.headers_for(url)})
            if asset:
                return self._once(url, reach, sent, limit, None)
            response = self._retrying(own.address(url), reach, sent, limit, delay, own.body)
            sending = sending.after_redirect(response.status)
            return own.as_kept(response, url)

        with self.manners.waiting():
            response = self._following(url, step)
        if response.status == 304 and (headers or known.headers_for(response.url)):
            return response
        if response.status != 200:
            raise FetchError(f"{without_login(url)} answered with status {response.status}.", response.status)
        if len(response.content) > limit:
            raise FetchError(f"{without_login(url)} is over the limit of {limit / 2**20:g} MB.")
        return response

    def allows(self, url: str, reach: Reach) -> bool:
        """Whether robots.txt allows the address. It is an error if that file cannot be had."""
        with self.manners.waiting():
            return self._robots_for(url, reach).allows(url)

    def admit(self, url: str, reach: Reach, wait: bool = True) -> None:
        """For a request that is made elsewhere: refuse what robots.txt forbids, and wait for the host's turn."""
        with self.manners.waiting():
            delay = self._permitted(url, reach)
            self._take_turn(url, delay if wait else None)

    def _permitted(self, url: str, reach: Reach) -> float:
        """The delay to keep at the address's host."""
        rules = self._robots_for(url, reach)
        if not rules.allows(url):
            raise FetchError(
                f"{url} is closed to robots by the site's robots.txt. Save the page from a browser instead."
            )
        return max(self.manners.delay, rules.delay)

    def _take_turn(self, url: str, delay: float | None) -> None:
        name = host_of(url)
        while seconds := self.manners.hosts.named(name).take_turn(delay):
            if seconds > max(self.manners.longest_wait, self.manners.delay):
                raise FetchError(f"{url} was not fetched: {name} wants no request for {seconds:,.0f} more seconds.")
            self._wait(seconds)
        self._wait(0)

    def _wait(self, seconds: float) -> None:
        if self.cancel.wait(seconds):
            raise Cancelled

    def _robots_for(self, url: str, reach: Reach) -> Robots:
        name = host_of(url)
        host = self.manners.hosts.named(name)
        key = (origin_of(url), self.login_for(url), name == reach.private_host)
        with host.reading_robots:
            if key not in host.robots or not host.robots[key].is_fresh:
                host.robots[key] = self._read_robots(origin_of(url), reach)
            return host.robots[key]

    def _read_robots(self, origin: str, reach: Reach) -> Robots:
        def step(url: str) -> Response:
            return self._retrying(url, reach, _HEADERS, robots.MOST_BYTES, None)

        try:
            return Robots.of(self._following(f"{origin}/robots.txt", step))
        except FetchError as error:
            return Robots(None, str(error))

    def _following(self, start: str, step: Callable[[str], Response]) -> Response:
        url = start
        for _ in range(1 + _REDIRECTS):
            url = self.take_login(url)
            response = step(url)
            if not response.redirects:
                return response
            url = joined_url(url, response.headers["location"])
        raise FetchError(f"{without_login(start)} redirects more than {_REDIRECTS} times.")

    def _retrying(
        self,
        url: str,
        reach: Reach,
        headers: Mapping[str, str],
        limit: int,
        delay: float | None,
        body: bytes | None = None,
    ) -> Response:
        for number in range(_TRIES - 1):
            try:
                response = self._once(url, reach, headers, limit, delay, body)
            except PassingError:
                pass
            else:
                if not response.may_pass or response.retry_after > self.manners.longest_wait:
                    return response
            self._wait(self.manners.delay * 2**number)
        return self._once(url, reach, headers, limit, delay, body)

    def _once(
        self,
        url: str,
        reach: Reach,
        headers: Mapping[str, str],
        limit: int,
        delay: float | None,
        body: bytes | None = None,
    ) -> Response:
        self._take_turn(url, delay)
        sent = dict(headers)
        if login := self.login_for(url):
            name, _, password = login.partition(":")
            sent["Authorization"] = "Basic " + b64encode(unquote_to_bytes(f"{name}:{password}")).decode()
        response = self.exchange(url, reach, sent, limit, body)
        if response.may_pass:
            self.manners.hosts.named(host_of(url)).rest(response.retry_after)
        return response

    def exchange(self, url: str, reach: Reach, headers: Mapping[str, str], limit: int, body: bytes | None) -> Response:
        """One request and its reply: a POST if it has a body. An exported spider leaves this to Scrapy."""
        return self._transport.send(url, reach, headers, limit, body)
