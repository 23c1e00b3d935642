"""Rank a page's lists by how well a schema fits each."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from statistics import fmean

from workbench.learning.examples import Study
from workbench.learning.guesses import weights
from workbench.learning.guesses.assignment import Guess, Wanted, assign
from workbench.learning.guesses.candidates import Sample
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.lists import Found, json_lists_in, lists_in
from workbench.learning.guesses.records import Record
from workbench.learning.guesses.samples import may_be_record, sample_of, sample_of_rows
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import Listing
from workbench.runtime.values.types import TYPES

_LISTS_TRIED = 7
_MINOR_GAPS = 3  # missing optional fields that count against a list
_TELLING = 3  # fields that tell rows apart
_MENU_ITEM = 20  # characters


@dataclass(frozen=True)
class ListGuess:
    rows: Rows
    listing: Listing
    sample: Sample
    guesses: dict[str, Guess]
    fit: float  # from 0 to 1
    complete: float  # the share of its rows that have what makes a record
    alike: float  # how much of their make those share
    worth: float  # its fit, its size and its standing together

    @cached_property
    def records(self) -> frozenset[tuple[str, ...]]:
        """What tells its rows apart: the texts of its first fields."""
        reads = [guess.best.read for guess in self.guesses.values()][:_TELLING]
        found = set()
        for scope in self.listing.scopes():
            found.add(tuple("".join(hit.text for hit in read.run(scope, limit=1)) for read in reads))
        return frozenset(texts for texts in found if any(texts[:1]))

    @cached_property
    def timed(self) -> int:
        """How many rows of the sample have a time of their own."""
        for guess in self.guesses.values():
            if guess.best.cells[0].field.type == "time" and guess.best.read.place.is_own:
                return sum(guess.filled)
        return 0

    def is_list_of_its_own(self, best: ListGuess) -> bool:
        """Whether it is worth showing beside the best, and is not a mere scrap of the page."""
        return self.complete >= weights.MOSTLY_RECORDS and self.fit >= best.fit / 2 and len(self.sample.records) > 1


def ranked_lists(wanted: Wanted, study: Study, check: Callable[[], None], every: bool = False) -> list[ListGuess]:
    """Best first. Without `every`, lists that can no longer be the best are not tried."""
    document = study.document
    kinds = {concept.kind for _, concept in wanted if _is_telling(concept)}
    core = [(field, concept) for field, concept in wanted if is_core(field, concept)]
    tried: list[ListGuess] = []

    def try_all(lists: list[Found]) -> None:
        for found in lists:
            check()
            best = max((one.worth for one in tried), default=0)
            if not every and _size(2 * len(found.members)) * found.standing <= best:
                continue
            listing = Listing(document, found.members)
            sample = sample_of_rows(study, listing)
            if every or not core or _may_win(_tried(core, found, listing, sample), best):
                tried.append(_tried(wanted, found, listing, sample))

    try_all(lists_in(document, kinds)[:_LISTS_TRIED])
    best = max(tried, key=lambda one: one.worth, default=None)
    if every or best is None or best.fit < weights.GOOD_FIT or best.complete < weights.GOOD_FIT:
        try_all(json_lists_in(document, [concept for _, concept in wanted], kinds))
    ranked = sorted((one for one in tried if one.fit >= weights.LEAST_FIT), key=lambda one: -one.worth)
    for one in ranked[1:]:
        if _widens(one, ranked[0]) or _trims(one, ranked[0]) or _has_a_time_each(one, ranked[0]):
            ranked.remove(one)
            ranked.insert(0, one)
    return [*(_by_its_records(wanted, best) for best in ranked[:1]), *ranked[1:]]


def _by_its_records(wanted: Wanted, found: ListGuess) -> ListGuess:
    """Guess again without the rows that have no date, as an introduction among a page's paragraphs has none."""
    dates = [
        found.guesses[field.id] for field, concept in wanted if concept.name == "date" and field.id in found.guesses
    ]
    records = list(compress(found.sample.records, dates[0].filled)) if dates else []
    if not len(found.sample.records) / 2 < len(records) < len(found.sample.records):
        return found
    sample = sample_of(records, found.sample.page)
    guesses = assign(wanted, sample)
    if any(is_core(field, concept) and field.id in found.guesses.keys() - guesses.keys() for field, concept in wanted):
        return found
    return replace(found, sample=sample, guesses=guesses)


def _may_win(by_core: ListGuess, best: float) -> bool:
    """A film's showings have their title and date above them, so those fields alone say nothing of such rows."""
    is_all_above = bool(by_core.guesses) and not any(one.best.read.place.is_own for one in by_core.guesses.values())
    return is_all_above or by_core.worth > weights.WITHIN_REACH * best


def _heads(one: ListGuess) -> set[int]:
    return {one.listing.document.key(row.head) for row in one.listing.rows}


def _widens(wider: ListGuess, best: ListGuess) -> bool:
    """Whether a list has the rows of the best and more that are as good: another month, or every other row."""
    is_as_good = wider.fit >= best.fit - weights.WIDER and wider.complete >= best.complete - weights.WIDER / 4
    return is_as_good and wider.rows.shape == best.rows.shape and _heads(wider) > _heads(best) and _adds(wider, best)


def _adds(wider: ListGuess, narrower: ListGuess) -> bool:
    """Whether most of its further rows are further records, and no copies in a slider or for small screens."""
    more_rows = len(wider.listing.rows) * wider.complete - len(narrower.listing.rows) * narrower.complete
    return 2 * (len(wider.records) - len(narrower.records)) > more_rows


