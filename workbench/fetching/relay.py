"""A loopback proxy for all of the renderer's connections, so that a page's scripts keep to its reach."""

from __future__ import annotations

import re
import select
import socket
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import SplitResult, urlsplit

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.tunnels import Way, open_way

_SILENCE = 60
_LONGEST_HEAD = 65_536
_CHUNK = 65_536
_CONTENT_LENGTH = re.compile(rb"(?im)^content-length: *(\d+)")
_WANTS_LOGIN = re.compile(rb"HTTP/1\.\d 407")


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False
    request_queue_size = 64  # a page opens many connections at once

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.port: int = self.server_address[1]
        self.reach: Reach | None = None  # of the page that is open
        self.refusals: dict[str | None, str] = {}  # by host, why the last connection was not made

    def refusal_of(self, url: str) -> str:
        return self.refusals.get(urlsplit(url).hostname, "")

    def connect(self, scheme: str, host: str, port: int) -> Way:
        try:
            if self.reach is None:
                raise FetchError("No page is open.")
            return open_way(self.reach, scheme, host, port)
        except FetchError as error:
            self.refusals[host] = str(error)
            raise


class _Connection(socketserver.BaseRequestHandler):
    server: Relay

    def handle(self) -> None:
        self.request.settimeout(_SILENCE)
        with suppress(OSError, ValueError, FetchError):
            head = b""
            while b"\r\n\r\n" not in head and len(head) < _LONGEST_HEAD and (chunk := self.request.recv(8192)):
                head += chunk
            method, target, rest = head.split(b" ", 2)
            if method == b"CONNECT":
                self._tunnel(urlsplit(f"//{target.decode()}"))
            else:
                self._forward(method, urlsplit(target.decode()), rest)

    def _tunnel(self, url: SplitResult) -> None:
        with self.server.connect("https", url.hostname or "", url.port or 443).socket as remote:
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            while ready := select.select([self.request, remote], [], [], _SILENCE)[0]:
                for end in ready:
                    if not (data := end.recv(_CHUNK)):
                        return
                    (self.request if end is remote else remote).sendall(data)

    def _forward(self, method: bytes, url: SplitResult, rest: bytes) -> None:
        """Pass on one plain request and no more, since the next might be for a host that is out of reach."""
        way = self.server.connect("http", url.hostname or "", url.port or 80)
        target = url.path or "/"
        if url.query:
            target += f"?{url.query}"
        if way.proxy:
            target = f"http://{url.netloc}{target}"
        head, _, body = rest.partition(b"\r\n\r\n")
        lines = [line for line in head.split(b"\r\n") if not line.lower().startswith(b"proxy-connection:")]
        for name, value in {"Connection": "close", **way.proxy_headers}.items():
            lines.append(f"{name}: {value}".encode())
        with way.socket as remote:
            remote.sendall(b" ".join([method, target.encode(), b"\r\n".join(lines)]) + b"\r\n\r\n")
            self._send_body(remote, head, body)
            self._pass_reply(way, url.hostname)

    def _send_body(self, remote: socket.socket, head: bytes, start: bytes) -> None:
        stated = _CONTENT_LENGTH.search(head)
        left = int(stated[1]) if stated else 0
        remote.sendall(start[:left])
        left -= len(start)
        while left > 0 and (data := self.request.recv(min(left, _CHUNK))):
            remote.sendall(data)
            left -= len(data)

    def _pass_reply(self, way: Way, host: str | None) -> None:
        """Copy the reply until either side hangs up, or the browser tries to use the connection again."""
        is_first = True
        while select.select([self.request, way.socket], [], [], _SILENCE)[0] == [way.socket]:
            if not (data := way.socket.recv(_CHUNK)):
                return
            if is_first and way.proxy and _WANTS_LOGIN.match(data):
                self.server.refusals[host] = (
                    f"{host} could not be reached through the proxy {way.proxy}: it answered with status 407."
                )
                return
            is_first = False
            self.request.sendall(data)


@contextmanager
def relay() -> Iterator[Relay]:
    with Relay() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
