"""Which lines of a table make one row, since a cell's text may wrap."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from ..sheets import figure_columns
from .lines import Piece, is_ruled_between
from .stretches import AMOUNT
from .tables import PrintedTable, TableLine

_PADDING = 0.12  # sizes of type by which the gap between two rows exceeds that between the lines of a cell
_WIDEST_LEADING = 0.55  # sizes of type between the lines of a cell
_UP, _DOWN = -1, 1

Band = list[TableLine]


@dataclass
class PrintedRow:
    lines: Band
    cells: dict[int, list[Piece]]
    is_remark: bool = False  # it is one text, and no record's
    is_heading: bool = False  # that text stands out


def rows_of(table: PrintedTable) -> list[PrintedRow]:
    """Return the rows. Ruling lines part them, or else wider gaps, or else each line with figures is one."""
    columns = _Contents(table.lines)
    ruled, spaced = _ruled(table.lines), _spaced(table.lines)
    is_ruled = columns.are_rows(ruled)
    if is_ruled:
        bands = columns.parted(ruled)
    elif columns.are_rows(spaced):
        bands = columns.parted(spaced)
        if not all(map(columns.is_whole, bands)):
            bands = columns.centred(table.lines) or bands
    else:
        bands = columns.by_figures(table.lines)
    rows = [columns.row(band) for band in columns.joined_over_pages(bands)]
    if is_ruled:
        _spread_merged_cells(rows)
    return rows


def _bands(lines: Band, cuts: list[bool]) -> list[Band]:
    bands = [lines[:1]]
    for line, is_cut in zip(lines[1:], cuts, strict=True):
        if is_cut:
            bands.append([])
        bands[-1].append(line)
    return bands


def _ruled(lines: Band) -> list[Band]:
    pairs = list(pairwise(one.line for one in lines))
    cuts = [above.is_ruled_from(below) for above, below in pairs]
    if not any(cuts):
        return []
    return _bands(lines, [cut or above.leaf != below.leaf for cut, (above, below) in zip(cuts, pairs, strict=True)])


def _spaced(lines: Band) -> list[Band]:
    """Lines that stand closer than the rows do are one row. A cell that is centred beside them halves their gap."""
    gaps = [above.line.gap_to(below.line) for above, below in pairwise(lines)]
    within = []
    for at, above in enumerate(lines):
        below = next((one for one in lines[at + 1 : at + 4] if one.cells.keys() & above.cells.keys()), None)
        if below is not None:
            within.append(above.line.gap_to(below.line))
    leading = min((gap for gap in within if gap > -0.2), default=float("inf"))
    if leading > _WIDEST_LEADING:
        leading = 0
    return _bands(lines, [gap > leading + _PADDING for gap in gaps])


class _Contents:
    """What the columns of a table hold."""

    def __init__(self, lines: Band) -> None:
        texts = defaultdict(list)
        wide = [one for one in lines if len(one.cells) > 1] or lines
        for one in wide:
            for number, piece in one.cells.items():
                texts[number].append(piece)
        self._amounts: set[int] = set()
        self._figures: set[int] = set()
        for number, pieces in texts.items():
            if 2 * sum(bool(AMOUNT.fullmatch(piece.text)) for piece in pieces) > len(pieces):
                self._amounts.add(number)
            alone = [one.cells[number] for one in lines if one.cells.keys() == {number} and not one.is_across]
            if any(2 * sum(map(_is_figure, some)) >= len(some) for some in (pieces, pieces + alone)):
                self._figures.add(number)
        self._usual = max(wide[:50], key=lambda one: (len(one.cells), not one.line.is_bold))
        self._margins: dict[int, int] = {}  # for each column that is set flush left, its usual indent
        for number in texts:
            indents = Counter(round(_offset(one, number)) for one in wide if number in one.cells)
            if 2 * indents.most_common(1)[0][1] > indents.total() and number not in self._amounts:
                self._margins[number] = indents.most_common(1)[0][0]
        self._widths: dict[int, float] = defaultdict(float)
        for one in lines:
            if not one.is_across and not self._is_heading(one):
                for number, piece in one.cells.items():
                    self._widths[number] = max(self._widths[number], piece.right - one.columns[number].left)

    def _is_heading(self, one: TableLine) -> bool:
        """Return whether it is a lone text in other type than its column has."""
        if len(one.cells) > 1:
            return False
        [(number, piece)] = one.cells.items()
        usual = self._usual.cells.get(number, piece).words[0]
        return one.is_across or (one.line.is_bold and not usual.is_bold) or one.line.size > 1.1 * usual.size

    def _is_main(self, one: TableLine) -> bool:
        """Return whether a line holds a record's figures, or something in their place."""
        if self._amounts & one.cells.keys():
            return len(one.cells) > 1 or not self._is_heading(one)
        if len(one.cells) == 1:
            return False
        has_figure = any(one.cells[number].has_digit for number in self._figures & one.cells.keys())
        return has_figure or len(one.cells) >= len(self._usual.cells)

    def may_be_a_row(self, band: Band) -> bool:
        """Two lines with an amount in the same column are two records, and so are two that are full and alike."""
        amounts = Counter(n for one in band for n, piece in one.cells.items() if AMOUNT.fullmatch(piece.text))
        if any(amounts[number] > 1 for number in self._amounts):
            return False
        forms = Counter(self._form(one) for one in band if self._is_main(one))
        return max(forms.values(), default=0) < 2 and not (len(band) > 1 and band[0].is_across)

    def _form(self, one: TableLine) -> tuple[tuple[int, bool, bool], ...]:
        figures = sorted(self._figures & one.cells.keys())
        return tuple((number, one.cells[number].has_digit, ":" in one.cells[number].text) for number in figures)

    def are_rows(self, bands: list[Band]) -> bool:
        """Return whether the bands are mostly single records, and not sections of the table or halves of records."""
        with_records = [band for band in bands if any(map(self._is_main, band))]
        fitting = sum(map(self.may_be_a_row, with_records))
        has_wraps = any(len(band) > 1 for band in with_records) or len(bands) == len(with_records)
        return has_wraps and 4 * fitting > 3 * len(with_records) > 0

    def is_whole(self, band: Band) -> bool:
        return self._is_heading(band[0]) or any(map(self._is_main, band))

    def parted(self, bands: list[Band]) -> list[Band]:
        """Return the bands, with the few that hold several records parted."""
        return [row for band in bands for row in ([band] if self.may_be_a_row(band) else self.by_figures(band))]

    def by_figures(self, lines: Band) -> list[Band]:
        """Return the rows of evenly spaced lines. A line with no figures joins the text that wraps to it or from it."""
        if centred := self.centred(lines):
            return centred
        ways = {at: self._ways(lines, at) for at, one in enumerate(lines) if not self._is_main(one)}
        votes = Counter(way for found in ways.values() if len(found) == 1 for way in found)
        usual = _DOWN if votes[_DOWN] > votes[_UP] else _UP
        cuts = [True] * (len(lines) + 1)
        for at, found in ways.items():
            if usual in found or (found and 4 * votes[-usual] > votes[usual]):
                cuts[at + ((usual if usual in found else -usual) == _DOWN)] = False
        return _bands(lines, cuts[1:-1])

    def joined_over_pages(self, bands: list[Band]) -> list[Band]:
        """Return the rows, with any that a page's end has cut in two made whole."""
        rows = bands[:1]
        for band in bands[1:]:
            last, first = rows[-1][-1], band[0]
            is_part = not (any(map(self._is_main, band)) and any(map(self._is_main, rows[-1])))
            if last.line.leaf != first.line.leaf and is_part and self._may_go_on(rows[-1], first):
                rows[-1] = rows[-1] + band
            else:
                rows.append(band)
        return rows

    def _may_go_on(self, band: Band, first: TableLine) -> bool:
        above = [one for one in band if one.cells.keys() & first.cells.keys()]
        return bool(above) and not self._is_heading(first) and self._runs_on(above[-1], first)

    def centred(self, lines: Band) -> list[Band]:
        """Return the rows, if each line of figures has as many other lines above it as below it."""
        bands: list[Band] = []
        start = at = 0
        while at < len(lines):
            end = 2 * at - start + 1
            if at == start and self._is_heading(lines[at]):
                start = end
                bands.append([lines[at]])
            elif self._is_main(lines[at]):
                band = lines[start:end]
                heights = [one.line.baseline for one in (band[0], lines[at], band[-1])]
                if end > len(lines) or sum(map(self._is_main, band)) > 1 or abs(sum(heights) - 3 * heights[1]) > 2:
                    return []
                if at > start and not self._wraps(lines[start], lines[start + 1 : end]):
                    return []
                bands.append(band)
                start = end
            at = max(at + 1, start)
        return bands if start == len(lines) else []

    def _wraps(self, first: TableLine, rest: Band) -> bool:
        """Return whether a line is full, as one is that goes on below."""
        for number, piece in first.cells.items():
            following = next((one.cells[number] for one in rest if number in one.cells), None)
            if following and piece.is_full(following, first.columns[number].left + self._widths[number]):
                return True
        return False

    def _ways(self, lines: Band, at: int) -> set[int]:
        one = lines[at]
        if self._is_heading(one):
            return set()
        above = lines[at - 1] if at else None
        below = lines[at + 1] if at + 1 < len(lines) else None
        if below and one.line.gap_to(below.line) < 0 and not (above and above.line.gap_to(one.line) < 0):
            return {_DOWN}
        if above and above.line.gap_to(one.line) < 0:
            return {_UP}
        if below and self._hangs_from(one, below):
            return {_DOWN}
        if above and self._hangs_from(above, one):
            return {_UP}
        ways = set()
        if above and self._runs_on(above, one):
            ways.add(_UP)
        if below and self._runs_on(one, below):
            ways.add(_DOWN)
        return ways

    def _hangs_from(self, above: TableLine, below: TableLine) -> bool:
        """Return whether a line is indented, where most are not, under one that is not."""
        is_close = above.line.gap_to(below.line) < _WIDEST_LEADING and not self._is_heading(above)
        return is_close and self._indent(above, below) > 1 and self._is_indented(above, below)

    def _indent(self, above: TableLine, below: TableLine) -> float:
        """Return how much further in the lower line starts, in the first column of both that is set flush left."""
        shared = sorted(above.cells.keys() & below.cells.keys() & self._margins.keys())
        return _offset(below, shared[0]) - _offset(above, shared[0]) if shared else 0

    def _is_indented(self, above: TableLine, below: TableLine) -> bool:
        number = min(above.cells.keys() & below.cells.keys() & self._margins.keys())
        return _offset(below, number) > self._margins[number] + 1

    def _runs_on(self, above: TableLine, below: TableLine) -> bool:
        is_apart = _WIDEST_LEADING < above.line.gap_to(below.line) < float("inf")
        if (
            is_apart
            or self._is_heading(above)
            or above.line.is_ruled_from(below.line)
            or self._indent(above, below) < -1
        ):
            return False
        for number in above.cells.keys() & below.cells.keys():
            first, second = above.cells[number], below.cells[number]
            if number in self._figures and _is_figure(second) and len(below.cells) == 1:
                if (":" in first.text) != (":" in second.text):  # a time below its date
                    return True
                if len(second.words) > 1:
                    return False
            if first.is_full(second, above.columns[number].left + self._widths[number]):
                return True
        return False

    def row(self, band: Band) -> PrintedRow:
        cells = defaultdict(list)
        for one in band:
            for number, piece in one.cells.items():
                cells[number].append(piece)
        number, pieces = next(iter(cells.items()))
        is_value = number in self._figures and _is_figure(pieces[0]) and not self._is_heading(band[0])
        return PrintedRow(band, dict(cells), len(cells) == 1 and not is_value, self._is_heading(band[0]))


