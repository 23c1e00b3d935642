"""Drop the checks that were learned from a few rows, and that the other survivors show to be no rule."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from workbench.healing.listings.today import Today
from workbench.runtime.checks.check import Check
from workbench.runtime.checks.places import Label, Lines, Neighbours, Surroundings
from workbench.runtime.checks.problems import Problem
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.ruleset import Variant

_OF_PLACE = (Label, Lines, Neighbours, Surroundings)


def without_false_doubts(variant: Variant, today: Today) -> Variant:
    """A survivor's value is proved by its last one, wherever in the row it stands."""
    mended = {}
    for id, rule in variant.fields.items():
        cells = [today.entries[row].cells[id] for row in today.rows.values()]
        doubted = [cell for cell in cells if cell.problems and cell.hits]
        wrong = [check for check in rule.usual if isinstance(check, _OF_PLACE) and any(_doubts(check, doubted))]
        if wrong:
            mended[id] = replace(rule, usual=tuple(check for check in rule.usual if check not in wrong))
    return variant.with_rules(mended)


def _doubts(check: Check, cells: list[Cell]) -> Iterator[Problem]:
    for cell in cells:
        yield from check.problems(cell)
