"""Read files and URLs with a ruleset and no store."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from workbench.app.jobs import Job
from workbench.app.runs.batch import Reader
from workbench.app.sources.inputs import fetch_route, sort_inputs
from workbench.runtime.rules.route import Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading


def read_inputs(
    rules: Ruleset, inputs: Sequence[str], job: Job, errors: list[str], render: bool = False
) -> Iterator[tuple[str, Reading]]:
    """Each with its path or URL. A page that cannot be read adds to `errors`."""
    reader = Reader(rules)
    paths, urls = sort_inputs(inputs, errors)
    fetched = fetch_route(Route(urls=tuple(urls), render=render), job, errors)
    for number, outcome in enumerate(chain(reader.files(paths), (reader.page(f.url, f.page) for f in fetched))):
        job.step("Reading pages", number, len(paths) + len(urls))
        if outcome.reading is None:
            errors.append(outcome.error or "")
        else:
            yield outcome.origin, outcome.reading
