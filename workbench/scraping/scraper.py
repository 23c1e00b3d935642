"""Read a list's pages, and merge their rows with the pages that they link to."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from workbench.logins import page_without_login
from workbench.runtime.documents.loading import load_bare
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.linked import links_to_fetch, varying_cells, with_linked_pages
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading, reading_of
from workbench.scraping.given_files import NOT_GIVEN, Step, sort_files
from workbench.scraping.inputs import origin_of_file

if TYPE_CHECKING:
    from workbench.fetching.client import Client
    from workbench.fetching.walker import Walker
    from workbench.runtime.routes.walk import Walk

Outcomes = Iterator[tuple[str, Reading | str]]  # by path or URL: what was read, or why nothing was
Readings = Iterator[tuple[str, Reading]]
_ONE_AT_A_TIME = Lock()  # threads that parse at once pass the interpreter back and forth at every tag


def read_in_turn(rules: Ruleset, paths: Sequence[Path]) -> Outcomes:
    for path in paths:
        try:
            yield origin_of_file(path), reading_of(rules, page_without_login(load_bare(path)))
        except WorkbenchError as error:
            yield origin_of_file(path), str(error)


@dataclass
class Scraper:
    rules: Ruleset
    errors: list[str]  # gets a sentence for each page that cannot be read, and each list that is not read to its end
    step: Step = lambda text, done, total: None
    members: dict[str, str] = field(default_factory=dict)  # gets the member of each fetched page, and of each error
    _linked: dict[str, Reading | str] = field(default_factory=dict)

    def files(
        self, paths: Sequence[Path], read: Callable[[Ruleset, Sequence[Path]], Outcomes] = read_in_turn
    ) -> Readings:
        paths, given = sort_files(self.rules, paths, self.step)
        return self._merged(self._files(read(self.rules, paths), len(paths), given))

    def page(self, page: Page) -> Readings:
        return self._merged(self._read(page.title, _outcome(self.rules, page), partial(_given_page, {})))

    def route(self, walk: Walk, client: Client) -> Readings:
        """It closes the client."""
        return self._merged(self._fetched(walk, client))

    def _files(self, outcomes: Outcomes, count: int, given: dict[str, Page]) -> Readings:
        for number, (origin, outcome) in enumerate(outcomes):
            self.step("Reading pages", number, count)
            yield from self._read(origin, outcome, partial(_given_page, given))

    def _fetched(self, walk: Walk, client: Client) -> Readings:
        from workbench.fetching.fetcher import Fetcher  # slow to import, and files need no fetching
        from workbench.fetching.walker import Walker

        walk.rules = _with_secrets_from_variables(walk.rules)
        with closing(client), closing(Fetcher(client, walk.route.render, steps=walk.route.steps)) as fetcher:
            walker = Walker(fetcher)
            for number, fetched in enumerate(walker.pages(walk), 1):
                self.step(f"Fetching pages: {number} so far", 0, 0)
                self._note_members(walk, [fetched.url])
                fetch = partial(_linked_page, walker, fetched.url, walk)
                yield from self._read(fetched.url, _outcome(self.rules, fetched.page), fetch, walk.lists)
        self._note_members(walk, [*walk.failures, *walk.stops])
        self.errors += [*walk.failures, *walk.stops]

    def _note_members(self, walk: Walk, texts: Sequence[str]) -> None:
        self.members.update({text: member for text in texts if (member := walk.member_at(text))})

    def _read(
        self, origin: str, outcome: Reading | str, get: Callable[[str], Page | str], lists: Collection[str] = ()
    ) -> Readings:
        """The page's own reading, if it has one, once its linked pages have been read too."""
        if isinstance(outcome, str):
            self.errors.append(outcome)
            return
        links = [link for link in links_to_fetch(self.rules, outcome, lists) if link not in self._linked]
        for number, link in enumerate(links):
            self.step("Reading linked pages", number, len(links))
            fetched = get(link)
            if isinstance(fetched, str):
                self._linked[link] = fetched
            else:
                self._linked[link] = _outcome(self.rules.for_linked_pages(), fetched)
        yield origin, outcome

    def _merged(self, readings: Readings) -> Readings:
        if not self.rules.linked_fields:
            yield from readings
            return
        pages = list(readings)  # rows on different pages may share a linked page
        varying = varying_cells(self.rules, [reading for _, reading in pages])
        for origin, reading in pages:
            yield origin, with_linked_pages(self.rules, reading, self._linked, varying)


def _with_secrets_from_variables(rules: Ruleset) -> Ruleset:
    requests = []
    for request in rules.route.requests:
        given = {name: os.environ.get(request.variable(name), "").strip() for name in request.secret_names}
        requests.append(
            request.with_secrets({name: text for name, text in given.items() if text and text.isprintable()})
        )
    return rules.model_copy(update={"route": rules.route.sending(requests)})


def _outcome(rules: Ruleset, page: Page) -> Reading | str:
    try:
        with _ONE_AT_A_TIME:
            return reading_of(rules, page)
    except WorkbenchError as error:
        return str(error)


def _linked_page(walker: Walker, listed_on: str, walk: Walk, link: str) -> Page | str:
    fetched = walker.linked(link, listed_on=listed_on, walk=walk)
    return fetched if isinstance(fetched, str) else fetched.page


def _given_page(given: dict[str, Page], link: str) -> Page | str:
    return given[link] if link in given else NOT_GIVEN.format(link=link)
