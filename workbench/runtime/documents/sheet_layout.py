"""Find the titles, headers, tables and notes among a sheet's rows."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from .sheets import Remark, Row, Sheet, Table, figure_columns
from .wrapped_rows import may_be_wrapped, without_wraps

_UNIT = re.compile(r"\D{1,20}(?:000\D{0,2})?")
_NOTHING = re.compile(r"(?i)nil|none|n\.?/?a\.?|\W+")
_OF_WEIGHTS = re.compile(r"(?i)%|weight|gewicht|poids|peso")
_PERCENT = re.compile(r"(-?\d{1,3}(?:[.,]\d+)?) ?%?")
_NEARLY_WHOLE = 5
_AHEAD = 30  # rows that show what a table's columns hold
_SHARED_NAMES = 3  # with the header above, which no record has
_SUMMARY = 3  # rows, with the gap after them
_COMPARED = 200  # rows of two tables
_WIDEST_JOINED = 200  # columns
_COVERED = 0.7  # the share of a table's columns that its header names
_PROSE = re.compile(r"^[*†‡©#(]|:|[a-z]{4}\.$|(?:\S+\s+){5}")


def laid_out(name: str, rows: list[Row]) -> Sheet:
    """Every row is kept. One that may be a record stays in its table, where the checks of rows judge it."""
    sheet = Sheet(name, [])
    least = _least_width(rows)
    at = 0
    while at < len(rows):
        if _width(rows[at]) < least:
            sheet.parts += filter(None, [rows[at]])
            at += 1
            continue
        table = _table_at(rows, at)
        if table is None:
            sheet.parts.append(rows[at])
            at += 1
        else:
            at = _fill(table, rows, at + len(table.headers))
            _add(sheet.parts, table)
    return sheet


def _add(parts: list[Table | Row], table: Table) -> None:
    """A table that continues the last under much the same headers joins it, as a fund's cash does its shares."""
    at = len(parts) - 1
    while at > 0 and not isinstance(parts[at], Table):
        at -= 1
    if not parts or not isinstance(last := parts[at], Table) or not _continues(last, table):
        parts.append(table)
        return
    [header], [own] = last.headers, table.headers
    header += [name for name in own if name and name not in header]
    last.rows += [Remark([" ".join(filter(None, line))]) for line in parts[at + 1 :] if isinstance(line, list)]
    del parts[at + 1 :]
    for row in table.rows:
        by_name = dict(zip(own, row, strict=False))
        last.rows.append(row if isinstance(row, Remark) else [by_name.get(name, "") for name in header])


def _continues(last: Table, table: Table) -> bool:
    """Not if it has some of the same records, as a list of the ten largest does."""
    if len(last.headers) != 1 or len(table.headers) != 1 or len(last.headers[0]) > _WIDEST_JOINED:
        return False
    [header], [own] = last.headers, table.headers
    shared = set(header) & set(own) - {""}
    is_plain = all(len(set(row) - {""}) == _width(row) for row in (header, own))
    if not is_plain or len(shared) < _SHARED_NAMES:
        return False
    ours, theirs = _weight_sums(last), _weight_sums(table)
    is_one_fund = _wholes_in({name: ours[name] + theirs[name] for name in ours.keys() & theirs.keys()})
    if len(shared) < _COVERED * min(_width(header), _width(own)) and not is_one_fund:
        return False
    named = _filled(own)
    if not all(isinstance(row, Remark) or _filled(row) <= named for row in table.rows):
        return False
    if _wholes_in(ours) & _wholes_in(theirs):  # as a fund of funds and what those hold are
        return False
    return _names_in(last, shared).isdisjoint(_names_in(table, shared))


def _weight_sums(table: Table) -> dict[str, float]:
    """Return the sum of each column of weights, by its header."""
    sums = {}
    for at, header in enumerate(table.headers[0]):
        if _OF_WEIGHTS.search(header):
            figures = [_PERCENT.fullmatch(row[at]) for row in table.rows if len(row) > at]
            sums[header] = sum(float(figure[1].replace(",", ".")) for figure in figures if figure)
    return sums


