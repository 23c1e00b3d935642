"""Offers for a field that takes many texts: the items of a list, like elements side by side, or a split text."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.learning.guesses import weights
from workbench.learning.guesses.boxes import Box
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.offer import Offer, named, placed
from workbench.learning.guesses.offers.texts import text_offers
from workbench.learning.guesses.records import Record, Spot
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.steps import Split

_SEPARATORS = ("\n", ",", ";", " / ", "|")
_LONGEST_LIST = 8000  # characters


def list_offers(concept: Concept, record: Record) -> Iterator[Offer]:
    for offer in text_offers(concept, record):
        if offer.spot and (offer.spot.is_whole or offer.spot.is_inline):
            yield from _from_text(concept, record, offer.spot, offer.score)
    for box in record.boxes:
        if 0 < box.length < _LONGEST_LIST and box.end - box.start > 1 and not box.is_wrapper:
            spot = Spot(box, "", *record.label_of(box))
            if (score := named(concept, record, spot)) > 0:
                yield from _from_holder(concept, record, spot, score + placed(record, spot))


def _from_text(concept: Concept, record: Record, spot: Spot, score: float) -> Iterator[Offer]:
    box = spot.box
    if spot.is_whole and _has_twin(record, box):
        yield Offer(score + weights.LATER, spot.text, spot)
        return
    if concept.looks == "lines":
        return
    holder = box.link.parent if box.link and box.link.parent and record.holds(box.link.parent) else box
    links = [inner for inner in record.page.within(holder) if inner.link is inner and inner.length]
    if links and spot.text.startswith(first := record.page.text(links[0])):
        yield Offer(score + weights.LATER, first, Spot(holder, "", spot.label, spot.trust), each="a")
    separators = [next((sign for sign in _SEPARATORS if sign in spot.text), ",")]
    if concept.looks == "person":
        separators.append(f" {vocabulary()['conjunctions'][0]} ")
    yield _split(score, spot, Split(tuple(separators)))


def _split(score: float, spot: Spot, split: Split) -> Offer:
    return Offer(score, next(split.apply([Hit(spot.text, ())], None)).text, spot, (split,))


def _from_holder(concept: Concept, record: Record, spot: Spot, score: float) -> Iterator[Offer]:
    inside = [box for box in record.page.within(spot.box)[1:] if box.length and box.hider is spot.box.hider]
    for tag, bonus in (("li", weights.ALONE), ("p", 0.0)):
        items = [box for box in inside if box.tag == tag]
        if items and 2 * sum(item.length for item in items) > spot.box.length and (tag == "li" or len(items) > 1):
            yield Offer(score + bonus, record.page.text(items[0]), spot, each=tag)
            return
    spot.text = record.page.text(spot.box)
    if concept.looks == "lines" and "\n" in spot.text:
        yield _split(score, spot, Split(("\n",)))


def _has_twin(record: Record, box: Box) -> bool:
    """Whether an element is one of several that are made alike, side by side."""
    outer = record.wrappers(box)[-1]
    if outer.parent is None or not (outer.marks or outer.tag == "a"):
        return False
    return sum(other.tag == outer.tag and other.marks == outer.marks for other in outer.parent.children) > 1
