"""Which elements a page hides: with `hidden`, with an inline style, or with a plain rule of its own style sheets."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from .conditions import media_holds
from .styles import DisplayRule, display_rules

if TYPE_CHECKING:
    from .document import Document, Node

SAVED_RULES = "data-saved-rules"  # marks the rules that were copied from the linked sheets
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MANY = 3000  # elements; once so many were asked about, it is quicker to find all that is hidden
_SHOWN_BY_SCRIPT = ("html", "body")  # a page that hides these shows them again once it has loaded


class Hiding:
    """One document's answers. It is handed the document each time, so that the two form no cycle."""

    def __init__(self) -> None:
        self._subjects: set[str] | None = None  # of the rules that hide
        self._unnamed: set[tuple[str, str | None, str | None]] = set()  # tags and names that no such rule has
        self._by_subject: dict[str, list[tuple[int, DisplayRule]]] = {}  # each with its place in the sheets
        self._around: dict[int, frozenset[str]] = {}
        self._hides: dict[int, bool] = {}
        self._hiders: dict[int, Node | None] = {}
        self._matching: dict[str, set[int]] = {}
        self._all_hiders: dict[int, Node] | None = None  # for each hidden element, and no other

    def hides(self, document: Document, node: Node) -> bool:
        key = document.key(node)
        if key not in self._hides:
            self._hides[key] = self._decide(document, node)
        return self._hides[key]

    def hider(self, document: Document, node: Node) -> Node | None:
        if self._all_hiders is None and len(self._hiders) >= _MANY:
            self._all_hiders = self._find_all(document)
        if self._all_hiders is not None:
            return self._all_hiders.get(document.key(node))
        passed = []
        found = None
        for holder in document.lineage(node):
            key = document.key(holder)
            if key in self._hiders:
                found = self._hiders[key]
                break
            passed.append(key)
            if self.hides(document, holder):
                found = holder
                break
        for key in passed:
            self._hiders[key] = found
        return found

    def _find_all(self, document: Document) -> dict[int, Node]:
        suspects = ["[hidden]", "[style]"]
        if subjects := self._hiding_subjects(document):
            suspects += ["[class]", "[id]", *(subject for subject in subjects if subject[0] not in ".#")]
        hiders: dict[int, Node] = {}
        for node in document.query(", ".join(suspects)):  # in page order, so the nearest comes last
            if self._decide(document, node):
                hiders.update(dict.fromkeys(document.subtree_keys(node), node))
        return hiders

    def _hiding_subjects(self, document: Document) -> set[str]:
        if self._subjects is None:
            self._by_subject, self._subjects = _by_subject(_sheets(document))
        return self._subjects

    def _decide(self, document: Document, node: Node) -> bool:
        attributes, tag = document.attributes(node), document.tag(node)
        if tag in _SHOWN_BY_SCRIPT:
            return False
        style = attributes.get("style")
        if "hidden" in attributes or (style and _HIDING_STYLE.search(style)):
            return True
        names = (tag, attributes.get("class"), attributes.get("id"))
        if names in self._unnamed:
            return False
        subjects = self._hiding_subjects(document)
        if not subjects:
            return False
        own = {tag, *element_names(attributes)}
        if subjects.isdisjoint(own):
            self._unnamed.add(names)
            return False
        winner = self._winner(document, node, own)
        shown_inline = bool(style and "display" in style)
        return winner is not None and winner.hides and (winner.important or not shown_inline)

    def _winner(self, document: Document, node: Node, own: set[str]) -> DisplayRule | None:
        """The rule that a browser would apply: the most important, the most specific, and then the last."""
        around = self._names_around(document, node)
        placed = sorted(pair for name in own for pair in self._by_subject.get(name, ()))
        possible = [rule for _, rule in placed if rule.names <= around]
        if not any(rule.hides for rule in possible):
            return None
        possible.sort(key=lambda rule: (rule.important, rule.specificity))
        return next((rule for rule in reversed(possible) if self._matches(document, node, rule)), None)

    def _names_around(self, document: Document, node: Node) -> frozenset[str]:
        """The classes and ids of an element and of its ancestors."""
        names: frozenset[str] = frozenset()
        unknown = []
        for holder in document.lineage(node):
            if document.key(holder) in self._around:
                names = self._around[document.key(holder)]
                break
            unknown.append(holder)
        for holder in reversed(unknown):
            names = self._around[document.key(holder)] = names.union(element_names(document.attributes(holder)))
        return names

    def _matches(self, document: Document, node: Node, rule: DisplayRule) -> bool:
        if rule.selector == rule.subject:
            return True
        if rule.selector not in self._matching:
            self._matching[rule.selector] = set(map(document.key, document.query(rule.selector)))
        return document.key(node) in self._matching[rule.selector]


def element_names(attributes: dict[str, str]) -> list[str]:
    names = ["." + name for name in attributes.get("class", "").split()]
    if "id" in attributes:
        names.append("#" + attributes["id"])
    return names


def applies_on_screen(attributes: dict[str, str]) -> bool:
    """Whether a style or link element counts for a visitor at a desk."""
    return bool(media_holds(attributes.get("media", "")))


def _sheets(document: Document) -> tuple[str, ...]:
    """Linked sheets come first, as links mostly stand before a page's own styles."""
    linked, own = [], []
    for style in document.select("style"):
        attributes = document.attributes(style)
        if SAVED_RULES in attributes:
            linked.append(document.source(style))
        elif applies_on_screen(attributes) and document.tag(document.parent(style)) != "noscript":
            own.append(document.source(style))
    return (*linked, *own)


@lru_cache(maxsize=64)
def _by_subject(sheets: tuple[str, ...]) -> tuple[dict[str, list[tuple[int, DisplayRule]]], set[str]]:
    """The rules by their subjects, and the subjects of those that hide. A site's pages mostly share their sheets."""
    rules: dict[str, list[tuple[int, DisplayRule]]] = {}
    hidden = set()
    for place, rule in enumerate(rule for sheet in sheets for rule in display_rules(sheet)):
        rules.setdefault(rule.subject, []).append((place, rule))
        if rule.hides:
            hidden.add(rule.subject)
    return rules, hidden
