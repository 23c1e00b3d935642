"""The new pages as a proposal reads them, with each surviving record matched to its old self."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.healing.columns import Region
from workbench.healing.listings.past import Past, Record, region_of
from workbench.learning.examples import Study
from workbench.runtime.checks.snapshots.comparison import Comparison
from workbench.runtime.rules.cells import Cell, Entry
from workbench.runtime.rules.extraction import Traced, trace
from workbench.runtime.rules.rows import Row
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field


@dataclass
class Today:
    past: Past
    rules: Ruleset
    studies: Sequence[Study]
    traces: Sequence[Traced]

    @staticmethod
    def read(past: Past, rules: Ruleset, studies: Sequence[Study]) -> Today:
        return Today(past, rules, studies, [trace(rules, study.page, study.document) for study in studies])

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for traced in self.traces for entry in traced.entries]

    @cached_property
    def records(self) -> list[Record]:
        return [record for traced in self.traces for record in traced.result.records]

    @cached_property
    def comparison(self) -> Comparison:
        """Return the comparison with the last good day, by the fields that name a record and that were read."""
        past = self.past
        read = [field for field in past.name_fields if any(record[field.name] for record in self.records)]
        schema = past.rules.schema.model_copy(update={"fields": tuple(read)})
        return Comparison.of(schema, past.records, self.records)

    @cached_property
    def rows(self) -> dict[int, int]:
        """Return each survivor's row, by old record and in the old order."""
        return dict(sorted(self.comparison.pairs))

    def cell(self, record: int, field: Field) -> Cell:
        return self.entries[self.rows[record]].cells[field.id]

    def region(self, row: int) -> Region:
        """All that is one record's, which may be more than the rule's row."""
        entry = self.entries[row]
        region, document, rows = region_of(entry), entry.document, entry.scope.listing.rows
        if region.row.line is not None or len(region.row.members) > 1 or len(rows) < 2:
            return region
        number, head = entry.scope.number, entry.head
        others = [other.head for other in rows[max(number - 1, 0) : number] + rows[number + 1 : number + 2]]
        while not any(document.holds(document.parent(head), other) for other in others):
            head = document.parent(head)
        return region._replace(row=Row(head, [head]))

    def value(self, record: int, field: Field) -> object:
        return self.records[self.rows[record]][field.name]
