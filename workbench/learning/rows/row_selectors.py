"""Enumerate selectors for a listing's rows, from where the given records' values stand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from workbench.learning import weights
from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.places import Finder
from workbench.learning.reads.locators import could_be_label, selectors
from workbench.learning.reads.names import names_of, tag_name
from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.rules.formats import Formats
from workbench.runtime.rules.reads import Rows
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import Listing, Scope
from workbench.runtime.rules.values import as_list

_PIVOTS, _PIVOT_PLACES, _LEVELS, _SIBLINGS, _UNITED = 3, 4, 9, 8, 14


@dataclass(frozen=True, eq=False)
class Sighting:
    """One given record, and the elements in which each of its values stands."""

    study: Study
    record: int
    nodes: dict[str, list[Node]]  # by field id
    row: Node | None  # an element that the analyst clicked in the row


def sight(study: Study, record: int, fields: Sequence[Field], formats: Formats) -> Sighting:
    nodes = {}
    for field in fields:
        anchor = study.anchor(record, field.name)
        for value in as_list(study.example.records[record].get(field.name))[:1]:
            lesson = Lesson(field, Scope(study.tree), study.setting(formats), [value])
            nodes[field.id] = [anchor] if anchor is not None else Finder(lesson).elements(value)
    return Sighting(study, record, nodes, study.row_anchor(record))


def seat(listing: Listing, sightings: Sequence[Sighting]) -> tuple[dict[Sighting, int], int] | None:
    """A row of its own for each record, and how many values lie in their rows."""
    seats: dict[Sighting, int] = {}
    inside, last = 0, -1
    for sighting in sightings:
        counts = Counter(row for nodes in sighting.nodes.values() for row in set(map(listing.owner, nodes)))
        free = [listing.owner(sighting.row)] if sighting.row is not None else list(counts)
        rows = [row for row in free if row is not None and row not in seats.values()]
        if not rows:
            return None
        last = seats[sighting] = max(rows, key=lambda row: (counts[row], row > last, -row))
        inside += counts[last]
    return seats, inside


def row_candidates(sightings: Sequence[Sighting]) -> Iterator[tuple[float, Rows]]:
    """For each element that may be the first record's row, the selectors that may match its like."""
    first = max(sightings, key=lambda sighting: len(sighting.nodes))
    tree = first.study.tree
    pivots = sorted(filter(None, first.nodes.values()), key=len)[:_PIVOTS]
    starts = [node for nodes in pivots for node in nodes[:_PIVOT_PLACES]]
    starts += [nodes[0] for nodes in first.nodes.values() if nodes] + ([] if first.row is None else [first.row])
    heads = {tree.key(head): head for node in starts for head in islice(tree.lineage(node), _LEVELS)}
    for head in heads.values():
        if tree.tag(head) in ("html", "body", "head", "tbody"):
            continue
        siblings = _siblings_needed(tree, head, first)
        for cost, rows in _selectors(tree, head):
            yield cost, rows
            if siblings and tree.tag(head) not in ("td", "th"):
                yield cost + weights.SPANNING_ROW, replace(rows, siblings=siblings)


def unions(sightings: Sequence[Sighting]) -> Iterator[tuple[float, Rows]]:
    """For rows of two kinds, which no one selector matches: those of the first record, and those of the last."""
    firsts, lasts = (
        sorted((pair for pair in row_candidates([sighting]) if pair[1] == Rows(pair[1].css)), key=lambda pair: pair[0])
        for sighting in (sightings[0], sightings[-1])
    )
    for (cost, first), (more, last) in product(firsts[:_UNITED], lasts[:_UNITED]):
        yield cost + more, Rows(f":is({first.css}, {last.css})")


def _selectors(tree: Tree, head: Node) -> Iterator[tuple[float, Rows]]:
    tag = tag_name(tree, head)
    found = [(cost, css) for cost, css in selectors(Scope(tree), head, frozenset()) if " + " not in css]
    for cost, css in found:
        if ":nth-" in css:  # a path to the list, and any item in it
            path, _, last = css.rpartition(" ")
            css = f"{path} {last.partition(':nth-')[0]}"
        yield cost, Rows(css)
    parent = tree.parent(head)
    holder = tree.parent(parent) if tree.tag(parent) == "tbody" else parent
    joint = " " if tree.tag(parent) == "tbody" else " > "
    yield weights.BARE_TAG, Rows(f"{tag_name(tree, holder)}{joint}{tag}")
    if could_be_label(label := tree.text_before(holder)):
        yield weights.BARE_TAG + 0.5, Rows(f"{tag_name(tree, holder)}{joint}{tag}", after_label=label)


def _siblings_needed(tree: Tree, head: Node, sighting: Sighting) -> int:
    """How many following siblings it takes to hold the values that the head lacks."""
    following = islice((item for item in tree.siblings(head) if not isinstance(item, str)), _SIBLINGS)
    place = {tree.key(member): number for number, member in enumerate([head, *following])}
    nearest = [
        min((place[key] for node in nodes for key in map(tree.key, tree.lineage(node)) if key in place), default=0)
        for nodes in sighting.nodes.values()
    ]
    return max(nearest, default=0)


def narrowed(rows: Rows, tree: Tree, wanted: list[Node], unwanted: list[Node]) -> Iterator[Rows]:
    """The same selector, less rows that are no records: by a name that they have, or a part that they lack."""

    def parts(row: Node) -> set[str]:
        inner = [node for child in tree.children(row) for node in (child, *tree.children(child))]
        names = {css for node in inner for _, css in names_of(tree, node)[:2] if "#" not in css}
        return names | {f"> :nth-child({place})" for place in range(2, len(tree.children(row)) + 1)}

    ours = {css for row in wanted for _, css in names_of(tree, row)}
    marks = [next((css for _, css in names_of(tree, row) if css not in ours), None) for row in unwanted]
    if all(marks):
        yield replace(rows, css=rows.css + "".join(f":not({css})" for css in list(dict.fromkeys(marks))[:4]))
    lacking = set.intersection(*map(parts, wanted)) - set.union(*map(parts, unwanted))
    for css in sorted(lacking)[:2]:
        yield replace(rows, css=f"{rows.css}:has({css})")
    for css in sorted(set.intersection(*map(parts, unwanted)) - set.union(*map(parts, wanted)))[:1]:
        yield replace(rows, css=f"{rows.css}:not(:has({css}))")
