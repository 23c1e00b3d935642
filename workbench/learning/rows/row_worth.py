"""How much the rows that a selector finds are like the given ones."""

from __future__ import annotations

from itertools import islice

from workbench.learning.marking import Marked
from workbench.learning.reads.names import is_teaser
from workbench.runtime.checks.shapes import has_digits
from workbench.runtime.checks.surroundings import path_of
from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.documents.text import label_key
from workbench.runtime.rules.ruleset import Variant

_BAD_ROW = 1.5  # a row that is not like the given ones costs more than a good row earns
_SUSPECT_ROW = 0.5  # it stands in other surroundings, or above the first given row, and people start at the top


def starts_with_header(marked: Marked) -> bool:
    """Whether the first row was not given, has no digits, and either should have some or says a field's name."""
    result = marked.traced.result
    if not marked.pairs or 0 in marked.pairs.values():
        return False
    first, given = result.texts[0], result.texts[min(marked.pairs.values())]
    named = any(label_key(str(text)) == label_key(name) for name, text in first.items())
    odd = any(has_digits(str(given[name])) and text and not has_digits(str(text)) for name, text in first.items())
    return (named or odd) and not any(
        has_digits(text) for text in first.values() if isinstance(text, str) and "//" not in text
    )


def fill_of(marked: Marked, variant: Variant, row: int) -> float:
    """The share of a row's own usual cells that are there and readable."""
    cells = marked.traced.cells[row]
    own = [id for id, rule in variant.fields.items() if rule.usual.filled and not all(r.outside for r in rule.reads)]
    typed = dict(zip(cells, marked.traced.result.records[row].values(), strict=True))
    return sum(typed[id] is not None for id in own) / len(own) if own else 1.0


def worth_of(marked: Marked, variant: Variant) -> float:
    """Rows like the given ones count for a selector, and other rows against it."""
    tree, heads = marked.study.tree, [scope.members[0] for scope in marked.traced.scopes]
    kinds, lists = [_surroundings(tree, head) for head in heads], [tree.key(tree.parent(head)) for head in heads]
    given, first = set(marked.pairs.values()), min(marked.pairs.values(), default=0)
    known_kinds, known_lists = {kinds[row] for row in given}, {lists[row] for row in given}
    crowded = {p.row for p in marked.traced.result.problems if p.kind == "several"}
    header, worth = starts_with_header(marked), 0.0
    for row, kind in enumerate(kinds):
        fill = fill_of(marked, variant, row)
        if fill < 0.5 or row in crowded or (header and row == 0):
            worth -= _BAD_ROW
        elif kind not in known_kinds or (fill == 0.5 and lists[row] not in known_lists):
            worth -= _SUSPECT_ROW
        else:
            worth += -_SUSPECT_ROW if row < first and not marked.study.example.rows else 1
    return worth


def _surroundings(tree: Tree, head: Node) -> tuple[str, bool]:
    """Other class names say too little: a calendar's lists may each be named for their month."""
    return path_of(tree, head), any(is_teaser(tree, holder) for holder in islice(tree.lineage(head), 1, 5))
