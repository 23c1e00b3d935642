"""One cell of the answer key, in the place where it is to be read."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.runtime.documents.document import Node
from workbench.runtime.rules.reading import Hit, run_read
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.values import Setting, same_cell

_SPARE_HITS = 8


@dataclass(frozen=True, eq=False)
class Lesson:
    field: Field
    scope: Scope
    setting: Setting
    expected: list[str]  # empty for "not on this page", and on a page that nobody has confirmed
    anchor: Node | None = None  # where the analyst clicked

    def run(self, read: Read) -> list[Hit]:
        """Enough of what a read finds to judge it by."""
        limit = (3 * len(self.expected) + _SPARE_HITS if self.expected else None) if self.field.many else _SPARE_HITS
        return run_read(read, self.scope, self.field.is_link, limit)

    def value(self, hits: list[Hit]) -> list[str]:
        return [hit.text for hit in (hits if self.field.many else hits[:1])]

    def matches(self, hits: list[Hit]) -> bool:
        return same_cell(self.field, self.value(hits), self.expected, self.setting)

    def accepts(self, hits: list[Hit]) -> bool:
        """Whether the value is right and was read where the analyst clicked."""
        nodes = (node for hit in (hits if self.field.many else hits[:1]) for node in hit.nodes)
        return self.matches(hits) and (self.anchor is None or any(map(self.touches, nodes)))

    def touches(self, node: Node) -> bool:
        """Whether an element is the anchor, lies in it, or holds it."""
        tree = self.scope.tree
        pairs = ((node, self.anchor), (self.anchor, node))
        return any(tree.key(outer) in map(tree.key, tree.lineage(inner)) for inner, outer in pairs)
