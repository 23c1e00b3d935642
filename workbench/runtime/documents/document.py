"""A page as a tree: the few things that an engine must offer, and what follows from them."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Set
from functools import cached_property
from itertools import compress, islice
from typing import Any, TypeVar

from ..collector import freeing_steps
from .addresses import joined_url
from .bases import shown_base, stated_addresses
from .hiding import HIDDEN, Hiding, Sight
from .selectors import tag_selected
from .text import as_lines, one_line

Node = Any  # an element of whichever engine built the tree
Aid = TypeVar("Aid")

_ALWAYS_ASKED = ("base", "iframe", "style", "template")  # of every page, so one walk finds them all
METADATA_TAGS = frozenset(["meta", "link", "script", "title"])
UNSHOWN_TAGS = frozenset(["script", "style", "template", "noscript", "iframe", "svg", "head"])
BLOCK_TAGS = frozenset(
    re.findall(
        r"\S+",
        """address article aside blockquote br button caption center dd details div dl dt fieldset figcaption figure
        footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table tbody td
        tfoot th thead tr ul saved-frame json-table json-row json-cell""",
    )
)
_DEEP = 48  # levels; the text of a block so far down is kept, or each level above it would go through it again
_LONG = 10_000  # matches of one selector; with more, freeing all at once would hold up other threads


class Document(ABC):
    """One parsed page. It remembers its answers, so it belongs to one thread."""

    root: Node

    def __init__(self, url: str | None) -> None:
        self.url = url
        self._aids: dict[object, Any] = {}
        self._selected: dict[str, list[Node]] = {}
        self._lines: dict[int, str] = {}

    @classmethod
    @abstractmethod
    def of(cls, html: str | bytes, url: str | None = None) -> Document:
        """Parse HTML, which as bytes is in UTF-8."""

    @staticmethod
    @abstractmethod
    def selector_fault(css: str) -> str | None:
        """Why this engine cannot run a selector."""

    @abstractmethod
    def query(self, css: str) -> list[Node]:
        """The matching elements, each once, in document order."""

    @abstractmethod
    def inside(self, node: Node, css: str) -> list[Node]:
        """The matching descendants of an element."""

    @abstractmethod
    def within(self, node: Node, css: str) -> list[Node]:
        """What `query` finds of an element and its descendants, for one selector with no comma."""

    @abstractmethod
    def key(self, node: Node) -> int:
        """The element's identity. Both engines compare elements by their markup."""

    @abstractmethod
    def tag(self, node: Node) -> str: ...

    @abstractmethod
    def attributes(self, node: Node) -> dict[str, str]: ...

    @abstractmethod
    def attribute(self, node: Node, name: str) -> str | None:
        """The value of one attribute, if the element has it."""

    @abstractmethod
    def parent(self, node: Node) -> Node | None: ...

    @abstractmethod
    def contents(self, node: Node) -> list[Node | str]:
        """Child elements and texts."""

    @abstractmethod
    def children(self, node: Node) -> list[Node]: ...

    @abstractmethod
    def descendants(self, node: Node) -> list[Node]:
        """All the elements in an element, in document order."""

    @abstractmethod
    def subtree_keys(self, node: Node) -> list[int]:
        """The keys of an element and of all the elements in it."""

    @abstractmethod
    def siblings(self, node: Node, backwards: bool = False) -> Iterator[Node | str]:
        """The elements and texts after an element, or before it, nearest first."""

    @abstractmethod
    def source(self, node: Node) -> str:
        """All text inside an element as written, shown or not."""

    @abstractmethod
    def source_lines(self, node: Node) -> str:
        """The same, with each text trimmed and on a line of its own."""

    @abstractmethod
    def markup(self, node: Node) -> str:
        """What is inside an element, as HTML."""

    @abstractmethod
    def holding(self, word: str) -> list[Node]:
        """The elements with a text of their own that has these ASCII letters in it, in any case. No script or style."""

    @abstractmethod
    def _append(self, markup: str) -> None: ...

    def append(self, markup: str) -> None:
        """Add elements after the page's own, which all stay as they are."""
        self._append(markup)
        self._selected.clear()
        self._lines.clear()
        vars(self).pop("_hiding", None)
        self.release()

    def aid(self, make: Callable[[Document], Aid]) -> Aid:
        """What `make` works out for this document, such as its tables' grids. It is made once."""
        if make not in self._aids:
            self._aids[make] = make(self)
        made: Aid = self._aids[make]
        return made

    def release(self) -> None:
        """Aids refer back to the document. Without them it is freed at once, not at the next collection."""
        if max(map(len, self._selected.values()), default=0) < _LONG:
            self._aids.clear()
            return
        for _ in freeing_steps(self.hand_over_aids()):
            pass

    def hand_over_aids(self) -> list[object]:
        """Release them to a caller that frees them when it suits."""
        aids = list(self._aids.values())
        self._aids.clear()
        return aids

    def select(self, css: str) -> list[Node]:
        if css in _ALWAYS_ASKED and css not in self._selected:
            self.select_together(())
        if css not in self._selected:
            self._selected[css] = self.query(css)
        return self._selected[css]

    def select_together(self, selectors: Iterable[str]) -> None:
        """Prepare for `select`. One walk of the tree serves all the selectors whose matches their tags tell apart."""
        by_tag: dict[str, str] = {}
        for css in (*_ALWAYS_ASKED, *selectors):
            if css not in self._selected and (tag := tag_selected(css)):
                by_tag.setdefault(tag, css)
        if len(by_tag) < 2:
            return
        self._selected |= {css: [] for css in by_tag.values()}
        for node in self.query(", ".join(by_tag.values())):
            self._selected[by_tag[self.tag(node).lower()]].append(node)

    def having(self, name: str, test: Callable[[str], object]) -> list[Node]:
        """Return the elements with an attribute whose value passes a test. Each distinct value takes it once."""
        nodes = self.select(f"[{name}]")
        values = [self.attribute(node, name) or "" for node in nodes]
        passed = set(filter(test, set(values)))
        return list(compress(nodes, map(passed.__contains__, values)))

    def lineage(self, node: Node | None) -> Iterator[Node]:
        """The element, then its ancestors."""
        while node is not None:
            yield node
            node = self.parent(node)

    def places_of(self, node: Node) -> tuple[int, ...]:
        """From the root down to an element, each one's place among its parent's child elements."""
        steps = list(self.lineage(node))[-2::-1]
        return tuple(sum(not isinstance(item, str) for item in self.siblings(step, backwards=True)) for step in steps)

    def along(self, places: Iterable[int]) -> list[Node]:
        """The root, and the elements at these places below it for as long as the page has them."""
        nodes = [self.root]
        for place in places:
            children = self.children(nodes[-1])
            if not 0 <= place < len(children):
                break
            nodes.append(children[place])
        return nodes

    def child_at(self, node: Node, place: int) -> Node | None:
        """Return the child element at this place, counted from 0, if there is one."""
        return next(islice(self.children(node), place, None), None)

    def is_leaf(self, node: Node) -> bool:
        """Whether an element has no element in it."""
        return not self.children(node)

    def sibling_element(self, node: Node, backwards: bool = False) -> Node | None:
        for item in self.siblings(node, backwards):
            if not isinstance(item, str):
                return item
        return None

    def holds(self, outer: Node, inner: Node) -> bool:
        """Whether one element is the other, or lies around it."""
        return self.key(outer) in map(self.key, self.lineage(inner))

    @cached_property
    def _hiding(self) -> Hiding:
        return Hiding(self)

    @property
    def maybe_off(self) -> Set[int]:
        """The keys of the elements that may be hidden or struck out, or lie in one that is. No other need be asked."""
        return self._hiding.survey(self)

    def is_plainly_shown(self, nodes: Iterable[Node]) -> bool:
        """Whether it is known already that no style hides any of these elements."""
        return not any(map(self._hiding.affected.__contains__, map(self.key, nodes)))

    def hides(self, node: Node) -> bool:
        """Whether an element is hidden by its own attributes, or by the page's style sheets."""
        return self.key(node) in self._hiding.affected and self._hiding.sight(self, node) in HIDDEN

    def takes_room(self, node: Node) -> bool:
        """Whether a browser leaves room for an element, as it does for one that is only invisible."""
        return self._hiding.sight(self, node) is not Sight.REMOVED

    def hider(self, node: Node) -> Node | None:
        """The nearest element that hides this one, which may be itself."""
        return self._hiding.hider(self, node)

    def unshown(self, node: Node) -> bool:
        """Whether an element adds nothing to the text around it."""
        return self.tag(node) in UNSHOWN_TAGS or self.hides(node)

    def is_struck(self, node: Node) -> bool:
        """Whether a tag, an inline style or a style sheet strikes out this element, or one around it."""
        return self._hiding.is_struck(self, node)

    def striking_elements(self) -> list[Node]:
        """The elements that strike out what is in them."""
        return self._hiding.striking(self)

    @property
    def missing_sheets(self) -> tuple[str, ...]:
        """The links of the style sheets that could not be had. A page that was saved with none at all misses none."""
        return self._hiding.cascade.rules.missing

    def lines(self, node: Node) -> str:
        """An element's shown text, with a line break where a browser starts a new line or cell."""
        key = self.key(node)
        if key not in self._lines:
            is_see_through = key in self._hiding.affected and self._hiding.sight(self, node) is Sight.SEE_THROUGH
            contents = self.children(node) if is_see_through else self.contents(node)
            self._lines[key] = self.lines_of(contents, preformatted=self.tag(node) == "pre")
        return self._lines[key]

    def lines_of(self, contents: list[Node | str], without: Collection[int] = (), preformatted: bool = False) -> str:
        """The shown text of some elements and texts, less that of the elements whose keys are `without`."""
        if len(contents) == 1 and isinstance(contents[0], str) and not preformatted:
            return one_line(contents[0])
        pieces: list[str] = []
        pending: list[Node | str | None] = contents[::-1]  # None ends a block
        hiding = self._hiding
        depth = 0  # of the blocks that are open
        while pending:
            item = pending.pop()
            if item is None:
                depth -= 1
                pieces.append("\n")
                continue
            if isinstance(item, str):
                pieces.append(item if preformatted else item.replace("\n", " "))
                continue
            tag, key = self.tag(item), self.key(item)
            sight = hiding.sight(self, item) if key in hiding.affected else None
            if tag in UNSHOWN_TAGS or (sight and sight in HIDDEN):
                continue
            if tag in BLOCK_TAGS:
                if (depth == _DEEP or key in self._lines) and not (without or preformatted or tag == "pre"):
                    pieces += ("\n", self.lines(item), "\n")
                    continue
                depth += 1
                pieces.append("\n")
                pending.append(None)
            elif tag == "sup" and pieces and pieces[-1][-1:].isdigit() and self.source(item)[:1].isdigit():
                pieces.append(" ")  # raised cents or a footnote: no more digits of the same number
            if key not in without:
                is_see_through = sight and sight is Sight.SEE_THROUGH
                pending += reversed(self.children(item) if is_see_through else self.contents(item))
        return as_lines("".join(pieces))

    def text(self, node: Node) -> str:
        return self.lines(node).replace("\n", " ")

    @cached_property
    def base_url(self) -> str:
        for attributes in map(self.attributes, self.select("base")):
            if "href" in attributes:
                return joined_url(self.url or "", attributes["href"])
        return joined_url(self.url or self._shown_base(), "")

    def _shown_base(self) -> str:
        addresses = stated_addresses(map(self.source, self.select("script")))
        if not addresses:
            return ""
        return shown_base(addresses, (self.attributes(link)["href"].strip() for link in self.select("a[href]")))

    @cached_property
    def language(self) -> str | None:
        attributes = self.attributes(self.root)
        return attributes.get("lang") or attributes.get("xml:lang") or None
