"""Where on a page a read looks."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from ..documents.document import METADATA_TAGS, Document, Node
from ..documents.embedded import Embedded, types_of
from ..documents.grid import Grids
from ..documents.json_paths import objects_in, values_at
from ..documents.json_tables import unfold_for
from ..documents.labels import Labels, starting_with
from ..documents.outline import Outline
from ..documents.text import label_key
from .parts import Hit, Part
from .phrases import ordinal, selector_phrase
from .runs import runs_from
from .scopes import Group, Listing, Scope
from .takes import Take

SIGNS_ALONE = re.compile(r"[-−+()%$€£¥₹\s]*")  # a filing gives these a cell of their own
_OUTSIDE = {
    "page": "outside the row",
    "above": "nearest above the row",
    "around": "in the row's group",
    "header": "that is the row's tab or header",
}


class Place(Part, ABC):
    @abstractmethod
    def hits(self, scope: Scope, take: Take) -> Iterable[Hit]: ...

    @abstractmethod
    def phrase(self) -> str: ...

    def selectors(self) -> list[str]:
        return []

    @property
    def counts(self) -> bool:
        """Whether it counts elements, and so reads a neighbour when one is added or missing."""
        return False

    @property
    def is_own(self) -> bool:
        """Whether it looks in the record's own row."""
        return True


@dataclass(frozen=True)
class Elements(Place):
    """The elements that a selector matches, narrowed by what a person would go by."""

    css: str
    outside: Literal["page", Group] | None = None  # in a listing: where it stands, if not in the row
    section: str | None = None  # a heading that it stands under
    after_label: str | None = None
    column: tuple[str, ...] = ()  # the headers that it stands under, from the top
    with_text: str | None = None  # its text starts with this, as a link's does
    nth: int | None = None
    and_next: bool = False  # with the like elements that follow each, as a label's several links do
    each: str | None = None  # elements inside those found
    hidden: bool = False  # hidden elements count too, after the shown ones
    kind: Literal["elements"] = "elements"

    def hits(self, scope: Scope, take: Take) -> Iterator[Hit]:
        return self.hits_at(self.nodes(scope), scope, take)

    def hits_at(self, nodes: list[Node], scope: Scope, take: Take) -> Iterator[Hit]:
        """Yield the texts of those of a record's elements that are in sight."""
        document = scope.document
        for node in self._in_sight(scope, nodes):
            for text in take.texts(document, node):
                yield Hit(text, (node,))

    def nodes(self, scope: Scope) -> list[Node]:
        """Shown or not."""
        if self.outside != "page" and not scope.is_page:
            return self._matches(scope)
        known = scope.document.aid(_page_matches)
        if self not in known:
            known[self] = self._matches(scope.page)
        return known[self]

    def nodes_of_each(self, listing: Listing) -> list[list[Node]]:
        """Return what `nodes` gives for each of a listing's rows."""
        if self.outside:
            return list(map(self.nodes, listing.scopes()))
        unfold_for(listing.document, self.css)
        if self.column:
            found = listing.under_each(self.css, self.column)
            for number, nodes in enumerate(found):
                if len(nodes) != 1:
                    found[number] = self._in_column(listing.scope(number))
        else:
            found = listing.inside_each(self.css)
        if self.after_label or self.with_text or self.section or self.nth is not None or self.and_next or self.each:
            return [self._narrowed(listing.document, nodes) for nodes in found]
        return found

    def _matches(self, scope: Scope) -> list[Node]:
        document = scope.document
        unfold_for(document, self.css)
        if self.column:
            nodes = self._in_column(scope)
        elif self.outside and self.outside != "page":
            nodes = scope.select_shared(self.css, self.outside)
        else:
            nodes = scope.select(self.css)
        return self._narrowed(document, nodes)

    def _narrowed(self, document: Document, nodes: list[Node]) -> list[Node]:
        if self.after_label and nodes:
            nodes = _after_label(document, self.after_label, nodes)
        if self.with_text:
            nodes = starting_with(document, self.with_text, nodes)
        if self.section:
            nodes = _in_section(document, self.section, nodes, self.after_label is not None)
        if self.nth is not None:
            nodes = [nodes[self.nth]] if -len(nodes) <= self.nth < len(nodes) else []
        if self.and_next:
            nodes = runs_from(document, nodes)
        if self.each and nodes:
            nodes = items_in(document, nodes, self.each)
        return nodes

    def _in_column(self, scope: Scope) -> list[Node]:
        """A cell that reaches down from above is this row's too. One with just a currency or a bracket is none."""
        if self.outside == "above":
            under = self._below_headers(scope, scope.select_shared(self.css, "above"), scope.listing.turned)
        else:
            under = scope.listing.under(self.css, scope.number, self.column)
        if len(under) == 1:
            return under
        if not under:
            return self._below_headers(scope, scope.select_spanning(self.css), turned=False)
        return [node for node in under if not SIGNS_ALONE.fullmatch(scope.document.lines(node))] or under

    def _below_headers(self, scope: Scope, nodes: list[Node], turned: bool) -> list[Node]:
        grids = scope.document.aid(Grids)
        return [node for node in nodes if grids.is_under(node, self.column, turned)]

    def _in_sight(self, scope: Scope, nodes: list[Node]) -> Iterator[Node]:
        """A list's hidden items keep their places: they are folded away."""
        if self.hidden and (self.each or len(nodes) == 1):
            yield from nodes
            return
        hidden = []
        for node in nodes:
            if is_hidden(scope, node):
                hidden.append(node)
            else:
                yield node
        if self.hidden:
            yield from hidden

    def phrase(self) -> str:
        words = ["the"]
        if self.nth is not None:
            words.append(ordinal(self.nth))
        words.append(selector_phrase(self.css))
        if self.after_label:
            words.append(f"after the label “{self.after_label}”")
        if self.column:
            words.append(f"under the header “{' › '.join(self.column)}”")
        if self.with_text:
            words.append(f"that starts with “{self.with_text}”")
        if self.section:
            words.append(f"in the section “{self.section}”")
        if self.outside:
            words.append(_OUTSIDE[self.outside])
        if self.and_next:
            words.append("and those like it that follow")
        if self.each:
            words.insert(0, f"each {selector_phrase(self.each)} in")
        return " ".join(words)

    def selectors(self) -> list[str]:
        return [self.css, self.each] if self.each else [self.css]

    @property
    def counts(self) -> bool:
        return self.nth is not None or ":nth-" in self.css or " + " in self.css

    @property
    def is_own(self) -> bool:
        return self.outside is None

    @property
    def is_labelled(self) -> bool:
        return bool(self.after_label or self.column or self.with_text or self.section)


