"""What the columns of a long list add up to. The thinned page that it was guessed from cannot show that."""

from __future__ import annotations

from workbench.runtime.checks.snapshots.relations import AddsUp
from workbench.runtime.checks.snapshots.snapshot import Snapshot
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import extract
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.values.percents import PercentType


def with_whole_sums(rules: Ruleset, page: Page) -> Ruleset:
    """Only the percentages are read, with no witness, which costs a fraction of a run."""
    variant = rules.variant(0)
    fields = [field for field in rules.schema.read_fields if _may_add_up(field, variant)]
    if not fields:
        return rules
    schema = Schema(layout="listing", fields=tuple(fields))
    bare = Variant(rows=variant.rows, fields={field.id: Rule(variant.rule(field.id).reads) for field in fields})
    records = extract(Ruleset(schema=schema, formats=rules.formats, variants=(bare,), ends_open=True), page).records
    sums = AddsUp.learn(schema, [Snapshot(schema, records)])
    others = [relation for relation in rules.relations if not isinstance(relation, AddsUp)]
    return rules.model_copy(update={"relations": (*sums, *others)})


def _may_add_up(field: Field, variant: Variant) -> bool:
    return isinstance(field.value_type, PercentType) and field.id in variant.fields
