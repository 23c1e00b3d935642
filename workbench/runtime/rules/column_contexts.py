"""A column's texts with what stands around them. Figures that stand alike share one context, which is asked once."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..values import value_type
from ..values.context import BareCell, Context
from ..values.signs import marked_sign
from .cells import Cell
from .context import HitContext
from .currencies import currency_headers
from .places import Elements
from .reads import Read
from .scopes import Listing
from .takes import TEXT

_LONG = 8  # cells; fewer are quicker to ask one by one than the page is to search
_SIGN_ON_ITS_OWN = re.compile(r"\n(?![-−]+\n)[-−+()%$€£¥₹][-−+()%$€£¥₹\s]*(?<=\n)")


def texts_in_context(cells: Sequence[Cell]) -> list[value_type.Cell]:
    """Return each text of these cells with a context of its own."""
    return [(hit.text, HitContext(cell.scope, hit, cell.read)) for cell in cells for hit in cell.hits]


def figures_in_context(cells: Sequence[Cell]) -> list[value_type.Cell]:
    """Return the same, but with one context for all the table cells that have the same attributes and only a figure."""
    read, document = cells[0].read, cells[0].document
    if len(cells) < _LONG or not read or not _stand_alone(read, cells[0].scope.listing):
        return texts_in_context(cells)
    shared: dict[tuple[tuple[str, str], ...], Context | None] = {}
    found: list[value_type.Cell] = []
    for cell in cells:
        hit = cell.hits[0]
        node = hit.nodes[0]
        context = None
        if cell.read is read and len(cell.hits) == 1 and document.tag(node) == "td" and document.is_leaf(node):
            attributes = tuple(document.attributes(node).items())
            if attributes not in shared:
                shared[attributes] = _bare(cell)
            context = shared[attributes]
        if context is None:
            found += texts_in_context([cell])
        else:
            found.append((hit.text, context))
    return found


def _bare(cell: Cell) -> Context | None:
    """Return the context of all cells with this one's attributes, unless those may give a sign or a currency."""
    own = cell.context()
    if marked_sign(own) or not cell.document.attributes(cell.node).keys().isdisjoint(("itemprop", "rowspan")):
        return None
    return BareCell(own.has_point(), own.is_in_full())


def _stand_alone(read: Read, listing: Listing) -> bool:
    """Return whether a read takes whole cells of a table's rows, in which no other cell has a sign or a currency."""
    document = listing.document
    if not (isinstance(read.place, Elements) and read.place.is_own and read.take == TEXT and not read.steps):
        return False
    known = document.aid(_plain_tables)
    if listing not in known:
        is_table = all(document.tag(row.head) == "tr" and len(row.members) == 1 for row in listing.rows)
        known[listing] = is_table and not _SIGN_ON_ITS_OWN.search("".join([*listing.texts, "\n"]))
    if not known[listing]:
        return False
    headers = currency_headers(read)
    return not headers or headers.isdisjoint(map(document.text, document.holding("currency")))


def _plain_tables(document: object) -> dict[Listing, bool]:
    return {}
