"""Find the next page of a JSON reply, from the address, cursor, page number or offset that it states."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from html import escape
from urllib.parse import parse_qsl, urlsplit

from ..documents.addresses import is_web, joined_url
from ..documents.data_files import is_data_file, json_facts
from ..documents.document import Document
from ..documents.page import Page
from .addresses import site_of

_CELLS = 4  # a link has its relation, its address, and little else
_NEXT = re.compile(r"(?:odata)?next(?:page)?(?:url|uri|link|href)?")
_PAGE = ("page", "currentpage", "pagenumber", "pageno", "pageindex", "number")
_PAGES = ("totalpages", "pages", "lastpage", "pagecount", "numpages", "nbpages")
_TOTAL = ("total", "totalcount", "totalitems", "totalresults", "totalelements", "totalrecords", "count")
_VAGUE = ("total", "count")  # may be a sum of money, or this page's count
_SIZE = ("perpage", "pagesize", "limit", "size")
_MORE = ("hasmore", "hasnext", "hasnextpage", "more")
# Each with its usual parameter.
_CURSORS = {"nextcursor": "cursor", "nextpagetoken": "pageToken", "nexttoken": "nextToken", "endcursor": "after"}
_OFFSET = ("offset", "skip", "start")
_LAST = ("last", "islast", "islastpage", "lastpage")
_COUNTER = (*_PAGE, "p", "paginationpage")  # in an address
_NOTHING = ("", "0", "-1", "false", "null")
_HEADERS = {"x-wp-totalpages": "totalpages", "x-total-pages": "totalpages", "x-total-count": "totalcount"}
_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_RELATION = re.compile(r"""\brel\s*=\s*(?:"([^"]*)"|(\w+))""", re.IGNORECASE)


def with_paging_headers(page: Page, headers: Mapping[str, str]) -> Page:
    """A data file with what its headers say of other pages, unseen. If they say nothing, it is the same object."""
    facts = {name: headers[header] for header, name in _HEADERS.items() if header in headers}
    for address, parameters in _LINK.findall(headers.get("link", "")):
        relations = " ".join(map("".join, _RELATION.findall(parameters))).lower().split()
        if "next" in relations:
            facts["next"] = joined_url(page.url or "", address)
        elif "prev" in relations:
            facts.setdefault("next", "")
    if not facts or not is_data_file(page):
        return page
    marks = "".join(f'<meta data-paging="{name}" data-said="{escape(value)}">' for name, value in facts.items())
    return replace(page, html=page.content.replace(b"<style>", f"{marks}<style>".encode("utf-8", "replace"), 1))


def next_in_json(page: Page, document: Document, url: str) -> str | None:
    facts = _facts(page, document)
    for name, value in facts.items():
        if _NEXT.fullmatch(name) and (found := _stated(value, url)):
            return found
    if _says_last(facts):
        return None
    for name, parameter in _CURSORS.items():
        if name in facts:
            return _with_parameter(url, parameter, facts[name]) if facts[name] else None
    if "meta.pagination.pageCount" in json_facts(page):  # such an API ignores a plain `page`
        url = _with(url, _COUNTER, "pagination[page]", _first(facts, _PAGE) or 1)
    return _counted_on(facts, url, _rows(document))


def guessed_next(page: Page, document: Document, url: str) -> str | None:
    """For a reply that does not say where it ends, at an address that counts pages or rows."""
    facts = _facts(page, document)
    if _says_last(facts) or _first(facts, _PAGES) is not None or any(map(_NEXT.fullmatch, facts)):
        return None
    asked, rows = _asked(url), _rows(document)
    if _reaches_total(asked | facts, rows):
        return None
    if (number := _first(asked, _COUNTER)) is not None:
        return _with(url, _COUNTER, "page", number + 1)
    offset = _first(asked, _OFFSET)
    if offset is not None and rows:
        return _with(url, _OFFSET, "offset", offset + rows)
    return None


def _reaches_total(known: dict[str, str], rows: int) -> bool:
    """Whether these rows and the full pages before them are all. They are not if the server gives shorter pages."""
    size, total = _first(known, _SIZE), _first(known, _TOTAL)
    if not size or total is None:
        return False
    before = _first(known, _OFFSET)
    if before is None:
        before = ((_first(known, _COUNTER) or 1) - 1) * size
    return before < total <= before + rows


def says_more(page: Page, document: Document, is_first: bool) -> str | None:
    """How a reply that leads nowhere says that it is not all, as the rest of a sentence."""
    facts = _facts(page, document)
    if _says_last(facts):
        return None
    if any(_NEXT.fullmatch(name) and value not in _NOTHING for name, value in facts.items()):
        return "names a next page in a way that cannot be followed"
    total = _first(facts, tuple(name for name in _TOTAL if name not in _VAGUE))
    if is_first and total and total > _rows(document):
        return f"says that the list has {total:,} rows"
    return None


def _rows(document: Document) -> int:
    return max((len(document.children(body)) for body in document.select("tbody")), default=0)


def _says_last(facts: dict[str, str]) -> bool:
    return any(facts.get(name) == "false" for name in _MORE) or any(facts.get(name) == "true" for name in _LAST)


def _asked(url: str) -> dict[str, str]:
    return {_plain(name): value for name, value in parse_qsl(urlsplit(url).query)}


def _facts(page: Page, document: Document) -> dict[str, str]:
    """The values beside the rows, each by the last name of its path, in plain letters."""
    marks = map(document.attributes, document.select("meta[data-paging]"))
    facts = {mark["data-paging"]: mark.get("data-said", "") for mark in marks}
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
        return _with(url, (*_COUNTER, *_OFFSET), "page", number) if number else None
    if not re.search(r"[/?]", value):
        return None
    address = joined_url(url, value)
    return address if is_web(address) and site_of(address) == site_of(url) else None


def _counted_on(facts: dict[str, str], url: str, rows: int) -> str | None:
    known = _asked(url) | facts
    page, offset = _first(known, _COUNTER), _first(known, _OFFSET)
    pages, total, size = _first(facts, _PAGES), _first(facts, _TOTAL), _first(known, _SIZE)
    has_more = any(facts.get(name) == "true" for name in _MORE)
    if offset is not None and size:
        size = min(size, rows or size)  # a server may give fewer rows than were asked for
        if has_more or offset + size < (total or 0):
            return _with(url, _OFFSET, "offset", offset + size)
        return None
    if pages is None and total and size:
        pages = -(-total // size)
    if page is None:
        page = 1
    if has_more or page < (pages or 0):
        return _with(url, _COUNTER, "page", page + 1)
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
