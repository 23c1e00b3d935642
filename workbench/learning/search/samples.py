"""The few pages or rows on which the search tries its columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from workbench.learning.examples import Study
from workbench.learning.sampling import evenly
from workbench.learning.search.headers import is_unmarked_header
from workbench.learning.search.index import PageIndex
from workbench.learning.search.records import Record
from workbench.learning.search.spots import Spot, text_spots
from workbench.runtime.checks.rows import is_heading_row
from workbench.runtime.documents.document import Document
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.rows import Row
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.values.formats import Formats

PAGES = 8
_SEED_PAGES = 3
_ROWS = 14  # at equal steps
_ODD_ROWS = 6  # that are made unlike those
_SEED_ROWS = 3
_ODD_SEEDS = 2
_GIVEN_SEEDS = 4


@dataclass(eq=False)
class Sample:
    records: Sequence[Record]  # in page order; reads are tried on these
    seeds: Sequence[Record]  # those of them whose spots are gone through
    _texts: dict[Record, list[Spot]] = field(default_factory=dict)

    _elements: dict[Elements, object] = field(default_factory=dict)

    def elements_at(self, place: Elements) -> object:
        """Return what is equal for places that find the same elements in every record."""
        if place not in self._elements:
            found = [tuple(map(record.document.key, place.nodes(record.scope))) for record in self.records]
            self._elements[place] = (tuple(found), place.hidden)
        return self._elements[place]

    @property
    def is_of_pages(self) -> bool:
        return self.records[0].is_page

    def texts_of(self, seed: Record) -> list[Spot]:
        if seed not in self._texts:
            self._texts[seed] = text_spots(seed)
        return self._texts[seed]


def sample_of_pages(studies: Sequence[Study], formats: Formats | None = None) -> Sample:
    records = [Record(page_scope(study.document), study.setting(formats or Formats())) for study in studies]
    seeds = evenly(records, _SEED_PAGES)
    if len(seeds) > 1:
        counts = Counter(text for seed in seeds for text in {(piece.box.tag, piece.text) for piece in seed.pieces})
        shared = frozenset(text for text, count in counts.items() if count == len(seeds))
        for record in records:
            record.elsewhere = shared
    return Sample(records, seeds)


def sample_of_rows(rows: Sequence[Record], also: Iterable[Record] = ()) -> Sample:
    """Return rows from all over, the answered ones, `also`, and some that are made unlike all those."""
    given = [row for row in rows if row.answers]
    spread = evenly(rows, _ROWS)
    usual = evenly(spread[1:-1] or spread, _SEED_ROWS - 1)
    seeds = list(dict.fromkeys([*evenly(given, _GIVEN_SEEDS), spread[0], *usual, *also]))
    odd = _unlike(seeds, rows)
    chosen = {*given, *spread, *seeds, *odd}
    return Sample([row for row in rows if row in chosen], [*seeds, *odd[:_ODD_SEEDS]])


def _unlike(known: Sequence[Record], rows: Sequence[Record]) -> list[Record]:
    """Return the rows that add most kinds of element to the known ones, or lack most of the usual ones."""
    makes = {row: _make_of(row) for row in rows}
    covered = set[object]().union(*(makes[row] for row in known))
    always = frozenset.intersection(*(makes[row] for row in known))
    by_make = {make: row for row, make in reversed(makes.items())}
    found: list[Record] = []
    while by_make and len(found) < _ODD_ROWS:
        make = max(by_make, key=lambda make: len(make - covered) + len(always - make))
        if make <= covered and always <= make:
            break
        found.append(by_make.pop(make))
        covered |= make
        always &= make
    return found


def _make_of(row: Record) -> frozenset[object]:
    """Return the kinds of element that have a text of their own, whether they have more, and a table's filled cells."""
    kinds = [(box.kind, box.length > box.own_length) for box in row.boxes if box.own_length or box.link is box]
    cells = row.head.children if row.head.tag == "tr" else []
    return frozenset([*kinds, *(at for at, cell in enumerate(cells) if cell.length)])


def may_be_record(document: Document, row: Row) -> bool:
    if row.line is not None:
        return True
    index = document.aid(PageIndex)
    boxes = [box for member in filter(None, map(index.at, row.members)) for box in index.within(member)]
    if not any(box.own_length or box.tag == "img" for box in boxes):
        return False
    if _is_weighted_heading(document, row):
        return False
    return not is_heading_row(document, row.head) and not is_unmarked_header(document, row)


def _is_weighted_heading(document: Document, row: Row) -> bool:
    """Tell whether a table's row has just one text over several columns, such as "Energy (12.5%)"."""
    cells = document.children(row.head) if len(row.members) == 1 and document.tag(row.head) == "tr" else []
    if not cells or "colspan" not in document.attributes(cells[0]):
        return False
    text = document.text(cells[0])
    return text.rstrip(")").endswith("%") and not any(map(document.text, cells[1:]))
