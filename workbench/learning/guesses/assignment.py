"""Give each field its best place, all fields together, and keep a close rival as a question."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Boxes
from workbench.learning.guesses.candidates import Candidate, Candidates, Sample
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.names import heading_rank
from workbench.learning.guesses.offers.sources import find_titles
from workbench.learning.guesses.records import LONGEST_SPOT
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import Find
from workbench.runtime.values.money import MoneyType
from workbench.runtime.values.times import TimeType
from workbench.runtime.values.types import TYPES

Wanted = Sequence[tuple[Field, Concept]]
_SOME = 0.15
_LABEL = 20  # characters
_SIGNS = " \n,:|·•/–—-"
_RIVALS = 2
_WITNESSES = 2


@dataclass(frozen=True)
class Guess:
    best: Candidate
    fallbacks: tuple[Candidate, ...] = ()  # for the records in which the best finds nothing
    rivals: tuple[Read, ...] = ()  # nearly as good, and they give other values
    witnesses: tuple[Read, ...] = ()  # they give the same values

    @property
    def filled(self) -> list[bool]:
        """For each record of the sample."""
        columns = [candidate.cells for candidate in (self.best, *self.fallbacks)]
        return [any(cell.hits for cell in cells) for cells in zip(*columns, strict=True)]

    @property
    def reads(self) -> tuple[Read, ...]:
        return tuple(candidate.read for candidate in (self.best, *self.fallbacks))


def assign(
    wanted: Wanted, sample: Sample, taken: Iterable[list[Cell]] = (), check: Callable[[], None] = lambda: None
) -> dict[str, Guess]:
    """By field id. `taken` are the cells of fields that have their places already."""
    find_titles(sample.seeds)
    ranked = {}
    for field, concept in wanted:
        check()
        if field not in sample.ranked:
            sample.ranked[field] = Candidates(field, concept, sample).ranked()
        ranked[field.id] = sample.ranked[field]
    taken = list(taken)
    chosen = _dealt(ranked, taken)
    for id, candidates in ranked.items():  # a field that lost its best place may have needed it more
        if candidates and chosen.get(id) is not candidates[0]:
            chosen = max(chosen, _dealt(ranked, taken, first=id), key=_total)
    taken += [candidate.cells for candidate in chosen.values()]
    guesses = {}
    for field, concept in wanted:
        if best := chosen.get(field.id):
            others = [cells for cells in taken if cells is not best.cells]
            free = [other for other in ranked[field.id] if other is not best and is_free(other.cells, others)]
            free = [other for other in free if not _only_adds_others(concept, best, other, others)]
            free = [other for other in free if not _repeats_another(best, other, others)]
            guesses[field.id] = _guess(concept, best, free)
    return guesses


def _dealt(ranked: dict[str, list[Candidate]], taken: list[list[Cell]], first: str = "") -> dict[str, Candidate]:
    """The surest pairs of field and place first."""
    pairs = [(id, candidate) for id, candidates in ranked.items() for candidate in candidates]
    taken = list(taken)
    chosen: dict[str, Candidate] = {}
    for id, candidate in sorted(pairs, key=lambda pair: (pair[0] != first, -pair[1].score)):
        if id not in chosen and _is_enough(candidate) and is_free(candidate.cells, taken):
            chosen[id] = candidate
            taken.append(candidate.cells)
    return chosen


def _is_enough(candidate: Candidate) -> bool:
    """Many a programme gives a time or a price for only some of its rows."""
    first = candidate.cells[0]
    is_time_or_price = isinstance(first.field.value_type, TimeType | MoneyType)
    if is_time_or_price and not first.scope.is_page and candidate.fill >= _SOME:
        return candidate.score + weights.GAPS * (1 - candidate.fill) / 2 >= weights.ENOUGH
    return candidate.score >= weights.ENOUGH


def _total(chosen: dict[str, Candidate]) -> float:
    return sum(candidate.score for candidate in chosen.values())


def is_free(own: list[Cell], taken: Iterable[list[Cell]]) -> bool:
    for cells in taken:
        both = [(ours, theirs) for ours, theirs in zip(own, cells, strict=True) if ours.hits and theirs.hits]
        if both and 2 * sum(_same_place(ours, theirs) for ours, theirs in both) > len(both):
            return False
    return True


def _same_place(ours: Cell, theirs: Cell) -> bool:
    """A date may stand within a title, but two texts or two amounts may not share their words."""
    mine, yours = ours.hits[0], theirs.hits[0]
    document = ours.document
    if ours.field.is_link and theirs.field.is_link and mine.text == yours.text:
        return True
    if not (document.holds(ours.node, theirs.node) or document.holds(theirs.node, ours.node)):
        return False
    if ours.read and theirs.read and ours.read.json_path != theirs.read.json_path:
        return False
    if document.key(ours.node) == document.key(theirs.node) and mine.text == yours.text:
        return mine.before == yours.before
    both_figures = ours.field.value_type.is_numeric and theirs.field.value_type.is_numeric
    if both_figures or (_is_short_text(ours) and _is_short_text(theirs)):
        return mine.text in yours.text or yours.text in mine.text
    return mine.text == yours.text


def _only_adds_others(concept: Concept, best: Candidate, other: Candidate, taken: list[list[Cell]]) -> bool:
    """A card's whole link is its title and its date, and no second title. Running text may keep its price line."""
    if not TYPES[concept.kind].is_text:
        return False
    for at, (ours, theirs) in enumerate(zip(best.cells, other.cells, strict=True)):
        shorter, longer = ours.text, theirs.text
        if concept.looks == "prose":
            shorter, longer = sorted((shorter, longer), key=len)
        rest = longer.replace(shorter, "", 1)
        values = [cells[at].text for cells in taken if cells[at].hits and cells[at].text in rest]
        if not (shorter and shorter in longer and values):
            return False
        if len(rest.strip(_SIGNS)) - sum(map(len, values)) > _LABEL * (concept.looks == "prose") + len(values):
            return False
    return True


