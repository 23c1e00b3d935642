"""The addresses that a page's links stand for."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import urljoin

_SIGN_IN = re.compile(r"^(https?://)[^/?#]*@", re.IGNORECASE)
_WEBCAL = re.compile(r"webcals?://", re.IGNORECASE)
_PLAIN_PORT = re.compile(r"webcal://[^/?#@]*:(?!8?443\b)\d+(?:[/?#]|$)", re.IGNORECASE)
# A whole address, or one from the site's root, with nothing in it that joining would tidy away.
_PLAIN_LINK = re.compile(r"(https?://[a-z0-9.-]+)?(?:/(?![/.])[\w%~+,=@:.-]*+)++(?:\?[!$-~]+)?(?:#[!$-~]+)?", re.ASCII)


def without_password(url: str) -> str:
    """The address without the name and password that may stand before its host."""
    return _SIGN_IN.sub(r"\1", url)


def joined_url(base: str, link: str) -> str:
    """Return the address that a link leads to from a page at `base`."""
    plain = _PLAIN_LINK.fullmatch(link)
    if plain and plain[1]:
        return link
    if plain and (site := _site_of(base)):
        return site + link
    return _joined(base, link)


@lru_cache(maxsize=64)
def _site_of(base: str) -> str:
    """Return the scheme and host of a web address, or else nothing."""
    root = _joined(base, "/")
    return root[:-1] if is_web(root) else ""


def _joined(base: str, link: str) -> str:
    try:
        return urljoin(without_password(base), link.strip())
    except ValueError:  # such as an unclosed IPv6 bracket: the link stays as the page wrote it
        return link.strip()


def is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def as_web(url: str) -> str:
    """Return a `webcal:` address as the https one that it stands for, and any other as it is.

    One with a port of its own and no login is on a small server, which speaks http.
    """
    if scheme := _WEBCAL.match(url):
        return ("http://" if _PLAIN_PORT.match(url) else "https://") + url[scheme.end() :]
    return url
