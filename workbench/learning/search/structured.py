"""What a detail page publishes for machines: JSON-LD, meta tags and microdata."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.learning.reads.names import css_string
from workbench.learning.search.records import Record
from workbench.learning.search.spots import Spot
from workbench.learning.search.wanted import Wanted
from workbench.learning.search.weights import Features
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.embedded import Embedded, types_of
from workbench.runtime.rules.parts import Hit
from workbench.runtime.rules.places import Elements, LinkedData
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.steps import AnyStep, Distinct, Find, Join
from workbench.runtime.rules.takes import Attribute

WRAPPING = ("Article", "BlogPosting")  # blog software calls every page one of these, whatever else it holds


def things_in(document: Document) -> list[str]:
    """Return the kinds of thing that a page's JSON-LD says it is about."""
    types = [name for _, thing in document.aid(Embedded).things for name in types_of(thing)]
    return [kind for kind in vocabulary()["things"] if any(name.endswith(kind) for name in types)]


def structured_spots(wanted: Wanted, record: Record) -> Iterator[Spot]:
    concept = wanted.concept
    steps: tuple[AnyStep, ...] = (Find(concept.kind),) if wanted.type.is_temporal else ()
    reads = [Read(LinkedData(path), steps=steps) for path in _paths(wanted, record.document)]
    known = record.document.aid(_metadata)
    reads += [Read(Elements(known[name]), Attribute("content"), steps) for name in concept.metadata if name in known]
    for read in reads:
        hits = read.run(record.scope, wanted.type.is_link, limit=2)
        if concept.name == "category" and len(hits) > 1 and not wanted.field.many:
            read = Read(read.place, read.take, (Distinct(), Join(",")))
        if hits and not (wanted.type.is_text and hits[0].text.startswith(("http://", "https://"))):
            yield Spot(record.head, hits[0].text, read=read)


def structured_features(wanted: Wanted, record: Record, hit: Hit, read: Read) -> Features:
    """Return what speaks for a value that no visitor sees."""
    features: Features = {}
    if isinstance(read.place, LinkedData):
        paths = _paths(wanted, record.document)
        if read.place.path in paths:
            features = {"linked_data": 1.0, "later_choice": min(paths.index(read.place.path), 3)}
        is_wrapping = read.place.path.startswith(WRAPPING) and not set(things_in(record.document)) <= set(WRAPPING)
        features["about_the_post"] = is_wrapping
    else:
        attributes = record.document.attributes(hit.nodes[0])
        names = [attributes.get(attribute) for attribute in ("property", "name", "itemprop")]
        ranks = [rank for rank, name in enumerate(wanted.concept.metadata) if name in names]
        if ranks:
            features = {"metadata": 1.0, "later_choice": ranks[0]}
    features["not_as_shown"] = wanted.field.value_type.is_text and not wanted.type.is_text
    features["midnight_stamp"] = wanted.family == "time" and hit.text.startswith(("00:00", "23:59"))
    return features


def _paths(wanted: Wanted, document: Document) -> list[str]:
    """Return the field's paths for the things that the page has, best first."""
    things = things_in(document)
    paths = []
    for path in wanted.concept.linked_data:
        paths += [path.replace("*", thing) for thing in things if path.startswith(("*.", thing + "."))]
    return paths


def _metadata(document: Document) -> dict[str, str]:
    """Return a selector for each name that a page's metadata has."""
    found: dict[str, str] = {}
    for node in document.select("[content]"):
        attributes = document.attributes(node)
        for attribute in ("property", "name", "itemprop"):
            if (name := attributes.get(attribute)) and name.isprintable():
                found.setdefault(name, f"[{attribute}={css_string(name)}][content]")
    return found
