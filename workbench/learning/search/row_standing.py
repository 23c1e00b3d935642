"""Where a row stands on its page: in which list, in an archive, or as a part of something larger."""

from __future__ import annotations

from itertools import islice

from workbench.learning.search.assignment import Choice
from workbench.learning.search.index import Box, PageIndex
from workbench.learning.search.records import Record
from workbench.learning.search.words import listed
from workbench.runtime.documents.outline import Outline


def list_of(row: Record) -> object:
    """Return what is equal for rows in one list, or in lists that are made alike."""
    return table_of(row.index, row.head) if row.head.tag == "tr" else (row.head.parent or row.head).kind


def table_of(index: PageIndex, box: Box) -> object:
    """Return what is equal for elements in tables that are named and headed alike. None outside a table."""
    table = next((outer for outer in box.lineage() if outer.tag == "table"), None)
    if table is None or not table.length:
        return None
    first = index.pieces[table.start]
    return table.kind, first.text if any(outer.tag == "th" for outer in islice(first.box.lineage(), 3)) else ""


def is_fragment(row: Record) -> bool:
    """Tell whether the element around a row holds more texts, and no other row."""
    around = row.head.wrappers()[-1].parent
    if around is None or len(row.members) != 1 or around.tag == "td":
        return False
    listing, number = row.scope.listing, row.scope.number
    beside = [row.index.at(other.head) for other in listing.rows[max(number - 1, 0) : number + 2]]
    return sum(box is not None and around.holds(box) for box in beside) == 1


def is_in_archive(row: Record, box: Box) -> bool:
    """Tell whether an element of a row's page stands under a heading such as "Past events", or in a list so named."""
    archives = listed("archives")
    headings = (heading for heading in islice(row.document.aid(Outline).above(box.node), 8) if heading.marked)
    texts = [heading.text for heading in islice(headings, 3) if row.scope.listing.owner(heading.node) is None]
    names = [outer.marks for outer in islice(box.lineage(), 1, 6) if "post" not in outer.marks]
    return any(map(archives.within, [*texts, *names]))


def is_headed_by_date(row: Record, choices: dict[str, Choice]) -> bool:
    """Tell whether a row is a day: its date, and then one element with all the rest, which may be two tomorrow."""
    children = [child for child in (row.members if len(row.members) > 1 else row.head.children) if child.length]
    if len(children) != 2 or not children[0].tag.startswith("h") or not row.index.count_in(children[0], "date"):
        return False
    names = [choice.column.read for choice in choices.values() if choice.wanted.family == "name"]
    holders = [row.index.at(hit.nodes[0]) for read in names for hit in read.run(row.scope, limit=1)]
    return children[1].end - children[1].start > 1 and any(box and children[1].holds(box) for box in holders)
