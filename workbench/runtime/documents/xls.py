"""An xls workbook of Excel 97 to 2003. xlrd reads it, since it keeps the cells' formats."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from .cell_grids import Room, sheet_of
from .number_formats import cell_text
from .sheets import Sheet, length_of

_LAST_DAY = 2_957_000  # in the year 9995, counted from 1900
_BLANK = b"\x00\x06"  # the types of cells that have no value


def xls_sheets(content: bytes, room: Room) -> Iterator[Sheet]:
    import xlrd

    quiet = io.StringIO()  # its notes would go to standard output, among the records
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=quiet
    )
    room.check_sheets(book.nsheets)
    codes = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < _LAST_DAY:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return cell_text(moment.time() if cell.value < 1 else moment)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return cell_text(bool(cell.value))
        return cell_text(cell.value, codes[cell.xf_index])

    for number in range(book.nsheets):
        sheet = book.sheet_by_index(number)
        if not sheet.visibility:
            widths = [len(bytes(sheet.row_types(row)).rstrip(_BLANK)) for row in range(sheet.nrows)]
            while widths and not widths[-1]:
                widths.pop()
            room.take(len(widths), max(widths, default=0))
            rows = [list(map(text, sheet.row_slice(row, 0, width))) for row, width in enumerate(widths)]
            room.take_text(length_of(rows))
            merges = [(first, end - 1, column) for first, end, column, _ in sheet.merged_cells]
            yield sheet_of(sheet.name, rows, merges, from_1904=bool(book.datemode))
        book.unload_sheet(number)
