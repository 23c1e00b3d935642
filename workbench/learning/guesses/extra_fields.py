"""Keep every column of a table of positions: each that no field reads becomes an extra field.

The vocabulary names the usual ones, such as the ISIN and the coupon. Any other is called after its header.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from workbench.learning.examples import Study
from workbench.learning.guesses.fields import field_name, names_an_identifier, type_of
from workbench.learning.guesses.table_columns import TableColumn, table_columns
from workbench.learning.reads.locators import locators
from workbench.learning.reads.names import words_of
from workbench.learning.sampling import evenly
from workbench.learning.search.concepts import concept_named
from workbench.learning.search.rules import outside_rows
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.checks.identifiers import CheckDigit, has_bad_digit
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.values.context import NO_CONTEXT
from workbench.runtime.values.formats import Ambiguous
from workbench.runtime.values.scales import announced
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Parsed, Setting

_MOST_EXTRAS = 60
_NAMED = 0.5  # a label's score
_FEW = 3  # texts; a column with no header and so few may well be empty tomorrow
_SAMPLED = 40  # texts
_PADDED = re.compile(r"0\d+$")
_SHAPES = str.maketrans("23456789", "11111111")


def usual_columns() -> dict[str, dict[str, Any]]:
    """Return the vocabulary's entry for each field that holdings often have, by its name."""
    columns: dict[str, dict[str, Any]] = vocabulary()["templates"]["holdings"]["extras"]
    return columns


def extra_fields(schema: Schema, columns: Sequence[TableColumn], setting: Setting) -> dict[Field, TableColumn]:
    """Return a field for each of the columns that is not read: the usual ones first, and then the others."""
    free = [column for column in columns if not column.is_read]
    taken = {name for field in schema.fields for name in (field.name, field.id)}
    named = _named(free, [name for name in usual_columns() if name not in taken], setting)
    found = {Field(name=name, type=usual_columns()[name]["type"], extra=True): named[name] for name in named}
    taken.update(named)
    for column in [column for column in free if column not in named.values()][:_MOST_EXTRAS]:
        name = _unused(field_name(column.header) or f"column_{column.number}", taken)
        taken.add(name)
        found[Field(name=name, type=_type_of(name, column, setting), extra=True)] = column
    return found


def rule_for(field: Field, column: TableColumn, setting: Setting) -> Rule:
    """Return the rule that reads a column as it stands. If it has values, the loss of its header is a problem."""
    is_lasting = column.is_on_every_page and (bool(column.header) or len(column.texts) > _FEW)
    rule = Rule((column.read,), filled=is_lasting and bool(column.values), sparse=True, guessed=True)
    if field.type == "money":
        return replace(rule, scale=announced(column.header, setting.language))
    if column.scheme and sum(has_bad_digit(column.scheme, text) for text in column.values) < 2:
        return replace(rule, usual=(CheckDigit(column.scheme),))  # with more, the issuer makes up codes of its own
    return rule


def _named(columns: Sequence[TableColumn], names: Sequence[str], setting: Setting) -> dict[str, TableColumn]:
    """Deal out the usual fields' names, the surest first. Check digits say more than a header does."""
    pairs = []
    for name in names:
        entry = usual_columns()[name]
        concept = concept_named(entry.get("concept", name), entry["type"])
        for column in columns:
            score = concept.label_score(column.header) if column.header else 0.0
            if column.scheme and score >= 0:
                score = (1 + score) * (column.scheme == name)
            if score >= _NAMED and _holds(entry["type"], column, setting):
                pairs.append((score, name, column))
    found: dict[str, TableColumn] = {}
    for _, name, column in sorted(pairs, key=lambda pair: -pair[0]):
        if name not in found and column not in found.values():
            found[name] = column
    return {name: found[name] for name in names if name in found}


def _type_of(name: str, column: TableColumn, setting: Setting) -> str:
    """A column with a single odd text is kept as text, so that it holds nothing back."""
    if column.scheme or not column.header or names_an_identifier(name) or any(map(_PADDED.match, column.values)):
        return "text"
    kind = type_of(name, evenly(sorted(column.values), _SAMPLED), setting)
    return kind if kind in ("percent", "money", "number", "date") and _holds(kind, column, setting) else "text"


