"""Pages from files, folders and URLs. One that cannot be had does not stop the rest."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from workbench.app.jobs import Job
from workbench.fetching.addresses import host_of
from workbench.fetching.client import Client
from workbench.fetching.crawl import Crawler, Fetched
from workbench.runtime.documents.loading import load, page_files
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.store.models import Plan

Previous = Callable[[str], Fetched | None]

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")


@dataclass
class Gathered:
    pages: list[Page] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)  # those that the user gave, and that could be fetched
    errors: list[str] = field(default_factory=list)


def sort_inputs(inputs: Sequence[str], errors: list[str]) -> tuple[list[Path], list[str]]:
    """The files and the URLs. A folder stands for the pages in it."""
    paths: list[Path] = []
    for given in (text for text in inputs if not _URL.match(text)):
        try:
            found = list(page_files(Path(given)))
        except OSError as error:
            errors.append(f"{given} cannot be read: {error.strerror}.")
        else:
            errors += [] if found else [f"{given} holds no saved pages."]
            paths += found
    urls = []
    for url in filter(_URL.match, inputs):
        try:
            host_of(url)
            urls.append(url)
        except WorkbenchError as error:
            errors.append(str(error))
    return list(dict.fromkeys(paths)), urls


def fetch_plan(
    plan: Plan, job: Job, errors: list[str], assets: bool = False, previous: Previous = lambda url: None
) -> Iterator[Fetched]:
    with closing(Client(job.cancel, job.manners)) as client:
        crawler = Crawler(client, plan.render, assets, previous)
        limit = plan.limit if plan.items or plan.next_page else len(plan.urls)
        job.step("Fetching pages", 0, 0)
        for number, fetched in enumerate(crawler.collect(plan.urls, plan.items, plan.next_page, limit), 1):
            job.step(f"Fetching pages: {number} so far")
            if isinstance(fetched, Fetched):
                yield fetched
            else:
                errors.append(str(fetched))


def gather(inputs: Sequence[str], job: Job, render: bool = False) -> Gathered:
    """Pages to save, with their styles and images."""
    gathered = Gathered()
    paths, urls = sort_inputs(inputs, gathered.errors)
    for number, path in enumerate(paths):
        job.step("Reading pages", number, len(paths))
        try:
            gathered.pages.append(load(path))
        except WorkbenchError as error:
            gathered.errors.append(str(error))
    for fetched in fetch_plan(Plan(urls=tuple(urls), render=render), job, gathered.errors, assets=True) if urls else ():
        gathered.pages.append(fetched.page)
        gathered.urls.append(fetched.url)
    return gathered
