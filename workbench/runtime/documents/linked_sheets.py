"""The style sheets that a page links to or imports, and those that they import in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from .addresses import joined_url
from .document import Document
from .hiding import applies_on_screen
from .page import Resource
from .styles import imports_of

MOST_SHEETS = 200


def sheet_links(document: Document, for_any_screen: bool = False) -> list[str]:
    """As the page writes them."""
    links: list[str] = []
    for node in document.select('link[rel~="stylesheet"][href], style'):
        attributes = document.attributes(node)
        if not (for_any_screen or applies_on_screen(attributes)):
            continue
        if document.tag(node) == "style":
            links += imports_of(document.source(node))
        elif attributes["href"]:
            links.append(attributes["href"])
    return links


def sheets_in_order(links: Iterable[str], get: Callable[[str], Resource | None]) -> list[str]:
    """The texts of those that `get` has, each after the ones that it imports. It is asked for each link once."""
    sheets = []
    asked: set[str] = set()

    def add(link: str) -> None:
        if link in asked or len(asked) >= MOST_SHEETS:
            return
        asked.add(link)
        if sheet := get(link):
            css = sheet.content.decode("utf-8", "replace")
            for imported in imports_of(css):
                add(joined_url(link, imported))
            sheets.append(css)

    for link in links:
        add(link)
    return sheets
