"""Leave out of a row set its headings, notices and buttons, where a selector can tell them from the records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.learning.sampling import evenly
from workbench.learning.search.fits import Fit
from workbench.learning.search.headers import is_unmarked_header
from workbench.learning.search.row_selectors import narrowed
from workbench.runtime.checks.rows import is_heading_row
from workbench.runtime.documents.data_files import is_from_data_file
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import AsAbove
from workbench.runtime.rules.rows import ElementRows, Rows

_COMPARED = 50  # rows of each kind


def records_only(fit: Fit) -> Rows:
    """Return the fit's rows, narrowed as far as possible without the loss of any record."""
    listing, rows = fit.row_set.listing, fit.row_set.rows
    document = listing.document
    kept = {record.scope.number for record in fit.kept if record.scope.listing is listing}
    good = [row.head for number, row in enumerate(listing.rows) if number in kept]
    others = [row for number, row in enumerate(listing.rows) if number not in kept]
    bad = [row for row in others if not is_heading_row(document, row.head)]
    # An empty row of today, such as a free day in a month's grid, may have a record tomorrow.
    strays = set(map(id, fit.strays))
    bad = [
        row
        for row in bad
        if id(row) in strays or document.hider(row.head) is not None or is_unmarked_header(document, row)
    ]
    reads_rows_above = any(isinstance(read.place, AsAbove) for one in fit.choices.values() for read in one.column.reads)
    if not bad or not good or reads_rows_above:
        return rows
    if isinstance(rows.shape, ElementRows):
        options = [*without(rows, document, good, [row.head for row in bad]), *_with_a_field(fit)]
        options[:0] = _in_one_list_of_a_file(rows, document, good[0])
        rows = narrowest(
            rows, options, document, [record.scope.row.head for record in fit.kept if record.document is document]
        )
    left = {document.key(row.head) for row in rows.find(document)}
    headers = [row for row in bad if document.key(row.head) in left and is_unmarked_header(document, row)]
    return replace(rows, except_texts=(*rows.except_texts, *dict.fromkeys(document.text(row.head) for row in headers)))


def without(rows: Rows, document: Document, good: Sequence[Node], bad: Sequence[Node]) -> Iterator[Rows]:
    return narrowed(rows, document, evenly(good, _COMPARED), evenly(bad, _COMPARED))


def narrowest(rows: Rows, options: Sequence[Rows], document: Document, needed: Sequence[Node]) -> Rows:
    """Return the first of the options with fewest rows, among those that keep the needed ones."""
    keys = set(map(document.key, needed))
    fewest = len(rows.find(document))
    for option in options:
        kept = {document.key(row.head) for row in option.find(document)}
        if keys <= kept and len(kept) < fewest:
            rows, fewest = option, len(kept)
    return rows


def _in_one_list_of_a_file(rows: Rows, document: Document, record: Node) -> list[Rows]:
    """A table that was made from a list in a data file is named for that list, which no redesign changes by chance."""
    names = [
        document.attributes(node).get("class") for node in document.lineage(record) if document.tag(node) == "table"
    ]
    if rows.css != "tr" or not is_from_data_file(document):
        return []
    return [replace(rows, css=f"table.{name} tr") for name in names if name]


def _with_a_field(fit: Fit) -> Iterator[Rows]:
    rows = fit.row_set.rows
    for choice in fit.choices.values() if rows.shape == ElementRows() else ():
        place = choice.column.read.place
        if isinstance(place, Elements) and place.is_own and '"' not in place.css and ":" not in place.css:
            yield replace(rows, css=f"{rows.css}:has({place.css.rpartition(' ')[2]})")
