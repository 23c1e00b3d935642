"""A loopback proxy for all of the renderer's connections, so that a page's scripts keep to its reach."""

from __future__ import annotations

import re
import select
import socket
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.tunnels import open_socket

_SILENCE = 60
_LONGEST_HEAD = 65_536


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

    def connect(self, scheme: str, host: str, port: int) -> socket.socket:
        try:
            if self.reach is None:
                raise FetchError("No page is open.")
            return open_socket(self.reach, scheme, host, port)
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
                target = b"//" + target
            url = urlsplit(target.decode())
            with self.server.connect(url.scheme or "https", url.hostname or "", url.port or 80) as remote:
                if method == b"CONNECT":
                    self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                else:  # one request a connection, since the next might be for another host
                    path = url.path or "/"
                    if url.query:
                        path += f"?{url.query}"
                    rest = re.sub(rb"(?im)^proxy-connection:.*\r\n", b"Connection: close\r\n", rest, count=1)
                    remote.sendall(b" ".join([method, path.encode(), rest]))
                self._pipe(remote)

    def _pipe(self, remote: socket.socket) -> None:
        while ready := select.select([self.request, remote], [], [], _SILENCE)[0]:
            for end in ready:
                if not (data := end.recv(65_536)):
                    return
                (self.request if end is remote else remote).sendall(data)


@contextmanager
def relay() -> Iterator[Relay]:
    with Relay() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
