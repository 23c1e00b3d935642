"""A source's saved pages at a glance: their values, their layouts, and which to check next."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from html import unescape

from workbench.app.jobs import Job
from workbench.app.readings import read_page
from workbench.app.review.corrections import saved_pages
from workbench.learning.asking import ASKED_AMONG, worth_checking
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, group_layouts, spread
from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import one_line
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading
from workbench.store.pages import Entry
from workbench.store.sources import Source
from workbench.store.store import Store

_TITLE = re.compile(r"<title[^<>]{0,200}>([^<]{0,500})</title", re.IGNORECASE)
_HEAD = 200_000  # characters


@dataclass(frozen=True)
class SavedPages:
    """The readings come first, since the table waits for them. A survey adds the rest."""

    rules: Ruleset | None = None  # those that read the pages
    readings: dict[int, Reading] = field(default_factory=dict)
    titles: dict[int, str] = field(default_factory=dict)
    layouts: dict[int, int] = field(default_factory=dict)  # by page, from 1; empty if there is only one
    ask_next: int | None = None


def current_readings(store: Store, source: Source) -> list[tuple[Entry, Reading, bool]]:
    """Each saved page, what the newest rules read there, and whether it has answers."""
    rules = store.sources.rules(source.id, source.version)
    key = store.answers.key(source.id)
    found = []
    for entry in store.pages.saved(source.id):
        reading = store.pages.reading(entry.id, source.version) or read_page(rules, store.pages.load(entry.id))
        found.append((entry, reading, entry.id in key))
    return found


def take_in(store: Store, page: int) -> None:
    """Bring a page that a run held back into the review."""
    with store.transaction():
        store.pages.keep(page)


@collector_paused()
def read_saved_pages(store: Store, source: Source, rules: Ruleset, job: Job) -> SavedPages:
    committed = rules == store.sources.rules(source.id, source.version)
    readings = {}
    for entry in store.pages.saved(source.id):
        job.check()
        stored = committed and store.pages.reading(entry.id, source.version)
        readings[entry.id] = stored or read_page(rules, store.pages.load(entry.id))
    return SavedPages(rules, readings)


def survey(store: Store, source: Source, saved: SavedPages, job: Job) -> SavedPages:
    assert saved.rules is not None
    pages = {id: page for id, page in saved_pages(store, source, job).items() if id in saved.readings}
    key = store.answers.key(source.id)
    titles = {}
    prints = []
    for id, page in pages.items():
        job.check()
        titles[id] = title_of(page)
        prints.append(fingerprint(page))
    ids = list(pages)
    groups = group_layouts(prints)
    layouts: dict[int, int] = {}
    for number, group in enumerate(groups if len(groups) > 1 else [], 1):
        layouts |= {ids[position]: number for position in group}
    unconfirmed = [page for id, page in pages.items() if id not in key]
    doubted = [page for id, page in pages.items() if id not in key and saved.readings[id].problems]
    chosen = dict.fromkeys([*spread(doubted, ASKED_AMONG // 3), *spread(unconfirmed, ASKED_AMONG // 2)])
    job.check()
    asked = next(iter(chosen), None)
    if len(chosen) > 1:
        confirmed = [pages[id] for id in key if id in pages]
        asked = worth_checking(saved.rules, confirmed, [Study.of(page) for page in chosen], {})
    ask_next = next((id for id, page in pages.items() if page is asked), None)
    return replace(saved, titles=titles, layouts=layouts, ask_next=ask_next)


def title_of(page: Page) -> str:
    """What the page calls itself, or else what it was saved as. Reading the markup is quicker than parsing it."""
    if found := _TITLE.search(page.text(), 0, _HEAD):
        return one_line(unescape(found[1])) or page.title
    return page.title
