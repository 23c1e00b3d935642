"""The units of a guessed column. Funds give a weight of 8.4% as 0.084, and their market values in thousands."""

from __future__ import annotations

import re

from workbench.learning.search.concepts import Concept
from workbench.learning.search.sums import snapshot_of
from workbench.runtime.checks.meanings import Scale, noted_scale
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Variant
from workbench.runtime.values.percents import PercentType
from workbench.runtime.values.scales import announced

_FRACTION = re.compile(r"[-(]?0?[.,]\d+\)?|-?[01](?:[.,]\d+)?")
_NOT_ZERO = re.compile("[1-9]")
_SAYS_PERCENT = re.compile(r"%|pct|per ?cent|prozent", re.IGNORECASE)
_MINOR_UNITS = re.compile(r"(?:(?<![A-Za-z])(?:cents|pence)|Cents|Pence)(?![a-z])")
_BASIS_POINTS = re.compile(r"\b(?:bps?|basis points)\b", re.IGNORECASE)
_ONE = (0.95, 1.05)
_PART_OF_ONE = (0.05, 1.05)  # the largest holdings alone
_WITH_BORROWING = (0.05, 2.0)  # more than a whole fund, which only a list too long to be an extract can show
_LONGEST_EXTRACT = 25  # rows; a broad fund's largest holdings add up to a percent or two
_FINE_FRACTION = re.compile(r"[.,]\d{3}")  # with two decimals, each weight would be a whole percent


def scale_of(concept: Concept, rule: Rule, cells: list[Cell], rows: Rows, page: Page) -> int:
    """The power of ten that the page leaves out. `cells` are a sample of the column."""
    cells = [cell for cell in cells if cell.hits]
    if not cells:
        return 0
    if concept.looks == "large" and Scale(noted_scale(cells[0])) in rule.usual:
        return noted_scale(cells[0])
    field = cells[0].field
    if field.value_type.is_numeric and not isinstance(field.value_type, PercentType):
        return _scale_in_header(cells)
    cells = [cell for cell in cells if _NOT_ZERO.search(cell.text)]  # a zero may be written in any way
    if concept.looks != "share" or not isinstance(field.value_type, PercentType) or not cells:
        return 0
    if _BASIS_POINTS.search(rule.reads[0].phrase()):
        return -2
    if not all(map(_is_fraction, cells)):
        return 0
    variant = Variant(rows=rows, fields={field.id: rule})
    snapshot = snapshot_of([field], variant, cells[0].setting.formats, page, positions=True)
    least, most = _WITH_BORROWING if len(snapshot) > _LONGEST_EXTRACT else _PART_OF_ONE
    if _SAYS_PERCENT.search(rule.reads[0].phrase()) or not any(_FINE_FRACTION.search(cell.text) for cell in cells):
        least, most = _ONE  # then only a sum of one proves it
    return 2 if least <= snapshot.total(field) <= most else 0


def _scale_in_header(cells: list[Cell]) -> int:
    """A table's "in thousands" seldom holds for its shares, but the column's own header does."""
    read = cells[0].read
    header = " ".join(read.place.column) if read and isinstance(read.place, Elements) else ""
    if _MINOR_UNITS.search(header) and all(cell.text.isdecimal() for cell in cells):
        return -2
    return announced(header, cells[0].setting.language)


def _is_fraction(cell: Cell) -> bool:
    return bool(_FRACTION.fullmatch(cell.text)) and "%" not in "".join(cell.context().beside())
