"""What a row shows that no field reads, as answers for a value that it lacks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from workbench.app.review.offers import offer_for
from workbench.app.review.review import Review
from workbench.runtime.documents.document import Node

_MOST_TRIED = 12
_LONGEST = 200  # characters


def leftovers(review: Review) -> list[tuple[Node, str]]:
    """Those that could be the value in hand, the likeliest first."""
    found: dict[str, tuple[float, Node]] = {}
    for node in islice(_unread_elements(review), _MOST_TRIED):
        for use in offer_for(review, node).likely:
            if use.field == review.field and len(use.text) <= _LONGEST:
                found.setdefault(use.text, (use.score, node))
    ranked = sorted(found, key=lambda text: -found[text][0])
    return [(found[text][1], text) for text in ranked]


def _unread_elements(review: Review) -> Iterator[Node]:
    """The innermost that have text. A link's words are not read with its address."""
    document = review.document
    read: list[Node] = []
    for field in review.rules.schema.read_fields:
        if not field.is_link:
            read += review.cell(review.line, field).nodes
    for member in review.row_elements(review.lines[review.line]):
        for node in (member, *document.inside(member, "*")):
            if not document.text(node) or any(map(document.text, document.children(node))):
                continue
            if document.hider(node) is None and not any(document.holds(holder, node) for holder in read):
                yield node
