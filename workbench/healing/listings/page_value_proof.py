"""Prove a value that all of a page's rows share, such as its date."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

from workbench.healing.following import Move
from workbench.healing.listings.past import amount_of
from workbench.healing.listings.today import Today
from workbench.healing.page_values import mentions, settle
from workbench.runtime.documents.text import quoted
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.dates import DateType


@dataclass
class PageValueProof:
    today: Today
    field: Field

    def doubt(self) -> str | None:
        today, field = self.today, self.field
        old = today.past.values(field)[0]
        for traced in today.traces:
            cells = [entry.cells[field.id] for entry in traced.entries]
            if not all(cell.values and cell.values == cells[0].values for cell in cells):
                return "it was the same in every row, and is no longer"
            if cells and (doubt := self._shared_value(cells[0], old)):
                return doubt
        return None

    def _shared_value(self, cell: Cell, old: object) -> str | None:
        field, [new] = self.field, cell.values
        if type(new) is date and isinstance(old, date) and new < old:
            return f"it goes back from {old} to {new}"
        last, amount = (amount_of(field, value) if field.value_type.is_numeric else None for value in (old, new))
        if last is not None and amount is not None and not Move(last, amount).is_near(1):
            return f"it jumps from {last} to {amount}"
        found = mentions(field, cell.document, cell.setting)
        is_own = cell.read is not None and cell.read.place.is_own
        if new == old and (not found or (is_own and not isinstance(field.value_type, DateType))):
            return None
        settled = settle(self.today.past.naming(field), found)
        if settled.doubt or settled.mention is None or settled.mention.value == new:
            return settled.doubt
        return f"it reads {quoted(cell.texts)}, but “{settled.mention.label}” is “{settled.mention.piece.text}”"
