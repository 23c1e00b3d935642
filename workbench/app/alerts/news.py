"""What there is to say about a source after a run, to someone who has been told some of it before."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from workbench.app.alerts.messages import News, Topic
from workbench.app.alerts.told import ToldOfSource
from workbench.app.delivery.progress import failures_of
from workbench.app.history.changes import ChangeKind, difference
from workbench.app.history.snapshots import PastRecord
from workbench.app.members.health import MemberHealth, members_health
from workbench.app.runs.staleness import stale_sentence
from workbench.runtime.documents.text import counted
from workbench.runtime.rules.schema import Schema
from workbench.store.runs import Run, RunPage
from workbench.store.sources import Source
from workbench.store.store import Store

_RUNS_CAUGHT_UP = 50  # whose repairs are still told to an address that could not be reached
_HELD_PAGES = 500  # are told apart; beyond that many, one more is no news
_DETAILS = 5


@dataclass(frozen=True)
class Trouble:
    """It has the same mark from run to run while it lasts, however its figures move."""

    mark: str
    topic: Topic
    detail: str = ""


@dataclass
class SourceNews:
    store: Store
    source: Source
    error: str | None = None  # what stopped its run
    _changes: dict[int, list[News]] = field(default_factory=dict)  # by the run that they count from

    @cached_property
    def _runs(self) -> list[Run]:
        return self.store.runs.history(self.source.id, _RUNS_CAUGHT_UP)

    def told_at_first(self) -> ToldOfSource:
        """A new address hears of this run, and of none before it."""
        if self.error or not self._runs:
            return ToldOfSource(run=self.told_in_full().run)
        return ToldOfSource(run=self._runs[0].id - 1)

    def told_in_full(self) -> ToldOfSource:
        newest = max((run.id for run in self._runs), default=0)
        return ToldOfSource(troubles=frozenset(trouble.mark for trouble in self._troubles), run=newest)

    def since(self, told: ToldOfSource, changes: bool) -> list[News]:
        news = self._new_troubles(told) + self._repairs(told)
        if notes := [note for run in reversed(self._runs) if run.id > told.run for note in run.summary.news]:
            more = f" And {len(notes) - 1:,} more." if notes[1:] else ""
            news.append(News(self.source.name, Topic.NEWS, notes[0] + more, notes[1 : _DETAILS + 1]))
        if told.troubles and not self._troubles:
            run = self._runs[0]
            records = counted(run.summary.records, "record")
            news.append(News(self.source.name, Topic.RECOVERED, f"recovered. The run of {run.when} shipped {records}."))
        if changes:
            if told.run not in self._changes:
                self._changes[told.run] = self._changes_since(told.run)
            news += self._changes[told.run]
        return news

    @cached_property
    def _troubles(self) -> list[Trouble]:
        undelivered = [
            Trouble("undelivered", Topic.UNDELIVERED, text) for text in failures_of(self.store, self.source.id)
        ]
        return self._troubles_of_run() + undelivered

    def _troubles_of_run(self) -> list[Trouble]:
        if self.error:
            return [Trouble("failed", Topic.FAILED, self.error)]
        last = self._runs[0].summary
        if last.quarantined and len(self._members) < 2:
            return [Trouble("quarantined", Topic.QUARANTINED, reason) for reason in last.reasons or ("",)]
        if last.status == "failed":
            return [Trouble("failed", Topic.FAILED, last.reasons[0])]
        told = {error for one in self._members if one.member.name and one.last for error in one.last.summary.errors}
        troubles = [Trouble("unread", Topic.HELD, error) for error in last.errors[:_DETAILS] if error not in told]
        return troubles + [trouble for one in self._members for trouble in self._troubles_of(one)]

    @cached_property
    def _members(self) -> list[MemberHealth]:
        return members_health(self.store, self.source)

    def _troubles_of(self, one: MemberHealth) -> list[Trouble]:
        run = one.last
        if run is None:
            return []
        own = f" {one.member.id}" if one.member.name else ""
        named = f"{one.name}: " if one.member.name else ""
        if run.summary.quarantined:
            topic = Topic.QUARANTINED if self._runs[0].summary.quarantined else Topic.HELD
            return [Trouble(f"quarantined{own}", topic, named + one.message)]
        troubles = [Trouble(f"unread{own}", Topic.HELD, error) for error in run.summary.errors[:_DETAILS] if own]
        schema = self.store.sources.rules(self.source.id, run.summary.version).schema
        for page in islice(self.store.of(one.member).runs.pages(run.id, held_only=True), _HELD_PAGES):
            troubles += [replace(found, mark=found.mark + own) for found in _held_on(schema, page)]
        if run.summary.pace and run.summary.stale:
            troubles.append(Trouble(f"stale{own}", Topic.STALE, named + stale_sentence(run.summary.pace)))
        elif one.health == "late":
            troubles.append(Trouble(f"late{own}", Topic.LATE, named + one.message))
        return troubles

    def _new_troubles(self, told: ToldOfSource) -> list[News]:
        details: dict[Topic, list[str]] = {}
        for trouble in self._troubles:
            if trouble.mark not in told.troubles:
                details.setdefault(trouble.topic, []).append(trouble.detail)
        news = []
        for topic, texts in details.items():
            shown = list(filter(None, dict.fromkeys(texts)))[:_DETAILS]
            news.append(News(self.source.name, topic, self._sentence(topic), shown))
        return news

    def _sentence(self, topic: Topic) -> str:
        if topic is Topic.FAILED:
            return "its run failed."
        if topic is Topic.UNDELIVERED:
            return "its records were not delivered."
        if topic is Topic.STALE:
            return "stale."
        if topic is Topic.LATE:
            return "late."
        run = self._runs[0]
        if topic is Topic.QUARANTINED:
            return f"quarantined. The run of {run.when} shipped nothing."
        text = f"the run of {run.when} shipped {counted(run.summary.records, 'record')}"
        if run.summary.held:
            text += f" and held back {run.summary.held:,}"
        if run.summary.errors:
            text += f"; {counted(len(run.summary.errors), 'page')} could not be read"
        return f"{text}."

    def _repairs(self, told: ToldOfSource) -> list[News]:
        """Known by the version that a run made, since a run that repairs may also hold rows or fail."""
        untold = [run for run in self._runs if run.id > told.run and not run.summary.quarantined]
        if not untold:
            return []
        news = []
        for version in self.store.sources.versions(self.source.id):
            runs = [run for run in untold if run.summary.version == version.number]
            if version.automatic and runs and runs[-1].started_at <= version.created_at:
                sentence = (
                    f"repaired automatically in the run of {runs[-1].when}, as version {version.number}. "
                    "Look at its records, and approve the run if they are right."
                )
                news.append(News(self.source.name, Topic.REPAIRED, sentence))
        return news

    def _changes_since(self, run: int) -> list[News]:
        old = self.store.runs.with_records(self.source.id, 1, run + 1)
        new = self.store.runs.with_records(self.source.id, 1)
        if not old or old[0].id == new[0].id:
            return []
        found = difference(self.store, self.source, old[0], new[0])
        if not found.changes:
            return []
        telling = sorted(found.changes, key=lambda change: change.kind is ChangeKind.CHANGED)[:_DETAILS]
        sentence = f"{found.counts} since the run of {old[0].when}."
        return [News(self.source.name, Topic.CHANGED, sentence, [change.sentence for change in telling])]


def _held_on(schema: Schema, page: RunPage) -> list[Trouble]:
    """A row is known by its key, not by its place in the list or by the name of the day's file."""
    troubles = []
    for problem in page.open_problems:
        what = page.place
        if schema.is_listing:
            what = page.url or ""
        name = page.place
        if problem.row is not None and problem.row < len(page.reading.records):
            what = PastRecord(schema, page.reading.records[problem.row], page.place).key
            name = what or name
        mark = hashlib.sha256(repr((what, problem.field, str(problem.kind))).encode()).hexdigest()[:12]
        troubles.append(Trouble(mark, Topic.HELD, f"{name}: {problem.sentence}"))
    return troubles
