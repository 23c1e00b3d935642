"""The portable engine: Beautiful Soup with lxml and soupsieve. Exported scrapers run on it."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator

from bs4 import BeautifulSoup
from bs4.element import PreformattedString, Tag

from workbench.runtime.documents.document import Node, Tree


class SoupTree(Tree):
    def __init__(self, html: str, url: str | None = None) -> None:
        super().__init__(url)
        with warnings.catch_warnings(action="ignore"):  # its advice on XHTML is for programmers
            self.soup = BeautifulSoup(html, "lxml", multi_valued_attributes=None, huge_tree=True)
        for template in self.soup.find_all("template"):  # a browser keeps this content out of the tree
            template.clear()

    def query(self, css: str) -> list[Node]:
        return list(self.soup.select(css))

    def inside(self, node: Node, css: str) -> list[Node]:
        return list(node.select(css))

    def key(self, node: Node) -> int:
        return id(node)

    def tag(self, node: Node) -> str:
        return str(node.name)

    def attributes(self, node: Node) -> dict[str, str]:
        return dict(node.attrs)

    def parent(self, node: Node) -> Node | None:
        return None if node.parent is self.soup else node.parent

    def contents(self, node: Node) -> list[Node | str]:
        return list(_without_comments(node.contents))

    def siblings(self, node: Node, backwards: bool = False) -> Iterator[Node | str]:
        return _without_comments(node.previous_siblings if backwards else node.next_siblings)

    def source(self, node: Node) -> str:
        return "".join(item for item in _without_comments(node.descendants) if isinstance(item, str))

    def holding(self, word: str) -> list[Node]:
        return [text.parent for text in self.soup.find_all(string=re.compile(word, re.IGNORECASE))]

    def base_href(self) -> str | None:
        base = self.soup.select_one("base[href]")
        return str(base["href"]) if base else None


def _without_comments(items: Iterable[Node]) -> Iterator[Node | str]:
    for item in items:
        if isinstance(item, Tag):
            yield item
        elif not isinstance(item, PreformattedString):
            yield str(item)