def _is_figure(piece: Piece) -> bool:
    """Return whether it is an amount, a day or a time."""
    return piece.has_digit and (len(piece.words) <= 3 or bool(figure_columns([piece.text])))


def _offset(one: TableLine, number: int) -> float:
    return one.cells[number].left - one.columns[number].left


def _spread_merged_cells(rows: list[PrintedRow]) -> None:
    """Give a cell's text to each row that it reaches over, in a table that has lines between its columns too."""
    for number in {number for row in rows for number in row.cells}:
        spans = [rows[:1]]
        for above, below in pairwise(rows):
            if not _is_open(above, below, number):
                spans.append([])
            spans[-1].append(below)
        for span in spans:
            pieces = [piece for row in span for piece in row.cells.get(number, ())]
            if len(span) > 1 and pieces and sum(number in row.cells for row in span) < len(span):
                for row in span:
                    row.cells[number] = pieces


def _is_open(above: PrintedRow, below: PrintedRow, number: int) -> bool:
    """Return whether the line between two rows leaves out a column that is boxed in."""
    last, first = above.lines[-1], below.lines[0]
    strokes, column = last.line.strokes_to(first.line), first.columns.get(number)
    if not strokes or column is None or any(stroke.covers((column.left + column.right) / 2) for stroke in strokes):
        return False
    return is_ruled_between(first.line.page, 0, first.line.page.width, first.line.baseline)
