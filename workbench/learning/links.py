"""Learn which links to follow on a list page, from one click."""

from __future__ import annotations

import re
from dataclasses import replace

from workbench.learning.reads.locators import locators, selectors
from workbench.runtime.checks.surroundings import path_of
from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.reading import run_read
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import Scope


def _link_at(tree: Tree, node: Node) -> Node:
    for near in (*tree.lineage(node), *tree.inside(node, "a[href]")[:1]):
        if tree.tag(near) == "a" and tree.attributes(near).get("href"):
            return near
    raise WorkbenchError("That is not a link. Click the link itself.")


def _kind(tree: Tree, link: Node) -> tuple[object, ...]:
    """Links to a list's items stand alike, and lead equally deep into the site."""
    return path_of(tree, link), tree.attributes(link).get("href", "").partition("?")[0].rstrip("/").count("/")


def item_links(tree: Tree, clicked: Node) -> Read:
    """The read that finds most links like the clicked one, and fewest others."""
    link = _link_at(tree, clicked)
    kind = _kind(tree, link)

    def merit(named: tuple[float, str]) -> tuple[int, float]:
        found = tree.select(named[1])
        alike = {tree.attributes(other).get("href") for other in found if _kind(tree, other) == kind}
        return len(alike) - 2 * len({tree.attributes(other).get("href") for other in found} - alike), -named[0]

    found = selectors(Scope(tree), link, frozenset())
    # A path that counts everything but the items themselves.
    found += [
        (cost, css[: m.start()] + css[m.end() :])
        for cost, css in found
        for m in re.finditer(r":nth-of-type\(\d+\)", css)
    ]
    return Read(css=max(found, key=merit)[1], attr="href")


def next_link(tree: Tree, clicked: Node) -> Read:
    """A read that finds this link alone, and does not count: the other pages have a "previous" link too."""
    link = _link_at(tree, clicked)
    [address] = [
        hit.text
        for hit in run_read(Read(css="a", attr="href"), Scope(tree), link=True)
        if tree.key(hit.nodes[0]) == tree.key(link)
    ] or [""]
    words = [(1.2, Read(css="a", with_text=text))] if (text := tree.text(link)) and not text.isdecimal() else []
    named = [pair for pair in locators(Scope(tree), link, frozenset(["next"])) if not pair[1].positional]
    for _, where in sorted([*words, *named], key=lambda pair: pair[0]):
        read = replace(where, attr="href")
        if not read.after_label and {hit.text for hit in run_read(read, Scope(tree), link=True)} == {address}:
            return read
    raise WorkbenchError("That link cannot be told from the others. Click a link such as “Next”, not a page number.")
