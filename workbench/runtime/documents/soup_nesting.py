"""lxml nests some valid markup otherwise than a browser does. These steps give its tree the browser's shape."""

from __future__ import annotations

from collections.abc import Collection

from bs4 import BeautifulSoup
from bs4.element import PageElement, Tag

_HEAD_TAGS = frozenset(["base", "link", "meta", "noscript", "script", "style", "template", "title"])
_EMPTY_TAGS = frozenset(["embed", "source", "track", "wbr"])  # lxml waits for an end tag, and they have none
_CELLS = frozenset(["td", "th"])
_ROW_GROUPS = frozenset(["tbody", "tfoot", "thead"])
_TABLE_PARTS = _ROW_GROUPS | {"caption", "colgroup"}


def nest_as_browser(soup: BeautifulSoup) -> None:
    _gather_body(soup)
    for node in [node for node in soup.descendants if isinstance(node, Tag)]:
        if node.name == "template":  # a browser keeps this content out of the tree
            node.clear()
        elif node.name in _EMPTY_TAGS and node.contents:
            node.insert_after(*node.contents)
        elif node.name == "table":
            _wrap_runs(soup, node, _CELLS, "tr")
            _wrap_runs(soup, node, ["tr"], "tbody")
        elif node.name in _ROW_GROUPS:
            _wrap_runs(soup, node, _CELLS, "tr")


def _gather_body(soup: BeautifulSoup) -> None:
    """The body starts at the first element that is no metadata, and goes on past its end tag."""
    roots = [node for node in soup.contents if isinstance(node, Tag)]
    if not roots:
        return
    root = roots[0]
    body = _child(root, "body") or soup.new_tag("body")
    if body.parent is None:
        root.append(body)
    for place, node in enumerate(_strays(_child(root, "head"))):
        body.insert(place, node)
    body.extend(list(body.next_siblings))
    for later in roots[1:]:
        body.append(later)
        for repeated in (*later.find_all(["head", "body"], recursive=False), later):
            repeated.unwrap()


def _child(node: Tag, name: str) -> Tag | None:
    return next((child for child in node.contents if isinstance(child, Tag) and child.name == name), None)


def _strays(head: Tag | None) -> list[PageElement]:
    if head is None:
        return []
    for place, node in enumerate(head.contents):
        if isinstance(node, Tag) and node.name not in _HEAD_TAGS:
            return head.contents[place:]
    return []


def _wrap_runs(soup: BeautifulSoup, parent: Tag, inner: Collection[str], wrapper: str) -> None:
    """Put the element that a browser implies around each run of these children."""
    implied = None
    for node in list(parent.contents):
        name = getattr(node, "name", None)
        if name in _TABLE_PARTS or name == wrapper:
            implied = None
        elif name in inner and implied is None:
            implied = node.wrap(soup.new_tag(wrapper))
        elif implied is not None:
            implied.append(node)
