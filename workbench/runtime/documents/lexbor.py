"""The fast engine. It builds the tree that Chromium builds, so a click lands on the right node."""

from __future__ import annotations

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from workbench.runtime.documents.document import UNSHOWN_TAGS, Node, Tree

_IN_HEAD = re.compile(r'title|(?:meta|link)\[(?:name|property|rel)="[^"]*"\]')


class LexborTree(Tree):
    def __init__(self, html: str | bytes, url: str | None = None) -> None:
        super().__init__(url)
        self.parser = LexborHTMLParser(html)
        self.root: Node = self.parser.root

    def query(self, css: str) -> list[Node]:
        # Metadata is nearly always in the head, which is a tenth of the page.
        found = (_IN_HEAD.fullmatch(css) and self.parser.head and self.parser.head.css(css)) or self.parser.css(css)
        return list({node.mem_id: node for node in found}.values()) if "," in css else found

    def inside(self, node: Node, css: str) -> list[Node]:
        return list({found.mem_id: found for found in node.css(css) if found.mem_id != node.mem_id}.values())

    def key(self, node: Node) -> int:
        return node.mem_id  # type: ignore[no-any-return]

    def tag(self, node: Node) -> str:
        return node.tag  # type: ignore[no-any-return]

    def attributes(self, node: Node) -> dict[str, str]:
        return {name: value or "" for name, value in node.attributes.items()}

    def parent(self, node: Node) -> Node | None:
        parent = node.parent
        return parent if parent is not None and parent.is_element_node else None

    def contents(self, node: Node) -> list[Node | str]:
        return list(_from(node.first_child, backwards=False))

    def unshown(self, node: Node) -> bool:
        attributes = node.attrs  # asking it is quicker than copying it
        return node.tag in UNSHOWN_TAGS or (("hidden" in attributes or "style" in attributes) and super().unshown(node))

    def lineage(self, node: Node) -> Iterator[Node]:
        while node is not None and node.is_element_node:
            yield node
            node = node.parent

    def siblings(self, node: Node, backwards: bool = False) -> Iterator[Node | str]:
        return _from(node.prev if backwards else node.next, backwards)

    def source(self, node: Node) -> str:
        return node.text()  # type: ignore[no-any-return]

    def holding(self, word: str) -> list[Node]:
        return self.select(f':lexbor-contains("{word}" i)')

    def base_href(self) -> str | None:
        base = self.parser.head and self.parser.head.css_first("base[href]")
        return base.attributes["href"] if base else None


def _from(node: Node | None, backwards: bool) -> Iterator[Node | str]:
    while node is not None:
        if node.is_text_node:
            yield node.text_content
        elif node.is_element_node:
            yield node
        node = node.prev if backwards else node.next


def accepts(css: str) -> bool:
    try:
        LexborHTMLParser("").css(css)
    except SelectolaxError:
        return False
    return True
