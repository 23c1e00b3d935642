"""A saved page as a review has it: parsed, numbered, and read by the rules in view. Making one is the slow part."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from workbench.app.jobs import Job
from workbench.app.review.answers import example_of
from workbench.learning.examples import Study
from workbench.learning.pairing import pair_records
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.json_tables import unfold_json
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.store import Store


class Elements:
    """A document's elements by number. Every parse of a page gives the same numbers, so they outlive a document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.nodes = document.select("*")
        self._numbers = {document.key(node): number for number, node in enumerate(self.nodes)}

    def number(self, node: Node) -> int:
        return self._numbers.get(self._document.key(node), -1)


class Line(NamedTuple):
    """A row that the rules read, one that the analyst gave, or both. A detail page has just one."""

    row: int | None = None
    record: int | None = None


@dataclass(frozen=True)
class OpenPage:
    id: int
    page: Page
    rules: Ruleset
    document: Document
    elements: Elements
    traced: Traced
    row_elements: list[int]  # the numbers of all rows' elements
    answers: Answers  # as they were when it was opened
    lines: list[Line]  # with those answers


@collector_paused()
def open_page(store: Store, id: int, rules: Ruleset, answers: Answers, job: Job) -> OpenPage:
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
    lines = lines_of(rules, page, document, traced, answers)
    return OpenPage(id, page, rules, document, elements, traced, rows, answers, lines)


@cache
def _unanswered(row: int) -> Line:
    """Return the same line each time, since the window's own thread lists all of them after each edit."""
    return Line(row)


def lines_of(rules: Ruleset, page: Page, document: Document, traced: Traced, answers: Answers) -> list[Line]:
    """Return the rows that are not rejected, and then the given records that are in none of them."""
    study = Study(example_of(rules.schema, page, answers), document)
    pairs = pair_records(rules, study, traced)
    lines = list(map(_unanswered, range(len(traced.entries))))
    for record, row in pairs.items():
        lines[row] = Line(row, record)
    if rejected := {traced.row_at(node) for node in study.rejected()}:
        lines = [line for line in lines if line.row not in rejected]
    lines += [Line(None, record) for record in range(len(answers.records)) if record not in pairs]
    return lines or [Line()]  # room for the first row
