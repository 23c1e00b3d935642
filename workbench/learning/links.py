"""Learn which links to follow on a list page, from one click."""

from __future__ import annotations

import re

from workbench.learning import weights
from workbench.learning.reads.locators import locators
from workbench.learning.reads.names import Named
from workbench.learning.reads.selectors import selectors
from workbench.runtime.checks.places import path_of
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.rules.takes import Attribute

_ADDRESS = Attribute("href")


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

    found = selectors(page_scope(document), link, frozenset())
    for cost, css in list(found):  # a path that counts everything but the items themselves
        found += [
            (cost, css[: count.start()] + css[count.end() :]) for count in re.finditer(r":nth-of-type\(\d+\)", css)
        ]
    return Read(Elements(max(found, key=merit)[1], hidden=True), _ADDRESS)


def next_link(document: Document, clicked: Node) -> Read:
    """A read that finds this link alone, and does not count: the other pages have a "previous" link too."""
    link, scope = _link_at(document, clicked), page_scope(document)
    address = joined_url(document.base_url, _address(document, link))
    found = [pair for pair in locators(scope, link, frozenset(["next"])) if not pair[1].counts]
    text = document.text(link)
    if text and not text.isdecimal():
        found.insert(0, (weights.NEXT_BY_WORDS, Elements("a", with_text=text)))
    for _, where in sorted(found, key=lambda pair: pair[0]):
        read = Read(where, _ADDRESS)
        if not where.after_label and {hit.text for hit in read.run(scope, link=True)} == {address}:
            return read
    raise WorkbenchError("That link cannot be told from the others. Click a link such as “Next”, not a page number.")
