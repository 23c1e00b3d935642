"""Whether the text that a value comes from is made of as many pieces as usual."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from ..documents.document import BLOCK_TAGS
from ..documents.text import counted, has_digits
from ..rules.cells import Cell
from ..rules.steps import Between, Find, Like, Rest, Step, values_in
from ..rules.takes import TEXT
from ..values.outlines import outlines_of
from .check import PlaceCheck, Samples
from .places import common_count, is_struck
from .problems import Kind, Problem, problem

_LONGEST = 150  # characters; running text has links and stresses anywhere
_MUCH_LONGER = 2  # times the longest known value
_SET_APART = ("small", "sup", "mark")


@dataclass(frozen=True)
class Pieces(PlaceCheck):
    """For a read that takes the first time of a text, or a part between its commas: how many there are."""

    count: int
    kind: Literal["pieces"] = "pieces"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        count = common_count(pieces_of, samples)
        is_cut_at_signs = any(isinstance(step, Between) for cell in samples.confirmed for step in _steps(cell))
        if not count or (count < 3 and is_cut_at_signs):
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
    if isinstance(step, Rest):
        return 1 + sum(len(values_in(name, whole, cell.setting.language)) for name in step.types)
    if isinstance(step, Between) and not step.last:
        signs = {marker.strip() for marker in (step.after, step.before) if marker and not _has_words(marker)}
        if len(signs) == 1 and (sign := signs.pop()):
            return 1 + whole.count(sign)
    return 0


def _has_words(marker: str) -> bool:
    return any(map(str.isalnum, marker))


def _goes_by_words(cell: Cell) -> bool:
    """Such a read does not count, though a witness that stands in for it may."""
    return any(isinstance(step, Between) and _has_words(step.after or "") for step in _steps(cell))


def _steps(cell: Cell) -> tuple[Step, ...]:
    return cell.read.steps if cell.read else ()


@dataclass(frozen=True)
class Closed(PlaceCheck):
    """A sign such as a comma ended every known value. Without it, a much longer text may take in the next value."""

    longest: int
    kind: Literal["closed"] = "closed"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        cells = [*samples.confirmed, *samples.seen]
        if len(cells) < 2 or not samples.field.value_type.is_text or samples.field.many:
            return None
        if not all(_closing_sign(cell) and cell.hits[0].after for cell in cells):
            return None
        return cls(max(len(cell.text) for cell in cells))

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if len(cell.text) > _MUCH_LONGER * self.longest and not cell.hits[0].after and (sign := _closing_sign(cell)):
            yield problem(Kind.RUNS_ON, cell.text, usual=sign)


def _closing_sign(cell: Cell) -> str:
    step = cell.read.steps[-1] if cell.read and cell.read.steps else None
    return (step.before or "").strip() if isinstance(step, Between) else ""


@dataclass(frozen=True)
class OnePrice(PlaceCheck):
    """No known price had another on its line. One that is struck out does not count."""

    kind: Literal["one_price"] = "one_price"

    @classmethod
    def learn(cls, samples: Samples) -> Self | None:
        cells = [*samples.confirmed, *samples.seen]
        if samples.field.type != "money" or samples.field.many or all(map(_is_a_whole_block, cells)):
            return None
        return None if any(map(_prices_beside, cells)) else cls()

    def problems(self, cell: Cell) -> Iterator[Problem]:
        if others := _prices_beside(cell):
            yield problem(Kind.SEVERAL, cell.text, rivals=others)


def _is_a_whole_block(cell: Cell) -> bool:
    return cell.document.tag(cell.node) in BLOCK_TAGS and not (cell.read and cell.read.cuts)


def _prices_beside(cell: Cell) -> tuple[str, ...]:
    if not (cell.read and cell.read.is_shown):
        return ()
    others = []
    language = cell.setting.language
    for text in cell.context().beside():
        has_prices = text and values_in("money", outlines_of([text], language)[0], language)
        for found in values_in("money", text, language) if has_prices else ():
            other = text[found.start : found.end]
            is_another = has_digits(other) and not cell.field.value_type.agree(other, cell.text, cell.setting)
            if is_another and not _is_old_price(cell, other):
                others.append(other)
    return tuple(others)


def _is_old_price(cell: Cell, text: str) -> bool:
    document = cell.document
    line = next(node for node in document.lineage(cell.node) if document.tag(node) in (*BLOCK_TAGS, "body", "html"))
    return any(text in document.text(node) and is_struck(document, node) for node in document.descendants(line))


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
