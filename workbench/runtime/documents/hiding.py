"""Which elements a page hides or strikes out, with its tags, its attributes and its style sheets."""

from __future__ import annotations

from collections.abc import Container
from enum import Enum, auto
from typing import TYPE_CHECKING

from .cascade import Cascade
from .styles import DECORATION, DISPLAY, VISIBILITY

if TYPE_CHECKING:
    from .document import Document, Node

STRUCK_TAGS = ("del", "s", "strike")
_MARKED_OFF = ", ".join(["[hidden]", *STRUCK_TAGS])  # these need no style
_MANY = 400  # elements; once so many were asked about, it is quicker to find all that may be off
_ANY_KEY = range(2**64)
# A page that hides itself shows itself again once it has loaded. The others hold its JSON, and are not its own.
_NEVER_HIDDEN = frozenset(["html", "body", "json-table", "json-row", "json-cell"])


class Sight(Enum):
    SHOWN = auto()
    REMOVED = auto()  # it takes no room
    INVISIBLE = auto()  # it keeps its room
    SEE_THROUGH = auto()  # it is invisible, but something in it is made visible again


HIDDEN = (Sight.REMOVED, Sight.INVISIBLE)


class Hiding:
    """One document's answers. It is handed the document each time, so that the two form no cycle."""

    def __init__(self, document: Document) -> None:
        self.cascade = Cascade(document)
        self.affected: Container[int] = _ANY_KEY  # an element whose key is not in it is shown, and is not struck out
        self._suspects: dict[int, Node] = {}
        self._surveyed: set[int] | None = None
        self._sights: dict[int, Sight] = {}
        self._hiders: dict[int, Node | None] = {}
        self._opaque: set[int] = set()  # elements in which nothing is made visible again
        self._struck: dict[int, bool] = {}

    def survey(self, document: Document) -> set[int]:
        """Narrow `affected` down to the elements that may be off and those in them, and return it."""
        if self._surveyed is None:
            suspects = (*document.select(_MARKED_OFF), *self.cascade.suspects(document))
            self._suspects = {document.key(node): node for node in suspects}
            self.affected = self._surveyed = set()
            for key, node in self._suspects.items():
                if key not in self._surveyed:
                    self._surveyed.update(document.subtree_keys(node))
        return self._surveyed

    def sight(self, document: Document, node: Node) -> Sight:
        """Return what an element does itself. One that only lies in a hidden element counts as shown."""
        key = document.key(node)
        if key not in self.affected:
            return Sight.SHOWN
        if key not in self._sights:
            self._find(document, node)
        return self._sights[key]

    def hider(self, document: Document, node: Node) -> Node | None:
        key = document.key(node)
        if key in self.affected and key not in self._sights:
            self._find(document, node)
        return self._hiders.get(key)

    def _find(self, document: Document, node: Node) -> None:
        """Decide an element, after those around it."""
        unknown = []
        sight, hider = Sight.SHOWN, None
        for holder in document.lineage(node):
            key = document.key(holder)
            if key not in self.affected:
                break
            if key in self._sights:
                sight, hider = self._sights[key], self._hiders[key]
                break
            unknown.append((key, holder))
        for key, holder in reversed(unknown):
            sight = self._sights[key] = self._decide(document, holder, sight is Sight.SEE_THROUGH)
            hider = self._hiders[key] = holder if sight in HIDDEN else hider
        if len(self._sights) > _MANY:
            self.survey(document)

    def _decide(self, document: Document, node: Node, inherits_invisibility: bool) -> Sight:
        cascade = self.cascade
        may_be_hidden = inherits_invisibility or document.attribute(node, "hidden") is not None
        if not (may_be_hidden or cascade.may_be_off(document, node)) or document.tag(node) in _NEVER_HIDDEN:
            return Sight.SHOWN
        if self._is_removed(document, node):
            return Sight.REMOVED
        visibility = cascade.value(document, node, VISIBILITY, only_if_off=not inherits_invisibility)
        if visibility == "hidden" or (inherits_invisibility and visibility != "visible"):
            return Sight.SEE_THROUGH if self._holds_visible(document, node) else Sight.INVISIBLE
        return Sight.SHOWN

    def _is_removed(self, document: Document, node: Node) -> bool:
        """A page's own `display` outranks `hidden`, but a sheet that was not read may well enforce that."""
        hidden = document.attributes(node).get("hidden")
        display = self.cascade.value(document, node, DISPLAY, only_if_off=hidden is None)
        if hidden is None:
            return display == "none"
        return display != "block" or hidden == "until-found" or not self.cascade.has_every_sheet(document)

    def _holds_visible(self, document: Document, node: Node) -> bool:
        if document.key(node) in self._opaque:
            return False
        inside = document.children(node)
        for inner in inside:  # the list grows as it is walked
            if not self._is_removed(document, inner):
                if self.cascade.value(document, inner, VISIBILITY) == "visible":
                    return True
                inside += document.children(inner)
        self._opaque.update(document.key(inner) for inner in inside if not self._is_removed(document, inner))
        return False

    def is_struck(self, document: Document, node: Node) -> bool:
        unknown = []
        is_struck = False
        for holder in document.lineage(node):
            if document.key(holder) not in self.affected:
                break
            if document.key(holder) in self._struck:
                is_struck = self._struck[document.key(holder)]
                break
            unknown.append(holder)
        for holder in reversed(unknown):
            is_struck = self._struck[document.key(holder)] = is_struck or self._strikes(document, holder)
        return is_struck

    def striking(self, document: Document) -> list[Node]:
        self.survey(document)
        return [node for node in self._suspects.values() if self._strikes(document, node)]

    def _strikes(self, document: Document, node: Node) -> bool:
        """The tag says so even where a sheet takes its line away, which is mostly to draw a prettier one."""
        if document.tag(node) in STRUCK_TAGS:
            return True
        if not self.cascade.may_be_off(document, node):
            return False
        return self.cascade.value(document, node, DECORATION, only_if_off=True) == "line-through"
