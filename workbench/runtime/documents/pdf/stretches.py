"""Find where the tables are among the lines of one leaf."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from .lines import Line, Piece

AMOUNT = re.compile(r"[^\w(]{0,3}\(?\W{0,2}\d[\d,.' ]*\W{0,3}")

_TIGHT = 0.6  # sizes of type between the lines of one header
_FAR = 2.5  # and before a line that is set off from a table
_SAME_GAP = 0.15
_COMPARED = 12  # records
_COVERED = 0.6  # the share of a record's cells that a header names, or that another record has
_LOOKED_BACK = 10  # lines between a header and its first record


@dataclass
class Stretch:
    """The lines of one table on one leaf."""

    header: list[Line]
    lines: list[Line] = field(default_factory=list)  # its records, and the headings and wrapped lines among them
    records: list[Line] = field(default_factory=list)  # those with several cells and a figure

    @property
    def fullest(self) -> Line:
        return max(self.records[-_COMPARED:], key=lambda record: len(record.pieces))

    def takes(self, line: Line) -> bool:
        """Return whether a line's pieces stand in the columns of one of the last records."""
        return any(_are_aligned(line, record) for record in self.records[-_COMPARED:])


def stretches_in(lines: list[Line]) -> list[Stretch | Line]:
    """Return the leaf's tables and its other lines, in order."""
    parts: list[Stretch | Line] = []
    waiting: list[Line] = []
    last: Stretch | None = None
    wide = [line for line in lines if len(line.pieces) > 1]
    following = dict(pairwise(wide))
    for line in lines:
        if not _is_record(line, following.get(line)):
            waiting.append(line)
            continue
        start, end = _header_among(waiting, line, last)
        if last is None or start < end or not _goes_on(last, waiting, line, following.get(line)):
            if start == end:
                start = end = _start_of_record(waiting, line)
            parts += _after(last, waiting[:start])
            last, waiting = Stretch(waiting[start:end]), waiting[end:]
            parts.append(last)
        last.lines += [*waiting, line]
        last.records.append(line)
        waiting = []
    return parts + _after(last, waiting)


def is_labelled(line: Line) -> bool:
    """Return whether a line is a fact such as "Holdings as of:", and its value."""
    return len(line.pieces) > 1 and line.pieces[0].text.endswith(":") and not line.pieces[0].has_digit


def _figures(line: Line) -> list[Piece]:
    return [piece for piece in line.pieces if piece.has_digit]


def _is_record(line: Line, following: Line | None) -> bool:
    """A header may have a digit too, as in "Value ($000)", but it has words over amounts, or is in other type."""
    figures = _figures(line)
    if len(line.pieces) < 2 or not figures or is_labelled(line):
        return False
    if following is None or any(AMOUNT.fullmatch(piece.text) and "000" not in piece.text[:3] for piece in figures):
        return True
    amounts = [piece for piece in following.pieces if AMOUNT.fullmatch(piece.text)]
    is_unlike = len(amounts) > 1 or (line.is_bold and not following.is_bold)
    return len(_figures(following)) <= len(figures) or not (is_unlike and _names(line, following))


def _names(line: Line, record: Line) -> bool:
    """Return whether a line has words over a record's figures, as a header has and a wrapped line has not."""
    if len(line.pieces) < 2 or is_labelled(line):
        return False
    figures = _figures(record)
    worded = [piece for piece in line.pieces if not AMOUNT.fullmatch(piece.text)]
    named = [figure for figure in figures if any(piece.overlap(figure.left, figure.right) > 0 for piece in worded)]
    if len(line.pieces) >= len(record.pieces) and 2 * len(_figures(line)) < len(line.pieces):
        return True
    return len(named) >= _COVERED * len(figures) and len(line.pieces) >= _COVERED * len(record.pieces)


def _are_aligned(line: Line, other: Line) -> bool:
    """Return whether pieces of the two stand above each other, and none reaches over two of the other's."""
    pairs = []
    for piece in line.pieces:
        pairs += [(piece, below) for below in other.pieces if piece.overlap(below.left, below.right) > 0]
    ours, theirs = {piece for piece, _ in pairs}, {below for _, below in pairs}
    fewest = min(len(line.pieces), len(other.pieces))
    crossings = 2 * len(pairs) - len(ours) - len(theirs)
    return len(pairs) >= _COVERED * fewest and crossings <= (fewest > 3)


def _header_among(waiting: list[Line], record: Line, last: Stretch | None) -> tuple[int, int]:
    """Return where a new header starts and ends among the lines before a record. With none, the two are equal."""
    near = range(max(0, len(waiting) - _LOOKED_BACK), len(waiting))
    whole = {at: _with_centred_cells(waiting, at) for at in near}
    named = [at for at in near if _names(whole[at], record) and _is_no_record_of(last, waiting[at])]
    if not named:
        return 0, 0
    start = max(named, key=lambda at: (len(whole[at].pieces), waiting[at].is_bold, at))
    lines = [*waiting, record]
    main, end = whole[start], start + 1
    while start and _adds_to(main, lines[start - 1], record, *_gaps(lines, start - 1)[::-1]):
        start -= 1
    while end < len(waiting) and _adds_to(main, lines[end], record, *_gaps(lines, end)):
        end += 1
    return start, end


