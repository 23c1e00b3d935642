"""Pages that were read before and are still live, with the values that they should give today."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from workbench.healing.amounts import Trail
from workbench.healing.columns import Piece, Region, columns_in
from workbench.healing.following import FEWEST
from workbench.healing.labels import Naming
from workbench.healing.page_values import mentions, naming_of, settle
from workbench.learning.examples import Anchor, Example, Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder
from workbench.runtime.documents.text import squeezed
from workbench.runtime.rules.cells import Cell, Entry
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.values.dates import DateType

_EDITED = 0.25  # of the pages may have another text or date for a field


@dataclass(frozen=True)
class Live:
    """A new page, with the record that its earlier self gave."""

    rules: Ruleset
    old: Study
    new: Study
    moved: frozenset[str] = frozenset()  # the names of the fields whose values on the new page are not the old ones

    @staticmethod
    def of(rules: Ruleset, old: Study, new: Study) -> Live:
        return Live(rules, old, Study(Example(new.page, old.example.records), new.document))

    @cached_property
    def _then(self) -> Entry:
        return trace(self.rules, self.old.page, self.old.document).entries[0]

    def cell(self, field: Field) -> Cell:
        """As the rules read it on the old page."""
        return self._then.cells[field.id]

    def naming(self, field: Field) -> Naming:
        if not self.cell(field).values:
            return Naming(field)
        return naming_of(self.cell(field), (0, field.name) in self.old.example.anchors)

    def with_value(self, field: Field, piece: Piece | None) -> Live:
        """With None, there is no opinion on the field."""
        example = self.new.example
        record = {name: text for name, text in example.records[0].items() if name != field.name}
        anchors = dict(example.anchors)
        if piece:
            record[field.name] = piece.text
            anchors[0, field.name] = Anchor.at(piece.document, piece.node)
        new = Study(replace(example, records=[record], anchors=anchors), self.new.document)
        return replace(self, new=new, moved=self.moved | {field.name})


def as_of_today(rules: Ruleset, live: Sequence[Live]) -> list[Live]:
    """One page cannot tell a new value from a wrong one. Several can: by amounts that follow, and by what stayed."""
    pages = list(live)
    for field in rules.schema.read_fields:
        filled = {number: pair for number, pair in enumerate(live) if pair.old.answer(0, field)}
        if len(filled) < FEWEST:
            continue
        changed = _new_amounts(field, filled) or _new_dates(field, filled) or _edited(field, filled)
        for number, piece in changed.items():
            pages[number] = pages[number].with_value(field, piece)
    return pages


def _new_amounts(field: Field, filled: dict[int, Live]) -> dict[int, Piece | None]:
    kind = field.value_type
    if not kind.is_numeric or field.many:
        return {}
    read = {number: pair.cell(field).values for number, pair in filled.items()}
    last = {number: kind.amount(values[0]) or Decimal(0) for number, values in read.items() if values}
    first = next(iter(filled.values()))
    old_text = squeezed("".join(pair.old.document.text(pair.old.document.root) for pair in filled.values()))
    regions = {}
    for number, pair in filled.items():
        document = pair.new.document
        regions[number] = Region(document, page_scope(document).row, pair.new.setting(pair.rules.formats))
    choice = Trail(last, first.naming(field), old_text).choose(columns_in(regions, kind))
    if choice.column is None or choice.doubt:
        return {}
    amounts = choice.column.amounts
    return {number: choice.column.pieces[number] for number in amounts if amounts[number] != last.get(number)}


def _new_dates(field: Field, filled: dict[int, Live]) -> dict[int, Piece | None]:
    """A date that is the page's own goes forward on every page, under its label."""
    if not isinstance(field.value_type, DateType) or field.many:
        return {}
    found: dict[int, Piece | None] = {}
    for number, pair in filled.items():
        naming = pair.naming(field)
        settled = settle(naming, mentions(field, pair.new.document, pair.new.setting(pair.rules.formats)))
        if settled.mention is None or settled.doubt or not naming.is_own(settled.mention.label):
            return {}
        new, old = settled.mention.value, pair.cell(field).values[0]
        if not (isinstance(new, date) and isinstance(old, date) and new > old):
            return {}
        found[number] = settled.mention.piece
    return found


def _edited(field: Field, filled: dict[int, Live]) -> dict[int, Piece | None]:
    """The few pages that no longer have the old value at all."""
    gone = []
    for number, pair in filled.items():
        finder = Finder(Lesson.on_page(field, pair.new, pair.rules.formats))
        if not all(map(finder.spots, pair.old.answer(0, field) or ())):
            gone.append(number)
    if len(gone) > _EDITED * len(filled) or len(filled) - len(gone) < FEWEST:
        return {}
    return dict.fromkeys(gone)
