"""Where a read looks: a whole page, or one row of a listing."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.documents.text import label_key, text_key
from workbench.runtime.rules.reads import Rows


class Listing:
    """A page's rows. A selector runs once on the page, and its matches are dealt out to the rows that hold them."""

    def __init__(self, tree: Tree, rows: Rows) -> None:
        self.tree, self._css = tree, rows.css
        heads = tree.select(rows.css)
        if rows.after_label:
            heads = [head for head in heads if label_key(rows.after_label) in _headings(tree, head)]
        if rows.except_texts:
            heads = [head for head in heads if text_key(tree.text(head)) not in map(text_key, rows.except_texts)]
        if not rows.siblings:  # one cell across a table heads a group of rows
            heads = [head for head in heads if not _spans_table(tree, head)] or heads
        self._head_keys = {tree.key(head): index for index, head in enumerate(heads)}
        self.members = [self._members(head, rows.siblings) for head in heads]
        self._owners: dict[int, int | None] = {
            tree.key(member): index for index, members in enumerate(self.members) for member in members
        }
        self._dealt: dict[tuple[str, bool], dict[int, list[Node]]] = {}

    def scopes(self) -> list[Scope]:
        return [Scope(self.tree, self, index) for index in range(len(self.members))]

    def owner(self, node: Node) -> int | None:
        """The row that holds an element."""
        passed, owner = [], None
        for holder in self.tree.lineage(node):
            key = self.tree.key(holder)
            if key in self._owners:
                owner = self._owners[key]
                break
            passed.append(key)
        self._owners.update(dict.fromkeys(passed, owner))
        return owner

    def is_shared(self, node: Node) -> bool:
        """Whether rows may share an element. One in a row is that row's own, unless it spans the rows below."""
        return self.owner(node) is None or "rowspan" in self.tree.attributes(node)

    def matches(self, css: str, above: bool) -> dict[int, list[Node]]:
        if (css, above) not in self._dealt:
            self._dealt[css, above] = self._above(css) if above else self._inside(css)
        return self._dealt[css, above]

    def _inside(self, css: str) -> dict[int, list[Node]]:
        dealt: dict[int, list[Node]] = defaultdict(list)
        for node in self.tree.select(css):
            if (owner := self.owner(node)) is not None:
                dealt[owner].append(node)
        return dealt

    def _above(self, css: str) -> dict[int, list[Node]]:
        """For each row the last match before it, unless that heads another group of rows."""
        tree, dealt = self.tree, dict[int, list[Node]]()
        wanted = {tree.key(node) for node in tree.select(css) if self.is_shared(node)}
        latest, group = None, None
        for node in tree.select(f"{css}, {self._css}, h1, h2, h3, h4, h5, h6"):
            if tree.key(node) in wanted:
                latest, group = node, None
                if (owner := self.owner(node)) is not None:
                    dealt[owner] = [node]
            elif latest is not None and tree.tag(node) == tree.tag(latest) and self.owner(node) is None:
                latest = None  # another heading of the same rank
            if latest is not None and tree.key(node) in self._head_keys:
                around = [tree.key(holder) for holder in tree.lineage(node)][1:]
                if group is None:
                    shared = {tree.key(holder) for holder in tree.lineage(latest)}
                    group = next(key for key in around if key in shared)
                if group in around:
                    dealt[self._head_keys[tree.key(node)]] = [latest]
        return dealt

    def _members(self, head: Node, siblings: int) -> list[Node]:
        members = [head]
        for item in self.tree.siblings(head) if siblings else ():
            if not isinstance(item, str):
                if len(members) > siblings or self.tree.key(item) in self._head_keys:
                    break
                members.append(item)
        return members


def _spans_table(tree: Tree, row: Node) -> bool:
    cells = tree.children(row) if tree.tag(row) == "tr" else []
    return len(cells) == 1 and tree.attributes(cells[0]).get("colspan", "1") != "1"


def _headings(tree: Tree, row: Node) -> list[str]:
    """The texts before a row's list, and before its table if the list is a table's body."""
    parent = tree.parent(row)
    key = ("headings", tree.key(parent))
    if key not in tree.memo:
        holders = [parent, tree.parent(parent)] if tree.tag(parent) == "tbody" else [parent]
        tree.memo[key] = [label_key(tree.text_before(holder)) for holder in holders]
    return tree.memo[key]  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Scope:
    """The part of a page that holds one record."""

    tree: Tree
    listing: Listing | None = None
    row: int = 0

    @property
    def members(self) -> list[Node]:
        return self.listing.members[self.row] if self.listing else []

    def select(self, css: str, outside: str | None = None) -> list[Node]:
        if self.listing is None or outside == "page":
            return self.tree.select(css)
        return self.listing.matches(css, outside == "above").get(self.row, [])
