"""A source's saved pages at a glance: their values, their layouts, and which to check next."""

from __future__ import annotations

from dataclasses import dataclass, field

from workbench.app.jobs import Job
from workbench.app.readings import read_page
from workbench.app.review.corrections import saved_pages
from workbench.learning.asking import ASKED_AMONG, worth_checking
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, group_layouts, spread
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Reading
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class SavedPages:
    readings: dict[int, Reading] = field(default_factory=dict)
    layouts: list[list[int]] = field(default_factory=list)  # page ids, by layout
    ask_next: int | None = None


def read_saved_pages(store: Store, source: Source, rules: Ruleset, job: Job) -> SavedPages:
    pages, key = saved_pages(store, source, job), store.answers.key(source.id)
    committed = rules == store.sources.rules(source.id, source.version)
    readings, prints = {}, []
    for number, (id, page) in enumerate(pages.items()):
        job.step("Reading pages", number, len(pages))
        readings[id] = (committed and store.pages.reading(id, source.version)) or read_page(rules, page)
        prints.append(fingerprint(page))
    ids = list(pages)
    layouts = [[ids[position] for position in group] for group in group_layouts(prints)]
    unconfirmed = [id for id in ids if id not in key]
    doubted = [pages[id] for id in unconfirmed if readings[id].problems]
    chosen = dict.fromkeys(
        [*spread(doubted, ASKED_AMONG // 3), *spread([pages[id] for id in unconfirmed], ASKED_AMONG // 2)]
    )
    job.check()
    asked = worth_checking(rules, [pages[id] for id in key if id in pages], [Study.of(page) for page in chosen], {})
    return SavedPages(readings, layouts, next((id for id, page in pages.items() if page is asked), None))
