"""Whether the text that a value comes from is made of as many pieces as usual."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from ..documents.text import counted
from ..rules.cells import Cell
from ..rules.steps import Between, Find, Like, values_in
from ..rules.takes import TEXT
from .check import PlaceCheck, Samples
from .places import common_count
from .problems import Kind, Problem, problem

_LONGEST = 150  # characters; running text has links and stresses anywhere
_SET_APART = ("small", "sup", "mark")


@dataclass(frozen=True)
class Pieces(PlaceCheck):
    """For a read that takes the first time of a text, or a part between its commas: how many there are."""

    count: int
    kind: Literal["pieces"] = "pieces"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        count = common_count(pieces_of, samples)
        if not count or (count < 3 and not samples.field.value_type.is_temporal):
            return None  # a title that is cut from the site's name may have dashes of its own
        return cls(count)

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if (count := pieces_of(cell)) > self.count and not _goes_by_words(cell):
            noun = cell.field.type if cell.field.value_type.is_temporal else "part"
            yield problem(Kind.MISCOUNTED, cell.text, counted(count, noun), self.count)


def pieces_of(cell: Cell) -> int:
    """0 where the read does not count them."""
    if cell.read is None or len(cell.read.steps) != 1 or cell.field.many:
        return 0
    hit, [step] = cell.hits[0], cell.read.steps
    whole = hit.before + hit.text + hit.after
    if cell.field.value_type.is_temporal:
        if not isinstance(step, Find | Like):
            return 0
        return 1 if whole == hit.text else len(values_in(cell.field.type, whole, cell.setting.language))
    if isinstance(step, Between) and not step.last:
        signs = {marker.strip() for marker in (step.after, step.before) if marker and not _has_words(marker)}
        if len(signs) == 1 and (sign := signs.pop()):
            return 1 + whole.count(sign)
    return 0


def _has_words(marker: str) -> bool:
    return any(map(str.isalnum, marker))


def _goes_by_words(cell: Cell) -> bool:
    """Such a read does not count, though a witness that stands in for it may."""
    steps = cell.read.steps if cell.read else ()
    return any(isinstance(step, Between) and _has_words(step.after or "") for step in steps)


@dataclass(frozen=True)
class NoBadge(PlaceCheck):
    """A short text has no element set apart at either end, as "Sold out" is in a heading."""

    kind: Literal["no_badge"] = "no_badge"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        if samples.in_rows or not samples.field.value_type.is_text or samples.field.many:
            return None
        if not all(map(_is_short_and_whole, samples.confirmed)) or any(map(_badge, samples.confirmed)):
            return None
        return cls()

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if _is_short_and_whole(cell) and (badge := _badge(cell)):
            yield problem(Kind.WORDS, cell.text, badge)


def _is_short_and_whole(cell: Cell) -> bool:
    read = cell.read
    return read is not None and read.take == TEXT and not read.steps and len(cell.text) <= _LONGEST


def _badge(cell: Cell) -> str:
    document = cell.document
    children = document.children(cell.node)
    for child in children[:1] + children[-1:]:
        is_set_apart = document.tag(child) in _SET_APART or "class" in document.attributes(child)
        text = document.text(child) if is_set_apart and not document.unshown(child) else ""
        if text and text != cell.text and (cell.text.startswith(text) or cell.text.endswith(text)):
            return text
    return ""
