"""The cells of a file's sheets, within the limits for a file."""

from __future__ import annotations

from collections.abc import Iterable

from ..errors import WorkbenchError
from .day_counts import write_out_days
from .sheet_layout import laid_out
from .sheets import Row, Sheet, trimmed

MAX_SHEETS = 100
MAX_ROWS = 200_000
MAX_CELLS = 3_000_000  # rows times columns
MAX_UNPACKED = 200 * 1024 * 1024

Merge = tuple[int, int, int]  # a cell that reaches down: its first row, its last, and its column


class Room:
    """What is left of the limits, over all the sheets of one file."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._rows = self._cells = self._characters = 0

    def check_sheets(self, count: int) -> None:
        if count > MAX_SHEETS:
            raise self._over(f"{MAX_SHEETS} sheets")

    def check_unpacked(self, size: int) -> None:
        if size > MAX_UNPACKED:
            raise self._over(f"{MAX_UNPACKED >> 20} MB when unpacked")

    def take_text(self, length: int) -> None:
        """A file may hold a text once, and use it in every cell."""
        self._characters += length
        self.check_unpacked(self._characters)

    def check(self, rows: int, columns: int) -> None:
        if self._rows + rows > MAX_ROWS:
            raise self._over(f"{MAX_ROWS:,} rows")
        if self._cells + rows * columns > MAX_CELLS:
            raise self._over(f"{MAX_CELLS:,} cells, counted as rows times columns")

    def take(self, rows: int, columns: int) -> None:
        self.check(rows, columns)
        self._rows += rows
        self._cells += rows * columns

    def _over(self, limit: str) -> WorkbenchError:
        return WorkbenchError(f"{self.name} has more than {limit}, the limit for a file. Save the part that you need.")


def sheet_of(name: str, texts: Iterable[list[str]], merges: Iterable[Merge] = (), from_1904: bool = False) -> Sheet:
    """A merged cell's text is that of each row that it reaches into. Empty columns at the left are a margin."""
    rows = [trimmed(row) for row in texts]
    reached: dict[int, int] = {}
    for first, last, column in sorted(merges):
        if first >= reached.get(column, 0) and first < len(rows) and column < len(rows[first]):
            reached[column] = last + 1
            for row in filter(None, rows[first + 1 : last + 1]):
                _put(row, column, rows[first][column])
    margin = min((row.index(next(filter(None, row))) for row in rows if row), default=0)
    sheet = laid_out(name, [row[margin:] for row in rows] if margin else rows)
    write_out_days(sheet, from_1904)
    return sheet


def _put(row: Row, column: int, text: str) -> None:
    if text:
        row += [""] * (column + 1 - len(row))
        row[column] = text
