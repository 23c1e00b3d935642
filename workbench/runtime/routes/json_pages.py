"""Find the next page of a JSON reply, from the address, cursor, page number or offset that it states."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, urlsplit

from ..documents.addresses import is_web, joined_url
from ..documents.data_files import json_facts
from ..documents.document import Document
from ..documents.page import Page
from .addresses import site_of

_CELLS = 4  # a link has its relation, its address, and little else
_NEXT = re.compile(r"(?:odata)?next(?:page)?(?:url|uri|link|href)?")
_PAGE = ("page", "currentpage", "pagenumber", "pageno", "pageindex", "number")
_PAGES = ("totalpages", "pages", "lastpage", "pagecount", "numpages", "nbpages")
_TOTAL = ("total", "totalcount", "totalitems", "totalresults", "totalelements", "totalrecords", "count")
_SIZE = ("perpage", "pagesize", "limit", "size")
_MORE = ("hasmore", "hasnext", "hasnextpage", "more")
_CURSORS = {"nextcursor": "cursor", "nextpagetoken": "pageToken"}  # each with its usual parameter
_OFFSET = ("offset", "skip", "start")


def next_in_json(page: Page, document: Document, url: str) -> str | None:
    facts = _facts(page, document)
    for name, value in facts.items():
        if _NEXT.fullmatch(name) and (found := _stated(value, url)):
            return found
    if any(facts.get(name) == "false" for name in _MORE):
        return None
    for name, parameter in _CURSORS.items():
        if name in facts:
            return _with_parameter(url, parameter, facts[name]) if facts[name] else None
    return _counted_on(facts, url)


def _facts(page: Page, document: Document) -> dict[str, str]:
    """The values beside the rows, each by the last name of its path, in plain letters."""
    facts: dict[str, str] = {}
    for path, value in json_facts(page).items():
        *around, name = map(_plain, path.split("."))
        if name in ("href", "url") and around:
            name = around[-1]
        facts.setdefault(name, value)
    for link in document.select("td a[href]"):  # as in "links": [{"rel": "next", "href": ...}]
        row = list(document.lineage(link))[2]
        if len(document.children(row)) <= _CELLS and "next" in map(document.text, document.children(row)):
            facts.setdefault("next", document.text(link))
    return facts


def _plain(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def _stated(value: str, url: str) -> str | None:
    if (number := _whole(value)) is not None:
        return _with(url, (*_PAGE, "p", *_OFFSET), "page", number) if number else None
    if not re.search(r"[/?]", value):
        return None
    address = joined_url(url, value)
    return address if is_web(address) and site_of(address) == site_of(url) else None


def _counted_on(facts: dict[str, str], url: str) -> str | None:
    asked = {_plain(name): value for name, value in parse_qsl(urlsplit(url).query)}
    known = asked | facts
    page, offset = _first(known, (*_PAGE, "p")), _first(known, _OFFSET)
    pages, total, size = _first(facts, _PAGES), _first(facts, _TOTAL), _first(known, _SIZE)
    has_more = any(facts.get(name) == "true" for name in _MORE)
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


def _first(facts: dict[str, str], names: tuple[str, ...]) -> int | None:
    for name in names:
        if (number := _whole(facts.get(name, ""))) is not None:
            return number
    return None


def _whole(value: str) -> int | None:
    if re.fullmatch(r"[0-9]{1,9}", value):
        return int(value)
    return None


def _with(url: str, names: tuple[str, ...], default: str, number: int) -> str:
    """In the parameter that the address has for it already."""
    own = [name for name, _ in parse_qsl(urlsplit(url).query) if _plain(name) in names]
    return _with_parameter(url, next(iter(own), default), str(number))


def _with_parameter(url: str, name: str, value: str) -> str:
    from w3lib.url import add_or_replace_parameter  # slow to import

    return add_or_replace_parameter(url, name, value)
