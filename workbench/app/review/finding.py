"""What the open page has to say about a value being typed, and what a click on it gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice

from workbench.app.review.review import Cell
from workbench.learning.lessons import Lesson
from workbench.learning.locate.closest import closest_element, is_on_page
from workbench.learning.locate.index import Index
from workbench.learning.locate.places import Finder, Place
from workbench.runtime.checks.surroundings import METADATA_TAGS, in_margin
from workbench.runtime.documents.document import Node, Tree, joined_url
from workbench.runtime.documents.text import one_line, spans_of, squeezed, stands_alone
from workbench.runtime.rules.cuts import KINDS
from workbench.runtime.rules.formats import Formats
from workbench.runtime.rules.reading import taken
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.values import Setting, as_list, meanings

_MOST_SHOWN = 200
_IMAGE_READS = (
    *(Read(attr=name) for name in ("data-src", "data-lazy-src", "data-original", "src")),
    Read(take="srcset_largest"),
    Read(take="background"),
)


@dataclass(frozen=True)
class Matches:
    shown: list[tuple[Node, str]] = field(default_factory=list)  # each element, with the text to light up in it
    elsewhere: str = ""  # where it stands, if only in metadata or only in parts
    closest: tuple[Node, str] | None = None


def prepare_search(tree: Tree) -> int:
    """Build the page's index ahead of the first key. Returns how many entries it has."""
    index = Index.of(tree)
    return len(index.attributes) + len(index.leaves)


def find_value(tree: Tree, field: Field, value: str, setting: Setting) -> Matches:
    lesson = Lesson(field, Scope(tree), setting, [value])
    finder = Finder(lesson)
    if not field.is_link and (stretches := finder.stretches(value, _MOST_SHOWN)):
        shown = [finder.index.holder(*stretch) for stretch in stretches if stretch[0] < finder.index.shown_length]
        if shown:
            return Matches([(node, value) for node in {tree.key(node): node for node in shown}.values()])
    places = finder.places(value)
    visible = {tree.key(place.node): place for place in reversed(places) if place.shown}
    if visible:
        return Matches([(place.node, "") for place in reversed(visible.values())])
    if places:
        return Matches(elsewhere=_described(tree, places[0]))
    if is_on_page(lesson, value):
        return Matches(elsewhere="parts that will be joined")
    if field.is_link or (near := closest_element(lesson, value)) is None:
        return Matches()
    return Matches(closest=(near, tree.text(near)))


def outlines(tree: Tree, field: Field, cell: Cell) -> list[tuple[Node, str]]:
    """Where to outline a cell, each place with its text. One that is read from metadata is outlined where it shows."""
    texts = as_list(cell.text)
    if field.is_link:
        texts = []
    if texts and (not cell.nodes or tree.tag(cell.nodes[0]) in METADATA_TAGS):
        return _where_shown(tree, texts[:_MOST_SHOWN])
    if len(texts) == len(cell.nodes):
        return list(zip(cell.nodes, texts, strict=True))
    return [(node, "") for node in cell.nodes]


def _where_shown(tree: Tree, texts: list[str]) -> list[tuple[Node, str]]:
    index = Index.of(tree)
    found = []
    for text in texts:
        shown = [index.holder(*at) for at in islice(index.find(text, 0, index.shown_length), 20)]
        whole = [node for node in shown if squeezed(tree.text(node)) == squeezed(text) and not in_margin(tree, node)]
        if whole:
            found.append((min(whole, key=lambda node: tree.tag(node) != "h1"), text))
    return found


def _described(tree: Tree, place: Place) -> str:
    tag = tree.tag(place.node)
    attributes = tree.attributes(place.node)
    if place.how.json:
        return f"the page's {'structured' if place.complete else 'embedded'} data, at {place.how.json}"
    if tag == "meta":
        return " ".join(["the meta tag", *filter(None, map(attributes.get, ("property", "name", "itemprop")))])
    if place.how.attr:
        return f"the {place.how.attr} attribute of an element <{tag}>"
    return {"title": "the page's title", "script": "a script"}.get(tag, "a hidden part of the page")


def picked_value(tree: Tree, field: Field, node: Node, selected: str = "") -> tuple[Node, str]:
    """The element that a click means for this field, and its value. A link or an image gives its address."""
    if field.is_link:
        return _picked_address(tree, field, node)
    lines = tree.lines(node)
    if selected.strip():
        return node, _as_written(lines, selected)
    if field.many:
        return node, lines
    return node, _typed_part(field, one_line(lines))


def wanted_by(field: Field) -> str:
    """What a click must hit to give this field a value."""
    return {"url": "link", "image": "image"}.get(field.type, "text")


def _picked_address(tree: Tree, field: Field, node: Node) -> tuple[Node, str]:
    tag = "a"
    reads: tuple[Read, ...] = (Read(attr="href"),)
    if wanted_by(field) == "image":
        tag = "img"
        reads = _IMAGE_READS
    inner = tree.inside(node, tag)
    if field.many and len(inner) > 1:
        addresses = dict.fromkeys(_picked_address(tree, field, link)[1] for link in inner)
        return node, "\n".join(filter(None, addresses))
    for near in (node, *inner[:1], *islice(tree.lineage(node), 1, 4)):
        for read in reads:
            address = taken(read, tree, near).strip()
            if address and not address.startswith(("data:", "javascript:", "#")):
                return near, joined_url(tree.base_url, address)
    return node, ""


def _as_written(text: str, selected: str) -> str:
    """A selection in the page's own characters. A browser gives it as styled, perhaps in capitals."""
    spans = spans_of(text, selected)
    if not spans and len(text.lower()) == len(text):
        spans = spans_of(text.lower(), selected.lower())
    if not spans:
        return one_line(selected)
    start, end = next((span for span in spans if stands_alone(text, *span)), spans[0])
    return one_line(text[start:end])


def _typed_part(field: Field, text: str) -> str:
    """The one amount, date or time in a sentence, for a field of that type."""
    if field.type not in KINDS or any(meanings(field, text, Setting(Formats(missing_year=2000)))):
        return text
    parts: list[str] = KINDS[field.type].findall(text)
    if len(parts) == 1:
        return parts[0]
    return text
