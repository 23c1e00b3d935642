"""Tell a listing's records from what frames them, such as headers and totals, and notice records that it misses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.documents.grid import is_header
from workbench.runtime.documents.text import normal
from workbench.runtime.rules.scopes import Listing, Scope

_TOTAL = r"(?:\b(?:sub-?)?totals?\b|\b(?:totale|totaal|gesamt|summe|insgesamt|sum)\b|合计|合計|總計)"
_QUALIFIERS = r"(?:\b(?:grand|net|all|of|top|\d+|assets|holdings|portfolio|investments|equities|fund)\b|\W)*"
_ONLY_TOTAL, _HAS_TOTAL = re.compile(_QUALIFIERS + _TOTAL + _QUALIFIERS), re.compile(_TOTAL)
_ROUNDING = 0.005


def is_heading(scope: Scope, headers: set[str]) -> bool:
    """Whether a row of a table is in its head or foot, or repeats its header."""
    tree, head = scope.tree, scope.members[0]
    if tree.tag(head) != "tr" and tree.attributes(head).get("role") != "row":
        return False
    cells = tree.children(head)
    return (
        tree.tag(tree.parent(head)) in ("thead", "tfoot")
        or all(tree.tag(cell) == "th" or tree.attributes(cell).get("role") == "columnheader" for cell in cells)
        or (bool(headers) and any(is_header(tree, cell, headers) for cell in cells))
    )


def total_words(scope: Scope) -> str | None:
    """ "all" if a row's first text says total and no more, and "some" if it has that word, as a name may."""
    tree, head = scope.tree, scope.members[0]
    first = normal(
        next(filter(None, map(tree.lines, tree.children(head) or [head])), "").partition("\n")[0][:60]
    ).casefold()
    return None if not _HAS_TOTAL.search(first) else "all" if _ONLY_TOTAL.fullmatch(first) else "some"


def adds_up(text: str, above: Sequence[str]) -> bool:
    """Whether a cell is the sum of those above it, with either decimal mark."""
    for mark in ".,":
        total, *parts = (re.sub(rf"[^\d{mark}]", "", cell).replace(",", ".") for cell in (text, *above))
        if len(parts) > 1 and all(re.fullmatch(r"\d{1,30}(?:\.\d+)?", digits) for digits in (total, *parts)):
            whole = float(total)
            if whole and abs(sum(map(float, parts)) - whole) <= _ROUNDING * whole:
                return True
    return False


def _make(tree: Tree, row: Node) -> tuple[object, ...]:
    return tuple((tree.tag(child), tree.attributes(child).get("class")) for child in tree.children(row))


def lookalikes(listing: Listing, records: Sequence[Scope], candidates: Iterable[Node] | None = None) -> list[Node]:
    """Elements that are made like the records, but are in no row. By default only the rows' siblings are tried."""
    tree, heads = listing.tree, [scope.members[0] for scope in records]
    if candidates is None:
        parents = {tree.key(parent): parent for parent in map(tree.parent, heads)}
        candidates = (child for parent in parents.values() for child in tree.children(parent))
    others = [node for node in candidates if listing.owner(node) is None and tree.lines(node)]
    makes = {(tree.tag(head), make) for head in heads[:50] if others and len(make := _make(tree, head)) > 1}
    alike = (node for node in others if (tree.tag(node), _make(tree, node)) in makes)
    return [
        node for node in alike if any(map(str.isdigit, tree.lines(node))) == any(map(str.isdigit, tree.lines(heads[0])))
    ]


def tables_of(records: Sequence[Scope]) -> int:
    """How many tables the records are spread over."""
    rows = [(scope.tree, scope.members[0]) for scope in records if scope.tree.tag(scope.members[0]) == "tr"]
    return len({tree.key(next((n for n in tree.lineage(row) if tree.tag(n) == "table"), row)) for tree, row in rows})
