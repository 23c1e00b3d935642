"""Fit a schema of positions to the table that was found: all its columns, its best key, and what it may lack."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.learning.examples import Study
from workbench.learning.guesses.extra_fields import extra_fields, rule_for, usual_columns
from workbench.learning.guesses.table_columns import TableColumn, joined, table_columns
from workbench.learning.search.assignment import Assignment
from workbench.learning.search.concepts import concept_of
from workbench.learning.search.rules import choice_on_page, outside_rows
from workbench.learning.search.wanted import wanted_of
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.checks.constraints import broken_constraints
from workbench.runtime.documents.data_files import is_data_file
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.grid import cell_of
from workbench.runtime.documents.text import has_letters
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Variant
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.steps import values_in
from workbench.runtime.values.formats import Formats

_OF_THE_FUND = ("fund_id", "fund_name")
_LONGEST_NAME = 120  # characters
_NAMED = 0.9  # a label's score
_NEARLY = 0.9  # of the rows that the fullest code has


def without_extras(schema: Schema) -> Schema:
    """Return the schema as it was before it was fitted to a table, to be fitted to another."""
    if not schema.positions or not any(field.extra for field in schema.fields):
        return schema
    fields = [field for field in schema.fields if not field.extra]
    if any(field.extra for field in schema.key_fields):
        fields = [field.model_copy(update={"key": field.id in _identities()[-1]}) for field in fields]
    return schema.model_copy(update={"fields": tuple(fields)})


def fitted(
    schema: Schema, variant: Variant, assignment: Assignment, whole: Study, sisters: Sequence[Document] = ()
) -> tuple[Schema, Variant]:
    """Return the schema and the rules with a field for every column of the table, and for the fund that it is of.

    The `sisters` are the source's other pages. Its other funds may have columns of their own.
    """
    setting = whole.setting(Formats())
    columns = joined([table_columns(document, variant) for document in (whole.document, *sisters)])
    rows = max((len(column.texts) for column in columns), default=0)
    if columns and "name" not in variant.own_fields():  # the title above a table is the name of none of its rows
        variant = variant.model_copy(update={"fields": {id: one for id, one in variant.fields.items() if id != "name"}})
    variant = variant.with_rules(_for_blank_columns(schema, variant, columns))
    extras = extra_fields(schema, columns, setting)
    rules = {field.id: rule_for(field, column, setting) for field, column in extras.items()}
    fields = [*(_as_the_table_has_it(field, variant, columns, extras) for field in schema.fields), *extras]
    for name in _OF_THE_FUND if is_data_file(whole.page) else ():
        field = Field(name=name, extra=True)
        if all(name not in (one.name, one.id) for one in fields) and (rule := _of_the_fund(field, assignment)):
            fields.append(field)
            rules[name] = rule
    if {field.id for field in schema.key_fields} in (set(), set(_identities()[-1])):
        key = _best_key({field.id: column for field, column in extras.items()}, rows, 1 + len(sisters))
        fields = [field.model_copy(update={"key": field.id in key}) for field in fields]
    return schema.model_copy(update={"fields": tuple(fields)}), variant.with_rules(rules)


def _for_blank_columns(schema: Schema, variant: Variant, columns: list[TableColumn]) -> dict[str, Rule]:
    """Return rules for the fields whose columns are blank today, as a bond fund's tickers are, and mark those read."""
    rules = {}
    for field in schema.read_fields:
        concept = concept_of(field)
        for column in columns if field.id not in variant.fields and not field.required else ():
            if not (column.is_read or column.values) and concept.label_score(column.header) > _NAMED:
                rules[field.id] = Rule((column.read,), guessed=True)
                column.is_read = True
                break
    return rules


def _identities() -> list[list[str]]:
    identities: list[list[str]] = vocabulary()["templates"]["holdings"]["identities"]
    return identities


def _best_key(columns: Mapping[str, TableColumn], rows: int, pages: int) -> list[str]:
    """Return the ids of the first identity that most rows have. In a file of several funds, the fund joins it."""
    fills = {}
    for identity in _identities()[:-1]:
        own = [id for id in identity if id in usual_columns()]
        if all(id in columns for id in own):
            fills[tuple(identity)] = min(_filled(columns[id]) for id in own)
    least = max(rows / 2, _NEARLY * max(fills.values(), default=0))
    key = next((list(identity) for identity, fill in fills.items() if fill >= least), _identities()[-1])
    return key + [id for id in _OF_THE_FUND if id in columns and len(columns[id].values) > pages][:1]


def _filled(column: TableColumn) -> int:
    """Return how many rows have a figure or a code, and no word such as "Unassigned"."""
    return sum(text in column.values and not text.isalpha() for text in column.texts)


def _as_the_table_has_it(
    field: Field, variant: Variant, columns: list[TableColumn], extras: Mapping[Field, TableColumn]
) -> Field:
    """Return a field without a constraint that this issuer plainly does not keep."""
    if field.id in variant.fields:
        return _without_broken_pattern(field, columns)
    has_codes = "ticker" in variant.fields or any(column.scheme for column in columns)
    has_amounts = any(id in variant.fields and not variant.rule(id).unsure for id in ("market_value", "shares"))
    if field.id == "weight" and has_amounts:  # as in a regulator's filing
        return field.model_copy(update={"required": False})
    unknown = [column for extra, column in extras.items() if extra.id not in usual_columns() and not extra.is_typed]
    if field.id == "name" and has_codes and not any(any(map(has_letters, column.values)) for column in unknown):
        return field.model_copy(update={"required": False})
    return field


def _without_broken_pattern(field: Field, columns: list[TableColumn]) -> Field:
    """What stands under the header "Ticker" is the ticker, even "Cash & Other" or "AAPL US Equity"."""
    concept = concept_of(field)
    if field.pattern is None or concept.looks != "code":
        return field
    named = [column for column in columns if column.is_read and concept.label_score(column.header) > 0]
    if any(next(broken_constraints(field, text, None), None) for column in named for text in column.values):
        return field.model_copy(update={"pattern": None})
    return field


def _of_the_fund(field: Field, assignment: Assignment) -> Rule | None:
    """Return the rule for a file's line such as "Fund name: Weir Growth", or for a first line that names a fund."""
    [wanted] = wanted_of([field])
    scope = assignment.sample.records[0].scope
    document = scope.document
    choice = choice_on_page(wanted, assignment)
    if choice and not choice.rivals and choice.column.features.get("label", 0.0) > 1 / 2:
        is_in_table = cell_of(document, choice.column.cells[0].node) is not None
        if not is_in_table and (reads := outside_rows(choice.column.reads)):
            return Rule(reads[:1], filled=True, guessed=True)
    titles = [document.text(node) for node in document.select("h1")]
    if len(titles) != 1 or len(titles[0]) > _LONGEST_NAME or values_in("date", titles[0], document.language):
        return None
    if wanted.concept.holds.within(titles[0]) and not wanted.concept.against.within(titles[0]):
        return Rule((Read(Elements("h1", outside="page")),), filled=True, guessed=True)
    return None
