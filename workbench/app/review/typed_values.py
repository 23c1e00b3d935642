"""Typed values as a person reads them, to stand beside the page's texts."""

from __future__ import annotations

from workbench.runtime.documents.page import Page
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Ruleset


def typed_text(cell: Cell) -> str:
    """Empty where it would only repeat the text."""
    if not cell.field.is_typed:
        return ""
    shown = [cell.field.value_type.show(value) for value in cell.values]
    if shown in (cell.texts, [cell.field.fixed]):
        return ""
    return ", ".join(shown)


def typed_texts(rules: Ruleset, page: Page) -> list[dict[str, str]]:
    """For each row, by field name."""
    rows = []
    for entry in trace(rules, page, page.parse()).entries:
        rows.append({cell.field.name: typed_text(cell) for cell in entry.cells.values()})
    return rows
