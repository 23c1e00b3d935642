"""Fill the gaps in first rules, and choose among their rivals, by the reads that a language model proposes."""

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
    """Give each field with no rule, or an unsure one, the first of its reads that mostly finds a fitting value.

    Where a read gives what one of a field's rivals gives, that rival goes first. It is still a question for a person.
    """
    variant = rules.variant(0)
    variant = variant.model_copy(update={"rows": variant.rows or next(iter(rows), None)})
    for field in rules.schema.read_fields:
        if field.id in variant.fields and not variant.rule(field.id).unsure:
            chosen = _with_chosen_rival(rules.with_variant(0, variant), field, reads.get(field.id, ()), studies)
            variant = variant.with_rules({field.id: chosen})
            continue
        for read in reads.get(field.id, ()):
            tried = variant.with_rules({field.id: Rule((read,), unsure=variant.rule(field.id).unsure)})
            if _mostly_reads(rules.with_variant(0, tried), field, studies):
                variant = tried
                break
    return rules.with_variant(0, variant) if variant.fields else rules


def _with_chosen_rival(rules: Ruleset, field: Field, offered: Sequence[Read], studies: Sequence[Study]) -> Rule:
    rule = rules.variant(0).rule(field.id)
    if not rule.rivals or not offered:
        return rule
    advised = _values(rules, field, offered[0], studies)
    for rival in rule.rivals:
        if _values(rules, field, rival, studies) == advised:
            others = (rule.reads[0], *(other for other in rule.rivals if other != rival))
            return Rule((rival,), rivals=others, expected=rule.expected, guessed=True)
    return rule


def _values(rules: Ruleset, field: Field, read: Read, studies: Sequence[Study]) -> list[object]:
    alone = rules.with_variant(0, rules.variant(0).with_rules({field.id: Rule((read,))}))
    results = [trace(alone, study.page, study.document).result for study in studies]
    return [record[field.name] for result in results for record in result.records]


def _mostly_reads(rules: Ruleset, field: Field, studies: Sequence[Study]) -> bool:
    values = []
    for study in studies:
        result = trace(rules, study.page, study.document).result
        if any(problem.field == field.name and problem.kind is Kind.SEVERAL for problem in result.problems):
            return False
        values += [record[field.name] for record in result.records]
    return bool(values) and 2 * sum(value is not None for value in values) >= len(values)
