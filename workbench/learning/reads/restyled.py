"""A witness of last resort, for the day when a site renames its classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from workbench.learning.reads.locators import is_marked_label
from workbench.learning.reads.names import lasting_names, tag_name
from workbench.learning.sampling import evenly
from workbench.runtime.documents.document import METADATA_TAGS, Document, Node
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.places import Elements, outermost
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.restyled import Restyled, Step, marks_of

_LEVELS = 8
_CELLS = 6
_ITEMS = 4


def restyled_read(cells: Sequence[Cell]) -> Read | None:
    """From the cells that one read gives on several pages, the confirmed ones first."""
    first = cells[0]
    read = first.read
    if read is None or not isinstance(read.place, Elements) or first.document.tag(first.node) in METADATA_TAGS:
        return None
    start = _elements(first, read.place)[0]
    path = _path(first.document, start)
    marks = marks_of(first.document, start)
    for cell in cells[:_CELLS]:
        for node in evenly(_elements(cell, read.place), _ITEMS):
            other = _path(cell.document, node)
            if [step[0] for step in other] == [step[0] for step in path]:
                path = [tuple(filter(theirs.__contains__, ours)) for ours, theirs in zip(path, other, strict=True)]
                marks &= marks_of(cell.document, node)
    if all(len(step) == 1 for step in path):
        return None
    place = Restyled(tuple(path), tuple(sorted(marks)), read.place.hidden, read.place.and_next)
    if is_marked_label(first.document, start):
        place = replace(place, label=read.place.after_label)
    if read.place.each:
        tags = {tag_name(cell.document, node) for cell in cells for node in _items(cell)}
        place = replace(place, each=", ".join(sorted(tags)))
    return replace(read, place=place)


def _elements(cell: Cell, place: Elements) -> list[Node]:
    """Those to find again. A list's items may differ, so it is the element around them."""
    if not place.each:
        return _items(cell)[:1] if place.and_next else _items(cell)
    holders = outermost(cell.document, replace(place, each=None).nodes(cell.scope))
    return [holder for holder in holders if any(cell.document.holds(holder, item) for item in _items(cell))]


def _items(cell: Cell) -> list[Node]:
    return [node for hit in cell.hits for node in hit.nodes]


def _path(document: Document, node: Node) -> list[Step]:
    steps: list[Step] = []
    for holder in islice(document.lineage(node), _LEVELS):
        tag = tag_name(document, holder)
        if tag == "body":
            break
        steps.insert(0, (tag,) if tag == "tbody" else (tag, *lasting_names(document, holder)))
    return steps
