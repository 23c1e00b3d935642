"""Pages from files, folders and URLs. One that cannot be had does not stop the rest."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from workbench.app.jobs import Job
from workbench.fetching.client import Client
from workbench.fetching.crawl import Crawler
from workbench.fetching.fetcher import Fetched, Fetcher
from workbench.fetching.sheets import SavedSheet
from workbench.logins import login_of, page_without_login, with_login, without_login
from workbench.runtime.documents.loading import load
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import Route
from workbench.scraping.inputs import sort_inputs

Previous = Callable[[str], Fetched | None]

_URL_IN_TEXT = re.compile(r"""https?://(?:\[[\da-f:]+\])?(?:(?![,;]https?://|\]\()[^\s<>"“”|])+""", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"www\.\S+|(?:[a-z\d-]+\.)+[a-z]{2,}/\S*")


@dataclass
class Gathered:
    pages: list[Page] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)  # those that could be fetched, as given: with their logins
    errors: list[str] = field(default_factory=list)


def pasted_inputs(text: str) -> list[str]:
    """The URLs in a pasted text, without their titles. A text with none is a list of files, or of bare addresses."""
    if urls := _URL_IN_TEXT.findall(text):
        bare = [line.strip() for line in text.splitlines() if _BARE_ADDRESS.fullmatch(line.strip())]
        return list(dict.fromkeys([*map(_without_closing_signs, urls), *(f"https://{address}" for address in bare)]))
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


def _without_closing_signs(url: str) -> str:
    """Those of the sentence or the brackets around it."""
    url = url.rstrip(".,;:!?")
    while url.endswith(")") and url.count(")") > url.count("("):
        url = url[:-1].rstrip(".,;:!?")
    return url


def fetch_route(
    route: Route,
    job: Job,
    errors: list[str],
    assets: bool = False,
    previous: Previous = lambda url: None,
    saved_sheet: SavedSheet = lambda address: None,
) -> Iterator[Fetched]:
    if not route.urls:
        return
    limit = len(route.urls)
    if route.items or route.next_page:
        limit = route.limit
    with closing(Client(job.cancel, job.manners)) as client:
        crawler = Crawler(Fetcher(client, route.render, assets, previous, saved_sheet))
        job.step("Fetching pages", 0, 0)
        for number, fetched in enumerate(crawler.collect(route.urls, route.items, route.next_page, limit), 1):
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
            gathered.pages.append(page_without_login(load(path)))
        except WorkbenchError as error:
            gathered.errors.append(str(error))
    logins = {without_login(url): login_of(url) for url in urls}
    for fetched in fetch_route(Route(urls=tuple(urls), render=render), job, gathered.errors, assets=True):
        gathered.pages.append(fetched.page)
        gathered.urls.append(with_login(fetched.url, logins.get(fetched.url)))
    return gathered
