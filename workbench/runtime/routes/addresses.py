"""The addresses that a route follows."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, urlsplit

from ..documents.addresses import as_web, is_web, joined_url, without_password
from ..documents.document import Document, Node
from ..rules.reads import Read
from ..rules.requests import tag_of
from ..rules.scopes import page_scope
from .counters import counted_in

OWN_PATH = "{list}"


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def address_key(url: str) -> str:
    """Equal for two spellings of one address."""
    from w3lib.url import canonicalize_url  # slow to import

    try:
        return canonicalize_url(without_password(url)) + tag_of(url)
    except ValueError:
        return url


def links_on(document: Document, read: Read) -> list[str]:
    """The web addresses that a read finds, each once."""
    addresses = [as_web(hit.text) for hit in read.run(page_scope(document), link=True)]
    return list(dict.fromkeys(map(without_fragment, filter(is_web, addresses))))


def target_of(document: Document, link: Node) -> str | None:
    """Where a link leads, unless that is no other web page."""
    return web_target(document, document.attributes(link).get("href", "").strip())


def web_target(document: Document, written: str) -> str | None:
    address = without_fragment(as_web(joined_url(document.base_url, written)))
    if not without_fragment(written) or not is_web(address) or address == without_fragment(document.url or ""):
        return None
    return address


def relative_to(first: str, address: str) -> str:
    """A query alone, such as ?page=2, keeps the first page's other parameters. So does {list}/page/2."""
    from w3lib.url import add_or_replace_parameters  # slow to import

    if address.startswith("?"):
        return add_or_replace_parameters(first, dict(parse_qsl(address[1:], keep_blank_values=True)))
    if address.startswith(OWN_PATH):
        return urlsplit(first)._replace(path=list_path(first) + address.removeprefix(OWN_PATH)).geturl()
    return joined_url(first, address)


def list_path(url: str) -> str:
    """The path, less an ending that later pages put elsewhere."""
    return re.sub(r"/?(?:index)?\.html?$|/$", "", urlsplit(url).path)


def is_page_number(url: str) -> bool:
    return counted_in(url).number is not None


def site_of(url: str) -> str:
    """The host and port, less a leading www."""
    try:
        return urlsplit(without_password(url)).netloc.lower().removeprefix("www.")
    except ValueError:
        return ""
