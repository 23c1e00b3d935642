"""Which parts of a page are its rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ..documents.document import BLOCK_TAGS, Document, Node
from ..documents.grid import Grids
from ..documents.json_tables import unfold_for
from ..documents.labels import Labels
from ..documents.text import label_key, text_key
from .parts import BY_KIND, WRITE_KIND, Part
from .phrases import selector_phrase
from .steps import values_in
from .surroundings import RowSurroundings


class Row(NamedTuple):
    head: Node  # its first element, or for a line the element that the line is in
    members: list[Node]
    line: str | None = None


class NoRecord(StrEnum):
    """Why a row is left out. The value follows "it is"."""

    HEADER = "a header"
    SECTION = "the heading of a section"
    NOTE = "a heading or a note"
    TOTAL = "a total"
    AFTER_TOTAL = "below the total of the whole list"
    PAID = "an advert"
    OTHER_LIST = "part of another list"
    HIDDEN = "hidden"
    EMPTY = "empty"
    NOTICE = "a notice that the list is empty"
    COPY = "a copy of a row on an earlier page"
    FEATURED = "a copy of a row of the list"
    UNWANTED = "in a section that is not wanted"


@dataclass(frozen=True)
class ElementRows(Part):
    """Each match is a row, with up to this many of the elements after it."""

    siblings: int = 0
    kind: Literal["elements"] = "elements"

    def rows(self, document: Document, heads: list[Node]) -> list[Row]:
        if not self.siblings:  # one cell across a table heads a group of rows
            if heads and document.select("[colspan]"):
                heads = [head for head in heads if not _spans_table(document, head)] or heads
            return [Row(head, [head]) for head in heads]
        keys = set(map(document.key, heads))
        return [Row(head, self._members(document, head, keys)) for head in heads]

    def _members(self, document: Document, head: Node, heads: set[int]) -> list[Node]:
        members = [head]
        for item in document.siblings(head):
            if isinstance(item, str):
                continue
            if len(members) > self.siblings or document.key(item) in heads:
                break
            members.append(item)
        return members

    def phrase(self, matches: str) -> str:
        return f"Each {matches}, with up to {self.siblings} more after it" if self.siblings else f"Each {matches}"


@dataclass(frozen=True)
class ColumnRows(Part):
    """Each match is a table, and each of its columns but the first is a row."""

    kind: Literal["columns"] = "columns"

    def rows(self, document: Document, tables: list[Node]) -> list[Row]:
        found = []
        for table in tables:
            grid = document.aid(Grids).of(table).turned
            columns = sorted({slot.rows.start for slot in grid.slots()})[1:]
            found += [Row(cells[0], cells) for cells in map(grid.cells_of_row, columns)]
        return found

    def phrase(self, matches: str) -> str:
        return f"Each column of the {matches}"


@dataclass(frozen=True)
class LineRows(Part):
    """Each match holds rows that have no element. So many line breaks part one from the next."""

    breaks: Annotated[int, Field(ge=1, le=2)] = 1
    kind: Literal["lines"] = "lines"

    def rows(self, document: Document, holders: list[Node]) -> list[Row]:
        found = []
        for holder in holders:
            for items in self._runs(document, holder):
                if line := document.lines_of(items, preformatted=document.tag(holder) == "pre"):
                    found.append(Row(holder, [item for item in items if not isinstance(item, str)], line))
        return found

    def _runs(self, document: Document, holder: Node) -> Iterator[list[Node | str]]:
        run: list[Node | str] = []
        breaks = 0
        preformatted = document.tag(holder) == "pre"
        for item in _with_breaks(document, holder):
            tag = "" if isinstance(item, str) else document.tag(item)
            if tag == "br" or (preformatted and not tag and item == "\n"):
                breaks += 1
            elif tag == "hr" or (tag in BLOCK_TAGS and self.breaks == 1):
                breaks = self.breaks
            elif tag or item.strip():
                breaks = 0
            if breaks >= self.breaks:
                yield run
                run = []
            else:
                run.append(item)
        yield run

    def phrase(self, matches: str) -> str:
        return f"Each {'line' if self.breaks == 1 else 'group of lines'} of the {matches}"


@dataclass(frozen=True)
class TimeRows(Part):
    """Each time in a match's text is a row, as in a film's "14:00, 17:30, 20:15"."""

    kind: Literal["times"] = "times"

    def rows(self, document: Document, holders: list[Node]) -> list[Row]:
        found = []
        for holder in holders:
            text = document.lines(holder)
            found += [
                Row(holder, [], text[time.start : time.end]) for time in values_in("time", text, document.language)
            ]
        return found

    def phrase(self, matches: str) -> str:
        return f"Each time in the {matches}"


Shape = Annotated[ElementRows | ColumnRows | LineRows | TimeRows, BY_KIND, WRITE_KIND]


@dataclass(frozen=True)
class Rows(Part):
    css: str
    shape: Shape = ElementRows()
    after_label: str | None = None  # only the list or table that follows this text
    except_texts: tuple[str, ...] = ()  # rows with just this text are no records: a header, or one that was rejected
    keep: tuple[NoRecord, ...] = ()  # on this site such rows are records all the same
    drop_hidden: bool = False  # on this site no hidden row is a record
    surroundings: RowSurroundings | None = None  # with none, the rest of a page is not looked at
    one_table: bool = False

    def find(self, document: Document) -> list[Row]:
        unfold_for(document, self.css)
        matches = document.select(self.css)
        if self.after_label:
            matches = [match for match in matches if label_key(self.after_label) in _list_labels(document, match)]
        rows = self.shape.rows(document, matches)
        if self.except_texts:
            unwanted = set(map(text_key, self.except_texts))
            rows = [row for row in rows if text_key(row.line or document.text(row.head)) not in unwanted]
        return rows

    def phrase(self) -> str:
        matches = selector_phrase(self.css)
        if self.after_label:
            matches += f" below “{self.after_label}”"
        return self.shape.phrase(matches)


def _spans_table(document: Document, row: Node) -> bool:
    if document.tag(row) != "tr":
        return False
    cells = document.children(row)
    return len(cells) == 1 and document.attributes(cells[0]).get("colspan", "1") != "1"


def _with_breaks(document: Document, holder: Node) -> Iterator[Node | str]:
    """An element's contents. In preformatted text, each line break comes on its own."""
    preformatted = document.tag(holder) == "pre"
    for item in document.contents(holder):
        if preformatted and isinstance(item, str):
            for number, line in enumerate(item.split("\n")):
                yield from ("\n", line) if number else (line,)
        else:
            yield item


def _list_labels(document: Document, row: Node) -> list[str]:
    """The texts before a row's list, and before its table if the list is a table's body."""
    holders = [document.parent(row)]
    if document.tag(holders[0]) == "tbody":
        holders.append(document.parent(holders[0]))
    return [label_key(document.aid(Labels).of(holder)) for holder in holders]
