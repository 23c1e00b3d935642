"""Check rules that were learned from a sample on all the rows, and learn what those have in common."""

from __future__ import annotations

from dataclasses import replace

from workbench.learning.marking import Marked
from workbench.learning.reads.records import Seat, learn_fields
from workbench.learning.search.options import Search
from workbench.runtime.checks.pages import tables_of
from workbench.runtime.checks.problems import Kind
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.rows import NoRecord, Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant

_LONG = 10  # rows; in fewer, a column may be full by chance


def with_usual_rows(rules: Ruleset, variant: Variant, pages: list[Marked], search: Search) -> Variant:
    """Return the variant with checks that hold for all the rows of the marked pages."""
    variant = _without_doubts(rules, variant, pages, search)
    assert variant.rows is not None
    entries = [entry for page in pages for entry in page.traced.entries]
    fields = {id: _for_column(rule, [entry.cells[id] for entry in entries]) for id, rule in variant.fields.items()}
    return variant.model_copy(update={"rows": _for_rows(variant.rows, pages), "fields": fields})


def _without_doubts(rules: Ruleset, variant: Variant, pages: list[Marked], search: Search) -> Variant:
    """The checks were learned from a few rows. They must hold for every confirmed one."""
    doubted = {problem.field for page in pages for problem in page.confirmed_problems()}
    doubted -= {difference.field.name for page in pages for difference in page.misread}
    ids = [field.id for field in rules.schema.fields if field.name in doubted and field.id in variant.fields]
    if not ids:
        return variant
    seats = []
    for page in pages:
        records = {row: record for record, row in page.pairs.items()}
        seats += [Seat(page.study, entry.scope, records.get(row)) for row, entry in enumerate(page.traced.entries)]
    learned = learn_fields(rules, ids, seats, variant, search)
    return variant.with_rules({id: new.rule for id, new in learned.items()})


def _for_column(rule: Rule, cells: list[Cell]) -> Rule:
    shared = not any(read.place.is_own for read in rule.reads)
    always = len(cells) >= _LONG and all(cell.hits or cell.placeholder for cell in cells)
    sparse = 3 * sum(bool(cell.placeholder) for cell in cells) > len(cells)
    return replace(rule, expected=rule.filled and (shared or always), sparse=sparse)


def _for_rows(rows: Rows, pages: list[Marked]) -> Rows:
    rows = replace(rows, one_table=all(tables_of(page.traced.scopes) == 1 for page in pages))
    if not any(problem.kind is Kind.HIDDEN_ROWS for page in pages for problem in page.confirmed_problems()):
        return rows
    if any(entry.hider is not None for page in pages for entry in page.traced.entries):
        return replace(rows, keep=(*rows.keep, NoRecord.HIDDEN))
    return replace(rows, drop_hidden=True)
