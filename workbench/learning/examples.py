"""The answer key for one page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.json_tables import unfold_json
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import setting_of
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.texts import Text, as_list
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.value_type import Setting

_ANCHOR_TEXT = 80


@dataclass(frozen=True)
class Anchor:
    """An element of a saved page: its place among the child elements at each level, and how its text starts."""

    path: tuple[int, ...]
    text: str = ""

    @staticmethod
    def at(document: Document, node: Node) -> Anchor:
        return Anchor(document.places_of(node), document.text(node)[:_ANCHOR_TEXT])

    def find(self, document: Document) -> Node | None:
        """The element, unless the page no longer has that text there."""
        node = self._at_path(document)
        if node is None and unfold_json(document):
            node = self._at_path(document)
        return node if node is not None and document.text(node).startswith(self.text) else None

    def _at_path(self, document: Document) -> Node | None:
        nodes = document.along(self.path)
        return nodes[-1] if len(nodes) > len(self.path) else None


@dataclass(frozen=True)
class Example:
    """A page with its true records. None means "not on this page", and a missing key means "no opinion"."""

    page: Page
    records: Sequence[Mapping[str, Text]]
    complete: bool = True  # False when a listing has more rows than these
    anchors: Mapping[tuple[int, str], Anchor] = field(default_factory=dict)  # clicks, by record and field name
    rows: Mapping[int, Anchor] = field(default_factory=dict)  # for a listing: an element in each record's row
    rejected: Sequence[Anchor] = ()  # rows that are not records

    def check(self, schema: Schema) -> None:
        """Refuse answers that do not fit the schema."""
        title = self.page.title
        if not schema.is_listing and len(self.records) != 1:
            raise WorkbenchError(f"{title} has {len(self.records)} records, but a detail page has exactly one.")
        fields = {field.name: field for field in schema.fields}
        for record in self.records:
            for name, value in record.items():
                if name not in fields:
                    raise WorkbenchError(f"{title} has an answer for {name!r}. The fields are {', '.join(fields)}.")
                _check_answer(fields[name], value, title)


def _check_answer(field: Field, value: object, title: str) -> None:
    items: list[Any] = value if isinstance(value, list) else [value]
    if value is not None and not all(isinstance(item, str) for item in items):
        raise WorkbenchError(f"The answer for {field.name} on {title} must be text, or None when it is not there.")
    if value is not None and len(as_list(items)) > 1 and not field.many:
        raise WorkbenchError(f"{title} has several answers for {field.name}, which takes one value.")


@dataclass(frozen=True, eq=False)
class Study:
    """An example with its page parsed. A saved page that nobody has confirmed has no records."""

    example: Example
    document: Document

    @staticmethod
    def of(example: Example | Page) -> Study:
        if isinstance(example, Page):
            example = Example(example, [], complete=False)
        return Study(example, example.page.parse())

    @property
    def page(self) -> Page:
        return self.example.page

    def setting(self, formats: Formats) -> Setting:
        return setting_of(formats, self.page, self.document)

    def answer(self, record: int, field: Field) -> list[str] | None:
        """None for no opinion. A placeholder such as "n/a" says that there is no value."""
        given = self.example.records[record]
        if field.name not in given or field.fixed is not None:
            return None
        return [text for text in as_list(given[field.name]) if not field.value_type.is_placeholder(text)]

    def anchor(self, record: int, name: str) -> Node | None:
        anchor = self.example.anchors.get((record, name))
        return anchor.find(self.document) if anchor else None

    def row_anchor(self, record: int) -> Node | None:
        anchor = self.example.rows.get(record)
        return anchor.find(self.document) if anchor else None

    def rejected(self) -> list[Node]:
        found = (anchor.find(self.document) for anchor in self.example.rejected)
        return [node for node in found if node is not None]