def _with_centred_cells(lines: list[Line], at: int) -> Line:
    """Return a line with the pieces that stand half a line above it, as the first line of a centred cell does."""
    line = lines[at]
    if not at or lines[at - 1].gap_to(line) >= 0:
        return line
    pieces = sorted([*line.pieces, *lines[at - 1].pieces], key=lambda piece: piece.left)
    return Line(pieces, line.page, line.leaf)


def _gaps(lines: list[Line], at: int) -> tuple[float, float]:
    """Return the gaps above and below a line. A ruling line counts as a wide one."""
    gaps = []
    for first in (at - 1, at):
        is_open = first < 0 or lines[first].is_ruled_from(lines[first + 1])
        gaps.append(_FAR if is_open else lines[first].gap_to(lines[first + 1]))
    return gaps[0], gaps[1]


def _is_no_record_of(table: Stretch | None, line: Line) -> bool:
    """A record whose date and price are "TBC" has words over figures too, but it looks like the others."""
    if table is None or any(line.text == above.text for above in table.header):
        return True
    is_set_off = table.lines[-1].gap_to(line) > _FAR and len(line.pieces) != len(table.fullest.pieces)
    return is_set_off or not (line.looks_like(table.fullest) and table.takes(line))


def _adds_to(header: Line, line: Line, record: Line, near: float, far: float) -> bool:
    """Return whether a line holds more words of a header, and is no title, heading or start of a record.

    `near` is its gap towards the header, and `far` the gap on its other side.
    """
    if is_labelled(line) or line.is_bold > header.is_bold or line.size > 1.1 * header.size:
        return False
    is_at_the_left = line.left < header.pieces[0].right
    is_upper_tier = line.baseline < header.baseline and line.looks_like(header) and not _figures(line)
    if is_upper_tier and near > 0 and not is_at_the_left:
        return line.gap_to(header) < _FAR / 2 or near < _TIGHT  # an upper tier may have a ruling line below it
    if near > _TIGHT or near > far + _SAME_GAP or (is_at_the_left and near > 0 and not _hangs_on(header, line)):
        return False
    if near < 0 or near < far - _SAME_GAP:
        return not is_at_the_left or line.looks_like(header)
    amounts = [piece for piece in record.pieces if AMOUNT.fullmatch(piece.text)]
    is_over_amounts = line.looks_like(header) and all(_is_flush_with(piece, amounts) for piece in line.pieces)
    is_styled = line.looks_like(header) and not line.looks_like(record)
    return is_over_amounts or (is_styled and (len(line.pieces) > 1 or not is_at_the_left))


def _hangs_on(header: Line, line: Line) -> bool:
    """Return whether a line starts with more of the header's first cell, or of one that is left of that."""
    first, own = header.pieces[0], line.pieces[0]
    is_flush = abs(own.left - first.left) < 2 or _is_flush_with(own, [first])
    return (is_flush or own.right < first.left) and not _is_across(header, line)


def _is_flush_with(piece: Piece, others: list[Piece]) -> bool:
    """Return whether it is set flush right, or centred, with one of the others."""
    return any(abs(piece.right - other.right) < 2 or abs(piece.middle - other.middle) < 2 for other in others)


def _goes_on(table: Stretch, between: list[Line], record: Line, following: Line | None) -> bool:
    """One line that fits no column, such as a total with a long name, does not end a table."""
    is_set_off = (between or table.lines)[-1].gap_to(record) > _FAR or any(
        _is_across(table.fullest, line) for line in between
    )
    if is_set_off and table.lines[-1].is_boxed_with(record):
        return True
    if is_set_off and len(record.pieces) < _COVERED * len(table.fullest.pieces):
        return following is not None and len(following.pieces) > len(record.pieces) and table.takes(following)
    if table.takes(record):
        return True
    return not is_set_off and following is not None and table.takes(following)


def _is_across(row: Line, line: Line) -> bool:
    """Return whether a text of the line runs over several cells of the row."""
    cells = row.pieces
    return any(sum(piece.overlap(cell.left, cell.right) > 0 for cell in cells) > 1 for piece in line.pieces)


def _start_of_record(waiting: list[Line], record: Line) -> int:
    """Return how many of the lines before a table with no header are not a part of it."""
    start, below = len(waiting), record
    while start:
        line = waiting[start - 1]
        is_row = len(line.pieces) > 1 or (line.pieces[0].has_digit and abs(line.left - record.left) < 1)
        is_close = line.gap_to(below) < (_FAR if is_row else 0)
        if not (is_close and line.looks_like(record) and _are_aligned(line, record)) or is_labelled(line):
            break
        start, below = start - 1, line
    return start


def _after(table: Stretch | None, lines: list[Line]) -> list[Stretch | Line]:
    """Give a table those of the lines after its last record that may be its own, and return the rest."""
    rest: list[Stretch | Line] = []
    for line in lines:
        if table and not rest and _may_end(table, line):
            table.lines.append(line)
        else:
            rest.append(line)
    return rest


def _may_end(table: Stretch, line: Line) -> bool:
    is_near = table.lines[-1].gap_to(line) < _FAR
    return is_near and line.looks_like(table.fullest) and not (is_labelled(line) or _is_across(table.fullest, line))
