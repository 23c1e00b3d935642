"""A saved page as a review has it: parsed, numbered, and read by the rules in view. Making one is the slow part."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.json_tables import unfold_json
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.store import Store


class Elements:
    """A document's elements by number. Every parse of a page gives the same numbers, so they outlive a document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.nodes = document.select("*")
        self._numbers = {document.key(node): number for number, node in enumerate(self.nodes)}

    def number(self, node: Node) -> int:
        return self._numbers.get(self._document.key(node), -1)


@dataclass(frozen=True)
class OpenPage:
    id: int
    page: Page
    rules: Ruleset
    document: Document
    elements: Elements
    traced: Traced
    row_elements: list[int]  # the numbers of all rows' elements


def open_page(store: Store, id: int, rules: Ruleset, job: Job) -> OpenPage:
    page = store.pages.load(id)
    document = page.parse()
    if rules.schema.is_listing:
        unfold_json(document)  # so that rows which stand only there can be clicked
    job.check()
    traced = trace(rules, page, document)
    job.check()
    elements = Elements(document)
    rows: list[int] = []
    for scope in traced.scopes:
        if not scope.is_page:
            rows += map(elements.number, scope.row.members)
    return OpenPage(id, page, rules, document, elements, traced, rows)
