"""Try one set of rows: seat the given records in it, learn the fields, and say how good the result is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from workbench.learning import weights
from workbench.learning.examples import Study
from workbench.learning.marking import Marked, mark
from workbench.learning.reads.records import Seat, learn_fields
from workbench.learning.rows.selectors import narrowed
from workbench.learning.rows.sightings import Sighting, seat
from workbench.learning.rows.worth import fill_of, starts_with_header, worth_of
from workbench.learning.search import Search
from workbench.runtime.checks.rows import is_heading_row
from workbench.runtime.documents.document import Document
from workbench.runtime.rules.rows import ElementRows, NoRecord, Rows
from workbench.runtime.rules.ruleset import Ruleset, Variant
from workbench.runtime.rules.scopes import Listing

_COMPARED = 50  # rows of each kind, to tell the wanted from the unwanted
_NEARLY_EMPTY = 0.4
Item = TypeVar("Item")


class Merit(NamedTuple):
    """More is better, and an earlier part outweighs all later ones."""

    fields_right: int
    values_right: int
    worth: float
    cheapness: float


@dataclass(frozen=True)
class Seating:
    rows: Rows
    cost: float
    listings: dict[Study, Listing]
    seats: list[Seat]
    inside: int  # how many of the given values lie in their records' rows

    @property
    def count(self) -> int:
        return sum(len(listing.rows) for listing in self.listings.values())


@dataclass(frozen=True)
class Attempt:
    seating: Seating
    variant: Variant
    marked: list[Marked]
    merit: Merit

    @property
    def passes(self) -> bool:
        return not self.merit.values_right


def listing_of(document: Document, rows: Rows) -> Listing:
    known = document.aid(_listings)
    key = (rows.css, rows.shape, rows.after_label, rows.except_texts)
    if key not in known:
        known[key] = Listing.of(document, rows)
    return known[key]


def _listings(document: Document) -> dict[object, Listing]:
    return {}


def seated(rows: Rows, cost: float, studies: Sequence[Study], sightings: Sequence[Sighting]) -> Seating | None:
    """None unless each record has a row of its own."""
    listings = {study: listing_of(study.document, rows) for study in studies}
    seats, inside = [], 0
    for study, listing in listings.items():
        own = sorted((sighting for sighting in sightings if sighting.study is study), key=lambda found: found.record)
        found = seat(listing, own)
        if found is None:
            return None
        seats += [Seat(study, listing.scope(row), sighting.record) for sighting, row in found[0].items()]
        inside += found[1]
    return Seating(rows, cost, listings, seats, inside)


def attempt(rules: Ruleset, seating: Seating, start: Variant, relearn: set[str], search: Search) -> Attempt:
    """The fields of `start` keep their rules, but for those to relearn."""
    ids = relearn | ({field.id for field in rules.schema.fields} - start.fields.keys())
    seats = [*seating.seats, *_other_rows(seating, search.breadth.rows)]
    learned = learn_fields(rules, ids, seats, start, search)
    variant = start.model_copy(update={"rows": seating.rows}).with_rules({id: new.rule for id, new in learned.items()})
    marked = _marked(rules, variant, seating)
    if reasons := _wrongly_left_out(seating, marked):
        variant = variant.model_copy(update={"rows": replace(seating.rows, keep=(*seating.rows.keep, *reasons))})
        marked = _marked(rules, variant, seating)
    cost = seating.cost + sum(new.cost for new in learned.values())
    return Attempt(seating, variant, marked, _merit(variant, marked, cost))


def _marked(rules: Ruleset, variant: Variant, seating: Seating) -> list[Marked]:
    alone = rules.model_copy(update={"variants": (variant,)})
    return [mark(alone, study, listing.scopes()) for study, listing in seating.listings.items()]


def _other_rows(seating: Seating, most: int) -> Iterator[Seat]:
    taken = {scope for _, scope, _ in seating.seats}
    for study, listing in seating.listings.items():
        for number in evenly(range(len(listing.rows)), most // len(seating.listings) + 1):
            scope = listing.scope(number)
            if scope not in taken and not is_heading_row(study.document, scope.row.head):
                yield Seat(study, scope)


def _wrongly_left_out(seating: Seating, marked: list[Marked]) -> list[NoRecord]:
    """The reasons for which given records were taken for no records."""
    given = {scope for _, scope, _ in seating.seats}
    reasons = {
        reason for page in marked if page.misread for entry, reason in page.traced.left_out if entry.scope in given
    }
    return sorted(reasons - {NoRecord.EMPTY})


def _merit(variant: Variant, marked: list[Marked], cost: float) -> Merit:
    wrong = [difference.field.id for page in marked for difference in page.misread]
    worth = sum(worth_of(page, variant) for page in marked)
    if worth > 0:
        # A narrow row that reads most fields from outside itself is usually a part of the real row.
        worth *= (len(variant.own_fields()) / (len(variant.fields) or 1)) ** 2
        if all(max(page.pairs.values(), default=-1) == len(page.pairs) - 1 for page in marked):
            worth *= weights.GIVEN_IN_TURN
    return Merit(-len(set(wrong)), -len(wrong), worth, -cost)


def narrower_rows(tried: Attempt) -> Iterator[Rows]:
    """Without the rows that were rejected, that are a header, or that are nothing like the given ones."""
    rows, filled = tried.seating.rows, tried.variant.own_fields(filled=True)
    for marked in tried.marked:
        entries = marked.traced.entries
        header = {0} if starts_with_header(marked) else set()
        extra = {found.row for found in marked.differences if found.record is None and found.row is not None}
        unlike = {row for row, entry in enumerate(entries) if fill_of(entry, filled) <= _NEARLY_EMPTY}
        unwanted = sorted(header | (extra or unlike))
        if not unwanted or not marked.pairs:
            continue
        if isinstance(rows.shape, ElementRows):
            wanted = [entries[row].head for row in evenly(list(marked.pairs.values()), _COMPARED)]
            yield from narrowed(
                rows, marked.study.document, wanted, [entries[row].head for row in unwanted[:_COMPARED]]
            )
        if all(entries[row].hider is not None for row in unwanted):
            yield replace(rows, drop_hidden=True)
        if set(unwanted) <= {*header, *map(marked.traced.row_at, marked.study.rejected())}:
            texts = [entries[row].scope.row.line or marked.study.document.text(entries[row].head) for row in unwanted]
            yield replace(rows, except_texts=(*rows.except_texts, *texts))
        return


def evenly(items: Sequence[Item], count: int) -> list[Item]:
    if len(items) <= count:
        return list(items)
    return [items[number * (len(items) - 1) // max(count - 1, 1)] for number in range(count)]