def _holds(kind: str, column: TableColumn, setting: Setting) -> bool:
    """Tell whether every text of a column is a value of this type, with no word besides."""
    value_type = TYPES[kind]
    if value_type.is_text:
        return True
    texts = [text for text in column.values if not value_type.is_placeholder(text)]
    if value_type.is_numeric:
        texts = list({text.translate(_SHAPES) for text in texts})
    outcomes = value_type.parse_column([(text, NO_CONTEXT) for text in texts], setting)
    return all(isinstance(one, Ambiguous) or (isinstance(one, Parsed) and not one.words) for one in outcomes)


def _unused(name: str, taken: Collection[str]) -> str:
    options = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 3)))
    return next(option for option in options if option not in taken)


def with_extras_found_again(
    rules: Ruleset, variant: Variant, study: Study, past: Mapping[str, Collection[str]]
) -> Variant:
    """Return a new layout's rules with the extra fields that `past` has texts for, by id, in their new columns.

    A column is known by its header, or else by its texts. A field whose column is gone stays empty. If it may
    stand somewhere else, that is a problem.
    """
    document, setting = study.document, study.setting(rules.formats)
    fields = [rules.schema.field_with_id(id) for id in past]
    others = {id: rule for id, rule in variant.fields.items() if id not in past}
    columns = table_columns(document, variant.model_copy(update={"fields": others}))
    free = [column for column in columns if not column.is_read]
    found = _same_columns(fields, variant, free, setting, past)
    has_new_columns = any(column.values and column not in found.values() for column in free)
    kept = {}
    for field in fields:
        old = variant.rule(field.id)
        if field.id in found:
            column = found[field.id]
            scale = rule_for(field, column, setting).scale if old.guessed else old.scale
            kept[field.id] = replace(old, reads=(column.read,), scale=scale)
        elif old.reads and not old.reads[0].place.is_own:
            kept |= _said_of_the_page(field, old, document, past[field.id])
        elif _is_on_page(past[field.id], document) or (past[field.id] and has_new_columns and field.is_typed):
            kept[field.id] = replace(old, filled=True)
        elif any(isinstance(read.place, Elements) and read.place.column for read in old.reads):
            kept[field.id] = replace(old, filled=False, expected=False)  # the column may come back
    return variant.model_copy(update={"fields": others | kept})


def _said_of_the_page(field: Field, old: Rule, document: Document, texts: Collection[str]) -> dict[str, Rule]:
    """Return the rule for a value above the table, such as the fund's name, if the page still has that value."""
    scope = page_scope(document)
    options = [old.reads[0]]
    for node in document.select("dd, h1")[:_SAMPLED]:
        if document.text(node) in texts:
            options += outside_rows([Read(place) for _, place in locators(scope, node, words_of(field.name))])
    for read in options:
        if [hit.text for hit in read.run(scope, limit=2)] in ([text] for text in texts):
            return {field.id: replace(old, reads=(read,))}
    return {}


def _same_columns(
    fields: Sequence[Field],
    variant: Variant,
    columns: Sequence[TableColumn],
    setting: Setting,
    past: Mapping[str, Collection[str]],
) -> dict[str, TableColumn]:
    """Return each field's column: the one that its rule reads, one that has its name, or one that has its texts."""
    named = _named(columns, [field.id for field in fields if field.id in usual_columns()], setting)
    found: dict[str, TableColumn] = {}
    for is_same in (
        lambda field, column: bool(column.header) and column.read in variant.rule(field.id).reads,
        lambda field, column: named.get(field.id) is column or field_name(column.header) == field.id,
        lambda field, column: 2 * len(column.values & {*past[field.id]}) > len(past[field.id]) > 1,
    ):
        for field in fields:
            for column in columns:
                if field.id not in found and column not in found.values() and is_same(field, column):
                    found[field.id] = column
    return found


def _is_on_page(texts: Collection[str], document: Document) -> bool:
    """Tell whether a page has most of a column's texts. A few short ones, such as currencies, may stand anywhere."""
    telling = evenly(sorted(text for text in texts if len(text) > 4), _SAMPLED)
    page = squeezed(document.text(document.root)) if len(telling) > 2 else ""
    return 2 * sum(squeezed(text) in page for text in telling) > len(telling) > 2