def _trims(narrower: ListGuess, best: ListGuess) -> bool:
    """Whether a list has the records of the best, without its other rows."""
    records = len(best.listing.rows) * best.complete
    is_cleaner = narrower.complete > best.complete + weights.WIDER / 4 and narrower.fit >= best.fit - weights.WIDER / 4
    if not _heads(narrower) < _heads(best):
        return False
    if is_cleaner and len(narrower.listing.rows) >= weights.KEPT_BY_TRIMMING * records:
        return True
    return narrower.fit >= best.fit - weights.WIDER and narrower.records >= best.records


def _has_a_time_each(other: ListGuess, best: ListGuess) -> bool:
    """Whether a list has the same events as the best, whose rows are whole days, or halves of an event."""
    if (
        other.timed < len(other.sample.records)
        or other.fit < best.fit - weights.WIDER
        or other.complete < best.complete
    ):
        return False
    if len(other.listing.rows) > len(best.listing.rows):
        return best.timed > 0 and _lies_in(other, best) and other.alike >= best.alike - weights.WIDER
    return 3 * best.timed < 2 * len(best.sample.records) and other.fit > best.fit and _lies_in(best, other)


def _lies_in(inner: ListGuess, outer: ListGuess) -> bool:
    """Whether each row of one list is within a row of the other, and each of those has one."""
    owners = [outer.listing.owner(row.head) for row in inner.listing.rows]
    return None not in owners and len(set(owners)) == len(outer.listing.rows)


def _is_telling(concept: Concept) -> bool:
    kind = TYPES[concept.kind]
    return (kind.is_temporal or kind.is_numeric) and not concept.sparse and not concept.of_page


def _size(count: float) -> float:
    return math.log2(1 + count)


def _tried(wanted: Wanted, found: Found, listing: Listing, sample: Sample) -> ListGuess:
    guesses = assign(wanted, sample) if sample.records else {}
    fit = 0.0 if _is_menu(sample, guesses) else _fit(wanted, guesses)
    completes = _complete(wanted, guesses)
    complete = fmean(completes or [False])
    count = sum(may_be_record(listing.document, row) for row in found.members) * complete * _distinct(guesses)
    likeness = alike(list(compress(sample.records, completes)))
    worth = fit**2 * _size(count) * found.standing * math.sqrt(likeness)
    return ListGuess(found.rows, listing, sample, guesses, fit, complete, likeness, worth)


def _distinct(guesses: dict[str, Guess]) -> float:
    """The share of rows that are no copy of another."""
    rows = list(zip(*([cell.text for cell in guess.best.cells] for guess in guesses.values()), strict=True))
    return len(set(rows)) / len(rows) if rows else 0.0


def alike(records: list[Record]) -> float:
    """From 0 to 1. Records are made of the same parts; the parts of a record are not."""
    made_of = [{(box.tag, *box.attributes.get("class", "").split()[:1]) for box in one.boxes} for one in records]
    counts = Counter(part for parts in made_of for part in parts)
    usual = {part for part, count in counts.items() if 2 * count > len(made_of)}
    return fmean([(len(parts & usual) + 1) / (len(parts | usual) + 1) for parts in made_of] or [0.0])


def _is_menu(sample: Sample, guesses: dict[str, Guess]) -> bool:
    """Rows that are each one short link, with no date or amount, fit any schema of names and links."""
    if any(guess.best.cells[0].field.is_typed for guess in guesses.values()):
        return False
    pieces = [seed.pieces for seed in sample.seeds]
    return all(len(own) == 1 and own[0].box.link and len(own[0].text) < _MENU_ITEM for own in pieces)


def _importance(field: Field, concept: Concept) -> float:
    if concept.sparse or concept.of_page:
        return 0.0
    return 2.0 if is_core(field, concept) else 1.0


def is_core(field: Field, concept: Concept) -> bool:
    """Whether a row without it is hardly a record."""
    return field.required or concept.looks == "name" or concept.name in vocabulary()["core"]


def _fit(wanted: Wanted, guesses: dict[str, Guess]) -> float:
    total = 0.0
    completes = _complete(wanted, guesses)
    for field, concept in wanted:
        guess = guesses.get(field.id)
        if guess and any(compress(guess.filled, completes)):  # or else the rows are halves of records
            quality = 0.5 + 0.5 * min(1.0, guess.best.score / (weights.SURE + weights.CLOSE))
            if not field.many and (is_core(field, concept) or concept.kind == "time"):
                quality *= 1 - guess.best.several  # a row with several titles is a group of rows
            total += _importance(field, concept) * quality
    if not any(guess.best.read.place.is_own for guess in guesses.values()):
        return 0.0
    found = sum(_importance(field, concept) for field, concept in wanted if field.id in guesses)
    missing = [_importance(field, concept) for field, concept in wanted if field.id not in guesses]
    minor = missing.count(1.0)  # few sites have all of a template's optional fields
    return total / (found + sum(missing) - minor + min(minor, _MINOR_GAPS) or 1.0)


def _complete(wanted: Wanted, guesses: dict[str, Guess]) -> list[bool]:
    """For each record of the sample, whether it has the fields that make a record."""
    core = [guesses[field.id] for field, concept in wanted if field.id in guesses and is_core(field, concept)]
    if core:
        return [all(cells) for cells in zip(*(guess.filled for guess in core), strict=True)]
    return [any(cells) for cells in zip(*(guess.filled for guess in guesses.values()), strict=True)]
