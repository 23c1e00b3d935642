"""A PDF file's tables, headings and paragraphs as a sheet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from ..cell_grids import Room
from ..sheets import Heading, Paragraph, Remark, Row, Sheet, Styled, Table
from .leaves import Leaves
from .lines import Line, Piece
from .reading import printed_pages
from .rows import PrintedRow, rows_of
from .stretches import is_labelled
from .tables import PrintedTable, tables_among
from .words import PrintedPage, Word, gap_between, text_of

_LARGER = 1.12  # times the size of the main text: a heading
_NEW_PARAGRAPH = 0.35  # sizes of type by which the gap before a paragraph exceeds that between its lines
_WIDEST_LEADING = 0.7
_LONG_LIST = 8  # lines; such a paragraph goes on over the page
_LONGEST_HEADING = 120  # characters
_MEASURE = 0.45  # the share of a page's width that a line must take before it can have wrapped


@dataclass
class Printout:
    """A file's sheet, with its pages and with the words of the sheet in their order."""

    pages: list[PrintedPage]
    sheet: Sheet
    words: list[Word] = field(default_factory=list)


def printout_of(content: bytes, room: Room) -> Printout:
    pages = printed_pages(content, room.name)
    leaves = Leaves.of(pages)
    writer = _Writer(Printout(pages, Sheet("", [])), room)
    lines: list[Line] = []
    for part in [*tables_among(leaves.leaves), *leaves.asides]:
        if isinstance(part, Line):
            lines.append(part)
            continue
        writer.add_lines(lines)
        lines = writer.add_table(part)
    writer.add_lines(lines)
    writer.printout.sheet.scans = [number for number, page in enumerate(pages, 1) if page.is_scan]
    return writer.printout


class _Writer:
    def __init__(self, printout: Printout, room: Room) -> None:
        self.printout = printout
        self._room = room
        self._parts = printout.sheet.parts
        sizes: Counter[float] = Counter()
        bold: Counter[bool] = Counter()
        for page in printout.pages:
            sizes.update(round(word.size, 1) for word in page.words)
            bold.update(word.is_bold for word in page.words)
        self._size = sizes.most_common(1)[0][0]
        self._is_all_bold = bold[True] > 9 * bold[False]

    def add_table(self, table: PrintedTable) -> list[Line]:
        """Add a table, and return the lines at its end that turned out to be notes."""
        rows = rows_of(table)
        notes: list[Line] = []
        while len(rows) > 1 and rows[-1].is_remark:
            notes[:0] = [one.line for one in rows.pop().lines]
        self._room.take(len(rows), len(table.columns))
        headers = [[self._text(column.header) for column in table.columns]] if table.has_header else []
        self._parts.append(Table(headers, [self._row(row, len(table.columns)) for row in rows]))
        return notes

    def _row(self, row: PrintedRow, width: int) -> Row:
        texts = [self._cell(row.cells.get(number, [])) for number in range(width)]
        if not row.is_remark:
            return texts
        return (Heading if row.is_heading else Remark)(filter(None, texts))

    def _cell(self, pieces: list[Piece]) -> str:
        """Return a cell's text. A line that is shorter than the next with its first word did not wrap, and stays."""
        edge = max((piece.right for piece in pieces), default=0)
        breaks = [below.words[0] for above, below in pairwise(pieces) if not above.is_full(below, edge)]
        return self._text([word for piece in pieces for word in piece.words], breaks)

    def _text(self, words: Sequence[Word], breaks: Sequence[Word] = (), shows_bold: bool = False) -> str:
        self.printout.words += words
        if not breaks and not any(word.is_struck or (shows_bold and word.is_bold) for word in words):
            return text_of(words)
        runs: list[tuple[str, str]] = []
        starting = set(map(id, breaks))
        for before, word in zip([None, *words], words, strict=False):
            tag = "s" if word.is_struck else "b" if shows_bold and word.is_bold else ""
            gap = "" if before is None else "\n" if id(word) in starting else gap_between(before, word)
            if runs and runs[-1][0] == tag:
                runs[-1] = (tag, runs[-1][1] + gap + word.text)
            else:
                runs += [("", gap), (tag, word.text)]
        return Styled.of(runs)

    def add_lines(self, lines: list[Line]) -> None:
        self._room.take(len(lines), 1)
        for paragraph in _paragraphs(lines):
            is_alone = all(line.looks_like(paragraph[0]) for line in paragraph) and len(paragraph) <= 3
            for kind, run in groupby(paragraph, lambda line: self._kind(line, is_alone)):  # noqa: B023
                self._add_run(kind, list(run))

    def _kind(self, line: Line, is_alone: bool) -> str:
        if is_labelled(line) and len(line.pieces) == 2:
            return "fact"
        stands_out = line.size > _LARGER * self._size or (is_alone and line.is_bold and not self._is_all_bold)
        return "heading" if stands_out and len(line.text) <= _LONGEST_HEADING else "text"

    def _add_run(self, kind: str, lines: list[Line]) -> None:
        if kind == "fact":
            self._parts += [[self._text(piece.words) for piece in line.pieces] for line in lines]
        elif kind == "text":
            texts = [self._text(words, shows_bold=not self._is_all_bold) for words in _unwrapped(lines)]
            self._parts.append(Paragraph(texts))
        else:
            for _, alike in groupby(lines, lambda line: round(line.size)):
                run = list(alike)
                words = [word for line in run for word in line.words]
                heading = Heading([self._text(words, [line.words[0] for line in run[1:]])])
                heading.size = round(run[0].size)
                self._parts.append(heading)


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    """Return the lines that stand together. A paragraph that a page's end has cut in two is whole again."""
    gaps = [above.gap_to(below) for above, below in pairwise(lines)]
    leading = min((gap for gap in gaps if 0 < gap < _WIDEST_LEADING), default=0.2)
    groups: list[list[Line]] = [lines[:1]] if lines else []
    for (above, below), gap in zip(pairwise(lines), gaps, strict=True):
        if gap > leading + _NEW_PARAGRAPH or above.is_ruled_from(below):
            groups.append([])
        groups[-1].append(below)
    usual = Counter(map(len, groups)).most_common(1)
    paragraphs: list[list[Line]] = []
    for group in groups:
        is_turned = bool(paragraphs) and group[0].leaf == paragraphs[-1][-1].leaf + 1
        if is_turned and (len(paragraphs[-1]) + len(group) == usual[0][0] or len(paragraphs[-1]) >= _LONG_LIST):
            paragraphs[-1] += group
        else:
            paragraphs.append(group)
    return paragraphs


def _unwrapped(lines: list[Line]) -> list[list[Word]]:
    """Return the words of each line as it was typed, before it wrapped at the margin."""
    typed = [list(lines[0].words)]
    for above, below in pairwise(lines):
        if _wraps(above, below):
            typed[-1] += below.words
        else:
            typed.append(list(below.words))
    return typed


def _wraps(above: Line, below: Line) -> bool:
    """A full line is followed by another entry if the two start alike, as with a date."""
    page = above.page
    if above.right - above.left < _MEASURE * page.width or abs(above.size - below.size) > 0.1 * above.size:
        return False
    margin, widest = page.extent
    edge = max(page.width - margin - above.size, above.right)
    edge = min(edge, widest + 2 * above.size)
    is_hanging = below.left > above.left + 1
    starts_alike = all(any(map(str.isdigit, text_of(line.words[:3]))) for line in (above, below))
    return above.pieces[-1].is_full(below.pieces[0], edge) and (is_hanging or not starts_alike)
