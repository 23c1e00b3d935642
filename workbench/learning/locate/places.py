"""Locate every place where a value stands: in text, in attributes, in embedded JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from urllib.parse import unquote

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.locate.cutting import cuts_for
from workbench.learning.locate.index import Index, Leaf
from workbench.learning.reads.locators import previous_element
from workbench.learning.reads.names import names_of, words_of
from workbench.runtime.checks.shapes import has_digits
from workbench.runtime.checks.surroundings import in_margin
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import spans_of, squeezed, stands_alone
from workbench.runtime.rules.cuts import KINDS
from workbench.runtime.rules.reading import taken
from workbench.runtime.rules.reads import Cut, Read, Take
from workbench.runtime.rules.values import link_key, same

_OCCURRENCES, _PARTS, _WRAPPERS, _LONGEST_CONTEXT, _LONGEST_TYPED = 300, 10, 3, 3000, 120
_KIND_OF_TYPE = {"money": ("money", "number"), "percent": ("percent", "number"), "datetime": ()}
_TEXT_ATTRIBUTES = ("content", "value", "datetime")


@dataclass(frozen=True)
class Place:
    """Where a value stands. `how` is a read that lacks only its locator, unless it reads JSON-LD."""

    node: Node
    how: Read
    cost: float
    shown: bool = False  # in the page's visible text, or its visible link or image

    @property
    def complete(self) -> bool:
        return self.how.json is not None and self.how.css == ""


class Finder:
    """Searches one lesson's page, or its row."""

    def __init__(self, lesson: Lesson, whole_page: bool = False) -> None:
        self.lesson, self.tree = lesson, lesson.scope.tree
        self.index = Index.of(self.tree)
        self.hints = words_of(lesson.field.name)
        self._row = None if whole_page else lesson.scope.listing

    def places(self, value: str) -> list[Place]:
        """Cheapest first. A clicked anchor leaves out nothing here: other places still serve as witnesses."""
        if self.lesson.field.is_link:
            found = [*self._links(value), *self._in_text(value)]
        else:
            found = [*self._in_text(value), *self._in_attributes(value), *self._in_json(value)]
            if self.lesson.field.type != "text":
                found += self._other_spellings(value)
            if not found and self._row is None:
                found += self._in_scripts(value)
            elif not found:  # rows that are just lines, such as a name in bold and then loose text
                last, after = self.lesson.scope.members[-1], Read(take="text_after")
                found += self._cut(last, after, taken(after, self.tree, last), value, weights.OWN_TEXT)
        return sorted(found, key=lambda place: place.cost)

    def elements(self, value: str) -> list[Node]:
        """The elements in which a value stands, or its first part does: all of them, and without ways to read it."""
        found = [self.index.holder(*stretch) for stretch in self.stretches(value, limit=None)]
        exact = [node for node in found if self._size(node) == len(squeezed(value))]
        found = exact + [node for node in found if self._size(node) != len(squeezed(value))]
        if self.lesson.field.is_link or not exact:
            found += [place.node for place in self.places(value) if place.how.json is None]
        if not found and len(parts := re.split(r" ?[|·•;,/–] | - ", value)) > 1:
            found = self.elements(max(parts, key=len))
        return list({self.tree.key(node): node for node in found}.values())

    def _mine(self, node: Node) -> bool:
        return self._row is None or self._row.owner(node) == self.lesson.scope.row

    def _place(self, node: Node, how: Read, cost: float) -> Place:
        tree, start = self.tree, self.index.span(node)[0]
        tags = {tree.tag(holder) for holder in tree.lineage(node)}
        metadata = how.json is not None or "head" in tags or tree.tag(node) in ("meta", "link", "script")
        hidden = start > self.index.shown_length
        cost += weights.ASIDE * in_margin(tree, node) + weights.HIDDEN * (hidden and not metadata)
        if not hidden and not metadata:
            cost += weights.LATER_IN_PAGE * start / (self.index.shown_length or 1)
        visible = not hidden and not metadata and (self.lesson.field.is_link or how.attr is None)
        return Place(node, how, cost, visible)

    def stretches(self, value: str, limit: int | None = _OCCURRENCES) -> list[tuple[int, int]]:
        """Where the value stands in the index's text."""
        spans = [self.index.span(member) for member in self.lesson.scope.members] if self._row else [(0, None)]
        found = [at for start, end in spans for at in islice(self.index.find(value, start, end), limit)]
        anchor = self.lesson.anchor
        return list(
            dict.fromkeys([*(() if anchor is None else self.index.find(value, *self.index.span(anchor))), *found])
        )

    def _in_text(self, value: str) -> Iterator[Place]:
        parts: dict[int, Node] = {}
        for stretch in self.stretches(value):
            node = self.index.holder(*stretch)
            if self.index.span(node) != stretch:
                parts[self.tree.key(node)] = node
                continue
            around = [n for n in islice(self.tree.lineage(node), _WRAPPERS + 1) if self._mine(n)]
            exact = [n for n in around if self.index.span(n) == stretch]
            for level, holder in enumerate(exact[:_WRAPPERS]):
                yield self._place(holder, Read(), weights.WRAPPER * level)
        clicked = self.lesson.anchor is not None
        small_first = sorted(parts.values(), key=lambda n: (clicked and not self.lesson.touches(n), self._size(n)))
        whole_words = (node for node in small_first if self._mine(node) and self._spans(self.tree.lines(node), value))
        for node in islice(whole_words, _PARTS):
            yield from self._part_of(node, value)

    def _size(self, node: Node) -> int:
        start, end = self.index.span(node)
        return end - start

    def _spans(self, text: str, value: str) -> list[tuple[int, int]]:
        if len(text) > _LONGEST_CONTEXT + 2 * len(value):
            return []
        return [span for span in spans_of(text, value) if stands_alone(text, *span)][:2]

    def _cut(self, node: Node, how: Read, text: str, value: str, cost: float) -> Iterator[Place]:
        """The place itself when the text is the value, or else the value cut out of it."""
        if squeezed(text) == squeezed(value):
            yield self._place(node, how, cost)
            return
        for span in self._spans(text, value):
            for price, cut in cuts_for(text, *span, self.hints):
                yield self._place(node, replace(how, cut=cut), cost + price)

    def _part_of(self, node: Node, value: str) -> Iterator[Place]:
        tree, wanted = self.tree, squeezed(value)
        yield from self._cut(node, Read(), tree.lines(node), value, 0.0)
        children = tree.children(node)
        if not children or len(children) > 200:
            return
        own = Read(take="own_text")
        if wanted in squeezed(text := taken(own, tree, node)) and text != tree.lines(node):
            yield from islice(self._cut(node, own, text, value, weights.OWN_TEXT), 3)
        extras = [child for child in children if tree.text(child) and squeezed(tree.text(child)) not in wanted]
        without = ", ".join(dict.fromkeys(names_of(tree, child)[0][1] for child in extras))
        if 0 < without.count(",") + bool(without) < 4 and len(extras) < len(children):
            how = Read(without=without)
            if squeezed(taken(how, tree, node)) == wanted:
                yield self._place(node, how, weights.OWN_TEXT + 0.2)
        after = Read(take="text_after")
        for child in children:
            text = taken(after, tree, child) if not tree.text(child) or previous_element(tree, child) is None else ""
            if tree.tag(child) != "br" and squeezed(text).startswith(wanted):
                yield from islice(self._cut(child, after, text, value, weights.OWN_TEXT + 0.4), 2)

    def _attributes(self) -> list[tuple[Node, str, str, str]]:
        if self._row is None:
            return self.index.attributes
        key = ("attributes by row", id(self._row))
        if key not in self.tree.memo:
            self.tree.memo[key] = {}
            for entry in self.index.attributes:
                self.tree.memo[key].setdefault(self._row.owner(entry[0]), []).append(entry)
        return self.tree.memo[key].get(self.lesson.scope.row, [])  # type: ignore[no-any-return]

    def _leaves(self) -> list[Leaf]:
        return self.index.leaves if self._row is None else []

    def _attribute_cost(self, name: str) -> float:
        usual = name in _TEXT_ATTRIBUTES or bool(self.hints & words_of(name))
        return weights.ATTRIBUTE_TEXT + (0.0 if usual else 0.6)

    def _in_attributes(self, value: str) -> Iterator[Place]:
        wanted = squeezed(value)
        holding = [entry for entry in self._attributes() if wanted in entry[3] and entry[1] != "style"]
        holding.sort(key=lambda entry: (entry[3] != wanted, self.tree.tag(entry[0]) not in ("meta", "link")))
        for node, name, text, searched in holding[
            : _PARTS * 4 if holding[_PARTS:] and holding[_PARTS][3] == wanted else _PARTS
        ]:
            if self.tree.attributes(node).get("name") == "keywords":  # a heap of words in no fixed order
                continue
            how, in_address = Read(attr=name), "/" in text and " " not in text and not has_digits(value)
            cost = self._attribute_cost(name) + weights.WORD_IN_ADDRESS * (in_address and searched != wanted)
            yield from islice(self._cut(node, how, taken(how, self.tree, node), value, cost), 3)

    def _json_places(self, leaf: Leaf, cut: Cut | None = None, extra: float = 0.0) -> Iterator[Place]:
        for cost, path in leaf.reads():
            how = replace(leaf.source, json=path, cut=cut, css="" if leaf.linked else None)
            named = bool(self.hints & words_of(" ".join(path.split(".")[1:])))
            yield self._place(leaf.node, how, cost + extra - 0.4 * named)

    def _in_json(self, value: str) -> Iterator[Place]:
        wanted = squeezed(value)
        holding = sorted((leaf for leaf in self._leaves() if wanted in leaf.searched), key=lambda f: len(f.searched))
        for leaf in holding[: _PARTS * 2]:
            if leaf.searched == wanted:
                yield from self._json_places(leaf)
            elif leaf.linked or holding[0].searched != wanted:
                for span in self._spans(leaf.text, value):
                    for cost, cut in cuts_for(leaf.text, *span, self.hints)[:2]:
                        yield from self._json_places(leaf, cut, cost)

    def _in_scripts(self, value: str) -> Iterator[Place]:
        """A quoted string after its name, in a script that is not JSON."""
        pattern = re.compile(r"""([A-Za-z_]\w{2,30}["']?\s?[:=]\s?(["']))""" + re.escape(value) + r"\2")
        for script in self.tree.select("script"):
            if found := pattern.search(self.tree.source(script)):
                yield self._place(
                    script, Read(take="source", cut=Cut(after=found[1], before=found[2])), weights.SCRIPT_TEXT
                )

    def _is_value(self, text: str, value: str) -> bool:
        return len(text) < _LONGEST_TYPED and same(self.lesson.field, text, value, self.lesson.setting)

    def _other_spellings(self, value: str) -> Iterator[Place]:
        """The same date or amount, written as the page writes it."""
        kinds = _KIND_OF_TYPE.get(self.lesson.field.type, (self.lesson.field.type,))
        digits = sorted((run.lstrip("0") for run in re.findall(r"\d+", value)), key=len)
        clue = "" if self.lesson.field.type in ("time", "date", "datetime") or not digits else digits[-1][:1]
        spellings: dict[str, None] = {}
        for node in filter(self._mine, self.index.text_holders()):
            for holder in islice(self.tree.lineage(node), 2):
                start, end = self.index.span(holder)
                if end - start < _LONGEST_CONTEXT and (
                    not digits or re.search(clue or r"\d", self.index.text[start:end])
                ):
                    text = self.tree.text(holder)
                    spellings.update(
                        dict.fromkeys([text, *(part for kind in kinds[:1] for part in KINDS[kind].findall(text))])
                    )
        for text in [text for text in spellings if squeezed(text) != squeezed(value) and self._is_value(text, value)][
            :4
        ]:
            yield from (replace(p, cost=p.cost + weights.OTHER_SPELLING) for p in self._in_text(text))
        for node, name, text, _ in self._attributes():
            if (
                (name in _TEXT_ATTRIBUTES or self.hints & words_of(name))
                and text != value
                and self._is_value(text, value)
            ):
                yield self._place(node, Read(attr=name), self._attribute_cost(name) + weights.OTHER_SPELLING)
        for leaf in self._leaves():
            if leaf.linked and leaf.text != value:
                if self._is_value(leaf.text, value):
                    yield from self._json_places(leaf, None, weights.OTHER_SPELLING)
                elif self.lesson.field.type == "date" and self._is_value(leaf.text[:10], value):
                    yield from self._json_places(leaf, Cut(find="date"), weights.OTHER_SPELLING + weights.CUT_BY_KIND)

    def _links(self, value: str) -> Iterator[Place]:
        base = self.lesson.setting.base_url
        wanted = link_key(value, base)
        clue = max(re.findall(r"\w+", wanted.rstrip("/").rpartition("/")[2]) or [""], key=len)
        for node, name, text, _ in self._attributes():
            if clue not in text and clue not in unquote(text):
                continue
            takes: tuple[Take, ...] = ("text",)
            if "srcset" in name or "url(" in text:
                takes = ("background",) if "url(" in text else ("srcset_largest", "srcset_first")
            for extra, take in enumerate(takes):
                how = Read(attr=name, take=take)
                if (address := taken(how, self.tree, node)) and link_key(address, base) == wanted:
                    usual = name in ("href", "src", "data-src", "content")
                    yield self._place(node, how, 0.1 * extra + (0.0 if usual else 0.3))
                elif name in ("onclick", "href") and value in address:
                    yield from islice(self._cut(node, how, address, value, weights.ATTRIBUTE_TEXT), 2)
        for leaf in self._leaves():
            if (clue in leaf.text or clue in unquote(leaf.text)) and link_key(leaf.text, base) == wanted:
                yield from self._json_places(leaf)
