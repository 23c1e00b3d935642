"""How much the rows that a selector finds are like the given ones."""

from __future__ import annotations

from itertools import islice

from workbench.learning import weights
from workbench.learning.marking import Marked
from workbench.learning.reads.names import is_teaser
from workbench.runtime.checks.folding import is_folded
from workbench.runtime.checks.places import path_of
from workbench.runtime.checks.problems import Kind
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.text import has_digits, label_key
from workbench.runtime.rules.cells import Entry
from workbench.runtime.rules.rows import NoRecord
from workbench.runtime.rules.ruleset import Variant
from workbench.runtime.rules.scopes import Scope

HALF = 0.5


def starts_with_header(marked: Marked) -> bool:
    """Whether the first row was not given, has no digits, and either should have some or says a field's name."""
    if not marked.pairs or 0 in marked.pairs.values():
        return False
    entries = marked.traced.entries
    first, given = entries[0].cells, entries[min(marked.pairs.values())].cells
    if any(has_digits(cell.text) for cell in first.values() if not cell.field.is_link):
        return False
    named = any(label_key(cell.text) == label_key(cell.field.name) for cell in first.values())
    return named or any(
        cell.hits and has_digits(given[id].text) and not has_digits(cell.text) for id, cell in first.items()
    )


def fill_of(entry: Entry, filled: list[str]) -> float:
    """The share of these fields that a row has, each of its type."""
    if not filled:
        return 1.0
    cells = [entry.cells[id] for id in filled]
    unreadable = [cell for cell in cells if any(problem.kind is Kind.UNREADABLE for problem in cell.problems)]
    return (sum(bool(cell.hits or cell.placeholder) for cell in cells) - len(unreadable)) / len(cells)


def worth_of(marked: Marked, variant: Variant) -> float:
    """Rows like the given ones count for a selector, and other rows against it."""
    document, entries = marked.study.document, marked.traced.entries
    kinds = [_surroundings(document, entry.head) for entry in entries]
    lists = [document.key(document.parent(entry.head)) for entry in entries]
    given = set(marked.pairs.values())
    known_kinds, known_lists = {kinds[row] for row in given}, {lists[row] for row in given}
    first = 0 if marked.study.example.rows else min(given, default=0)
    bad = {problem.row for problem in marked.traced.result.problems if problem.kind is Kind.SEVERAL}
    if starts_with_header(marked):
        bad.add(0)
    filled = variant.own_fields(filled=True)
    worth = weights.EMPTY_ROW * sum(reason is NoRecord.EMPTY for _, reason in marked.traced.left_out)
    given_entries = [entries[row] for row in given]
    for row, entry in enumerate(entries):
        fill = fill_of(entry, filled)
        is_in_place = kinds[row] in known_kinds or _is_folded_away(entry, given_entries)
        if fill < HALF or row in bad or is_nested(entry.scope):
            worth += weights.BAD_ROW
        elif row < first or not is_in_place or (fill == HALF and lists[row] not in known_lists):
            worth += weights.SUSPECT_ROW
        else:
            worth += fill
    return worth


def _is_folded_away(entry: Entry, given: list[Entry]) -> bool:
    """The rest of a list may stand in a wrapper of its own, which hides it."""
    if entry.hider is None or not is_folded(entry.document, entry.hider):
        return False
    return any(_list_names(entry) == _list_names(other) for other in given[:2])


def _list_names(entry: Entry) -> tuple[str, str]:
    holder = entry.document.parent(entry.head)
    return entry.document.tag(holder), entry.document.attributes(holder).get("class", "")


def is_nested(scope: Scope) -> bool:
    """Whether a row lies in another row. A record seldom holds more of its kind."""
    return scope.row.line is None and scope.listing.owner(scope.document.parent(scope.row.head)) is not None


def _surroundings(document: Document, head: Node) -> tuple[str, bool]:
    """Other class names say too little: a calendar's lists may each be named for their month."""
    return path_of(document, head), any(is_teaser(document, holder) for holder in islice(document.lineage(head), 1, 5))
