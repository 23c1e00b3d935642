"""Put a table together from its stretches on many pages."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from .columns import Column, columns_of, split, under
from .lines import Line, Piece
from .stretches import AMOUNT, Stretch, stretches_in

_NOTE = 0.6  # a line that covers so much of a table's width is no heading in it
_MOST_HEADINGS = 4  # lines between two stretches; more are notes
_MOST_COLUMNS = 200


@dataclass
class TableLine:
    """A line of a table, with its pieces by the numbers of their columns."""

    line: Line
    cells: dict[int, Piece]
    columns: dict[int, Column]  # as they stand on its page
    is_across: bool = False  # it is one text, which reaches over several columns


@dataclass
class PrintedTable:
    columns: list[Column]  # as its first stretch has them
    lines: list[TableLine] = field(default_factory=list)

    @property
    def has_header(self) -> bool:
        return any(column.header for column in self.columns)

    def add(self, lines: list[Line], columns: dict[int, Column]) -> None:
        numbers = {column: number for number, column in columns.items()}
        for line in lines:
            cells: dict[int, Piece] = {}
            is_across = False
            for piece in line.pieces:
                reached = under(piece, list(numbers))
                reached = reached or [max(numbers, key=lambda column: piece.overlap(column.left, column.right))]
                parts = split(piece, reached, is_alone=len(line.pieces) == 1)
                is_across = len(line.pieces) == 1 and not parts
                for column, part in (parts or {reached[0]: piece}).items():
                    earlier = cells.get(numbers[column])
                    cells[numbers[column]] = Piece(earlier.words + part.words) if earlier else part
            self.lines.append(TableLine(line, cells, columns, is_across))


def tables_among(leaves: list[list[Line]]) -> list[PrintedTable | Line]:
    """Return the tables and the other lines in order. Notes that break a table at a page's foot come after it."""
    parts: list[PrintedTable | Line] = []
    between: list[Line] = []
    notes: list[Line] = []
    table: PrintedTable | None = None
    for leaf in leaves:
        found_in_leaf = stretches_in(leaf)
        if table and not any(isinstance(found, Stretch) for found in found_in_leaf):
            found_in_leaf = found_in_leaf[_add_last_lines(table, leaf) :]
        for found in found_in_leaf:
            if isinstance(found, Line):
                between.append(found)
                continue
            columns = columns_of(found)
            if table and (numbered := _continuing(table, found, columns)):
                headings = _headings(between, found)
                notes += [line for line in between if line not in headings]
                table.add([*headings, *found.lines], numbered)
            elif _is_table(found, columns, leaf):
                table = PrintedTable(columns)
                first_heading = [between.pop()] if between and _heads_a_group(between[-1], found) else []
                table.add([*first_heading, *found.lines], dict(enumerate(columns)))
                parts += [*notes, *between, table]
                notes = []
            else:
                between += [*found.header, *found.lines]
                continue
            between = []
    return [*parts, *notes, *between]


def _add_last_lines(table: PrintedTable, leaf: list[Line]) -> int:
    """Give a table the end of its last row from a page with no record, and return how many lines that takes up."""
    last = table.lines[-1]
    if leaf[0].leaf != last.line.leaf + 1:
        return 0
    header = {word.text for column in table.columns for word in column.header}
    start = end = len(list(takewhile(lambda line: all(word.text in header for word in line.words), leaf)))
    columns = list(last.columns.values())
    for line in leaf[start:]:
        is_close = end == start or leaf[end - 1].gap_to(line) < 0.5
        if not (is_close and line.looks_like(last.line) and all(len(under(one, columns)) == 1 for one in line.pieces)):
            break
        end += 1
    table.add(leaf[start:end], last.columns)
    return end if end > start else 0


def _is_table(stretch: Stretch, columns: list[Column], leaf: list[Line]) -> bool:
    """A list of dates is none, though a few of them have a remark at their side."""
    if not 1 < len(columns) <= _MOST_COLUMNS:
        return False
    if stretch.header:
        return True
    first = stretch.records[0]
    alone = [line for line in leaf if len(line.pieces) == 1 and line.pieces[0].has_digit]
    return len(stretch.records) > max(1, sum(abs(line.left - first.left) < 1 for line in alone))


def _heads_a_group(line: Line, stretch: Stretch) -> bool:
    """Return whether the line above a table with no header is like the headings within it, as the first day's is."""
    headings = [one for one in stretch.lines if len(one.pieces) == 1 and not one.looks_like(stretch.fullest)]
    is_alike = any(line.looks_like(one) and abs(line.left - one.left) < 1 for one in headings)
    return is_alike and len(line.pieces) == 1 and not stretch.header


def _continuing(table: PrintedTable, stretch: Stretch, columns: list[Column]) -> dict[int, Column]:
    """Return the stretch's columns by the table's numbers, if it is more of that table."""
    last = table.lines[-1]
    if stretch.header:
        numbers = {key: number for number, key in enumerate(_keys(table.columns))}
        is_alike = [column.name for column in columns if column.name] == [c.name for c in table.columns if c.name]
        if not is_alike or not numbers.keys() >= set(_keys(columns)) or _starts_again(table, stretch):
            return {}
        return {numbers[key]: column for key, column in zip(_keys(columns), columns, strict=True)}
    if stretch.records[0].leaf != last.line.leaf + 1:
        return {}
    earlier = list(last.columns.values())
    reached = [under(piece, earlier) for piece in max(stretch.records, key=lambda line: len(line.pieces)).pieces]
    if all(len(one) == 1 for one in reached) and len({one[0] for one in reached}) == len(reached) > len(earlier) / 2:
        return last.columns
    return dict(zip(last.columns, columns, strict=True)) if len(columns) == len(earlier) else {}


def _keys(columns: list[Column]) -> list[tuple[str, int]]:
    """Return what each column is known by on any page: its name or the one before it, and a count."""
    keys: list[tuple[str, int]] = []
    counts: Counter[str] = Counter()
    for column in columns:
        name = column.name or (keys[-1][0] if keys else "")
        counts[name] += 1
        keys.append((name, counts[name]))
    return keys


def _starts_again(table: PrintedTable, stretch: Stretch) -> bool:
    """Return whether it has the table's first records, as all holdings have after a list of the ten largest."""
    firsts = {one.line.text for one in table.lines[:12] if any(map(_is_amount, one.line.pieces))}
    return sum(record.text in firsts for record in stretch.records) > 1


def _is_amount(piece: Piece) -> bool:
    return bool(AMOUNT.fullmatch(piece.text))


def _headings(between: list[Line], stretch: Stretch) -> list[Line]:
    """Return those of the lines before a stretch that may head its records, or end the last record before them."""
    record = stretch.fullest
    width = _NOTE * (record.right - record.left)
    short = [line for line in between[-_MOST_HEADINGS:] if len(line.pieces) == 1 and line.right - line.left < width]
    return short if short == between else [line for line in short if line.leaf == record.leaf]
