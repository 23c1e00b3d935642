"""Enumerate reads for a lesson: every locator for every place, and joins where no one place holds the value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.locate.places import Finder, Place
from workbench.learning.reads.locators import Priced, could_be_label, label_cost, locators, selectors
from workbench.learning.reads.names import tag_name
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import Scope

_ELEMENTS, _WAYS_PER_ELEMENT, _PARTS = 16, 7, 6
_JOINERS = (" | ", "|", " · ", " • ", " – ", " - ", " / ", "; ", ", ", "\n", ".")


@dataclass(frozen=True)
class Candidate:
    read: Read
    cost: float
    origin: object = None  # candidates with one origin differ only in their locator
    clicked: bool = False  # it aims at the element that the analyst clicked


def located(how: Read, where: Read) -> Read:
    return replace(
        how, css=where.css, after_label=where.after_label, column=where.column, with_text=where.with_text, nth=where.nth
    )


def for_value(lesson: Lesson, value: str) -> list[Candidate]:
    """Reads that may give one value."""
    finder = Finder(lesson)
    places = finder.places(value)
    found = for_places(finder, lesson.scope, places)
    listing, nodes = (
        lesson.scope.listing,
        [place.node for place in places] + [lesson.anchor] * (lesson.anchor is not None),
    )
    if listing and (not found or any(map(listing.is_shared, nodes))):
        found += _outside_row(lesson, value)
    # A selector that spells out this page's value would match no other page.
    return [
        c
        for c in found
        if len(value) < 3 or not any(value in text for text in re.findall(r'"([^"]*)"', c.read.css or ""))
    ]


def for_places(finder: Finder, scope: Scope, places: list[Place]) -> list[Candidate]:
    lesson, tree = finder.lesson, finder.tree
    if lesson.anchor is not None:
        places = sorted(places, key=lambda place: not lesson.touches(place.node))
    by_element: dict[object, list[Place]] = {}
    for place in places:
        by_element.setdefault((tree.key(place.node), place.how.json), []).append(place)
    promising = sorted(by_element.values(), key=lambda ways: _promise(finder, scope, ways[0]))
    found = []
    for ways in promising[:_ELEMENTS]:
        for rank, place in enumerate(ways[:_WAYS_PER_ELEMENT]):
            origin = (id(tree), tree.key(place.node), place.how)
            if place.complete:
                found.append(Candidate(replace(place.how, css=None), place.cost, origin))
                continue
            wheres = _locators_for(finder, scope, place)[: None if rank < 2 else 10]
            clicked = lesson.anchor is not None and lesson.touches(place.node)
            for cost, where in wheres + (_by_count(scope, place.node, wheres) if clicked else []):
                found.append(Candidate(located(place.how, where), place.cost + cost, origin, clicked))
    return found


def _by_count(scope: Scope, node: Node, wheres: list[Priced]) -> list[Priced]:
    """The last resort, which reaches any element that can be clicked: the nth match of its best selector."""
    plain = next((where for _, where in wheres if where == Read(css=where.css)), Read(css="*"))
    keys = [scope.tree.key(match) for match in scope.select(plain.css or "*")]
    key = scope.tree.key(node)
    return [(weights.NTH_MATCH, replace(plain, nth=keys.index(key)))] if key in keys else []


def _promise(finder: Finder, scope: Scope, place: Place) -> tuple[bool, float]:
    unclicked = finder.lesson.anchor is not None and not finder.lesson.touches(place.node)
    return unclicked, place.cost + (0.0 if place.complete else _locators_for(finder, scope, place)[0][0])


def _locators_for(finder: Finder, scope: Scope, place: Place) -> list[Priced]:
    tree, node, how = finder.tree, place.node, place.how
    found = locators(scope, node, finder.hints)
    if how.json is not None or how.take == "source":  # the path or the marker does the choosing
        return [(cost / 10, where) for cost, where in found[:2]]
    if how.attr is None:  # an element's own words are the value, not a sign of it
        found = [pair for pair in found if pair[1].with_text is None]
    label = how.cut.after if how.cut else tree.text(node) if how.take == "text_after" else None
    if label and could_be_label(label):
        cost = label_cost(label, finder.hints)
        firm = [where.css for _, where in found if where == Read(css=where.css) and not where.positional]
        starts = how.take == "text_after" or squeezed(tree.text(node)).startswith(squeezed(label))
        for extra, css in enumerate(dict.fromkeys([*firm[:2], tag_name(tree, node)])):
            found = [(cost + 0.1 * extra, Read(css=css, with_text=label if starts else None)), *found]
        found.sort(key=lambda pair: pair[0])
    return found


def _outside_row(lesson: Lesson, value: str) -> list[Candidate]:
    """A value that rows share: the page's own, or a heading above a group of rows."""
    finder, listing = Finder(lesson, whole_page=True), lesson.scope.listing
    places = [place for place in finder.places(value) if listing and listing.is_shared(place.node)]
    found = []
    for candidate in for_places(finder, Scope(finder.tree), places):
        read, cost = candidate.read, candidate.cost + weights.OUTSIDE_ROW
        if read.css and read.json is None and not read.positional and read == located(read, Read(css=read.css)):
            found.append(Candidate(replace(read, outside="above"), cost + 0.2, ("above", candidate.origin)))
        found.append(Candidate(replace(read, outside="page"), cost + read.positional, candidate.origin))
    return found


