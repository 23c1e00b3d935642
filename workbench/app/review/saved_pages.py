"""A source's saved pages at a glance: their values, their titles and layouts, and which to check next."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from html import unescape

from workbench.app.jobs import Job
from workbench.app.readings import saved_reading
from workbench.learning.asking import ASKED_AMONG, worth_checking
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, group_layouts, spread
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import one_line, shortened
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading
from workbench.store.pages import Entry
from workbench.store.sources import Source
from workbench.store.store import Store

_TITLE = re.compile(r"<title[^<>]{0,200}>([^<]{0,500})</title", re.IGNORECASE)
_LONGEST_TITLE = 120
_HEAD = 200_000  # characters


@dataclass(frozen=True)
class SavedPages:
    """What is known of the saved pages. The readings come first, since the table waits; a survey adds the rest."""

    rules: Ruleset | None = None  # those that read the pages
    readings: dict[int, Reading] = field(default_factory=dict)
    titles: dict[int, str] = field(default_factory=dict)
    layouts: dict[int, int] = field(default_factory=dict)  # by page, from 1; empty if there is only one


def load_saved_pages(store: Store, source: Source, job: Job) -> dict[int, Page]:
    entries = store.pages.saved(source.id)
    pages = {}
    for number, entry in enumerate(entries):
        job.step("Loading pages", number, len(entries))
        pages[entry.id] = store.pages.load(entry.id)
    return pages


def current_readings(store: Store, source: Source) -> list[tuple[Entry, Reading, bool]]:
    """Return each saved page, what the newest rules read there, and whether it has answers."""
    rules = store.sources.rules(source.id, source.version)
    answered = {entry.id for entry in store.pages.confirmed(source.id)}
    entries = store.pages.saved(source.id)
    return [(entry, saved_reading(store, source, rules, entry.id), entry.id in answered) for entry in entries]


def take_in(store: Store, page: int) -> None:
    """Bring a page that a run held back into the review."""
    with store.transaction():
        store.pages.keep(page)


def newer_page(store: Store, source: Source, shown: int) -> int | None:
    """Return what the last run read at a saved page's address, if that is newer and has other content."""
    entry = store.pages.entry(shown)
    for run in store.runs.history(source.id, 1):
        for id in store.runs.page_ids(run.id):
            other = store.pages.entry(id)
            if id > shown and (other.url or other.name) == (entry.url or entry.name) and other.digest != entry.digest:
                return id
    return None


@collector_paused()
def read_saved_pages(store: Store, source: Source, rules: Ruleset, job: Job) -> SavedPages:
    readings = {}
    for entry in store.pages.saved(source.id):
        job.check()
        readings[entry.id] = saved_reading(store, source, rules, entry.id)
    return SavedPages(rules, readings)


def survey(store: Store, saved: SavedPages, job: Job) -> SavedPages:
    titles = {}
    prints = []
    for id in saved.readings:
        job.check()
        page = store.pages.load(id)
        titles[id] = shortened(title_of(page), _LONGEST_TITLE)
        prints.append(fingerprint(page))
    ids = list(titles)
    groups = group_layouts(prints)
    layouts: dict[int, int] = {}
    for number, group in enumerate(groups if len(groups) > 1 else [], 1):
        layouts |= {ids[position]: number for position in group}
    return replace(saved, titles=titles, layouts=layouts)


def page_to_check(store: Store, source: Source, rules: Ruleset, doubted: Collection[int], job: Job) -> int | None:
    """Return the page that would teach the rules most, of those with no answers."""
    pages = load_saved_pages(store, source, job)
    answered = store.answers.key(source.id).keys() | store.answers.drafts(source.id).keys()
    others = {id: page for id, page in pages.items() if id not in answered}
    in_doubt = [page for id, page in others.items() if id in doubted]
    chosen = dict.fromkeys([*spread(in_doubt, ASKED_AMONG // 3), *spread(list(others.values()), ASKED_AMONG // 2)])
    job.check()
    asked = worth_checking(rules, [pages[id] for id in answered if id in pages], list(map(Study.of, chosen)), {})
    return next((id for id, page in others.items() if page is asked), None)


def title_of(page: Page) -> str:
    """Return what the page calls itself, or else its saved name. Searching the markup is quicker than parsing it."""
    if found := _TITLE.search(page.text(), 0, _HEAD):
        return one_line(unescape(found[1])) or page.title
    return page.title
