"""What all the rows of the taught pages have in common, confirmed or not."""

from __future__ import annotations

from dataclasses import replace

from workbench.learning.reads.records import Seat, learn_fields
from workbench.learning.rows.attempts import Attempt
from workbench.learning.search import Search
from workbench.runtime.checks.pages import lookalikes, tables_of
from workbench.runtime.checks.problems import Kind
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.rows import NoRecord, Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant

_LONG = 10  # rows; in fewer, a column may be full by chance


def with_usual_rows(rules: Ruleset, best: Attempt, search: Search) -> Variant:
    variant = _without_doubts(rules, best, search)
    assert variant.rows is not None
    entries = [entry for marked in best.marked for entry in marked.traced.entries]
    fields = {id: _for_column(rule, [entry.cells[id] for entry in entries]) for id, rule in variant.fields.items()}
    return variant.model_copy(update={"rows": _for_rows(variant.rows, best), "fields": fields})


def _without_doubts(rules: Ruleset, best: Attempt, search: Search) -> Variant:
    """The checks were learned from a few rows. They must hold for every confirmed one."""
    doubted = {problem.field for marked in best.marked for problem in marked.confirmed_problems()}
    wrong = {difference.field.name for marked in best.marked for difference in marked.misread}
    ids = [
        field.id for field in rules.schema.fields if field.name in doubted - wrong and field.id in best.variant.fields
    ]
    seats = []
    for marked in best.marked:
        records = {row: record for record, row in marked.pairs.items()}
        seats += [Seat(marked.study, entry.scope, records.get(row)) for row, entry in enumerate(marked.traced.entries)]
    learned = learn_fields(rules, ids, seats, best.variant, search)
    return best.variant.with_rules({id: new.rule for id, new in learned.items()})


def _for_column(rule: Rule, cells: list[Cell]) -> Rule:
    shared = not any(read.place.is_own for read in rule.reads)
    always = len(cells) >= _LONG and all(cell.hits or cell.placeholder for cell in cells)
    sparse = 3 * sum(bool(cell.placeholder) for cell in cells) > len(cells)
    return replace(rule, expected=rule.filled and (shared or always), sparse=sparse)


def _for_rows(rows: Rows, best: Attempt) -> Rows:
    pages = [marked.traced for marked in best.marked]
    rows = replace(
        rows,
        lookalikes=any(lookalikes(traced.scopes) for traced in pages),
        one_table=all(tables_of(traced.scopes) == 1 for traced in pages),
    )
    if not any(problem.kind is Kind.HIDDEN_ROWS for marked in best.marked for problem in marked.confirmed_problems()):
        return rows
    if any(entry.hider is not None for traced in pages for entry in traced.entries):
        return replace(rows, keep=(*rows.keep, NoRecord.HIDDEN))
    return replace(rows, drop_hidden=True)
