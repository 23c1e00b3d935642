"""The items for what a collection asks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from workbench.app.collections import choosing
from workbench.app.collections.merged import Merged, Unsure, newest_merged, when
from workbench.app.delivery.catching_up import deliver_changes
from workbench.app.inbox.items import Answer, Card, Item, Link, Outcome, View, opening
from workbench.app.inbox.places import place_of
from workbench.app.jobs import Job
from workbench.app.runs.source_lines import Condition
from workbench.runtime.errors import WorkbenchError
from workbench.store.collections import Collection
from workbench.store.store import Store


def collection_items(store: Store, collection: Collection, job: Job) -> Iterator[Item]:
    """Yield an item for each question. A collection that cannot be merged is one item, and hides no other."""
    try:
        merged = newest_merged(store, collection, job)
    except WorkbenchError as error:
        job.check()
        yield _to_open(collection, Condition.FAILED, "Its sources cannot be merged", str(error))
        return
    for unsure in merged.unsure:
        card = partial(_card, merged, unsure)
        yield Item(
            (collection.id, unsure.id), Condition.IN_REVIEW, unsure.question, collection.name, unsure.count, card
        )
    if merged.sources_without_a_venue() or merged.lacks_a_zone():
        reason = "Some events name no venue or time zone, so listings of one event may stay apart."
        yield _to_open(collection, Condition.IN_REVIEW, "A venue or a time zone is missing", reason)


def _to_open(collection: Collection, condition: Condition, heading: str, reason: str) -> Item:
    card = Card(reason, [opening("Open the collection", Link(View.COLLECTION, collection.id))])
    return Item((collection.id, heading), condition, heading, collection.name, 1, lambda row, job: card)


def _card(merged: Merged, unsure: Unsure, number: int, job: Job) -> Card:
    entries = (unsure.one, unsure.other)
    rows = []
    for entry in entries:
        values = entry.values
        rows.append(
            [entry.reader.source, values["title"] or "", when(entry), values["venue"] or "", entry.notice or ""]
        )
    reason = f"They differ in {' and '.join(doubt.about for doubt in unsure.doubts)}, and stay apart until you answer."
    if unsure.count > 1:
        reason += f" The answer settles {unsure.count:,} pairs."
    answers = [
        Answer("Yes, the same", partial(_answer, merged, unsure, True)),
        Answer("No, keep them apart", partial(_answer, merged, unsure, False)),
    ]
    in_hand = entries[min(number, 1)]
    place = place_of(in_hand.reader.snapshot, in_hand.record, job)
    return Card(reason, answers, True, ["Listed by", "Title", "Start", "Venue", "Status"], rows, place=place)


def _answer(merged: Merged, unsure: Unsure, is_same: bool, job: Job) -> Outcome:
    collection = choosing.answer(merged.store, merged.collection, unsure, is_same)
    deliveries = deliver_changes(merged.store, collection.sources, job)
    return Outcome(" ".join([*deliveries.done, *deliveries.failures]))
