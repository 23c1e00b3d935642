"""The items of a list that has no element of its own, such as the links after a label."""

from __future__ import annotations

from collections.abc import Iterator

from ..documents.document import Document, Node
from ..documents.text import trim

_ITEM_TAGS = ("a", "dd")
_LONGEST_GAP = 5  # characters between two items, as in ", and"


def may_start_run(document: Document, node: Node) -> bool:
    """It stands beside its label, and a tag or a class of its own tells its like from the next label."""
    if document.tag(node) not in _ITEM_TAGS and "class" not in document.attributes(node):
        return False
    for item in document.siblings(node, backwards=True):
        if trim(item if isinstance(item, str) else document.text(item)):
            return isinstance(item, str) or not _is_like(document, item, node)
    return False


def runs_from(document: Document, firsts: list[Node]) -> list[Node]:
    """Each element once."""
    return list({document.key(node): node for first in firsts for node in _run_from(document, first)}.values())


def _run_from(document: Document, first: Node) -> Iterator[Node]:
    """An element and its like after it, for as long as nothing but a comma or an "and" stands between them."""
    yield first
    gap = ""
    for item in document.siblings(first):
        if not isinstance(item, str) and _is_like(document, item, first):
            if document.text(item).endswith(":"):
                return
            gap = ""
            yield item
            continue
        gap += item if isinstance(item, str) else document.text(item)
        if len(" ".join(trim(gap).split())) > _LONGEST_GAP or ":" in gap or _is_label(document, item):
            return


def _is_like(document: Document, node: Node, other: Node) -> bool:
    same_class = document.attributes(node).get("class") == document.attributes(other).get("class")
    return same_class and document.tag(node) == document.tag(other)


def _is_label(document: Document, item: Node | str) -> bool:
    """However short it is, a word in an element of another kind names something else."""
    return not isinstance(item, str) and any(map(str.isalpha, document.text(item)))
