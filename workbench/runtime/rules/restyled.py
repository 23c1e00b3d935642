"""Find a value's element again after the site has renamed its classes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from ..documents.document import Document, Node
from ..documents.labels import Labels
from ..documents.text import has_digits, label_key
from .parts import Hit
from .places import Elements, Place, is_hidden, items_in
from .runs import runs_from
from .scopes import Scope
from .takes import Json, Take

Step = tuple[str, ...]  # a tag, and then its classes and id as selectors
_MARKED_LEVELS = 4
_COUNTED = 12
_COMPARED = 300


@dataclass(frozen=True)
class Restyled(Place):
    """The elements on the known path, going by those of its names that the page still has.

    It finds nothing while the elements around the value keep their names: then the value is simply not there.
    """

    path: tuple[Step, ...]  # from the outside in
    marks: tuple[str, ...] = ()  # what else the known values' elements had in common
    hidden: bool = False
    and_next: bool = False  # the path leads to the first of several like elements
    each: str | None = None  # the path leads to a list, and these elements inside it are the items
    label: str | None = None  # a page without this label lacks the value
    kind: Literal["restyled"] = "restyled"

    def hits(self, scope: Scope, take: Take) -> Iterator[Hit]:
        document = scope.document
        left = [(tag, *filter(document.select, names)) for tag, *names in self.path]
        is_data = isinstance(take, Json)  # no neighbour has the same path in its JSON
        if left == list(self.path) or (left[:-1] == list(self.path[:-1]) and not (is_data or self.each)):
            return
        if self.label and not Elements("*", after_label=self.label).nodes(scope):
            return
        nodes = [node for node in scope.select(_selector(left)) if self.hidden or not is_hidden(scope, node)]
        nodes = self._most_alike(document, nodes[:_COMPARED])
        if self.and_next:
            nodes = runs_from(document, nodes)
        if self.each:
            nodes = [node for node in items_in(document, nodes, self.each) if self.hidden or not is_hidden(scope, node)]
        for node in nodes:
            for text in take.texts(document, node):
                yield Hit(text, (node,))

    def _most_alike(self, document: Document, nodes: list[Node]) -> list[Node]:
        shared = [len(marks_of(document, node).intersection(self.marks)) for node in nodes]
        least = max([len(self.marks) / 2, *shared])
        return [node for node, count in zip(nodes, shared, strict=True) if count >= least]

    def phrase(self) -> str:
        return "the element in the usual place, if the site has renamed those around it"

    def selectors(self) -> list[str]:
        """Each name is also looked for by itself."""
        names = [name for step in self.path for name in step]
        return [_selector(list(self.path)), *dict.fromkeys(names), *filter(None, [self.each])]

    @property
    def counts(self) -> bool:
        return True


def _selector(path: list[Step]) -> str:
    """An implied tbody is never named."""
    return " > ".join("".join(step) for step in path).replace(" > tbody > ", " ").removeprefix("tbody > ")


def marks_of(document: Document, node: Node) -> set[str]:
    """What tells an element from its like without a name: its texts, its attributes and its neighbours."""
    marks = {f"[{name}]" for name in document.attributes(node)}
    marks.add("holds " + " ".join(sorted(set(map(document.tag, document.children(node))))))
    marks.add("digits" if has_digits(document.lines(node)) else "no digits")
    for level, holder in enumerate(islice(document.lineage(node), _MARKED_LEVELS)):
        before, after = _neighbours(document, holder, backwards=True), _neighbours(document, holder, backwards=False)
        marks.add(f"{level} after {''.join(before[:1])}")
        marks.add(f"{level} before {''.join(after[:1])}")
        marks.add(f"{level} at {len(before)}")
        marks.add(f"{level} label {label_key(document.aid(Labels).of(holder)[:40])}")
    return marks


def _neighbours(document: Document, node: Node, backwards: bool) -> list[str]:
    elements = (item for item in document.siblings(node, backwards) if not isinstance(item, str))
    return list(map(document.tag, islice(elements, _COUNTED)))
