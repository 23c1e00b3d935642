"""Two places that agreed when they were taught, and now part. Their labels settle it, or a person does."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.healing.columns import label_of
from workbench.healing.drift import RECOGNISED
from workbench.healing.labels import Naming
from workbench.runtime.checks.problems import Kind
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import Traced
from workbench.runtime.rules.ruleset import Ruleset


def parted_fields(rules: Ruleset, traces: Sequence[Traced]) -> dict[str, str]:
    """By name, the typed fields whose reads disagree in a layout that is still the same, and what they read."""
    parted: dict[str, str] = {}
    for traced in traces:
        doubts = [found for found in traced.result.problems if found.kind is Kind.WITNESS]
        if not doubts or rules.variant(traced.result.variant).familiarity(traced.entries[0].document) < RECOGNISED:
            continue
        for found in doubts:
            if found.field and rules.schema.field(found.field).is_typed:
                parted.setdefault(found.field, f"“{found.evidence.text}” or “{found.evidence.rivals[0]}”")
    return parted


def unsettled(naming: Naming, cell: Cell, either: str) -> str | None:
    """Why a repair may not simply take this cell's place."""
    if cell.hits and naming.names(label_of(cell)):
        return None
    return f"it may be {either}, which used to agree, and no label says which"
