"""Decide a whole column's cells together. Only those that stand out are weighed one by one."""

from __future__ import annotations

from collections.abc import Sequence

from .cells import Cell
from .parts import Hit
from .reads import Read
from .schema import Field
from .scopes import Listing, Scope
from .weighing import MOST_HITS, Weigher, cell_of_hits


def weigh_column(weigher: Weigher, scopes: Sequence[Scope]) -> list[Cell]:
    """Return a cell for each of a listing's rows, all of which are in `scopes`.

    They are what `weigh` gives, if their texts are of the field's type. That shows when the column is typed, and a cell
    that is not must then be weighed again.
    """
    field, rule, setting = weigher.field, weigher.rule, weigher.setting
    if field.many or rule.unsure or not rule.reads:
        return list(map(weigher.weigh, scopes))
    read = rule.reads[0]
    column = _hits_of(field, read, scopes[0].listing, 1 if rule.repeats else MOST_HITS)
    texts = [hits[0].text for hits in column if hits]
    odd = set() if field.is_link else field.value_type.placeholders_among(texts)
    for text_check in weigher.text_checks:
        odd |= text_check.odd_texts(texts)
    cells, usual = [], []
    for scope, hits in zip(scopes, column, strict=True):
        if hits and hits[0].text not in odd and (len(hits) == 1 or _repeat_one_text(hits)):
            cell = Cell(field, setting, scope, hits if len(hits) == 1 else hits[:1], read)
            usual.append(cell)
        elif hits or len(rule.reads) == 1:
            cell = weigher.decide(cell_of_hits(field, read, scope, setting, hits))
        else:
            cell = weigher.weigh(scope)
        cells.append(cell)
    for number in _doubted(weigher, usual) if usual else ():
        cell = weigher.decide(cells[number], fits=True)
        cells[number] = weigher.weigh(scopes[number]) if cell.problems else cell
    return cells


def _hits_of(field: Field, read: Read, listing: Listing, limit: int) -> list[list[Hit]]:
    """Return a read's hits in each row. A field's last are kept, since a correction often changes only its checks."""
    known = listing.document.aid(_latest_hits)
    key, way = (listing, field.id), (read, field.is_link, limit)
    if key not in known or known[key][0] != way:
        known[key] = way, read.run_on_each(listing, field.is_link, limit)
    return known[key][1]


def _latest_hits(document: object) -> dict[tuple[Listing, str], tuple[object, list[list[Hit]]]]:
    return {}


def _repeat_one_text(hits: list[Hit]) -> bool:
    return all(hit.text == hits[0].text for hit in hits)


def _doubted(weigher: Weigher, cells: list[Cell]) -> set[int]:
    """Return the rows whose cells may stand in an unusual place, or for which another read has another text."""
    numbers = set()
    for check in weigher.place_checks:
        numbers.update([cell.scope.number for cell in check.suspects(cells) if any(check.problems(cell))])
    for rival in weigher.rule.rivals:
        numbers.update(_heard(rival, cells)[0])
    for witness in weigher.rule.witnesses:
        if cells and not witness.counts:
            differing, cells = _heard(witness, cells)
            numbers.update(differing)
    return numbers


def _heard(read: Read, cells: list[Cell]) -> tuple[list[int], list[Cell]]:
    """Return the rows for which a read has another text than their cell, and the cells for which it has none."""
    column = read.run_on_each(cells[0].scope.listing, cells[0].field.is_link, MOST_HITS)
    differing, unheard = [], []
    for cell in cells:
        said = column[cell.scope.number]
        if not said:
            unheard.append(cell)
        elif said[0].text != cell.hits[0].text or (len(said) > 1 and not _repeat_one_text(said)):
            differing.append(cell.scope.number)
    return differing, unheard
