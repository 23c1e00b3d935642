"""Teach a route on a list page, with a click on one item's link and one on "next page"."""

from __future__ import annotations

from workbench.learning.links import item_links, next_link
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Numbered, Route
from workbench.runtime.rules.scopes import page_scope


class LinkPicker:
    def __init__(self, document: Document, route: Route) -> None:
        self._document = document
        self._route = route

    def pick_item(self, node: Node) -> None:
        self._route = self._route.model_copy(update={"items": item_links(self._document, node)})

    def pick_next_page(self, node: Node) -> None:
        self._route = self._route.model_copy(update={"next_page": next_link(self._document, node)})

    def elements(self) -> tuple[list[Node], list[Node]]:
        """The links that would be followed: to items, and to the next page."""
        items = [node for node, _ in self._links(self._route.items)]
        following = [node for node, _ in self._links(self._route.next_page)]
        return items, following

    @property
    def sentence(self) -> str:
        text = counted(len({address for _, address in self._links(self._route.items)}), "item")
        if isinstance(self._route.next_page, Numbered) or self._links(self._route.next_page):
            text += ", and a next page"
        return text

    def route(self, limit: int) -> Route:
        if not (self._route.items or self._route.next_page):
            raise WorkbenchError("Click a link on the page first.")
        return self._route.model_copy(update={"limit": limit})

    def _links(self, read: object) -> list[tuple[Node, str]]:
        if not isinstance(read, Read):
            return []
        return [(hit.nodes[0], hit.text) for hit in read.run(page_scope(self._document), link=True)]
