"""Enumerate reads for one value: every locator for every spot."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.locate.index import Index
from workbench.learning.locate.spots import Finder, Spot
from workbench.learning.reads.locators import Located, label_cost, locators
from workbench.learning.reads.names import tag_name
from workbench.learning.search.options import THOROUGH, Breadth
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.grid import cell_of
from workbench.runtime.documents.labels import could_be_label
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import AsAbove, Read
from workbench.runtime.rules.scopes import Listing, Scope
from workbench.runtime.rules.steps import Between
from workbench.runtime.rules.takes import Json, Source, TextAfter

_WAYS_PER_ELEMENT = 7
_WAYS_WITH_ALL_LOCATORS = 2
_FEW_LOCATORS = 10
_ROWS_ABOVE = 30
_BY_ATTRIBUTE = re.compile(r"[\w-]+\[[\w-]+\]")


@dataclass(frozen=True)
class Candidate:
    read: Read
    cost: float
    origin: object = None  # candidates with one origin differ only in their locator
    clicked: bool = False  # it aims at the element that the analyst clicked
    partial: bool = False  # its text is only a part of the value


def for_value(lesson: Lesson, value: str, breadth: Breadth = THOROUGH) -> list[Candidate]:
    """Reads that may give one value."""
    finder = Finder(lesson)
    spots = finder.spots(value)
    found = for_spots(finder, spots, breadth)
    if not lesson.scope.is_page:
        nodes = [spot.node for spot in spots if spot.place is None]
        if lesson.anchor is not None:
            nodes.append(lesson.anchor)
        if all(spot.partial for spot in spots) or any(map(lesson.scope.listing.is_shared, nodes)):
            found += _outside_row(lesson, value, breadth)
        if not spots:
            found += _as_above(lesson, value, breadth)
    return [candidate for candidate in found if not _spells_out(candidate.read, value)]


def _spells_out(read: Read, value: str) -> bool:
    """A selector with this page's value in it would match no other page."""
    if len(value) < 3 or not isinstance(read.place, Elements) or '"' not in read.place.css:
        return False
    slug = "/" + "-".join(value.lower().split()) + "/"
    return any(value in text or slug == text for text in re.findall(r'"([^"]*)"', read.place.css))


def for_spots(finder: Finder, spots: list[Spot], breadth: Breadth = THOROUGH) -> list[Candidate]:
    document = finder.document
    by_element: dict[object, list[Spot]] = {}
    for spot in spots:
        by_element.setdefault((document.key(spot.node), spot.json_path), []).append(spot)
    groups = sorted(by_element.values(), key=lambda ways: not finder.lesson.touches(ways[0].node))
    promising = sorted(groups[: breadth.elements * 4], key=lambda ways: _promise(finder, ways[0]))
    found: list[Candidate] = []
    for ways in promising[: breadth.elements]:
        ways.sort(key=lambda spot: finder.lesson.is_own_text(_own_label(finder, spot)))
        for rank, spot in enumerate(ways[:_WAYS_PER_ELEMENT]):
            found += _for_spot(finder, spot, None if rank < _WAYS_WITH_ALL_LOCATORS else _FEW_LOCATORS)
    return found


def _for_spot(finder: Finder, spot: Spot, most: int | None) -> Iterator[Candidate]:
    origin = (id(finder.document), finder.document.key(spot.node), spot.how)
    if spot.place:
        yield Candidate(Read(spot.place, spot.take, spot.steps), spot.cost, origin)
        return
    located = _locators_for(finder, spot)[:most]
    clicked = finder.lesson.touches(spot.node)
    if clicked:
        located += _by_count(finder.scope, spot.node, located)
    cost = spot.cost + _inside_cell(finder, spot)
    is_own_text = finder.lesson.is_own_text
    follows_own_text = is_own_text(_own_label(finder, spot))
    for price, where in located:
        if follows_own_text or is_own_text(where.after_label):
            price += weights.VALUE_AS_LABEL
        yield Candidate(spot.read(where), cost + price, origin, clicked, spot.partial)


def _inside_cell(finder: Finder, spot: Spot) -> float:
    if not finder.lesson.field.value_type.is_numeric or not spot.take.is_shown or finder.scope.is_page:
        return 0.0
    cell = cell_of(finder.document, spot.node)
    is_all = cell is not None and finder.index.span(cell) == finder.index.span(spot.node)
    return weights.INSIDE_CELL if is_all and finder.document.key(cell) != finder.document.key(spot.node) else 0.0


def _by_count(scope: Scope, node: Node, located: list[Located]) -> list[Located]:
    """The last resort, which reaches any element that can be clicked: the nth match of its best selector."""
    plain = next((where for _, where in located if not where.is_labelled), Elements("*"))
    keys = list(map(scope.document.key, scope.select(plain.css)))
    key = scope.document.key(node)
    return [(weights.NTH_MATCH, replace(plain, nth=keys.index(key)))] if key in keys else []


def _promise(finder: Finder, spot: Spot) -> tuple[bool, float]:
    cost = spot.cost if spot.place else spot.cost + _locators_for(finder, spot)[0][0]
    return not finder.lesson.touches(spot.node), cost


