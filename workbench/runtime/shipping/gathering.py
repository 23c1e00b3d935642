"""Problems as a person is told them: what is said of many rows is said once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..checks.problems import Problem

_SPANS = 6  # are named; the rows of any more are counted


@dataclass(frozen=True)
class Gathered:
    origin: str
    problem: Problem  # the first
    rows: list[int] = field(default_factory=list)  # from 0; none on a page that is one record

    @property
    def sentence(self) -> str:
        if not self.rows:
            return self.problem.sentence
        place = ", ".join(filter(None, [self.problem.field, _named_rows(self.rows)]))
        return f"{place}: {self.problem.reason}."


def gathered(problems: Iterable[tuple[str, Problem]], is_listing: bool, most: int | None = None) -> list[Gathered]:
    """Each problem comes with its page's name. Reading stops at the first sentence past `most`."""
    found: dict[tuple[str, str | None, str], Gathered] = {}
    for origin, problem in problems:
        key = (origin, problem.field, problem.reason)
        if key not in found and len(found) == most:
            break
        same = found.setdefault(key, Gathered(origin, problem))
        if is_listing and problem.row is not None:
            same.rows.append(problem.row)
    return list(found.values())


def sentences(problems: Iterable[Problem], is_listing: bool) -> list[str]:
    """For the problems of one page."""
    return [same.sentence for same in gathered((("", problem) for problem in problems), is_listing)]


def _named_rows(rows: Sequence[int]) -> str:
    spans: list[list[int]] = []
    for number in sorted({row + 1 for row in rows}):
        if spans and spans[-1][-1] == number - 1:
            spans[-1].append(number)
        else:
            spans.append([number])
    text = ", ".join(map(_named_span, spans[:_SPANS]))
    if rest := sum(map(len, spans[_SPANS:])):
        text += f" and {rest:,} more"
    if len(spans) == len(spans[0]) == 1:
        return f"row {text}"
    return f"rows {text}"


def _named_span(span: list[int]) -> str:
    if len(span) == 1:
        return str(span[0])
    return f"{span[0]}-{span[-1]}"
