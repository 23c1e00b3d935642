"""Which elements a page hides or strikes out, with its tags, its attributes and its style sheets."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from .cascade import Cascade, matches_of
from .styles import DECORATION, DISPLAY, VISIBILITY

if TYPE_CHECKING:
    from .document import Document, Node

STRUCK_TAGS = ("del", "s", "strike")
_MANY = 3000  # elements; once so many were asked about, it is quicker to find all that is hidden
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
        self._sights: dict[int, Sight] = {}
        self._hiders: dict[int, Node | None] = {}
        self._knows_all = False  # then those two hold only the elements that are not shown
        self._plain: set[int] = set()  # elements that nothing of their own could hide
        self._opaque: set[int] = set()  # elements in which nothing is made visible again
        self._struck: dict[int, bool] = {}

    def sight(self, document: Document, node: Node) -> Sight:
        """Return what an element does itself. One that only lies in a hidden element counts as shown."""
        key = document.key(node)
        if not self._knows_all and key not in self._sights:
            self._find(document, node)
        return self._sights.get(key, Sight.SHOWN)

    def sight_in_shown(self, document: Document, node: Node) -> Sight:
        """Return the same for an element whose parent is known to be shown, without a look at those around it."""
        key = document.key(node)
        if key in self._plain:
            return Sight.SHOWN
        if self._knows_all or self.cascade.may_be_off(document, node):
            return self.sight(document, node)
        self._plain.add(key)
        return Sight.SHOWN

    def hider(self, document: Document, node: Node) -> Node | None:
        key = document.key(node)
        if not self._knows_all and key not in self._sights:
            self._find(document, node)
        return self._hiders.get(key)

    def _find(self, document: Document, node: Node) -> None:
        """Decide an element, after those around it."""
        if len(self._sights) >= _MANY:
            self._find_all(document)
            return
        unknown = []
        sight, hider = Sight.SHOWN, None
        for holder in document.lineage(node):
            key = document.key(holder)
            if key in self._sights:
                sight, hider = self._sights[key], self._hiders[key]
                break
            unknown.append((key, holder))
        for key, holder in reversed(unknown):
            sight = self._sights[key] = self._decide(document, holder, sight is Sight.SEE_THROUGH)
            hider = self._hiders[key] = holder if sight in HIDDEN else hider

    def _find_all(self, document: Document) -> None:
        self._sights, self._hiders, self._knows_all = {}, {}, True
        hidden: dict[int, Node] = {}
        inheriting: set[int] = set()
        for suspect in self.cascade.suspects(document):
            pending = [] if document.key(suspect) in inheriting else [suspect]
            for node in pending:  # the list grows as it is walked
                key = document.key(node)
                sight = self._decide(document, node, key in inheriting)
                if sight is Sight.SHOWN:
                    continue
                self._sights[key] = sight
                if sight is Sight.SEE_THROUGH:
                    pending += document.children(node)
                    inheriting.update(map(document.key, document.children(node)))
                else:
                    hidden[key] = node
        for node in hidden.values():  # an element comes after those around it, so the nearest hider comes last
            self._hiders.update(dict.fromkeys(document.subtree_keys(node), node))

    def _decide(self, document: Document, node: Node, inherits_invisibility: bool) -> Sight:
        cascade = self.cascade
        if not (inherits_invisibility or cascade.may_be_off(document, node)) or document.tag(node) in _NEVER_HIDDEN:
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
            if document.key(holder) in self._struck:
                is_struck = self._struck[document.key(holder)]
                break
            unknown.append(holder)
        for holder in reversed(unknown):
            is_struck = self._struck[document.key(holder)] = is_struck or self._strikes(document, holder)
        return is_struck

    def striking(self, document: Document) -> list[Node]:
        rules = [rule.selector.css for rule in self.cascade.rules.off if rule.declaration.name == DECORATION]
        suspects = matches_of(document, [*STRUCK_TAGS, '[style*="line-through" i]', *rules])
        return [node for node in suspects if self._strikes(document, node)]

    def _strikes(self, document: Document, node: Node) -> bool:
        """The tag says so even where a sheet takes its line away, which is mostly to draw a prettier one."""
        if document.tag(node) in STRUCK_TAGS:
            return True
        if not self.cascade.may_be_off(document, node):
            return False
        return self.cascade.value(document, node, DECORATION, only_if_off=True) == "line-through"
