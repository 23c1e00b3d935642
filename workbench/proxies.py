"""The system's proxy for an address, as the environment or the desktop's settings give it."""

from __future__ import annotations

from urllib.parse import urlsplit

from workbench.logins import HOW_TO_ESCAPE, may_have_broken_login, safe_to_show, without_login
from workbench.runtime.errors import WorkbenchError

_SCHEMES = ("http", "https", "socks5", "socks5h")


class ProxyError(WorkbenchError):
    """The proxy setting cannot be used."""


def proxy_for(url: str) -> str | None:
    """The proxy's URL, with its login if it has one."""
    from urllib.request import getproxies, proxy_bypass  # slow to import

    parts = urlsplit(without_login(url))
    proxies = getproxies()
    setting = proxies.get(parts.scheme) or proxies.get("all")
    if not setting or proxy_bypass(parts.netloc):
        return None
    return _as_url(setting.strip())


def _as_url(setting: str) -> str:
    scheme, separator, rest = setting.partition("://")
    if not separator:
        scheme, rest = "http", setting
    if scheme.lower() == "socks":  # as GNOME writes it
        scheme = "socks5"
    url = f"{scheme.lower()}://{rest}"
    if may_have_broken_login(url):
        raise ProxyError(f"The proxy setting {safe_to_show(url)} cannot be used. {HOW_TO_ESCAPE}")
    if not _is_usable(url):
        raise ProxyError(
            f"The proxy setting {safe_to_show(url)} cannot be used. Give http://HOST:PORT, https://HOST:PORT or "
            "socks5://HOST:PORT in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY."
        )
    return url


def _is_usable(url: str) -> bool:
    try:
        parts = urlsplit(url)
        if parts.path not in ("", "/") or parts.query or parts.fragment:
            return False
        return parts.scheme in _SCHEMES and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
