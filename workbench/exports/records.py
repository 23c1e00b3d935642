"""Records as JSON Lines, CSV or xlsx. Page text never becomes a formula."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from workbench.exports.files import check_target, whole_file
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import NUMERIC_TYPES, Schema

Row = dict[str, Any]  # fields as JSON holds them, and keys such as _page

SUFFIXES = (".jsonl", ".csv", ".xlsx")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_CONTROL = re.compile("[\x7f-\x9f\u2028\u2029]")
_XLSX_CELL, _XLSX_ROWS, _XLSX_DIGITS = 32_767, 1_048_575, 15
_TIMES: dict[str, tuple[Any, str]] = {
    "date": (date, "yyyy-mm-dd"),
    "time": (time, "hh:mm"),
    "datetime": (datetime, "yyyy-mm-dd hh:mm"),
}


@dataclass(frozen=True)
class Table:
    schema: Schema
    rows: Iterable[Row]
    extras: tuple[str, ...] = ("_page",)
    typed: bool = True


def json_line(data: object) -> str:
    """Characters that a terminal or a line reader would act on are escaped."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(data, ensure_ascii=False))


def check_output(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise WorkbenchError(f"{path} does not say which format to write. End its name in {', '.join(SUFFIXES)}.")
    check_target(path)


def write_lines(table: Table, stream: TextIO) -> None:
    stream.writelines(json_line(row) + "\n" for row in table.rows)


def write_file(table: Table, path: Path) -> None:
    check_output(path)
    suffix = path.suffix.lower()
    with whole_file(path) as partial:
        if suffix == ".xlsx":
            _write_xlsx(table, partial, path)
            return
        # Excel takes a CSV file for UTF-8 only when it has a byte order mark.
        with partial.open("w", encoding="utf-8-sig" if suffix == ".csv" else "utf-8", newline="") as stream:
            if suffix == ".jsonl":
                write_lines(table, stream)
            else:
                csv.writer(stream).writerows([_inert(kind, text) for kind, text in line] for line in _lines(table))


def _inert(kind: str, text: str) -> str:
    return f"'{text}" if kind == "text" and _FORMULA.match(text) else text


def _lines(table: Table) -> Iterator[list[tuple[str, str]]]:
    """The header, then each row, as (type, text). Money takes three columns, so that its amount is a number."""
    columns: list[tuple[str, str, str | None, str]] = []  # heading, field, part, type
    for f in table.schema.fields:
        plain = not table.typed or f.many or f.is_link
        if f.type == "money" and not plain:
            columns += [(f.name, f.name, "amount", "number"), (f"{f.name}_upper", f.name, "upper", "number")]
            columns.append((f"{f.name}_currency", f.name, "currency", "text"))
        else:
            columns.append((f.name, f.name, None, "text" if plain else f.type))
    columns += [(name, name, None, "text") for name in table.extras]
    yield [("text", heading) for heading, *_ in columns]
    for row in table.rows:
        yield [
            (kind, _text((row.get(name) or {}).get(part) if part else row.get(name))) for _, name, part, kind in columns
        ]


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    if isinstance(value, dict):
        return " ".join(filter(None, ["-".join(filter(None, (value["amount"], value["upper"]))), value["currency"]]))
    return "" if value is None else str(value)


def _write_xlsx(table: Table, partial: Path, path: Path) -> None:
    import xlsxwriter  # slow to import

    with partial.open("wb") as stream, xlsxwriter.Workbook(stream, {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet("Records"), book.add_format({"bold": True})
        formats = {kind: book.add_format({"num_format": mask}) for kind, (_, mask) in _TIMES.items()}
        sheet.freeze_panes(1, 0)
        for row, line in enumerate(_lines(table)):
            if row == 0:
                sheet.set_column(0, len(line) - 1, 20)
            if row > _XLSX_ROWS or any(len(text) > _XLSX_CELL for _, text in line):
                raise WorkbenchError(
                    f"{path} cannot hold row {row}: xlsx would cut it off. Write .jsonl or .csv instead."
                )
            for column, (kind, text) in enumerate(line):
                moment = _TIMES[kind][0].fromisoformat(text) if text and kind in _TIMES else None
                if (
                    text
                    and kind in NUMERIC_TYPES
                    and len(text) < 300
                    and len(text.strip("-0.").replace(".", "")) <= _XLSX_DIGITS
                ):
                    sheet.write_number(row, column, Decimal(text))
                elif (
                    moment is not None and not getattr(moment, "tzinfo", None) and getattr(moment, "year", 1900) >= 1900
                ):
                    sheet.write_datetime(row, column, moment, formats[kind])
                elif text:  # also what a cell could not hold exactly: a time zone, or a very long number
                    sheet.write_string(row, column, text, None if row else bold)
