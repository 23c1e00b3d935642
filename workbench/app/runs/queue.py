"""One review queue for all sources: what their last runs held back, grouped by cause."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

from workbench.app.jobs import Job
from workbench.app.members.present import last_snapshots
from workbench.app.problems import cause_of
from workbench.app.runs.accepted import acceptance_key, can_be_accepted
from workbench.app.runs.feed_repairs import repair_run
from workbench.app.runs.finishing import finish_run, finish_snapshot
from workbench.app.runs.releasing import snapshots_of
from workbench.app.runs.reports import RunReport
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.feeds import raw_entries
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.runtime.rules.texts import Text
from workbench.store.members import Member
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store


@dataclass(frozen=True)
class Item:
    page: int
    origin: str
    problem: Problem
    key: str  # under which it is accepted
    acceptable: bool
    is_empty: bool  # no record was read on its page
    texts: Mapping[str, Text]  # of its row, if it is about one
    reply: str = ""  # the model's last, for a feed entry that it could not repair

    @property
    def place(self) -> str:
        if "://" in self.origin:
            return self.origin
        return PurePath(self.origin).name


@dataclass(frozen=True)
class Group:
    source: Source
    run: Run
    cause: str
    schema: Schema
    member: Member
    items: list[Item] = field(default_factory=list)

    @property
    def feed(self) -> bool:
        return self.schema.feed

    @property
    def is_listing(self) -> bool:
        return self.schema.is_listing

    @property
    def name(self) -> str:
        """That of its source, and of its member if there are several."""
        return " / ".join(filter(None, (self.source.name, self.member.name)))


def report_of(store: Store, group: Group) -> RunReport:
    """Return the snapshot that holds a group's records."""
    return RunReport(store.of(group.member), group.source, group.run)


def review_queue(store: Store) -> list[Group]:
    """Largest group first."""
    groups = [group for source in store.sources.all() for group in groups_of(store, source)]
    return sorted(groups, key=lambda group: -len(group.items))


def groups_of(store: Store, source: Source) -> list[Group]:
    """Return what one source holds back, by member and cause."""
    groups: dict[tuple[int, str], Group] = {}
    for member, run in last_snapshots(store, source):
        if not (run.summary.held or run.summary.repaired):
            continue
        schema = store.sources.rules(source.id, run.summary.version).schema
        for page in store.of(member).runs.pages(run.id, held_only=True):
            for problem in page.open_problems:
                cause = cause_of(problem)
                empty = Group(source, run, cause, schema, member)
                groups.setdefault((member.id, cause), empty).items.append(_item(schema, page, problem))
    return list(groups.values())


def _item(schema: Schema, page: RunPage, problem: Problem) -> Item:
    reply = ""
    if problem.row in page.repairs:
        reply = page.repairs[problem.row].reply
    key = acceptance_key(schema, page.reading, problem, page.place)
    acceptable = can_be_accepted(page.reading, problem)
    texts = {} if problem.row is None else page.reading.texts[problem.row]
    return Item(page.page, page.origin, problem, key, acceptable, not page.reading.records, texts, reply)


def raw_text(store: Store, group: Group, item: Item) -> str:
    """A feed entry as the feed gave it."""
    if not group.feed or item.problem.row is None:
        return ""
    return raw_entries(store.pages.load(item.page))[item.problem.row]


def accept(store: Store, group: Group, items: list[Item], job: Job) -> RunReport:
    """These values are right as they are. The run's pages are judged again."""
    for item in items:
        if not item.acceptable:
            raise WorkbenchError(
                f"{item.problem} It would ship blank or damaged, so it cannot be accepted. "
                "Correct it on the page, answer the site's question, or change the field's type."
            )
    with store.transaction():
        for item in items:
            store.runs.accept(group.source.id, item.key)
    from workbench.app.runs.running import run_source  # the window opens without it

    return run_source(store, store.sources.get(group.source.id), job, again=True)


def repair(store: Store, group: Group, job: Job) -> None:
    held = {page.page: page.held for page in store.runs.pages(group.run.id, held_only=True)}
    repair_run(store, group.source, group.run.id, job, held)
    with store.transaction():
        for filed, run in snapshots_of(store, group.source, group.run.id):
            finish_snapshot(store, group.source, filed, run.summary)
        finish_run(store, group.source, group.run.id, group.run.summary)
