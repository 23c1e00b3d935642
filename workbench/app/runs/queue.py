"""One review queue for all sources: what their last runs held back, grouped by cause."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import PurePath

from workbench.app.jobs import Job
from workbench.app.runs.accepted import UNACCEPTABLE, acceptance_key
from workbench.app.runs.counts import counted_up
from workbench.app.runs.feed_repairs import repair_run
from workbench.app.runs.running import run_source
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.feeds import raw_entries
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.formats import QUESTIONS
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

CAUSES: dict[str, str] = {
    "empty": "is empty, though it is usually there",
    "required": "is required but missing",
    "witness": "is contradicted by a witness",
    "several": "has several possible values",
    "unusual": "looks unlike the known values",
    "unreadable": "is not of its type",
    "layout": "No field was found",
    "drift": "The layout has drifted",
    "rows": "The rows may be incomplete",
    "min_rows": "Too few rows",
    "key": "repeats another record's key",
    "sum": "does not add up",
    "encoding": "has lost characters",
    "saved_copy": "points at a saved copy",
    **dict.fromkeys(["pattern", "minimum", "above", "maximum"], "breaks its constraint"),
    **dict.fromkeys(map(str, QUESTIONS), "is ambiguous"),
}


@dataclass(frozen=True)
class Item:
    page: int
    origin: str
    problem: Problem
    key: str
    reply: str = ""  # the model's last, for a feed entry that it could not repair

    @property
    def place(self) -> str:
        return self.origin if "://" in self.origin else PurePath(self.origin).name


@dataclass(frozen=True)
class Group:
    source: Source
    run: Run
    cause: str
    feed: bool
    items: list[Item] = field(default_factory=list)


def review_queue(store: Store) -> list[Group]:
    """Largest group first."""
    groups: dict[tuple[int, str], Group] = {}
    for source in store.sources.all():
        for run in store.runs.history(source.id, 1):
            schema = store.sources.rules(source.id, run.summary.version).schema
            for page in store.runs.pages(run.id, held_only=True):
                for problem in page.open_problems:
                    repair = page.repairs.get(-1 if problem.row is None else problem.row)
                    cause = f"{problem.field or ''} {CAUSES[problem.kind]}".strip()
                    key = acceptance_key(schema, page.reading, problem, page.place)
                    group = groups.setdefault((source.id, cause), Group(source, run, cause, schema.feed))
                    group.items.append(Item(page.page, page.origin, problem, key, repair.reply if repair else ""))
    return sorted(groups.values(), key=lambda group: -len(group.items))


def raw_text(store: Store, group: Group, item: Item) -> str:
    """A feed entry as the feed gave it."""
    return (
        raw_entries(store.pages.load(item.page))[item.problem.row]
        if group.feed and item.problem.row is not None
        else ""
    )


def accept(store: Store, group: Group, items: list[Item], job: Job) -> Run:
    """These problems are right as they are. The run's pages are judged again."""
    if any(item.problem.kind in UNACCEPTABLE for item in items):
        raise WorkbenchError("This value cannot ship as it is. Open the page and answer its question, or correct it.")
    with store.transaction():
        for item in items:
            store.runs.accept(group.source.id, item.key)
    return run_source(store, store.sources.get(group.source.id), job, again=True)


def repair(store: Store, group: Group, job: Job) -> None:
    held = {page.page: page.held for page in store.runs.pages(group.run.id, held_only=True)}
    repair_run(store, group.source, group.run.id, job, held)
    store.runs.finish(group.run.id, counted_up(store, group.source, group.run.id, group.run.summary))
