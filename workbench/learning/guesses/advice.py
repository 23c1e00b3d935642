"""Fill the gaps in first rules with reads that were proposed elsewhere, as by a language model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.learning.examples import Study
from workbench.runtime.checks.problems import Kind
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset
from workbench.runtime.rules.schema import Field


def with_offered(
    rules: Ruleset, studies: Sequence[Study], reads: Mapping[str, Sequence[Read]], rows: Sequence[Rows]
) -> Ruleset:
    """Each field that has no rule takes the first of its reads that mostly finds one fitting value."""
    variant = rules.variant(0)
    variant = variant.model_copy(update={"rows": variant.rows or next(iter(rows), None)})
    for field in rules.schema.read_fields:
        if field.id in variant.fields:
            continue
        for read in reads.get(field.id, ()):
            tried = variant.with_rules({field.id: Rule((read,))})
            if _mostly_reads(rules.with_variant(0, tried), field, studies):
                variant = tried
                break
    return rules.with_variant(0, variant) if variant.fields else rules


def _mostly_reads(rules: Ruleset, field: Field, studies: Sequence[Study]) -> bool:
    values = []
    for study in studies:
        result = trace(rules, study.page, study.document).result
        if any(problem.field == field.name and problem.kind is Kind.SEVERAL for problem in result.problems):
            return False
        values += [record[field.name] for record in result.records]
    return bool(values) and 2 * sum(value is not None for value in values) >= len(values)
