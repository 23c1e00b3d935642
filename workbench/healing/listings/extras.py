"""Find the extra fields in a new layout. They are kept as they stand, so their headers and texts do for proof."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from workbench.learning.examples import Study
from workbench.learning.guesses.extra_fields import named_columns, rule_for, usual_columns
from workbench.learning.guesses.fields import field_name
from workbench.learning.guesses.table_columns import TableColumn, table_columns
from workbench.learning.reads.locators import locators
from workbench.learning.reads.names import words_of
from workbench.learning.sampling import evenly
from workbench.learning.search.rules import outside_rows
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.values.value_type import Setting

_SAMPLED = 40  # texts, or lines above a table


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
    named = named_columns(columns, [field.id for field in fields if field.id in usual_columns()], setting)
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