@dataclass(frozen=True)
class RowText(Place):
    """The text of a row that is a line, and has no element."""

    kind: Literal["row_text"] = "row_text"

    def hits(self, scope: Scope, take: Take) -> Iterator[Hit]:
        if scope.row.line is not None:
            yield Hit(scope.row.line, (scope.row.head,))

    def phrase(self) -> str:
        return "the row's text"


class PageData(Place):
    """Data that belongs to the whole page, and that no visitor sees."""

    path: str

    @property
    def is_own(self) -> bool:
        return False


@dataclass(frozen=True)
class LinkedData(PageData):
    """A path in the page's JSON-LD. Its first key is a type, and a MusicEvent is an Event."""

    path: str
    kind: Literal["linked_data"] = "linked_data"

    def hits(self, scope: Scope, take: Take) -> Iterator[Hit]:
        embedded = scope.document.aid(Embedded)
        wanted, _, path = self.path.partition(".")
        for script, thing in embedded.things:
            if any(name.endswith(wanted) for name in types_of(thing)):
                yield from (Hit(text, (script,)) for text in values_at(thing, path, embedded.resolved))

    def phrase(self) -> str:
        return f"{self.path} in the page's structured data"


@dataclass(frozen=True)
class QuotedData(PageData):
    """A path from any depth of the JSON in a script's strings. What lies around it changes from page to page."""

    path: str
    kind: Literal["quoted_data"] = "quoted_data"

    def hits(self, scope: Scope, take: Take) -> Iterator[Hit]:
        embedded = scope.document.aid(Embedded)
        first_key = self.path.partition(".")[0]
        for block in embedded.quoted:
            for item in objects_in(block.data):
                if first_key in item:
                    yield from (Hit(text, (block.node,)) for text in values_at(item, self.path, embedded.resolved))

    def phrase(self) -> str:
        return f"{self.path} in the data of the page's scripts"


def _page_matches(document: Document) -> dict[Elements, list[Node]]:
    return {}


def is_hidden(scope: Scope, node: Node) -> bool:
    """Whether the record hides an element. A hidden row is judged with the rows, and nothing hides metadata."""
    document = scope.document
    if (hider := document.hider(node)) is None or document.tag(node) in METADATA_TAGS:
        return False
    return scope.is_page or not document.holds(hider, scope.row.head)


def _after_label(document: Document, label: str, nodes: list[Node]) -> list[Node]:
    """When the label's own cell is empty, the next row's first cell follows the label too. It is not the value."""
    kept: list[Node] = []
    for node in outermost(document, document.aid(Labels).after(label, nodes)):
        if not kept or document.lines(kept[-1]) or document.holds(document.parent(kept[-1]), node):
            kept.append(node)
    return kept


def _in_section(document: Document, section: str, nodes: list[Node], is_labelled: bool) -> list[Node]:
    """A heading that is not marked as one serves only to tell two labels apart."""
    outline, wanted = document.aid(Outline), label_key(section)
    if not is_labelled:
        reach = outline.reach_of(wanted)
        nodes = [node for node in nodes if document.key(node) in reach]
    return [node for node in nodes if any(label_key(heading.text) == wanted for heading in outline.above(node))]


def items_in(document: Document, holders: list[Node], css: str) -> list[Node]:
    items = [item for holder in outermost(document, holders) for item in document.inside(holder, css)]
    return outermost(document, items)


def outermost(document: Document, nodes: list[Node]) -> list[Node]:
    """Less those that lie in another of them."""
    if len(nodes) < 2:
        return nodes
    covered: set[int] = set()
    kept = []
    for node in nodes:
        if document.key(node) not in covered:
            kept.append(node)
            covered.update(document.subtree_keys(node))
    return kept
