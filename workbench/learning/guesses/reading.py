"""Turn an offer into reads that find it in its own record."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from workbench.learning.guesses.offers.offer import Offer
from workbench.learning.guesses.records import Record, Spot
from workbench.learning.reads.locators import locators
from workbench.learning.reads.names import tag_name, words_of
from workbench.runtime.documents.text import label_key
from workbench.runtime.rules.places import Elements, RowText
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.takes import TEXT

_TRIED, _WRAPPERS, _HITS = 24, 4, 6
_CROWDED = 4.0  # added to the cost of a read that finds other values after this one


def reads_for(offer: Offer, record: Record, field: Field, is_link: bool) -> Iterator[tuple[float, Read]]:
    """Each with its cost. Those that find nothing else come first, and the rest is worked out only if asked for."""
    spot = offer.spot
    if offer.read is not None or spot is None:
        yield from ((0.0, read) for read in [offer.read] if read)
        return
    steps = (*spot.steps, *offer.steps)
    if record.scope.row.line is not None and spot.box is record.head:
        yield 0.0, Read(RowText(), steps=steps)
        return
    crowded: list[tuple[float, Read]] = []
    for cost, place in _places(spot, record, field)[:_TRIED]:
        read = Read(replace(place, each=offer.each), spot.take, () if offer.each else steps)
        texts = [hit.text for hit in read.run(record.scope, is_link, _HITS)]
        if texts[:1] != [offer.text]:
            continue
        if len(set(texts)) == 1 or field.many:
            yield cost, read
        elif not crowded:
            crowded.append((cost + _CROWDED, read))
        if crowded and cost > crowded[0][0]:
            yield from crowded[:1]
            crowded[0] = (float("inf"), read)
    yield from (pair for pair in crowded if pair[0] != float("inf"))


def _places(spot: Spot, record: Record, field: Field) -> list[tuple[float, Elements]]:
    """Cheapest first."""
    scope = record.scope.page if spot.is_above else record.scope
    hints = words_of(field.name)
    boxes = record.wrappers(spot.box)[:_WRAPPERS] if spot.take is TEXT else [spot.box]
    found = [located for box in boxes for located in locators(scope, box.node, hints)]
    if spot.is_above:
        plain = [(cost, place) for cost, place in found if place == Elements(place.css) and not place.counts]
        found = [(cost, replace(place, outside="above")) for cost, place in plain]
    elif spot.is_inline:
        found = [(cost, place) for cost, place in found if not place.after_label]
        if label_key(record.page.text(spot.box)).startswith(label_key(spot.label)):
            found.append((0.0, Elements(tag_name(record.document, spot.box.node), with_text=spot.label.rstrip(": "))))
    return sorted(found, key=lambda pair: pair[0])
