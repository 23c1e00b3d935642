"""What a read means. It is written once, for both engines and for exported scrapers."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice, takewhile
from typing import NamedTuple

from workbench.runtime.documents.document import BLOCK_TAGS, UNSHOWN_TAGS, Node, Tree, as_lines, joined_url
from workbench.runtime.documents.embedded import json_in, linked_values, values_at
from workbench.runtime.documents.grid import under_header
from workbench.runtime.documents.text import label_key, one_line, text_key
from workbench.runtime.rules.cuts import cut_out, split_up
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import Scope

_BACKGROUND = re.compile(r"url\(\s*(?:\"([^\"]*)\"|'([^']*)'|([^)]*?))\s*\)")
_SRCSET_ENTRY = re.compile(r"[\s,]*(\S*[^\s,])(?:,+|\s+(\d+(?:\.\d+)?)?[^,]*|$)")
_MANY = 60  # elements; asking fewer is quicker than one search of the page for a word
_NO_ADDRESS = ("data:", "javascript:", "about:", "blob:")


class Hit(NamedTuple):
    """A text that a read found, and the elements that it came from."""

    text: str
    nodes: tuple[Node, ...]


def run_read(read: Read, scope: Scope, link: bool = False, limit: int | None = None) -> list[Hit]:
    """What a read finds, in page order, up to `limit`. For a link field the texts are absolute addresses."""
    if read.outside == "page" and scope.listing:  # the same for every row
        if (read, link, limit) not in scope.tree.memo:
            scope.tree.memo[read, link, limit] = run_read(read, Scope(scope.tree), link, limit)
        return scope.tree.memo[read, link, limit]  # type: ignore[no-any-return]
    hits = _shaped(read, _joined_parts(read, scope) if read.parts else _found(read, scope))
    if read.join is not None and not read.parts:
        hits = _join(list(hits), read.join)
    if link:
        real = (hit for hit in hits if hit.text != "#" and not hit.text.lower().startswith(_NO_ADDRESS))
        hits = (Hit(joined_url(scope.tree.base_url, hit.text), hit.nodes) for hit in real)
    return list(islice(hits, limit))


def _shaped(read: Read, hits: Iterable[Hit]) -> Iterable[Hit]:
    seen = set()
    for hit in hits:
        for piece in split_up(cut_out(hit.text, read.cut) if read.cut else hit.text, read.split):
            if (text := one_line(piece)) and not (read.distinct and text_key(text) in seen):
                if read.distinct:
                    seen.add(text_key(text))
                yield Hit(text, hit.nodes)


def _joined_parts(read: Read, scope: Scope) -> list[Hit]:
    """All parts or nothing: half of a joined value would pass for the whole."""
    firsts = [run_read(part, scope, limit=1) for part in read.parts]
    return _join([hit for [hit] in firsts], " " if read.join is None else read.join) if all(firsts) else []


def _join(hits: list[Hit], joiner: str) -> list[Hit]:
    return [Hit(joiner.join(h.text for h in hits), tuple(node for h in hits for node in h.nodes))] if hits else []


def _found(read: Read, scope: Scope) -> Iterable[Hit]:
    tree = scope.tree
    if read.json is None:
        return (Hit(taken(read, tree, node), (node,)) for node in elements(read, scope))
    if read.css is None:
        return (Hit(text, (script,)) for script, text in linked_values(tree, read.json))
    data = ((node, json_in(tree, node, read.attr, read.json_after)) for node in elements(read, scope))
    return (Hit(text, (node,)) for node, value in data for text in values_at(tree, value, read.json))


def elements(read: Read, scope: Scope) -> list[Node]:
    """The elements that a read points at."""
    tree = scope.tree
    nodes = scope.select(read.css, read.outside) if read.css else []
    if read.after_label:
        nodes = _after_label(tree, _near_label(tree, nodes, read.after_label), label_key(read.after_label))
    if read.column:
        header = label_key(read.column)
        nodes = [node for node in nodes if under_header(tree, node, header)]
    if read.with_text:
        start = label_key(read.with_text)
        nodes = [
            n for n in _around_word(tree, nodes, read.with_text) if label_key(tree.text(n)[:200]).startswith(start)
        ]
    if read.nth is not None:
        nodes = nodes[read.nth :][:1] if -len(nodes) <= read.nth else []
    if read.each and nodes:
        nodes = _outermost(tree, [item for node in _outermost(tree, nodes) for item in tree.inside(node, read.each)])
    return nodes


def _longest_word(text: str) -> str:
    return max(re.findall("[A-Za-z]+", text.removesuffix("(s)")), key=len, default="").rstrip("sS")


def _around_word(tree: Tree, nodes: list[Node], text: str) -> list[Node]:
    """Of many elements, the few that may hold a text."""
    if len(nodes) < _MANY or len(word := _longest_word(text)) < 2:
        return nodes
    around = {key for holder in tree.holding(word) for key in (tree.key(holder), *_ancestor_keys(tree, holder))}
    return [node for node in nodes if tree.key(node) in around]


def _near_label(tree: Tree, nodes: list[Node], label: str) -> list[Node]:
    """Of many elements, the few that may follow a label. It is quicker to find the label than to ask each."""
    if len(nodes) < _MANY or len(word := _longest_word(label)) < 2:
        return nodes
    if ("after", label) not in tree.memo:
        wanted = label_key(label)
        tree.memo["after", label] = {
            tree.key(node)
            for holder in tree.holding(word)
            if tree.tag(holder) not in UNSHOWN_TAGS
            for place, item in enumerate(tree.contents(holder))
            if isinstance(item, str) and len(item.strip()) < 200 and label_key(item) == wanted
            for node in tree.starting_after(holder, place)
        }
    return [node for node in nodes if tree.key(node) in tree.memo["after", label]]


def _after_label(tree: Tree, nodes: list[Node], label: str) -> list[Node]:
    """When the label's own cell is empty, the next row's first cell follows the label too. It is not the value."""
    kept: list[Node] = []
    for node in _outermost(tree, [node for node in nodes if _label_of(tree, node) == label]):
        if not kept or tree.lines(kept[-1]) or tree.key(tree.parent(kept[-1])) in _ancestor_keys(tree, node):
            kept.append(node)
    return kept


def _label_of(tree: Tree, node: Node) -> str:
    labels: dict[int, str] = tree.memo.setdefault("labels", {})
    key = tree.key(node)
    if key not in labels:
        labels[key] = label_key(tree.text_before(node)[:200])
    return labels[key]


def _ancestor_keys(tree: Tree, node: Node) -> list[int]:
    known: dict[int, list[int]] = tree.memo.setdefault("lineages", {})
    parent = tree.parent(node)
    key = 0 if parent is None else tree.key(parent)
    if key not in known:
        known[key] = [tree.key(holder) for holder in tree.lineage(parent)]
    return known[key]


def _outermost(tree: Tree, nodes: list[Node]) -> list[Node]:
    if len(nodes) < 2:
        return nodes
    keys = {tree.key(node) for node in nodes}
    return [node for node in nodes if keys.isdisjoint(_ancestor_keys(tree, node))]


def taken(read: Read, tree: Tree, node: Node) -> str:
    """What a read takes from one element, before any cut."""
    if read.take == "background":
        found = _BACKGROUND.search(tree.attributes(node).get(read.attr or "style", ""))
        return "".join(found.groups("")) if found else ""
    if read.take in ("srcset_first", "srcset_largest"):
        entries = _SRCSET_ENTRY.findall(tree.attributes(node).get(read.attr or "srcset", ""))
        if read.take == "srcset_largest":
            entries.sort(key=lambda entry: -float(entry[1] or 1))
        return entries[0][0] if entries else ""
    if read.attr:
        return as_lines(tree.attributes(node).get(read.attr, ""))
    if read.take == "source":
        return tree.source(node)
    if read.take == "own_text":
        return tree.lines_of([item if isinstance(item, str) else " " for item in tree.contents(node)])
    if read.take == "text_after":
        inline = takewhile(lambda item: isinstance(item, str) or tree.tag(item) not in BLOCK_TAGS, tree.siblings(node))
        return tree.lines_of(list(inline))
    if read.without:
        if ("keys", read.without) not in tree.memo:
            tree.memo["keys", read.without] = {tree.key(left_out) for left_out in tree.select(read.without)}
        return tree.lines_of(tree.contents(node), tree.memo["keys", read.without])
    return tree.lines(node)
