"""The rows that may be headers, totals or adverts. A look at the whole list rules out nearly all of them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

from ..documents.document import Document
from ..documents.grid import is_row
from ..documents.text import normal
from ..rules.scopes import Listing

TOTAL = (
    r"\b(?:(?:sub-?)?totals?|total[ei]|totaal|totalt|totaux|gesamt(?:summe)?|(?:zwischen)?summe|insgesamt|sum|summa"
    r"|razem|i alt|yhteensä|итого|всего)\b|[合小總总総][计計]|[합소총]계"
)
_TOTAL_STEMS = ("tota", "gesamt", "razem", "yhteens", "итого", "всего", "计", "計", "합계", "소계", "총계")
# The words with no such stem. Each pattern starts with plain letters, which are quick to search for.
_SHORT_TOTALS = tuple(map(re.compile, [r"su\n?m(?:\n?m\n?[ae])?\b", r"s\nu\n?m", r"alt\b(?<=\salt)"]))
PAID = (
    r"(?:sponsored(?: content| post)?|advert(?:isement)?|ad|promoted|anzeige|werbung|gesponsert"
    r"|sponsorisé|publicité|patrocinado|publicidad|sponsorizzato|advertentie|gesponsord)"
)
_STARTS_AS_PAID = re.compile(rf"\n[\u200b-\u200f\ufeff]*+(?=[agpsw]){PAID}\b")
_PAID_CLASS = re.compile(r"(?:^|[\s_-])(?:ad|advert\w*|sponsored)(?:$|[\s_-])")
_AT_ONCE = 32  # rows
_NOT_NORMAL = re.compile("[\xad\u200b-\u200f\u2060\uf900-\U0001d7ff]")  # may part a word, or stand for its letters


class RowSuspects:
    """Sets of the rows' numbers. They depend on no cell, so they hold whatever the rules of the fields."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._document = listing.document

    @staticmethod
    def of(listing: Listing) -> RowSuspects:
        known = listing.document.aid(_by_listing)
        if listing not in known:
            known[listing] = RowSuspects(listing)
        return known[listing]

    @cached_property
    def headers(self) -> set[int]:
        """Those in a table's head or at its top, or with a header cell."""
        document = self._document
        if not any(is_row(document, row.head) for row in self._listing.rows):
            return set()
        cells = (*document.select("th"), *document.select("[role=columnheader]"))
        keys = {document.key(document.parent(cell) or cell) for cell in cells}
        keys.update(map(document.key, document.select("tr:first-child")))
        rows = enumerate(self._listing.rows if keys else ())
        return self._in("thead") | {number for number, row in rows if document.key(row.head) in keys}

    @cached_property
    def totals(self) -> set[int]:
        """Those in a table's foot, or that may have a word for a total."""
        return self._in("tfoot") | self._saying(_may_name_a_total)

    @cached_property
    def badged(self) -> set[int]:
        """Those with a text that starts with a word for an advert."""
        return self._saying(_STARTS_AS_PAID.search)

    @cached_property
    def classed_as_paid(self) -> set[int]:
        names = [self._document.attribute(row.head, "class") or "" for row in self._listing.rows]
        paid = set(filter(_PAID_CLASS.search, set(names)))
        return {number for number, name in enumerate(names) if name in paid}

    def _in(self, tag: str) -> set[int]:
        keys = {key for key, node in self._listing.lists.items() if self._document.tag(node) == tag}
        return {number for number, key in enumerate(self._listing.parents if keys else ()) if key in keys}

    def _saying(self, test: Callable[[str], object]) -> set[int]:
        """Return the rows whose texts pass a test. It is put to many rows at once, and to each only if they pass."""
        numbers: set[int] = set()
        for start in range(0, len(self._listing.rows), _AT_ONCE):
            texts = self._listing.texts[start : start + _AT_ONCE]
            if test("".join(texts).casefold()):
                numbers.update(number for number, text in enumerate(texts, start) if test(text.casefold()))
        return numbers


def _may_name_a_total(lines: str) -> bool:
    """Return whether texts, one to a line, may have a word for a total. A word may be set in several."""
    if not lines.isascii() and _NOT_NORMAL.search(lines):
        lines = "\n".join(map(normal, lines.split("\n"))).casefold()
    text = lines.replace("\n", "")
    if any(map(text.__contains__, _TOTAL_STEMS)):
        return True
    return any(word.search(lines) for word in _SHORT_TOTALS)


def _by_listing(document: Document) -> dict[Listing, RowSuspects]:
    return {}
