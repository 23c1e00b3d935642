"""A row that stands on several pages of one list, as an exhibition does in each of its months, is one record."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from ..checks.problems import Kind, Problem, problem
from ..checks.rows import LeftOut
from ..documents.text import shortened
from ..routes.periods import names_a_day
from ..rules.rows import NoRecord
from ..rules.texts import as_list
from .readings import Reading, ReadPage

_DATE = re.compile(r"'\d{4}-\d\d-\d\d")
FEW_ROWS = 3  # a quiet month may have nothing else. More, and most of a page, is a pager that has failed.


def copies_among(pages: Sequence[ReadPage]) -> dict[int, set[int]]:
    """By page, the rows that an earlier page has with the same values. Featured ones, on every page, may be many."""
    listed = [list(map(str, page.reading.records)) for page in pages]
    featured = _on_every_page(listed)
    earlier: set[str] = set()
    copies = {}
    for page, records in zip(pages, listed, strict=True):
        rows = set()
        for row, record in enumerate(records):
            if names_a_day(page.name) and not _DATE.search(record):
                continue  # it is another day's showing, and lacks only its date
            if record in earlier or (record in featured and record in records[:row]):
                rows.add(row)
        others = [row for row in rows if records[row] not in featured]
        if rows and len(others) <= max(FEW_ROWS, len(records) / 2):
            copies[page.page] = rows
        earlier.update(records)
    return copies


def _on_every_page(listed: list[list[str]]) -> set[str]:
    """Not if a page before the last has nothing else. Two pages that share many rows prove nothing either."""
    if len(listed) < 2:
        return set()
    shared = set(listed[0]).intersection(*listed[1:])
    if (len(listed) == 2 and len(shared) > FEW_ROWS) or any(map(shared.issuperset, listed[:-1])):
        return set()
    return shared


def repeats_among(pages: Sequence[ReadPage]) -> Iterator[tuple[int, Problem]]:
    """By page, a problem for each row that an earlier page has too."""
    earlier: dict[str, str] = {}
    for page in pages:
        records = list(map(str, page.reading.records))
        for row, record in enumerate(records):
            if record in earlier:
                text = _shown(page.reading, row)
                yield page.page, problem(Kind.REPEATED, text, f"a row of {earlier[record]}").at(None, row)
        earlier = dict.fromkeys(records, page.name) | earlier


def _shown(reading: Reading, row: int) -> str:
    return shortened(" ".join(item for cell in reading.texts[row].values() for item in as_list(cell)))


def without_copies(reading: Reading, rows: Collection[int]) -> Reading:
    """The copies are listed as left out."""
    kept = [row for row in range(len(reading.texts)) if row not in rows]
    left_out = list(reading.left_out)
    for row in sorted(rows):
        left_out.append(LeftOut(_shown(reading, row), NoRecord.COPY))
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
