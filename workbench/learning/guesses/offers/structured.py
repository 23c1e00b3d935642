"""Offers from what a detail page publishes for machines: JSON-LD, meta tags and microdata."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.learning.guesses import weights
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.offer import Offer
from workbench.learning.guesses.records import Record
from workbench.learning.reads.names import css_string
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.embedded import Embedded, types_of
from workbench.runtime.rules.places import Elements, LinkedData
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import AnyStep, Distinct, Find, Join
from workbench.runtime.rules.takes import Attribute
from workbench.runtime.values.types import TYPES

WRAPPING = ("Article", "BlogPosting")  # blog software calls every page one of these, whatever else it holds


def things_in(document: Document) -> list[str]:
    """The kinds of thing that a page's JSON-LD says it is about."""
    types = [name for _, thing in document.aid(Embedded).things for name in types_of(thing)]
    return [kind for kind in vocabulary()["things"] if any(name.endswith(kind) for name in types)]


def structured_offers(field: Field, concept: Concept, record: Record) -> Iterator[Offer]:
    kind = TYPES[concept.kind]
    steps: tuple[AnyStep, ...] = (Find(concept.kind),) if kind.is_temporal else ()
    for score, read in _reads(concept, record.document, steps):
        hits = read.run(record.scope, kind.is_link, limit=4)
        if not hits:
            continue
        if concept.name == "category" and len(hits) > 1 and not field.many:
            read = Read(read.place, read.take, (Distinct(), Join(",")))
            hits = read.run(record.scope)
        text = hits[0].text
        if field.value_type.is_text and (kind.is_temporal or kind.is_numeric):
            score -= weights.NOT_AS_SHOWN
        elif concept.kind == "time":  # often in UTC, or midnight for "no time"
            score -= weights.NOT_AS_SHOWN * (1 + text.startswith(("00:00", "23:59")))
        elif kind.is_text and text.startswith(("http://", "https://")):
            continue
        yield Offer(score, text, read=read)


def _reads(concept: Concept, document: Document, steps: tuple[AnyStep, ...]) -> Iterator[tuple[float, Read]]:
    things = things_in(document)
    for number, path in enumerate(concept.linked_data):
        for thing in things:
            if path.startswith(("*.", thing + ".")):
                score = weights.LINKED_DATA - weights.LATER * number
                if thing in WRAPPING and not set(things) <= set(WRAPPING):
                    score -= weights.MARK
                yield score, Read(LinkedData(path.replace("*", thing)), steps=steps)
    known = document.aid(_metadata)
    for number, name in enumerate(concept.metadata):
        if name in known:
            score = weights.METADATA - weights.LATER * number
            if concept.looks in ("name", "prose"):
                score -= weights.RIGHT_KIND
            elif concept.kind == "image":
                score += weights.RIGHT_KIND
            yield score, Read(Elements(known[name]), Attribute("content"), steps)


def _metadata(document: Document) -> dict[str, str]:
    """A selector for each name."""
    found: dict[str, str] = {}
    for node in document.select("[content]"):
        attributes = document.attributes(node)
        for attribute in ("property", "name", "itemprop"):
            if (name := attributes.get(attribute)) and name.isprintable():
                found.setdefault(name, f"[{attribute}={css_string(name)}][content]")
    return found
