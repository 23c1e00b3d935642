"""One request at a time, with cookies, through the proxy if there is one."""

from __future__ import annotations

import ssl
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import cast

import httpcore2
import httpx2

from workbench.certificates import named_authorities
from workbench.fetching.addresses import FetchError, Reach, origin_of
from workbench.fetching.connections import Clock, Connector, TooSlow
from workbench.fetching.messages import PassingError, Response
from workbench.logins import without_login

if sys.version_info < (3, 14):  # without this module, httpx2 would silently pass zstd on as it came
    import backports.zstd  # noqa: F401

_BYTES = "latin-1"  # gives each byte of a header a character, so that a cookie or an ETag goes back as it came
_IDLE_SECONDS = 5.0


class Transport:
    def __init__(self, clock: Clock) -> None:
        policy = DefaultCookiePolicy(strict_domain=True, strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self.cookies = CookieJar(policy)
        self._clock = clock
        self._proxies: dict[tuple[str, Reach], str | None] = {}
        self._pools: dict[tuple[str, str | None, Reach], httpcore2.ConnectionPool] = {}

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def send(self, url: str, reach: Reach, headers: Mapping[str, str], limit: int, body: bytes | None) -> Response:
        """Reading stops once the content is over `limit`."""
        key = (origin_of(url), reach)
        if key not in self._proxies:
            self._proxies[key] = reach.proxy(url)
        proxy = self._proxies[key]
        failed = f"{url} could not be fetched"
        if proxy:
            failed += f" through the proxy {without_login(proxy)}"
        self._clock.start()
        try:
            response = self._exchange(url, reach, proxy, headers, limit, body)
        except TooSlow:
            raise FetchError(f"{url} took more than {self._clock.deadline:g} seconds.") from None
        except httpcore2.TimeoutException:
            raise PassingError(f"{failed}: it did not answer in time.") from None
        except (httpcore2.NetworkError, httpcore2.RemoteProtocolError) as error:
            raise PassingError(f"{failed}: {_cause(error)}.") from None
        except (
            httpcore2.ProxyError,
            httpcore2.ProtocolError,
            httpx2.HTTPError,
            httpx2.InvalidURL,
            ValueError,
        ) as error:
            raise FetchError(f"{failed}: {_cause(error)}.") from None
        if proxy and response.status == 407:
            raise FetchError(f"{failed}: it wants a login. Give it as http://NAME:PASSWORD@HOST:PORT.")
        return response

    def _exchange(
        self, url: str, reach: Reach, proxy: str | None, headers: Mapping[str, str], limit: int, body: bytes | None
    ) -> Response:
        request = httpx2.Request("GET" if body is None else "POST", url, content=body)
        request.headers.encoding = _BYTES
        for name, value in headers.items():
            request.headers[name] = value.encode(_BYTES, "replace").decode(_BYTES)
        cookies = httpx2.Cookies(self.cookies)
        cookies.set_cookie_header(request)
        pool = self._pool(request.url.scheme, proxy, reach)
        with pool.stream(request.method, _address(request.url), headers=request.headers.raw, content=body) as raw:
            chunks = cast(Iterable[bytes], raw.stream)
            reply = httpx2.Response(raw.status, headers=raw.headers, stream=_Body(chunks), request=request)
            fields = dict(reply.headers)
            reply.headers.encoding = _BYTES
            if "etag" in fields:
                fields["etag"] = reply.headers["etag"]
            cookies.extract_cookies(reply)
            return Response(url, raw.status, fields, _content(reply, limit))

    def _pool(self, scheme: str, proxy: str | None, reach: Reach) -> httpcore2.ConnectionPool:
        """One for each reach: a connection to the user's private host must not serve a public page."""
        key = (scheme, proxy, reach)
        if key not in self._pools:
            self._pools[key] = httpcore2.ConnectionPool(
                ssl_context=_certificates(named_authorities()) if scheme == "https" else None,
                proxy=_proxy(proxy) if proxy else None,
                max_connections=None,
                max_keepalive_connections=10,
                keepalive_expiry=_IDLE_SECONDS,
                network_backend=Connector(reach.way_to(proxy), self._clock),
            )
        return self._pools[key]


class _Body(httpx2.SyncByteStream):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = chunks

    def __iter__(self) -> Iterator[bytes]:
        yield from self._chunks


def _content(reply: httpx2.Response, limit: int) -> bytes:
    """Nothing reads the body of an error or a redirect, so it is not waited for."""
    if not reply.is_success:
        return b""
    content = bytearray()
    with closing(reply):
        for chunk in reply.iter_bytes():
            content += chunk
            if len(content) > limit:
                break
    return bytes(content)


def _address(url: httpx2.URL) -> httpcore2.URL:
    return httpcore2.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)


def _proxy(url: str) -> httpcore2.Proxy:
    proxy = httpx2.Proxy(url)
    return httpcore2.Proxy(_address(proxy.url), proxy.raw_auth)


@cache
def _certificates(named_file: str | None) -> ssl.SSLContext:
    """Return one context for each value of SSL_CERT_FILE, which httpx2 reads by itself."""
    return httpx2.create_ssl_context()


def _cause(error: Exception) -> str:
    return str(error).rstrip(".") or "the connection was closed"
