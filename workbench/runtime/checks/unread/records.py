"""Find what looks like a record, and stands in no row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from ...documents.document import Document, Node
from ...documents.text import has_digits
from ...rules.surroundings import Box
from .likeness import Likeness
from .makes import made_like_rows
from .pieces import NO_RECORDS, is_out_of_sight, pieces_of
from .rest import Branch, RestOfPage

_DEEPEST = 60  # levels below a branch
_MOST = 200  # records in one element; more would change nothing but the count
_BOX_STEPS = 4  # of a box's path, after the element that it shares with the rows


@dataclass(frozen=True)
class Unread:
    node: Node
    box: Box
    is_beside_rows: bool


@dataclass(frozen=True)
class _Found:
    node: Node  # the largest element that holds this record and no other
    pieces: list[str]  # the texts that make it one
    is_made_alike: bool = False


def unread_records(rest: RestOfPage, known: Sequence[Box] = ()) -> list[Unread]:
    """Return them in the page's order, but for those in the `known` boxes, and copies of records that were read."""
    return _Search(rest, known).run()


class _Search:
    def __init__(self, rest: RestOfPage, known: Sequence[Box]) -> None:
        self._rest = rest
        self._known = known
        self._small: dict[int, bool] = {}
        self._document = document = rest.document
        self._likeness = Likeness(rest)
        alike = made_like_rows(rest)
        self._alike = set(map(document.key, alike))
        self._around_alike = {document.key(outer) for node in alike for outer in document.lineage(node)}

    def run(self) -> list[Unread]:
        unread = []
        for branch in self._rest.branches:
            if not self._may_hold_one(branch.node):
                continue
            box = self._box_of(branch)
            found = self._within(branch.node, box, branch) or self._with_its_neighbour(branch)
            for one in found:
                own = self._box_around(one, branch, box)
                names = (own, replace(own, heading=box.heading))
                is_known = any(known.covers(name) for known in self._known for name in names)
                if not is_known and not self._is_copy(one, branch):
                    is_beside = self._document.key(branch.parent) in self._rest.lists and one.node is branch.node
                    unread.append(Unread(one.node, own, is_beside))
        return unread

    @cached_property
    def _among_rows(self) -> set[int]:
        """The keys of the elements that hold rows, up to the one that holds them all."""
        document = self._document
        first = list(map(document.key, document.lineage(self._rest.entries[0].head)))
        above_all = set(first) & set(map(document.key, document.lineage(document.parent(self._rest.entries[-1].head))))
        lowest = next((key for key in first if key in above_all), first[-1])
        return ({document.key(branch.parent) for branch in self._rest.branches} - above_all) | {lowest}

    def _may_hold_one(self, node: Node) -> bool:
        document = self._document
        if document.tag(node) in NO_RECORDS or document.tag(node) == "thead":
            return False
        if document.key(node) not in self._around_alike and not self._likeness.has_values(document.source_lines(node)):
            return False
        return not is_out_of_sight(document, node)

    def _within(self, node: Node, box: Box, branch: Branch, depth: int = 0) -> list[_Found]:
        """Return the records in an element, which may be one itself. `box` leads down to it."""
        document = self._document
        if depth > _DEEPEST or self._is_known(node, box):
            return []
        if document.key(node) in self._alike and not self._rest.gives_a_value(node):
            return [_Found(node, _pieces(document, node), is_made_alike=True)]
        found: list[_Found] = []
        for child in document.children(node):
            if len(found) < _MOST and self._may_hold_one(child):
                inner = replace(box, path=(*box.path, *_steps(document, [child])))
                found += self._within(child, inner, branch, depth + 1)
        if len(found) > 1 or self._rest.gives_a_value(node) or not self._is_small(node):
            return found
        if found:
            return [replace(found[0], node=node)]
        pieces = _pieces(document, node)
        is_among_rows = document.key(branch.parent) in self._among_rows
        return [_Found(node, pieces)] if self._likeness.is_record(pieces, is_among_rows) else []

    def _is_known(self, node: Node, box: Box) -> bool:
        same_path = [known for known in self._known if known.path == box.path]
        has_rows = self._document.key(node) in self._around_alike
        return any(known.covers(replace(box, has_rows=has_rows)) for known in same_path)

    def _is_small(self, node: Node) -> bool:
        key = self._document.key(node)
        if key not in self._small:
            self._small[key] = self._has_little_text(node)
        return self._small[key]

    def _has_little_text(self, node: Node) -> bool:
        length = 0
        for piece in pieces_of(self._document, self._document.contents(node)):
            length += len(piece) + 1
            if not self._likeness.is_short(length):
                return False
        return True

    def _with_its_neighbour(self, branch: Branch) -> list[_Found]:
        """Return a record that has no element of its own: its values follow its title, or a `dt` has them."""
        document = self._document
        if document.tag(branch.node) == "dt":
            title = document.sibling_element(branch.node)
        else:
            title = document.sibling_element(branch.node, backwards=True)
            if title is None or self._rest.as_heading(title) is None:
                return []
        if title is None or self._rest.gives_a_value(title) or self._rest.gives_a_value(branch.node):
            return []
        if not self._is_small(branch.node):
            return []
        pieces = [*_pieces(document, title), *_pieces(document, branch.node)]
        return [_Found(branch.node, pieces)] if self._likeness.is_record(pieces, False) else []

    def _box_of(self, branch: Branch) -> Box:
        """Return a branch as a box, under the heading that it starts with or follows."""
        document = self._document
        own = next(map(self._rest.as_heading, document.children(branch.node)), None)
        above = _steps(document, islice(document.lineage(branch.parent), 2))[:1]
        path = (*above, *_steps(document, [branch.node]))
        return Box(path, self._name_of(own or branch.heading))

    def _name_of(self, heading: Node | None) -> str:
        """The page's own heading tells no box from another."""
        return "" if heading is None or self._document.tag(heading) == "h1" else self._rest.name_of(heading)

    def _box_around(self, found: _Found, branch: Branch, box: Box) -> Box:
        """Return the box of a record. If the record is a whole branch, the heading in it may be its title."""
        document = self._document
        if found.node is branch.node:
            box = replace(box, heading=self._name_of(branch.heading))
        steps = []
        for outer in document.lineage(found.node):
            if document.key(outer) == document.key(branch.node):
                break
            steps.append(outer)
        return replace(
            box, path=(*box.path, *_steps(document, steps[:0:-1]))[: 1 + _BOX_STEPS], has_rows=found.is_made_alike
        )

    def _is_copy(self, found: _Found, branch: Branch) -> bool:
        """A card may hold its values in several parts, and its title in none of them."""
        document = self._document
        around = found.node
        if not found.is_made_alike:
            for outer in document.lineage(document.parent(found.node)):
                if self._rest.holds_rows(outer) or not self._is_small(outer):
                    break
                around = outer
        is_row = found.is_made_alike or document.key(branch.parent) in self._among_rows
        return self._likeness.is_copy(found.pieces, [*found.pieces, *_pieces(document, around)], is_row)


def _pieces(document: Document, node: Node) -> list[str]:
    return list(pieces_of(document, document.contents(node)))


def _steps(document: Document, nodes: Iterable[Node]) -> list[str]:
    """Return the steps of a path. It has no `tbody`, which only one of the engines adds."""
    return [_step(document, node) for node in nodes if document.tag(node) != "tbody"]


def _step(document: Document, node: Node) -> str:
    """Return an element's tag with its first name. One with digits may be another tomorrow."""
    attributes = document.attributes(node)
    names = [*attributes.get("class", "").split(), attributes.get("id", ""), attributes.get("title", "")]
    tag = document.tag(node)
    name = next((name for name in names if name and not has_digits(name)), "")
    return f"{tag}.{name}" if name and tag not in ("html", "body") else tag
