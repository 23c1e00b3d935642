"""The places by which a read may find a spot in every record, each with what it costs to rely on it."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from workbench.learning import weights as costs
from workbench.learning.reads.locators import Located, locators
from workbench.learning.reads.names import escape, generated, names_of, tag_name, words_of
from workbench.learning.reads.selectors import selectors
from workbench.learning.sampling import evenly
from workbench.learning.search.index import Box
from workbench.learning.search.records import Record
from workbench.learning.search.spots import Spot
from workbench.learning.search.wanted import Wanted
from workbench.runtime.documents.text import has_digits, label_key
from workbench.runtime.routes.controls import current_mark
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.takes import TEXT, Uncut

_WRAPPERS = 4
_SHARED_SELECTORS = 3
_SPARE_MATCHES = 50  # a selector with more matches than twice the rows and these names no group
_LONGEST_TAB = 60  # characters
_SAME_CLASS = 6  # elements in one row among which a value is told by counting


def places_for(wanted: Wanted, record: Record, spot: Spot) -> list[Located]:
    """Return them cheapest first. Each finds the spot's element, and perhaps others too."""
    takes_all_text = spot.take is TEXT or isinstance(spot.take, Uncut)
    wrappers = record.wrappers(spot.box) if takes_all_text else [spot.box]
    boxes = [box for level, box in enumerate(wrappers) if level < _WRAPPERS or box.tag == "td"]
    if spot.is_shared:
        found = [located for box in boxes for located in _outside_row(wanted, record, box)]
    else:
        found = _inside(wanted, record, spot, boxes)
    cheapest: dict[Elements, float] = {}
    for cost, place in sorted(found, key=lambda pair: pair[0]):
        if spot.box.hider is not None and not spot.box.hider.holds(record.head):
            place = replace(place, hidden=True)
        cheapest.setdefault(replace(place, each=spot.each) if spot.each else place, cost)
    return [(cost, place) for place, cost in cheapest.items()]


def _inside(wanted: Wanted, record: Record, spot: Spot, boxes: list[Box]) -> list[Located]:
    document, hints = record.document, words_of(wanted.field.name)
    found: list[Located] = []
    for level, box in enumerate(boxes):
        is_cell = box.tag == "td"  # a cell keeps its text when a row lacks the link or the stress inside it
        extra = 0.0 if is_cell else costs.WRAPPER * level + costs.INSIDE_CELL * any(one.tag == "td" for one in boxes)
        found += [(cost + extra, place) for cost, place in locators(record.scope, box.node, hints)]
        if not record.is_page:
            found += _by_classes_of_the_day(record, box)
    if record.head in boxes and not record.is_page:  # the row itself, whatever else it is called today
        found = [
            (cost, place) for cost, place in found if _is_on_every_row(record, place) or spot.box is not record.head
        ]
    if label := spot.inline_label:
        found = [(cost, place) for cost, place in found if not place.is_labelled or place.column]
        if label_key(record.index.text(spot.box)).startswith(label_key(label)) and not has_digits(label):
            found.append((costs.NAMED_LABEL, Elements(tag_name(document, spot.box.node), with_text=label.rstrip(": "))))
    if not record.is_page:  # not by a name that this row alone has
        found = [(cost, place) for cost, place in found if "#" not in place.css or len(document.select(place.css)) > 1]
    return [(cost + _by_chance(wanted, record, spot, place), place) for cost, place in found]


def _is_on_every_row(record: Record, place: Elements) -> bool:
    return all(place.nodes(scope) for scope in evenly(record.scope.listing.scopes(), _SAME_CLASS))


def _by_classes_of_the_day(record: Record, box: Box) -> list[Located]:
    """Return places by a class that a build tool made, and by counting among the elements of one class."""
    found = [(costs.GENERATED_CLASS, Elements(css)) for css in generated_names(record, box)]
    own = next((place for _, place in found), None) or Elements(names_of(record.document, box.node)[0][1])
    twins = [record.document.key(node) for node in own.nodes(record.scope)]
    if 1 < len(twins) <= _SAME_CLASS and (key := record.document.key(box.node)) in twins:
        found.append((costs.NTH_MATCH, replace(own, nth=twins.index(key))))
        found.append((costs.NTH_MATCH + costs.NEXT_CHOICE, replace(own, nth=twins.index(key) - len(twins))))
    return found


