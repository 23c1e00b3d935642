"""Read files and URLs with a ruleset and no store, on every core."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.runs.batch import Reader
from workbench.fetching.client import Client
from workbench.runtime.rules.ruleset import Ruleset
from workbench.scraping.inputs import sort_inputs, walk_from
from workbench.scraping.scraper import Outcomes, Readings, Scraper


def read_inputs(rules: Ruleset, inputs: Sequence[str], job: Job, errors: list[str], render: bool = False) -> Readings:
    """A URL leads on to its next and linked pages. What cannot be read adds to `errors`."""
    paths, urls = sort_inputs(inputs, errors)
    scraper = Scraper(rules, errors, job.step)
    yield from scraper.files(paths, _read_on_every_core)
    if urls:
        yield from scraper.route(walk_from(rules, urls, render), Client(job.cancel, job.manners))


def _read_on_every_core(rules: Ruleset, paths: Sequence[Path]) -> Outcomes:
    for outcome in Reader(rules).files(paths):
        yield outcome.origin, outcome.reading or outcome.error or ""
