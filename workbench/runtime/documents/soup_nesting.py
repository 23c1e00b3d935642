"""lxml nests some valid markup otherwise than a browser does. These steps give its tree the browser's shape."""

from __future__ import annotations

from bs4 import BeautifulSoup
from bs4.element import PageElement, Tag

_HEAD_TAGS = frozenset(["base", "link", "meta", "noscript", "script", "style", "template", "title"])
_EMPTY_TAGS = frozenset(["embed", "source", "track", "wbr"])  # lxml waits for an end tag, and they have none
_TABLE_PARTS = frozenset(["caption", "colgroup", "tbody", "tfoot", "thead"])


def nest_as_browser(soup: BeautifulSoup) -> None:
    _gather_body(soup)
    for node in [node for node in soup.descendants if isinstance(node, Tag)]:
        if node.name == "template":  # a browser keeps this content out of the tree
            node.clear()
        elif node.name in _EMPTY_TAGS and node.contents:
            node.insert_after(*node.contents)
        elif node.name == "table":
            _add_bodies(soup, node)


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


def _add_bodies(soup: BeautifulSoup, table: Tag) -> None:
    """Rows that stand directly in a table are in a tbody."""
    body = None
    for node in list(table.contents):
        name = getattr(node, "name", None)
        if name in _TABLE_PARTS:
            body = None
        elif name == "tr" and body is None:
            body = node.wrap(soup.new_tag("tbody"))
        elif body is not None:
            body.append(node)
