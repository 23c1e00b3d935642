"""Enumerate CSS for one element: by attribute, id, class, ancestor and sibling, and by position last."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from workbench.learning import weights
from workbench.learning.reads.names import Named, names_of, tag_name
from workbench.runtime.documents.document import METADATA_TAGS, Document, Node
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.rules.scopes import Scope

PAGE_TAGS = METADATA_TAGS | {"html", "body"}
_ANCESTORS = 14
_NAMED_ANCESTORS = 5
_OWN_NAMES = 4
_STEPS = 7
_EXACT_LEVELS = 4


def selectors(scope: Scope, node: Node, hints: frozenset[str]) -> list[Named]:
    """Cheapest first."""
    document = scope.document
    own, tag = names_of(document, node, hints), tag_name(document, node)
    if tag in PAGE_TAGS:
        return _for_metadata(scope, node, own, hints)
    bare = next(name for name in own if name[1] == tag)
    own = list(dict.fromkeys([*own[:_OWN_NAMES], bare]))
    ancestors = _ancestors(scope, node)
    found = [
        *_alone(scope, own, tag),
        *_around_heading(scope, node, tag),
        *_scoped(document, node, ancestors, own, hints),
        *_after_sibling(document, node, own, hints),
        *_by_position(scope, node, ancestors, hints),
    ]
    cheapest: dict[str, float] = {}
    for cost, css in sorted(found):
        cheapest.setdefault(css, cost)
    return [(cost, css) for css, cost in cheapest.items()]


def _for_metadata(scope: Scope, node: Node, own: list[Named], hints: frozenset[str]) -> list[Named]:
    if scope.document.tag(node) != "meta":
        return own
    scoped = _scoped(scope.document, node, _ancestors(scope, node), own[:1], hints)
    found = [(cost + weights.UNNAMED_META, css) for cost, css in own]
    return found + [(cost + weights.SCOPED_META, css) for cost, css in scoped]


def _alone(scope: Scope, own: list[Named], tag: str) -> Iterator[Named]:
    if not scope.is_page:
        yield from own
        yield weights.TAG_IN_ROW, tag
        return
    for cost, css in own:
        is_unique = cost <= weights.TELLING_TAG or "#" in css
        yield cost if is_unique else cost + weights.UNSCOPED, css


def _around_heading(scope: Scope, node: Node, tag: str) -> Iterator[Named]:
    if tag == "a" and not scope.is_page:
        for heading in scope.document.inside(node, ", ".join(HEADING_TAGS))[:1]:
            yield weights.AROUND_HEADING, f"a:has({scope.document.tag(heading)})"


def _ancestors(scope: Scope, node: Node) -> list[Node]:
    """Those within the record."""
    document = scope.document
    tops = set(map(document.key, scope.row.members))
    found = []
    for holder in islice(document.lineage(node), _ANCESTORS * 3):
        found.append(holder)
        if document.key(holder) in tops or document.tag(holder) == "body":
            break
    return found[1:]


def _scoped(
    document: Document, node: Node, ancestors: list[Node], own: list[Named], hints: frozenset[str]
) -> Iterator[Named]:
    """From the parent, from the nearest ancestors with a telling name, and from a landmark."""
    named = 0
    steps = [tag_name(document, node)]
    for level, ancestor in enumerate(ancestors):
        names, tag = names_of(document, ancestor, hints), document.tag(ancestor)
        telling = names[0][0] < weights.STYLING_CLASS
        named += telling
        near = level == 0 or (telling and named <= _NAMED_ANCESTORS and level < _ANCESTORS)
        if tag != "tbody" and (near or tag in ("main", "article")):
            for outer in names[:2]:
                yield from _within(outer, own[:2] + own[2:][-1:], level)
                if 0 < level < _EXACT_LEVELS and "tbody" not in steps:
                    cost = outer[0] + weights.FROM_ANCESTOR + weights.EXACT_PATH + weights.PER_STEP * level
                    yield cost, " > ".join([outer[1], *steps])
        steps.insert(0, tag_name(document, ancestor))


def _within(outer: Named, own: list[Named], level: int) -> Iterator[Named]:
    outer_cost, outer_css = outer
    for cost, css in own:
        both = min(cost + weights.SCOPING, outer_cost + weights.FROM_ANCESTOR)
        both += weights.WEAKER_HALF * max(cost, outer_cost) + weights.PER_LEVEL * level
        if level or outer_cost < weights.BARE_TAG:
            yield both, f"{outer_css} {css}"
        if not level:
            yield both + weights.NEXT_CHOICE, f"{outer_css} > {css}"


def _after_sibling(document: Document, node: Node, own: list[Named], hints: frozenset[str]) -> Iterator[Named]:
    previous = document.sibling_element(node, backwards=True)
    if previous is not None and document.tag(previous) not in ("script", "style", "tbody"):
        cost, css = names_of(document, previous, hints)[0]
        yield cost + weights.SIBLING, f"{css} + {own[0][1]}"


class Twins:
    """Each element's place among its siblings of the same tag."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._places: dict[int, tuple[int, int]] = {}

    def place(self, node: Node) -> tuple[int, int]:
        """Its place from 1, and the number of those siblings."""
        document = self._document
        if document.key(node) not in self._places:
            parent, tag = document.parent(node), document.tag(node)
            siblings = [node] if parent is None else document.children(parent)
            twins = [twin for twin in siblings if document.tag(twin) == tag]
            self._places |= {document.key(twin): (place, len(twins)) for place, twin in enumerate(twins, 1)}
        return self._places[document.key(node)]


def _by_position(scope: Scope, node: Node, ancestors: list[Node], hints: frozenset[str]) -> Iterator[Named]:
    """Paths that count siblings, from each ancestor. An implied tbody is never named."""
    document = scope.document
    twins = document.aid(Twins)
    if not scope.is_page and document.tag(node) == "td":  # under a cell that spans rows, the first cells are missing
        place, count = twins.place(node)
        yield weights.POSITION + weights.FROM_THE_END, f"td:nth-last-of-type({count - place + 1})"
    path = joint = ""
    for steps, (child, ancestor) in enumerate(zip([node, *ancestors], ancestors, strict=False), 1):
        if document.tag(child) == "tbody":
            joint = " "
        else:
            place, count = twins.place(child)
            position = f":nth-of-type({place})" if count > 1 or steps == 1 else ""
            path = tag_name(document, child) + position + joint + path
            joint = " > "
        last = ancestor is ancestors[-1]
        if document.tag(ancestor) == "tbody" or (steps > _STEPS and not last):
            continue
        cost, css = names_of(document, ancestor, hints)[0]
        if last and not scope.is_page:
            cost = min(cost, weights.PLAIN_CLASS)
        if cost < weights.BARE_TAG or last:
            length = weights.PER_STEP * min(steps, _STEPS + 2)
            yield weights.START_OF_COUNT * cost + weights.POSITION + length, css + joint + path
