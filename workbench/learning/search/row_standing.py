"""Where a row stands on its page: in which list, in an archive, or as a part of something larger."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from workbench.learning.search.assignment import Choice
from workbench.learning.search.index import Box
from workbench.learning.search.records import Record
from workbench.learning.search.words import listed
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.outline import Outline

_FIRST_ROWS = 4  # of a table, among which its headers are looked for


def list_of(row: Record) -> object:
    """Return what is equal for rows in one list, or in lists that are made alike."""
    return table_kind(row.document, row.head.node) if row.head.tag == "tr" else (row.head.parent or row.head).kind


def table_kind(document: Document, node: Node) -> object:
    """Return what is equal for elements in tables with the same first headers. None outside a table.

    A table with no header cells goes by its width.
    """
    table = next((outer for outer in document.lineage(node) if document.tag(outer) == "table"), None)
    return None if table is None else document.aid(_Tables).kind_of(table)


class _Tables:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._known: dict[int, object] = {}

    def kind_of(self, table: Node) -> object:
        document = self._document
        if document.key(table) not in self._known:
            rows = [document.children(row) for row in document.aid(Grids).of(table).rows[:_FIRST_ROWS]]
            widest = max(rows, key=len, default=[])
            headers = tuple(document.text(cell) for cell in widest[:2] if document.tag(cell) == "th")
            self._known[document.key(table)] = headers if len(headers) > 1 else len(widest)
        return self._known[document.key(table)]


def is_fragment(row: Record) -> bool:
    """Tell whether the element around a row holds more texts, and no other row."""
    around = row.head.wrappers()[-1].parent
    if around is None or len(row.members) != 1 or around.tag == "td":
        return False
    listing, number = row.scope.listing, row.scope.number
    beside = [row.index.at(other.head) for other in listing.rows[max(number - 1, 0) : number + 2]]
    return sum(box is not None and around.holds(box) for box in beside) == 1


def are_parts(rows: Sequence[Record]) -> bool:
    """Tell whether rows come in like groups of unlike elements, as the start and the end of each event do."""
    groups: dict[object, list[object]] = defaultdict(list)
    for row in rows:
        groups[row.head.parent].append(row.head.kind)
    makes = set(map(tuple, groups.values()))
    return len(groups) > 2 and len(makes) == 1 and all(1 < len(make) == len(set(make)) for make in makes)


def is_in_archive(row: Record, box: Box) -> bool:
    """Tell whether an element of a row's page stands under a heading such as "Past events", or in a list so named."""
    archives = listed("archives")
    headings = (heading for heading in islice(row.document.aid(Outline).above(box.node), 8) if heading.marked)
    texts = [heading.text for heading in islice(headings, 3) if row.scope.listing.owner(heading.node) is None]
    around = list(islice(box.lineage(), 1, 6))
    is_a_day = any(outer.tag == "td" for outer in around)  # a month's grid marks the days that are over
    names = [outer.marks for outer in around if "post" not in outer.marks and not is_a_day]
    return any(map(archives.within, [*texts, *names]))


def is_headed_by_date(row: Record, choices: dict[str, Choice]) -> bool:
    """Tell whether a row is a day: its date, and then one element with all the rest, which may be two tomorrow."""
    children = [child for child in (row.members if len(row.members) > 1 else row.head.children) if child.length]
    if len(children) != 2 or not children[0].tag.startswith("h") or not row.index.count_in(children[0], "date"):
        return False
    names = [choice.column.read for choice in choices.values() if choice.wanted.family == "name"]
    holders = [row.index.at(hit.nodes[0]) for read in names for hit in read.run(row.scope, limit=1)]
    return children[1].end - children[1].start > 1 and any(box and children[1].holds(box) for box in holders)
