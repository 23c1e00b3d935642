"""Gather a record's offers for a field, from the sources that suit it."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.learning.guesses.concepts import Concept, concept_named
from workbench.learning.guesses.offers.items import list_offers
from workbench.learning.guesses.offers.links import image_offers, link_offers
from workbench.learning.guesses.offers.names import name_offers
from workbench.learning.guesses.offers.offer import Offer
from workbench.learning.guesses.offers.prose import prose_offers
from workbench.learning.guesses.offers.structured import structured_offers
from workbench.learning.guesses.offers.texts import text_offers
from workbench.learning.guesses.offers.typed import typed_offers
from workbench.learning.guesses.records import Record
from workbench.runtime.documents.text import one_line
from workbench.runtime.rules.schema import Field


def find_titles(records: Iterable[Record]) -> None:
    """Whether or not the schema asks for it: other values are judged by where they stand to it."""
    concept = concept_named("title")
    for record in records:
        if record.title is None:
            best = max(name_offers(concept, record), key=lambda offer: offer.score, default=None)
            record.title = best.spot.box if best and best.spot else None


def offers_for(field: Field, concept: Concept, record: Record) -> list[Offer]:
    """Best first."""
    offers = list(_shown(field, concept, record))
    if record.scope.is_page:
        offers += structured_offers(field, concept, record)
    offers = [offer for offer in offers if offer.score > 0 and offer.text]
    for offer in offers:
        offer.text = one_line(offer.text)
    return sorted(offers, key=lambda offer: -offer.score)


def _shown(field: Field, concept: Concept, record: Record) -> Iterable[Offer]:
    if concept.kind == "image":
        return image_offers(concept, record)
    if concept.kind == "url":
        return link_offers(concept, record)
    if concept.kind != "text":
        return typed_offers(field, concept, record)
    if field.many:
        return list_offers(concept, record)
    if concept.looks == "name":
        return name_offers(concept, record)
    if concept.looks == "prose":
        return prose_offers(concept, record)
    return text_offers(concept, record)
