"""Whether a repair reads a field from its own place, or only reaches the old values by a detour."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.healing.columns import Piece, columns_in, label_of
from workbench.healing.listings.finding import sample_of
from workbench.healing.listings.today import Today
from workbench.healing.roles import set_aside
from workbench.learning.sampling import evenly
from workbench.runtime.documents.text import quoted, squeezed
from workbench.runtime.rules.cells import Cell, Entry
from workbench.runtime.rules.reads import AsAbove
from workbench.runtime.rules.schema import Field

_LOOKED_INTO = 40  # rows
_LABELLED = 8  # rows
_READS = 2  # of one field


@dataclass
class PlaceProof:
    today: Today
    field: Field

    def doubts(self, filled: list[int]) -> Iterator[str | None]:
        """`filled` are the survivors that had a value."""
        if self.field.name not in self.today.past.amount_types:
            yield self._mislabelled(filled)
            yield self._passed_over(filled)
        yield self._borrowed()
        yield self._contrived()
        yield self._set_aside(filled)

    def _mislabelled(self, filled: list[int]) -> str | None:
        """The old values may live on under another label, while the field's own has new ones."""
        field, naming = self.field, self.today.past.naming(self.field)
        cells = {record: self.today.cell(record, field) for record in evenly(filled, _LABELLED)}
        cells = {record: cell for record, cell in cells.items() if cell.hits}
        if field.many or field.is_link or not cells:
            return None
        regions = {record: self.today.region(self.today.rows[record]) for record in cells}
        values = {cell.text for cell in self.today.entries[self.today.rows[filled[0]]].cells.values()}
        columns = [column for column in columns_in(regions, field.value_type) if column.label not in values]
        named = [column for column in columns if naming.names(column.label)]
        for column in named:
            if 2 * sum(_shows(piece, cells[record]) for record, piece in column.pieces.items()) > len(column.pieces):
                return None
        first = next(iter(cells.values()))
        label = label_of(first)
        if naming.is_earlier(label) and label not in values and all(label_of(cell) == label for cell in cells.values()):
            return f"its old values now stand under “{label}”"
        for column in named:
            if 2 * len(column.pieces) > len(cells) and not naming.names(label):
                return f"it reads {quoted(first.texts)}, but other values stand under “{column.label}”"
        return None

    def _passed_over(self, filled: list[int]) -> str | None:
        """It is cut out of another field, while a place that nothing reads has such values, and not the same ones."""
        today, field = self.today, self.field
        entries = {record: today.entries[today.rows[record]] for record in sample_of(filled)}
        if field.many or not field.value_type.is_text or not all(_sharing(e, field) for e in entries.values()):
            return None
        known = set(today.past.values(field))
        for column in columns_in({record: today.region(today.rows[record]) for record in entries}, field.value_type):
            alike = {record: piece.text for record, piece in column.pieces.items() if piece.text in known}
            others = [text for record, text in alike.items() if text != entries[record].cells[field.id].text]
            if others and 2 * len(alike) > len(entries):
                return f"it is read out of another field, though “{others[0]}” stands alone in its row"
        return None

    def _borrowed(self) -> str | None:
        """A rule may read another field's text: in a row that lacks its own, or where the two were equal."""
        old = self.today.past.pages[0].traced.entries
        shared = {other.field.id for entry in old[:_LOOKED_INTO] for other in _sharing(entry, self.field)}
        for entry in self.today.entries:
            for other in _sharing(entry, self.field):
                if other.field.id not in shared and not self._were_in_one_text(other.field):
                    return f"it reads {quoted(other.texts)}, which is that row's {other.field.name}"
        return None

    def _were_in_one_text(self, other: Field) -> bool:
        """As a day and its time may come to be."""
        return self.field.type != other.type and self.field.value_type.is_temporal and other.value_type.is_temporal

    def _contrived(self) -> str | None:
        """Given enough reads, or leave to look into the next record, a learner can bring back any old value."""
        today, field = self.today, self.field
        cells = {row: today.entries[row].cells[field.id] for row in sample_of(range(len(today.entries)))}
        reads = {cell.read for cell in cells.values() if cell.read}
        if len(reads) > max(_READS, len(today.past.variant.rule(field.id).reads)):
            return f"it stands in {len(reads)} different places"
        for row, cell in cells.items():
            if cell.read is None or cell.read.place.is_own or isinstance(cell.read.place, AsAbove):
                continue
            if "rowspan" in cell.document.attributes(cell.node):
                continue
            for other in {row - 1, row + 1, 0, 1} & cells.keys() - {row}:
                region = today.region(other)
                is_same_page = region.document is cell.document and region.row.line is None
                if is_same_page and any(cell.document.holds(member, cell.node) for member in region.row.members):
                    return f"it reads {quoted(cell.texts)} from another record's row"
        return None

    def _set_aside(self, filled: list[int]) -> str | None:
        old = self.today.past.pages[0]
        before = [entry.cells[self.field.id] for entry in evenly(old.traced.entries, _LABELLED)]
        usual = {mark for cell in before if cell.hits for mark in set_aside(cell)}
        for record in sample_of(filled):
            cell = self.today.cell(record, self.field)
            if cell.hits and set_aside(cell) - usual:
                return f"{quoted(cell.texts)} is struck out, or stands beside the records"
        return None


def _sharing(entry: Entry, field: Field) -> list[Cell]:
    """The other cells of a row that this field's text is taken out of."""
    cell, document = entry.cells[field.id], entry.document
    found = []
    for other in entry.cells.values():
        if other is cell or not (cell.hits and other.hits) or other.field.is_link != field.is_link:
            continue
        if cell.hits[0].text in other.hits[0].text and document.holds(cell.node, other.node):
            found.append(other)
    return found


def _shows(piece: Piece, cell: Cell) -> bool:
    ours, theirs = squeezed(cell.text), squeezed(piece.text)
    return ours in theirs or theirs in ours or cell.field.value_type.agree(piece.text, cell.text, cell.setting)
