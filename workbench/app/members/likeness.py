"""How much of one list stands unchanged in another, judged from the cells of their first rows."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, islice

from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.readings import Reading
from workbench.store.members import Member
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_ROWS = 200

Cells = frozenset[int]  # each is a hash of a value, its field and the name of its record


def cells_of(schema: Schema, readings: Iterable[Reading], figures_only: bool = False) -> Cells:
    """Return the cells of a list's first rows. Dates are left out, since all members have the same."""
    texts = [field.name for field in schema.read_fields if field.value_type.is_text][:2]
    fields = [field for field in schema.read_fields if not field.value_type.is_temporal]
    if figures_only:
        fields = [field for field in fields if field.value_type.is_numeric]
    cells: set[int] = set()
    for record in islice(chain.from_iterable(reading.records for reading in readings), _ROWS):
        name = str([record[name] for name in texts])
        cells.update(hash((name, field.id, str(record[field.name]))) for field in fields if record[field.name])
    return frozenset(cells)


def share_in(cells: Cells, others: Cells) -> float:
    """Return the share of the longer one's cells that both have."""
    return len(cells & others) / max(len(cells), len(others), 1)


def cells_of_run(own: Store, source: Source, run: Run, figures_only: bool = False) -> Cells:
    """Return the cells of a snapshot. `own` is the store of its member."""
    schema = own.sources.rules(source.id, run.summary.version).schema
    return cells_of(schema, (page.reading for page in own.runs.pages(run.id)), figures_only)


def last_cells(store: Store, source: Source, member: Member) -> Cells:
    """Return the cells of a member's last snapshot, or before it has one, those of its saved pages."""
    own = store.of(member)
    for run in own.runs.shipped(source.id, 1):
        return cells_of_run(own, source, run)
    saved = [entry.id for entry in store.pages.confirmed(source.id, member)]
    readings = filter(None, (store.pages.reading(page, source.version) for page in saved))
    return cells_of(store.sources.rules(source.id, source.version).schema, readings)
