"""Find the next page of a JSON reply, from the address, cursor, page number or offset that it states."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from html import escape
from urllib.parse import parse_qsl, urlsplit

from ..documents.addresses import is_web, joined_url
from ..documents.data_files import is_data_file, json_facts
from ..documents.document import Document, Node
from ..documents.page import Page
from .addresses import site_of

_CELLS = 4  # a link has its relation, its address, and little else
_NEXT = re.compile(r"(?:odata)?next(?:page)?(?:url|uri|link|href)?")
_PAGE = ("page", "currentpage", "pagenumber", "pageno", "pageindex", "number")
_PAGES = ("totalpages", "pages", "lastpage", "pagecount", "numpages", "nbpages")
_VAGUE = ("total", "count")  # may be a sum of money, or this page's count
_TOTAL = (
    *(f"total{word}" for word in ("count", "items", "results", "elements", "records", "entries", "rows", "hits")),
    *("totalsize", "odatacount", "numfound", "nbhits", "numbermatched", "recordsfiltered"),
    *_VAGUE,
)
_ABOUT_THE_LIST = re.compile(r"|meta\w*|pag\w+|info|result\w*|response|data|hits|summary|query")  # a total's parent
_SIZE = ("perpage", "pagesize", "limit", "size", "top", "rows", "resultrecordcount")
_MORE = ("hasmore", "hasnext", "hasnextpage", "more", "exceededtransferlimit", "truncated", "istruncated")
# Each with its usual parameter.
_CURSORS = {
    "nextcursor": "cursor",
    "nextpagetoken": "pageToken",
    "nexttoken": "nextToken",
    "endcursor": "after",
    "continuationtoken": "continuationToken",
    "nextoffset": "offset",
}
_TOKEN = re.compile(r"(?=.*[A-Za-z])\S{8,}")  # as an `offset`, it is a cursor
_OFFSET = ("offset", "resultoffset", "skip", "startindex", "start")
# What OData, Solr and ArcGIS call their offsets, by a fact that only their replies have.
_OFFSET_PARAMETERS = {"odatacount": "$skip", "numfound": "start", "exceededtransferlimit": "resultOffset"}
_DAY = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d")  # as a `start`, it counts no rows
_SOCRATA_LIMIT = 1000  # rows, unless the address asks for another number
_CONTENT_RANGE = re.compile(r"(?!bytes)(?:\w+[ =])?\d+-\d+/(\d+)")
_LAST = ("last", "islast", "islastpage", "lastpage")
_COUNTER = (*_PAGE, "p", "paginationpage")  # in an address
_NOTHING = ("", "0", "-1", "false", "null")
_HEADERS = {"x-wp-totalpages": "totalpages", "x-total-pages": "totalpages", "x-total-count": "totalcount"}
_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_RELATION = re.compile(r"""\brel\s*=\s*(?:"([^"]*)"|(\w+))""", re.IGNORECASE)


def with_paging_headers(page: Page, headers: Mapping[str, str]) -> Page:
    """A data file with what its headers say of other pages, unseen. If they say nothing, it is the same object."""
    facts = {name: headers[header] for header, name in _HEADERS.items() if header in headers}
    if stated := _CONTENT_RANGE.fullmatch(headers.get("content-range", "")):
        facts["totalcount"] = stated[1]
    if "x-soda2-fields" in headers:
        facts["socrata"] = "true"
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
    if _TOKEN.fullmatch(facts.get("offset", "")):
        return _with_parameter(url, "offset", facts["offset"])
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
    if "socrata" in facts:
        is_full = rows >= (_first(asked, _SIZE) or _SOCRATA_LIMIT)
        return _with(url, _OFFSET, "$offset", (_first(asked, _OFFSET) or 0) + rows) if is_full else None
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
    total = _first(facts, tuple(name for name in _TOTAL if name not in _VAGUE)) or _vague_total(page, document)
    if is_first and total and total > _rows(document):
        return f"says that the list has {total:,} rows"
    return None


