"""Tell a listing's records from its headers, totals and adverts. No row is left out without evidence."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import ClassVar, NamedTuple

from ..documents.document import Document, Node
from ..documents.grid import is_header_row, is_label_row, is_row
from ..documents.text import counted, has_digits, label_key, normal, with_label_key
from ..rules.cells import Entry
from ..rules.places import Elements
from ..rules.rows import NoRecord, Rows
from .empty_lists import is_notice_row
from .folding import is_folded
from .problems import Kind, Problem, problem
from .row_suspects import PAID, TOTAL, RowSuspects

_HAS_TOTAL = re.compile(TOTAL)
_ONLY_TOTAL = re.compile(rf"\W*(?:grand |net )?(?:{TOTAL})\W*")
_PAID = re.compile(PAID, re.IGNORECASE)
_UNFILLED = re.compile(r"\{\{.*\}\}|\$\{.*\}|<%.*%>")  # a template's blanks
_FIGURE = re.compile(r"\d{1,30}(?:\.\d+)?")
_ANY_MINUS = re.compile("[-−(]")
_FIRST = 50  # rows
_MINUS = re.compile(r"\D*[-−(]")
_ROUNDING = 0.005


class LeftOut(NamedTuple):
    text: str
    reason: NoRecord

    def __str__(self) -> str:
        return f"“{self.text}” is {self.reason}"


@dataclass
class Sifting:
    """A listing's rows on their way to being records."""

    rows: Rows
    entries: list[Entry]
    own: Sequence[str]  # the ids of the fields that are read within a row
    filled: Sequence[str]  # those of them that every confirmed row has
    left_out: list[tuple[Entry, NoRecord]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # of the page
    doubts: dict[str, list[tuple[int, Problem]]] = field(default_factory=dict)  # by field id, with the rows' numbers

    def is_complete(self, entry: Entry) -> bool:
        return entry.scope.number not in self.incomplete

    def among(self, numbers: Collection[int]) -> list[Entry]:
        """Return the rows with these numbers that are not left out yet."""
        return [entry for entry in self.entries if entry.scope.number in numbers] if numbers else []

    @property
    def suspects(self) -> RowSuspects:
        return RowSuspects.of(self.entries[0].scope.listing)

    @cached_property
    def incomplete(self) -> set[int]:
        numbers: set[int] = set()
        for id in self.filled:
            numbers.update([entry.scope.number for entry in self.entries if not entry.cells[id].hits])
        return numbers

    def doubt(self, entry: Entry, doubt: Problem, id: str | None = None) -> None:
        id = id or next(id for id in self.own if entry.cells[id].hits or entry.cells[id].placeholder)
        self.doubts.setdefault(id, []).append((entry.scope.number, doubt))


class RowCheck(ABC):
    reason: ClassVar[NoRecord]

    @abstractmethod
    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        """The rows to leave out. One that the evidence leaves open stays, with a problem."""


class EmptyRows(RowCheck):
    reason = NoRecord.EMPTY

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        empty = sifting.entries
        for id in sifting.own:
            empty = [entry for entry in empty if not entry.cells[id].hits]
        return iter(empty)


class Notices(RowCheck):
    reason = NoRecord.NOTICE

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        incomplete = sifting.among(sifting.incomplete)
        return filter(is_notice_row, sifting.entries if len(sifting.entries) == 1 else incomplete)


class OtherLists(RowCheck):
    """A list in which the reads find nothing and no row is complete, beside one that they do read."""

    reason = NoRecord.OTHER_LIST

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        unread = [entry for entry in sifting.among(sifting.incomplete) if not self._is_read(sifting, entry)]
        if not unread or len(unread) == len(sifting.entries):
            return
        read_lists = {_list_of(entry) for entry in sifting.entries if self._is_read(sifting, entry)}
        yield from (entry for entry in unread if _list_of(entry) not in read_lists)

    def _is_read(self, sifting: Sifting, entry: Entry) -> bool:
        if sifting.is_complete(entry):
            return True
        cells = (entry.cells[id] for id in sifting.own)
        return any(cell.hits and not cell.stands_in for cell in cells)


class Headers(RowCheck):
    reason = NoRecord.HEADER

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        headers = {label_key(place.column[-1]) for place in _columns_read(sifting)}
        numbers = self._repeating_headers(sifting)
        for entry in sifting.among(sifting.suspects.headers):
            if is_heading_row(entry.document, entry.head):
                numbers.add(entry.scope.number)
        for entry in sifting.among(sifting.incomplete) if headers else ():
            if self._holds(entry, headers):
                numbers.add(entry.scope.number)
        return iter(sifting.among(numbers))

    def _holds(self, entry: Entry, headers: set[str]) -> bool:
        document = entry.document
        return any(label_key(document.text(cell)) in headers for cell in document.children(entry.head))

    def _repeating_headers(self, sifting: Sifting) -> set[int]:
        numbers: set[int] = set()
        for id in [id for id, cell in sifting.entries[0].cells.items() if not cell.field.extra]:
            column = [entry.cells[id] for entry in sifting.entries]
            for header in {cell.read.header_key for cell in column if cell.read} - {None}:
                if repeats := with_label_key([cell.text for cell in column], header or ""):
                    headed = [cell for cell in column if cell.read and cell.read.header_key == header]
                    numbers.update(cell.scope.number for cell in headed if cell.text in repeats)
        return numbers


class SectionLabels(RowCheck):
    """A table row with one text and no figures, which is set apart by a colon or by how it is made."""

    reason = NoRecord.SECTION

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        lone = [entry for entry in sifting.among(sifting.incomplete) if is_label_row(entry.document, entry.head)]
        if not lone:
            return
        usual = {_dress(entry) for entry in sifting.entries if sifting.is_complete(entry)}
        for entry in lone:
            if entry.text.endswith(":") or (usual and _dress(entry) not in usual):
                yield entry


class Totals(RowCheck):
    reason = NoRecord.TOTAL

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        above: list[Entry] = []
        group_start = 0
        suspects = sifting.suspects.totals | {sifting.entries[-1].scope.number}
        for entry in sifting.entries:
            if entry.scope.number in suspects and self._is_total(sifting, entry, above, group_start):
                group_start = len(above)
                yield entry
            else:
                above.append(entry)

    def _is_total(self, sifting: Sifting, entry: Entry, above: list[Entry], group_start: int) -> bool:
        if _is_in_foot(entry):
            return True
        opening = _opening(entry)
        named, incomplete = bool(_HAS_TOTAL.search(opening)), not sifting.is_complete(entry)
        if not named and not (incomplete and entry is sifting.entries[-1]):
            return False
        groups = [above[group_start:], above] if group_start else [above]
        summed = [id for id in sifting.own if any(_is_sum(id, entry, group) for group in groups)]
        if named and (summed or _repeats_its_only_row(sifting, entry, above[group_start:])):
            return True
        if named and any(_sums_unread_rows_too(id, entry, above[group_start:], above) for id in sifting.own):
            return True
        if _ONLY_TOTAL.fullmatch(opening):
            if incomplete or (above and _dress(entry) not in set(map(_dress, above))):
                return True
            sifting.doubt(entry, problem(Kind.MAYBE_TOTAL, entry.text, "it says so, but does not add up"))
        elif summed:
            sifting.doubt(entry, problem(Kind.MAYBE_TOTAL, entry.text, "it is the sum of those above"), summed[0])
        return False


class Adverts(RowCheck):
    """Where most rows are marked as adverts, adverts are what the page lists."""

    reason = NoRecord.PAID

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        badged = list(filter(self._has_badge, sifting.among(sifting.suspects.badged)))
        named = sifting.among(sifting.suspects.classed_as_paid)
        if 2 * max(len(badged), len(named)) > len(sifting.entries):
            return
        for entry in named:
            sifting.doubt(entry, problem(Kind.MAYBE_PAID, entry.text))
        yield from badged

    def _has_badge(self, entry: Entry) -> bool:
        """An element that says so and no more, and that is none of the record's values."""
        document = entry.document
        if entry.scope.row.line is not None:
            return False
        values = {cell.text for cell in entry.cells.values()}
        for node in document.inside(entry.head, ":not(td)"):
            text = document.text(node)
            if _PAID.fullmatch(text) and text not in values and text != "AD" and document.hider(node) is None:
                return True
        return False


class HiddenRows(RowCheck):
    """Rows that are folded away are records. A hidden template, or a hidden copy of a shown row, is none."""

    reason = NoRecord.HIDDEN

    def no_records(self, sifting: Sifting) -> Iterator[Entry]:
        if not sifting.entries[0].document.maybe_off:
            return
        hidden = [entry for entry in sifting.entries if entry.hider is not None]
        if not hidden:
            return
        shown = [entry for entry in sifting.entries if entry.hider is None]
        copies = {entry.values for entry in shown}
        last_shown = max((entry.scope.number for entry in shown), default=-1)
        open_cases = []
        for entry in hidden:
            if sifting.rows.drop_hidden or entry.values in copies or _UNFILLED.search(entry.text):
                yield entry
            elif shown and not is_folded(entry.document, entry.hider):
                open_cases.append(entry)
        if open_cases:
            sifting.problems.append(problem(Kind.HIDDEN_ROWS, open_cases[0].text, counted(len(open_cases), "row")))
        # Until a person decides, those among the shown rows stay out, and those that continue the list stay in.
        yield from (entry for entry in open_cases if entry.scope.number < last_shown)


ROW_CHECKS: tuple[RowCheck, ...] = (
    Notices(),
    EmptyRows(),
    OtherLists(),
    Headers(),
    HiddenRows(),
    SectionLabels(),
)
LAST_ROW_CHECKS: tuple[RowCheck, ...] = (Totals(), Adverts())


def sift(sifting: Sifting, also: Sequence[RowCheck] = ()) -> None:
    """Move the rows that are no records from `entries` to `left_out`. `also` are the checks for this kind of list."""
    for check in (*ROW_CHECKS, *also, *LAST_ROW_CHECKS):
        if check.reason in sifting.rows.keep or not sifting.entries:
            continue
        if unwanted := list(check.no_records(sifting)):
            sifting.left_out += [(entry, check.reason) for entry in unwanted]
            numbers = {entry.scope.number for entry in unwanted}
            sifting.entries = [entry for entry in sifting.entries if entry.scope.number not in numbers]


def is_heading_row(document: Document, head: Node) -> bool:
    return is_row(document, head) and (is_header_row(document, head) or _is_bold_above_figures(document, head))


def _is_bold_above_figures(document: Document, row: Node) -> bool:
    """Return whether a table's first row has only bold words, and the next has figures and is not all bold."""
    if document.sibling_element(row, backwards=True) is not None or has_digits(document.text(row)):
        return False
    below = document.sibling_element(row)
    if below is None or len(document.children(row)) < 2 or not has_digits(document.text(below)):
        return False
    return _is_all_bold(document, row) and not _is_all_bold(document, below)


def _is_all_bold(document: Document, row: Node) -> bool:
    cells = [cell for cell in document.children(row) if document.text(cell)]
    return len(cells) > 1 and all(
        document.text(cell) in map(document.text, document.inside(cell, "b, strong")) for cell in cells
    )


def _is_in_foot(entry: Entry) -> bool:
    document, head = entry.document, entry.head
    return document.tag(head) == "tr" and document.tag(document.parent(head)) == "tfoot"


def _columns_read(sifting: Sifting) -> list[Elements]:
    """The places by which a complete row was read, where those go by a header."""
    complete = next(filter(sifting.is_complete, sifting.entries), None)
    cells = complete.cells.values() if complete else ()
    places = [cell.read.place for cell in cells if cell.read and not cell.field.extra]
    return [place for place in places if isinstance(place, Elements) and place.column]


def _list_of(entry: Entry) -> int:
    return entry.scope.listing.parents[entry.scope.number]


def _opening(entry: Entry) -> str:
    """A row's first text."""
    document = entry.document
    if entry.scope.row.line is not None:
        return normal(entry.text[:60]).casefold()
    first = next(filter(None, map(document.lines, document.children(entry.head) or [entry.head])), "")
    return normal(first.partition("\n")[0][:60]).casefold()


def _dress(entry: Entry) -> tuple[object, ...]:
    """How a row and its first cell are made."""
    document = entry.document
    cells = document.children(entry.head)
    first = [node for cell in cells[:1] for node in (cell, *document.descendants(cell))]
    looks = [(document.tag(node), "font" in document.attributes(node).get("style", "")) for node in first]
    return len(cells), document.attributes(entry.head).get("class"), *looks


def _repeats_its_only_row(sifting: Sifting, entry: Entry, group: list[Entry]) -> bool:
    """The total of a group of one, such as a fund's cash. One equal figure may be chance."""
    if len(group) != 1:
        return False
    figures = [id for id in sifting.own if entry.cells[id].field.value_type.is_numeric and entry.cells[id].hits]
    return len(figures) > 1 and all(entry.cells[id].texts == group[0].cells[id].texts for id in figures)


def _is_sum(id: str, entry: Entry, above: Sequence[Entry]) -> bool:
    if entry.cells[id].field.value_type.is_temporal:
        return False
    return any(_adds_up(text, _column(id, above)) for text in entry.cells[id].texts if has_digits(text))


def _sums_unread_rows_too(id: str, entry: Entry, *groups: Sequence[Entry]) -> bool:
    """A table's total still counts the rows that a person has said are no records."""
    document, cell = entry.document, entry.cells[id]
    if not (cell.hits and cell.field.value_type.is_numeric and is_row(document, entry.head)):
        return False
    column = [document.holds(own, cell.node) for own in document.children(entry.head)]
    rows = [row for row in document.siblings(entry.head, backwards=True) if not isinstance(row, str)]
    unread: list[str] = []
    for row in rows:
        if entry.scope.listing.owner(row) is None and not is_header_row(document, row):
            unread += map(document.text, compress(document.children(row), column))
    if not unread:
        return False
    return any(_adds_up(cell.text, [*unread, *_column(id, group)]) for group in groups)


def _column(id: str, entries: Sequence[Entry]) -> list[str]:
    return [hit.text for entry in entries for hit in entry.cells[id].hits]


def _adds_up(text: str, above: Sequence[str]) -> bool:
    """Whether a cell is the sum of those above it, with either decimal mark."""
    if len(above) < 2 or sum(map(str.isalpha, text)) > 3:
        return False
    for mark in ".,":
        [total] = _figures([text], mark) or [0.0]
        first = _figures(above[:_FIRST], mark) if total else []
        if not first:
            continue
        if sum(first) > 2 * abs(total) and not _ANY_MINUS.search("".join(above)):
            continue  # a long column is past it after a few rows, and never comes back
        if (parts := _figures(above, mark)) and abs(sum(parts) - total) <= _ROUNDING * abs(total):
            return True
    return False


def _figures(texts: Sequence[str], mark: str) -> list[float]:
    """Return the number in each text, or nothing if any has none."""
    others = re.compile(rf"[^\d{mark}]")
    figures = []
    for text in texts:
        digits = others.sub("", text).replace(",", ".")
        if not _FIGURE.fullmatch(digits):
            return []
        figures.append(-float(digits) if _MINUS.match(text) else float(digits))
    return figures
