"""How promising a group of elements is as a list of records, from its looks alone."""

from __future__ import annotations

import math
from collections.abc import Collection
from itertools import islice
from statistics import fmean, median

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Box, Boxes
from workbench.learning.guesses.words import listed
from workbench.learning.sampling import evenly
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.steps import values_in

ROWS_LOOKED_AT = 4
_MOST_PIECES = 60  # of text; a larger row is less likely a record
_TEXT = 200  # characters of a row that are searched for values


def texts_of(page: Boxes, group: list[Box]) -> list[str]:
    found = []
    for box in evenly(group, ROWS_LOOKED_AT):
        found.append(" ".join(piece.text for piece in page.pieces[box.start : min(box.end, box.start + 20)]))
    return found


def structure_of(page: Boxes, group: list[Box]) -> float:
    """Records are many, have several parts each, are alike in that, and differ in their texts."""
    looked_at = evenly(group, 3 * ROWS_LOOKED_AT)
    sizes = [box.end - box.start for box in looked_at]
    usual = median(sizes)
    parts = min(1.0, (usual + 0.5) / 3.5) if usual <= _MOST_PIECES else _MOST_PIECES / usual
    alike = fmean(usual / 3 <= size <= usual * 3 for size in sizes)
    distinct = len({(box.length, page.pieces[box.start].text, page.pieces[box.end - 1].text) for box in looked_at})
    return math.log2(1 + len(group)) * parts * alike * math.sqrt(distinct / len(looked_at)) * standing_of(looked_at)


def standing_of(heads: list[Box]) -> float:
    heads = evenly(heads, ROWS_LOOKED_AT)
    factors = []
    for head in heads:
        factor = weights.IN_MARGIN if head.in_margin else 1.0
        around = list(islice(head.lineage(), 1, 7))
        if any(outer.tag == "aside" or listed("extracts").within(outer.marks) for outer in around):
            factor *= weights.EXTRACT
        if head.hider or head.tag == "json-row":
            factor *= weights.UNSEEN
        factors.append(factor)
    return fmean(factors)


def typed_share(page: Boxes, texts: list[str], kinds: Collection[str]) -> float:
    """A factor for how many of the wanted types some rows hold."""
    if not kinds:
        return 1.0
    shares = []
    for whole in texts:
        text = whole[:_TEXT]
        if has_digits(text):
            held = fmean(bool(values_in(kind, text, page.document.language)) for kind in kinds)
            shares.append(weights.OTHER_DIGITS + (1 - weights.OTHER_DIGITS) * held)
        else:
            shares.append(weights.NO_DIGITS)
    return fmean(shares)
