"""A run's records as the rows that it ships."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.exports.tables import Row, Table
from workbench.runtime.checks.problems import Problem
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.showings import expanded
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.shipping.rows import rows_shipped_from
from workbench.store.runs import RunPage
from workbench.store.sources import Source


def keys_span_pages(schema: Schema) -> bool:
    """Whether one key on two pages means one item. On listings it does not: two funds may hold one ticker."""
    return bool(schema.key_fields) and (schema.feed or not schema.is_listing)


def has_failed(reading: Reading, held: Sequence[Problem]) -> bool:
    """Whether more is wrong with a page than a few odd rows."""
    rows = {problem.row for problem in held}
    return None in rows or 2 * len(rows) > len(reading.texts)


def held_count(schema: Schema, page: RunPage) -> int:
    """A page with no rows still counts as one."""
    if not (page.held or page.withheld):
        return 0
    return max(1, len(page.reading.texts) - len(rows_shipped_from(schema, page)))


def _shipped_records(schema: Schema, page: RunPage, typed: bool) -> Sequence[Row]:
    """Return the page's records as they were read. `RunReport.keys` takes the keys out of those that are written."""
    repaired = {row: repair for row, repair in page.repairs.items() if repair.record}
    records = page.reading.records if typed else page.reading.texts
    rows = rows_shipped_from(schema, page)
    if len(rows) == len(records) and not repaired and not any(field.expand for field in schema.fields):
        return records
    shipped = []
    for row in sorted({*rows, *repaired}):
        if row in repaired:
            record = repaired[row].record if typed else repaired[row].texts
            shipped += expanded(schema, {**(record or {}), "_repaired": True})
        else:
            shipped += expanded(schema, records[row])
    return shipped


def distinct_records(
    schema: Schema, pages: Iterable[RunPage], typed: bool = True
) -> Iterator[tuple[RunPage, Sequence[Row]]]:
    """Yield each page with its records. An item that stands the same on two pages, or twice in a feed, ships once."""
    once = keys_span_pages(schema)
    seen: set[int] = set()
    read: set[int] = set()  # two files with the same content are one page
    for page in pages:
        if page.page in read:
            continue
        read.add(page.page)
        records = _shipped_records(schema, page, typed)
        if once:
            records, every = [], records
            for record in every:
                content = hash(str([record[f.name] for f in schema.fields]))
                if content not in seen:
                    seen.add(content)
                    records.append(record)
        yield page, records


def distinct_rows(schema: Schema, pages: Iterable[RunPage], typed: bool = True) -> Iterator[tuple[RunPage, Row]]:
    """Yield each of those records with its page, and with where it comes from."""
    for page, records in distinct_records(schema, pages, typed):
        origin = {"_page": page.origin, "_version": page.version}
        for record in records:
            yield page, record | origin


def one_table(newest: Table, tables: Sequence[Table]) -> Table:
    """Return tables of one source as one, with the fields of the `newest` among them."""
    extras = tuple(dict.fromkeys(name for table in (newest, *tables) for name in table.extras))
    return replace(newest, rows=(row for table in tables for row in _rows_under(newest.schema, table)), extras=extras)


def _rows_under(schema: Schema, table: Table) -> Iterator[Row]:
    """Yield a table's rows under other rules' names. A field that it lacked, or had in another type, is blank."""
    if table.schema == schema:
        yield from table.rows
        return
    own = {(field.id, field.type, field.many): field.name for field in table.schema.fields}
    names = {field.name: own.get((field.id, field.type, field.many)) for field in schema.fields}
    for row in table.rows:
        values = {name: old and row[old] for name, old in names.items()}
        yield values | {name: row[name] for name in table.extras if name in row}


def output_for(path: Path, source: Source) -> Path:
    """When all sources run, each gets a file of its own: out.csv becomes out-NAME.csv."""
    name = re.sub(r"[^\w-]+", "-", source.name).strip("-")[:80]
    if name != source.name or name != name.lower():  # two such names might give one file
        name += f".{source.id}"
    return path.with_stem(f"{path.stem}-{name}")
