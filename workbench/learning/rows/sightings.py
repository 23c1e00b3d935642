"""Where the values of a given record stand, and which row that makes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.scopes import Listing

_CLICKED_ROWS, _SPELLINGS = 20, 8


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
                rows |= self._lines_holding(listing, self.finders[id])
            counts.update(rows)
        return counts

    def _lines_holding(self, listing: Listing, finder: Finder) -> set[int]:
        value = finder.lesson.expected[0]
        spelled = {squeezed(found.text[found.start : found.end]) for found in finder.spellings(value)}
        texts = [squeezed(value), *sorted(spelled)[:_SPELLINGS]]
        return {
            number for number, row in enumerate(listing.rows) if any(text in squeezed(row.line or "") for text in texts)
        }


def sight(rules: Ruleset, study: Study, record: int) -> Sighting:
    nodes, finders = {}, {}
    for field in rules.schema.read_fields:
        if answer := study.answer(record, field):
            finder = finders[field.id] = Finder(Lesson.on_page(field, study, rules.formats, answer[:1]))
            anchor = study.anchor(record, field.name)
            nodes[field.id] = finder.elements(answer[0]) if anchor is None else [anchor]
    return Sighting(study, record, nodes, finders, study.row_anchor(record))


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
