"""Keep the roll of a source's members: who has come, who has gone, and what each is known by."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from workbench.app.members.filing import Filing, local_day
from workbench.app.runs.staging import Stage
from workbench.runtime.documents.addresses import is_web, without_password
from workbench.runtime.routes.walk import Walk
from workbench.store.members import Member
from workbench.store.store import Store

_ROWS_ASKED = 20  # for a currency


def note_comings_and_goings(stage: Stage, walk: Walk, filings: Sequence[Filing]) -> tuple[str, ...]:
    """Mark the members that the source no longer lists, or lists again, and return a sentence on each change."""
    store, source = stage.store, stage.source
    ran = {filing.filed.member.id for filing in filings if not filing.is_alone}
    is_first_run = not store.runs.history(source.id, 1)
    news = []
    for member in store.members.of(source.id):
        if member.id in ran and member.gone_on:
            store.members.update(replace(member, gone_on=None))
            news.append(f"{member.name} is back.")
        elif member.id in ran and member.name and not is_first_run and _is_new(stage, member):
            news.append(f"{member.name} is a new member.")
        elif member.id not in ran and not member.gone_on and _is_no_longer_listed(stage, walk, member):
            store.members.update(replace(member, gone_on=local_day(store, store.runs.started_at(stage.run))))
            news.append(f"{member.name} is gone: {source.name} no longer lists it. Its earlier days are kept.")
    return tuple(news)


def _is_new(stage: Stage, member: Member) -> bool:
    """Return whether it has had no snapshot, and no page of its was saved when the source was made."""
    has_run = stage.store.of(member).runs.history(stage.source.id, 1)
    return not has_run and not any(entry.saved for entry in stage.store.pages.confirmed(stage.source.id, member))


def _is_no_longer_listed(stage: Stage, walk: Walk, member: Member) -> bool:
    """Return whether its link has left the index, or the user has taken its address out of the route."""
    signs = member.signs
    own = set(map(without_password, stage.rules.route.urls))
    if not (member.name and signs.places and is_web(signs.places[0])):
        return False
    if stage.rules.route.members:
        indexes = {signs.index} if signs.index in own else own
        return indexes <= walk.index.read_whole and walk.index.listed.keys().isdisjoint(signs.places)
    has_walked_all = bool(own) and own <= walk.start_of.keys()
    return has_walked_all and own.isdisjoint(signs.places)


def note_shipped(store: Store, filing: Filing) -> None:
    """Let a member be known by the names and the currency of the list that it has just shipped."""
    if not filing.lists:
        return
    first = filing.lists[0]
    currencies = []
    for record in islice(first.pages[0].reading.records, _ROWS_ASKED):
        currencies += [value["currency"] for value in record.values() if isinstance(value, dict) and value["currency"]]
    member = store.members.get(filing.filed.member.id)
    known = {"names": dict(first.names), "currency": max(currencies, key=currencies.count, default="")}
    if (signs := member.signs.model_copy(update=known)) != member.signs:
        store.members.update(replace(member, signs=signs))
