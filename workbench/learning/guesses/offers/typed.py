"""Offers for a date, a time or an amount: each value of the type, with the words that stand before it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from workbench.learning.guesses import weights
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.offer import Offer, marked, named, placed, together
from workbench.learning.guesses.records import Record, Spot
from workbench.runtime.documents.text import has_digits
from workbench.runtime.rules.context import HitContext
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import AnyStep, Between, Find, FindAll, values_in
from workbench.runtime.rules.takes import TEXT, Attribute
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Found

_SHORT = 60  # characters
_SENTENCE = 100  # characters
_MOST_VALUES = 4  # in one text
_WORDS_BEFORE = re.compile(r"((?:[^\W\d_]+[ .]{1,2}){0,2}[^\W\d_]+)[\s:.*(\-–]*$")
_WORD_AFTER = re.compile(r" ?\(?([^\W\d_]+(?: [^\W\d_]+)?)\)?(?:$|\s*[,/|;+*\n])")
_DAY_ALONE = re.compile(r"(?:[^\W\d_]{2,10}\W{1,3})?\d\d?(?:\.|st|nd|rd|th)?(?:\W{1,3}[^\W\d_]{2,10}\W?)?")
_BARE_FIGURE = re.compile(r"[-+(]?\d[\d.,' \xa0]*(?:[Ee]\+\d\d)?\)?")
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ])|\d\d:\d\d$")
_DURATION = re.compile(r"\d+\s?h(?:rs?)?\s?\d+\s?m")
_MAY_HOLD = {
    "time": re.compile(r"\d\s?[:.h]\s?\d\d|\d\s?[^\W\d_]|noon|midnight", re.IGNORECASE),
    "money": re.compile(r"[$€£¥₹]|[A-Z]{3}|\d\s?[^\W\d_]|[^\W\d_]\.?\s?\d|,-"),
    "percent": re.compile("%"),
}


def typed_offers(field: Field, concept: Concept, record: Record) -> Iterator[Offer]:
    for spot in _spread_out(concept, record):
        yield from _found_offers(field, concept, record, spot, _values(concept, record, spot.text))
    for spot in record.spots:
        if not _is_worth_searching(concept, spot) or (spot.is_inline and concept.label_score(spot.label) <= 0):
            continue
        values = _values(concept, record, spot.text)
        if values:
            yield from _found_offers(field, concept, record, spot, values)
        elif not field.is_typed and spot.trust * concept.label_score(spot.label) >= weights.LABEL:
            yield Offer(weights.LABEL - weights.ALONE + placed(record, spot), spot.text, spot)  # "Published: 2008"
        elif len(spot.text) < _SHORT:
            yield from _bare_offer(concept, record, spot)
    if field.is_typed and TYPES[concept.kind].is_temporal:
        yield from _machine_offers(concept, record)


def _is_worth_searching(concept: Concept, spot: Spot) -> bool:
    """A longer text is searched where it stands, and not again in each element around it."""
    if len(spot.text) > _SHORT and not spot.box.own_length and not spot.is_inline:
        return False
    if spot.take is not TEXT and len(spot.text) > _SHORT:
        return False
    return has_digits(spot.text) or (concept.kind == "money" and len(spot.text) < _SHORT // 3)


def _spread_out(concept: Concept, record: Record) -> Iterator[Spot]:
    """A row's day and month may each have an element, with none around just the two."""
    if concept.kind != "date" or record.scope.is_page:
        return
    for first, second in pairwise(record.pieces):
        if len(first.text) + len(second.text) > _SHORT // 3 or has_digits(first.text) == has_digits(second.text):
            continue
        holder = next(box for box in first.box.lineage() if box.holds(second.box))
        if holder.length <= _SHORT or not record.holds(holder) or _values(concept, record, first.text):
            continue
        if _values(concept, record, f"{first.text} {second.text}") and not _values(concept, record, second.text):
            yield Spot(holder, record.page.text(holder))
            return


def _values(concept: Concept, record: Record, text: str) -> tuple[Found, ...]:
    if has_digits(text) and concept.kind in _MAY_HOLD and not _MAY_HOLD[concept.kind].search(text):
        return ()
    return values_in(concept.kind, text, record.setting.language)


def _found_offers(
    field: Field, concept: Concept, record: Record, spot: Spot, values: tuple[Found, ...]
) -> Iterator[Offer]:
    text = spot.text
    marks = marked(concept, record, spot.box)
    standing = placed(record, spot) - weights.IN_PROSE * (len(text) > _SENTENCE)
    struck = [piece.text for piece in record.page.pieces[spot.box.start : spot.box.end] if piece.box.is_struck]
    if not has_digits(text):  # "free" is a price, but is said of much else
        standing -= weights.RIGHT_KIND
    ends_range = TYPES[concept.kind].is_temporal and _ends_range(concept, record, spot)
    for number, value in enumerate(values[:_MOST_VALUES]):
        words, label = _label_of(concept, spot, values, number)
        score = together(label, marks) + standing - weights.LATER * number
        if concept.kind == "money" and _is_day(record, text, value):
            continue
        part = _part(field, concept, value)
        if _DURATION.match(text, value.start) or any(text[value.start : value.end] in old for old in struck):
            continue
        if concept.looks != "end" and not number and ends_range:
            score -= weights.AGAINST
        if part == "end" or (concept.looks == "end" and ends_range):
            score = max(score, standing) + weights.RANGE_END
        elif concept.of_page and not record.scope.is_page and label < weights.WEAK_WORD * weights.LABEL:
            continue
        elif concept.unlabelled:
            score += weights.RIGHT_KIND
        elif score - standing <= 0:
            continue
        score += weights.ALONE * (value.end - value.start) / len(text)
        cut = Find(concept.kind, number, part)
        steps: tuple[AnyStep, ...] = (cut,)
        if spot.is_inline and (number or words):
            continue  # the whole element offers it, by its own words
        if concept.of_page and spot.box.tag == "dl":
            continue  # its own element has the whole label, of which these words may be a part that others share
        if words and not any(other.start > text.find(words) for other in values[:number]):
            steps = (Between(words, "\n"), Find(concept.kind, 0, part))
        if field.many:
            steps = (FindAll(concept.kind),)
        start, end = cut.span(text, record.setting.language) or (0, 0)
        yield Offer(score, text[start:end], spot, steps)
        if concept.kind == "money" and not field.is_typed and label > 0 and not words and len(text) < _SHORT // 2:
            yield Offer(score + weights.LATER, text, spot)  # as a text, a price keeps its "from"


