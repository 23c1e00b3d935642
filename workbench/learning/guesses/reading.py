"""Turn an offer into reads that find it in its own record."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from workbench.learning.guesses import weights
from workbench.learning.guesses.concepts import Concept
from workbench.learning.guesses.offers.offer import Offer
from workbench.learning.guesses.records import Record, Spot
from workbench.learning.reads.locators import locators
from workbench.learning.reads.names import tag_name, words_of
from workbench.runtime.documents.text import has_digits, label_key
from workbench.runtime.routes.controls import current_mark
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.places import Elements, RowText
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.takes import TEXT
from workbench.runtime.values.types import TYPES

_NAMED = re.compile(r"(?:^| )\w*\.[\w-]+$")  # its last element has a class
_TRIED = 30  # places for one offer
_WRAPPERS = 4
_HITS = 6  # of one read in one record


def reads_for(offer: Offer, record: Record, field: Field, concept: Concept) -> Iterator[tuple[float, Read]]:
    """Each with its cost, cheapest first. The later ones are worked out only if they are asked for."""
    spot = offer.spot
    if spot is None:
        if offer.read:
            yield 0.0, offer.read
        return
    steps = () if offer.each else (*spot.steps, *offer.steps)
    if record.scope.row.line is not None and spot.box is record.head:
        yield 0.0, Read(RowText(), steps=steps)
        return
    crowded: list[tuple[float, Read]] = []  # reads that find other values after this one
    for cost, place in _places(spot, record, field, concept)[:_TRIED]:
        while crowded and crowded[0][0] < cost:
            yield crowded.pop(0)
        read = Read(replace(place, each=offer.each), spot.take, steps)
        texts = [hit.text for hit in read.run(record.scope, TYPES[concept.kind].is_link, _HITS)]
        if texts[:1] != [offer.text]:
            continue
        if len(set(texts)) == 1 or field.many:
            yield cost, read
        else:
            crowded.append((cost + weights.CROWDED, read))
    yield from crowded


def is_an_open_tab(cell: Cell) -> bool:
    if not cell.hits or cell.read is None or cell.read.place.is_own:
        return False
    return current_mark(cell.document, cell.node) is not None


def _places(spot: Spot, record: Record, field: Field, concept: Concept) -> list[tuple[float, Elements]]:
    scope = record.scope.page if spot.is_above else record.scope
    hints = words_of(field.name)
    boxes = record.wrappers(spot.box)[:_WRAPPERS] if spot.take is TEXT else [spot.box]
    found = [located for box in boxes for located in locators(scope, box.node, hints)]
    if spot.is_above:
        plain = [(cost, place) for cost, place in found if place == Elements(place.css) and not place.counts]
        found = [(cost, replace(place, outside="above")) for cost, place in plain]
        tabs = [box.tag + css for box in boxes if (css := current_mark(record.document, box.node))]
        found = [(0.0, Elements(css, outside="above")) for css in tabs] or found
        if spot.text.isdecimal():  # a grid's day, whatever month or kind of day its cell is of
            own = [(0.0, replace(place, css=place.css.split()[-1])) for _, place in found if _NAMED.search(place.css)]
            found = own or found
    elif spot.is_inline:
        found = [(cost, place) for cost, place in found if not place.is_labelled]
        if label_key(record.page.text(spot.box)).startswith(label_key(spot.label)) and not has_digits(spot.label):
            found.append((0.0, Elements(tag_name(record.document, spot.box.node), with_text=spot.label.rstrip(": "))))
    if not record.scope.is_page and not spot.is_above:  # not by a name that this row alone has
        select = record.document.select
        found = [(cost, place) for cost, place in found if "#" not in place.css or len(select(place.css)) > 1]
    costs: dict[Elements, float] = {}
    for cost, place in sorted(found, key=lambda pair: pair[0]):
        costs.setdefault(place, cost + _by_chance(place, spot, concept))
    return sorted(((cost, place) for place, cost in costs.items()), key=lambda pair: pair[0])


def _by_chance(place: Elements, spot: Spot, concept: Concept) -> float:
    """Nobody has confirmed anything, so a text that is not known for a label may be this record's own."""
    if "[href*=" in place.css and not TYPES[concept.kind].is_link:
        return weights.CROWDED
    if spot.is_inline or not place.is_labelled:
        return 0.0
    if place.column:
        return 0.0 if place.column[-1] in spot.label else weights.BY_CHANCE
    words = place.after_label or place.with_text or ""
    is_label = concept.label_score(words) > 0 or (bool(place.after_label) and spot.label.endswith(":"))
    return 0.0 if is_label else weights.BY_CHANCE
