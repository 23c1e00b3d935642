"""Offers for a description: the element that holds a record's running text, and little else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Box, Piece
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.offer import Offer, named
from workbench.learning.guesses.records import Record, Spot
from workbench.runtime.documents.outline import HEADING_TAGS

_SENTENCE = 70  # characters in a line
_STRAY = 25  # characters of running text that it takes to make up for a stray piece
_LEAST_SHARE = 0.3


def prose_offers(concept: Concept, record: Record) -> Iterator[Offer]:
    pieces = record.page.pieces[record.members[0].start : record.members[-1].end] if record.members else []
    line_lengths: Counter[int] = Counter()
    for piece in pieces:
        line_lengths[piece.line] += len(piece.text)
    lengths = [len(piece.text) * _is_prose(record, piece, line_lengths[piece.line]) for piece in pieces]
    prose = [0, *accumulate(lengths)]
    strays = [0, *accumulate(_is_stray(record, piece) for piece in pieces)]
    for box in record.boxes:
        start, end = box.start - record.members[0].start, box.end - record.members[0].start
        held = prose[end] - prose[start]
        if not held or held < _LEAST_SHARE * prose[-1] or box.is_wrapper:
            continue
        if not record.scope.is_page and _is_more_than_a_description(record, box):
            continue
        purity = held / (held + _STRAY * (strays[end] - strays[start]) + (box.length - held) / 2)
        spot = Spot(box, record.page.text(box), *record.label_of(box))
        score = weights.PROSE * purity * (1 + held / prose[-1]) / 2
        score += weights.PART_OF_NAME * min(named(concept, record, spot), weights.MARK)
        if record.title is not None and box.holds(record.title):
            score -= weights.AGAINST
        yield Offer(score, spot.text, spot)


def _is_more_than_a_description(row: Record, box: Box) -> bool:
    """It would take the place of the row's title."""
    is_whole_row = box.length == sum(member.length for member in row.members)
    return is_whole_row or (row.title is not None and box.holds(row.title))


def _is_prose(record: Record, piece: Piece, line_length: int) -> bool:
    box = piece.box
    if line_length < _SENTENCE or box.in_margin or box.hider is not record.head.hider or box.tag in HEADING_TAGS:
        return False
    return not record.is_constant(box, piece.text) and not (box.link and record.scope.is_page)


def _is_stray(record: Record, piece: Piece) -> bool:
    """A label or a button, which every page of the site has."""
    return len(piece.text) > 2 and record.is_constant(piece.box, piece.text) and piece.box.hider is record.head.hider
