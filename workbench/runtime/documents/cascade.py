"""Which declaration wins for an element: by importance, then the style attribute, layers, specificity and order."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from .linked_sheets import SAVED_RULES, Source, sheet_sources, stated_by, with_imports
from .selectors import is_plain
from .styles import Copy, Import, LayerName, Statement, StyleRule, inline_declarations, statements_of

if TYPE_CHECKING:
    from .document import Document, Node

_FEW = 4  # elements are matched one by one with a selector, before it is run on the whole page


class RankedRules:
    """The rules of all of a page's sheets. A site's pages mostly share them."""

    def __init__(self, statements: Sequence[Statement], missing: tuple[str, ...]) -> None:
        self.missing = missing  # the links of the sheets that could not be had
        self.unread = any(isinstance(statement, Import) for statement in statements)  # missing, or never saved
        # By subject and property, and then by one more class or id that the rule needs, or else by "".
        self.by_subject: dict[tuple[str, str], dict[str, list[tuple[int, StyleRule]]]] = defaultdict(dict)
        self.needed: set[str] = set()  # the classes and ids that any rule needs
        self.off: list[StyleRule] = []  # those that hide or strike out
        for rank, rule in enumerate(_weakest_first(statements)):
            needs = max(rule.selector.names - {rule.selector.subject}, default="")
            self.by_subject[rule.selector.subject, rule.declaration.name].setdefault(needs, []).append((rank, rule))
            self.needed |= rule.selector.names
            if rule.declaration.is_off:
                self.off.append(rule)
        self.names = {name for _, name in self.by_subject}  # of the properties that any rule sets
        self.subjects = {rule.selector.subject for rule in self.off}
        self.classes = {subject[1:] for subject in self.subjects if subject[:1] == "."}
        self.ids = {subject[1:] for subject in self.subjects if subject[:1] == "#"}
        self.attributes = {subject[1:] for subject in self.subjects if subject[:1] == "["}
        self.tags = {subject for subject in self.subjects if subject[:1] not in ("", ".", "#", "[")}
        self.with_no_subject = tuple(rule.selector.css for rule in self.off if not rule.selector.subject)


def _weakest_first(statements: Sequence[Statement]) -> list[StyleRule]:
    """What stands in no layer outranks the layers beside it. Among important rules, that is the other way round."""
    places: dict[LayerName, int] = {}
    ranks: dict[LayerName, tuple[float, ...]] = {}
    for layer in dict.fromkeys(statement.layer for statement in statements):
        around = [places.setdefault(layer[: depth + 1], len(places)) for depth in range(len(layer))]
        ranks[layer] = (*around, math.inf)

    def strength(rule: StyleRule) -> tuple[object, ...]:
        rank = ranks[rule.layer]
        if rule.declaration.important:
            rank = tuple(-place for place in rank)
        return rule.declaration.important, rank, rule.selector.specificity

    return sorted((statement for statement in statements if isinstance(statement, StyleRule)), key=strength)


@lru_cache(maxsize=64)
def _ranked(sources: tuple[Source, ...], saved: str) -> RankedRules:
    """Rules that were saved under no sheet's link come first, as links mostly stand before a page's own styles."""
    copies = [statement for statement in statements_of(saved) if isinstance(statement, Copy)]
    loose = [statement for statement in statements_of(saved) if isinstance(statement, StyleRule)]
    missing = tuple(copy.link for copy in copies if copy.statements is None)
    return RankedRules(with_imports([*loose, *stated_by(sources)], copies), missing)


class Cascade:
    """One document's answers. It is handed the document each time, so that the two form no cycle."""

    def __init__(self, document: Document) -> None:
        styles = document.select("style")
        self._saved = "".join(document.source(node) for node in styles if SAVED_RULES in document.attributes(node))
        self.rules = _ranked(sheet_sources(document, with_links=bool(self._saved)), self._saved)
        self._around: dict[int, frozenset[str]] = {}
        self._asked: Counter[str] = Counter()
        self._matching: dict[str, set[int]] = {}
        self._unnamed = {document.key(node): node for node in matches_of(document, self.rules.with_no_subject)}

    def has_every_sheet(self, document: Document) -> bool:
        return not self.rules.unread and (bool(self._saved) or not document.select('link[rel~="stylesheet" i]'))

    def may_be_off(self, document: Document, node: Node) -> bool:
        """Whether a style could hide an element or strike it out. For most elements this is quick to deny."""
        attributes, rules = document.attributes(node), self.rules
        if "style" in attributes and _says_off(attributes["style"]):
            return True
        if not rules.off:
            return False
        if document.key(node) in self._unnamed or not rules.attributes.isdisjoint(attributes):
            return True
        return not rules.subjects.isdisjoint([document.tag(node), *element_names(attributes)])

    def suspects(self, document: Document) -> list[Node]:
        """Return all the elements of which `may_be_off` holds."""
        rules = self.rules
        found = matches_of(document, [*rules.tags, *(f"[{name}]" for name in rules.attributes)])
        found += [*self._unnamed.values(), *document.having("style", _says_off)]
        if rules.classes:
            found += document.having("class", lambda names: not rules.classes.isdisjoint(names.split()))
        if rules.ids:
            found += document.having("id", rules.ids.__contains__)
        return found

    def value(self, document: Document, node: Node, name: str, only_if_off: bool = False) -> str | None:
        """Return the winning value of a property, or None if the page gives the element none.

        With `only_if_off`, rules are not matched unless one of them could hide the element or strike it out.
        """
        attributes = document.attributes(node)
        inline = [said for said in inline_declarations(attributes.get("style", "")) if said.name == name]
        inline.sort(key=lambda said: said.important)
        if inline and inline[-1].important:
            return inline[-1].value
        rules = self._possible(document, node, attributes, name) if name in self.rules.names else []
        if only_if_off and not inline and not any(rule.declaration.is_off for rule in rules):
            return None
        for rule in rules:
            if inline and not rule.declaration.important:
                break
            if self._matches(document, node, rule):
                return rule.declaration.value
        return inline[-1].value if inline else None

    def _possible(self, document: Document, node: Node, attributes: dict[str, str], name: str) -> list[StyleRule]:
        """Return the rules for which the element and its ancestors have the names, the strongest first."""
        subjects = {"", document.tag(node), *element_names(attributes), *(f"[{key}" for key in attributes)}
        indexes = [index for subject in subjects if (index := self.rules.by_subject.get((subject, name)))]
        if not indexes:
            return []
        around = self._names_around(document, node)
        ranked = [pair for index in indexes for needs in ("", *around) for pair in index.get(needs, ())]
        possible = [pair for pair in ranked if pair[1].selector.names <= around]
        return [rule for _, rule in sorted(possible, reverse=True)]

    def _names_around(self, document: Document, node: Node) -> frozenset[str]:
        """Return those classes and ids of an element and of its ancestors that any rule needs."""
        names: frozenset[str] = frozenset()
        unknown = []
        for holder in document.lineage(node):
            if document.key(holder) in self._around:
                names = self._around[document.key(holder)]
                break
            unknown.append(holder)
        for holder in reversed(unknown):
            if own := self.rules.needed.intersection(element_names(document.attributes(holder))) - names:
                names |= own
            self._around[document.key(holder)] = names
        return names

    def _matches(self, document: Document, node: Node, rule: StyleRule) -> bool:
        css = rule.selector.css
        if css in (rule.selector.subject, "*"):
            return True
        if css not in self._matching:
            self._asked[css] += 1
            if self._asked[css] <= _FEW and is_plain(css):  # a page may have a rule of its own for each element
                return document.key(node) in map(document.key, document.within(node, css)[:1])
            self._matching[css] = set(map(document.key, matches_of(document, [css])))
        return document.key(node) in self._matching[css]


def _says_off(style: str) -> bool:
    return any(said.is_off for said in inline_declarations(style))


def matches_of(document: Document, selectors: Iterable[str]) -> list[Node]:
    """Return what any of a sheet's selectors matches. One that the engine refuses matches nothing."""
    runnable = [css for css in selectors if _can_run(document.selector_fault, css)]
    return document.query(", ".join(runnable)) if runnable else []


@lru_cache(maxsize=4096)
def _can_run(fault_of: Callable[[str], str | None], css: str) -> bool:
    return fault_of(css) is None


def element_names(attributes: dict[str, str]) -> list[str]:
    names = ["." + name for name in attributes.get("class", "").split()]
    if "id" in attributes:
        names.append("#" + attributes["id"])
    return names
