"""Prove one field of a repair on the surviving records."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from workbench.healing.amounts import Trail, agree
from workbench.healing.columns import columns_in
from workbench.healing.following import Move, follows, stands_still, trend_of
from workbench.healing.listings.finding import sample_of
from workbench.healing.listings.page_value_proof import PageValueProof
from workbench.healing.listings.past import amount_of, identity
from workbench.healing.listings.place_proof import PlaceProof
from workbench.healing.listings.today import Today
from workbench.healing.parting import unsettled
from workbench.healing.proof import UNCONFIRMED
from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder, Spot
from workbench.runtime.checks.meanings import noted_scale
from workbench.runtime.documents.text import quoted, squeezed
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.texts import as_list, same_cell

_KEPT = 0.8  # of the survivors keep a stable value
_CLOSE = 0.05  # another figure of the row that is this near to the last value is likelier than one that jumped
_LOOKED_INTO = 40  # rows


@dataclass
class FieldProof:
    today: Today
    field: Field
    is_later: bool = False
    misread: list[int] = dataclasses.field(
        default_factory=list
    )  # the survivors from which the learner could learn more

    def doubt(self) -> str | None:
        """Why the field is unproved."""
        doubt = next(filter(None, self._doubts()), None)
        if doubt is None and not self.today.past.is_confirmed(self.field):
            return UNCONFIRMED
        return doubt

    def _doubts(self) -> Iterator[str | None]:
        past, field = self.today.past, self.field
        if not any(record[field.name] is not None for record in self.today.records):
            yield "nothing on the page could be read for it"
        if field in past.page_fields and not self._now_varies():
            yield PageValueProof(self.today, field).doubt()
            return
        filled = [record for record in self.today.rows if past.records[record].get(field.name) is not None]
        if not filled:
            yield "no record that had a value is still there"
        if field.name in past.amount_types:
            yield self._amounts(filled)
        else:
            yield self._stable(filled)
        if field.name in past.parted:
            yield unsettled(past.naming(field), self.today.cell(filled[0], field), past.parted[field.name])
        yield self._emptied()
        yield from PlaceProof(self.today, field).doubts(filled)

    def _now_varies(self) -> bool:
        """A value in each row's own cell may have been the same in all of them by chance."""
        values = {record[self.field.name] for record in self.today.records} - {None}
        return len(values) > 1 and self.field.id in self.today.past.variant.own_fields()

    def _stable(self, filled: list[int]) -> str | None:
        changed = [record for record in filled if not self._is_same(record)]
        if self._misreads([record for record in changed[:_LOOKED_INTO] if self._is_still_there(record)]):
            return self._reads_instead(self.misread[0])
        if len(filled) - len(changed) < _KEPT * len(filled):
            return f"{self._reads_instead(changed[0])}, and {len(changed):,} of {len(filled):,} records differ"
        return None

    def _misreads(self, records: list[int]) -> bool:
        self.misread += records
        return bool(records)

    def _is_same(self, record: int) -> bool:
        field, past = self.field, self.today.past
        if identity(field, self.today.value(record, field)) == identity(field, past.records[record][field.name]):
            return True
        cell = self.today.cell(record, field)
        return field.is_link and same_cell(field, cell.texts, past.given(record, field), cell.setting)

    def _is_still_there(self, record: int) -> bool:
        """Whether a record's row still has the old value, and not just as a part of the new one."""
        cell = self.today.cell(record, self.field)
        old = as_list(self.today.past.given(record, self.field))
        finder = Finder(Lesson(self.field, cell.scope, cell.setting, old))
        spots = [[spot for spot in finder.spots(text) if self._is_free(spot, record)] for text in old]
        if self.field.value_type.is_text and not self.field.many and squeezed(old[0]) in squeezed(cell.text):
            return any(not spot.steps for spot in spots[0])
        return all(spots) and not (self.field.many and set(old) < set(cell.texts))

    def _is_free(self, spot: Spot, record: int) -> bool:
        """A ticker may be a word of the name too, or a part of the link."""
        entry, own = self.today.entries[self.today.rows[record]], self.today.cell(record, self.field)
        if not spot.steps or (own.hits and entry.document.holds(spot.node, own.node)):
            return True
        others = [cell.node for cell in entry.cells.values() if cell is not own and cell.hits]
        return not own.hits or not any(entry.document.holds(node, spot.node) for node in others)

    def _reads_instead(self, record: int) -> str:
        texts = self.today.cell(record, self.field).texts
        old = quoted(as_list(self.today.past.given(record, self.field)))
        if self.field.value_type.is_numeric and not self.field.many:
            old = f"{amount_of(self.field, self.today.past.records[record][self.field.name]):,f}"
        return f"it reads {quoted(texts) if texts else 'nothing'}, where the record had {old}"

    def _amounts(self, filled: list[int]) -> str | None:
        past = self.today.past
        last = past.amounts(self.field, filled)
        read = {record: amount_of(self.field, self.today.value(record, self.field)) for record in last}
        now = {record: amount for record, amount in read.items() if amount is not None}
        moves = {record: Move(last[record], amount) for record, amount in now.items()}
        if not follows(list(moves.values())):
            worst = next((record for record in last if record not in moves or not moves[record].is_near(1)), filled[0])
            return f"it does not follow the last values; {self._reads_instead(worst)}"
        trend = trend_of(list(moves.values()))
        if stands_still(list(moves.values())):
            odd = [record for record in last if now.get(record) != last[record]]
            self._misreads([record for record in odd[:_LOOKED_INTO] if self._is_still_there(record)])
        else:
            odd = [record for record in last if record not in moves or not moves[record].is_near(trend)]
            self._misreads([record for record in odd[:_LOOKED_INTO] if self._has_closer(record, last[record], trend)])
        if self.misread:
            return self._reads_instead(self.misread[0])
        return self._rival(last, now)

    def _has_closer(self, record: int, last: Decimal, trend: float) -> bool:
        columns = columns_in(
            {record: self.today.region(self.today.rows[record])},
            self.today.past.amount_types[self.field.name],
            fewest=1,
        )
        free = [column for column in columns if not self.today.past.naming(self.field).rules_out(column.label)]
        return any(Move(last, amount).is_near(trend, _CLOSE) for column in free for amount in column.amounts.values())

    def _rival(self, last: dict[int, Decimal], now: dict[int, Decimal]) -> str | None:
        """No other place may follow too, unless the labels settle it."""
        past, field = self.today.past, self.field
        sample = sample_of(list(now))
        cell = self.today.cell(sample[0], field)
        power = cell.setting.scale
        if power not in (0, past.variant.rule(field.id).scale, noted_scale(cell)):
            return f"its figures, such as {quoted(cell.texts)}, are in other units than before"
        trail = Trail({record: last[record] for record in sample}, past.naming(field), past.text, self.is_later)
        regions = {record: self.today.region(self.today.rows[record]) for record in sample}
        choice = trail.choose(columns_in(regions, past.amount_types[field.name]), power)
        if choice.doubt or choice.column is None:
            return choice.doubt
        if agree({record: amount.scaleb(power) for record, amount in choice.column.amounts.items()}, now):
            return None
        return f"it reads {quoted(cell.texts)}, but today's figures are those under “{choice.column.label}”"

    def _emptied(self) -> str | None:
        """A field that was filled must still be filled. The page may say that a value is missing."""
        past, name = self.today.past, self.field.name
        cells = [entry.cells[self.field.id] for entry in self.today.entries]
        empty = [cell for cell in cells if not cell.hits and not cell.placeholder]
        before = len(past.values(self.field)) / len(past.records)
        if before == 1 and empty:
            self._misreads([record for record in self.today.rows if not self.today.cell(record, self.field).hits])
            return f"it is empty in {len(empty):,} of {len(cells):,} rows, though every record had it"
        lost = [record for record in self.today.rows if self.today.value(record, self.field) is None]
        lost = [record for record in lost if past.records[record].get(name) is not None]
        if len(lost) > (1 - _KEPT) * before * len(self.today.rows):
            return f"it is empty in {len(lost):,} records that had it"
        return None
