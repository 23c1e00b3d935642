"""Find a page's variant and its records, and weigh every cell."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from workbench.pages.text import label_key
from workbench.pages.tree import Tree
from workbench.rules.reads import Rows
from workbench.rules.scopes import Listing, Scope
from workbench.rules.tables import is_header
from workbench.rules.weighing import Finding, Weigher

Cells = dict[str, Finding]

_TOTAL = r"(?:grand|sub-?)?totals?|totale|totaal|gesamt|summe|insgesamt|合计|合計|總計"
_ONLY_TOTAL = re.compile(rf"(?:{_TOTAL})(?:net|all|of|top\d*|(?:asset|holding|investment)s?|portfolio|\W)*")
_STARTS_TOTAL = re.compile(_TOTAL)


def familiarity(tree: Tree, landmarks: Sequence[str]) -> float:
    """The share of a layout's landmarks that a page has."""
    return sum(bool(tree.select(css)) for css in landmarks) / len(landmarks) if landmarks else 0.0


def nearest_layout(tree: Tree, layouts: Sequence[Sequence[str]]) -> int:
    """Which variant reads a page: the one with most of its landmarks there, and the later of equals."""
    if len(layouts) < 2:
        return 0
    return max(range(len(layouts)), key=lambda index: (familiarity(tree, layouts[index]), index))


def find_records(tree: Tree, rows: Rows | None, weighers: Mapping[str, Weigher]) -> list[tuple[Scope, Cells]]:
    """A detail page's one record, or a listing's rows without its headers, totals and empty rows."""
    scopes = Listing(tree, rows).scopes() if rows else [Scope(tree)]
    records = [(scope, {id: weigher.weigh(scope) for id, weigher in weighers.items()}) for scope in scopes]
    if rows is None or rows.keep_all:
        return records
    reads = [read for weigher in weighers.values() for read in (*weigher.rule.reads, *weigher.rule.witnesses)]
    headers = {label_key(read.column) for read in reads if read.column}
    own = [id for id, weigher in weighers.items() if not all(read.outside for read in weigher.rule.reads)]
    filled = [id for id in own if weighers[id].rule.usual.filled]
    return [
        (scope, cells)
        for scope, cells in records
        if any(cells[id].hits for id in own)
        and not is_frame(scope, headers, incomplete=not all(cells[id].hits for id in filled))
    ]


def is_frame(scope: Scope, headers: set[str], incomplete: bool) -> bool:
    """Whether a row is a header or a total. A company may be called Total, but its row is then complete."""
    tree, head = scope.tree, scope.members[0]
    cells = tree.children(head)
    if tree.tag(head) == "tr" or tree.attributes(head).get("role") == "row":
        if tree.tag(tree.parent(head)) in ("thead", "tfoot"):
            return True
        if all(tree.tag(cell) == "th" or tree.attributes(cell).get("role") == "columnheader" for cell in cells):
            return True
        if headers and any(is_header(tree, cell, headers) for cell in cells):
            return True
    first = label_key(next(filter(None, map(tree.lines, cells or [head])), "").partition("\n")[0][:60])
    return bool((_STARTS_TOTAL.match if incomplete else _ONLY_TOTAL.fullmatch)(first))
