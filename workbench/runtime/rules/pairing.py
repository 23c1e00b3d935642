"""Pairs two lists of one row by where their items stand, as each of a film's times stands under one of its days."""

from __future__ import annotations

from collections.abc import Sequence

from ..documents.document import Document, Node
from .parts import Hit


def paired(document: Document, inner: Sequence[Hit], outer: Sequence[Hit]) -> list[int] | None:
    """Return for each inner hit the number of the outer hit that it belongs to, or None if the page does not show it.

    That is the nearest on one side, in the smallest element that holds one. Each outer hit must be taken.
    """
    held: dict[int, list[int]] = {}
    for number, hit in enumerate(outer):
        for node in document.lineage(hit.nodes[0]):
            held.setdefault(document.key(node), []).append(number)
    boxes: dict[int, Node] = {}
    members: dict[int, list[int]] = {}
    for number, hit in enumerate(inner):
        box = next(node for node in document.lineage(hit.nodes[0]) if document.key(node) in held)
        boxes[document.key(box)] = box
        members.setdefault(document.key(box), []).append(number)
    if sorted(number for key in boxes for number in held[key]) != list(range(len(outer))):
        return None
    pairs = {}
    for key, box in boxes.items():
        offsets = _offsets(document, box)
        heads = sorted((_offset(document, offsets, outer[number]), number) for number in held[key])
        items = [(_offset(document, offsets, inner[number]), number) for number in members[key]]
        leads = heads[0][0] <= min(items)[0]
        for place, number in items:
            beside = [head for at, head in heads if (at <= place if leads else at >= place)]
            if not beside:
                return None
            pairs[number] = beside[-1] if leads else beside[0]
    if len(set(pairs.values())) < len(outer):
        return None
    return [pairs[number] for number in range(len(inner))]


def _offsets(document: Document, box: Node) -> dict[int, int]:
    """Return by key how many shown characters of the box come before each element in it."""
    offsets, count = {}, 0
    pending: list[Node | str] = [box]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            count += _length(item)
            continue
        offsets[document.key(item)] = count
        pending += document.children(item)[::-1] if document.unshown(item) else document.contents(item)[::-1]
    return offsets


def _offset(document: Document, offsets: dict[int, int], hit: Hit) -> int:
    return offsets[document.key(hit.nodes[0])] + _length(hit.before)


def _length(text: str) -> int:
    return len("".join(text.split()))