def paragraphs(lesson: Lesson, value: str) -> Iterator[Candidate]:
    """A text that runs over several sibling elements, such as a description."""
    finder = Finder(lesson)
    tree, index = finder.tree, finder.index
    opening = next((at for size in (None, 200, 60, 25) if (at := finder.stretches(value[:size]))), [])
    wanted = squeezed(value)
    for start, end in opening[:3]:
        for first in islice(tree.lineage(index.holder(start, min(end, start + 10))), 4):
            own = squeezed(tree.text(first))
            if index.span(first)[0] == start and own != wanted and wanted.startswith(own):
                for cost, read in items_like(lesson.scope, [first], finder.hints):
                    yield Candidate(replace(read, join=" "), cost + weights.JOINED, ("paragraphs", tree.key(first)))


def items_like(scope: Scope, items: list[Node], hints: frozenset[str]) -> Iterator[Priced]:
    """Locators for a list: for its first item, or for the element around it together with its items."""
    tree, first = scope.tree, items[0]
    kinds = {tag_name(tree, item) for item in items}
    if len(kinds) == 1:
        yield from ((cost, where) for cost, where in locators(scope, first, hints) if where.with_text is None)
    shared = set.intersection(*({tree.key(n) for n in tree.lineage(tree.parent(item))} for item in items))
    holders = [node for node in tree.lineage(first) if tree.key(node) in shared][:3]
    tags = ", ".join(sorted(kinds))
    named = ", ".join(dict.fromkeys(_own_name(scope, item, hints) for item in items))
    for level, holder in enumerate(holders):
        for cost, where in locators(scope, holder, hints)[:10]:
            for extra, each in enumerate(dict.fromkeys([tags, named] if named.count(",") < 3 else [tags])):
                if where.with_text is None and "tbody" not in (where.css or "").split()[-1]:
                    yield cost + 0.4 + 0.2 * level + 0.1 * extra, replace(where, each=each)
        opening = tree.lines(holder).partition("\n")[0].partition(":")[0]
        if could_be_label(opening) and not squeezed(opening).startswith(squeezed(tree.text(first))[:20]):
            cost = label_cost(opening, hints, "h2")
            for _, css in selectors(scope, holder, hints)[:2]:
                yield cost + 0.5 + 0.2 * level, Read(css=css, with_text=opening, each=tags)


def _own_name(scope: Scope, node: Node, hints: frozenset[str]) -> str:
    return next(css for _, css in selectors(scope, node, hints) if " " not in css.partition("[")[0] and "] " not in css)


def splittings(value: str) -> Iterator[tuple[str, list[str]]]:
    """The ways in which an analyst may have joined a value from parts."""
    for joiner in _JOINERS:
        parts = [part.strip() for part in value.split(joiner)]
        if 1 < len(parts) <= _PARTS and all(parts):
            yield joiner, parts
            if len(parts) > 2:
                yield joiner, [parts[0], joiner.join(parts[1:])]
                yield joiner, [joiner.join(parts[:-1]), parts[-1]]


def longest_parts(lesson: Lesson, value: str) -> list[str]:
    """A value split at spaces into the longest runs of words that stand on the page; empty if a word does not."""
    finder, words, parts = Finder(lesson), re.findall(r"\S+", value), list[str]()
    while words and len(parts) < _PARTS and len(words) < 40:
        size = next((n for n in range(len(words), 0, -1) if finder.stretches(" ".join(words[:n]))), 0)
        if not size:
            return []
        parts.append(" ".join(words[:size]))
        words = words[size:]
    return [] if words else parts
