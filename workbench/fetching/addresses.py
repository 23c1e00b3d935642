"""Which addresses a fetch may reach."""

from __future__ import annotations

import ipaddress
import socket
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from workbench.logins import safe_to_show
from workbench.runtime.errors import WorkbenchError

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class FetchError(WorkbenchError):
    """One address could not be fetched. Others may still be."""


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):  # these forms carry an IPv4 address inside
        if ip in _NAT64:
            ip = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)
        else:
            ip = ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise FetchError(f"{safe_to_show(url)[:200]} is not an http or https address.")


@dataclass(frozen=True)
class Reach:
    """What an address that the user gave may lead to: public hosts, and its own host if that is a private one."""

    private_host: str | None = None
    public: Callable[[str], bool] = is_public

    @staticmethod
    def of(url: str, public: Callable[[str], bool] = is_public) -> Reach:
        host = host_of(url)
        if any(map(public, _resolve(host))):
            return Reach(None, public)
        return Reach(host, public)

    def addresses(self, host: str) -> list[str]:
        """Where to connect. The caller must use these, since a second look-up might give others."""
        found = _resolve(host)
        if host != self.private_host and not all(map(self.public, found)):
            raise FetchError(f"{host} is a private address, which a page may not lead to.")
        return found


def _resolve(host: str) -> list[str]:
    try:
        return list(dict.fromkeys(str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))
    except (OSError, UnicodeError):
        raise FetchError(f"The host {host} was not found. Check the address and the connection.") from None
