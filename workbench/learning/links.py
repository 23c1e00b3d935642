"""Learn which links to follow on a list page, from one click."""

from __future__ import annotations

import math
import re

from babel import localedata
from babel.dates import get_month_names

from workbench.learning import weights
from workbench.learning.reads.locators import locators
from workbench.learning.reads.names import Named
from workbench.learning.reads.selectors import selectors
from workbench.runtime.checks.places import path_of
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.text import has_digits, text_key
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.patterns import numbered
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Numbered
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.rules.takes import Attribute

_ADDRESS = Attribute("href")
_STEADY_PART = re.compile(r"[A-Za-z]{4,}|\.[a-z]{3,4}(?![a-z])")  # a word or the suffix of an address
_BEFORE_A_NUMBER = re.compile(r"[A-Za-z/_-]{3,}(?=\d)")
_BY_ADDRESS = math.inf  # the last resort


def _link_at(document: Document, node: Node) -> Node:
    for near in (*document.lineage(node), *document.inside(node, "a[href]")[:1]):
        if document.tag(near) == "a" and _address(document, near):
            return near
    raise WorkbenchError("That is not a link. Click the link itself.")


def _address(document: Document, link: Node) -> str:
    return _ADDRESS.text(document, link)


def _kind(document: Document, link: Node) -> tuple[object, ...]:
    """Links to a list's items stand alike, and lead equally deep into the site."""
    return path_of(document, link), _address(document, link).partition("?")[0].rstrip("/").count("/")


def item_links(document: Document, clicked: Node) -> Read:
    """The read that finds most links like the clicked one, and fewest others."""
    link = _link_at(document, clicked)
    kind = _kind(document, link)

    def merit(named: Named) -> tuple[float, float]:
        found = document.select(named[1])
        alike = {_address(document, other) for other in found if _kind(document, other) == kind}
        others = {_address(document, other) for other in found} - alike
        return len(alike) + weights.OTHER_LINK * len(others), -named[0]

    return Read(Elements(max(link_selectors(document, link), key=merit)[1], hidden=True), _ADDRESS)


def link_selectors(document: Document, link: Node) -> list[Named]:
    """Return the selectors that find a link, and may find its like."""
    found = selectors(page_scope(document), link, frozenset())
    for cost, css in list(found):  # a path that counts everything but the items themselves
        found += [
            (cost, css[: count.start()] + css[count.end() :]) for count in re.finditer(r":nth-of-type\(\d+\)", css)
        ]
    return found


def next_link(document: Document, clicked: Node) -> Read | Numbered:
    """A read that finds this link alone, and does not count: the other pages have a "previous" link too.

    A page's number is the next link on one page only, so it gives a pattern.
    """
    link = _link_at(document, clicked)
    if document.text(link) == "2":
        return numbered(joined_url(document.base_url, _address(document, link)), document.url or "")
    if not document.text(link).isdecimal() and (read := _sole_read(document, link, "next")):
        return read
    raise WorkbenchError("That link cannot be told from the others. Click a link such as “Next”, or the number 2.")


def file_link(document: Document, clicked: Node) -> Read:
    """A read that finds this link alone, by nothing that changes with the file's date."""
    if read := _sole_read(document, _link_at(document, clicked), "download"):
        return read
    raise WorkbenchError("That link cannot be told from the others by its words or its place.")


def _sole_read(document: Document, link: Node, hint: str) -> Read | None:
    scope = page_scope(document)
    address = joined_url(document.base_url, _address(document, link))
    found = [pair for pair in locators(scope, link, frozenset([hint])) if not pair[1].counts]
    text = document.text(link)
    if text and not _is_dated(text, document):
        found.insert(0, (weights.NEXT_BY_WORDS, Elements("a", with_text=text)))
    path = _address(document, link).rpartition("://")[2]
    found += [(_BY_ADDRESS, Elements(f'a[href*="{part}"]')) for part in _STEADY_PART.findall(path)]
    found += [(_BY_ADDRESS, Elements(f'a[href*="{part}"]')) for part in _BEFORE_A_NUMBER.findall(path)]
    for _, where in sorted(found, key=lambda pair: pair[0]):
        read = Read(where, _ADDRESS)
        is_steady = not where.after_label and not re.search(r"\[href[^]]*\d", where.css)
        if is_steady and {hit.text for hit in read.run(scope, link=True)} == {address}:
            return read
    return None


def _is_dated(text: str, document: Document) -> bool:
    """As "April" is on a calendar, and "Holdings at 3 May" on a fund's page."""
    language = (document.language or "en").replace("_", "-").partition("-")[0].lower()
    names = get_month_names("wide", "stand-alone", language if localedata.exists(language) else "en").values()
    return has_digits(text) or not {name.casefold() for name in names}.isdisjoint(re.findall(r"\w+", text.casefold()))


def link_saying(document: Document, words: str) -> Node | None:
    """The link with these words, or else the first that has them among others."""
    wanted = text_key(words).casefold()
    links = [(text_key(document.text(link)).casefold(), link) for link in document.select("a[href]")]
    holding = [pair for pair in links if wanted and wanted in pair[0]]
    return next((link for _, link in sorted(holding, key=lambda pair: pair[0] != wanted)), None)
