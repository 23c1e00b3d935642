"""Find the next page of a JSON reply, from the address, page number or offset that it states."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from w3lib.url import add_or_replace_parameter

from ..documents.addresses import is_web, joined_url
from .addresses import site_of

_DEPTH = 3  # of the objects around the rows, as in _links.next.href
_NEXT = re.compile(r"(?:odata)?next(?:page)?(?:url|uri|link|href)?")
_PAGE = ("page", "currentpage", "pagenumber", "pageno", "pageindex", "number")
_PAGES = ("totalpages", "pages", "lastpage", "pagecount", "numpages", "nbpages")
_TOTAL = ("total", "totalcount", "totalitems", "totalresults", "totalelements", "totalrecords", "count")
_SIZE = ("perpage", "pagesize", "limit", "size")
_MORE = ("hasmore", "hasnext", "hasnextpage", "more")
_OFFSET = ("offset", "skip", "start")


def json_of(text: str) -> Any:
    """None if it is no JSON object or list."""
    if text.lstrip()[:1] not in ("{", "["):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def next_in_json(data: Any, url: str) -> str | None:
    facts: dict[str, Any] = {}
    _collect(data, facts, _DEPTH)
    for name, value in facts.items():
        if _NEXT.fullmatch(name) and (found := _stated(value, url)):
            return found
    if any(facts.get(name) is False for name in _MORE):
        return None
    return _counted_on(facts, url)


def _collect(data: Any, facts: dict[str, Any], depth: int) -> None:
    """The values beside the rows, by their names in plain letters."""
    if not isinstance(data, dict) or depth == 0:
        return
    for name, value in data.items():
        plain = _plain(name)
        if isinstance(value, dict) and _NEXT.fullmatch(plain):
            value = value.get("href") or value.get("url")
        if plain == "links" and isinstance(value, list):
            value = {str(link.get("rel")): link.get("href") for link in value if isinstance(link, dict)}
        if isinstance(value, dict):
            _collect(value, facts, depth - 1)
        elif not isinstance(value, list):
            facts.setdefault(plain, value)


def _plain(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def _stated(value: Any, url: str) -> str | None:
    if (number := _whole(value)) is not None:
        return _with(url, (*_PAGE, "p", *_OFFSET), "page", number) if number else None
    if not isinstance(value, str) or not re.search(r"[/?]", value):
        return None
    address = joined_url(url, value)
    return address if is_web(address) and site_of(address) == site_of(url) else None


def _counted_on(facts: dict[str, Any], url: str) -> str | None:
    asked = {_plain(name): value for name, value in parse_qsl(urlsplit(url).query)}
    known = asked | facts
    page, offset = _first(known, (*_PAGE, "p")), _first(known, _OFFSET)
    pages, total, size = _first(facts, _PAGES), _first(facts, _TOTAL), _first(known, _SIZE)
    has_more = any(facts.get(name) is True for name in _MORE)
    if offset is not None and size:
        if has_more or offset + size < (total or 0):
            return _with(url, _OFFSET, "offset", offset + size)
        return None
    if pages is None and total and size:
        pages = -(-total // size)
    if page is None:
        page = 1
    if has_more or page < (pages or 0):
        return _with(url, (*_PAGE, "p"), "page", page + 1)
    return None


def _first(facts: dict[str, Any], names: tuple[str, ...]) -> int | None:
    for name in names:
        if (number := _whole(facts.get(name))) is not None:
            return number
    return None


def _whole(value: Any) -> int | None:
    if re.fullmatch(r"[0-9]{1,9}", str(value)):
        return int(value)
    return None


def _with(url: str, names: tuple[str, ...], default: str, number: int) -> str:
    """In the parameter that the address has for it already."""
    own = [name for name, _ in parse_qsl(urlsplit(url).query) if _plain(name) in names]
    return add_or_replace_parameter(url, next(iter(own), default), str(number))
