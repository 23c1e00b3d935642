"""Records as JSON Lines, JSON, CSV, xlsx, Parquet or a calendar. Page text never becomes a formula."""

from __future__ import annotations

import csv
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from workbench.exports.calendars import is_calendar, write_calendar
from workbench.exports.files import check_target, whole_file
from workbench.exports.tables import Row as Row
from workbench.exports.tables import Table as Table
from workbench.exports.tables import cell_lines, with_all_columns
from workbench.exports.tables import text_lines as text_lines
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import json_line
from workbench.runtime.values.times import zone_name
from workbench.runtime.values.value_type import Column

FORMATS = {"JSON Lines": ".jsonl", "JSON": ".json", "CSV": ".csv", "Excel": ".xlsx", "Calendar": ".ics"}
FORMATS |= {"Parquet": ".parquet"}
SUFFIXES = tuple(FORMATS.values())
SPREADSHEETS = (".csv", ".xlsx")
_XLSX_CELL = 32_767
_XLSX_ROWS = 1_048_575
_XLSX_DIGITS = 15
_XLSX_DECIMALS = 30
_XLSX_NUMBER = 300  # characters; a cell's exponent ends at 308
_XLSX_FIRST_YEAR = 1900


def check_output(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise WorkbenchError(f"{path} does not say which format to write. End its name in {', '.join(SUFFIXES)}.")
    check_target(path)


def write_lines(table: Table, stream: TextIO) -> None:
    stream.writelines(json_line(row) + "\n" for row in table.rows)


def write_file(table: Table, path: Path) -> list[str]:
    """Returns what to tell the user about it."""
    check_output(path)
    if is_calendar(path):
        return write_calendar([table], path)
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_workbook({"Records": table}, path)
        return []
    with whole_file(path) as partial:
        if suffix == ".csv":
            _write_csv(table, partial)
        elif suffix == ".parquet":
            from workbench.exports import parquet  # slow to import

            parquet.write_table(table, partial)
        elif suffix == ".json":
            _write_json(table, partial)
        else:
            with partial.open("w", encoding="utf-8", newline="") as stream:
                write_lines(table, stream)
    return []


def _write_json(table: Table, partial: Path) -> None:
    """One list, with a record on each line."""
    with partial.open("w", encoding="utf-8", newline="") as stream:
        stream.write("[")
        separator = "\n"
        for row in table.rows:
            stream.write(separator + json_line(row))
            separator = ",\n"
        stream.write("\n]\n")


def _write_csv(table: Table, partial: Path) -> None:
    # Excel takes a CSV file for UTF-8 only when it has a byte order mark.
    with partial.open("w", encoding="utf-8-sig", newline="") as stream, with_all_columns(table) as whole:
        csv.writer(stream).writerows(text_lines(whole))


def write_workbook(sheets: Mapping[str, Table], path: Path) -> None:
    """Each table on a sheet of that name."""
    import xlsxwriter  # slow to import

    with (
        whole_file(path) as partial,
        partial.open("wb") as stream,
        xlsxwriter.Workbook(stream, {"constant_memory": True}) as book,
    ):
        for name, table in sheets.items():
            with with_all_columns(table) as whole:
                _write_sheet(book, name, whole, path)


def _write_sheet(book: Any, name: str, table: Table, path: Path) -> None:
    sheet = book.add_worksheet(name)
    look = cache(lambda mask: book.add_format({"num_format": mask}))
    lines = cell_lines(table)
    header = next(lines)
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(header) - 1, 20)
    bold = book.add_format({"bold": True})
    for place, (_, heading) in enumerate(header):
        sheet.write_string(0, place, heading, bold)
    for row, line in enumerate(lines, 1):
        if row > _XLSX_ROWS or any(len(text) > _XLSX_CELL for _, text in line):
            raise WorkbenchError(f"{path} cannot hold row {row}: xlsx would cut it off. Write .jsonl or .csv instead.")
        for place, (column, text) in enumerate(line):
            if not text:
                continue
            if column.is_number and _fits_a_cell(text):
                sheet.write_number(row, place, Decimal(text), look(_number_mask(column, text)))
            elif (moment := _cell_moment(column, text)) is not None:
                mask = column.mask
                if isinstance(moment, time) and moment.tzinfo:
                    mask += f' "{zone_name(moment)}"'
                    moment = moment.replace(tzinfo=None)
                sheet.write_datetime(row, place, moment, look(mask))
            else:
                sheet.write_string(row, place, text)


def _fits_a_cell(number: str) -> bool:
    return len(number) < _XLSX_NUMBER and len(number.strip("-0.").replace(".", "")) <= _XLSX_DIGITS


def _number_mask(column: Column, number: str) -> str:
    """With the page's decimals, and never with an exponent. Only amounts are grouped: a number may be a year."""
    whole = "#,##0" if column.part else "0"
    decimals = min(len(number.partition(".")[2]), _XLSX_DECIMALS)
    return f"{whole}.{'0' * decimals}" if decimals else whole


def _cell_moment(column: Column, text: str) -> date | time | None:
    """None for what a cell could not hold exactly: a day with a time zone, or a day before its calendar starts."""
    if column.from_iso is None:
        return None
    moment = column.from_iso(text)
    if isinstance(moment, date) and (getattr(moment, "tzinfo", None) or moment.year < _XLSX_FIRST_YEAR):
        return None
    return moment