def _repeats_another(best: Candidate, other: Candidate, taken: list[list[Cell]]) -> bool:
    """A row's end time, said a second time, is no rival of its start."""
    if best.cells[0].scope.is_page or _texts(other.cells) == _texts(best.cells):
        return False
    return _texts(other.cells) in map(_texts, taken)


def _texts(cells: list[Cell]) -> list[list[str]]:
    return [cell.texts for cell in cells]


def _is_short_text(cell: Cell) -> bool:
    is_cut_out = cell.read is not None and any(isinstance(step, Find) for step in cell.read.steps)
    return cell.field.value_type.is_text and not is_cut_out and len(cell.hits[0].text) < LONGEST_SPOT


def _guess(concept: Concept, best: Candidate, others: list[Candidate]) -> Guess:
    guess = Guess(best)
    for other in others:
        if _differ(concept, best, other):
            if _is_close(concept, best, other) and len(guess.rivals) < _RIVALS:
                guess = replace(guess, rivals=(*guess.rivals, other.read))
        elif _fills_gaps(concept, guess, other):
            guess = replace(guess, fallbacks=(*guess.fallbacks, other))
        elif _backs(best, other) and len(guess.witnesses) < _WITNESSES:
            guess = replace(guess, witnesses=(*guess.witnesses, other.read))
    return guess


def _is_close(concept: Concept, best: Candidate, other: Candidate) -> bool:
    """Many rows prove more than a few pages do. Two spellings of one name are closer than their scores say.

    A description is always near its own paragraphs, so only a near tie counts there.
    """
    if not best.cells[0].scope.is_page and _is_no_question(concept, best, other):
        return False
    margin = weights.CLOSE
    if concept.looks != "prose" and (best.score < weights.SURE or best.cells[0].scope.is_page):
        margin = weights.CLOSE_IF_UNSURE
    if concept.looks != "prose" and other.score >= weights.RECOGNISED and _are_kin(best, other):
        margin = weights.CLOSE_IF_KIN
    if concept.looks == "name" and _is_the_greater_heading(other, best):
        margin = weights.CLOSE_IF_KIN
    return other.score >= max(best.score - margin, weights.ENOUGH - weights.LATER)


