"""Check rules that were learned from a sample on all the rows, and learn what those have in common."""

from __future__ import annotations

from dataclasses import replace

from workbench.learning.marking import Marked, mark
from workbench.learning.reads.records import Seat, learn_fields
from workbench.learning.rows.attempts import Attempt
from workbench.learning.sampling import evenly
from workbench.learning.search import Search
from workbench.runtime.checks.pages import tables_of
from workbench.runtime.checks.problems import Basis, Kind
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.rows import NoRecord, Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant

_LONG = 10  # rows; in fewer, a column may be full by chance
_TROUBLED = 8  # rows


def with_usual_rows(rules: Ruleset, best: Attempt, search: Search) -> Variant:
    alone = rules.model_copy(update={"variants": (best.variant,)})
    pages = []
    for page in best.marked:
        listing = best.seating.listings[page.study]
        is_whole = len(page.traced.entries) + len(page.traced.left_out) == len(listing.rows)
        pages.append(page if is_whole else mark(alone, page.study, listing.scopes()))
    variant = best.variant
    for id in sorted(best.learned):
        variant = _for_troubled_rows(rules, variant, id, best, pages, search)
    variant = _without_doubts(rules, variant, pages, search)
    assert variant.rows is not None
    entries = [entry for page in pages for entry in page.traced.entries]
    fields = {id: _for_column(rule, [entry.cells[id] for entry in entries]) for id, rule in variant.fields.items()}
    return variant.model_copy(update={"rows": _for_rows(variant.rows, pages), "fields": fields})


def _for_troubled_rows(
    rules: Ruleset, variant: Variant, id: str, best: Attempt, pages: list[Marked], search: Search
) -> Variant:
    """Learn a field again with the rows in sight in which it is doubted or empty: the sample may have had none."""
    rule, given = variant.rule(id), {seat.scope for seat in best.seating.seats}
    troubled = []
    for page in pages:
        if any(difference.field.id == id for difference in page.misread):
            return variant
        for entry in page.traced.entries:
            if entry.scope not in given and _is_troubled(rule, entry.cells[id]):
                troubled.append(Seat(page.study, entry.scope))
    unseated = sum(len(page.pairs) for page in pages) > len(given)
    compared = {seat.scope for seat in best.other_seats(search.breadth.rows)}
    if unseated or not troubled or any(seat.scope in compared for seat in troubled):
        return variant
    seats = [*best.seating.seats, *evenly(troubled, _TROUBLED), *best.other_seats(search.breadth.rows - _TROUBLED)]
    learned = learn_fields(rules, [id], seats, Variant(), search)
    return variant.with_rules({id: new.rule for id, new in learned.items()})


def _is_troubled(rule: Rule, cell: Cell) -> bool:
    if rule.filled and not cell.hits and not cell.placeholder:
        return True
    return any(problem.kind.basis is Basis.LEARNED for problem in cell.problems)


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
