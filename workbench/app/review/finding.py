"""What the open page has to say about a value being typed, and what a click on it gives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from workbench.app.review.cells import Cell
from workbench.learning.lessons import Lesson
from workbench.learning.locate.closest import closest_element, is_on_page
from workbench.learning.locate.index import Index
from workbench.learning.locate.spots import Finder, Spot
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.document import METADATA_TAGS, Document, Node
from workbench.runtime.documents.outline import in_margin
from workbench.runtime.documents.text import one_line, spans_of, squeezed, stands_alone
from workbench.runtime.rules.extraction import Traced
from workbench.runtime.rules.places import LinkedData
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.rules.takes import Attribute, Background, Srcset, Take
from workbench.runtime.rules.texts import as_list
from workbench.runtime.rules.weighing import Weigher
from workbench.runtime.values.formats import Formats
from workbench.runtime.values.value_type import Setting

_MOST_SHOWN = 200
_IMAGE_TAKES: tuple[Take, ...] = (
    *map(Attribute, ("data-src", "data-lazy-src", "data-original", "src")),
    Srcset(largest=True),
    Background(),
)


@dataclass(frozen=True)
class Matches:
    shown: list[tuple[Node, str]] = field(default_factory=list)  # each element, with the text to light up in it
    elsewhere: str = ""  # where it stands, if only in metadata or only in parts
    closest: tuple[Node, str] | None = None


def find_value(document: Document, field: Field, value: str, setting: Setting) -> Matches:
    lesson = Lesson(field, page_scope(document), setting, [value])
    finder = Finder(lesson)
    if not field.is_link and (stretches := finder.stretches(value, _MOST_SHOWN)):
        shown = [finder.index.holder(*stretch) for stretch in stretches if stretch[0] < finder.index.shown_length]
        if shown:
            return Matches([(node, value) for node in {document.key(node): node for node in shown}.values()])
    spots = finder.spots(value)
    visible = {document.key(spot.node): spot for spot in reversed(spots) if spot.shown}
    if visible:
        around = {document.key(outer) for spot in visible.values() for outer in _ancestors(document, spot.node)}
        return Matches([(spot.node, "") for key, spot in reversed(visible.items()) if key not in around])
    if spots:
        return Matches(elsewhere=_described(document, spots[0]))
    if is_on_page(lesson, value):
        return Matches(elsewhere="parts that will be joined")
    if field.is_link or (near := closest_element(lesson, value)) is None:
        return Matches()
    return Matches(closest=(near, document.text(near)))


def _ancestors(document: Document, node: Node) -> Iterator[Node]:
    return islice(document.lineage(node), 1, None)


def outlines(document: Document, field: Field, cell: Cell) -> list[tuple[Node, str]]:
    """Return where to outline a cell, each place with its text. A value from metadata is outlined where it shows."""
    texts = as_list(cell.text)
    if field.is_link:
        texts = []
    if texts and (not cell.nodes or document.tag(cell.nodes[0]) in METADATA_TAGS):
        return _where_shown(document, texts[:_MOST_SHOWN])
    if len(texts) == len(cell.nodes):
        return list(zip(cell.nodes, texts, strict=True))
    return [(node, "") for node in cell.nodes]


def rival_place(rules: Ruleset, traced: Traced, row: int, field: Field, text: str) -> tuple[Node, str] | None:
    """Return the visible place at which one of a field's reads finds this text for a row, with the text to outline."""
    cell = traced.entries[row].cells.get(field.id)
    if cell is None:
        return None
    rule = rules.variant(traced.result.variant).rule(field.id)
    weigher = Weigher(field, rule, cell.setting)
    for read in (*rule.rivals, *rule.witnesses, *rule.backups, *rule.reads):
        for hit in weigher.run(read, cell.scope).hits:
            if hit.text == text and hit.nodes and cell.document.tag(hit.nodes[0]) not in METADATA_TAGS:
                return hit.nodes[0], "" if field.is_link else text
    return None


def _where_shown(document: Document, texts: list[str]) -> list[tuple[Node, str]]:
    index = document.aid(Index)
    found = []
    for text in texts:
        shown = [index.holder(*at) for at in islice(index.find(text, 0, index.shown_length), 20)]
        whole = [
            node for node in shown if squeezed(document.text(node)) == squeezed(text) and not in_margin(document, node)
        ]
        if whole:
            found.append((min(whole, key=lambda node: document.tag(node) != "h1"), text))
    return found


def _described(document: Document, spot: Spot) -> str:
    tag = document.tag(spot.node)
    attributes = document.attributes(spot.node)
    if isinstance(spot.place, LinkedData):
        return f"the page's structured data, at {spot.json_path}"
    if spot.json_path:
        return f"the page's embedded data, at {spot.json_path}"
    if tag == "meta":
        return " ".join(["the meta tag", *filter(None, map(attributes.get, ("property", "name", "itemprop")))])
    if isinstance(spot.take, Attribute):
        return f"the {spot.take.name} attribute of an element <{tag}>"
    return {"title": "the page's title", "script": "a script"}.get(tag, "a hidden part of the page")


def picked_value(document: Document, field: Field, node: Node, selected: str = "") -> tuple[Node, str]:
    """Return the element that a click means for this field, and its value. A link or an image gives its address."""
    if field.is_link:
        return _picked_address(document, field, node)
    lines = document.lines(node)
    if selected.strip():
        return node, _as_written(lines, selected)
    if field.many:
        return node, lines
    return node, _typed_part(field, one_line(lines), document.language)


def wanted_by(field: Field) -> str:
    """Return what a click must hit to give this field a value."""
    if field.is_link:
        return field.value_type.noun.partition(" ")[2]
    return "text"


def _picked_address(document: Document, field: Field, node: Node) -> tuple[Node, str]:
    if document.tag(node) == "json-cell":  # in a table made from JSON, an address is a cell's text
        return node, "\n".join(joined_url(document.base_url, line) for line in document.lines(node).splitlines())
    tag = field.value_type.tag
    takes: tuple[Take, ...] = (Attribute(field.value_type.attribute),)
    if tag == "img":
        takes = _IMAGE_TAKES
    inner = document.inside(node, tag)
    if field.many and len(inner) > 1:
        addresses = dict.fromkeys(_picked_address(document, field, link)[1] for link in inner)
        return node, "\n".join(filter(None, addresses))
    for near in (node, *inner[:1], *islice(document.lineage(node), 1, 4)):
        for take in takes:
            address = take.text(document, near).strip()
            if address and not address.startswith(("data:", "javascript:", "#")):
                return near, joined_url(document.base_url, address)
    return node, ""


def _as_written(text: str, selected: str) -> str:
    """Return a selection in the page's own characters. A browser gives it as styled, perhaps in capitals."""
    spans = spans_of(text, selected)
    if not spans and len(text.lower()) == len(text):
        spans = spans_of(text.lower(), selected.lower())
    if not spans:
        return one_line(selected)
    start, end = next((span for span in spans if stands_alone(text, *span)), spans[0])
    return one_line(text[start:end])


def _typed_part(field: Field, text: str, language: str | None) -> str:
    """Return the one amount, date or time in a sentence, for a field of that type."""
    setting = Setting(Formats(), language=language)
    found = field.value_type.find(text, setting)
    if len(found) != 1:
        return text
    part = text[found[0].start : found[0].end]
    if field.value_type.could_be(text, part, setting):
        return text
    return part
