"""Cells of a workbook whose formulas have no saved result. They are no blanks: Excel would show a value."""

from __future__ import annotations

from collections.abc import Sequence

from ...documents.data_files import is_data_file
from ...documents.page import Page
from ...documents.sheets import NO_RESULT
from ...rules.cells import Entry
from ..problems import Kind, Problem, problem


def doubt_formulas(page: Page, entries: Sequence[Entry]) -> list[Problem]:
    """Give each such cell that was read this one problem. Returns the page's, if an empty field may be in another."""
    if not entries or not is_data_file(page) or NO_RESULT.encode() not in page.content:
        return []
    unsaved = problem(Kind.NO_RESULT)
    is_any_unread = False
    for entry in entries:
        cells = [cell for cell in entry.cells.values() if NO_RESULT in cell.text]
        for cell in cells:
            cell.problems = [unsaved]
        is_any_unread = is_any_unread or entry.text.count(NO_RESULT) > len(cells)
    ids = [id for id, cell in entries[0].cells.items() if cell.field.fixed is None]
    is_any_empty = any(not any(entry.cells[id].hits for entry in entries) for id in ids)
    return [unsaved] if is_any_unread and is_any_empty else []
