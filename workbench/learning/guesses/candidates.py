"""A field's candidates: the best offers of a few records, as reads that are then tried on more."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from statistics import fmean, median

from workbench.learning.guesses import weights
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.names import is_figures
from workbench.learning.guesses.offers.offer import Offer, marked
from workbench.learning.guesses.offers.sources import offers_for
from workbench.learning.guesses.reading import reads_for
from workbench.learning.guesses.records import Record
from workbench.runtime.documents.outline import HEADING_TAGS
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import AsAbove, Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import Split
from workbench.runtime.rules.weighing import read_cell
from workbench.runtime.values.formats import Ambiguous, Formats
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Parsed

_OFFERS_KEPT = 25  # from each record
_OFFERS_TRIED = 10
_READS_TRIED = 6  # for each offer
_HITS = 4  # of one read in one record
_ECHOES = 2  # other places that count for a value
_TYPED = 8  # cells that are parsed
_DATES_OF_PAGE = 2
_MOSTLY = 0.85
_RANKS = 3
_LARGE = 10_000


@dataclass(frozen=True)
class Sample:
    records: Sequence[Record]  # on which reads are tried
    seeds: Sequence[Record]  # those of them that are gone through for offers
    page: Page | None = None  # the whole page, where the records are its rows
    ranked: dict[Field, list[Candidate]] = dataclasses.field(default_factory=dict)  # as far as worked out


@dataclass(frozen=True, eq=False)
class Candidate:
    read: Read
    cells: list[Cell]  # one for each record of the sample
    score: float

    @cached_property
    def fill(self) -> float:
        return fmean(bool(cell.hits) for cell in self.cells)

    @cached_property
    def distinct(self) -> int:
        return len({cell.text for cell in self.cells if cell.hits})

    @cached_property
    def several(self) -> float:
        """The share of records in which it finds more than one value."""
        return fmean(len(set(cell.texts)) > 1 for cell in self.cells)


class Candidates:
    """One field's search."""

    def __init__(self, field: Field, concept: Concept, sample: Sample) -> None:
        self.field = field
        self.concept = concept
        self.sample = sample
        self._kind = TYPES[concept.kind]
        self._identities: dict[tuple[Record, str], str] = {}
        self._offers = {seed: offers_for(field, concept, seed)[:_OFFERS_KEPT] for seed in sample.seeds}
        self._evidence = {seed: self._by_value(seed, offers) for seed, offers in self._offers.items()}
        self._cells: dict[Read, list[Cell]] = {}

    def ranked(self) -> list[Candidate]:
        """Best first."""
        queue = [(self._worth(seed, offer), seed, offer) for seed, offers in self._offers.items() for offer in offers]
        queue.sort(key=lambda entry: -entry[0])
        found: list[Candidate] = []
        tried = 0
        for worth, seed, offer in queue:
            best = max((candidate.score for candidate in found), default=0.0)
            if tried == _OFFERS_TRIED or worth < max(best - weights.OUT_OF_REACH, weights.ENOUGH - weights.VARIED):
                break
            if not any(self._covers(candidate, seed, offer) for candidate in found):
                tried += 1
                found += self._best_read(seed, offer)
        if self.concept.name == "date":
            found += [carried for candidate in found[:2] for carried in self._as_above(candidate)]
        return sorted(found, key=lambda candidate: -candidate.score)

    def _as_above(self, candidate: Candidate) -> Iterator[Candidate]:
        """A programme may print a date only in the first row of each day."""
        first, read = candidate.cells[0], candidate.read
        if first.scope.is_page or not first.hits or not read.place.is_own:
            return
        gaps = [cell.scope for cell in candidate.cells if not cell.hits]
        is_spanned = bool(gaps) and all(scope.select_spanning("[rowspan]") for scope in gaps)
        if candidate.fill > _MOSTLY and not is_spanned:
            return
        uncut = Read(read.place, read.take)
        for record, cell in zip(self.sample.records, candidate.cells, strict=True):
            if not cell.hits and (uncut.run(cell.scope, limit=1) or not _has_room(record, read)):
                return
        carried = Read(AsAbove(uncut), steps=read.steps)
        score = candidate.score + weights.GAPS * (1 - candidate.fill) - weights.AS_ABOVE * (not is_spanned)
        yield Candidate(carried, self._run(carried), score)

    def _identity(self, record: Record, text: str) -> str:
        if (record, text) not in self._identities:
            self._identities[record, text] = self._identified(record, text)
        return self._identities[record, text]

    def _identified(self, record: Record, text: str) -> str:
        if self._kind.is_text:
            return text_key(text).casefold()
        identity = self._kind.identity(text, record.setting)
        return identity[:5] if self.concept.kind == "time" else identity

    def _by_value(self, seed: Record, offers: list[Offer]) -> dict[str, float]:
        """How much other places back each value."""
        places: dict[str, list[Offer]] = {}
        for offer in offers:
            same = places.setdefault(self._identity(seed, offer.text), [])
            if not any(_overlap(offer, other) for other in same):
                same.append(offer)
        return {value: weights.ECHO * min(len(same) - 1, _ECHOES) for value, same in places.items()}

    def _worth(self, seed: Record, offer: Offer) -> float:
        return offer.score + self._evidence[seed][self._identity(seed, offer.text)]

    def _covers(self, candidate: Candidate, seed: Record, offer: Offer) -> bool:
        """Whether a candidate reads this offer already."""
        cell = candidate.cells[self.sample.records.index(seed)]
        if offer.spot is None:
            return candidate.read == offer.read
        is_enough = candidate.fill == 1 or (candidate.read.steps == (*offer.spot.steps, *offer.steps))
        return bool(cell.hits) and is_enough and _is_read_as(seed, offer, cell) and _same_items(candidate.read, offer)

    def _best_read(self, seed: Record, offer: Offer) -> list[Candidate]:
        tried = []
        for cost, read in islice(reads_for(offer, seed, self.field, self.concept), _READS_TRIED):
            cells = self._run(read)
            if not any(cell.hits for cell in cells):
                continue
            evidence = self._evidence_for(cells)
            score = (
                (1 - weights.OWN_SHARE) * evidence
                + weights.OWN_SHARE * self._worth(seed, offer)
                - weights.FRAGILE * cost
            )
            candidate = Candidate(read, cells, score)
            tried.append(replace(candidate, score=score + self._across(candidate)))
            is_whole = candidate.fill == 1 and not candidate.several and not self.field.many
            if is_whole and evidence > offer.score - weights.CLOSE:
                break
        return sorted(tried, key=lambda candidate: -candidate.score)[:1]

    def _run(self, read: Read) -> list[Cell]:
        if read not in self._cells:
            limit = None if self.field.many else _HITS
            records = self.sample.records
            self._cells[read] = [read_cell(self.field, read, one.scope, one.setting, limit) for one in records]
        return self._cells[read]

    def _evidence_for(self, cells: list[Cell]) -> float:
        """What the seeds say for the values that a read finds in them."""
        scores = []
        for record, cell in zip(self.sample.records, cells, strict=True):
            if cell.hits and record in self._offers:
                same = (offer for offer in self._offers[record] if _is_read_as(record, offer, cell))
                scores.append(next((self._worth(record, offer) for offer in same), 0.0) * self._related(record, cell))
        return fmean(scores or [0.0])

    def _related(self, record: Record, cell: Cell) -> float:
        """The share of a list's items that stand with its first, or that are named as the field's themselves."""
        first = record.page.at(cell.node)
        if not self.field.many or first is None or self._kind.is_link or (cell.read and _takes_each(cell.read)):
            return 1.0
        wrappers = record.wrappers(first)
        holder = wrappers[-1].parent if wrappers[-1].tag in ("a", "li", "span") else first
        boxes = [record.page.at(hit.nodes[0]) for hit in cell.hits]
        return fmean(
            box is None or (holder or first).holds(box) or marked(self.concept, record, box) > 0 for box in boxes
        )

    def _across(self, candidate: Candidate) -> float:
        """What only several records can show."""
        cells = [cell for cell in candidate.cells if cell.hits]
        said = fmean(bool(cell.hits or cell.placeholder) for cell in candidate.cells)
        score = 0.0 if self.concept.sparse else -weights.GAPS * (1 - said)
        if not self.field.many and (candidate.read.is_shown or self.concept.kind != "image"):
            score -= weights.SEVERAL * candidate.several
        if self.field.many:
            score += weights.MORE_ITEMS * any(len(cell.hits) > 1 for cell in cells)
        distinct = candidate.distinct
        if len(cells) > 1:
            varied = weights.VARIED_LINK if self.concept.name == "link" else weights.VARIED
            score += varied * (distinct - 1) / (len(cells) - 1)
            if distinct == 1 and self.concept.varies and not self._is_the_pages_day(cells[0]):
                is_site_wide = cells[0].scope.is_page or self.concept.looks == "code"
                score -= weights.CONSTANT if is_site_wide else weights.CONSTANT_IN_ROWS
            if self.concept.of_page and not cells[0].scope.is_page and distinct > _DATES_OF_PAGE:
                score -= weights.CONSTANT  # what is said of the whole list is the same in its rows
        if self.concept.holds.all and candidate.read.counts:  # it may be a venue here and a date there
            language = cells[0].setting.language
            score -= weights.UNREADABLE * any(is_figures(cell.text, language) for cell in cells[:_TYPED])
        if self.field.is_typed:
            score += self._as_values(cells[:: len(cells) // _TYPED + 1])
        return score

    def _is_the_pages_day(self, cell: Cell) -> bool:
        """A heading that is a date and nothing else, as over a cinema's films."""
        if self.concept.name != "date" or cell.scope.is_page or cell.document.tag(cell.node) not in HEADING_TAGS:
            return False
        return cell.text == cell.document.text(cell.node)

    def _as_values(self, cells: list[Cell]) -> float:
        setting = replace(cells[0].setting, formats=Formats(time_zone="local"))
        outcomes = self._kind.parse_column([(cell.texts[0], cell.context()) for cell in cells], setting)
        score = -weights.UNREADABLE * fmean(not isinstance(outcome, Parsed | Ambiguous) for outcome in outcomes)
        score -= weights.LATER * fmean(isinstance(outcome, Ambiguous) for outcome in outcomes)
        values = [outcome.value for outcome in outcomes if isinstance(outcome, Parsed) and outcome.value is not None]
        amounts = [amount for amount in map(self._kind.amount, values) if amount is not None]
        if len(amounts) > _RANKS and amounts == list(range(1, len(amounts) + 1)) and self.concept.name:
            score -= weights.CONSTANT  # the rows' own numbers
        return score + weights.COLUMN_LOOK * _look_of(self.concept.looks, amounts)


def _has_room(record: Record, read: Read) -> bool:
    """Whether a row that lacks a value has a place for it, and is more than a notice."""
    has_place = isinstance(read.place, Elements) and bool(read.place.nodes(record.scope))
    return len(record.pieces) > 1 and (has_place or record.head.tag == "tr")


def _same_items(read: Read, offer: Offer) -> bool:
    """Two reads of a list may share only their first item."""
    each = read.place.each if isinstance(read.place, Elements) else None
    splits = [[step for step in steps if isinstance(step, Split)] for steps in (read.steps, offer.steps)]
    return each == offer.each and splits[0] == splits[1]


def _takes_each(read: Read) -> bool:
    return isinstance(read.place, Elements) and read.place.each is not None and read.place.is_labelled


def _is_read_as(record: Record, offer: Offer, cell: Cell) -> bool:
    if cell.texts[0] != offer.text:
        return False
    if offer.spot is None:
        return cell.read == offer.read
    box = record.page.at(cell.node)
    return box is not None and (box.holds(offer.spot.box) or offer.spot.box.holds(box))


def _look_of(looks: str, amounts: list[Decimal]) -> float:
    """From -1 to 1: whether a column's amounts are like those of a fund's weights, or of its market values."""
    if len(amounts) < 2:
        return 0.0
    is_falling = amounts == sorted(amounts, reverse=True)
    if looks == "share":
        is_mixed = 4 * sum(amount < 0 for amount in amounts) >= len(amounts)
        return -1.0 if is_mixed or sum(amounts) > 110 else float(is_falling)
    if looks == "large":
        return (is_falling + (1 if median(amounts) >= _LARGE else -1)) / 2
    return 0.0


def _overlap(ours: Offer, theirs: Offer) -> bool:
    if ours.spot is None or theirs.spot is None:
        return ours.spot is theirs.spot  # all structured data has one author
    return ours.spot.box.holds(theirs.spot.box) or theirs.spot.box.holds(ours.spot.box)
