"""Whether a value stands where its field's values usually do."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from typing import Annotated, Literal, Self

from pydantic import Field

from ..documents.cascade import element_names
from ..documents.document import METADATA_TAGS, Document, Node
from ..documents.hiding import STRUCK_TAGS as STRUCK_TAGS
from ..documents.labels import Labels, could_be_label
from ..documents.outline import MARGIN_TAGS
from ..documents.text import counted, has_digits, label_key
from ..rules.cells import Cell
from ..rules.places import Elements
from ..rules.steps import Between, Line, NoHeadings
from .check import ENOUGH, Check, PlaceCheck, Samples
from .problems import Kind, Problem, problem

_STRUCK_NAMES = re.compile(r"line-through|(?:^|[\s_-])(?:old|was|previous|strike\w*|struck|crossed)(?:$|[\s_-])")
_PLAIN_NAME = re.compile(r"^[.#][A-Za-z_][A-Za-z0-9_-]*$")
_STRUCK_STEMS = ("line-through", "old", "was", "previous", "str", "crossed")
_MAYBE_STRUCK = ", ".join(f'[class*="{stem}" i]' for stem in _STRUCK_STEMS)
_LONG = 8  # cells; fewer are quicker to ask one by one than the page is to search
_NEAR = 4  # levels
_CLICKABLE = frozenset(["a", "button", "span"])
_SHARED_BY = 3  # unconfirmed pages that must have a path for it to be usual


class _Path:
    """An element's nearest tags, after any that put it in the page's margins. Elements with one path share it."""

    def __init__(self, margins: tuple[str, ...] = (), near: tuple[str, ...] = ()) -> None:
        self._margins = margins
        self._near = near
        self.known_below: dict[str, _Path] = {}
        self.text = " ".join(margins + near)

    def below(self, tag: str) -> _Path:
        if tag == "tbody":
            return self
        if tag not in self.known_below:
            margins, near = self._margins, self._near
            if len(near) == _NEAR and near[0] in MARGIN_TAGS:
                margins += near[:1]
            self.known_below[tag] = _Path(margins, (*near[1 - _NEAR :], tag))
        return self.known_below[tag]


class Paths:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._top = _Path()
        self._known: dict[int, _Path] = {}  # of the elements around those that were asked about

    def of_each(self, nodes: Sequence[Node]) -> list[str]:
        document, known = self._document, self._known
        paths = []
        for parent, tag in zip(map(document.parent, nodes), map(document.tag, nodes), strict=True):
            around = (parent is not None and known.get(document.key(parent))) or self._of_holder(parent)
            paths.append((around.known_below.get(tag) or around.below(tag)).text)
        return paths

    def _of_holder(self, node: Node | None) -> _Path:
        document, known = self._document, self._known
        unknown = []
        while node is not None and document.key(node) not in known:
            unknown.append(node)
            node = document.parent(node)
        path = self._top if node is None else known[document.key(node)]
        while unknown:
            node = unknown.pop()
            path = known[document.key(node)] = path.below(document.tag(node))
        return path


def path_of(document: Document, node: Node) -> str:
    return document.aid(Paths).of_each([node])[0]


def is_struck(document: Document, node: Node) -> bool:
    """Whether the element, the one around it or a child with all its text is struck out, or is named as if it were."""
    if _looks_struck(document, node):
        return True
    parent = document.parent(node)
    if parent is not None and _looks_struck(document, parent):
        return True
    children = document.children(node)
    if len(children) != 1 or not _looks_struck(document, children[0]):
        return False
    return document.lines(children[0]) == document.lines(node)


def _looks_struck(document: Document, node: Node) -> bool:
    return document.is_struck(node) or _is_named_struck(document, node)


def _is_named_struck(document: Document, node: Node) -> bool:
    return _names_striking(document.attribute(node, "class") or "")


@lru_cache(maxsize=1024)
def _names_striking(names: str) -> bool:
    return bool(_STRUCK_NAMES.search(names.lower()))


def _is_metadata(cell: Cell) -> bool:
    return cell.document.tag(cell.node) in METADATA_TAGS


def _usual_paths(samples: Samples) -> tuple[str, ...]:
    confirmed = [path_of(cell.document, cell.node) for cell in samples.confirmed]
    seen = Counter(path_of(cell.document, cell.node) for cell in samples.seen)
    least = 1 if samples.in_rows else _SHARED_BY
    return tuple(dict.fromkeys(confirmed + [path for path, count in seen.items() if count >= least]))


@lru_cache(maxsize=1024)
def _differ_in_links(ours: str, theirs: str) -> bool:
    """Return whether two paths are the same but for a link, which a row has only while it can be booked."""
    mine, yours = ours.split(), theirs.split()
    if len(mine) == len(yours) and all(a == b or {a, b} <= _CLICKABLE for a, b in zip(mine, yours, strict=True)):
        return True
    mine, yours = ([tag for tag in tags if tag != "a"] for tags in (mine, yours))
    shared = min(len(mine), len(yours))
    return len(mine) != len(yours) and shared >= _NEAR - 1 and mine[-shared:] == yours[-shared:]


@dataclass(frozen=True)
class Surroundings(PlaceCheck):
    paths: tuple[str, ...]
    kind: Literal["surroundings"] = "surroundings"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        return cls(_usual_paths(samples))

    def has(self, cell: Cell) -> bool:
        path = path_of(cell.document, cell.node)
        if path in self.paths or cell.scope.is_page:
            return path in self.paths
        return any(_differ_in_links(path, known) for known in self.paths)

    def suspects(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        paths = cells[0].document.aid(Paths).of_each([cell.hits[0].nodes[0] for cell in cells])
        return [cell for cell, path in zip(cells, paths, strict=True) if path not in self.paths]

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if not self.has(cell) and not _is_metadata(cell):
            yield problem(Kind.MOVED, cell.text)


@dataclass(frozen=True)
class Label(PlaceCheck):
    text: str
    kind: Literal["label"] = "label"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        """The text before the value, if it is the same nearly everywhere."""
        if not all(cell.read and cell.read.is_shown for cell in samples.confirmed):
            return None
        if any(cell.read and NoHeadings() in cell.read.steps for cell in samples.confirmed):
            return None
        confirmed = [_label_of(cell) for cell in samples.confirmed]
        label = confirmed[0]
        if len(set(map(label_key, confirmed))) > 1 or not could_be_label(label) or has_digits(label):
            return None
        if samples.confirmed[0].scope.is_other_cell(samples.confirmed[0].node, label):
            return None
        same = sum(label_key(_label_of(cell)) == label_key(label) for cell in samples.seen)
        if same < len(samples.seen) and _may_be_no_label(samples.confirmed[0], label):
            return None
        proven = label.endswith(":") or len(confirmed) + same >= ENOUGH or _goes_by_label(samples.confirmed[0])
        return cls(label) if proven and 4 * same >= 3 * len(samples.seen) else None

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if _is_metadata(cell) or label_key(label := _label_of(cell)) == label_key(self.text):
            return
        is_a_sign = bool(label) and not cell.scope.is_page and not any(map(str.isalnum, label))  # as of a help button
        if not is_a_sign:
            yield problem(Kind.OTHER_LABEL, cell.text, label[:60], self.text)


def _label_of(cell: Cell) -> str:
    return cell.document.aid(Labels).of(cell.node)


def _may_be_no_label(cell: Cell, label: str) -> bool:
    """Return whether a text is a heading, a button or another value, unless every row has the same.

    That holds for one above its row, and for one with no colon before a title or another text.
    """
    if cell.scope.is_page or label.endswith(":"):
        return False
    if cell.field.value_type.is_text and not _goes_by_label(cell):
        return True
    return not any(label in cell.document.text(member) for member in cell.scope.row.members)


def _goes_by_label(cell: Cell) -> bool:
    return bool(cell.read and isinstance(cell.read.place, Elements) and cell.read.place.after_label)


@dataclass(frozen=True)
class Neighbours(PlaceCheck):
    """For a read that counts elements: how many the value stands among."""

    count: int
    kind: Literal["neighbours"] = "neighbours"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        if not all(cell.read and cell.read.place.counts for cell in samples.confirmed):
            return None
        count = common_count(_neighbours, samples)
        return cls(count) if count else None

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if (count := _neighbours(cell)) != self.count:
            yield problem(Kind.MISCOUNTED, cell.text, counted(count, "element"), self.count)


@dataclass(frozen=True)
class Lines(PlaceCheck):
    """For a read that counts lines, past the first: how many the value stands among."""

    count: int
    kind: Literal["lines"] = "lines"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        if not all(map(_counts_lines, samples.confirmed)):
            return None
        count = common_count(_lines, samples)
        return cls(count) if count else None

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if _counts_lines(cell) and (count := _lines(cell)) != self.count:
            yield problem(Kind.MISCOUNTED, cell.text, counted(count, "line"), self.count)


def common_count(count_of: Callable[[Cell], int], samples: Samples) -> int:
    """The count of all the confirmed values, if about half of the others have it too. Or else 0."""
    confirmed = set(map(count_of, samples.confirmed))
    if len(confirmed) != 1 or confirmed == {0}:
        return 0
    [count] = confirmed
    alike = sum(count_of(cell) == count for cell in samples.seen)
    return count if 2 * alike >= len(samples.seen) - 1 else 0


def _neighbours(cell: Cell) -> int:
    """The size of the nearest group of siblings that the value is in."""
    for holder in islice(cell.document.lineage(cell.node), 1, _NEAR):
        if (size := len(cell.document.children(holder))) > 1:
            return size
    return 1


def _counts_lines(cell: Cell) -> bool:
    steps = cell.read.steps if cell.read else ()
    return any(isinstance(step, Line) or (isinstance(step, Between) and step.after == "\n") for step in steps)


def _lines(cell: Cell) -> int:
    return 1 + cell.hits[0].before.count("\n") + cell.hits[0].after.count("\n")


@dataclass(frozen=True)
class InRecord(Check):
    """The value is not struck out, and stands in no margin, unless the known values do. No witness outweighs that."""

    tags: tuple[str, ...] = ()  # the margins and striking tags that known values stand in
    struck: bool = False  # the confirmed values are themselves struck out, as a list price may be
    kind: Literal["in_record"] = "in_record"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        struck = any(is_struck(cell.document, cell.node) for cell in samples.confirmed)
        return cls(tags_aside(_usual_paths(samples)), struck)

    def suspects(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        if len(cells) < _LONG:
            return cells
        document = cells[0].document
        near = document.aid(_near_anything_aside)
        return [cell for cell in cells if document.key(cell.hits[0].nodes[0]) in near] if near else ()

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if self._is_aside(cell.document, cell.node) and not _is_metadata(cell):
            yield problem(Kind.SET_ASIDE, cell.text)

    def _is_aside(self, document: Document, node: Node) -> bool:
        for tag in tags_aside((path_of(document, node),)):
            if tag not in self.tags:
                return True
        if self.struck or not is_struck(document, node):
            return False
        return any(map(str.isdigit, document.lines(node)[:12]))


def _near_anything_aside(document: Document) -> set[int]:
    """The keys of all the elements that may be struck out or in a margin. Searching is quicker than asking each."""
    keys: set[int] = set()
    named = document.select(_MAYBE_STRUCK)
    nodes = [*document.striking_elements(), *filter(partial(_is_named_struck, document), named)]
    for tag in MARGIN_TAGS:
        nodes += document.select(tag)
    for node in nodes:
        keys.update(document.subtree_keys(node))
        keys.update(map(document.key, islice(document.lineage(node), 2)))
    return keys


@lru_cache(maxsize=1024)
def tags_aside(paths: tuple[str, ...]) -> tuple[str, ...]:
    tags = " ".join(paths).split()
    return tuple(tag for tag in MARGIN_TAGS + STRUCK_TAGS if tag in tags)


@dataclass(frozen=True)
class Frame(Check):
    """A named element around the value's place, which the pages that lack the value have too."""

    name: Annotated[str, Field(pattern=_PLAIN_NAME.pattern)]
    kind: Literal["frame"] = "frame"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        if samples.in_rows or not samples.lacking:
            return None
        first = samples.confirmed[0]
        pages = [*samples.lacking, *(cell.scope for cell in samples.confirmed)]
        for holder in first.document.lineage(first.node):
            if first.document.tag(holder) in ("head", "body"):
                break
            for name in filter(_PLAIN_NAME.fullmatch, element_names(first.document.attributes(holder))):
                if all(page.select(name) for page in pages):
                    return cls(name)
        return None

    def is_gone(self, empty: Cell) -> bool:
        """Then the page has another layout, and may well have the value."""
        return not empty.scope.select(self.name)

    def problems(self, cell: Cell) -> Iterator[Problem]:
        yield from ()


@dataclass(frozen=True)
class WholeList(Check):
    """Nothing like a list's last item follows it."""

    kind: Literal["whole_list"] = "whole_list"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        return cls() if samples.field.many and not any(map(_next_item, samples.confirmed)) else None

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if unread := _next_item(cell):
            yield problem(Kind.LIST_GOES_ON, cell.text, rivals=(unread,))


def _next_item(cell: Cell) -> str:
    document, last = cell.document, cell.hits[-1].nodes[-1]
    twin = document.sibling_element(last)
    if twin is None or document.tag(twin) != document.tag(last) or document.tag(last) not in ("a", "li"):
        return ""
    if document.attributes(twin).get("class") != document.attributes(last).get("class") or document.hides(twin):
        return ""
    return document.text(twin)