def says_error(page: Page) -> bool:
    """Return whether a JSON reply reports an error, as some do with the status 200."""
    errors = (value for path, value in json_facts(page).items() if _plain(path.partition(".")[0]) == "error")
    return any(value not in _NOTHING for value in errors)


def _vague_total(page: Page, document: Document) -> int | None:
    """Return a bare `total` or `count` that stands beside the list, and is the sum of none of its columns."""
    for path, value in json_facts(page).items():
        *around, name = map(_plain, path.removesuffix(".value").split("."))
        total = _whole(value)
        if name in _VAGUE and total and _ABOUT_THE_LIST.fullmatch("".join(around[-1:])):
            columns = zip(*map(document.children, _list(document)), strict=False)
            sums = (sum(_amount(document.text(cell)) for cell in column) for column in columns)
            if total > _rows(document) and not any(abs(total - own) < 1 for own in sums):
                return total
    return None


def _amount(text: str) -> float:
    found = re.fullmatch(r"\D{0,4}?(-?\d{1,15}(?:\.\d+)?)\D{0,4}", text)
    return float(found[1]) if found else 0


def _list(document: Document) -> list[Node]:
    """Return the rows of the longest table. A list within its records is a table too, named after it."""
    tables: dict[str, list[Node]] = {}
    for body in document.select("tbody"):
        heading = document.sibling_element(document.parent(body), backwards=True)
        name = document.text(heading) + "." if heading is not None and document.tag(heading) == "h2" else ""
        if not any(name.startswith(outer) for outer in tables):
            tables[name] = document.children(body)
    return max(tables.values(), key=len, default=[])


def _rows(document: Document) -> int:
    return len(_list(document))


def _says_last(facts: dict[str, str]) -> bool:
    return any(facts.get(name) == "false" for name in _MORE) or any(facts.get(name) == "true" for name in _LAST)


def _asked(url: str) -> dict[str, str]:
    return {_plain(name): value for name, value in _asked_as_written(url)}


def _asked_as_written(url: str) -> list[tuple[str, str]]:
    return [(name, value) for name, value in parse_qsl(urlsplit(url).query) if not _DAY.fullmatch(value)]


def _facts(page: Page, document: Document) -> dict[str, str]:
    """The values beside the rows, each by the last name of its path, in plain letters."""
    marks = map(document.attributes, document.select("meta[data-paging]"))
    facts = {mark["data-paging"]: mark.get("data-said", "") for mark in marks}
    for path, value in json_facts(page).items():
        *around, name = map(_plain, path.split("."))
        if name in ("href", "url") and around:
            name = around[-1]
        elif name == "count" and around == ["odata"]:
            name = "odatacount"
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
    asked = _asked(url)
    known = asked | {name: value for name, value in facts.items() if _whole(value) is not None}
    page, offset = _first(known, _COUNTER), _first(known, _OFFSET)
    pages, total, size = _first(facts, _PAGES), _first(facts, _TOTAL), _first(known, _SIZE)
    has_more = any(facts.get(name) == "true" for name in _MORE)
    parameter = next((parameter for sign, parameter in _OFFSET_PARAMETERS.items() if sign in facts), None)
    has_numbers = page is not None and (pages is not None or _first(asked, _COUNTER) is not None)
    if _first(asked, _OFFSET) is not None or (not has_numbers and (parameter or offset is not None)):
        end = (offset or 0) + (min(size, rows or size) if size else rows)  # a server may give fewer than were asked for
        if rows and (has_more or end < (total or 0)):
            return _with(url, _OFFSET, parameter or "offset", end)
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
    """In the parameter that the address has for it already. One that holds a date, as a `start` may, stays."""
    counters = [name for name, value in _asked_as_written(url) if _whole(value) is not None and _plain(name) in names]
    return _with_parameter(url, min(counters, key=lambda name: names.index(_plain(name)), default=default), str(number))


def _with_parameter(url: str, name: str, value: str) -> str:
    from w3lib.url import add_or_replace_parameter  # slow to import

    return add_or_replace_parameter(url, name, value)
