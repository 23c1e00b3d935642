"""A list's units and sums. Sums are of the whole page: the thinned one that a guess sees cannot show them."""

from __future__ import annotations

import re
from dataclasses import replace

from workbench.learning.guesses.concepts import concept_of
from workbench.learning.guesses.listings import ListGuess
from workbench.runtime.checks.meanings import Scale, noted_scale
from workbench.runtime.checks.snapshots.relations import AddsUp
from workbench.runtime.checks.snapshots.snapshot import Snapshot
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import extract
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.values.percents import PercentType

_FRACTION = re.compile(r"[-(]?0?[.,]\d+\)?|-?[01](?:[.,]\d+)?|\D*")
_SAYS_PERCENT = re.compile(r"%|pct|per ?cent|prozent", re.IGNORECASE)
_ONE = (0.95, 1.05)
_PART_OF_ONE = (0.05, 2.0)  # the largest holdings alone, or a fund that borrows


def with_whole_sums(rules: Ruleset, page: Page) -> Ruleset:
    fields = [field for field in rules.schema.read_fields if _may_add_up(field, rules.variant(0))]
    if not fields:
        return rules
    snapshot = _percentages(rules, fields, page)
    sums = AddsUp.learn(snapshot.schema, [snapshot])
    others = [relation for relation in rules.relations if not isinstance(relation, AddsUp)]
    return rules.model_copy(update={"relations": (*sums, *others)})


def with_scales(rules: Ruleset, chosen: ListGuess, page: Page) -> Ruleset:
    """Funds give a weight of 8.4% as 0.084, and their market values in thousands."""
    variant = rules.variant(0)
    scaled = {}
    for field in rules.schema.read_fields:
        if field.id not in chosen.guesses or not field.value_type.is_numeric:
            continue
        cells = [cell for cell in chosen.guesses[field.id].best.cells if cell.hits]
        looks, rule = concept_of(field).looks, variant.rule(field.id)
        if looks == "share" and _may_add_up(field, variant) and _are_fractions(rules, field, cells, page):
            scaled[field.id] = replace(rule, scale=2)
        elif looks == "large" and cells and Scale(noted_scale(cells[0])) in rule.usual:
            scaled[field.id] = replace(rule, scale=noted_scale(cells[0]))
    return rules.with_variant(0, variant.with_rules(scaled))


def _are_fractions(rules: Ruleset, field: Field, cells: list[Cell], page: Page) -> bool:
    """Under a header that says percent, only a sum of one proves it."""
    if not all(map(_is_fraction, cells)):
        return False
    least, most = _PART_OF_ONE
    if _SAYS_PERCENT.search(rules.variant(0).rule(field.id).reads[0].phrase()):
        least, most = _ONE
    return least <= _percentages(rules, [field], page).total(field) <= most


def _is_fraction(cell: Cell) -> bool:
    return bool(_FRACTION.fullmatch(cell.text)) and "%" not in "".join(cell.context().beside())


def _percentages(rules: Ruleset, fields: list[Field], page: Page) -> Snapshot:
    """Only these fields are read, with no witness, which costs a fraction of a run."""
    variant = rules.variant(0)
    schema = Schema(layout="listing", fields=tuple(fields))
    bare = {field.id: Rule(variant.rule(field.id).reads, scale=variant.rule(field.id).scale) for field in fields}
    variants = (Variant(rows=variant.rows, fields=bare),)
    records = extract(Ruleset(schema=schema, formats=rules.formats, variants=variants, ends_open=True), page).records
    return Snapshot(schema, records)


def _may_add_up(field: Field, variant: Variant) -> bool:
    return isinstance(field.value_type, PercentType) and field.id in variant.fields
