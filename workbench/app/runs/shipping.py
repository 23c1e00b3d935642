"""Which records ship, and as what rows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from workbench.exports.records import Row
from workbench.runtime.checks.problems import Problem
from workbench.runtime.checks.snapshots.relations import is_whole
from workbench.runtime.rules.extraction import expanded
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.texts import Text
from workbench.store.models import Reading
from workbench.store.runs import RunPage
from workbench.store.sources import Source


def keys_span_pages(schema: Schema) -> bool:
    """Whether one key on two pages means one item. On listings it does not: two funds may hold one ticker."""
    return bool(schema.key_fields) and (schema.feed or not schema.is_listing)


def holds_the_page(schema: Schema, held: Sequence[Problem]) -> bool:
    """A listing's rows ship one by one, unless it is whole."""
    is_one = not schema.is_listing or is_whole(schema, ())
    return any(problem.row is None or is_one for problem in held)


def has_failed(reading: Reading, held: Sequence[Problem]) -> bool:
    """Whether more is wrong with a page than a few odd rows."""
    rows = {problem.row for problem in held}
    return None in rows or 2 * len(rows) > len(reading.texts)


def rows_shipped_from(schema: Schema, page: RunPage) -> list[int]:
    """Of a run that was not quarantined. The page's other rows are held, but for those with no value at all."""
    if page.withheld:
        return []
    return shipped_rows(schema, page.reading, page.held)


def shipped_rows(schema: Schema, reading: Reading, held: Sequence[Problem]) -> list[int]:
    if holds_the_page(schema, held):
        return []
    bad = {problem.row for problem in held}
    return [row for row, texts in enumerate(reading.texts) if row not in bad and _has_values(schema, texts)]


def _has_values(schema: Schema, texts: dict[str, Text]) -> bool:
    """A fixed value alone makes no record."""
    return any(texts[field.name] for field in schema.read_fields)


def as_shipped(schema: Schema) -> Schema:
    """The schema of the records that ship, in which a field that expands has one value."""
    fields = []
    for field in schema.fields:
        if field.expand:
            field = field.model_copy(update={"many": False, "expand": False})
        fields.append(field)
    return schema.model_copy(update={"fields": tuple(fields)})


def held_count(schema: Schema, page: RunPage) -> int:
    """A page with no rows still counts as one."""
    if not (page.held or page.withheld):
        return 0
    return max(1, len(page.reading.texts) - len(rows_shipped_from(schema, page)))


def rows_of(schema: Schema, page: RunPage, typed: bool = True) -> Iterator[Row]:
    repaired = {row: repair for row, repair in page.repairs.items() if repair.record}
    origin = {"_page": page.origin, "_version": page.version}
    records = page.reading.records if typed else page.reading.texts
    for row in sorted({*rows_shipped_from(schema, page), *repaired}):
        if row in repaired:
            record = repaired[row].record if typed else repaired[row].texts
            yield from expanded(schema, {**(record or {}), **origin, "_repaired": True})
        else:
            yield from expanded(schema, {**records[row], **origin})


def distinct_rows(schema: Schema, pages: Iterable[RunPage], typed: bool = True) -> Iterator[tuple[RunPage, Row]]:
    """An item that stands the same on two pages, or in two snapshots of a feed, ships once."""
    once = keys_span_pages(schema)
    seen: set[int] = set()
    read: set[int] = set()  # two files with the same content are one page
    for page in pages:
        if page.page in read:
            continue
        read.add(page.page)
        for row in rows_of(schema, page, typed):
            if once:
                content = hash(str([row[f.name] for f in schema.fields]))
                if content in seen:
                    continue
                seen.add(content)
            yield page, row


def output_for(path: Path, source: Source) -> Path:
    """When all sources run, each gets a file of its own: out.csv becomes out-NAME.csv."""
    name = re.sub(r"[^\w-]+", "-", source.name).strip("-")[:80]
    if name != source.name or name != name.lower():  # two such names might give one file
        name += f".{source.id}"
    return path.with_stem(f"{path.stem}-{name}")
