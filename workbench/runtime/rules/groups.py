"""Deal out to a listing's rows the elements that stand outside them: in their group, their tab or their column."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from ..documents.document import Document, Node
from ..documents.grid import Grids

if TYPE_CHECKING:
    from .scopes import Dealt, Listing

_POINTERS = ("aria-controls", "href", "data-target", "data-bs-target", "data-tab", "for")


def deal_around(listing: Listing, matches: list[Node]) -> Dealt:
    """Give each row the matches of its group, which is the nearest element that holds both a match and a row.

    An element that holds such groups is their list, and its own matches are those of groups with no rows.
    """
    document = listing.document
    holders = _holders_of_rows(listing)
    by_group: dict[int, list[Node]] = {}
    groups: dict[int, Node] = {}
    nearest: dict[int, Node] = {}  # by an element's key, the nearest one around it that holds a row
    for match in matches:
        if listing.owner(match) is not None:
            continue
        passed: list[int] = []
        for holder in document.lineage(match):
            key = document.key(holder)
            if key in holders or key in nearest:
                group = nearest.get(key, holder)
                nearest.update(dict.fromkeys(passed, group))
                groups[document.key(group)] = group
                by_group.setdefault(document.key(group), []).append(match)
                break
            passed.append(key)
    lists = keys_around(document, map(document.parent, groups.values()))
    dealt: Dealt = {}
    for key, own in by_group.items():
        if key not in lists:
            dealt.update(dict.fromkeys(holders[key], own))
    return dealt


def keys_around(document: Document, nodes: Iterable[Node | None]) -> set[int]:
    """Return the keys of these elements and of all their ancestors. None is passed twice, however deep the page."""
    keys: set[int] = set()
    for node in nodes:
        for key in map(document.key, document.lineage(node)):
            if key in keys:
                break
            keys.add(key)
    return keys


def deal_by_header(listing: Listing, matches: list[Node]) -> Dealt:
    """Give each row the match that names its panel or its column: a tab, or a header."""
    matches = [match for match in matches if listing.owner(match) is None]
    return _by_pointer(listing, matches) or _by_column(listing, matches) or _by_position(listing, matches)


def _holders_of_rows(listing: Listing) -> dict[int, list[int]]:
    """Return the numbers of the rows that each element holds, by its key."""
    known = listing.document.aid(_known_holders)
    if listing not in known:
        holders: dict[int, list[int]] = {}
        for number, row in enumerate(listing.rows):
            for holder in listing.document.lineage(row.head):
                holders.setdefault(listing.document.key(holder), []).append(number)
        known[listing] = holders
    return known[listing]


def _known_holders(document: Document) -> dict[Listing, dict[int, list[int]]]:
    return {}


def _by_pointer(listing: Listing, matches: list[Node]) -> Dealt:
    """Pair tabs and panels where one names the id of the other."""
    document = listing.document
    by_panel_id: dict[str, Node] = {}
    by_own_id: dict[str, Node] = {}
    for match in matches:
        for attributes in map(document.attributes, _parts_of_tab(document, match)):
            if "id" in attributes:
                by_own_id[attributes["id"]] = match
            for name in _POINTERS:
                if name in attributes:
                    by_panel_id[attributes[name].rpartition("#")[2]] = match
    by_panel_id.pop("", None)
    holders = _holders_of_rows(listing)
    dealt: Dealt = {}
    for panel in document.select("[id], [aria-labelledby]"):
        attributes = document.attributes(panel)
        tab = by_panel_id.get(attributes.get("id", "")) or by_own_id.get(attributes.get("aria-labelledby", ""))
        if tab is not None:
            dealt.update({number: [tab] for number in holders.get(document.key(panel), ())})
    return dealt


def _parts_of_tab(document: Document, match: Node) -> Iterator[Node]:
    """The element that points to a panel may hold the tab's text, or lie in it."""
    yield from islice(document.lineage(match), 3)
    yield from document.inside(match, "a, button")


def _by_column(listing: Listing, matches: list[Node]) -> Dealt:
    """Pair a table's cells with the nearest match over them."""
    grids = listing.document.aid(Grids)
    headers = [(match, placed) for match in matches if (placed := grids.place(match))]
    dealt: Dealt = {}
    for number, row in enumerate(listing.rows if headers else []):
        if placed := grids.place(row.head):
            grid, slot = placed
            for match, (its_grid, its_slot) in headers:
                is_over = its_slot.rows.start < slot.rows.start and slot.columns.start in its_slot.columns
                if its_grid is grid and is_over:
                    dealt[number] = [match]
    return dealt


def _by_position(listing: Listing, matches: list[Node]) -> Dealt:
    """Pair the nth match with the nth panel, wherever like panels that hold rows are as many as the matches."""
    document = listing.document
    dealt: Dealt = {}
    if len(matches) < 2:
        return dealt
    around_matches = keys_around(document, matches)
    places: dict[int, int | None] = {}  # by an element's key: which panel it is
    for number, row in enumerate(listing.rows):
        for panel in document.lineage(row.head):
            if document.key(panel) in around_matches:
                break
            if document.key(panel) not in places:
                siblings = document.children(document.parent(panel))
                others = [other for other in siblings if document.key(other) not in around_matches]
                places |= dict.fromkeys(map(document.key, siblings)) | _panels_among(document, others, len(matches))
            if (place := places[document.key(panel)]) is not None:
                dealt[number] = [matches[place]]  # the outermost comes last
    return dealt


def _panels_among(document: Document, siblings: list[Node], count: int) -> dict[int, int]:
    """Return by key the places of the siblings of which there are just so many: with one tag, or one class too."""
    kinds: dict[tuple[str, ...], list[int]] = {}
    for node in siblings:
        tag, names = document.tag(node), document.attributes(node).get("class", "").split()
        for kind in {(tag,), (tag, *names[:1])}:
            kinds.setdefault(kind, []).append(document.key(node))
    return {key: place for keys in kinds.values() if len(keys) == count for place, key in enumerate(keys)}
