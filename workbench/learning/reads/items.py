"""Enumerate ways to find several elements that belong together: a list's items, or a text's paragraphs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from workbench.learning import weights
from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder
from workbench.learning.reads.candidates import Candidate
from workbench.learning.reads.locators import Located, label_cost, locators
from workbench.learning.reads.names import names_of, tag_name
from workbench.learning.reads.selectors import selectors
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.labels import could_be_label
from workbench.runtime.documents.outline import Outline
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.places import Elements, is_hidden
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.steps import Join

_OPENINGS = (None, 200, 60, 25)  # lengths of a text's start to look for
_HOLDERS = 3
_LOCATORS = 10


def paragraphs(lesson: Lesson, value: str) -> Iterator[Candidate]:
    """A text that runs over several sibling elements, such as a description."""
    finder = Finder(lesson)
    document, index, wanted = finder.document, finder.index, squeezed(value)
    openings = next(filter(None, (finder.stretches(value[:size]) for size in _OPENINGS)), [])
    for start, end in openings[:3]:
        for first in islice(document.lineage(index.holder(start, min(end, start + 10))), 4):
            own = index.text[slice(*index.span(first))]
            if index.span(first)[0] != start or own == wanted or not wanted.startswith(own):
                continue
            for cost, where in items_like(lesson.scope, [first], finder.hints):
                yield Candidate(
                    Read(where, steps=(Join(),)), cost + weights.JOINED, ("paragraphs", document.key(first))
                )


def items_like(scope: Scope, items: list[Node], hints: frozenset[str]) -> Iterator[Located]:
    """Locators for a list: for its first item, or for the element around it together with its items."""
    hidden = any(is_hidden(scope, item) for item in items)
    for cost, where in _items_like(scope, items, hints):
        yield cost, replace(where, hidden=True) if hidden else where


def _items_like(scope: Scope, items: list[Node], hints: frozenset[str]) -> Iterator[Located]:
    document, first = scope.document, items[0]
    kinds = sorted({tag_name(document, item) for item in items})
    if len(kinds) == 1:
        yield from ((cost, where) for cost, where in locators(scope, first, hints) if where.with_text is None)
    names = list(dict.fromkeys(_own_name(scope, item, hints) for item in items))
    eaches = [", ".join(kinds)]
    if len(names) <= 3 and names != kinds:
        eaches.append(", ".join(names))
    yield from _in_section(scope, items, eaches[0], hints)
    for level, holder in enumerate(_holders(scope, items)):
        extra = weights.OUTER_HOLDER * level
        for cost, where in locators(scope, holder, hints)[:_LOCATORS]:
            if where.with_text is None and "tbody" not in where.css.split()[-1]:
                for number, each in enumerate(eaches):
                    yield (
                        cost + extra + weights.ITEMS_IN_HOLDER + weights.NEXT_CHOICE * number,
                        replace(where, each=each),
                    )
        opening = document.lines(holder).partition("\n")[0].partition(":")[0]
        if could_be_label(opening) and not squeezed(opening).startswith(squeezed(document.text(first))[:20]):
            cost = label_cost(opening, hints, weights.HEADING_AS_LABEL) + extra + weights.ITEMS_AFTER_OPENING
            for _, css in selectors(scope, holder, hints)[:2]:
                yield cost, Elements(css, with_text=opening, each=eaches[0])


def _in_section(scope: Scope, items: list[Node], css: str, hints: frozenset[str]) -> Iterator[Located]:
    """Every such element under a heading, however many lists and sub-headings it has on another page."""
    outline = scope.document.aid(Outline)
    over_last = {heading.text for heading in outline.above(items[-1])}
    shared = (heading for heading in outline.above(items[0]) if heading.marked and heading.text in over_last)
    for heading in islice(shared, 1):
        if could_be_label(heading.text):
            yield label_cost(heading.text, hints, weights.HEADING_AS_LABEL), Elements(css, section=heading.text)


def _holders(scope: Scope, items: list[Node]) -> list[Node]:
    """The nearest elements around all the items."""
    document = scope.document
    shared = set.intersection(*(set(map(document.key, document.lineage(document.parent(item)))) for item in items))
    return [node for node in document.lineage(items[0]) if document.key(node) in shared][:_HOLDERS]


def _own_name(scope: Scope, node: Node, hints: frozenset[str]) -> str:
    return names_of(scope.document, node, hints)[0][1]