def _is_no_question(concept: Concept, best: Candidate, other: Candidate) -> bool:
    """A rival holds back every row of a list, so it must be another value, and not the same one cut otherwise."""
    pairs = [(ours, theirs) for ours, theirs in zip(best.cells, other.cells, strict=True) if ours.hits and theirs.hits]
    if concept.looks == "name":  # what the page or a section is called
        is_a_heading = other.distinct == 1 or not other.read.place.is_own
        return is_a_heading and best.read.place.is_own and best.distinct > 2 * other.distinct
    if concept.looks == "prose":
        return all(ours.text in theirs.text or theirs.text in ours.text for ours, theirs in pairs)
    if concept.kind == "image":
        return all(ours.document.holds(theirs.node, ours.node) for ours, theirs in pairs)
    return concept.kind == "date" and _is_its_day(best, other)


def _is_the_greater_heading(other: Candidate, best: Candidate) -> bool:
    """A row may show its act large, over a line that the site calls the title."""
    if best.cells[0].scope.is_page or not other.read.place.is_own:
        return False
    return 0 < _rank(other) < _rank(best)


def _rank(candidate: Candidate) -> int:
    cell = next(cell for cell in candidate.cells if cell.hits)
    box = cell.document.aid(Boxes).at(cell.node)
    return heading_rank(box.wrappers()) if box else 0


def _is_its_day(date: Candidate, other: Candidate) -> bool:
    """Whether the other reads only the day's number, out of that same date."""
    pairs = [(ours, theirs) for ours, theirs in zip(date.cells, other.cells, strict=True) if theirs.hits]
    return all(
        ours.hits and theirs.text.strip(". ").isdecimal() and ours.document.holds(ours.node, theirs.node)
        for ours, theirs in pairs
    )


def _are_kin(ours: Candidate, theirs: Candidate) -> bool:
    """Whether, on some detail page, one's text is a part of the other's."""
    for mine, yours in zip(ours.cells, theirs.cells, strict=True):
        if mine.hits and yours.hits and mine.scope.is_page and _is_short_text(mine) and not mine.field.many:
            shorter, longer = sorted((text_key(mine.texts[0]), text_key(yours.texts[0])), key=len)
            if shorter != longer and shorter.casefold() in longer.casefold() and 2 * len(shorter) > len(longer):
                return True
    return False


def _differ(concept: Concept, ours: Candidate, theirs: Candidate) -> bool:
    kind = TYPES[concept.kind]
    for mine, yours in zip(ours.cells, theirs.cells, strict=True):
        if not (mine.hits and yours.hits):
            continue
        if mine.field.many:
            if set(map(text_key, mine.texts)) != set(map(text_key, yours.texts)):
                return True
        elif not kind.agree(mine.texts[0], yours.texts[0], mine.setting):
            return True
    return False


def _backs(best: Candidate, other: Candidate) -> bool:
    """Whether it gives the same texts in the same records."""
    return other.read != best.read and _texts(best.cells) == _texts(other.cells)


def _fills_gaps(concept: Concept, guess: Guess, other: Candidate) -> bool:
    """Its own gaps are not held against it, since it is there for the gaps of the best."""
    score = other.score if concept.sparse else other.score + weights.GAPS * (1 - other.fill)
    best = guess.best.score + weights.GAPS * (1 - guess.best.fill)
    if score < max(weights.ENOUGH + weights.CLOSE, min(best - weights.GAPS, weights.SURE)):
        return False
    return any(cell.hits and not filled for cell, filled in zip(other.cells, guess.filled, strict=True))
