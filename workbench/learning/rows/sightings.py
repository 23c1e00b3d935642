"""Where the values of a given record stand, and which row that makes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.index import Index, Span
from workbench.learning.locate.spots import Finder
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.scopes import Listing

_CLICKED_ROWS = 20
_SPELLINGS = 8
_RARE = 12
_REACH = 4000  # characters


@dataclass(frozen=True, eq=False)
class Sighting:
    """One given record, and the elements in which each of its values stands."""

    study: Study
    record: int
    nodes: dict[str, list[Node]]  # by field id
    finders: dict[str, Finder]
    row: Node | None  # an element that the analyst clicked in the row

    def rows_holding(self, listing: Listing) -> Counter[int | None]:
        """For each row, how many of the values it has."""
        counts: Counter[int | None] = Counter()
        for id, nodes in self.nodes.items():
            rows = set(map(listing.owner, nodes))
            if listing.rows and listing.rows[0].line is not None:
                rows |= self._lines_holding(listing, id)
            counts.update(rows)
        return counts

    def _lines_holding(self, listing: Listing, id: str) -> set[int]:
        texts = self._spellings[id]
        lines = (squeezed(row.line or "") for row in listing.rows)
        return {number for number, line in enumerate(lines) if any(text in line for text in texts)}

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """By field id: the given value, and how the page writes it."""
        found = {}
        for id, finder in self.finders.items():
            value = finder.lesson.expected[0]
            spelled = {squeezed(one.text[one.start : one.end]) for one in finder.spellings(value)}
            found[id] = [squeezed(value), *sorted(spelled)[:_SPELLINGS]]
        return found


def sight(rules: Ruleset, study: Study, record: int) -> Sighting:
    """Words are quick to find. A typed value is looked for around the rarest of them first."""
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
    return Sighting(study, record, nodes, finders, study.row_anchor(record))


def _around_rarest(study: Study, nodes: dict[str, list[Node]]) -> list[Span]:
    rarest = min(filter(None, nodes.values()), key=len, default=[])
    if len(rarest) > _RARE:
        return []
    spans = map(study.document.aid(Index).span, rarest)
    return list(dict.fromkeys((max(0, start - _REACH), end + _REACH) for start, end in spans))


def seat(listing: Listing, sightings: Sequence[Sighting]) -> tuple[dict[Sighting, int], int] | None:
    """A row of its own for each record, and how many values lie in their rows."""
    seats: dict[Sighting, int] = {}
    inside, last = 0, -1
    for sighting in sightings:
        counts = sighting.rows_holding(listing)
        has_elements = bool(listing.rows) and listing.rows[0].line is None
        options = [listing.owner(sighting.row)] if sighting.row is not None and has_elements else list(counts)
        free = [row for row in options if row is not None and row not in seats.values()]
        if not free:
            return None
        last = seats[sighting] = max(free, key=lambda row: (counts[row], row > last, -row))
        inside += counts[last]
    return seats, inside


def telling_records(study: Study) -> list[int]:
    """The first two and the last, those that were clicked, and one with and one without each field."""
    records, clicked = study.example.records, study.example.rows
    numbers = range(len(records))
    chosen = {*numbers[:2], *numbers[-1:], *list(clicked)[:_CLICKED_ROWS]}
    firsts: dict[tuple[str, bool], int] = {}
    for number, record in enumerate(records):
        for name, value in record.items():
            firsts.setdefault((name, bool(value)), number)
    chosen.update(firsts.values())
    return sorted(number for number in chosen if number in clicked or any(records[number].values()))
