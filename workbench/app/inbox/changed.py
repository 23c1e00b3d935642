"""The one item for all that has changed since the analyst last looked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from workbench.app.history.changes import Change, difference
from workbench.app.inbox.items import Answer, Card, Item, Link, Outcome, View, opening
from workbench.app.inbox.places import place_of
from workbench.app.jobs import Job
from workbench.app.members.health import some_of
from workbench.app.members.present import last_snapshots
from workbench.app.runs.reports import RunReport
from workbench.app.runs.source_lines import Condition
from workbench.runtime.documents.text import counted
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_SEEN = "changes seen"  # the setting that has the newest run whose changes were seen
_RUNS_BACK = 30
_MOST_LISTED = 100  # changes of one list. More, as a fund has every day, are only counted.


@dataclass(frozen=True)
class Unseen:
    """A member's runs since the one that the analyst knows."""

    newest: RunReport
    known: Run
    count: int  # of the changes, run by run

    @property
    def name(self) -> str:
        member = self.newest.store.member
        return " / ".join(filter(None, (self.newest.source.name, member.name if member else "")))


def unseen_of(store: Store, source: Source) -> Iterator[Unseen]:
    """Yield each member that has changed since it was seen, or else since the day before its last run."""
    seen = int(store.setting(_SEEN) or 0)
    for member, last in last_snapshots(store, source):
        own = store.of(member)
        runs = own.runs.with_records(source.id, _RUNS_BACK) if last.id > seen else []
        if len(runs) < 2:
            continue
        today = runs[0].started_at.astimezone().date()
        earlier = [run for run in runs if (run.id <= seen if seen else run.started_at.astimezone().date() < today)]
        known = earlier[0] if earlier else runs[-1]
        summaries = [run.summary for run in runs if run.id > known.id]
        if count := sum(summary.added + summary.changed + summary.gone for summary in summaries):
            yield Unseen(RunReport(own, source, runs[0]), known, count)


def changes_item(store: Store, unseen: Sequence[Unseen]) -> Item:
    whose = some_of(list(dict.fromkeys(one.newest.source.name for one in unseen)))
    newest = max(one.newest.id for one in unseen)
    card = partial(_card, store, unseen, newest)
    return Item((_SEEN, newest), Condition.HEALTHY, "What changed", whose, sum(one.count for one in unseen), card)


def _card(store: Store, unseen: Sequence[Unseen], newest: int, number: int, job: Job) -> Card:
    listed: list[tuple[Unseen, Change | None]] = []
    rows = []
    for one in sorted(unseen, key=lambda one: one.count > _MOST_LISTED):
        job.check()
        report = one.newest
        if one.count > _MOST_LISTED:
            listed.append((one, None))
            rows.append([one.name, "", counted(one.count, "change"), f"The last run: {report.changes}"])
            continue
        for change in difference(report.store, report.source, one.known, report.run).changes:
            listed.append((one, change))
            rows.append([one.name, change.kind, change.record.key, change.details])
    answers = [Answer("Seen", partial(_note_seen, store, newest))]
    if not listed:
        return Card("Some records changed and changed back. They are as you last saw them.", answers)
    one, chosen = listed[min(number, len(listed) - 1)]
    answers.append(opening("See its runs", Link(View.RUNS, one.newest.source.id)))
    place = place_of(one.newest, chosen.record, job) if chosen else None
    reason = "These changes have shipped, and need no answer."
    return Card(reason, answers, True, ["Source", "Change", "Record", "Values"], rows, place=place)


def _note_seen(store: Store, run: int, job: Job) -> Outcome:
    with store.transaction():
        store.set_setting(_SEEN, str(run))
    return Outcome()
