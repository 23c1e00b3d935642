"""A page as its rows part it: the rows, the elements around them, and the branches that hold none."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...documents.document import UNSHOWN_TAGS, Document, Node
from ...documents.outline import HEADING_TAGS
from ...rules.cells import Cell, Entry
from ...rules.rows import NoRecord
from .signs import SORTS_OF_TYPE, Glance, Sort

SAMPLED = 20  # rows show what all are like
NOT_READ = (NoRecord.EMPTY, NoRecord.OTHER_LIST)  # such a row may be a record that is made in another way
_ANY_HEADING = ", ".join(HEADING_TAGS)
_CONTROLS = ("a", "button", "label", "option")
_LONGEST_HEADING = 80  # characters
_PAST = re.compile(
    r"(?:\w+\W+){0,3}(?:past|previous|earlier|archived?s?|recent|vergangene?s?|frühere|archiv|rückblick|passée?s"
    r"|précédente?s|pasad[oa]s|anteriores|archivo|passat[ie]|archivio|passad[oa]s|afgelopen|geweest|archief|tidigare"
    r"|tidligere|arkiv|minione|archiwum|proběhlé|menneet|прошедшие|архив)\b(?:\W+\w+){0,3}\W*|.{0,8}(?:過去|往期|지난).{0,10}",
    re.IGNORECASE,
)


class Branch(NamedTuple):
    """An element that holds no row, in one that does."""

    node: Node
    parent: Node
    heading: Node | None  # the last one before it, if no row stands between them


class Section(NamedTuple):
    """Rows that follow each other with no heading between them."""

    headings: tuple[Node, ...]  # those that it stands under, the outermost first
    entries: list[Entry]


class _Heading(NamedTuple):
    node: Node
    level: int  # of the element that it holds for, from the root
    rank: str


class RestOfPage:
    def __init__(self, entries: Sequence[Entry], left_out: Sequence[tuple[Entry, NoRecord]]) -> None:
        """`entries` are the rows that were read. There is at least one."""
        self.entries = entries
        self.document: Document = entries[0].document
        self.sample = entries[:: -(-len(entries) // SAMPLED)]
        self.branches: list[Branch] = []
        self.sections: list[Section] = []
        key = self.document.key
        self._heads: dict[int, list[Entry]] = {}
        for entry in entries:
            self._heads.setdefault(key(entry.head), []).append(entry)
        self._taken = {key(member) for entry in entries for member in entry.scope.row.members}
        explained = [entry for entry, reason in left_out if reason not in NOT_READ]
        self._taken.update(key(member) for entry in explained for member in entry.scope.row.members)
        self.lists: dict[int, list[Entry]] = {}  # by the key of the rows' parent
        for entry in entries:
            self.lists.setdefault(entry.scope.listing.parents[entry.scope.number], []).append(entry)
        self._around: set[int] = set()
        for first in [*(own[0] for own in self.lists.values()), *explained]:
            self._around.update(map(key, self.document.lineage(self.document.parent(first.head))))
        self._go_through()

    def _go_through(self) -> None:
        """Find the branches and the sections, in the page's order."""
        document = self.document
        levels = [(document.root, iter(document.children(document.root)))]
        in_force: list[_Heading] = []
        last = None  # the heading that no row has followed yet
        is_new = True  # the next row starts a section
        while levels:
            parent, children = levels[-1]
            node = next(children, None)
            if node is None:
                levels.pop()
                while in_force and in_force[-1].level > len(levels):
                    in_force.pop()
                    is_new = True
            elif (key := document.key(node)) in self._heads:
                if is_new:
                    self.sections.append(Section(tuple(heading.node for heading in in_force), []))
                self.sections[-1].entries.extend(self._heads[key])
                last, is_new = None, False
                if key in self._around:
                    levels.append((node, iter(document.children(node))))
            elif key in self._around and key not in self._taken:
                levels.append((node, iter(document.children(node))))
            elif key not in self._taken:
                self.branches.append(Branch(node, parent, last))
                if (heading := self.as_heading(node)) is not None:
                    rank = document.tag(heading) if document.tag(heading) in HEADING_TAGS else HEADING_TAGS[1]
                    while in_force and in_force[-1].rank >= rank and in_force[-1].level == len(levels):
                        in_force.pop()
                    in_force.append(_Heading(heading, len(levels), rank))
                    last, is_new = heading, True

    def is_taken(self, node: Node) -> bool:
        """Return whether an element is in a row that was read, or that was left out for a reason."""
        key = self.document.key
        return key(node) in self._taken or not self._taken.isdisjoint(map(key, self.document.lineage(node)))

    def holds_rows(self, node: Node) -> bool:
        return self.document.key(node) in self._around

    def as_heading(self, node: Node) -> Node | None:
        """Return the heading that an element is, or that is all of its text. Plain text may head past events too."""
        document = self.document
        tag = document.tag(node)
        if tag in (*HEADING_TAGS, "caption", "summary"):
            return None if document.unshown(node) else node
        text = "" if tag in UNSHOWN_TAGS else document.source_lines(node)
        if not text or len(text) > _LONGEST_HEADING or document.unshown(node):
            return None
        for inner in document.inside(node, _ANY_HEADING)[:1]:
            if document.text(inner) == document.text(node):
                return inner
        is_plain = "\n" not in text and tag not in _CONTROLS and not document.inside(node, ", ".join(_CONTROLS))
        return node if is_plain and names_the_past(text) else None

    def name_of(self, heading: Node | None) -> str:
        """Return the words of a heading that last from day to day. One that gives the rows a value has none."""
        if heading is None or self.gives_a_value(heading):
            return ""
        return " ".join(self.glance.plain_words(self.document.text(heading)[:_LONGEST_HEADING])).casefold()

    def gives_a_value(self, node: Node) -> bool:
        """Return whether the rules read a text in this element, which stands outside the rows."""
        return self.document.key(node) in self._with_values

    @cached_property
    def _with_values(self) -> set[int]:
        document = self.document
        keys: set[int] = set()
        for id, sampled in self._columns.items():
            if all(map(is_own, sampled)):
                continue
            for entry in self.entries:
                for hit in entry.cells[id].hits:
                    if hit.nodes and document.key(hit.nodes[0]) not in keys:
                        keys.update(document.key(outer) for node in hit.nodes for outer in document.lineage(node))
        return keys

    @cached_property
    def _columns(self) -> dict[str, list[Cell]]:
        """By field id, the sampled cells that have a text."""
        return {id: [entry.cells[id] for entry in self.sample if entry.cells[id].hits] for id in self.entries[0].cells}

    @cached_property
    def usual_columns(self) -> list[list[Cell]]:
        """The sampled cells of each field that most records have."""
        return [cells for cells in self._columns.values() if 2 * len(cells) > len(self.sample)]

    @cached_property
    def glance(self) -> Glance:
        texts: dict[Sort, list[str]] = {}
        for cells in self.usual_columns:
            for sort in () if _is_page_wide(cells) else SORTS_OF_TYPE.get(cells[0].field.type, ()):
                texts.setdefault(sort, []).extend(cell.text for cell in cells)
        return Glance(set(texts), self.document.language, texts.get(Sort.DAY, ()), texts.get(Sort.TIME, ()))

    def following(self) -> Iterator[Node | str]:
        """Yield the elements and texts after the last row, in the page's order."""
        row = self.entries[-1].scope.row
        for holder in self.document.lineage(row.members[-1] if row.members and row.line is None else row.head):
            yield from self.document.siblings(holder)


def names_the_past(heading: str) -> bool:
    return len(heading) <= _LONGEST_HEADING and bool(_PAST.fullmatch(heading))


def is_own(cell: Cell) -> bool:
    """Return whether a cell was read within its row."""
    return cell.read is not None and cell.read.place.is_own


def _is_page_wide(cells: list[Cell]) -> bool:
    return not any(is_own(cell) or cell.text != cells[0].text for cell in cells)
