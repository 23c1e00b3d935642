"""Choose the one place where a field's amounts stand today, among those that follow its last ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from workbench.healing.columns import Column
from workbench.healing.following import Move, follows, stands_still
from workbench.healing.labels import Naming
from workbench.runtime.documents.text import squeezed

_ALL_BUT_A_FEW = 0.9


@dataclass(frozen=True)
class Choice:
    column: Column | None
    doubt: str | None = None  # why it is no more than the likeliest


@dataclass(frozen=True)
class Trail:
    """What is known of one field's amounts before today."""

    last: Mapping[int, Decimal]  # by record, in their old order
    naming: Naming
    old_text: str  # of the confirmed pages, squeezed
    is_later: bool = False  # the page says that it is of a later day

    def moves(self, column: Column, power: int = 0) -> list[Move]:
        amounts = column.amounts
        return [Move(old, amounts[record].scaleb(power)) for record, old in self.last.items() if record in amounts]

    def choose(self, columns: Sequence[Column], power: int = 0) -> Choice:
        """`power` is that of the ten by which the page's figures are to be multiplied."""
        fullest = sorted(columns, key=lambda column: len(self.moves(column)), reverse=True)
        enough = [column for column in fullest if 2 * len(self.moves(column)) >= len(self.last)]
        following = [column for column in enough if follows(self.moves(column, power))]
        allowed = [column for column in following if not self._is_ruled_out(column)]
        if not allowed:
            return Choice(
                None,
                f"only “{following[0].label or following[0].marks}” follows its last values" if following else None,
            )
        places = _distinct(sorted(allowed, key=lambda column: self.naming.fit(column.label), reverse=True))
        still = [column for column in places if stands_still(self.moves(column, power))]
        if still:
            places = [column for column in places if column in still or not self._was_there(column)]
        return self._among(places, still)

    def _among(self, places: list[Column], still: list[Column]) -> Choice:
        best, *rivals = places
        if not rivals:
            return Choice(best)
        if self.naming.names(best.label) and self.naming.fit(best.label) > self.naming.fit(rivals[0].label):
            return Choice(best)
        moved = [column for column in places if column not in still]
        if len(moved) == 1 and self.is_later and not self.naming.strange_words(moved[0].label):
            return Choice(moved[0])
        first, second = (column.label or next(iter(column.pieces.values())).text for column in places[:2])
        return Choice((moved or places)[0], f"“{first}” and “{second}” both follow its last values")

    def _is_ruled_out(self, column: Column) -> bool:
        return self.naming.rules_out(column.label) or self.naming.is_earlier(column.marks)

    def _was_there(self, column: Column) -> bool:
        """Another column of the old page, which has not moved either."""
        found = sum(squeezed(piece.text) in self.old_text for piece in column.pieces.values())
        return found >= _ALL_BUT_A_FEW * len(column.pieces)


def agree(ours: Mapping[int, Decimal], theirs: Mapping[int, Decimal]) -> bool:
    """Whether two places show the same amounts, but for a few rows in which one of them has slipped."""
    shared = ours.keys() & theirs.keys()
    return sum(ours[record] == theirs[record] for record in shared) >= _ALL_BUT_A_FEW * len(shared)


def _distinct(columns: list[Column]) -> list[Column]:
    """The first of those that show the same amounts, or that are mostly the same elements."""
    kept: list[Column] = []
    for column in columns:
        if not any(agree(column.amounts, other.amounts) or _overlap(column, other) for other in kept):
            kept.append(column)
    return kept


def _overlap(ours: Column, theirs: Column) -> bool:
    same = 0
    for record in ours.pieces.keys() & theirs.pieces.keys():
        one, other = ours.pieces[record], theirs.pieces[record]
        same += one.document.key(one.node) == other.document.key(other.node) and one.text == other.text
    return 2 * same > len(ours.pieces)
