"""Dates that have lost their format, which a spreadsheet then saves as counts of days."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from .number_formats import cell_text
from .sheets import Remark, Row, Sheet, Table

# "Paid to date" heads amounts.
_OF_DAYS = re.compile(r"(?:(?<![a-z])(?<!to[ _-])(?:date|datum|fecha)|as.?(?:of|at)):?$", re.IGNORECASE)
_DAY_COUNT = re.compile(r"[345][0-9],?[0-9]{3}(?:\.[0-9]+)?")  # from 1982 to 2064, with any time of day as a fraction
_DAY_ZERO = datetime(1899, 12, 30)
_DAY_ZERO_1904 = datetime(1904, 1, 1)  # a workbook may say that it counts from here
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def write_out_days(sheet: Sheet, from_1904: bool) -> None:
    """Replace the counts with dates, where a header or a label says that they are dates."""
    day_zero = _DAY_ZERO_1904 if from_1904 else _DAY_ZERO
    for part in sheet.parts:
        if isinstance(part, Table):
            records = [row for row in part.rows if not isinstance(row, Remark)]
            for column, header in enumerate(part.headers[-1] if part.headers else ()):
                _write_out(header, records, column, day_zero)
        elif part:
            _write_out(part[0], [part], len(part) - 1, day_zero)


def _write_out(label: str, rows: list[Row], column: int, day_zero: datetime) -> None:
    """Texts, such as "n/a" or a written date, stay. A column with any other number in it holds no days."""
    if not _OF_DAYS.search(_CAMEL.sub(" ", label)):
        return
    counted = [row for row in rows if len(row) > column and _is_number(row[column])]
    if all(_DAY_COUNT.fullmatch(row[column]) for row in counted):
        for row in counted:
            minutes = round(float(row[column].replace(",", "")) * 24 * 60)
            row[column] = cell_text(day_zero + timedelta(minutes=minutes))


def _is_number(text: str) -> bool:
    return text.replace(",", "").replace(".", "", 1).isdecimal()
