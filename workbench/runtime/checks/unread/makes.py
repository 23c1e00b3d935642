"""Find the elements that are made like a page's rows, whatever their texts say."""

from __future__ import annotations

from ...documents.document import Document, Node
from ...documents.text import has_digits
from .rest import RestOfPage

_TELLING = 5  # elements; a row with fewer is known only by their classes too
_MOST_MAKES = 4  # the page is searched once for each
_MOST_PARTS = 5  # of a row go into the selector, which only picks the candidates


def made_like_rows(rest: RestOfPage) -> list[Node]:
    """Return the elements outside the rows whose parts have the tags of some row's parts."""
    document = rest.document
    rows = [entry for entry in rest.sample if entry.scope.row.line is None]
    parts = [own for entry in rows if (own := _parts(document, entry.head))]
    candidates = []
    for css in list(dict.fromkeys(_selector(document, own) for own in parts))[:_MOST_MAKES]:
        holders = map(document.parent, document.select(css))
        candidates += [node for node in holders if not (rest.is_taken(node) or rest.holds_rows(node))]
    if not candidates:
        return []
    with_classes = {_tags_and_classes(document, own) for own in parts}
    by_size: dict[int, list[list[Node]]] = {}
    for own in parts:
        by_size.setdefault(_size(document, own), []).append(own)
    found = []
    for node in candidates:
        own = document.children(node)
        make = _tags_and_classes(document, own)
        is_named = any(name for _, name in make) or document.key(document.parent(node)) in rest.lists
        if (is_named and make in with_classes) or _has_a_skeleton(document, own, by_size):
            text = document.text(node)
            if text and any(has_digits(text) == has_digits(entry.text) for entry in rows):
                found.append(node)
    return found


def _size(document: Document, parts: list[Node]) -> int:
    return sum(len(document.subtree_keys(part)) for part in parts)


def _has_a_skeleton(document: Document, parts: list[Node], rows_by_size: dict[int, list[list[Node]]]) -> bool:
    """Return whether these elements, and all in them, have the tags of some row's."""
    size = _size(document, parts)
    if size < _TELLING or size not in rows_by_size:
        return False
    return _skeleton(document, parts) in (_skeleton(document, own) for own in rows_by_size[size])


def _parts(document: Document, row: Node) -> list[Node]:
    """Return the first elements in a row that stand side by side."""
    parts = document.children(row)
    while len(parts) == 1:
        parts = document.children(parts[0])
    return parts


def _selector(document: Document, parts: list[Node]) -> str:
    """Return a selector for the last of any elements that follow each other as these do."""
    tags = [tag if tag.replace("-", "").isalnum() else "*" for tag in map(document.tag, parts[:_MOST_PARTS])]
    return " + ".join([f"{tags[0]}:first-child", *tags[1:]]) + (":last-child" if len(tags) == len(parts) else "")


def _tags_and_classes(document: Document, parts: list[Node]) -> tuple[tuple[str, str | None], ...]:
    return tuple((document.tag(part), document.attributes(part).get("class")) for part in parts)


def _skeleton(document: Document, parts: list[Node]) -> tuple[str, ...]:
    """Return the tags of these elements and of all in them."""
    return tuple(document.tag(node) for part in parts for node in (part, *document.descendants(part)))