def _locators_for(finder: Finder, spot: Spot) -> list[Located]:
    document, node = finder.document, spot.node
    found = locators(finder.scope, node, finder.hints)
    if isinstance(spot.take, Json | Source):
        by_attribute = [pair for pair in found[2:] if _BY_ATTRIBUTE.fullmatch(pair[1].css)]
        return [(weights.SCRIPT_LOCATOR * cost, where) for cost, where in found[:2] + by_attribute[:1]]
    if spot.take.is_shown:  # an element's own words are the value, not a sign of it
        found = [pair for pair in found if pair[1].with_text is None]
    label = _own_label(finder, spot)
    if not label or not could_be_label(label):
        return found
    firm = [where.css for _, where in found if not where.is_labelled and not where.counts]
    starts = squeezed(document.text(node)).startswith(squeezed(label))
    labelled = []
    for number, css in enumerate(dict.fromkeys([*firm[:2], tag_name(document, node)])):
        cost = label_cost(label, finder.hints) + weights.NEXT_CHOICE * number
        labelled.append((cost, Elements(css, with_text=label if starts else None)))
    return sorted([*reversed(labelled), *found], key=lambda pair: pair[0])


def _own_label(finder: Finder, spot: Spot) -> str | None:
    """A label that is part of what is read: the marker of a cut, or the element that the text follows."""
    for step in spot.steps:
        if isinstance(step, Between):
            return step.after
    if isinstance(spot.take, TextAfter) and not spot.steps:
        return finder.document.text(spot.node)
    return None


def _outside_row(lesson: Lesson, value: str, breadth: Breadth) -> Iterator[Candidate]:
    """A value that rows share: the page's own, or a heading above a group of rows."""
    finder = Finder(replace(lesson, scope=lesson.scope.page))
    shared = [spot for spot in _page_spots(finder, value) if lesson.scope.listing.is_shared(spot.node)]
    homes = {id(spot): _only_row_beside(lesson.scope, spot.node) for spot in shared}
    of_page = [spot for spot in shared if homes[id(spot)] is None]
    of_row = [spot for spot in shared if homes[id(spot)] == lesson.scope.number]
    for candidate in _shared_reads(finder, of_row, breadth):
        if isinstance(candidate.read.place, Elements) and candidate.read.place.outside == "above":
            yield candidate
    yield from _shared_reads(finder, of_page, breadth)


def _only_row_beside(scope: Scope, node: Node) -> int | None:
    """The row in whose own block an element stands, though not in the row itself. Then it is that record's alone."""
    document, listing = scope.document, scope.listing
    if len(listing.rows) < 2 or listing.owner(node) is not None:
        return None
    index = document.aid(Index)
    for holder in document.lineage(node):
        start, end = index.span(holder)
        inside = list(islice(_rows_within(index, listing, start, end), 2))
        if inside:
            return inside[0] if len(inside) == 1 else None
    return None


def _rows_within(index: Index, listing: Listing, start: int, end: int) -> Iterator[int]:
    for number, row in enumerate(listing.rows):
        before, after = index.span(row.head)
        if start <= before < after <= end:
            yield number


def _shared_reads(finder: Finder, spots: list[Spot], breadth: Breadth) -> Iterator[Candidate]:
    for candidate in for_spots(finder, spots, breadth):
        read, cost = candidate.read, candidate.cost + weights.OUTSIDE_ROW
        if not isinstance(read.place, Elements):
            yield Candidate(read, cost, candidate.origin)
            continue
        if read.json_path is None and not read.place.counts and not read.place.is_labelled:
            above = replace(read, place=replace(read.place, outside="above"))
            yield Candidate(above, cost + weights.ABOVE_ROW, ("above", candidate.origin))
        if read.counts:
            cost += weights.COUNTED_OUTSIDE_ROW
        yield Candidate(replace(read, place=replace(read.place, outside="page")), cost, candidate.origin)


def _page_spots(finder: Finder, value: str) -> list[Spot]:
    """They are the same for every set of rows that is tried."""
    known, lesson = finder.document.aid(_known_spots), finder.lesson
    key = (lesson.field.name, lesson.field.type, value, lesson.setting, lesson.anchor is None)
    if key not in known:
        known[key] = [spot for spot in finder.spots(value) if not spot.partial]
    return known[key]


def _known_spots(document: object) -> dict[object, list[Spot]]:
    return {}


def _as_above(lesson: Lesson, value: str, breadth: Breadth) -> Iterator[Candidate]:
    """A value that is left blank because the row above has it. Only a table's blank cell says that."""
    scope = lesson.scope
    if scope.row.line is not None or scope.document.tag(scope.row.head) != "tr":
        return
    for number in reversed(range(max(0, scope.number - _ROWS_ABOVE), scope.number)):
        finder = Finder(replace(lesson, scope=scope.listing.scope(number)))
        spots = [spot for spot in finder.spots(value) if not spot.partial]
        for candidate in for_spots(finder, spots, breadth):
            yield Candidate(Read(AsAbove(candidate.read)), candidate.cost + weights.AS_ABOVE, candidate.origin)
        if spots:
            return
