"""The currency that structured data states apart from a price: in JSON, in meta tags and in microdata."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..documents.document import Document, Node
from ..documents.embedded import Embedded
from ..documents.grid import Grid, Grids
from ..documents.json_paths import items_at, objects_in, values_at
from .parts import Hit
from .places import Elements, LinkedData, QuotedData
from .reads import Read
from .takes import Attribute, Json

_CODE = re.compile(r"[A-Za-z]{3}")
_KEYS = "priceCurrency|price_currency|currency|currencyCode|currency_code"
_PRICE_KEY = re.compile(r"(?P<holder>.*?)(?:(?:low|high|min|max)?_?[Pp]rice|(?<=\.)amount|(?<=\.)value)")


def stated_currency(document: Document, hit: Hit, read: Read | None) -> str | None:
    """Return the code that belongs to the price which a read has found, if the page states one."""
    if read is None:
        return None
    for text in _statements(document, hit, read):
        if _CODE.fullmatch(text):
            return text.upper()
    return None


def currency_headers(read: Read) -> set[str]:
    """Return the headers of the columns that would state the currency of what a read finds under its own header."""
    place = read.place
    price = _PRICE_KEY.fullmatch(place.column[-1]) if isinstance(place, Elements) and place.column else None
    if not price:
        return set()
    keys = _KEYS.split("|") if price["holder"] else ("priceCurrency", "price_currency")
    return {price["holder"] + key for key in keys}


def _statements(document: Document, hit: Hit, read: Read) -> Iterator[str]:
    place, take, node = read.place, read.take, hit.nodes[0]
    embedded = document.aid(Embedded)
    if isinstance(place, LinkedData):
        things = [thing for _, thing in embedded.things]
        yield from _in_json(embedded, things, place.path.split(".")[1:], hit.text)
    elif isinstance(place, QuotedData):
        objects = list(objects_in([block.data for block in embedded.quoted]))
        yield from _in_json(embedded, objects, place.path.split("."), hit.text)
    elif isinstance(take, Json):
        yield from _in_json(
            embedded, embedded.data_in(node, take.attribute, take.after), take.path.split("."), hit.text
        )
    elif isinstance(place, Elements) and place.column:
        yield from _in_row(document, node, currency_headers(read))
    elif isinstance(take, Attribute) or "itemprop" in document.attributes(node):
        yield from _in_metadata(document, node)


def _in_json(embedded: Embedded, data: Any, keys: list[str], price: str) -> Iterator[str]:
    """Yield what the object with this price says, and then what the one around that says."""
    for depth in range(len(keys) - 1, max(len(keys) - 3, -1), -1):
        for holder in items_at(data, keys[:depth], embedded.resolved):
            if price in values_at(holder, ".".join(keys[depth:]), embedded.resolved):
                yield from values_at(holder, _KEYS, embedded.resolved)


def _in_row(document: Document, cell: Node, headers: set[str]) -> Iterator[str]:
    """JSON is shown as a table, where the two have a column each.

    A plain "Currency" column says nothing of a price: a fund's file names each holding's home currency in it.
    """
    if headers and (placed := document.aid(Grids).place(cell)):
        grid, slot = placed
        yield from _under(grid, slot.rows.start, headers)


def _under(grid: Grid, row: int, headers: set[str]) -> Iterator[str]:
    columns = [header.columns for header in grid.headers if header.text in headers]
    if columns:
        for cell in grid.document.children(grid.rows[row]):
            if grid.columns.get(grid.document.key(cell)) in columns:
                yield grid.document.lines(cell).partition("\n")[0]


def _in_metadata(document: Document, node: Node) -> Iterator[str]:
    attributes = document.attributes(node)
    name = attributes.get("property") or attributes.get("name", "")
    statements = []
    if name in ("product:price:amount", "og:price:amount"):
        twin = name.replace("amount", "currency")
        statements = document.select(f'meta[property="{twin}"], meta[name="{twin}"]')
    elif attributes.get("itemprop") in ("price", "lowPrice", "highPrice"):
        offers = (holder for holder in document.lineage(node) if "itemscope" in document.attributes(holder))
        statements = document.inside(next(offers, document.parent(node)), '[itemprop="priceCurrency"]')
    for statement in statements:
        yield document.attributes(statement).get("content") or document.text(statement)
