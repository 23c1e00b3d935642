"""A plain socket to a host, for the renderer: within the same reach, and through the same proxy, as a fetch."""

from __future__ import annotations

import socket
from base64 import b64encode
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from threading import Event
from typing import Any

import httpcore2
import httpx2
from socksio import SOCKSError, socks5

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.connections import Clock, Connector, TooSlow
from workbench.logins import without_login

_SILENCE = 15.0
_DEADLINE = 30.0
_PROXY_PORTS = {"http": 80, "socks5": 1080, "socks5h": 1080}
_FAILURES = (OSError, ValueError, HTTPException, SOCKSError, httpcore2.NetworkError, httpx2.InvalidURL)


@dataclass(frozen=True)
class Way:
    """A connection on which a host can be asked."""

    socket: socket.socket
    # These are set where the connection ends at an HTTP proxy, which takes a request with its whole URL.
    proxy: str = ""  # without its login
    proxy_headers: dict[str, str] = field(default_factory=dict)


def open_way(reach: Reach, scheme: str, host: str, port: int) -> Way:
    """Connect for a request in this scheme. Plain HTTP gets no tunnel, since proxies allow CONNECT only to port 443."""
    url = f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
    proxy = reach.proxy(url)
    if proxy is None:
        with _explained(f"{host} could not be reached"):
            return Way(_connect(reach, None, host, port))
    with _explained(f"{host} could not be reached through the proxy {without_login(proxy)}"):
        return _through(reach, proxy, scheme, host, port)


@contextmanager
def _explained(failed: str) -> Iterator[None]:
    try:
        yield
    except (httpcore2.TimeoutException, TooSlow):
        raise FetchError(f"{failed}: it did not answer in time.") from None
    except _FAILURES as error:
        raise FetchError(f"{failed}: {error}.") from None


def _connect(reach: Reach, proxy: str | None, host: str, port: int) -> socket.socket:
    stream = Connector(reach.way_to(proxy), Clock(Event(), _SILENCE, _DEADLINE)).connect_tcp(host, port)
    connected: socket.socket = stream.get_extra_info("socket")
    connected.settimeout(_SILENCE)
    return connected


def _through(reach: Reach, url: str, scheme: str, host: str, port: int) -> Way:
    proxy = httpx2.Proxy(url)
    if proxy.url.scheme not in _PROXY_PORTS:
        raise ValueError("rendering needs an http:// or socks5:// proxy")
    with ExitStack() as on_failure:
        connected = _connect(reach, url, proxy.url.host, proxy.url.port or _PROXY_PORTS[proxy.url.scheme])
        if proxy.url.scheme == "http" and scheme == "http":
            return Way(connected, without_login(url), _login_headers(proxy.raw_auth))
        on_failure.enter_context(connected)
        if proxy.url.scheme == "http":
            _ask_http(connected, proxy.raw_auth, host, port)
        else:
            _ask_socks(connected, proxy.raw_auth, host, port)
        on_failure.pop_all()
    return Way(connected)


def _login_headers(login: tuple[bytes, bytes] | None) -> dict[str, str]:
    if login is None:
        return {}
    return {"Proxy-Authorization": "Basic " + b64encode(b":".join(login)).decode()}


def _ask_http(connected: socket.socket, login: tuple[bytes, bytes] | None, host: str, port: int) -> None:
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    headers = {"Host": target, **_login_headers(login)}
    connection = HTTPConnection(host, port)
    connection.sock = connected.dup()
    try:
        connection.request("CONNECT", target, headers=headers)
        with connection.getresponse() as reply:
            if reply.status // 100 != 2:
                raise ValueError(f"it answered with status {reply.status}")
    finally:
        connection.close()


def _ask_socks(connected: socket.socket, login: tuple[bytes, bytes] | None, host: str, port: int) -> None:
    protocol = socks5.SOCKS5Connection()

    def ask(request: Any) -> object:
        protocol.send(request)
        connected.sendall(protocol.data_to_send())
        return protocol.receive_data(connected.recv(4096))

    method = socks5.SOCKS5AuthMethod.USERNAME_PASSWORD if login else socks5.SOCKS5AuthMethod.NO_AUTH_REQUIRED
    accepted = ask(socks5.SOCKS5AuthMethodsRequest([method])) == socks5.SOCKS5AuthReply(method)
    if accepted and login:
        accepted = ask(socks5.SOCKS5UsernamePasswordRequest(*login)) == socks5.SOCKS5UsernamePasswordReply(True)
    if not accepted:
        raise ValueError("it wants another login")
    reply = ask(socks5.SOCKS5CommandRequest.from_address(socks5.SOCKS5Command.CONNECT, (host, port)))
    if not isinstance(reply, socks5.SOCKS5Reply) or reply.reply_code != socks5.SOCKS5ReplyCode.SUCCEEDED:
        raise ValueError("it refused the connection")
