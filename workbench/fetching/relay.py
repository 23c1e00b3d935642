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

_SILENCE = 20
_LONGEST_HEAD = 65_536


class _Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False
    reach: Reach


class _Connection(socketserver.BaseRequestHandler):
    server: _Relay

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
            address = self.server.reach.addresses(url.hostname or "")[0]
            with socket.create_connection((address, url.port or 80), _SILENCE) as remote:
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
def relay(reach: Reach) -> Iterator[int]:
    """Yield the proxy's port."""
    with _Relay(("127.0.0.1", 0), _Connection) as server:
        server.reach = reach
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
