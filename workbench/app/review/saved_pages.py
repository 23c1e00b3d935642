"""A source's saved pages at a glance: their values, their layouts, and which to check next."""

from __future__ import annotations

from dataclasses import dataclass, field

from workbench.app.jobs import Job
from workbench.app.readings import read_page
from workbench.app.review.corrections import saved_pages
from workbench.app.review.review import Review
from workbench.learning.asking import ASKED_AMONG, worth_checking
from workbench.learning.examples import Study
from workbench.learning.layouts import fingerprint, group_layouts, spread
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading
from workbench.store.pages import Entry
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class SavedPages:
    readings: dict[int, Reading] = field(default_factory=dict)
    layouts: list[list[int]] = field(default_factory=list)  # page ids, by layout
    ask_next: int | None = None

    def layout_note(self, review: Review, page: int) -> str:
        """Which layout a page has, if there are several."""
        if len(self.layouts) < 2:
            return ""
        for number, ids in enumerate(self.layouts, 1):
            if page in ids and review.key.keys().isdisjoint(ids):
                return f"layout {number}, unconfirmed"
            if page in ids:
                return f"layout {number}"
        return ""

    def layouts_sentence(self, review: Review) -> str:
        if len(self.layouts) < 2:
            return ""
        if unseen := sum(review.key.keys().isdisjoint(ids) for ids in self.layouts):
            return f"{len(self.layouts)} layouts, {unseen} with no confirmed page. "
        return f"{len(self.layouts)} layouts. "

    def doubts(self, review: Review) -> list[tuple[int, int, int]]:
        """In order, each as its page's position, its row and its column."""
        columns = {field.name: place for place, field in enumerate(review.rules.schema.fields)}
        doubts = set()
        for position, entry in enumerate(review.entries):
            if entry.id in self.readings:
                for problem in review.open_problems(entry.id, self.readings[entry.id]):
                    doubts.add((position, problem.row or 0, columns.get(problem.field or "", 0)))
        return sorted(doubts)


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


def read_saved_pages(store: Store, source: Source, rules: Ruleset, job: Job) -> SavedPages:
    pages = saved_pages(store, source, job)
    key = store.answers.key(source.id)
    committed = rules == store.sources.rules(source.id, source.version)
    readings = {}
    prints = []
    for number, (id, page) in enumerate(pages.items()):
        job.step("Reading pages", number, len(pages))
        readings[id] = (committed and store.pages.reading(id, source.version)) or read_page(rules, page)
        prints.append(fingerprint(page))
    ids = list(pages)
    layouts = []
    for group in group_layouts(prints):
        layouts.append([ids[position] for position in group])
    unconfirmed = [page for id, page in pages.items() if id not in key]
    doubted = [page for id, page in pages.items() if id not in key and readings[id].problems]
    chosen = dict.fromkeys([*spread(doubted, ASKED_AMONG // 3), *spread(unconfirmed, ASKED_AMONG // 2)])
    job.check()
    asked = worth_checking(rules, [pages[id] for id in key if id in pages], [Study.of(page) for page in chosen], {})
    return SavedPages(readings, layouts, next((id for id, page in pages.items() if page is asked), None))
