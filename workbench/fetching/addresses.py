"""Which addresses a fetch may reach, and whether through a proxy."""

from __future__ import annotations

import ipaddress
import socket
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from workbench.logins import HOW_TO_ESCAPE, may_have_broken_login, safe_to_show, without_login
from workbench.proxies import ProxyError, proxy_for
from workbench.runtime.errors import WorkbenchError

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_INNER_DOMAINS = (".localhost", ".local", ".localdomain", ".internal", ".intranet", ".corp", ".lan", ".home", ".arpa")


class FetchError(WorkbenchError):
    """One address could not be fetched. Others may still be."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status  # of the reply, if it was refused for that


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
        _refuse_broken_login(url)
    raise FetchError(f"{safe_to_show(url)[:200]} is not an http or https address.")


def _refuse_broken_login(url: str) -> None:
    """Explain an address that has no usable host because of its password. A guess might send that to another host."""
    if may_have_broken_login(url):
        raise FetchError(
            f"The password in the address {safe_to_show(url)[:200]} has a sign that ends a host's name. {HOW_TO_ESCAPE}"
        ) from None


def origin_of(url: str) -> str:
    parts = urlsplit(without_login(url))
    return f"{parts.scheme}://{parts.netloc.lower()}"


@dataclass(frozen=True)
class Reach:
    """What an address that the user gave may lead to: public hosts, and its own host if that is a private one."""

    private_host: str | None = None
    public: Callable[[str], bool] = is_public

    @staticmethod
    def of(url: str, public: Callable[[str], bool] = is_public) -> Reach:
        host = host_of(url)
        found = _resolve(host)
        if not found and (_is_inner_name(host) or not _proxy_for(url)):
            _refuse_broken_login(url)  # name:123#abc@host reads as the host "name" with the port 123
        if not found and _proxy_for(url):
            return Reach(host if _is_inner_name(host) else None, public)
        if not found:
            raise _not_found(host)
        if any(map(public, found)):
            return Reach(None, public)
        return Reach(host, public)

    def addresses(self, host: str) -> list[str]:
        """Where to connect. The caller must use these, since a second look-up might give others."""
        found = _found(host)
        self.guard(host, all(map(self.public, found)))
        return found

    def way_to(self, proxy: str | None) -> Callable[[str], list[str]]:
        """How to look up the host that is connected to. A proxy is the user's choice, and may well be private."""
        if proxy:
            return _found
        return self.addresses

    def proxy(self, url: str) -> str | None:
        """The proxy to go through. Where only the proxy can look names up, a host is judged by its name."""
        host = host_of(url)
        if host == self.private_host and _resolve(host):
            return None
        proxy = _proxy_for(url)
        if proxy is None:
            return None
        if found := _resolve(host):
            self.guard(host, all(map(self.public, found)))
        else:
            self.guard(host, not _is_inner_name(host))
        return proxy

    def guard(self, host: str, public: bool) -> None:
        if not public and host != self.private_host:
            raise FetchError(f"{host} is a private address, which a page may not lead to.")


def _proxy_for(url: str) -> str | None:
    try:
        return proxy_for(url)
    except ProxyError as error:
        raise FetchError(str(error)) from None


def _is_inner_name(host: str) -> bool:
    """No public name lacks a dot, ends in a number or stands under one of these domains."""
    name = host.lower().rstrip(".")
    last = name.rpartition(".")[2]
    return "." not in name or not last[:1].isalpha() or name.endswith(_INNER_DOMAINS)


def _found(host: str) -> list[str]:
    if found := _resolve(host):
        return found
    raise _not_found(host)


def _not_found(host: str) -> FetchError:
    return FetchError(f"The host {host} was not found. Check the address and the connection.")


def _resolve(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(str(info[4][0]) for info in found))
