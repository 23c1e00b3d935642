"""Whether a page is about one thing. Nearly every such page has a list too: more events, reviews, a calendar."""

from __future__ import annotations

from functools import cached_property

from workbench.learning.search.assignment import Assignment
from workbench.learning.search.index import Box, PageIndex, Piece
from workbench.learning.search.structured import WRAPPING, things_in
from workbench.runtime.documents.embedded import Embedded, types_of
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.rules.steps import values_in

MAIN_LIST = 0.4  # the share of a page's text that makes a list what the page is for, whatever it holds
_BESIDE_ARTICLE = MAIN_LIST * 1.5  # beside a long text, a list needs this share
_DATED_BESIDE_ARTICLE = MAIN_LIST / 3  # or only this, if its rows have dates
_BEFORE = 4  # pieces of text before the title that are near it
_AFTER = 14  # and after it
_FACT = 60  # characters
_SENTENCE = 100  # characters
_ARTICLE = 700  # characters of running text
_BLANK = 400  # characters on a whole page


class Subject:
    def __init__(self, pages: Assignment) -> None:
        pages.find_titles(())
        sample = pages.sample
        self._seeds = sample.seeds
        self._first = sample.seeds[0]

    @cached_property
    def things(self) -> list[str]:
        """The kinds of thing of which the page's JSON-LD names just one."""
        document = self._first.document
        types = [name for _, thing in document.aid(Embedded).things for name in types_of(thing)]
        sole = [kind for kind in things_in(document) if sum(name.endswith(kind) for name in types) == 1]
        return [kind for kind in sole if kind not in (*WRAPPING, "Restaurant")]  # which a whole site may call itself

    @property
    def is_blank(self) -> bool:
        """Whether a script has yet to fill the page."""
        return sum(len(piece.text) for piece in self._first.pieces if not piece.box.in_margin) < _BLANK

    def stands_beside(self, listing: Listing, is_dated: bool = False) -> bool:
        """Whether the page has a record of its own apart from a list, which is of another parse of the page.

        An introduction above a list of dated rows is usual, so there running text proves less.
        """
        page, title = listing.document.aid(PageIndex), self._first.title
        if title is None:
            return False
        share = share_of_page(listing)
        titles = {seed.index.text(seed.title) for seed in self._seeds if seed.title}
        if len(titles) == len(self._seeds) > 1 and share < 2 * MAIN_LIST:
            return True
        if _in_rows(listing, page.all[title.number]):
            return _is_only_one(page, title)
        outside = [piece for piece in _shown(page) if not _in_rows(listing, piece.box)]
        near = [piece for piece in outside if _is_near(piece, title)]
        if any(_is_fact(piece, listing) for piece in near) and share < 2 * MAIN_LIST:
            return True
        prose = sum(len(piece.text) for piece in outside if len(piece.text) > _SENTENCE)
        most = _DATED_BESIDE_ARTICLE if is_dated else _BESIDE_ARTICLE
        return prose > _ARTICLE and share < most


def _shown(page: PageIndex) -> list[Piece]:
    return [one for one in page.pieces if not (one.box.in_margin or one.box.hider or one.box.tag == "json-cell")]


def _in_rows(listing: Listing, box: Box) -> bool:
    if listing.owner(box.node) is not None:
        return True
    return any(
        row.line and listing.document.key(row.head) == listing.document.key(box.node) for row in listing.rows[:1]
    )


def _is_only_one(page: PageIndex, title: Box) -> bool:
    """Rows that hold the page's one main heading are the parts of its layout."""
    return any(box.tag == "h1" for box in title.lineage()) and len(page.document.select("h1")) <= 2


def _is_near(piece: Piece, title: Box) -> bool:
    return title.start - _BEFORE <= piece.box.start <= title.end + _AFTER


def _is_fact(piece: Piece, listing: Listing) -> bool:
    """A date, a time or a price that stands alone."""
    if len(piece.text) > _FACT or not has_digits(piece.text):
        return False
    return any(values_in(kind, piece.text, listing.document.language) for kind in ("date", "time", "money"))


def share_of_page(listing: Listing) -> float:
    """How much of the text outside the margins is a list's. Rows of embedded JSON count as if they were shown."""
    page = listing.document.aid(PageIndex)
    inside = sum(len(one.text) for one in page.pieces if _in_rows(listing, one.box) and not one.box.in_margin)
    outside = sum(len(piece.text) for piece in _shown(page) if not _in_rows(listing, piece.box))
    return inside / (inside + outside or 1)
