"""Where the values of a given record stand, and which row of a row set that makes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.index import Index, Span
from workbench.learning.locate.spots import Finder
from workbench.learning.search.index import PageIndex
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.scopes import Listing

_SPELLINGS = 8
_RARE = 12  # places of one value
_REACH = 4000  # characters
_FAR = 10**6  # elements
_AFTER = 3  # a value after its row is so many times as far off as one before it


@dataclass(frozen=True, eq=False)
class Given:
    """One given record, and the elements in which each of its values stands."""

    study: Study
    record: int
    nodes: dict[str, list[Node]]  # by field id
    finders: dict[str, Finder]
    row: Node | None  # an element that the analyst clicked in the row
    lacking: frozenset[str]  # the types of the dates and times that it has no value for

    def rows_holding(self, listing: Listing) -> dict[str, set[int | None]]:
        """Return for each value the numbers of the rows that have it."""
        holding = {id: set(map(listing.owner, nodes)) for id, nodes in self.nodes.items()}
        if listing.rows and listing.rows[0].line is not None:
            lines = [squeezed(row.line or "") for row in listing.rows]
            for id, texts in self._spellings.items():
                holding[id].update(number for number, line in enumerate(lines) if any(text in line for text in texts))
        return holding

    def distance(self, listing: Listing, number: int, id: str) -> int:
        """Return how many elements lie between a row and the nearest place of a value outside all rows."""
        index = self.study.document.aid(PageIndex)
        head = index.at(listing.rows[number].head)
        boxes = [index.at(node) for node in self.nodes[id] if listing.is_shared(node)]
        gaps = [head.number - box.number for box in boxes if box and head]
        return min((gap if gap >= 0 else -_AFTER * gap for gap in gaps), default=_FAR)

    def surplus(self, listing: Listing, number: int) -> int:
        """Return how many dates and times a row shows of those that the record is said to lack."""
        index = self.study.document.aid(PageIndex)
        head = index.at(listing.rows[number].head)
        return sum(bool(head and index.count_in(head, name)) for name in self.lacking)

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """By field id: the given value, and how the page writes it."""
        found = {}
        for id, finder in self.finders.items():
            value = finder.lesson.expected[0]
            spelled = {squeezed(one.text[one.start : one.end]) for one in finder.spellings(value)}
            found[id] = [squeezed(value), *sorted(spelled)[:_SPELLINGS]]
        return found


def locate(rules: Ruleset, study: Study, record: int) -> Given:
    """Find a record's values. Words are quick to find, so a typed value is looked for around the rarest first."""
    nodes: dict[str, list[Node]] = {}
    finders = {}
    for field in sorted(rules.schema.read_fields, key=lambda field: not field.value_type.is_text):
        if not (answer := study.answer(record, field)):
            continue
        lesson = Lesson.on_page(field, study, rules.formats, answer[:1])
        finders[field.id] = Finder(lesson)
        anchor = study.anchor(record, field.name)
        if anchor is not None:
            nodes[field.id] = [anchor]
            continue
        near = _around_rarest(study, nodes) if field.is_typed and not field.is_link else []
        nearby = Finder(lesson, near)
        if near and (found := nearby.elements(answer[0])):
            finders[field.id], nodes[field.id] = nearby, found
        else:
            nodes[field.id] = finders[field.id].elements(answer[0])
    absent = {field.type for field in rules.schema.read_fields if study.answer(record, field) == []}
    return Given(study, record, nodes, finders, study.row_anchor(record), frozenset(absent & {"date", "time"}))


def _around_rarest(study: Study, nodes: dict[str, list[Node]]) -> list[Span]:
    rarest = min(filter(None, nodes.values()), key=len, default=[])
    if len(rarest) > _RARE:
        return []
    spans = map(study.document.aid(Index).span, rarest)
    return list(dict.fromkeys((max(0, start - _REACH), end + _REACH) for start, end in spans))


def rows_of(listing: Listing, given: Sequence[Given]) -> dict[Given, int] | None:
    """Return a row of its own for each record, or None. It holds most of the values, and is nearest to the others."""
    rows: dict[Given, int] = {}
    last = -1
    for one in given:
        holding = one.rows_holding(listing)
        counts = Counter(number for numbers in holding.values() for number in numbers)
        has_elements = bool(listing.rows) and listing.rows[0].line is None
        options = [listing.owner(one.row)] if one.row is not None and has_elements else list(counts)
        free = [number for number in options if number is not None and number not in rows.values()]
        if not free:
            return None
        most = max(counts[number] for number in free)
        ranks = {}
        for number in (number for number in free if counts[number] == most):
            apart = sum(one.distance(listing, number, id) for id in holding if number not in holding[id])
            ranks[number] = (one.surplus(listing, number), apart, number <= last, number)
        last = rows[one] = min(ranks, key=ranks.__getitem__)
    return rows