def generated_names(record: Record, box: Box) -> list[str]:
    names = [name for name in box.attributes.get("class", "").split() if generated(name)]
    return [f"{tag_name(record.document, box.node)}.{escape(name)}" for name in names[:2]]


def _outside_row(wanted: Wanted, record: Record, box: Box) -> list[Located]:
    """Return an element's selectors with each way in which it may apply to the row."""
    document = record.document
    tag = tag_name(document, box.node)
    named = selectors(record.scope.page, box.node, words_of(wanted.field.name))
    names = [(cost, css) for cost, css in named if ":nth-" not in css and " + " not in css][:_SHARED_SELECTORS]
    names += [(cost + costs.UNSCOPED, css) for cost, css in names_of(document, box.node)[:2]]
    names += [(costs.GENERATED_CLASS, css) for css in generated_names(record, box)]
    names += [(costs.BARE_TAG + costs.UNSCOPED, tag)] if box.tag not in ("div", "span") else []
    if box.parent and box.parent.children[0] is box and not box.holds(record.head):
        for cost, css in names_of(document, box.parent.node)[:1]:
            names.append((cost + costs.POSITION, f"{css} > {tag}:first-child"))
    names = [(cost, css) for cost, css in names if "[href*=" not in css or wanted.type.is_link]
    if box.holds(record.head):  # a cell is the day of its events, whatever its class is today
        names = [(cost, css) for cost, css in names if box.tag != "td"] or [(costs.TELLING_TAG, tag)]
        return [(cost, Elements(css, outside="around")) for cost, css in names]
    most = 2 * len(record.scope.listing.rows) + _SPARE_MATCHES
    is_tab = _is_one_of_a_strip(record, box)
    found: list[Located] = []
    above = []
    for cost, css in dict.fromkeys(name for name in names if len(document.select(name[1])) <= most):
        found.append((cost, Elements(css, outside="around")))
        if is_tab:
            found.append((cost - costs.NEXT_CHOICE, Elements(css, outside="header")))
        if box.number < record.head.number:
            headings = {document.key(nodes[0]) for nodes in record.scope.listing.shared(css, "above").values()}
            above.append((cost + costs.ABOVE_ROW, len(headings), Elements(css, outside="above")))
        if len(document.select(css)) == 1:
            found.append((cost + costs.OUTSIDE_ROW, Elements(css, outside="page")))
    # A selector that misses one heading gives that group's rows the heading before, and nothing would show it.
    most_headings = max((count for _, count, _ in above), default=0)
    found += [(cost + costs.CROWDED * (count < most_headings), place) for cost, count, place in above]
    for near in list(box.lineage())[:3]:
        if mark := current_mark(document, near.node):
            inner = "" if near is box else f" {names_of(document, box.node)[0][1]}"
            found.append((costs.PLAIN_CLASS, Elements(near.tag + mark + inner, outside="above")))
    return found


def _is_one_of_a_strip(record: Record, box: Box) -> bool:
    """Tell whether an element stands side by side with its like, and no row among them, as tabs and headers do."""
    for near in islice(box.lineage(), _WRAPPERS):
        if near.parent is None or near.parent.holds(record.head):
            break
        if near.length < _LONGEST_TAB and sum(other.tag == near.tag for other in near.parent.children) > 1:
            return True
    return False


def _by_chance(wanted: Wanted, record: Record, spot: Spot, place: Elements) -> float:
    """Return the cost of going by a text that is not known for a label, and so may be this record's own."""
    if "[href*=" in place.css and not wanted.type.is_link:
        return costs.CROWDED
    if spot.inline_label or not place.is_labelled:
        return 0.0
    label = record.label_of(spot.box).text
    if place.column:
        return 0.0 if place.column[-1] in label else costs.BY_CHANCE
    words = place.after_label or place.with_text or ""
    is_label = wanted.concept.label_score(words) > 0 or (bool(place.after_label) and label.endswith(":"))
    return 0.0 if is_label else costs.BY_CHANCE
