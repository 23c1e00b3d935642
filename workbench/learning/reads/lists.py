"""Enumerate reads for a many-valued field."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.locate.places import Finder, Place
from workbench.learning.reads.candidates import Candidate, for_places, for_value, items_like, located
from workbench.learning.reads.names import names_of
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import spans_of, squeezed
from workbench.runtime.rules.reads import Read

_ITEMS_SEARCHED, _STARTS = 40, 8
_CONJUNCTIONS = (" and ", " & ", " und ", " et ", " y ")


def for_list(lesson: Lesson) -> list[Candidate]:
    finder, values = Finder(lesson), lesson.expected
    found = [*_as_elements(finder, values), *_as_json(finder, values), *_as_one_text(finder, values)]
    found += _as_lines(finder, values)
    if len(values) == 1 or not found:
        found += [replace(candidate, cost=candidate.cost + 0.5) for candidate in for_value(lesson, values[0])]
    if len(values) == 1:  # a page with one value says nothing of what separates two
        found += [
            replace(
                c, read=replace(c.read, split=_separators([","], values)), cost=c.cost - 0.05, origin=(c.origin, ",")
            )
            for c in found
            if not c.read.split and "," not in values[0] and len(values[0]) < 40 and not lesson.field.is_link
        ]
    return [replace(c, cost=c.cost + weights.ONE_OF_A_LIST * _stops_at_one(c.read)) for c in found]


def _stops_at_one(read: Read) -> bool:
    """A label or a position picks one item. Splitting helps only if that item can hold a list, as a link cannot."""
    link = re.match(r"a\b", re.sub(r"\[.*?\]", "", read.css or "").rpartition(" ")[2])
    return bool(read.after_label or read.positional) and not read.each and bool(link or not read.split)


def _as_elements(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    """One element for each value. Sub-headings among the values make it a list of several kinds of element."""
    tree, scope = finder.tree, finder.lesson.scope
    searched = values if len(values) <= _ITEMS_SEARCHED else values[: _ITEMS_SEARCHED - 1] + values[-1:]
    places = [[place for place in finder.places(value) if place.how.json is None] for value in searched]
    if not all(places):
        return
    seen = set()
    for start in _varied(places[0], finder)[:_STARTS] + _varied(places[-1], finder)[:2]:
        chosen = [_nearest(finder, start, options) for options in places]
        hows = Counter(place.how for place in chosen)
        how = max(hows, key=lambda how: (how != Read() and how.cut is None, hows[how]))
        key = (tuple(tree.key(place.node) for place in chosen), how)
        if key not in seen:
            seen.add(key)
            items = sorted((place.node for place in chosen), key=finder.index.span)
            for cost, where in items_like(scope, items, finder.hints):
                read = replace(located(how, where), each=where.each)
                yield Candidate(read, cost + max(place.cost for place in chosen), (id(tree), key))


def _varied(places: list[Place], finder: Finder) -> list[Place]:
    """At most two ways to read each element."""
    counts: Counter[int] = Counter()
    kept = []
    for place in places:
        counts[finder.tree.key(place.node)] += 1
        kept += [place] if counts[finder.tree.key(place.node)] <= 2 else []
    return kept


def _nearest(finder: Finder, start: Place, options: list[Place]) -> Place:
    tree = finder.tree
    around = {tree.key(node): level for level, node in enumerate(tree.lineage(start.node))}

    def distance(node: Node) -> int:
        return next(around[tree.key(holder)] for holder in tree.lineage(node) if tree.key(holder) in around)

    def unlike(place: Place) -> tuple[float, float]:
        differences = (place.how != start.how) * 2 + (tree.tag(place.node) != tree.tag(start.node))
        return distance(place.node) + differences + 2 * (place.how.cut is not None), place.cost

    return min(options, key=unlike)


def _as_json(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    scope = finder.lesson.scope
    places = [p for value in (values[-1], values[0]) for p in finder.places(value) if p.how.json and not p.how.cut]
    for candidate in for_places(finder, scope, places):
        path = candidate.read.json or ""
        if any(key.isdecimal() for key in path.split(".")[-2:]):
            continue
        yield replace(candidate, cost=candidate.cost + 0.1)
        steps = path.removesuffix(".text").removesuffix(".name").removesuffix(".itemListElement")
        if candidate.read.css is None and (steps != path or steps.endswith("Instructions")):
            for extra, ending in enumerate(("name|text", "text")):
                yield replace(
                    candidate, read=replace(candidate.read, json=f"{steps}.{ending}"), cost=candidate.cost + extra / 20
                )


def _as_one_text(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    """One text such as "A, B and C", split at its separators."""
    if len(values) < 2:
        return
    tree, index = finder.tree, finder.index
    texts = [tree.lines(node) for node in _holders(finder, values)]
    texts += [leaf.text for leaf in index.leaves if _holds(leaf.searched, (0, len(leaf.searched)), values)]
    texts += [text for _, _, text, searched in index.attributes if _holds(searched, (0, len(searched)), values)]
    for run, separators in dict.fromkeys(filter(None, (_run_of(text, values) for text in texts[: _STARTS * 2]))):
        for candidate in for_value(finder.lesson, run):
            read = replace(candidate.read, split=separators)
            yield Candidate(read, candidate.cost + weights.SPLIT, (candidate.origin, separators))


def _holders(finder: Finder, values: list[str]) -> Iterator[Node]:
    """The smallest elements that hold all the values."""
    index = finder.index
    for stretch in finder.stretches(values[0])[:_STARTS]:
        around = finder.tree.lineage(index.holder(*stretch))
        yield from islice((node for node in around if _holds(index.text, index.span(node), values)), 1)


def _holds(text: str, span: tuple[int, int], values: list[str]) -> bool:
    return all(text.find(squeezed(value), *span) >= 0 for value in (values[-1], values[0], *values))


def _run_of(text: str, values: list[str]) -> tuple[str, tuple[str, ...]] | None:
    """The stretch of a text that lists the values, and its separators."""
    if len(text) > 3000 + 2 * sum(map(len, values)):
        return None
    spans: list[tuple[int, int]] = []
    for value in values:
        options = [span for span in spans_of(text, value) if all(span[1] <= a or span[0] >= b for a, b in spans)]
        if not options:
            return None
        spans.append(next((span for span in options if not spans or span[0] >= spans[-1][1]), options[0]))
    spans.sort()
    separators: dict[str, None] = {}
    for (_, end), (start, _) in pairwise(spans):
        gap = text[end:start]
        words = gap.replace(",", " , ").split()
        if len(gap) > 12 or not (words or "\n" in gap):
            return None
        separators |= dict.fromkeys(
            [f" {word} " if word.isalpha() or word in "&-" else word for word in words] or ["\n"]
        )
    return text[spans[0][0] : spans[-1][1]], _separators(list(separators), values)


def _separators(seen: list[str], values: list[str]) -> tuple[str, ...]:
    """ "A and B" promises "A, B and C". So does "A, B", if these are names of people."""
    if any(separator in _CONJUNCTIONS for separator in seen):
        seen = [*seen, ","]
    elif "," in seen and all(1 < len(value.split()) < 5 and value[0].isupper() for value in values):
        seen = [*seen, " and "]
    return tuple(sorted({separator for separator in seen if not any(separator in value for value in values)}))


def _as_lines(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    """Every line of one element, less any sub-headings or other parts that are not values."""
    tree, index = finder.tree, finder.index
    wanted = set(map(squeezed, values))
    for holder in {tree.key(node): node for node in _holders(finder, values)}.values() if len(values) > 1 else ():
        if len(tree.lines(holder)) > 3 * sum(map(len, values)):
            continue
        extra = {squeezed(line) for line in tree.lines(holder).split("\n")} - wanted
        inside = (index.holder(*at) for line in extra for at in index.find(line, *index.span(holder)))
        names = {names_of(tree, node)[0][1] for node in inside if squeezed(tree.text(node)) in extra}
        how = Read(split=("\n",), without=", ".join(sorted(names)) if 0 < len(names) < 4 else None)
        for level, node in enumerate(islice(tree.lineage(holder), 3)):
            place = Place(node, how, weights.SPLIT + weights.JOINED + weights.WRAPPER * level)
            yield from for_places(finder, finder.lesson.scope, [place])
