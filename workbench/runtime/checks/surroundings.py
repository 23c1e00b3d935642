"""Where on a page a value stands, and whether that is where its field's values usually do."""

from __future__ import annotations

import re
from itertools import islice

from workbench.runtime.documents.document import Node, Tree
from workbench.runtime.documents.text import label_key
from workbench.runtime.rules.reads import Usual

METADATA_TAGS = ("meta", "link", "script", "title")
MARGIN_TAGS = ("aside", "nav", "footer")
_STRUCK_TAGS = ("del", "s", "strike")
_STRUCK_NAMES = re.compile(r"line-through|(?:^|[\s_-])(?:old|was|previous|strike\w*|struck|crossed)(?:$|[\s_-])")
_NEAR = 4


def path_of(tree: Tree, node: Node) -> str:
    """An element's nearest tags, after any that put it in the page's margins."""
    if ("path", key := tree.key(node)) not in tree.memo:
        tags = [tag for holder in tree.lineage(node) if (tag := tree.tag(holder)) != "tbody"]
        tree.memo["path", key] = " ".join(reversed(tags[:_NEAR] + [tag for tag in tags[_NEAR:] if tag in MARGIN_TAGS]))
    return tree.memo["path", key]  # type: ignore[no-any-return]


def in_margin(tree: Tree, node: Node) -> bool:
    return any(tree.tag(holder) in MARGIN_TAGS for holder in tree.lineage(node))


def is_struck(tree: Tree, node: Node) -> bool:
    """By the tag, class or style of the element, of those around it, or of a child with all its text."""
    children = tree.children(node)
    inner = children if len(children) == 1 and tree.lines(children[0]) == tree.lines(node) else []
    for holder in (*inner, *islice(tree.lineage(node), 2)):
        attributes = tree.attributes(holder)
        if tree.tag(holder) in _STRUCK_TAGS or _STRUCK_NAMES.search(
            f"{attributes.get('class', '')} {attributes.get('style', '')}".lower()
        ):
            return True
    return False


def set_aside(usual: Usual, tree: Tree, node: Node) -> bool:
    """Struck out or in a margin, unlike the known values."""
    if not usual.paths or tree.tag(node) in METADATA_TAGS:
        return False
    path = path_of(tree, node)
    if path not in usual.paths:
        known = {tag for known_path in usual.paths for tag in known_path.split()}
        if any(tag in (*MARGIN_TAGS, *_STRUCK_TAGS) and tag not in known for tag in path.split()):
            return True
    return not usual.struck and any(map(str.isdigit, tree.lines(node)[:12])) and is_struck(tree, node)


def neighbours_of(tree: Tree, node: Node) -> int:
    """The size of the nearest group of siblings that an element is in."""
    sizes = (len(tree.children(holder)) for holder in islice(tree.lineage(node), 1, _NEAR))
    return next((size for size in sizes if size > 1), 1)


def next_like(tree: Tree, item: Node) -> str:
    """The text of an element that is just like a list's item, and follows it."""
    twin = next((sibling for sibling in tree.siblings(item) if not isinstance(sibling, str)), None)
    if twin is None or tree.tag(twin) != tree.tag(item) or tree.tag(item) not in ("a", "li"):
        return ""
    return tree.text(twin) if tree.attributes(twin).get("class") == tree.attributes(item).get("class") else ""


def moved(usual: Usual, tree: Tree, node: Node) -> str | None:
    """How a value's surroundings have changed, to follow the value in a sentence."""
    if usual.label and label_key(before := tree.text_before(node)) != label_key(usual.label):
        return f"follows “{before[:60]}”, where the value used to follow “{usual.label}”"
    if usual.paths and tree.tag(node) not in METADATA_TAGS and path_of(tree, node) not in usual.paths:
        return "stands in other surroundings than the known values"
    if usual.neighbours and (count := neighbours_of(tree, node)) != usual.neighbours:
        return f"is read by position, among {count} elements where there were {usual.neighbours}"
    return None
