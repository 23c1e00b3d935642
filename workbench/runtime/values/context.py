"""What stands around a text on its page, and may complete its meaning."""

from __future__ import annotations

from collections.abc import Iterable


class Context:
    """This one is of a text that stands alone, such as an answer. Each method costs a search of the page."""

    __slots__ = ()

    def beside(self) -> tuple[str, str]:
        """The texts just before and after it: the rest of its line, and a sign that has the next cell to itself."""
        return "", ""

    def cut_off(self) -> tuple[str, str]:
        """What a read cut off it on either side."""
        return "", ""

    def twins(self) -> Iterable[str]:
        """What its record holds for machines, nearest first: attributes, addresses and hidden texts."""
        return ()

    def headings(self) -> Iterable[str]:
        """The texts that head it, nearest first: its column's headers, captions, headings, and the page's title."""
        return ()

    def section(self) -> str:
        """The nearest marked heading above its record."""
        return ""

    def is_in_its_row(self, text: str) -> bool:
        """Whether its record is a row of a list, and shows this text."""
        return False

    def record_text(self) -> str:
        """The text that its record shows, or the start of it."""
        return ""

    def is_shown(self) -> bool:
        """Whether it is meant for visitors, as an attribute or structured data is not."""
        return True

    def months_off(self) -> int:
        """For a day in a month's grid: -1 or 1 if it is of the month before or after."""
        return 0

    def marks(self) -> Iterable[str]:
        """The class names, titles and spoken labels of its element, and of the icons in or beside that."""
        return ()

    def currency(self) -> str | None:
        """The code that structured data gives beside a price, as JSON-LD does in priceCurrency."""
        return None

    def is_in_full(self) -> bool:
        """Whether a workbook holds it in full, so that a header such as "in thousands" does not apply."""
        return False

    def has_point(self) -> bool:
        """Whether a data file holds it as a number, so that a point is its decimal mark."""
        return False


class BareCell(Context):
    """Of a figure that has a table's cell to itself, with no sign, arrow or currency anywhere around it."""

    def __init__(self, has_point: bool, is_in_full: bool) -> None:
        self._has_point = has_point
        self._is_in_full = is_in_full

    def has_point(self) -> bool:
        return self._has_point

    def is_in_full(self) -> bool:
        return self._is_in_full


NO_CONTEXT = Context()
