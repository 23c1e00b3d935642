"""A check of a value: a small object that learns what is usual, and then returns problems."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from ..rules.cells import Cell
from ..rules.parts import Part
from ..rules.schema import Field
from ..rules.scopes import Scope
from .problems import Problem

ENOUGH = 4  # fewer values have something in common by chance


@dataclass(frozen=True)
class Samples:
    """What a field's reads find on the saved pages."""

    field: Field
    confirmed: Sequence[Cell]
    seen: Sequence[Cell]  # where nobody has confirmed it
    filled: bool = True  # no confirmed record lacks the field
    typed_out: Sequence[Cell] = ()  # confirmed by typing the value itself, and not the page's text
    lacking: Sequence[Scope] = ()  # the confirmed records that have no value

    @property
    def in_rows(self) -> bool:
        """The analyst has all of a listing's rows in sight, so the unconfirmed ones count for more than other pages."""
        return not all(cell.scope.is_page for cell in self.confirmed)


class Check(Part, ABC):
    @classmethod
    @abstractmethod
    def learn(cls, samples: Samples) -> Self | None:
        """None where the samples show nothing to go by."""

    @abstractmethod
    def problems(self, cell: Cell) -> Iterator[Problem]:
        """Of a cell that has a value."""

    def suspects(self, cells: Sequence[Cell]) -> Sequence[Cell]:
        """Those of a column's cells that may have a problem, where that is quicker to tell for all at once."""
        return cells


class TextCheck(Check):
    """It goes by the text alone, so it also says which of several texts is plausible. A witness outweighs it."""

    @classmethod
    @abstractmethod
    def of(cls, field: Field, texts: Sequence[str]) -> Self | None: ...

    @abstractmethod
    def oddity(self, text: str) -> Problem | None: ...

    def maybe_odd(self, texts: Sequence[str]) -> bool:
        """Whether any of a column's texts may be odd, where that is quicker to deny for all at once."""
        return True

    def odd_texts(self, texts: Sequence[str]) -> set[str]:
        return set(filter(self.oddity, set(texts))) if texts and self.maybe_odd(texts) else set()

    def problems(self, cell: Cell) -> Iterator[Problem]:
        for hit in cell.hits:
            if oddity := self.oddity(hit.text):
                yield oddity


class PlaceCheck(Check):
    """It goes by where the value stands. A witness from another element outweighs it."""


def texts_of(cells: Sequence[Cell]) -> list[str]:
    return [text for cell in cells for text in cell.texts]
