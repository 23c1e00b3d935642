"""A sheet of cells as a person reads it: lines of text, and tables with their headers."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import date
from itertools import chain
from typing import Literal

Row = list[str]  # its texts, trimmed, up to the last that is not empty

NO_RESULT = "[no saved result]"  # stands for a formula that the program which wrote the file did not work out

_FIGURE = re.compile(r"(?:[A-Z]{1,3}(?=\W))?\W{0,4}\d[\d\WT]*+[^\W\d]{0,3}\W{0,3}|(?=.*\d).*\b(?:19|20)\d\d")
_LONGEST_FIGURE = 40


class Figure(str):
    """A number that the file holds as a number, so its point is a decimal point in any language."""


class FullFigure(Figure):
    """A number in full, which its workbook shows in thousands or millions. A note about units does not apply to it."""


class Styled(str):
    """A text that is partly bold or struck out. Each of its runs is a tag, which may be empty, and a text."""

    runs: list[tuple[str, str]]

    @staticmethod
    def of(runs: list[tuple[str, str]]) -> Styled:
        styled = Styled("".join(text for _, text in runs))
        styled.runs = runs
        return styled


class Paragraph(Row):
    """Lines that stand together outside any table."""


class Heading(Row):
    """One text that stands out from those around it."""

    size = 0  # of its type


class Remark(Row):
    """A row with one text among the records of a table: the heading of a group, or a note."""


@dataclass
class Table:
    headers: list[Row]  # none, one, or two tiers
    rows: list[Row] = field(default_factory=list)
    name: str = ""


@dataclass
class Sheet:
    """A part that is no table is one line."""

    name: str
    parts: list[Table | Row]
    stops_short: bool = False  # its last row may have been cut off
    last_line: Literal["", "open", "closed"] = ""  # whether it has its line end, where that says anything
    scans: list[int] = field(default_factory=list)  # the numbers of the pages that are only pictures
    is_calendar: bool = False
    zone: str = ""  # of a calendar that says where its events are
    horizon: date | None = None  # the last day to which its repeats are written out, if they go on

    @property
    def length(self) -> int:
        total = 0
        for part in self.parts:
            rows = [*part.headers, *part.rows] if isinstance(part, Table) else [part]
            total += length_of(rows)
        return total

    def ends_in_records(self, count: int) -> bool:
        """Whether it ends with a table of so many rows, the last of which is no note."""
        table = self.parts[-1] if self.parts else None
        if not isinstance(table, Table) or len(table.rows) < count:
            return False
        return not isinstance(table.rows[-1], Remark) and bool(figure_columns(table.rows[-1]))


def length_of(rows: list[Row]) -> int:
    """In characters."""
    return sum(map(len, chain.from_iterable(rows)))


def trimmed(texts: list[str]) -> Row:
    row = [text if isinstance(text, Figure) else text.strip() for text in texts]
    while row and not row[-1]:
        row.pop()
    return row


def is_header(row: Row, below: Row) -> bool:
    return all(row) and not figure_columns(row) and bool(figure_columns(below))


def figure_columns(row: Row) -> set[int]:
    """The columns in which it has a number, an amount or a date."""
    return {column for column, text in enumerate(row) if len(text) < _LONGEST_FIGURE and _FIGURE.fullmatch(text)}
