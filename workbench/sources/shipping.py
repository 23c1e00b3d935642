"""Which records ship, and as what rows."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from workbench.exports.records import Row, Table
from workbench.rules.problems import Problem
from workbench.rules.ruleset import Ruleset
from workbench.rules.schema import Schema
from workbench.sources.batch import Reader
from workbench.sources.inputs import fetch_plan, sort_inputs
from workbench.sources.jobs import Job
from workbench.store.models import Plan, Reading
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
    for row in sorted({*shipped_rows(schema, page.reading, page.held), *repaired}):
        if row in repaired:
            yield {
                **((repaired[row].record if typed else repaired[row].texts) or {}),
                "_page": page.origin,
                "_version": page.version,
                "_repaired": True,
            }
        else:
            yield {
                **(page.reading.records if typed else page.reading.texts)[row],
                "_page": page.origin,
                "_version": page.version,
            }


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
        for number, page in enumerate(pages):
            job.step("Writing records", number, run.summary.pages)
            yield from rows_of(schema, page, typed)

    return Table(schema, rows(), extras, typed)


@dataclass
class Census:
    """A run's records, small enough to compare with another run's."""

    records: Counter[tuple[bytes, bytes]] = field(default_factory=Counter)  # identity and content, hashed
    held: set[bytes] = field(default_factory=set)  # the identities of records that were held back
    filled: Counter[str] = field(default_factory=Counter)
    read: int = 0

    @staticmethod
    def of(schema: Schema, pages: Iterable[RunPage]) -> Census:
        """A record is identified by its key; or else by its page, or on a listing by all its values."""
        census, keys = Census(), [f.name for f in schema.key_fields]

        def identity(page: RunPage, record: dict[str, Any]) -> bytes:
            whole = [record[f.name] for f in schema.fields]
            return _hashed([record[name] for name in keys] or (whole if schema.is_listing else page.url or page.name))

        for page in pages:
            for record in rows_of(schema, page):
                census.records[identity(page, record), _hashed([record[f.name] for f in schema.fields])] += 1
            census.held.update(identity(page, record) for record in page.reading.records if page.held)
            census.filled.update(name for texts in page.reading.texts for name, text in texts.items() if text)
            census.read += len(page.reading.texts)
        return census

    def since(self, earlier: Census) -> dict[str, int]:
        new, old = (
            Counter(identity for identity, _ in records.elements())
            for records in (self.records - earlier.records, earlier.records - self.records)
        )
        gone = sum(count for identity, count in (old - new).items() if identity not in self.held)
        return {"added": (new - old).total(), "changed": (new & old).total(), "gone": gone}


def _hashed(value: object) -> bytes:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=12).digest()


@dataclass
class Extraction:
    """Rules applied to pages with no store. What went wrong is known once the rows have been read."""

    rules: Ruleset
    inputs: Sequence[str]
    job: Job
    typed: bool = True
    render: bool = False
    errors: list[str] = field(default_factory=list)
    held: list[tuple[str, Problem]] = field(default_factory=list)
    shipped: int = 0

    def rows(self) -> Iterator[Row]:
        reader, (paths, urls) = Reader(self.rules), sort_inputs(self.inputs, self.errors)
        fetched = fetch_plan(Plan(urls=tuple(urls), render=self.render), self.job, self.errors) if urls else ()
        for number, outcome in enumerate(chain(reader.files(paths), (reader.page(f.url, f.page) for f in fetched))):
            self.job.step("Reading pages", number, len(paths) + len(urls))
            if (reading := outcome.reading) is None:
                self.errors.append(outcome.error or "")
                continue
            self.held += [(outcome.origin, problem) for problem in reading.problems]
            for row in shipped_rows(self.rules.schema, reading, reading.problems):
                self.shipped += 1
                yield {**(reading.records if self.typed else reading.texts)[row], "_page": outcome.origin}
