"""The problems of a page's records taken together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ..documents.document import Document, Node
from ..documents.grid import table_of
from ..documents.text import has_digits
from ..rules.cells import Cell, Entry
from ..rules.rows import ElementRows, Rows
from ..rules.scopes import Scope
from .problems import Kind, Problem, problem

_COMPARED = 50  # rows
_LEAST_PLACEHOLDERS = 3


def row_problems(rows: Rows, scopes: Sequence[Scope]) -> Iterator[Problem]:
    """Reasons to think that records are missed, or that another table is taken for more of them."""
    if not rows.lookalikes and isinstance(rows.shape, ElementRows):
        for missed in lookalikes(scopes)[:1]:
            yield problem(Kind.ROWS, scopes[0].document.text(missed))
    if rows.one_table and (count := tables_of(scopes)) > 1:
        yield problem(Kind.TABLES, found=count)


def lookalikes(scopes: Sequence[Scope], candidates: Iterable[Node] | None = None) -> list[Node]:
    """Elements that are made like the records, but are in no row. By default only the rows' siblings are tried."""
    if not scopes or scopes[0].is_page:
        return []
    document, listing = scopes[0].document, scopes[0].listing
    heads = [scope.row.head for scope in scopes]
    if candidates is None:
        parents = {document.key(parent): parent for parent in map(document.parent, heads)}
        candidates = (child for parent in parents.values() for child in document.children(parent))
    others = [node for node in candidates if listing.owner(node) is None and not document.unshown(node)]
    if not others:
        return []
    makes = {make for head in heads[:_COMPARED] if len(make := _make(document, head)) > 2}
    alike = [node for node in others if _make(document, node) in makes and document.lines(node)]
    return [node for node in alike if has_digits(document.lines(node)) == has_digits(document.lines(heads[0]))]


def _make(document: Document, row: Node) -> tuple[object, ...]:
    parts = [(document.tag(child), document.attributes(child).get("class")) for child in document.children(row)]
    return document.tag(row), *parts


def tables_of(scopes: Sequence[Scope]) -> int:
    """How many tables the records are spread over."""
    if not scopes or scopes[0].document.tag(scopes[0].row.head) != "tr":
        return 0
    document = scopes[0].document
    bodies = {document.key(body): body for body in (document.parent(scope.row.head) for scope in scopes)}
    return len({document.key(table_of(document, body) or body) for body in bodies.values()})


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
