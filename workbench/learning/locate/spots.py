"""Locate every spot where a value stands: in text, in attributes, in embedded JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from urllib.parse import unquote

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.locate.cutting import cuts_for
from workbench.learning.locate.index import Attribute as Indexed
from workbench.learning.locate.index import Index, Span, attributes_of
from workbench.learning.locate.leaves import Leaf, leaves, linked_leaves
from workbench.learning.locate.spellings import Spelling, clue_for, spellings_in, spellings_of
from workbench.learning.reads.names import names_of, words_of
from workbench.runtime.documents.document import METADATA_TAGS, Node
from workbench.runtime.documents.outline import MARGIN_TAGS
from workbench.runtime.documents.text import has_digits, squeezed, word_spans
from workbench.runtime.rules.places import Elements, RowText, is_hidden
from workbench.runtime.rules.reads import AnyPlace, Read
from workbench.runtime.rules.steps import AnyStep, Between
from workbench.runtime.rules.takes import TEXT, AnyTake, Attribute, Background, OwnText, Source, Srcset, Text, TextAfter

_OCCURRENCES = 300
_PARTS = 10
_WRAPPERS = 3
_LONGEST_CONTEXT = 3000
_CHILDREN = 200
_SPELLINGS = 40
_TEXT_ATTRIBUTES = ("content", "value", "datetime")
_LINK_ATTRIBUTES = ("href", "src", "data-src", "content")


@dataclass(frozen=True)
class Spot:
    """Where a value stands, and how to take it from there. Most spots still lack a way to find their element."""

    node: Node
    cost: float
    take: AnyTake = TEXT
    steps: tuple[AnyStep, ...] = ()
    place: AnyPlace | None = None
    shown: bool = False  # in the page's visible text, or its visible link or image
    hidden: bool = False
    partial: bool = False  # the text is only a part of the value

    @property
    def how(self) -> tuple[object, ...]:
        return self.place, self.take, self.steps

    @property
    def json_path(self) -> str | None:
        return self.read(Elements("*")).json_path

    def read(self, where: Elements) -> Read:
        if self.hidden:
            where = replace(where, hidden=True)
        return Read(self.place or where, self.take, self.steps)


class Finder:
    """Searches one lesson's page, or its row."""

    def __init__(self, lesson: Lesson, within: Sequence[Span] = ()) -> None:
        """`within` narrows the search of the text to these stretches of the index."""
        self._within = within
        self.lesson = lesson
        self.scope = lesson.scope
        self.document = lesson.scope.document
        self.index = self.document.aid(Index)
        self.hints = words_of(lesson.field.name)

    def spots(self, value: str) -> list[Spot]:
        """Cheapest first. A clicked anchor leaves out nothing here: other spots still serve as witnesses."""
        found = [*self._in_text(value), *self._in_line(value)]
        if self.lesson.field.is_link:
            found += self._links(value)
        else:
            found += [*self._in_attributes(value), *self._in_json(value)]
        if self.lesson.field.is_typed:
            found += [*self._spelled_in_text(value), *self._spelled_for_machines(value)]
        if not found and not self.lesson.field.is_link:
            found += self._in_scripts(value) if self.scope.is_page else self._after_row(value)
        return sorted(found, key=lambda spot: spot.cost)

    def elements(self, value: str) -> list[Node]:
        """The elements in which a value stands, or its longest part does: all of them, and without ways to read it."""
        field, size = self.lesson.field, len(squeezed(value))
        holders = [self.index.holder(*stretch) for stretch in self.stretches(value, limit=None)]
        exact = [node for node in holders if self.index.size(node) == size]
        found = exact + holders
        if field.is_link:
            found += [spot.node for spot in self._links(value) if spot.json_path is None]
        elif not exact:
            found += [spelling.node for spelling in self.spellings(value)]
            if self._within:
                return list({self.document.key(node): node for node in found}.values())
            found += [spot.node for spot in self._in_attributes(value)]
        if not found and field.is_typed:
            found = [spot.node for spot in self._spelled_for_machines(value) if spot.json_path is None]
        if not found:
            found = self._elements_of_part(value)
        return list({self.document.key(node): node for node in found}.values())

    def _elements_of_part(self, value: str) -> list[Node]:
        lesson = self.lesson
        for kind, part in lesson.field.value_type.parts(value, lesson.setting)[-1:]:
            return Finder(replace(lesson, field=lesson.field.model_copy(update={"type": kind.name}))).elements(part)
        parts = re.split(r" ?[|·•;,/–] | - ", value)
        return self.elements(max(parts, key=len)) if len(parts) > 1 else []

    def _spans(self) -> list[tuple[int, int | None]]:
        """The stretches of the index that belong to the record. Its hidden parts stand apart from the rest."""
        if self.scope.is_page:
            return list(self._within) or [(0, None)]
        hidden = [node for node in self._own_elements() if self.document.hides(node)]
        return list(dict.fromkeys(map(self.index.span, [*self.scope.row.members, *hidden])))

    def _own_elements(self) -> list[Node]:
        inside = (node for member in self.scope.row.members for node in (member, *self.document.inside(member, "*")))
        return [node for node in inside if self.scope.owns(node)]

    def stretches(self, value: str, limit: int | None = _OCCURRENCES) -> list[Span]:
        """Where the value stands in the index's text. Those in the clicked element come first."""
        spans = self._spans()
        if self.lesson.anchor is not None:
            spans.insert(0, self.index.span(self.lesson.anchor))
        found = (stretch for span in spans for stretch in islice(self.index.find(value, *span), limit))
        return list(dict.fromkeys(found))

    def spellings(self, value: str) -> Iterator[Spelling]:
        """Where a typed value stands in other words than the analyst's."""
        if self.lesson.field.is_typed:
            yield from (
                found for found in spellings_in(self.lesson, value, self._spans()) if self.scope.owns(found.node)
            )

    def spot(self, node: Node, cost: float, take: AnyTake = TEXT, steps: tuple[AnyStep, ...] = ()) -> Spot:
        tags = set(map(self.document.tag, self.document.lineage(node)))
        if not tags.isdisjoint(MARGIN_TAGS):
            cost += weights.ASIDE
        if "head" in tags or self.document.tag(node) in METADATA_TAGS:
            return Spot(node, cost, take, steps)
        hidden = is_hidden(self.scope, node)
        if not self.index.is_shown(node) and (hidden or self.scope.is_page):
            return Spot(node, cost + weights.HIDDEN, take, steps, hidden=hidden)
        if self.index.is_shown(node):
            cost += weights.LATER_IN_PAGE * self.index.span(node)[0] / (self.index.shown_length or 1)
        return Spot(node, cost, take, steps, shown=take.is_shown or self.lesson.field.is_link, hidden=hidden)

    def _in_text(self, value: str) -> Iterator[Spot]:
        holders: dict[int, Node] = {}
        for stretch in self.stretches(value):
            node = self.index.holder(*stretch)
            if self.index.span(node) == stretch:
                yield from self._with_wrappers(node, 0.0)
            elif self.scope.owns(node):
                holders[self.document.key(node)] = node
        nearest_first = sorted(
            holders.values(), key=lambda node: (not self.lesson.touches(node), self.index.size(node))
        )
        small = (node for node in nearest_first if self.index.size(node) < _LONGEST_CONTEXT + 2 * len(value))
        whole_words = (node for node in small if _standing(self.document.lines(node), value))
        for node in islice(whole_words, _PARTS):
            yield from self._part_of(node, value)

    def _with_wrappers(self, node: Node, cost: float) -> Iterator[Spot]:
        span = self.index.span(node)
        for level, holder in enumerate(islice(self.document.lineage(node), _WRAPPERS)):
            if self.index.span(holder) == span and self.scope.owns(holder):
                yield self.spot(holder, cost + weights.WRAPPER * level)

    def _cut(self, node: Node, take: AnyTake, value: str, cost: float) -> Iterator[Spot]:
        """The spot itself when what is taken is the value, or else the value cut out of that."""
        text = take.text(self.document, node)
        if squeezed(text) == squeezed(value):
            yield self.spot(node, cost, take)
            return
        for span in _standing(text, value):
            yield from self._cut_at(self.spot(node, cost, take), text, span)

    def _cut_at(self, spot: Spot, text: str, span: Span) -> Iterator[Spot]:
        if span == (0, len(text)):
            yield spot
            return
        for price, cuts in cuts_for(text, *span, self.hints, self.document.language):
            yield replace(spot, cost=spot.cost + price, steps=cuts)

    def _part_of(self, node: Node, value: str) -> Iterator[Spot]:
        document, wanted = self.document, squeezed(value)
        yield from self._cut(node, TEXT, value, 0.0)
        children = document.children(node)
        if not 0 < len(children) <= _CHILDREN:
            return
        own = OwnText().text(document, node)
        if wanted in squeezed(own) and own != document.lines(node):
            yield from islice(self._cut(node, OwnText(), value, weights.OWN_TEXT), 3)
        extras = [child for child in children if squeezed(document.text(child)) not in wanted]
        names = dict.fromkeys(names_of(document, child)[0][1] for child in extras)
        if 0 < len(names) < 4 and len(extras) < len(children):
            without = Text(", ".join(names))
            if squeezed(without.text(document, node)) == wanted:
                yield self.spot(node, weights.TEXT_WITHOUT, without)
        for number, child in enumerate(children):  # an icon, or a label at the start
            is_marker = document.tag(child) != "br" and (number == 0 or not document.text(child))
            if is_marker and squeezed(TextAfter().text(document, child)).startswith(wanted):
                yield from islice(self._cut(child, TextAfter(), value, weights.TEXT_AFTER), 2)

    def _in_line(self, value: str) -> Iterator[Spot]:
        """In a row that has no element."""
        head, line = self.scope.row.head, self.scope.row.line
        if line is None:
            return
        spans = _standing(line, value)
        if self.lesson.field.is_typed:
            spelled = spellings_of(self.lesson, value, head, line, clue_for(self.lesson, value))
            spans += [(spelling.start, spelling.end) for spelling in spelled]
        for span in spans:
            yield from self._cut_at(Spot(head, weights.PLAIN_CLASS, place=RowText(), shown=True), line, span)

    def _after_row(self, value: str) -> Iterator[Spot]:
        """For rows such as a name in bold and then loose text."""
        for last in self.scope.row.members[-1:]:
            yield from self._cut(last, TextAfter(), value, weights.OWN_TEXT)

    def _attributes(self) -> list[Indexed]:
        return self.index.attributes if self.scope.is_page else attributes_of(self.document, self._own_elements())

    def _attribute_cost(self, name: str) -> float:
        if name in _TEXT_ATTRIBUTES or self.hints & words_of(name):
            return weights.ATTRIBUTE_TEXT
        return weights.ATTRIBUTE_TEXT + weights.ODD_ATTRIBUTE

    def _in_attributes(self, value: str) -> Iterator[Spot]:
        document, wanted = self.document, squeezed(value)
        holding = [found for found in self._attributes() if wanted in found.searched and found.name != "style"]
        holding.sort(key=lambda found: (found.searched != wanted, document.tag(found.node) not in METADATA_TAGS))
        exact = sum(found.searched == wanted for found in holding)
        for node, name, text, searched in holding[: max(_PARTS, min(exact, 4 * _PARTS))]:
            if document.attributes(node).get("name") == "keywords":  # a heap of words in no fixed order
                continue
            cost = self._attribute_cost(name)
            if searched != wanted and "/" in text and " " not in text and not has_digits(value):
                cost += weights.WORD_IN_ADDRESS
            if searched != wanted and is_summary(document.attributes(node)):
                cost += weights.IN_SUMMARY
            yield from islice(self._cut(node, Attribute(name), value, cost), 3)

    def _leaves(self) -> list[Leaf]:
        return self.document.aid(leaves) if self.scope.is_page else []

    def _json_spots(self, leaf: Leaf, extra: float = 0.0, steps: tuple[AnyStep, ...] = ()) -> Iterator[Spot]:
        for way in leaf.ways():
            cost = way.cost + extra
            if self.hints & words_of(way.path.partition(".")[2]):
                cost += weights.NAMED_KEY
            hidden = way.place is None and is_hidden(self.scope, leaf.node)
            yield Spot(leaf.node, cost, way.take, steps, way.place, hidden=hidden)

    def _in_json(self, value: str) -> Iterator[Spot]:
        wanted = squeezed(value)
        holding = sorted(
            (leaf for leaf in self._leaves() if wanted in leaf.searched), key=lambda leaf: len(leaf.searched)
        )
        for leaf in holding[: _PARTS * 2]:
            if leaf.searched == wanted:
                yield from self._json_spots(leaf)
            elif leaf.is_linked or holding[0].searched != wanted:
                for span in _standing(leaf.text, value):
                    for cost, cuts in cuts_for(leaf.text, *span, self.hints, self.document.language)[:2]:
                        yield from self._json_spots(leaf, cost, cuts)

    def _in_scripts(self, value: str) -> Iterator[Spot]:
        """A quoted string after its name, in a script that is not JSON."""
        pattern = re.compile(r"""([A-Za-z_]\w{2,30}["']?\s?[:=]\s?(["']))""" + re.escape(value) + r"\2")
        for script in self.document.select("script"):
            source = self.document.source(script)
            if value in source and (found := pattern.search(source)):
                yield self.spot(script, weights.SCRIPT_TEXT, Source(), (Between(found[1], found[2]),))

    def _spelled_in_text(self, value: str) -> Iterator[Spot]:
        for spelling in islice(self.spellings(value), _SPELLINGS):
            if spelling.is_whole and not spelling.alone:
                yield replace(self.spot(spelling.node, weights.FROM_CONTEXT), partial=True)
            elif spelling.is_whole:
                yield from self._with_wrappers(spelling.node, weights.OTHER_SPELLING)
            else:
                spot = self.spot(spelling.node, weights.OTHER_SPELLING)
                yield from self._cut_at(spot, spelling.text, (spelling.start, spelling.end))

    def _spelled_for_machines(self, value: str) -> Iterator[Spot]:
        lesson, clue = self.lesson, clue_for(self.lesson, value)

        def is_spelling(text: str) -> bool:
            return (
                text != value
                and bool(clue.search(text))
                and lesson.field.value_type.could_be(text, value, lesson.setting)
            )

        for node, name, text, _ in self._attributes():
            if (name in _TEXT_ATTRIBUTES or self.hints & words_of(name)) and is_spelling(text):
                yield self.spot(node, self._attribute_cost(name) + weights.OTHER_SPELLING, Attribute(name))
        for leaf in self.document.aid(linked_leaves) if self.scope.is_page else []:
            if is_spelling(leaf.text):
                yield from self._json_spots(leaf, weights.OTHER_SPELLING)

    def _links(self, value: str) -> Iterator[Spot]:
        wanted = self.lesson.identity(value)
        clue = max(re.findall(r"\w+", wanted.rstrip("/").rpartition("/")[2]), key=len, default="")

        def may_hold(text: str) -> bool:
            return clue in text or ("%" in text and clue in unquote(text))

        for node, name, text, _ in self._attributes():
            if not may_hold(text):
                continue
            cost = 0.0 if name in _LINK_ATTRIBUTES else weights.ODD_LINK_ATTRIBUTE
            for number, take in enumerate(_link_takes(name, text)):
                address = take.text(self.document, node)
                if address and self.lesson.identity(address) == wanted:
                    yield self.spot(node, cost + weights.NEXT_CHOICE * number, take)
                elif name in ("onclick", "href") and value in address:
                    yield from islice(self._cut(node, take, value, weights.ATTRIBUTE_TEXT), 2)
        for leaf in self._leaves():
            if may_hold(leaf.text) and self.lesson.identity(leaf.text) == wanted:
                yield from self._json_spots(leaf)
        for node in self._json_cells(clue):
            if self.lesson.identity(self.document.text(node)) == wanted:
                yield self.spot(node, 0.0)

    def _json_cells(self, clue: str) -> list[Node]:
        """In a table made from JSON, an address is a cell's text, and it may be relative."""
        if not self.document.select("json-table"):
            return []
        holders = (self.index.holder(*stretch) for stretch in self.stretches(clue))
        return [node for node in holders if self.document.tag(node) == "json-cell"]


def is_summary(attributes: dict[str, str]) -> bool:
    """Whether an element is the page's description for search engines."""
    return attributes.get("name", attributes.get("property", "")).lower().endswith("description")


def _link_takes(name: str, text: str) -> list[AnyTake]:
    if "url(" in text:
        return [Background(name)]
    if "srcset" in name:
        return [Srcset(name, largest=True), Srcset(name)]
    return [Attribute(name)]


def _standing(text: str, value: str) -> list[Span]:
    """The first places where a value stands in a text as words of its own."""
    if len(text) > _LONGEST_CONTEXT + 2 * len(value):
        return []
    return word_spans(text, value)[:2]
