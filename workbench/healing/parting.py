"""Two places that agreed when they were taught, and now part. Their labels settle it, or a person does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from workbench.healing.columns import label_of
from workbench.healing.drift import RECOGNISED
from workbench.healing.labels import Naming, words_in
from workbench.healing.page_values import mentions, naming_of, settle
from workbench.learning.examples import Example, Study
from workbench.runtime.checks.problems import Kind
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import Traced, scopes_of, trace
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field

_FIRST_ROWS = 4  # enough to get past a header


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


def clicked_fields(examples: Iterable[Example]) -> set[str]:
    """The names of those whose place a person has chosen."""
    return {name for example in examples for _, name in example.anchors}


def page_wide_fields(rules: Ruleset, variant: int) -> list[Field]:
    """A listing's typed fields that are read once for the whole page."""
    found = []
    for field in rules.schema.read_fields:
        places = [read.place for read in rules.variant(variant).rule(field.id).reads[:1]]
        if (
            field.is_typed
            and not field.many
            and any(isinstance(at, Elements) and at.outside == "page" for at in places)
        ):
            found.append(field)
    return found


def parted_unnoticed(rules: Ruleset, old: Study, new: Study, clicked: Callable[[], Collection[str]]) -> str | None:
    """A page's date may have had a twin that no witness watches, and the rule may be reading that one.

    `clicked` gives the names of the fields whose place a person has chosen. It is seldom needed, and reads all answers.
    """
    before = _first_cells(rules, old)
    for field in page_wide_fields(rules, rules.variant_for(new.document)):
        then = before.get(field.id)
        if not (then and then.values):
            continue
        twins = [found for found in mentions(field, then.document, then.setting) if found.value in then.values]
        labels = {words_in(twin.label) for twin in twins}
        cell = _first_cells(rules, new).get(field.id) if len(labels) > 1 else None
        if not (cell and cell.values):
            continue
        now = [found for found in mentions(field, cell.document, cell.setting) if words_in(found.label) in labels]
        others = [found for found in now if found.value not in cell.values]
        if not others:
            continue
        settled = settle(naming_of(then, field.name in clicked()), now)
        if settled.doubt or settled.mention in others:
            return f"{field.name} reads “{cell.text}”, but “{others[0].label}” is now “{others[0].piece.text}”"
    return None


def _first_cells(rules: Ruleset, study: Study) -> dict[str, Cell]:
    scopes = scopes_of(rules.schema, rules.variant(rules.variant_for(study.document)), study.document)
    entries = trace(rules, study.page, study.document, scopes[:_FIRST_ROWS]).entries
    return entries[0].cells if entries else {}
