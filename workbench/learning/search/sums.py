"""What the columns of a long list add up to. The thinned page that it was guessed from cannot show that."""

from __future__ import annotations

from workbench.learning.examples import Study
from workbench.runtime.checks.snapshots.relations import AddsUp
from workbench.runtime.checks.snapshots.snapshot import Snapshot
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import extract, trace
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.percents import PercentType


def with_whole_sums(rules: Ruleset, whole: Study) -> Ruleset:
    variant = rules.variant(0)
    fields = [field for field in rules.schema.checked_fields if _may_add_up(field, variant)]
    if not fields:
        return rules
    snapshot = snapshot_of(fields, variant, rules.formats, whole.page, rules.schema.positions, whole.document)
    sums = AddsUp.learn(snapshot.schema, [snapshot])
    others = [relation for relation in rules.relations if not isinstance(relation, AddsUp)]
    return rules.model_copy(update={"relations": (*sums, *others)})


def snapshot_of(
    fields: list[Field],
    variant: Variant,
    formats: Formats,
    page: Page,
    positions: bool,
    document: Document | None = None,
) -> Snapshot:
    """Only these fields are read, with no witness, which costs a fraction of a run.

    With `positions`, subtotals are left out as they are of a fund.
    """
    schema = Schema(layout="listing", fields=tuple(fields), positions=positions)
    bare = {field.id: Rule(variant.rule(field.id).reads, scale=variant.rule(field.id).scale) for field in fields}
    rules = Ruleset(schema=schema, formats=formats, variants=(Variant(rows=variant.rows, fields=bare),), ends_open=True)
    result = extract(rules, page) if document is None else trace(rules, page, document).result
    return Snapshot(schema, result.records)


def _may_add_up(field: Field, variant: Variant) -> bool:
    return isinstance(field.value_type, PercentType) and field.id in variant.fields
