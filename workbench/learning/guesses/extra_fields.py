"""Keep every column of a table of positions: each that no field reads becomes an extra field.

The vocabulary names the usual ones, such as the ISIN and the coupon. Any other is called after its header.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from workbench.learning.guesses.fields import field_name, names_an_identifier, type_of
from workbench.learning.guesses.table_columns import TableColumn
from workbench.learning.sampling import evenly
from workbench.learning.search.concepts import concept_named
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.checks.identifiers import CheckDigit, has_bad_digit
from workbench.runtime.rules.ruleset import Rule
from workbench.runtime.rules.schema import Field, Schema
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
    named = named_columns(free, [name for name in usual_columns() if name not in taken], setting)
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


def named_columns(columns: Sequence[TableColumn], names: Sequence[str], setting: Setting) -> dict[str, TableColumn]:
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
