"""Read files and URLs with a ruleset and no store."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from workbench.app.jobs import Job
from workbench.app.runs.batch import Outcome, Reader
from workbench.app.runs.given_files import NOT_GIVEN, sort_files
from workbench.app.sources.inputs import sort_inputs
from workbench.app.sources.walking import walk_from, walked, walker_for
from workbench.fetching.fetcher import Fetched
from workbench.runtime.documents.page import Page
from workbench.runtime.routes.linked import links_to_fetch, with_linked_pages
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading


def read_inputs(
    rules: Ruleset, inputs: Sequence[str], job: Job, errors: list[str], render: bool = False
) -> Iterator[tuple[str, Reading]]:
    """Each with its path or URL. A URL leads on to its next and linked pages. What cannot be read adds to `errors`."""
    reader = Reader(rules)
    paths, urls = sort_inputs(inputs, errors)
    paths, given = sort_files(rules, paths, job)
    walk = walk_from(rules, urls, render)
    merger = _Merger(rules, job, errors, walk.lists)
    for number, outcome in enumerate(reader.files(paths)):
        job.step("Reading pages", number, len(paths))
        yield from merger.merged(outcome, partial(_given_page, given))
    if not urls:
        return
    with walker_for(walk.route, job) as walker:
        for fetched in walked(walker, walk, job):
            fetch = partial(walker.linked, listed_on=fetched.url, walk=walk)
            yield from merger.merged(reader.page(fetched.url, fetched.page), fetch)
    errors += [*walk.failures, *walk.stops]


def _given_page(given: dict[str, Page], link: str) -> Fetched | str:
    if link in given:
        return Fetched(link, given[link])
    return NOT_GIVEN.format(link=link)


@dataclass
class _Merger:
    rules: Ruleset
    job: Job
    errors: list[str]
    lists: set[str]
    _read: dict[str, Reading | str] = field(default_factory=dict)

    def merged(self, outcome: Outcome, get: Callable[[str], Fetched | str]) -> Iterator[tuple[str, Reading]]:
        if outcome.reading is None:
            self.errors.append(outcome.error or "")
            return
        links = [link for link in links_to_fetch(self.rules, outcome.reading, self.lists) if link not in self._read]
        for number, link in enumerate(links):
            self.job.step("Reading linked pages", number, len(links))
            self._read[link] = self._reading(get(link))
        yield outcome.origin, with_linked_pages(self.rules, outcome.reading, self._read)

    def _reading(self, fetched: Fetched | str) -> Reading | str:
        if isinstance(fetched, str):
            return fetched
        outcome = Reader(self.rules.for_linked_pages()).page(fetched.url, fetched.page)
        return outcome.reading or outcome.error or ""
