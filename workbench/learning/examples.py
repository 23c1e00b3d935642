"""The answer key for one page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.formats import Formats
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.values import Setting, Text, as_list

_ANCHOR_TEXT = 80


@dataclass(frozen=True)
class Anchor:
    """An element of a saved page: its place among the child elements at each level, and how its text starts."""

    path: tuple[int, ...]
    text: str = ""

    @staticmethod
    def at(tree: Tree, node: Node) -> Anchor:
        line = list(tree.lineage(node))[:-1]
        path = [sum(not isinstance(item, str) for item in tree.siblings(step, backwards=True)) for step in line]
        return Anchor(tuple(reversed(path)), tree.text(node)[:_ANCHOR_TEXT])

    def find(self, tree: Tree) -> Node | None:
        """The element, unless the page no longer has that text there."""
        node = tree.select("html")[0]
        for place in self.path:
            children = tree.children(node)
            if not 0 <= place < len(children):
                return None
            node = children[place]
        return node if tree.text(node).startswith(self.text) else None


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
        title, fields = self.page.title, {f.name: f for f in schema.fields}
        if not schema.is_listing and len(self.records) != 1:
            raise WorkbenchError(f"{title} has {len(self.records)} records, but a detail page has exactly one.")
        for name, value in (item for record in self.records for item in record.items()):
            if name not in fields:
                raise WorkbenchError(f"{title} has an answer for {name!r}. The fields are {', '.join(fields)}.")
            if value is not None and not all(
                isinstance(v, str) for v in (value if isinstance(value, list) else [value])
            ):
                raise WorkbenchError(f"The answer for {name} on {title} must be text, or None when it is not there.")
            if len(as_list(value)) > 1 and not fields[name].many:
                raise WorkbenchError(f"{title} has several answers for {name}, which takes one value.")


@dataclass(frozen=True, eq=False)
class Study:
    """An example with its page parsed. A saved page that nobody has confirmed has no records."""

    example: Example
    tree: Tree

    @staticmethod
    def of(example: Example | Page) -> Study:
        example = Example(example, [], complete=False) if isinstance(example, Page) else example
        return Study(example, example.page.parse())

    @property
    def page(self) -> Page:
        return self.example.page

    def setting(self, formats: Formats) -> Setting:
        return Setting(formats, self.tree.base_url, self.page.captured_at)

    def anchor(self, record: int, name: str) -> Node | None:
        anchor = self.example.anchors.get((record, name))
        return anchor.find(self.tree) if anchor else None

    def row_anchor(self, record: int) -> Node | None:
        anchor = self.example.rows.get(record)
        return anchor.find(self.tree) if anchor else None

    def rejected(self) -> list[Node]:
        return [node for anchor in self.example.rejected if (node := anchor.find(self.tree)) is not None]
