"""Enumerate ways to reach one element: by attribute, id, class, ancestor, label, column, and position last."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from workbench.learning import weights
from workbench.learning.reads.names import Named, names_of, tag_name, words_of
from workbench.runtime.checks.shapes import has_digits
from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.documents.grid import cell_of, headers_above
from workbench.runtime.documents.text import label_key, text_key
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import Scope

Priced = tuple[float, Read]

_ANCESTORS, _NAMED_ANCESTORS, _OWN_NAMES, _STEPS = 14, 5, 4, 7
_LABEL_TAGS = ("th", "dt", "label", "b", "strong", "td")
_COMMON_TAGS = ("a", "div", "span")  # with a label alone, these take whatever comes next
_LONGEST_LABEL = 40


def locators(scope: Scope, node: Node, hints: frozenset[str]) -> list[Priced]:
    """Reads that say only where. Each matches the element, and perhaps others too."""
    key = ("locators", id(scope.listing), scope.tree.key(node), hints)
    if key not in scope.tree.memo:
        plain = selectors(scope, node, hints)
        found = [(cost, Read(css=css)) for cost, css in plain] + list(_by_text(scope, node, hints, plain))
        scope.tree.memo[key] = sorted(found, key=lambda pair: pair[0])
    return scope.tree.memo[key]  # type: ignore[no-any-return]


def selectors(scope: Scope, node: Node, hints: frozenset[str]) -> list[Named]:
    """CSS for an element, cheapest first."""
    tree = scope.tree
    own = names_of(tree, node, hints)
    tag = tag_name(tree, node)
    if tag in ("meta", "link", "title", "script", "html", "body"):
        unnamed = 0.0 if scope.listing is None and tag != "meta" else 0.2
        scoped = [(cost + 0.3, css) for cost, css in _scoped(scope, node, own[:1], hints)] if tag == "meta" else []
        return [(cost + unnamed, css) for cost, css in own] + scoped
    bare = next(name for name in own if name[1] == tag)
    own = list(dict.fromkeys([*own[:_OWN_NAMES], bare]))
    unscoped = 0.0 if scope.listing else weights.UNSCOPED
    found = [(cost + unscoped * (cost > weights.TELLING_TAG and "#" not in css), css) for cost, css in own]
    found += [(weights.TAG_IN_ROW, tag)] if scope.listing else []
    found += _scoped(scope, node, own, hints)
    found += _after_sibling(tree, node, own, hints)
    found += _by_position(scope, node, hints)
    cheapest: dict[str, float] = {}
    for cost, css in sorted(found):
        cheapest.setdefault(css, cost)
    return [(cost, css) for css, cost in cheapest.items()]


def _ancestors(scope: Scope, node: Node) -> list[Node]:
    """Those within the record."""
    tree, tops = scope.tree, {scope.tree.key(member) for member in scope.members}
    found = []
    for holder in islice(tree.lineage(node), _ANCESTORS * 3):
        found.append(holder)
        if tree.key(holder) in tops or tree.tag(holder) == "body":
            break
    return found[1:]


def _scoped(scope: Scope, node: Node, own: list[Named], hints: frozenset[str]) -> Iterator[Named]:
    tree, named = scope.tree, 0
    steps = [tag_name(tree, node)]
    for level, ancestor in enumerate(_ancestors(scope, node)):
        names = names_of(tree, ancestor, hints)
        telling = names[0][0] < weights.STYLING_CLASS
        named += telling
        near = level == 0 or (telling and named <= _NAMED_ANCESTORS and level < _ANCESTORS)
        if tree.tag(ancestor) != "tbody" and (near or tree.tag(ancestor) in ("main", "article")):
            for outer_cost, outer in names[:2]:
                for cost, css in own[:2] + own[2:][-1:]:
                    both = min(cost + 0.1, outer_cost + weights.FROM_ANCESTOR) + 0.05 * max(cost, outer_cost)
                    both += weights.PER_LEVEL * level
                    if level or outer_cost < weights.BARE_TAG:
                        yield both, f"{outer} {css}"
                    if not level:
                        yield both + 0.1, f"{outer} > {css}"
                if 0 < level < 4 and "tbody" not in steps:
                    yield (
                        outer_cost + weights.FROM_ANCESTOR + 0.3 + weights.PER_STEP * level,
                        " > ".join([outer, *steps]),
                    )
        steps.insert(0, tag_name(tree, ancestor))


def previous_element(tree: Tree, node: Node) -> Node | None:
    return next((item for item in tree.siblings(node, backwards=True) if not isinstance(item, str)), None)


def _after_sibling(tree: Tree, node: Node, own: list[Named], hints: frozenset[str]) -> Iterator[Named]:
    previous = previous_element(tree, node)
    if previous is not None and tree.tag(previous) not in ("script", "style", "tbody"):
        cost, css = names_of(tree, previous, hints)[0]
        yield cost + weights.SIBLING, f"{css} + {own[0][1]}"


def nth_of_type(tree: Tree, node: Node) -> tuple[int, int]:
    """An element's place among its siblings of the same tag, from 1, and their number."""
    parent = tree.parent(node)
    key = ("siblings", 0 if parent is None else tree.key(parent), tree.tag(node))
    if key not in tree.memo:
        twins = [node] if parent is None else [n for n in tree.children(parent) if tree.tag(n) == tree.tag(node)]
        tree.memo[key] = {tree.key(twin): place for place, twin in enumerate(twins, 1)}
    return tree.memo[key][tree.key(node)], len(tree.memo[key])


