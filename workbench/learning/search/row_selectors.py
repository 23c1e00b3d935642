"""Name a group of elements in CSS, by what they and the elements around them have in common."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from workbench.learning import weights as costs
from workbench.learning.reads.names import Named, escape, generated, names_of, tag_name
from workbench.learning.reads.selectors import selectors
from workbench.learning.search.index import Box, PageIndex
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.scopes import page_scope

_LEVELS = 6
_NAMES = 2
_EXCEPTIONS = 4
_EVERYWHERE = ("div", "span", "a", "p", "*")
# A class, a stem of one, or an attribute that says what an element is. Other attributes are one day's data.
_KIND_NAME = re.compile(
    r"[\w*-]+(?:\.[^.]+|\[(?:class\*|id\^|itemtype|itemprop|role|data-test[\w-]*)=.*|\[data-[\w-]+\])"
)


def kind_names(index: PageIndex, box: Box) -> list[Named]:
    """Return the selectors that an element may share with its like, cheapest first."""
    if not box.attributes:
        return []
    names = [(cost, css) for cost, css in names_of(index.document, box.node) if _KIND_NAME.fullmatch(css)]
    tag = tag_name(index.document, box.node)
    made = [name for name in box.attributes.get("class", "").split() if generated(name)]
    return names + [(costs.GENERATED_CLASS, f"{tag}.{escape(name)}") for name in made[:_NAMES]]


def selectors_of_group(index: PageIndex, group: Sequence[Box]) -> Iterator[Named]:
    """Yield selectors that match all of a group. Each may match more, such as the same list for another month."""
    if len({box.tag for box in group}) > 1:
        yield from _union(index, group)
        return
    tag = tag_name(index.document, group[0].node)
    own = [*_shared_names(index, group), (costs.BARE_TAG, tag)]
    for cost, css in own:
        if css not in _EVERYWHERE:
            yield cost + costs.UNSCOPED, css
    level, path = list(group), " > "
    for depth in range(_LEVELS):
        level = list(dict.fromkeys(box.parent for box in level if box.parent))
        if len({box.tag for box in level}) != 1:
            break
        if level[0].tag == "tbody":  # one engine implies it and the other does not
            path = " "
            continue
        for outer in _names_of_level(index, level, is_last=depth == 0):
            for inner in (own[0], own[-1]):
                yield _within(outer, inner, path, depth)
            if depth and own[0][1] not in _EVERYWHERE:
                yield _within(outer, own[0], " ", depth)
        if level[0].tag == "body":
            break
        path = f" > {tag_name(index.document, level[0].node)}{path}"
    holder = reduce(Box.around, group)
    holder = holder.parent if holder.parent and (holder.tag == "tbody" or len(group) == 1) else holder
    for outer in unique_selector(index.document, holder.node):
        yield _within(outer, own[0], " > " if all(box.parent is holder for box in group) else " ", 0, must_pay=True)


def _shared_names(index: PageIndex, group: Sequence[Box]) -> list[Named]:
    unlike = list({box.marks: box for box in group}.values())
    names = kind_names(index, unlike[0])
    for box in unlike[1:]:
        its = {css for _, css in kind_names(index, box)}
        names = [(cost, css) for cost, css in names if css in its]
    return names[:_NAMES]


def _names_of_level(index: PageIndex, level: list[Box], is_last: bool) -> list[Named]:
    is_a_grid = level[0].tag == "td" and len(level) > 1  # a day's class changes when it is today, or in another month
    names = [] if is_a_grid else _shared_names(index, level)
    if len(level) == 1:
        names += [(cost, css) for cost, css in names_of(index.document, level[0].node) if "#" in css]
    if level[0].tag in ("main", "article"):
        names.append((costs.LANDMARK, level[0].tag))
    elif level[0].tag in ("table", "body") or (is_last and not names):
        names.append((costs.BARE_TAG, tag_name(index.document, level[0].node)))
    return names


def _within(outer: Named, inner: Named, joint: str, depth: int, must_pay: bool = False) -> Named:
    cost = min(inner[0] + costs.SCOPING, outer[0] + costs.FROM_ANCESTOR)
    weaker = max(inner[0], outer[0])
    if must_pay or outer[0] >= costs.STYLING_CLASS:  # a name that may not last is no safer than none
        cost = max(cost + costs.UNSCOPED, min(outer[0], weaker))
    steps = joint.count(">")
    return cost + costs.WEAKER_HALF * weaker + costs.PER_LEVEL * (depth + steps), outer[1] + joint + inner[1]


def unique_selector(document: Document, node: Node) -> Iterator[Named]:
    """Yield the cheapest selector that matches one element alone, if there is one."""
    for cost, css in selectors(page_scope(document), node, frozenset()):
        if len(document.select(css)) == 1:
            yield cost, css
            return


def _union(index: PageIndex, group: Sequence[Box]) -> Iterator[Named]:
    by_tag: dict[str, list[Box]] = {}
    for box in group:
        by_tag.setdefault(box.tag, []).append(box)
    if len(by_tag) <= _NAMES:
        yield from union_of(index, list(by_tag.values()))


def union_of(index: PageIndex, parts: Sequence[Sequence[Box]]) -> Iterator[Named]:
    """Yield a selector for just these groups together, if each has one of its own."""
    exact = []
    for part in parts:
        names = sorted(selectors_of_group(index, part))
        exact += [name for name in names if len(index.document.select(name[1])) == len(part)][:1]
    if len(exact) == len(parts):
        yield max(cost for cost, _ in exact) + costs.NARROWED, f":is({', '.join(css for _, css in exact)})"


def narrowed(rows: Rows, document: Document, wanted: list[Node], unwanted: list[Node]) -> Iterator[Rows]:
    """Yield the same selector, less rows that are no records: by a name that they have, or a part that they lack."""
    ours = {css for row in wanted for _, css in names_of(document, row)}
    marks = [next((css for _, css in names_of(document, row) if css not in ours), None) for row in unwanted]
    if all(marks):
        yield replace(rows, css=rows.css + "".join(f":not({css})" for css in list(dict.fromkeys(marks))[:_EXCEPTIONS]))
    good, bad = ([_parts(document, row) for row in group] for group in (wanted, unwanted))
    for css in sorted(set.intersection(*good) - set.union(*bad))[:2]:
        yield replace(rows, css=f"{rows.css}:has({css})")
    for css in sorted(set.intersection(*bad) - set.union(*good))[:1]:
        yield replace(rows, css=f"{rows.css}:not(:has({css}))")


def _parts(document: Document, row: Node) -> set[str]:
    children = document.children(row)
    inner = [node for child in children for node in (child, *document.children(child))]
    names = {css for node in inner for _, css in names_of(document, node)[:2] if "#" not in css}
    return names | {f"> :nth-child({place})" for place in range(2, len(children) + 1)}
