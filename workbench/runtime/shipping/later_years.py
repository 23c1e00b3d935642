"""A page is read alone, so one far down a list of dates with no year may be put a year too early."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date

from ..checks.problems import Evidence, Kind, Problem
from ..rules.schema import Schema
from ..values.formats import Question
from .readings import ReadPage

_YEAR = 365
_STEP = range(-7, 120)  # days from one page's last date to the next one's first
_REASON = "it has no year, and the pages before it make it a year later than this page does"


def years_too_early(schema: Schema, pages: Sequence[ReadPage]) -> Iterator[tuple[int, Problem]]:
    """By page. `pages` are those of one list, in its order."""
    field = next((field for field in schema.read_fields if field.type == "date" and not field.many), None)
    if field is None or len(pages) < 2:
        return
    reached: int | None = None
    for page in pages:
        texts, records = page.reading.texts, page.reading.records
        days = {row: date.fromisoformat(record[field.name]) for row, record in enumerate(records) if record[field.name]}
        order = [day.toordinal() for day in days.values()]
        if not order or order != sorted(order):
            reached = None
            continue
        is_early = reached is not None and order[0] + _YEAR - reached in _STEP
        reached = order[-1] + _YEAR * is_early
        for row, day in days.items() if is_early else ():
            text = str(texts[row][field.name])
            if not _says_the_year(text, day):
                evidence = Evidence(text, found=_REASON, question=Question.MISSING_YEAR)
                yield page.page, Problem(Kind.AMBIGUOUS, evidence).at(field.name, row)


def _says_the_year(text: str, day: date) -> bool:
    return str(day.year) in text or bool(re.search(rf"\d\D+\w+\W+{day:%y}\b", text))
