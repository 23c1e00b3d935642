"""Which records ship, and as what rows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from workbench.app.jobs import Job
from workbench.exports.records import Row, Table
from workbench.runtime.checks.problems import Problem
from workbench.runtime.rules.schema import Schema
from workbench.store.models import Reading
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store


def shipped_rows(schema: Schema, reading: Reading, held: Sequence[Problem]) -> list[int]:
    """A listing page ships whole or not at all. A feed's entries ship one by one."""
    bad = {problem.row for problem in held}
    if None in bad or (bad and not schema.feed):
        return []
    return [row for row, texts in enumerate(reading.texts) if row not in bad and any(texts.values())]


def held_count(schema: Schema, reading: Reading, held: Sequence[Problem]) -> int:
    """A page with no rows still counts as one."""
    return max(1, len(reading.texts) - len(shipped_rows(schema, reading, held))) if held else 0


def rows_of(schema: Schema, page: RunPage, typed: bool = True) -> Iterator[Row]:
    repaired = {row: repair for row, repair in page.repairs.items() if repair.record}
    origin = {"_page": page.origin, "_version": page.version}
    for row in sorted({*shipped_rows(schema, page.reading, page.held), *repaired}):
        if row in repaired:
            yield {**((repaired[row].record if typed else repaired[row].texts) or {}), **origin, "_repaired": True}
        else:
            yield {**(page.reading.records if typed else page.reading.texts)[row], **origin}


def distinct_rows(schema: Schema, pages: Iterable[RunPage], typed: bool = True) -> Iterator[tuple[RunPage, Row]]:
    """An item that stands the same on two pages, or in two snapshots of a feed, ships once."""
    seen: set[int] = set()
    keyed = schema.key_fields and (schema.feed or not schema.is_listing)
    read: set[int] = set()  # two files with the same content are one page
    for page in (page for page in pages if page.page not in read):
        read.add(page.page)
        for row in rows_of(schema, page, typed):
            content = hash(str([row[f.name] for f in schema.fields])) if keyed else len(seen)
            if content not in seen:
                seen.add(content)
                yield page, row


def output_for(path: Path, source: Source) -> Path:
    """When all sources run, each gets a file of its own: out.csv becomes out-NAME.csv."""
    name = re.sub(r"[^\w-]+", "-", source.name).strip("-")[:80]
    plain = name == source.name and name == name.lower()  # else two names might give one file
    return path.with_stem(f"{path.stem}-{name}" if plain else f"{path.stem}-{name}.{source.id}")


def run_table(store: Store, source: Source, run: Run, job: Job, typed: bool = True) -> Table:
    """What a run shipped, streamed from the store."""
    schema = store.sources.rules(source.id, run.summary.version).schema
    pages = () if run.summary.status == "quarantined" else store.runs.pages(run.id)
    extras = ("_page", "_version", *(["_repaired"] if run.summary.repaired else []))

    def rows() -> Iterator[Row]:
        for number, (_, row) in enumerate(distinct_rows(schema, pages, typed)):
            job.step("Writing records", number, run.summary.records)
            yield row

    return Table(schema, rows(), extras, typed)
