"""Find the groups of elements that may be a page's records: by repeated structure, and upward from values."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import groupby, islice, pairwise
from statistics import median

from workbench.learning.search.index import Box, PageIndex
from workbench.learning.search.row_selectors import kind_names
from workbench.runtime.documents.json_tables import TABLE_TAG

Group = tuple[Box, ...]
_NO_ROWS = frozenset(["html", "body", "tbody", "thead", "th", "i", "em", "br", "label", "json-cell", TABLE_TAG])
_NAMES = 3  # of one element
_LEVELS = 12  # from a value up to its record
_PARTS = 4  # of a list, for each to be tried alone
_ODD_SIZE = 5  # times the usual number of texts


def pools_of(index: PageIndex) -> list[list[Box]]:
    """Return the like elements under like parents, however few they are."""
    pools: dict[tuple[object, ...], list[Box]] = defaultdict(list)
    for parent in index.all:
        children = [child for child in parent.children if _may_be_row(child)]
        if not children:
            continue
        holder = next((outer for outer in islice(parent.lineage(), 3) if outer.marks), parent.parent or parent)
        path = (parent.in_margin, parent.tag, holder.tag, *(css for _, css in kind_names(index, holder)[:1]))
        for child in children:
            for name in (child.tag, *(css for _, css in kind_names(index, child)[:_NAMES])):
                pools[*path, name].append(child)
    return [part for pool in pools.values() for part in _without_nesting(pool)]


def _without_nesting(pool: list[Box]) -> list[list[Box]]:
    """Return a pool whole, or table by table if it has rows of tables that stand inside each other."""
    if pool[0].tag != "tr" or not any(outer.holds(inner) for outer, inner in pairwise(pool)):
        return [pool]
    return [list(rows) for _, rows in groupby(pool, key=lambda row: row.parent)]


def _may_be_row(box: Box) -> bool:
    return box.tag not in _NO_ROWS and (box.length > 0 or (box.link is box and bool(box.children)))


def upward_from(seeds: Sequence[Box]) -> Iterator[Group]:
    """Yield, for each kind of value, the elements around each value that hold no other of its kind."""
    by_kind: dict[object, list[Box]] = defaultdict(list)
    for seed in dict.fromkeys(seeds):
        named = next((outer for outer in islice(seed.lineage(), 3) if outer.kind[1]), seed)
        by_kind[seed.tag, named.kind, seed.in_margin].append(seed)
    for own in by_kind.values():
        if len(own) > 1:
            yield from levels_around(own)


def levels_around(seeds: Sequence[Box]) -> Iterator[Group]:
    """Yield the elements around some values, level by level, for as long as each holds just one."""
    held = Counter(outer for seed in seeds for outer in islice(seed.lineage(), _LEVELS + 1))
    lineages = [[outer for outer in islice(seed.lineage(), _LEVELS) if held[outer] == 1] for seed in seeds]
    lineages = [lineage for lineage in lineages if lineage]
    if not lineages:
        return
    depth = min(map(len, lineages))
    for level in range(depth):
        yield tuple(lineage[level] for lineage in lineages)
    # Where some values stand at another depth, as a featured event's does, most show what a record is.
    kind = Counter(lineage[-1].kind for lineage in lineages).most_common(1)[0][0]
    usual = [next((outer for outer in lineage if outer.kind == kind), None) for lineage in lineages]
    yield tuple(filter(None, usual))
    size = _ODD_SIZE * median(box.end - box.start for box in usual if box)
    odd = [
        next((outer for outer in lineage[::-1] if outer.end - outer.start <= size), lineage[0]) for lineage in lineages
    ]
    yield tuple(box or other for box, other in zip(usual, odd, strict=True))


def parts_of(group: Group) -> Iterator[Group]:
    """Yield the few parts into which the page sets a group, such as this year's meetings and the past ones."""
    holder = reduce(Box.around, group)
    parts: dict[Box, list[Box]] = defaultdict(list)
    for box in group:
        parts[next((outer for outer in box.lineage() if outer.parent is holder), box)].append(box)
    if 1 < len(parts) <= _PARTS and len(parts) < len(group):
        yield from map(tuple, parts.values())
    elif len(parts) > _PARTS and len(parts) < len(group) and group[0].tag == "tr":
        yield max(map(tuple, parts.values()), key=len)


def distinct(groups: Iterable[Sequence[Box]]) -> list[Group]:
    """Return each group once, as its outermost wrappers, without those whose elements hold each other."""
    found: dict[Group, None] = {}
    for group in dict.fromkeys(map(tuple, groups)):
        if group and not any(outer.holds(inner) for outer, inner in pairwise(group)):
            outermost = wrapper_levels(group)[-1]
            if all(map(_may_be_row, outermost)):
                found[outermost] = None
    return list(found)


def wrapper_levels(group: Group) -> list[Group]:
    """Return a group, and then the elements around its members for as long as those add no text."""
    levels = [group]
    while True:
        parents = [box.parent for box in levels[-1] if box.parent and box.parent.length == box.length]
        if len(set(parents)) < len(group) or len(group) == 1 or any(box.tag in _NO_ROWS for box in parents):
            return levels
        levels.append(tuple(parents))


def inner_levels(index: PageIndex, group: Group) -> list[Group]:
    """Return a group, and then the elements in its members that hold all their texts, links and pictures."""
    levels = [group]
    while True:
        inner = [next((child for child in box.children if child.length == box.length), None) for box in levels[-1]]
        kept = [child for child in inner if child and child.parent and _has_all(index, child, child.parent)]
        if len(kept) < len(group) or any(box.tag in _NO_ROWS for box in kept):
            del levels[_LEVELS:-_LEVELS]  # of very many wrappers, those in the middle are no better than these
            return levels
        levels.append(tuple(kept))


def _has_all(index: PageIndex, child: Box, parent: Box) -> bool:
    if (
        parent.link is parent
        or parent.tag in ("tr", "td", "li")
        or any(name.startswith("data-") for name in parent.attributes)
    ):
        return False
    others = [box for sibling in parent.children if sibling is not child for box in index.within(sibling)]
    return not any(box.link is box or box.tag in ("img", "time") or box.length for box in others)
