"""The values that a style sheet may hide, where that sheet could not be had."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from ..documents.document import Node
from ..documents.text import shortened
from ..rules.cells import Cell
from ..rules.statuses import status_step
from .problems import Kind, problem

_HIDING_NAME = re.compile(
    r"(?:(?:is|js|u|d|display|w-condition)-|.*(?:--|__))?(?:hidden|hide|none|invisible|off|inactive)"
)
_SHOWING_NAME = re.compile(r"(?:sm|md|lg|xl):(?:block|flex|grid|inline|table).*|d-(?:sm|md|lg|xl)-(?!none).*")
_LEVELS = 4  # around a value, on a page about one record


def doubt_what_a_sheet_may_hide(cells: Sequence[Cell]) -> None:
    """Give a problem to each of a field's values that a visitor may not see.

    Most of a page reads the same without its sheets. So a value is doubted only if it is named like something hidden,
    or looks like a badge that every record has and only some show.
    """
    if not cells or not (missing := cells[0].document.missing_sheets):
        return
    shown = [cell for cell in cells if cell.hits and cell.read and cell.read.is_shown]
    by_text: dict[str, list[Cell]] = defaultdict(list)
    for cell in shown:
        by_text[cell.text].append(cell)
    for alike in by_text.values():
        is_badge = 2 * len(alike) > len(cells) and _is_switched(alike)
        for cell in alike:
            if is_badge or _is_named_hidden(cell):
                cell.problems.append(problem(Kind.MISSING_SHEET, cell.text, shortened(missing[0])))


def _is_switched(alike: list[Cell]) -> bool:
    """Whether a text that most records have is a status, or has other classes in some of them."""
    if status_step(alike[0].read) or alike[0].field.name == "status":
        return True
    return len({cell.document.attributes(cell.node).get("class") for cell in alike}) > 1


def _is_named_hidden(cell: Cell) -> bool:
    """Whether an element that gives the value some of its text has such a class, and none that shows it on a laptop."""
    document = cell.document
    inside = [node for node in document.inside(cell.node, "[class]") if not document.hider(node)]
    for node in (*_around(cell), *(node for node in inside if _adds_to(cell, node))):
        names = document.attributes(node).get("class", "").lower().split()
        if any(map(_HIDING_NAME.fullmatch, names)) and not any(map(_SHOWING_NAME.fullmatch, names)):
            return True
    return False


def _adds_to(cell: Cell, node: Node) -> bool:
    text = cell.document.text(node)
    return bool(text) and (text in cell.text or cell.text in text)


def _around(cell: Cell) -> list[Node]:
    """Return the value's element and those around it, up to its row."""
    document = cell.document
    if cell.scope.is_page or not document.holds(cell.scope.row.head, cell.node):
        return list(islice(document.lineage(cell.node), _LEVELS))
    nodes = []
    for node in document.lineage(cell.node):
        nodes.append(node)
        if document.key(node) == document.key(cell.scope.row.head):
            break
    return nodes
