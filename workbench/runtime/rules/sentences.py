"""Rules as sentences that an analyst can read, and the differences between two rulesets."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import zip_longest

from .reads import Read
from .rows import Rows
from .ruleset import Rule, Ruleset, Variant
from .schema import Field

NO_RULE_YET = "No rule yet"


@dataclass(frozen=True)
class Change:
    field: str
    before: str
    after: str


def read_sentence(read: Read) -> str:
    text = read.phrase()
    return text.replace("the", "The", 1) if text.startswith("the ") else text.replace("each ", "Each ", 1)


def rule_sentence(rule: Rule | None) -> str:
    if rule is None or not rule.reads:
        return NO_RULE_YET
    sentence = "; or else ".join([read_sentence(rule.reads[0]), *(read.phrase() for read in rule.reads[1:])])
    return f"{sentence}, times {10**rule.scale:,}" if rule.scale else sentence


def rows_sentence(rows: Rows | None) -> str:
    return rows.phrase() if rows else NO_RULE_YET


def field_definition(field: Field | None) -> str:
    if field is None:
        return "No such field"
    settings = field.model_dump(exclude_defaults=True, exclude={"id"})
    return ", ".join(f"{name} {value}" for name, value in settings.items())


def changes(before: Ruleset, after: Ruleset) -> list[Change]:
    """The fields whose reads or definition differ. A listing's row selector counts as the field "(rows)"."""
    old_fields = {field.id: field for field in before.schema.fields}
    new_fields = {field.id: field for field in after.schema.fields}
    found = []
    for id, field in (old_fields | new_fields).items():
        if old_fields.get(id) != new_fields.get(id):
            found.append(Change(field.name, field_definition(old_fields.get(id)), field_definition(new_fields.get(id))))
    for old, new in zip_longest(before.variants, after.variants, fillvalue=Variant()):
        if old.surrounded_by(None).rows != new.surrounded_by(None).rows:
            found.append(Change("(rows)", rows_sentence(old.rows), rows_sentence(new.rows)))
        for id, field in new_fields.items():
            if (old.rule(id).reads, old.rule(id).scale) != (new.rule(id).reads, new.rule(id).scale):
                found.append(Change(field.name, rule_sentence(old.rule(id)), rule_sentence(new.rule(id))))
    for old, new in zip_longest(before.linked.variants, after.linked.variants, fillvalue=Variant()):
        for id, field in new_fields.items():
            sentences = rule_sentence(old.rule(id)), rule_sentence(new.rule(id))
            if sentences[0] != sentences[1]:
                found.append(Change(f"{field.name} (linked page)", *sentences))
    return found
