"""The addresses that a page's links stand for."""

from __future__ import annotations

import re
from urllib.parse import urljoin

_SIGN_IN = re.compile(r"^(https?://)[^/?#]*@", re.IGNORECASE)


def without_password(url: str) -> str:
    """The address without the name and password that may stand before its host."""
    return _SIGN_IN.sub(r"\1", url)


def joined_url(base: str, link: str) -> str:
    try:
        return urljoin(without_password(base), link.strip())
    except ValueError:  # such as an unclosed IPv6 bracket: the link stays as the page wrote it
        return link.strip()


def is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))
