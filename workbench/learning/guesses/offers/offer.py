"""An offer, and the evidence that every kind of offer shares: what its place is called, and where that stands."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Box
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.records import Record, Spot
from workbench.runtime.documents.text import has_digits
from workbench.runtime.routes.controls import current_mark
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.steps import AnyStep

_OUTER_LEVELS = 3
_FEW = 3  # pieces of text
_NEAR = 25  # pieces of text from the title, at which being near is worth half


@dataclass(slots=True, eq=False)
class Offer:
    score: float
    text: str  # the first, of a field that takes many
    spot: Spot | None = None
    steps: tuple[AnyStep, ...] = ()  # after those of the spot
    each: str | None = None  # the items of a list within the spot
    read: Read | None = None  # for structured data, which has no spot


def marked(concept: Concept, record: Record, box: Box) -> float:
    """What the class names of an element say, or failing that those of the elements around it."""
    share, level = 1.0, 0
    best = worst = 0.0
    length = box.length
    for outer in box.lineage():
        if outer.length != length:
            length = outer.length
            level += 1
            share *= weights.FIRST_INSIDE if level == 1 and _starts(record, outer, box) else weights.OUTER_MARK
        if level == _OUTER_LEVELS or (level and not record.scope.is_page and outer in record.members):
            break
        if outer.marks:
            score = share * concept.mark_score(outer.marks)
            if outer.attributes.get("itemprop") in concept.properties:
                score = share * weights.MICRODATA
            best = max(best, score)
            worst = min(worst, score)
        if outer is record.head:
            break
    return best + worst


def _starts(record: Record, outer: Box, box: Box) -> bool:
    """Whether an element is the first of a few lines."""
    pieces = record.page.pieces
    if outer.start != box.start or not box.start < box.end < outer.end or outer.end - box.end > _FEW:
        return False
    return pieces[box.end].line != pieces[box.end - 1].line


def named(concept: Concept, record: Record, spot: Spot) -> float:
    """A label and a class name that say the same are little more than either."""
    label = spot.trust * concept.label_score(spot.label) if spot.label else 0.0
    return together(label, marked(concept, record, spot.box))


def together(label: float, marks: float) -> float:
    if label > 0 and marks > 0:
        return max(label, marks) + weights.OUTER_MARK * min(label, marks)
    if label >= weights.LABEL:
        return label + weights.OUTER_MARK * marks
    return label + marks


def placed(record: Record, spot: Spot) -> float:
    if spot.is_above and has_digits(spot.text) and _is_in_the_open_tab(record, spot):
        return 0.0  # the open tab is there to say which day's rows these are
    if spot.is_above:
        return -weights.ABOVE - weights.LATER * _levels_apart(record.head, spot.box)
    if not record.scope.is_page:
        return -weights.LATER * (spot.box.start - record.head.start) / (len(record.pieces) + 1)
    score = -weights.MARGIN if spot.box.in_margin else 0.0
    if record.title is not None:
        distance = spot.box.start - record.title.start
        distance = max(distance, -2 * distance)  # what stands before the title is further off
        score += weights.NEAR_TITLE * (2 * _NEAR / (_NEAR + distance) - 1)
    return score


def _is_in_the_open_tab(record: Record, spot: Spot) -> bool:
    return any(current_mark(record.document, box.node) for box in record.wrappers(spot.box))


def _levels_apart(row: Box, heading: Box) -> int:
    return next(level for level, outer in enumerate(row.lineage()) if outer.holds(heading)) - 1