def _wholes_in(sums: dict[str, float]) -> set[str]:
    """Return the headers of the columns that add up to about 100."""
    return {header for header, total in sums.items() if abs(total - 100) < _NEARLY_WHOLE}


def _names_in(table: Table, columns: set[str]) -> set[frozenset[str]]:
    """For each of its first records, its words in these columns."""
    found = set()
    for row in table.rows[:_COMPARED]:
        figures = figure_columns(row)
        cells = enumerate(zip(table.headers[0], row, strict=False))
        found.add(frozenset(text for at, (name, text) in cells if name in columns and at not in figures))
    return found


def _width(row: Row) -> int:
    return len(row) - row.count("")


def _filled(row: Row) -> set[int]:
    return {column for column, text in enumerate(row) if text}


def _least_width(rows: list[Row]) -> int:
    """A row with fewer texts starts no table. It is a title, unless the sheet has just one column."""
    return 2 if any(_width(row) > 1 for row in rows) else 1


@dataclass(frozen=True)
class _Columns:
    """Those that most of some rows fill, and those in which they mostly have figures."""

    filled: set[int]
    figures: set[int]

    @staticmethod
    def below(rows: list[Row], start: int) -> _Columns:
        sample: list[Row] = []
        for row in rows[start : start + _AHEAD]:
            if sample and not row and (len(sample) > 1 or figure_columns(sample[0])):
                break
            if _width(row) > 1:
                sample.append(row)
        filled: Counter[int] = Counter()
        figures: Counter[int] = Counter()
        for row in sample:
            filled.update(_filled(row))
            figures.update(figure_columns(row))
        usual = {column for column, count in filled.items() if 2 * count >= len(sample)}
        return _Columns(usual, {column for column in usual if 2 * figures[column] >= filled[column]})

    def are_named_by(self, row: Row) -> bool:
        """Whether a row has texts over these columns, and words over their figures."""
        if len(_filled(row) & self.filled) < _COVERED * len(self.filled):
            return False
        alike = figure_columns(row) & self.figures
        return not alike or len(alike) < len((_filled(row) & self.figures) - alike)

    def have(self, row: Row) -> bool:
        """Whether a row may be one of these records."""
        if _width(row) > 1 and figure_columns(row) & self.figures:
            return True
        is_full = len(_filled(row) & self.filled) >= _COVERED * len(self.filled)
        return is_full and (_width(row) > 1 or not self.filled) and not (self.figures and _is_prose(row))


def _is_prose(row: Row) -> bool:
    """A note with no quotation marks is parted at its commas."""
    first, *rest = filter(None, row)
    if _PROSE.search(first[:200]):
        return True
    return bool(rest) and rest[-1].endswith(".") and all(text[0].islower() and " " in text for text in rest)


def _is_label_and_value(row: Row) -> bool:
    return next(filter(None, row)).endswith(":")


def _table_at(rows: list[Row], at: int) -> Table | None:
    """The table that starts with this row, if one does."""
    row = rows[at]
    if _is_label_and_value(row) and not all(text.endswith(":") for text in row if text):
        return None
    if _is_upper_tier(rows, at):
        return Table(rows[at : at + 2])
    columns = _Columns.below(rows, at + 1)
    if _width(row) == 2 and _is_above_wider_header(rows, at):
        return None
    if columns.are_named_by(row):
        if _are_units(rows[min(at + 1, len(rows) - 1)], columns) and columns.figures:
            return Table(rows[at : at + 2])
        return Table([row])
    if len(_filled(row) & columns.filled) >= _COVERED * len(columns.filled):
        return Table([])
    return None


def _are_units(row: Row, columns: _Columns) -> bool:
    """A row below the header such as ",,%,USD": short words, and only over figures."""
    texts = [text for text in row if text]
    is_over_figures = _filled(row) <= columns.figures or all(text[0] in "([" for text in texts)
    return bool(texts) and is_over_figures and all(_UNIT.fullmatch(text) for text in texts)


def _is_above_wider_header(rows: list[Row], at: int) -> bool:
    """Pairs such as "Fund name, Weir Growth" are facts about the table that follows them."""
    wider = next((row for row in rows[at + 1 : at + _AHEAD] if _width(row) > 2), None)
    return wider is not None and not figure_columns(wider) and _width(wider) >= 4