def _by_position(scope: Scope, node: Node, hints: frozenset[str]) -> Iterator[Named]:
    """Paths that count siblings, from each ancestor. An implied tbody is never named."""
    tree, path, joint = scope.tree, "", ""
    ancestors = _ancestors(scope, node)
    if scope.listing and tree.tag(node) == "td":  # under a cell that spans rows, the first cells are missing
        place, count = nth_of_type(tree, node)
        yield weights.POSITION + weights.FROM_THE_END, f"td:nth-last-of-type({count - place + 1})"
    for steps, (child, ancestor) in enumerate(zip([node, *ancestors], ancestors, strict=False), 1):
        if tree.tag(child) == "tbody":
            joint = " "
        else:
            place, count = nth_of_type(tree, child)
            step = tag_name(tree, child) + (f":nth-of-type({place})" if count > 1 or steps == 1 else "")
            path, joint = step + joint + path, " > "
        last = ancestor is ancestors[-1]
        if tree.tag(ancestor) != "tbody" and (steps <= _STEPS or last):
            cost, css = names_of(tree, ancestor, hints)[0]
            if cost < weights.BARE_TAG or last:
                cost = min(cost, weights.PLAIN_CLASS) if scope.listing and last else cost
                yield cost / 2 + weights.POSITION + weights.PER_STEP * min(steps, _STEPS + 2), css + joint + path


def could_be_label(text: str) -> bool:
    return (
        1 < len(text) <= _LONGEST_LABEL and bool(re.search(r"[^\W\d_]{2}", text)) and len(re.findall(r"\d", text)) < 3
    )


def label_cost(label: str, hints: frozenset[str], tag: str = "") -> float:
    """`tag` is that of the label's own element, if it has one."""
    if hints & words_of(label):
        return weights.LABEL - 0.3
    if label.rstrip().endswith(":"):
        return weights.LABEL
    cost = weights.LABEL + 0.3 if tag in _LABEL_TAGS else weights.HEADING_AS_LABEL if tag else weights.TEXT_AS_LABEL
    return cost + weights.DIGITS_IN_LABEL * has_digits(label)


def _by_text(scope: Scope, node: Node, hints: frozenset[str], plain: list[Named]) -> Iterator[Priced]:
    tree = scope.tree
    tag = tag_name(tree, node)
    if tag in ("meta", "link", "title", "script", "html", "body"):
        return
    firm = [css for _, css in plain if ":nth-" not in css and " + " not in css]
    choices = list(dict.fromkeys([*firm[:1], tag, *firm[1:2]] if tag in _COMMON_TAGS else [tag, *firm[:2]]))
    if could_be_label(label := tree.text_before(node)) and _in_record(scope, node, label):
        cost = label_cost(label, hints, _label_tag(tree, node, label))
        for extra, css in enumerate(choices):
            yield cost + 0.1 * extra, Read(css=css, after_label=label.rstrip(": "))
    if (cell := cell_of(tree, node)) is not None:
        inside = [tag] if tree.key(cell) == tree.key(node) else [css for _, css in names_of(tree, node, hints)[:2]]
        for header in filter(_could_be_header, headers_above(tree, node)[-2:]):
            for extra, css in enumerate(inside):
                cost = weights.COLUMN if scope.listing else label_cost(header, hints) + 0.3
                yield cost + 0.1 * extra, Read(css=css, column=header)
    if tag in ("a", "button") and could_be_label(text := tree.text(node)):
        for extra, css in enumerate(choices):
            yield min(weights.OWN_WORDS, label_cost(text, hints)) + 0.1 * extra, Read(css=css, with_text=text)


def _could_be_header(text: str) -> bool:
    return len(text) <= 2 * _LONGEST_LABEL and any(map(str.isalpha, text.replace("%", "a")))


def _in_record(scope: Scope, node: Node, label: str) -> bool:
    """The text before a row's first cell belongs to the row above."""
    return not scope.members or any(text_key(label) in text_key(scope.tree.text(member)) for member in scope.members)


def _label_tag(tree: Tree, node: Node, label: str) -> str:
    """The tag of the element before this one, if that is a label or a heading with this text."""
    for holder in islice(tree.lineage(node), 3):
        if (previous := previous_element(tree, holder)) is not None:
            tag = "label" if "label" in tree.attributes(previous).get("class", "").lower() else tree.tag(previous)
            marked = tag in _LABEL_TAGS or re.fullmatch("h[2-6]", tag)
            return tag if marked and label_key(tree.text(previous)) == label_key(label) else ""
    return ""
