"""An xlsx workbook. calamine reads its values, and the formats that calamine drops are read from its parts."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from .archives import WORKBOOK, stored
from .cell_grids import Room, sheet_of
from .number_formats import BUILT_IN, cell_text
from .sheets import NO_RESULT, Sheet

_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,8})")


def xlsx_sheets(parts: dict[str, bytes], room: Room) -> Iterator[Sheet]:
    """`parts` are by their paths in lower case."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    paths = _sheet_paths(parts[WORKBOOK], parts["xl/_rels/workbook.xml.rels"])
    room.check_sheets(len(paths))
    codes = _format_codes(parts.get("xl/styles.xml", b"<none/>"))
    lengths = _string_lengths(parts.get("xl/sharedstrings.xml", b"<none/>"))
    from_1904 = _counts_from_1904(parts[WORKBOOK])
    with CalamineWorkbook.from_filelike(stored(parts)) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                formats = _Formats(codes, lengths, room)
                formats.read(parts[paths[about.name].lower()])
                if _is_worked_out_on_opening(parts[WORKBOOK]):
                    formats.distrust_zeros()
                yield _sheet(workbook.get_sheet_by_name(about.name, load_merged_cells=True), formats, from_1904)


def _sheet(sheet: Any, formats: _Formats, from_1904: bool) -> Sheet:
    rows = []
    for number, values in enumerate(sheet.to_python(skip_empty_area=False, preserve_errors=True)):
        codes = formats.of_rows.get(number, {})
        rows.append([cell_text(getattr(value, "value", value), codes.get(at, "")) for at, value in enumerate(values)])
    for row, column in formats.without_result:
        rows += [[] for _ in range(len(rows), row + 1)]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = NO_RESULT
    merges = [(first[0], last[0], first[1]) for first, last in sheet.merged_cell_ranges if last[0] > first[0]]
    return sheet_of(sheet.name, rows, merges, from_1904)


def _counts_from_1904(workbook: bytes) -> bool:
    settings = ElementTree.fromstring(workbook).find("{*}workbookPr")
    return settings is not None and settings.get("date1904") in ("1", "true")


def _is_worked_out_on_opening(workbook: bytes) -> bool:
    settings = ElementTree.fromstring(workbook).find("{*}calcPr")
    return settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")


def _sheet_paths(workbook: bytes, relationships: bytes) -> dict[str, str]:
    """By the sheets' names."""
    targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(relationships)}
    paths = {}
    for sheet in ElementTree.fromstring(workbook).iterfind("{*}sheets/{*}sheet"):
        link = next(value for name, value in sheet.items() if name.endswith("}id"))
        target = targets[link]
        if not target.startswith(("/", "xl/")):
            target = posixpath.join("xl", target)
        if sheet.attrib["name"] in paths:
            raise ValueError("two of its sheets have one name")
        paths[sheet.attrib["name"]] = target.lstrip("/")
    return paths


def _format_codes(styles: bytes) -> dict[str, str]:
    """By the number of a cell's style, for the styles that have one."""
    root = ElementTree.fromstring(styles)
    known = dict(BUILT_IN)
    for custom in root.iterfind("{*}numFmts/{*}numFmt"):
        known[int(custom.attrib["numFmtId"])] = custom.get("formatCode", "")
    codes = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        if code := known.get(int(style.get("numFmtId", 0))):
            codes[str(number)] = code
    return codes


def _string_lengths(strings: bytes) -> list[int]:
    """Of the texts that cells share, in bytes and with their markup."""
    parser, starts = expat.ParserCreate(), []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "si" or tag.endswith(":si"):
            starts.append(parser.CurrentByteIndex)

    parser.StartElementHandler = start
    parser.Parse(strings, True)
    return [end - start for start, end in pairwise([*starts, len(strings)])]


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


@dataclass
class _Formats:
    """The formats of a sheet's cells by row and column, and which of its formulas have no saved result.

    It also measures the sheet, which must be done first: calamine makes room for the whole rectangle around the
    values, and for a copy of a shared text in each of its cells. It ends the process if that is too much.
    """

    codes: dict[str, str]
    lengths: list[int]
    room: Room
    of_rows: dict[int, dict[int, str]] = field(default_factory=dict)
    without_result: set[tuple[int, int]] = field(default_factory=set)
    _zeros: set[tuple[int, int]] = field(default_factory=set)  # formulas whose saved result is 0
    _has_results: bool = False  # some formula has another
    _type: str = ""
    _in_result: bool = False
    _row: int = -1
    _column: int = -1
    _style: str = "0"
    _is_shared: bool = False  # the cell's value is the index of a shared text
    _in_index: bool = False
    _height: int = 0
    _width: int = 0

    def read(self, sheet: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = self._text
        parser.buffer_text = True
        parser.Parse(sheet, True)
        self.room.take(self._height, self._width)

    def distrust_zeros(self) -> None:
        """A library that works out no formula may save 0 for every one."""
        if not self._has_results:
            self.without_result |= self._zeros

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(tag) > 1:
            tag = tag.rpartition(":")[2]
        self._in_index = self._is_shared and tag == "v"
        self._in_result = tag == "v" and (self._row, self._column) in self.without_result
        if tag == "f" and self._type not in ("str", "inlineStr"):  # a result that is a text may be empty
            self.without_result.add((self._row, self._column))
        elif tag == "f":
            self._has_results = True
        if tag == "c":
            self._cell(attributes)
        elif tag in ("v", "is", "f"):
            if self._style in self.codes:
                self.of_rows.setdefault(self._row, {})[self._column] = self.codes[self._style]
            if self._row >= self._height or self._column >= self._width:
                self._height, self._width = max(self._height, self._row + 1), max(self._width, self._column + 1)
                self.room.check(self._height, self._width)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1

    def _text(self, text: str) -> None:
        if self._in_index and self.lengths:
            self.room.take_text(self.lengths[int(text) if text.isdecimal() else 0])
        if self._in_result and text.strip():
            self.without_result.discard((self._row, self._column))
            if text == "0":
                self._zeros.add((self._row, self._column))
            else:
                self._has_results = True
        self._in_index = self._in_result = False

    def _cell(self, attributes: dict[str, str]) -> None:
        self._style = attributes.get("s", "0")
        self._type = attributes.get("t", "")
        self._is_shared = self._type == "s"
        if "r" not in attributes:
            self._column += 1
        elif reference := _REFERENCE.fullmatch(attributes["r"]):
            self._row, self._column = int(reference[2]) - 1, _column(reference[1])
        else:
            raise ValueError(f"{attributes['r'][:20]!r} names no cell")
