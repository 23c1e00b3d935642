"""Apply rules to pages with no store."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain

from workbench.app.jobs import Job
from workbench.app.runs.batch import Reader
from workbench.app.runs.judging import judge, own_problems
from workbench.app.runs.shipping import rows_shipped_from
from workbench.app.sources.inputs import fetch_route, sort_inputs
from workbench.exports.records import Row
from workbench.runtime.checks.problems import Problem
from workbench.runtime.checks.rows import LeftOut
from workbench.runtime.checks.snapshots.relations import adds_up
from workbench.runtime.rules.extraction import expanded
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.runs import RunPage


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
    left_out: list[tuple[str, LeftOut]] = field(default_factory=list)
    shipped: int = 0

    def rows(self) -> Iterator[Row]:
        schema = self.rules.schema
        pages = self._pages()
        if _spans_pages(self.rules):
            pages = self._judged_together(list(pages))
        for page in pages:
            self.held += [(page.origin, problem) for problem in page.held]
            self.left_out += [(page.origin, row) for row in page.reading.left_out]
            records = page.reading.records if self.typed else page.reading.texts
            for row in rows_shipped_from(schema, page):
                for record in expanded(schema, records[row]):
                    self.shipped += 1
                    yield {**record, "_page": page.origin}

    def _pages(self) -> Iterator[RunPage]:
        reader = Reader(self.rules)
        paths, urls = sort_inputs(self.inputs, self.errors)
        fetched = fetch_route(Route(urls=tuple(urls), render=self.render), self.job, self.errors)
        for number, outcome in enumerate(chain(reader.files(paths), (reader.page(f.url, f.page) for f in fetched))):
            self.job.step("Reading pages", number, len(paths) + len(urls))
            if (reading := outcome.reading) is None:
                self.errors.append(outcome.error or "")
                continue
            yield RunPage(number, outcome.origin, outcome.origin, None, 0, reading, reading.problems, {})

    def _judged_together(self, pages: list[RunPage]) -> Iterator[RunPage]:
        judgement = judge(self.rules, pages, datetime.now(UTC))
        held = {}
        for page in pages:
            if problems := judgement.of(page.page) + own_problems(self.rules, page.reading, page.held):
                held[page.page] = problems
        withheld = judgement.withheld(held, len(self.errors))
        for page in pages:
            yield replace(page, held=held.get(page.page, []), withheld=page.page in withheld)


def _spans_pages(rules: Ruleset) -> bool:
    """Whether any check needs all of a listing's pages. If none does, they need not be kept in memory."""
    schema = rules.schema
    if not schema.lists_all:
        return False
    return bool(rules.relations or schema.key_fields or schema.whole or schema.min_rows > 1 or adds_up(schema, ()))
