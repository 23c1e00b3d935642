"""The problems of a page's records taken together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..documents.grid import table_of
from ..rules.cells import Cell, Entry
from ..rules.rows import Rows
from ..rules.scopes import Scope
from .problems import Kind, Problem, problem

_LEAST_PLACEHOLDERS = 3


def row_problems(rows: Rows, scopes: Sequence[Scope]) -> Iterator[Problem]:
    """Reasons to think that another table is taken for more records."""
    if rows.one_table and (count := tables_of(scopes)) > 1:
        yield problem(Kind.TABLES, found=count)


def tables_of(scopes: Sequence[Scope]) -> int:
    """How many tables the records are spread over."""
    if not scopes or scopes[0].document.tag(scopes[0].row.head) != "tr":
        return 0
    document, listing = scopes[0].document, scopes[0].listing
    bodies = [listing.lists[key] for key in {listing.parents[scope.number] for scope in scopes}]
    return len({document.key(table_of(document, body) or body) for body in bodies})


def column_problems(cells: Sequence[Cell], placeholders_usual: bool) -> Iterator[Problem]:
    """Of a field that every confirmed row has."""
    if not cells or any(cell.problems for cell in cells if not cell.hits):
        return
    blanks = [cell.placeholder for cell in cells if cell.placeholder]
    if not blanks and not any(cell.hits for cell in cells):
        yield problem(Kind.EMPTY_COLUMN)
    elif len(blanks) >= _LEAST_PLACEHOLDERS and 2 * len(blanks) > len(cells) and not placeholders_usual:
        yield problem(Kind.PLACEHOLDERS, blanks[0], f"{len(blanks):,} of {len(cells):,}")


def is_blank(entries: Sequence[Entry]) -> bool:
    """Whether no read found anything."""
    return not any(cell.read or cell.placeholder for entry in entries for cell in entry.cells.values())