def _is_day(record: Record, text: str, amount: Found) -> bool:
    """Fr 07.08. is a Friday, and not so many francs."""
    if not text[amount.start].isalpha():
        return False
    days = values_in("date", text, record.setting.language)
    return any(day.start <= amount.start and amount.end <= day.end for day in days)


def _ends_range(concept: Concept, record: Record, spot: Spot) -> bool:
    """Whether a spot is the second part of a range that has an element for each."""
    pieces, start = record.page.pieces, spot.box.start
    if spot.is_inline or not start:
        return False
    before = " ".join(piece.text for piece in pieces[max(0, start - 3) : start] if record.holds(piece.box))
    if not has_digits(before):
        return False
    before = before[-_SHORT:]
    values = _values(concept, record, f"{before} {spot.text[:_SHORT]}")
    return any(value.last and value.start < len(before) < value.end for value in values)


def _part(field: Field, concept: Concept, value: Found) -> Literal["whole", "start", "end"]:
    if concept.looks == "end":
        return "end" if value.last else "whole"
    if concept.kind == "datetime" and not field.is_typed:
        return "whole"
    return "start" if TYPES[concept.kind].is_temporal else "whole"


def _label_of(concept: Concept, spot: Spot, values: tuple[Found, ...], number: int) -> tuple[str, float]:
    """The words before a value that name it or name something else, and the score of its label."""
    value = values[number]
    before = spot.text[values[number - 1].end if number else 0 : value.start]
    words = _WORDS_BEFORE.search(before[-_SHORT:].rpartition("\n")[2] or before[-_SHORT:])
    if number and before.endswith("\n") and before.count("\n") == 1 and ":" not in before:
        words = None  # they end the line of the value before
    inherited = 0.0
    if spot.label and not number and "\n" not in spot.text[: value.start].strip("\n"):
        inherited = spot.trust * concept.label_score(spot.label)
    if words:
        parts = words[1].split(" ")
        for phrase in (" ".join(parts[-size:]) for size in range(1, len(parts) + 1)):
            score = concept.label_score(phrase)
            if score and not 0 < score < inherited:
                return phrase, score * (weights.PART_OF_NAME if len(spot.text) > _SENTENCE else 1.0)
    after = _WORD_AFTER.match(spot.text, value.end)
    if after and (score := concept.label_score(after[1])):
        return "", score * weights.PART_OF_NAME
    return "", inherited


def _bare_offer(concept: Concept, record: Record, spot: Spot) -> Iterator[Offer]:
    """A figure whose header has the unit, or a day whose heading has the month."""
    kind = TYPES[concept.kind]
    if kind.is_numeric and _BARE_FIGURE.fullmatch(spot.text):
        score = named(concept, record, spot)
        if score > weights.WEAK_WORD * weights.LABEL or (score > 0 and concept.kind != "money"):
            base = weights.RIGHT_KIND * concept.unlabelled if spot.label else 0.0
            yield Offer(score + base + placed(record, spot), spot.text, spot)
    elif concept.kind == "date" and concept.unlabelled and not record.scope.is_page and _DAY_ALONE.fullmatch(spot.text):
        context = HitContext(record.scope, Hit(spot.text, (spot.box.node,)), None)
        if kind.fits(spot.text.replace("\n", " "), record.setting, context):
            yield Offer(weights.RIGHT_KIND + named(concept, record, spot) + placed(record, spot), spot.text, spot)


def _machine_offers(concept: Concept, record: Record) -> Iterator[Offer]:
    """A datetime attribute and its like. Their times are often in UTC, so what the page shows comes first."""
    for box in record.boxes:
        for name, text in box.attributes.items():
            if not (name in ("datetime", "content") or name.startswith("data-")) or not _ISO_START.match(text):
                continue
            for value in _values(concept, record, text)[:1]:
                spot = Spot(box, text, *record.label_of(box), take=Attribute(name))
                called = named(concept, record, spot) + concept.mark_score(name) * name.startswith("data-")
                score = min(called, weights.MARK) + placed(record, spot) + weights.RIGHT_KIND * concept.unlabelled
                if concept.kind == "time":
                    score -= weights.NOT_AS_SHOWN if text[value.start :].startswith("00:00") else weights.MARK
                yield Offer(score, text[value.start : value.end], spot, (Find(concept.kind),))
