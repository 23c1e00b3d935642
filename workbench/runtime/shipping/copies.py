"""A row that stands on several pages of one list, as an exhibition does in each of its months, is one record."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..checks.problems import Problem
from ..checks.rows import LeftOut
from ..documents.text import shortened
from ..rules.rows import NoRecord
from ..rules.texts import as_list
from .readings import Reading, ReadPage

FEW_ROWS = 3  # a quiet month may have nothing else. More, and most of a page, is a pager that has failed.


def copies_among(pages: Sequence[ReadPage]) -> dict[int, set[int]]:
    """By page, the rows that an earlier page has with the same values."""
    earlier: set[str] = set()
    copies = {}
    for page in pages:
        records = list(map(str, page.reading.records))
        rows = {row for row, record in enumerate(records) if record in earlier}
        if rows and len(rows) <= max(FEW_ROWS, len(records) / 2):
            copies[page.page] = rows
        earlier.update(records)
    return copies


def without_copies(reading: Reading, rows: Collection[int]) -> Reading:
    """The copies are listed as left out."""
    kept = [row for row in range(len(reading.texts)) if row not in rows]
    left_out = list(reading.left_out)
    for row in sorted(rows):
        text = " ".join(item for cell in reading.texts[row].values() for item in as_list(cell))
        left_out.append(LeftOut(shortened(text), NoRecord.COPY))
    fewer = {"texts": [reading.texts[row] for row in kept], "records": [reading.records[row] for row in kept]}
    return reading.model_copy(update=fewer | {"problems": renumbered(reading.problems, rows), "left_out": left_out})


def renumbered(problems: Sequence[Problem], gone: Collection[int]) -> list[Problem]:
    """The problems of the rows that stay."""
    kept = []
    for found in problems:
        if found.row is None:
            kept.append(found)
        elif found.row not in gone:
            kept.append(found.at(found.field, found.row - sum(row < found.row for row in gone)))
    return kept
