"""The fast engine. It builds the tree that Chromium builds, so a click lands on the right node."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from .document import Document, Node
from .text import one_line

_LONGEST_TAG = 100  # that selectolax's `tags` takes


class LexborDocument(Document):
    def __init__(self, html: str | bytes, url: str | None = None) -> None:
        super().__init__(url)
        self.parser = LexborHTMLParser(html)
        self.root = self.parser.root

    @classmethod
    def of(cls, html: str | bytes, url: str | None = None) -> LexborDocument:
        return cls(html.encode("utf-8", "replace") if isinstance(html, str) else html, url)

    @staticmethod
    def selector_fault(css: str) -> str | None:
        try:
            LexborHTMLParser("").css(css)
        except SelectolaxError:
            return "is not standard CSS; use a label to find an element by its text"
        return None

    def query(self, css: str) -> list[Node]:
        if css.isalnum() and css.islower() and len(css) <= _LONGEST_TAG:
            return self.parser.tags(css)  # it takes a third of a selector's time
        found = self.parser.css(css)
        if "," in css:  # an element that fits two of the selectors comes twice
            return list({node.mem_id: node for node in found}.values())
        return found

    def inside(self, node: Node, css: str) -> list[Node]:
        found = {match.mem_id: match for match in node.css(css)}
        found.pop(node.mem_id, None)
        return list(found.values())

    def within(self, node: Node, css: str) -> list[Node]:
        return node.css(css)  # type: ignore[no-any-return]

    # These two are asked more than all the rest together, and a getter costs half of what a method does.
    key = staticmethod(attrgetter("mem_id"))  # type: ignore[assignment]
    tag = staticmethod(attrgetter("tag"))  # type: ignore[assignment]

    def attributes(self, node: Node) -> dict[str, str]:
        attributes: dict[str, str] = node.attributes
        if attributes and None in attributes.values():  # one that is written without a value
            return {name: value or "" for name, value in attributes.items()}
        return attributes

    def attribute(self, node: Node, name: str) -> str | None:
        attributes = node.attrs
        return (attributes[name] or "") if name in attributes else None

    def parent(self, node: Node) -> Node | None:
        parent = node.parent
        return parent if parent is not None and parent.is_element_node else None

    def contents(self, node: Node) -> list[Node | str]:
        found = []
        child = node.first_child
        while child is not None:
            if child.is_text_node:
                found.append(child.text_content)
            elif child.is_element_node:
                found.append(child)
            child = child.next
        return found

    def children(self, node: Node) -> list[Node]:
        return [child for child in node.iter() if child.is_element_node]

    def child_at(self, node: Node, place: int) -> Node | None:
        child = node.first_child
        while child is not None:
            if child.is_element_node:
                if not place:
                    return child
                place -= 1
            child = child.next
        return None

    def is_leaf(self, node: Node) -> bool:
        child = node.first_child
        return (child is not None and child.is_text_node and child.next is None) or not self.children(node)

    def descendants(self, node: Node) -> list[Node]:
        return [inner for inner in node.traverse() if inner.is_element_node][1:]

    def subtree_keys(self, node: Node) -> list[int]:
        return [inner.mem_id for inner in node.traverse() if inner.is_element_node]

    def lineage(self, node: Node | None) -> Iterator[Node]:
        while node is not None and node.is_element_node:
            yield node
            node = node.parent

    def siblings(self, node: Node, backwards: bool = False) -> Iterator[Node | str]:
        while (node := node.prev if backwards else node.next) is not None:
            if node.is_text_node:
                yield node.text_content
            elif node.is_element_node:
                yield node

    def sibling_element(self, node: Node, backwards: bool = False) -> Node | None:
        while (node := node.prev if backwards else node.next) is not None:
            if node.is_element_node:
                return node
        return None

    def lines(self, node: Node) -> str:
        """Most elements that are read hold one text, which is quicker to take again than to keep."""
        child = node.first_child
        if child is not None and child.is_text_node and child.next is None and node.tag != "pre":
            return one_line(child.text_content)
        return super().lines(node)

    def source(self, node: Node) -> str:
        return node.text_lexbor()  # type: ignore[no-any-return]

    def source_lines(self, node: Node) -> str:
        return node.text(separator="\n", strip=True, skip_empty=True)  # type: ignore[no-any-return]

    def markup(self, node: Node) -> str:
        return node.inner_html or ""

    def holding(self, word: str) -> list[Node]:
        return self.select(f':not(script):not(style):lexbor-contains("{word}" i)')

    def _append(self, markup: str) -> None:
        for node in self.children(LexborHTMLParser(markup).body):
            (self.parser.body or self.root).insert_child(node)
