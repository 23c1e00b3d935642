"""Apply rules to pages with no store."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from workbench.app.jobs import Job
from workbench.app.runs.batch import Reader
from workbench.app.runs.shipping import shipped_rows
from workbench.app.sources.inputs import fetch_route, sort_inputs
from workbench.exports.records import Row
from workbench.runtime.checks.problems import Problem
from workbench.runtime.checks.rows import LeftOut
from workbench.runtime.rules.extraction import expanded
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset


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
        reader = Reader(self.rules)
        paths, urls = sort_inputs(self.inputs, self.errors)
        fetched = fetch_route(Route(urls=tuple(urls), render=self.render), self.job, self.errors)
        for number, outcome in enumerate(chain(reader.files(paths), (reader.page(f.url, f.page) for f in fetched))):
            self.job.step("Reading pages", number, len(paths) + len(urls))
            if (reading := outcome.reading) is None:
                self.errors.append(outcome.error or "")
                continue
            self.held += [(outcome.origin, problem) for problem in reading.problems]
            self.left_out += [(outcome.origin, row) for row in reading.left_out]
            records = reading.records if self.typed else reading.texts
            for row in shipped_rows(self.rules.schema, reading, reading.problems):
                for record in expanded(self.rules.schema, records[row]):
                    self.shipped += 1
                    yield {**record, "_page": outcome.origin}
