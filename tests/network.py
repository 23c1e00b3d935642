"""Made-up names for loopback servers, and loopback proxies that know those names."""

import select
import socket
import socketserver
import threading
from urllib.parse import urlsplit

_LOOK_UP = socket.getaddrinfo


def resolve_only(monkeypatch, names):
    """`names` gives each name its addresses. No other name is found, so nothing can leave this machine."""

    def look_up(host, port, *more, **options):
        host = host.decode() if isinstance(host, bytes) else host
        addresses = [host] if host.startswith("127.") else names.get(host)
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [info for address in addresses for info in _LOOK_UP(address, port, *more, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


class Proxy(socketserver.ThreadingTCPServer):
    """Speaks HTTP and SOCKS 5, notes the host that is asked for, and leads every connection to one server."""

    daemon_threads = True
    block_on_close = False

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target = target.server_address
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.hosts, self.heads = [], []
        self.refusal = None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, address):
        """A client that hangs up is part of several tests."""

    def stop(self):
        self.shutdown()
        self.server_close()


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        head = self.request.recv(65536)
        self.server.heads.append(head)
        if self.server.refusal:
            self.request.sendall(self.server.refusal)
            return
        with socket.create_connection(self.server.target) as remote:
            if head[0] == 5:
                self._socks()
            else:
                self._http(head, remote)
            self._pipe(remote)

    def _socks(self):
        self.request.sendall(b"\5\0")
        self.server.hosts.append(self.request.recv(300)[5:-2].decode())
        self.request.sendall(b"\5\0\0\1\0\0\0\0\0\0")

    def _http(self, head, remote):
        method, target, rest = head.split(b" ", 2)
        if method == b"CONNECT":
            self.server.hosts.append(target.decode().rpartition(":")[0])
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            return
        url = urlsplit(target)
        self.server.hosts.append(url.hostname.decode())
        remote.sendall(b" ".join([method, url.path, rest]))

    def _pipe(self, remote):
        while ready := select.select([self.request, remote], [], [], 5)[0]:
            for end in ready:
                if not (data := end.recv(65536)):
                    return
                (self.request if end is remote else remote).sendall(data)
