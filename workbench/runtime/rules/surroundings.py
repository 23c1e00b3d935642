"""What stood around a listing's rows on the pages that its rules were made from."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from .parts import Part


@dataclass(frozen=True, order=True)
class Box(Part):
    """A part of the page beside the rows, such as a strip of teasers."""

    path: tuple[str, ...]  # from the element that it shares with the rows down to it, each step a tag and a name
    heading: str = ""  # with none, it may stand under any heading
    has_rows: bool = False  # what stands in it has the very tags and classes of the rows

    def covers(self, other: Box) -> bool:
        """Return whether this is the other box, or one lies in the other. A box with one item ends higher up."""
        shared = min(len(self.path), len(other.path))
        is_there = self.path[:shared] == other.path[:shared] and self.heading in ("", other.heading)
        return is_there and (self.has_rows or not other.has_rows)


class RowDoubt(StrEnum):
    """What spoke against the rows when they were chosen. It stands until all the rows of a page are confirmed."""

    SEVERAL = "several"
    INCOMPLETE = "incomplete"
    REPEATED = "repeated"
    MIXED = "mixed"
    CLOSE = "close"


@dataclass(frozen=True)
class RowSurroundings(Part):
    """A later page is asked about where it differs from these."""

    left_out: tuple[Box, ...] = ()  # what looks like records in these boxes is not wanted
    wanted_sections: tuple[str, ...] = ()  # the rows under these headings are records, even if they are of the past
    unwanted_sections: tuple[str, ...] = ()  # the rows under these are left out
    is_one_list: bool = False  # no heading parted the rows, and none stood twice
    closing: str = ""  # the first words after the last row, where every page had some
    is_closed: bool = False  # every page had its end tags, or as a file its last line end
    ends_in_error: bool = False  # what reads like a server's error after the rows is usual here
    has_scans: bool = False  # pages of a PDF file that are only pictures are usual here, and hold no records
    beside_only: bool = False  # all that is known is that nothing made like a row stood beside the rows
    doubt: RowDoubt | None = None

    def joined(self, other: RowSurroundings) -> RowSurroundings:
        """Return the surroundings that allow what either does."""
        return RowSurroundings(
            left_out=tuple(sorted({*self.left_out, *other.left_out})),
            wanted_sections=tuple(sorted({*self.wanted_sections, *other.wanted_sections})),
            unwanted_sections=tuple(sorted({*self.unwanted_sections, *other.unwanted_sections})),
            is_one_list=self.is_one_list and other.is_one_list,
            closing=other.closing and self.closing,
            is_closed=self.is_closed and other.is_closed,
            ends_in_error=self.ends_in_error or other.ends_in_error,
            has_scans=self.has_scans or other.has_scans,
            doubt=self.doubt,
        )