def _is_upper_tier(rows: list[Row], at: int) -> bool:
    """Whether a row's texts each head several columns, which the next row names one by one."""
    upper, lower = rows[at], rows[min(at + 1, len(rows) - 1)]
    if figure_columns(upper) or figure_columns(lower) or _width(lower) < 2:
        return False
    first = min(_filled(upper))
    reaches_down = any(above and below in ("", above) for above, below in zip(upper, lower, strict=False))
    ends_early = len(upper) < len(lower) and (first > 0 or reaches_down)
    if "" not in upper[first:] and not ends_early:
        return False
    columns = _Columns.below(rows, at + 2)
    spanned = {column for column in _filled(lower) - _filled(upper) if column > first}
    both = [above or below for above, below in zip(upper + [""] * len(lower), lower + [""] * len(upper), strict=True)]
    return bool(spanned and columns.figures & _filled(lower)) and columns.are_named_by(both)


def _fill(table: Table, rows: list[Row], start: int) -> int:
    """Give a table its rows. Returns where the notes below it start, or the next table."""
    columns = _Columns.below(rows, start)
    end = start
    while end < len(rows) and not (end > start and _starts_another(table, columns, rows, start, end)):
        end += 1
    last = end
    if end < len(rows) and len(columns.filled) > _SHARED_NAMES:
        end = last = _before_titles(rows, start, end)
    while last > start and not (rows[last - 1] and columns.have(rows[last - 1])):
        last -= 1
    while last < end and rows[last] and not _is_prose(rows[last]):
        last += 1
    own = without_wraps(rows[start:last]) if len(columns.filled) > 2 else rows[start:last]
    for number, row in enumerate(own, 1):
        is_lone = _width(row) == 1 and len(columns.filled) > 2 and number < len(own) and not figure_columns(row)
        if is_lone and not may_be_wrapped(own, number - 1):
            table.rows.append(Remark(filter(None, row)))
        elif row and row not in table.headers:
            table.rows.append(row)
    return max(last, start + (not table.headers))


def _before_titles(rows: list[Row], start: int, header: int) -> int:
    """Return where the lines start that stand between a gap and a header, such as "Bonds, as of 5 March 2027"."""
    first = header
    for at in range(header - 1, start, -1):
        if _width(rows[at]) > 2 or any(map(_PERCENT.fullmatch, rows[at])):
            break
        if not rows[at]:
            first = at
    return first


def _follows_a_break(rows: list[Row], at: int) -> bool:
    """Tell whether a row follows a gap or a title. After a gap, a title may have a second cell, such as its date."""
    above = _width(rows[at - 1])
    return above < 2 or (above == 2 and at > 1 and not rows[at - 2] and _width(rows[at]) > _SHARED_NAMES)


def _starts_another(table: Table, columns: _Columns, rows: list[Row], start: int, at: int) -> bool:
    """Whether a row after a gap or a title is another header. A record whose date and price are "TBC" is none."""
    row = rows[at]
    if _width(row) < 2 or not _follows_a_break(rows, at) or figure_columns(row):
        return False
    if row in table.headers:  # it goes on, unless the lines that head a file come again too
        before = takewhile(lambda line: _width(line) <= 2, reversed(rows[max(start, at - _AHEAD) : at]))
        return len(columns.filled) > 3 and any(_width(line) == 2 and not columns.have(line) for line in before)
    if any(len(set(row) & set(header) - {""}) >= _SHARED_NAMES for header in table.headers):
        return True
    if all(_NOTHING.fullmatch(text) for text in list(filter(None, row))[1:]):  # a section with nothing in it
        return False
    below = _Columns.below(rows, at + 1)
    if not below.figures or not below.are_named_by(row):
        return False
    shares_names = any(len(set(row) & set(header) - {""}) > 1 for header in table.headers)
    follows_summary = at - start <= _SUMMARY and below.figures != columns.figures
    return (
        shares_names
        or follows_summary
        or (bool(table.headers) and len(row) > max(map(len, table.headers)))
        or not (below.figures & columns.figures)
        or len(below.filled ^ columns.filled) > 1
    )
