"""The texts that a visitor can see or unfold, one by one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...documents.document import UNSHOWN_TAGS, Document, Node
from ...documents.json_tables import TABLE_TAG
from ...documents.text import one_line
from ..folding import is_folded

NO_RECORDS = UNSHOWN_TAGS | {"select", "datalist", "textarea", TABLE_TAG}


def is_out_of_sight(document: Document, node: Node) -> bool:
    return document.hides(node) and not is_folded(document, node)


def pieces_of(document: Document, items: Iterable[Node | str]) -> Iterator[str]:
    """Yield the texts among and in these elements, each on one line. A caller may stop early, at no further cost."""
    levels = [iter(items)]
    while levels:
        item = next(levels[-1], None)
        if item is None:
            levels.pop()
        elif isinstance(item, str):
            if piece := one_line(item):
                yield piece
        elif document.tag(item) not in NO_RECORDS and not is_out_of_sight(document, item):
            levels.append(iter(document.contents(item)))
