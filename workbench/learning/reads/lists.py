"""Enumerate reads for a many-valued field."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise, product

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.locate.leaves import leaves
from workbench.learning.locate.spots import Finder, Spot
from workbench.learning.reads.candidates import Candidate, for_spots, for_value
from workbench.learning.reads.items import items_like
from workbench.learning.reads.names import names_of
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.json_paths import LIST_ITEMS
from workbench.runtime.documents.text import spans_of, squeezed
from workbench.runtime.rules.places import Elements, LinkedData
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.runs import may_start_run
from workbench.runtime.rules.steps import Between, FindAll, Split
from workbench.runtime.rules.takes import TEXT, Text

_ITEMS_SEARCHED = 40
_STARTS = 8
_LONGEST_GAP = 12
_LONGEST_ITEM = 40


def for_list(lesson: Lesson) -> list[Candidate]:
    finder, values = Finder(lesson), lesson.expected
    found = [*_as_elements(finder, values), *_as_json(finder, values), *_as_typed(finder, values)]
    if len(values) > 1:
        found += [*_as_one_text(finder, values), *_as_lines(finder, values)]
    if len(values) == 1 or not found:
        found += [replace(single, cost=single.cost + weights.AS_ONE_VALUE) for single in for_value(lesson, values[0])]
    if len(values) == 1 and "," not in values[0] and len(values[0]) < _LONGEST_ITEM and lesson.field.value_type.is_text:
        found += [_split(single, _separators([","], values), weights.SPLIT_AT_COMMAS) for single in found]
    found += list(_as_runs(lesson, found))
    return [replace(one, cost=one.cost + weights.ONE_OF_A_LIST) if _stops_at_one(one.read) else one for one in found]


def _split(candidate: Candidate, separators: tuple[str, ...], extra: float) -> Candidate:
    read = replace(candidate.read, steps=(*candidate.read.steps, Split(separators)))
    return Candidate(read, candidate.cost + extra, (candidate.origin, separators))


def _as_runs(lesson: Lesson, found: list[Candidate]) -> Iterator[Candidate]:
    """A label stands before the first item alone, and the others follow that one."""
    for candidate in found:
        read, place = candidate.read, candidate.read.place
        if not isinstance(place, Elements) or not place.after_label or place.each or read.cuts:
            continue
        if any(may_start_run(lesson.scope.document, node) for node in place.nodes(lesson.scope)[:1]):
            read = replace(read, place=replace(place, and_next=True))
            yield Candidate(read, candidate.cost + weights.AND_NEXT, ("run", candidate.origin), candidate.clicked)


def _stops_at_one(read: Read) -> bool:
    """A label or a position picks one item. Splitting helps only if that item can hold a list, as a link cannot."""
    place = read.place
    if not isinstance(place, Elements) or place.each or not (place.after_label or read.counts):
        return False
    is_link = re.match(r"a\b", re.sub(r"\[.*?\]", "", place.css).rpartition(" ")[2])
    if is_link:
        return not place.and_next
    return not any(isinstance(step, Split | FindAll) for step in read.steps)


def _as_elements(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    """One element for each value. Sub-headings among the values make it a list of several kinds of element."""
    document = finder.document
    searched = values if len(values) <= _ITEMS_SEARCHED else values[: _ITEMS_SEARCHED - 1] + values[-1:]
    spots = [[spot for spot in finder.spots(value) if not (spot.json_path or spot.place)] for value in searched]
    if not all(spots):
        return
    seen = set()
    for start in _varied(spots[0], finder)[:_STARTS] + _varied(spots[-1], finder)[:2]:
        chosen = [_nearest(finder, start, options) for options in spots]
        hows = Counter((spot.take, spot.steps) for spot in chosen)
        take, steps = max(hows, key=lambda how: (how[0] != TEXT and not how[1], hows[how]))
        key = (tuple(document.key(spot.node) for spot in chosen), take, steps)
        if key in seen:
            continue
        seen.add(key)
        items = sorted((spot.node for spot in chosen), key=finder.index.span)
        for cost, where in items_like(finder.scope, items, finder.hints):
            yield Candidate(Read(where, take, steps), cost + max(spot.cost for spot in chosen), (id(document), key))


def _varied(spots: list[Spot], finder: Finder) -> list[Spot]:
    """At most two ways to read each element."""
    counts: Counter[int] = Counter()
    kept = []
    for spot in spots:
        counts[finder.document.key(spot.node)] += 1
        if counts[finder.document.key(spot.node)] <= 2:
            kept.append(spot)
    return kept


def _nearest(finder: Finder, start: Spot, options: list[Spot]) -> Spot:
    """Counted in levels up to the element that holds both. Another way of reading, or a cut, counts as two."""
    document = finder.document
    around = {document.key(node): level for level, node in enumerate(document.lineage(start.node))}

    def distance(spot: Spot) -> tuple[int, float]:
        levels = next(around[key] for key in map(document.key, document.lineage(spot.node)) if key in around)
        other_tag = document.tag(spot.node) != document.tag(start.node)
        return levels + other_tag + 2 * (spot.how != start.how) + 2 * bool(spot.steps), spot.cost

    return min(options, key=distance)


def _as_json(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    spots = [spot for value in (values[-1], values[0]) for spot in finder.spots(value)]
    for candidate in for_spots(finder, [spot for spot in spots if spot.json_path and not spot.steps]):
        path = candidate.read.json_path or ""
        if any(key.isdecimal() for key in path.split(".")[-2:]):
            continue
        cost = candidate.cost + weights.NEXT_CHOICE
        yield replace(candidate, cost=cost)
        if isinstance(candidate.read.place, LinkedData):
            items = path.removesuffix(".text").removesuffix(".name").removesuffix(f".{LIST_ITEMS}")
            cost += weights.NESTED_ITEMS if items != path else weights.LATER_NAME
            for number, ending in enumerate(("name|text", "text")):
                read = Read(LinkedData(f"{items}.{ending}"))
                yield replace(candidate, read=read, cost=cost + weights.LATER_NAME * number)


def _as_typed(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    """Every date or time in one element, however they are listed."""
    field, document = finder.lesson.field, finder.document
    if not field.is_typed:
        return
    for spot in [spot for spot in _varied(finder.spots(values[-1]), finder) if spot.shown][:_STARTS]:
        if spot.place:
            yield from for_spots(finder, [replace(spot, steps=(FindAll(field.type),))])
            continue
        around = [node for node in islice(document.lineage(spot.node), 3) if finder.scope.owns(node)]
        for level, node in enumerate(around):
            whole = finder.spot(node, weights.SPLIT + weights.OUTER_HOLDER * level, steps=(FindAll(field.type),))
            yield from for_spots(finder, [whole])


def _as_one_text(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    """One text such as "A, B and C", split at its separators."""
    document = finder.document
    texts = [document.lines(node) for node in _holders(finder, values)]
    texts += [leaf.text for leaf in document.aid(leaves) if _holds(leaf.searched, values)]
    texts += [attribute.text for attribute in finder.index.attributes if _holds(attribute.searched, values)]
    runs = (_run_of(text, values) for text in texts[: _STARTS * 2])
    for run, separators in dict.fromkeys(filter(None, runs)):
        for candidate in for_value(finder.lesson, run):
            if "\n" not in separators or not _skips_a_line(candidate.read):
                yield _split(candidate, separators, weights.SPLIT)


def _skips_a_line(read: Read) -> bool:
    """It would take the first item for a sub-heading, on a page that has none."""
    return any(isinstance(step, Between) and step.after == "\n" for step in read.steps)


def _holders(finder: Finder, values: list[str]) -> list[Node]:
    """The smallest elements that hold all the values."""
    document, index = finder.document, finder.index
    found = {}
    for stretch in finder.stretches(values[0])[:_STARTS]:
        for node in document.lineage(index.holder(*stretch)):
            if _holds(index.text[slice(*index.span(node))], values):
                found[document.key(node)] = node
                break
    return list(found.values())


def _holds(searched: str, values: list[str]) -> bool:
    return len(searched) > len(values) and all(squeezed(value) in searched for value in reversed(values))


def _run_of(text: str, values: list[str]) -> tuple[str, tuple[str, ...]] | None:
    """The stretch of a text that lists the values, and its separators."""
    if len(text) > 3000 + 2 * sum(map(len, values)):
        return None
    spans: list[tuple[int, int]] = []
    for value in values:
        free = [(start, end) for start, end in spans_of(text, value) if all(end <= a or start >= b for a, b in spans)]
        if not free:
            return None
        spans.append(next((span for span in free if not spans or span[0] >= spans[-1][1]), free[0]))
    spans.sort()
    separators: list[str] = []
    for (_, end), (start, _) in pairwise(spans):
        gap = text[end:start]
        words = gap.replace(",", " , ").split()
        is_subheading = bool(words) and gap.count("\n") > 1 and any(map(str.isalpha, gap))
        if len(gap) > _LONGEST_GAP or is_subheading or not (words or "\n" in gap):
            return None
        separators += [f" {word} " if word.isalpha() or word in "&-" else word for word in words] or ["\n"]
    return text[spans[0][0] : spans[-1][1]], _separators(separators, values)


def _separators(seen: list[str], values: list[str]) -> tuple[str, ...]:
    """ "A and B" promises "A, B and C". So does "A, B", if these are names of people."""
    conjunctions = vocabulary()["conjunctions"]
    if any(separator.strip() in conjunctions for separator in seen):
        seen = [*seen, ","]
    elif "," in seen and all(1 < len(value.split()) < 5 and value[0].isupper() for value in values):
        seen = [*seen, f" {conjunctions[0]} "]
    return tuple(sorted({separator for separator in seen if not any(separator in value for value in values)}))


def _as_lines(finder: Finder, values: list[str]) -> Iterator[Candidate]:
    """Every line of one element, less any sub-headings or other parts that are not values."""
    document, index = finder.document, finder.index
    for holder in _holders(finder, values):
        if len(document.lines(holder)) > 3 * sum(map(len, values)):
            continue
        extra = set(map(squeezed, document.lines(holder).split("\n"))) - set(map(squeezed, values))
        inside = [index.holder(*stretch) for line in extra for stretch in index.find(line, *index.span(holder))]
        names = {names_of(document, node)[0][1] for node in inside if squeezed(document.text(node)) in extra}
        takes = [Text(", ".join(sorted(names))), TEXT] if 0 < len(names) < 4 else [TEXT]
        for take, (level, node) in product(takes, enumerate(islice(document.lineage(holder), 3))):
            cost = weights.SPLIT + weights.JOINED + weights.WRAPPER * level
            yield from for_spots(finder, [replace(finder.spot(node, 0.0, take, (Split(("\n",)),)), cost=cost)])
