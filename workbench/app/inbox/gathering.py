"""Gather the inbox's items from every source and collection, worst first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from workbench.app.history.shipped import shipped_by
from workbench.app.inbox.changed import Unseen, changes_item, unseen_of
from workbench.app.inbox.held import has_an_answer, held_items
from workbench.app.inbox.items import Answer, Card, Item, Link, View, confirm_all, opening, run_anew
from workbench.app.inbox.places import place_of
from workbench.app.inbox.stopped import Stop, stopped_items, stops_of
from workbench.app.jobs import Job
from workbench.app.members.health import MemberHealth, members_health, some_of
from workbench.app.runs.quarantines import Way, in_brief
from workbench.app.runs.queue import groups_of
from workbench.app.runs.reports import RunReport
from workbench.app.runs.source_lines import Condition, Step, verdict_on
from workbench.store.sources import Source
from workbench.store.store import Store

_HEADINGS = {
    "held": "A page could not be read",
    "stale": "The page has stood still",
    "late": "The newest day is late",
    "repaired": "The rules were repaired by themselves",
}
_SOURCE_HEADINGS = {
    Step.RUN_AGAIN: "The last run failed",
    Step.SEE_TARGETS: "A delivery failed",
    Step.REVIEW: "Its rules are not saved",
    Step.REREAD: "Newer rules have not run yet",
}
_LISTED = 200  # records of a repaired run


def read_items(store: Store, job: Job) -> list[Item]:
    """Return one item for each cause. Among items that are as bad, those about more records come first."""
    items: list[Item] = []
    stops: list[Stop] = []
    unseen: list[Unseen] = []
    for source in store.sources.all():
        job.check()
        members = members_health(store, source)
        stopped = [one.member for one in members if one.health == "quarantined"]
        condition, reason, step = verdict_on(store, source, members)
        own_stops: list[Stop] = []
        if stopped and members[1:]:
            own_stops += stops_of(store, source, stopped)
        elif condition is Condition.QUARANTINED:
            own_stops += stops_of(store, source, [None])
        groups = groups_of(store, source)
        for stop in own_stops:  # a stop is shown as such, or else by the causes that hold its records
            own = [group for group in groups if stop.member is None or stop.member.id == group.member.id]
            if stop.way is not Way.CORRECT or not any(map(has_an_answer, own)):
                stops.append(stop)
                groups = [group for group in groups if not any(group is other for other in own)]
        if step in _SOURCE_HEADINGS and condition in (Condition.FAILED, Condition.IN_REVIEW, Condition.NOT_RUN):
            items.append(_source_item(store, source, condition, reason, step))
        items += held_items(store, source, groups)
        items += _health_items(store, source, members)
        unseen += unseen_of(store, source)
    items += stopped_items(store, stops)
    for collection in store.collections.all():
        from workbench.app.inbox.pairs import collection_items  # the window opens without the merge

        items += collection_items(store, collection, job)
    if unseen:
        items.append(changes_item(store, unseen))
    order = list(Condition)
    return sorted(items, key=lambda item: (order.index(item.condition), -item.count))


def _source_item(store: Store, source: Source, condition: Condition, reason: str, step: Step) -> Item:
    if step in (Step.RUN_AGAIN, Step.REREAD):
        answer = Answer(step.value, partial(run_anew, store, source.id, again=step is Step.REREAD))
    else:
        answer = opening(step.value, Link(View.TARGETS if step is Step.SEE_TARGETS else View.RECORDS, source.id))
    card = Card(reason, [answer])
    return Item((source.id, step), condition, _SOURCE_HEADINGS[step], source.name, 1, lambda row, job: card)


def _health_items(store: Store, source: Source, members: Sequence[MemberHealth]) -> Iterator[Item]:
    """Yield an item for each way in which members are unwell, other than by records that are held back."""
    for health, heading in _HEADINGS.items():
        alike = [one for one in members if one.health == health and one.last and not one.last.summary.held]
        if alike:
            whose = f"{source.name} / {some_of([one.name for one in alike])}" if members[1:] else source.name
            card = partial(_repaired_card if health == "repaired" else _unwell_card, store, source, alike, len(members))
            yield Item((source.id, health), Condition(health), heading, whose, len(alike), card)


def _unwell_card(store: Store, source: Source, alike: Sequence[MemberHealth], of: int, number: int, job: Job) -> Card:
    members = [one.member for one in alike] if of > 1 else None
    again = Answer("Run again", partial(run_anew, store, source.id, members=members))
    look = opening(Step.SEE_RUNS.value, Link(View.RUNS, source.id))
    if members:
        look = opening(Step.SEE_MEMBERS.value, Link(View.MEMBERS, source.id))
    rows = [[one.name, str(one.as_of or ""), in_brief(one.message)] for one in alike]
    return Card(rows[min(number, len(rows) - 1)][-1], [again, look], True, ["List", "As of", "Why"], rows)


def _repaired_card(store: Store, source: Source, alike: Sequence[MemberHealth], of: int, number: int, job: Job) -> Card:
    """Return the records that an automatic repair shipped. One repair serves all members, so one member shows it."""
    assert alike[0].last is not None
    snapshot = RunReport(store.of(alike[0].member), source, alike[0].last)
    shipped = shipped_by(snapshot, job)
    listed = range(min(len(shipped.records), _LISTED))
    rows = [[shipped.text(row, field) for field in shipped.fields] for row in listed]
    place = place_of(snapshot, shipped.records[min(number, len(rows) - 1)], job) if rows else None
    answers = [
        Answer("This is right", partial(confirm_all, [snapshot])),
        opening(Step.SEE_RUNS.value, Link(View.RUNS, source.id)),
    ]
    reason = f"The site changed, and these records of {alike[0].name} shipped under repaired rules. Are they right?"
    return Card(reason, answers, True, [field.name for field in shipped.fields], rows, place=place)
