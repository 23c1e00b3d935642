"""The portable engine: Beautiful Soup with lxml and soupsieve. Exported scrapers run on it."""

from __future__ import annotations

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from math import inf

import soupsieve
from bs4 import BeautifulSoup
from bs4.element import PreformattedString, Tag

from .document import Document, Node
from .selectors import needs_of
from .soup_markup import respelled
from .soup_nesting import nest_as_browser

_BARE_NAMES = re.compile(r"(?:(?:\w+|\[[\w-]+\])(?:, |$))+")  # whatever has these names is a match
_FEW = 8  # soupsieve takes so many times as long over an element that it is given by itself


class SoupDocument(Document):
    def __init__(self, html: str, url: str | None = None) -> None:
        super().__init__(url)
        self.soup = _parsed(html)
        nest_as_browser(self.soup)
        self.root = self.soup.html or self.soup.new_tag("html")

    @classmethod
    def of(cls, html: str | bytes, url: str | None = None) -> SoupDocument:
        return cls(html if isinstance(html, str) else html.decode("utf-8", "replace"), url)

    @staticmethod
    def selector_fault(css: str) -> str | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                soupsieve.compile(css)
        except (soupsieve.SelectorSyntaxError, NotImplementedError, ValueError, RecursionError) as error:
            return f"is not valid CSS: {str(error).splitlines()[0]}"
        return None

    def query(self, css: str) -> list[Node]:
        found = self._among_few(css)
        return list(self.soup.select(css)) if found is None else found

    def inside(self, node: Node, css: str) -> list[Node]:
        found = self._among_few(css, most=_FEW)
        if found is None:
            return list(node.select(css))
        return [match for match in found if match is not node and self.holds(node, match)]

    def _among_few(self, css: str, most: float = inf) -> list[Node] | None:
        """Return a selector's matches, if few elements have the tags or attributes that it needs.

        soupsieve would try it on every element of the page.
        """
        needs = needs_of(css)
        if needs is None:
            return None
        elements, places = self._inventory
        groups = [min((places.get(name, []) for name in own), key=len) for own in needs]
        if sum(map(len, groups)) > most:
            return None
        candidates = [elements[place] for place in sorted(set().union(*groups))]
        if _BARE_NAMES.fullmatch(css):
            return candidates
        return soupsieve.filter(css, candidates) if _FEW * len(candidates) < len(elements) else None

    @cached_property
    def _inventory(self) -> tuple[list[Tag], dict[str, list[int]]]:
        """All the elements, and the places among them of those with each tag and each [attribute."""
        elements = self.descendants(self.soup)
        places: dict[str, list[int]] = defaultdict(list)
        for place, node in enumerate(elements):
            places[node.name.lower()].append(place)
            for name in node.attrs:
                places[f"[{name.lower()}"].append(place)
        return elements, places

    def within(self, node: Node, css: str) -> list[Node]:
        found = self.inside(node, css)
        return [node, *found] if soupsieve.match(css, node) else found

    def key(self, node: Node) -> int:
        return id(node)

    def tag(self, node: Node) -> str:
        return str(node.name)

    def attributes(self, node: Node) -> dict[str, str]:
        return dict(node.attrs)

    def attribute(self, node: Node, name: str) -> str | None:
        value: str | None = node.attrs.get(name)
        return value

    def parent(self, node: Node) -> Node | None:
        return None if node.parent is self.soup else node.parent

    def contents(self, node: Node) -> list[Node | str]:
        return list(_without_comments(node.contents))

    def children(self, node: Node) -> list[Node]:
        return [child for child in node.contents if isinstance(child, Tag)]

    def descendants(self, node: Node) -> list[Node]:
        return [inner for inner in node.descendants if isinstance(inner, Tag)]

    def subtree_keys(self, node: Node) -> list[int]:
        return [id(inner) for inner in (node, *node.descendants) if isinstance(inner, Tag)]

    def siblings(self, node: Node, backwards: bool = False) -> Iterator[Node | str]:
        return _without_comments(node.previous_siblings if backwards else node.next_siblings)

    def source(self, node: Node) -> str:
        return "".join(item for item in _without_comments(node.descendants) if isinstance(item, str))

    def source_lines(self, node: Node) -> str:
        texts = (item.strip() for item in _without_comments(node.descendants) if isinstance(item, str))
        return "\n".join(filter(None, texts))

    def markup(self, node: Node) -> str:
        return str(node.decode_contents())

    def holding(self, word: str) -> list[Node]:
        texts = self.soup.find_all(string=re.compile(word, re.IGNORECASE | re.ASCII))
        shown = [text for text in texts if not isinstance(text, PreformattedString)]  # not a comment
        holders = [text.parent for text in shown if text.parent is not None]
        return list({id(holder): holder for holder in holders if holder.name not in ("script", "style")}.values())

    def _append(self, markup: str) -> None:
        for node in self.children(_parsed(markup).body):
            (self.soup.body or self.root).append(node)
        vars(self).pop("_inventory", None)


def _parsed(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore"):  # its advice on XHTML is for programmers
        return BeautifulSoup(respelled(html), "lxml", multi_valued_attributes=None, huge_tree=True)


def _without_comments(items: Iterable[Node]) -> Iterator[Node | str]:
    for item in items:
        if isinstance(item, Tag):
            yield item
        elif not isinstance(item, PreformattedString):
            yield str(item)
