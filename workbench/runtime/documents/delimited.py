"""CSV and TSV, with any separator."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter, defaultdict
from decimal import Decimal

from ..errors import WorkbenchError
from .cell_grids import Room, sheet_of
from .sheets import Sheet, Table
from .text import has_digits, quoted

_SEPARATORS = "\t;|,"  # of two that part the lines alike, the later is the likelier to be within a value
_RARE_SEPARATORS = "\x1f^~"
_STATED = re.compile(r'"?sep=([^\w"\r\n])"?[ \t,;]*[\r\n]+', re.IGNORECASE)  # Excel's own first line
_WIDE = 7  # cells; a sign that parts such lines only in two is within a value
_SAMPLE = 50_000  # characters
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how a file keeps Excel from dropping leading zeros
_SMALL_NUMBER = re.compile(r"-?\d(?:[.,]\d+)?[Ee]-\d\d?")  # with no sign it may be a code, such as 12345E10
_NUMBER = re.compile(r"\W{0,3}\d[\d.,' ]*+(?:[Ee][-+]?\d+)?\W{0,3}")
_COMPARED = 8  # rows, which show what the last one should have
_DECIMALS = re.compile(r"\d[.,](\d{1,2}|\d{4,})%?$")  # three digits may be thousands
_SENTENCE = re.compile(r"(?:\S+ ){5}[a-z]{3,}\.$")
_LONGEST_SENTENCE = 200  # characters
_OPEN_NUMBER = re.compile(r"\d[.,]?$")


def separator_of(text: str) -> str | None:
    """The one that parts the most lines into the same number of cells. Titles and notes do not count against it."""
    if stated := _STATED.match(text):
        return stated[1]
    for separators in (_SEPARATORS, _RARE_SEPARATORS):
        alike = {separator: _lines_alike(text[:_SAMPLE], separator) for separator in separators}
        most = max(count for count, _ in alike.values())
        close = {separator: width for separator, (count, width) in alike.items() if count > 1 and count >= 0.8 * most}
        for separator, width in close.items():
            if width > 2 or max(close.values()) < _WIDE:
                return separator
    return None


def _lines_alike(sample: str, separator: str) -> tuple[float, int]:
    """Return how many lines have the usual number of cells, and that number. One with a cut quotation counts half."""
    rows = csv.reader(io.StringIO(sample, newline=None), delimiter=separator, skipinitialspace=True)
    widths: dict[int, float] = defaultdict(float)
    for row in rows:
        if len(row) > 1:
            widths[len(row)] += 0.5 if any(text.count('"') % 2 for text in row) else 1
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def delimited_sheet(text: str, separator: str, room: Room) -> Sheet:
    stated = _STATED.match(text)
    lines = io.StringIO(text[stated.end() if stated else 0 :].rstrip("\x1a").replace("\0", "") + "\n\0", newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, width, line = [], 0, 1
    try:
        for row in reader:
            if row and row[-1].endswith("\n\0"):
                raise csv.Error
            rows.append(row)
            width, line = max(width, len(row)), reader.line_num + 1
            room.check(len(rows) - 2, width)
    except csv.Error:
        raise WorkbenchError(
            f"{room.name}, line {line}: a cell has no end, or is over {csv.field_size_limit():,} characters. "
            "A closing quotation mark may be missing, or the file was cut off."
        ) from None
    rows.pop()  # the mark of the end, which a cell with an open quotation takes in
    room.take(len(rows) - 1, width)
    if '="' in text:
        rows = [list(map(_without_text_mark, row)) for row in rows]
    sheet = sheet_of("", rows)
    if "E-" in text or "e-" in text:
        _write_out_small_numbers(sheet)
    _check_widths(sheet, Counter(map(len, rows)).most_common(1)[0][0], room.name)
    sheet.last_line = "closed"
    if not text.endswith(("\n", "\r", "\x1a")):
        last, above = rows[-1], rows[-1 - _COMPARED : -1]
        sheet.stops_short = sheet.ends_in_records(_COMPARED + 1) and _is_cut_short(last, above)
        sheet.last_line = "" if _is_plainly_whole(last, above) else "open"
    return sheet


def _is_cut_short(last: list[str], above: list[list[str]]) -> bool:
    """Many whole files have no last line end, so the row must also lack cells or decimals that those above all have."""
    widths = {len(row) for row in above}
    if len(widths) > 1:
        return False
    [width] = widths
    if len(last) != width:
        return len(last) < width
    decimals = {_decimals(row[-1]) for row in above}
    return len(decimals) == 1 and _decimals(last[-1]) < decimals.pop() and bool(_OPEN_NUMBER.search(last[-1]))


def _is_plainly_whole(last: list[str], above: list[list[str]]) -> bool:
    """Return whether a line is a sentence, or a row whose last figure has the decimals of all those above."""
    if _SENTENCE.search(",".join(last)[-_LONGEST_SENTENCE:]):
        return True
    forms = {(len(row), _decimals(row[-1])) for row in (last, *above) if row}
    return bool(last) and len(forms) == 1 and _decimals(last[-1]) > 0


def _decimals(text: str) -> int:
    found = _DECIMALS.search(text)
    return len(found[1]) if found else 0


def _check_widths(sheet: Sheet, usual: int, name: str) -> None:
    """A separator in a value that lacks its quotation marks moves the values after it under the wrong headers."""
    for table in sheet.parts:
        if isinstance(table, Table) and table.headers:
            width = max(usual, *map(len, table.headers))
            longer = [row for row in table.rows if len(row) > width]
            if longer:
                raise WorkbenchError(
                    f"{name}: the row {quoted(longer[0])} has {len(longer[0])} cells under {width} headers. "
                    "A value with a separator in it needs quotation marks."
                )


def _without_text_mark(text: str) -> str:
    if text.startswith("=") and (kept := _KEPT_AS_TEXT.fullmatch(text)):
        return kept[1]
    return text


def _write_out_small_numbers(sheet: Sheet) -> None:
    """Write 2E-05 as 0.00002 in a column of decimal numbers. Anywhere else it may be a room or a code."""
    for part in sheet.parts:
        rows = part.rows if isinstance(part, Table) else [part]
        columns = {column for row in rows for column, text in enumerate(row) if _SMALL_NUMBER.fullmatch(text)}
        for column in columns:
            filled = [row for row in rows if len(row) > column and has_digits(row[column])]
            if _are_decimals([row[column] for row in filled]):
                for row in filled:
                    row[column] = _written_out(row[column])


def _are_decimals(texts: list[str]) -> bool:
    return all(map(_NUMBER.fullmatch, texts)) and any("." in text or "," in text for text in texts)


def _written_out(text: str) -> str:
    if not _SMALL_NUMBER.fullmatch(text):
        return text
    plain = f"{Decimal(text.replace(',', '.')):f}"
    return plain.replace(".", ",") if "," in text else plain
