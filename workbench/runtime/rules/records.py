"""Find a page's variant and its records, and weigh every cell."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.runtime.documents.document import Tree
from workbench.runtime.documents.text import label_key, shortened
from workbench.runtime.rules.frames import adds_up, is_heading, lookalikes, tables_of, total_words
from workbench.runtime.rules.reads import Rows
from workbench.runtime.rules.scopes import Listing, Scope
from workbench.runtime.rules.weighing import Finding, Weigher

Cells = dict[str, Finding]


def familiarity(tree: Tree, landmarks: Sequence[str]) -> float:
    """The share of a layout's landmarks that a page has."""
    return sum(bool(tree.select(css)) for css in landmarks) / len(landmarks) if landmarks else 0.0


def nearest_layout(tree: Tree, layouts: Sequence[Sequence[str]]) -> int:
    """Which variant reads a page: the one with most of its landmarks there, and the later of equals."""
    if len(layouts) < 2:
        return 0
    return max(range(len(layouts)), key=lambda index: (familiarity(tree, layouts[index]), index))


def find_records(tree: Tree, rows: Rows | None, weighers: Mapping[str, Weigher]) -> list[tuple[Scope, Cells]]:
    """A detail page's one record, or a listing's rows without its headers, totals and empty rows."""
    scopes = Listing(tree, rows).scopes() if rows else [Scope(tree)]
    records = [(scope, {id: weigher.weigh(scope) for id, weigher in weighers.items()}) for scope in scopes]
    if rows is None or rows.keep_all:
        return records
    reads = [read for weigher in weighers.values() for read in (*weigher.rule.reads, *weigher.rule.witnesses)]
    headers = {label_key(read.column) for read in reads if read.column}
    own = [id for id, weigher in weighers.items() if not all(read.outside for read in weigher.rule.reads)]
    filled = [id for id in own if weighers[id].rule.usual.filled]
    kept: list[tuple[Scope, Cells]] = []
    start = 0  # of the rows that the next total would add up
    for position, (scope, cells) in enumerate(records):
        incomplete = not all(cells[id].hits for id in filled)
        if not any(cells[id].hits for id in own) or is_heading(scope, headers):
            continue
        words, last = total_words(scope), position == len(records) - 1
        if words or (incomplete and last):
            summed = [id for id in own if any(_is_sum(id, cells, above) for above in (kept, kept[start:]))]
            if (words and summed) or (words == "all" and (incomplete or (last and len(own) < 3))):
                start = len(kept)
                continue
            if summed and len(kept) > 2:
                cells[summed[0]] = cells[summed[0]].doubted(
                    "unusual", "This row may be a total: it is the sum of those above"
                )
        kept.append((scope, cells))
    return kept


def _is_sum(id: str, cells: Cells, above: Sequence[tuple[Scope, Cells]]) -> bool:
    return any(adds_up(text, [t for _, row in above for t in row[id].texts]) for text in cells[id].texts)


def doubt_about_rows(rows: Rows, records: Sequence[Scope]) -> str | None:
    """A reason to think that records are missed, or that another table is taken for more of them."""
    listing = records[0].listing if records else None
    if listing and not rows.lookalikes and (missed := lookalikes(listing, records)):
        return f"“{shortened(listing.tree.text(missed[0]))}” is made like the rows, but is not read"
    if rows.one_table and (count := tables_of(records)) > 1:
        return f"The rows come from {count} tables, where there was one"
    return None
