"""Keep a repair's choice open where another place fits the past as well as the one that it reads.

Such a place becomes a rival in the field's rule. Each row in which the two differ is then in doubt until a person
answers one of them, whatever else is approved or corrected meanwhile.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from workbench.healing.columns import Column, Piece, columns_in, label_of
from workbench.healing.following import Move
from workbench.healing.labels import Naming, words_in
from workbench.healing.listings.finding import sample_of
from workbench.healing.listings.past import amount_of
from workbench.healing.listings.today import Today
from workbench.healing.page_values import mentions, settle
from workbench.learning.examples import Anchor, Example, Study
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.weighing import Weigher, read_cell

Learn = Callable[[Study], Variant]
Place = Mapping[int, Piece]  # by row

_TWINS = 0.75  # of the rows have the same value in both places
_MOST_RIVALS = 2
_FAR = 8  # times a record's last amount, or that part of it


def with_choices_open(today: Today, unproved: Collection[str], learn: Learn) -> Ruleset:
    """Return the rules with each open choice as a rival, and each that the past or a label settles made so."""
    index = len(today.rules.variants) - 1
    variant = today.rules.variants[index]
    if not today.traces[0].entries or today.traces[0].result.variant != index:
        return today.rules
    in_force = today.past.rules.variant(today.past.rules.variant_for(today.studies[0].document))
    mended = {}
    for field in today.past.fields:
        if variant.rule(field.id).reads and not (field.many or field.is_link):
            was_open = any(old.rule(field.id).rivals for old in (today.past.variant, in_force))
            choice = _Choice(today, field, learn, field.name in unproved or was_open, was_open)
            mended[field.id] = choice.rule(variant.rule(field.id))
    return today.rules.with_variant(index, variant.with_rules(mended))


@dataclass
class _Choice:
    today: Today
    field: Field
    learn: Learn
    is_unproved: bool
    was_open: bool  # the old rule had a rival too, so what it read, and under which label, settles nothing

    @cached_property
    def _naming(self) -> Naming:
        return Naming(self.field) if self.was_open else self.today.past.naming(self.field)

    def rule(self, rule: Rule) -> Rule:
        if not self._cells:
            return rule
        naming = self._naming
        ours = label_of(next(iter(self._cells.values())))
        for label, place in list(self._alike_places(ours))[:_MOST_RIVALS]:
            learned = self._rule_for(place)
            if learned is None or learned.reads[0] in (*rule.reads, *rule.rivals):
                continue
            lead = self._lead_in_the_past(rule, learned.reads[0]) or naming.lead(ours, label)
            if lead < 0:
                rule, ours = replace(learned, rivals=rule.rivals, filled=rule.filled, expected=rule.expected), label
                place = {row: Piece(cell.document, cell.node, cell.text) for row, cell in self._cells.items()}
            rule = self._without_witnesses_at(rule, place)
            if lead == 0:
                rule = replace(rule, rivals=(*rule.rivals, learned.reads[0]))
        return rule

    def _without_witnesses_at(self, rule: Rule, place: Place) -> Rule:
        """Return the rule without the witnesses that read another column, since that is no proof of this one."""
        witnesses, backups = (
            tuple(read for read in reads if not self._reads(read, place)) for reads in (rule.witnesses, rule.backups)
        )
        return replace(rule, witnesses=witnesses, backups=backups)

    def _reads(self, read: Read, place: Place) -> bool:
        for row, piece in place.items():
            cell = self._cells[row]
            said = read_cell(self.field, read, cell.scope, cell.setting, 1)
            if not (said.hits and piece.document.holds(said.node, piece.node)):
                return False
        return True

    @cached_property
    def _cells(self) -> dict[int, Cell]:
        """Return the field's cells in a sample of the first page's rows."""
        entries = self.today.traces[0].entries
        rows = [row for row, entry in enumerate(entries) if entry.cells[self.field.id].values]
        return {row: entries[row].cells[self.field.id] for row in sample_of(rows)}

    def _alike_places(self, ours: str) -> Iterator[tuple[str, Place]]:
        """Yield each other place that could be the field's, with its label."""
        naming = self._naming
        if self.field in self.today.past.page_fields:
            yield from self._other_mentions()
            return
        regions = {row: self.today.region(row) for row in self._cells}
        seen = {words_in(ours)}
        for column in columns_in(regions, self.field.value_type):
            words = words_in(column.label)
            if (words and words in seen) or naming.rules_out(column.label) or naming.is_earlier(column.marks):
                continue
            may_be_a_copy = not words and not self.field.is_typed  # a text often stands twice, as in a tooltip
            if not may_be_a_copy and self._is_unread(column) and self._is_alike(column):
                seen.add(words)
                yield column.label, column.pieces

    def _other_mentions(self) -> Iterator[tuple[str, Place]]:
        """Yield the other values that may be the page's own, where no label says which is."""
        cell = next(iter(self._cells.values()))
        naming = self._naming
        found = mentions(self.field, cell.document, cell.setting) if self.is_unproved else []
        if found and settle(naming, found).doubt:
            for mention in sorted(found, key=lambda one: naming.fit(one.label), reverse=True):
                if mention.value not in cell.values and not naming.rules_out(mention.label):
                    yield mention.label, dict.fromkeys(self._cells, mention.piece)

    def _is_unread(self, column: Column) -> bool:
        read = 0
        for row, piece in column.pieces.items():
            cells = [cell for cell in self.today.entries[row].cells.values() if cell.hits]
            read += any(piece.document.holds(cell.node, piece.node) and piece.text in cell.text for cell in cells)
        return 2 * read <= len(column.pieces)

    def _is_alike(self, column: Column) -> bool:
        """Return whether it mostly has the field's values. If those are unproved, amounts near them are enough."""
        same = 0
        for row, value in column.values.items():
            cell = self._cells[row]
            if self.field.value_type.is_numeric:
                ours, theirs = amount_of(self.field, cell.values[0]), column.amounts.get(row)
                is_near = ours is not None and theirs is not None and Move(ours, theirs).is_near(1)
                same += ours == theirs or (self.is_unproved and is_near)
            else:
                same += value == cell.values[0]
        return same >= _TWINS * len(self._cells)

    def _rule_for(self, place: Place) -> Rule | None:
        """Return the rule that is learned from a click on the place in each row, if it does read there."""
        study, texts = self.today.studies[0], self.today.traces[0].result.texts
        names = [field.name for field in self.today.past.name_fields]
        records, anchors, heads = [], {}, {}
        for number, (row, piece) in enumerate(place.items()):
            records.append({name: texts[row][name] for name in names} | {self.field.name: piece.text})
            anchors[number, self.field.name] = Anchor.at(study.document, piece.node)
            heads[number] = Anchor.at(study.document, self.today.entries[row].head)
        example = Example(study.page, records, complete=False, anchors=anchors, rows=heads)
        rule = self.learn(Study(example, study.document)).rule(self.field.id)
        return rule if rule.reads and self._reads(rule.reads[0], place) else None

    def _lead_in_the_past(self, rule: Rule, rival: Read) -> int:
        """Return 1 if a survivor's last amount rules the rival out, -1 if one rules the rule out, and else 0."""
        past, field = self.today.past, self.field
        if self.was_open or not field.value_type.is_numeric:
            return 0
        weigher = Weigher(field, rule, next(iter(self._cells.values())).setting)
        leads = set()
        for record, last in past.amounts(field, list(self.today.rows)).items():
            scope = self.today.cell(record, field).scope
            ours, theirs = weigher.first_read(scope), weigher.run(rival, scope)
            if ours.hits and theirs.hits and ours.text != theirs.text:
                leads.add(self._is_far(theirs, last) - self._is_far(ours, last))
        return sum(leads)

    def _is_far(self, cell: Cell, last: Decimal) -> bool:
        piece = Piece(cell.document, cell.node, cell.text)
        amount = Column(self.field.value_type, cell.setting, {0: piece}).amounts.get(0)
        return amount is None or abs(amount) > _FAR * abs(last) or abs(last) > _FAR * abs(amount)
