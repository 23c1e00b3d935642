"""A reason to doubt a value, a row or a page."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    field: str | None  # None for the whole page
    row: int | None  # from 0; None for every row
    kind: str
    reason: str

    @property
    def sentence(self) -> str:
        row = f", row {self.row + 1}" if self.row else ""
        return f"{self.field}{row}: {self.reason}." if self.field else f"{self.reason}."

    def __str__(self) -> str:
        return self.sentence
