"""Give the past of a source's only member to the members that it turns out to have.

That happens when a second list joins the first, and to a store from before there were members.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from workbench.app.members.lists import PageList, grouped, lists_among, signs_of
from workbench.app.members.naming import names_for
from workbench.app.members.sorting import Sorter
from workbench.app.runs.counts import counted_alone
from workbench.runtime.documents.addresses import without_password
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import MOST_MEMBERS
from workbench.store.members import Filed, Member, Signs
from workbench.store.sources import Source
from workbench.store.store import Store


def divide_all(store: Store) -> None:
    """Find the members of each source of an older store. A source for which that fails is tried when it next runs."""
    for source in store.sources.all():
        with suppress(WorkbenchError), store.transaction():
            known_members(store, source)


def known_members(store: Store, source: Source) -> list[Member]:
    """Return a source's members, with those that an older store's runs show."""
    members = store.members.of(source.id)
    if len(members) == 1 and not members[0].name:
        return divide(store, source, members[0], None)
    return members


def divide(store: Store, source: Source, sole: Member, today: Sequence[PageList] | None) -> list[Member]:
    """Return the members that the sole one's last snapshot shows, and file all its snapshots under those.

    `today` are the lists of a run that has several members. With none, a snapshot of one list leaves it as it is.
    """
    last = next(iter(store.of(sole).runs.with_records(source.id, 1)), None)
    is_list = last is not None and store.sources.rules(source.id, last.summary.version).schema.lists_all
    if today is None and (sole.signs.places or not (last and is_list and 1 < last.summary.pages <= MOST_MEMBERS)):
        return [sole]
    snapshots = store.members.of_member(sole)
    newest = next((filed for filed in snapshots if last is None or filed.run == last.id), None)
    groups = grouped(_lists_of(store, source, newest)) if newest else []
    if today is None and len(groups) < 2:
        return [sole]
    signs = [signs_of(group, Signs()) for group in groups] or [sole.signs]
    others = [Member(0, "", signs_of([one], Signs())) for one in today or () if not _is_among(one, signs)]
    [first, *rest] = names_for(signs, others)
    members = [replace(sole, name=first, signs=signs[0])]
    store.members.update(members[0])
    members += [store.members.add(source.id, name, own) for name, own in zip(rest, signs[1:], strict=True)]
    for filed in snapshots:
        if len(members) > 1:
            _refile(store, source, filed, members)
        else:
            store.members.claim(members[0], store.at(filed).runs.page_ids(filed.run))
    return members


def _is_among(one: PageList, signs: Sequence[Signs]) -> bool:
    return any(one.place in own.places or (one.names and one.names == own.names) for own in signs)


def _lists_of(store: Store, source: Source, filed: Filed) -> list[PageList]:
    pages = list(store.at(filed).runs.pages(filed.run, merged=False))
    if not pages:
        return []
    rules = store.sources.rules(source.id, pages[0].version)
    return lists_among(rules, pages, {url: url for url in map(without_password, rules.route.urls)})


def _refile(store: Store, source: Source, filed: Filed, members: list[Member]) -> None:
    """Make one snapshot for each member of an old one. A list that none has now gets a member that is gone."""
    run = store.at(filed).runs.get(source.id, filed.run)
    lists = _lists_of(store, source, filed)
    if run is None or not lists:
        return
    sorter = Sorter(store, source, members, takes_any_day=True)
    for group in grouped(sorter.sort(lists)):
        signs = signs_of(group, Signs())
        added = store.members.add(source.id, names_for([signs], members)[0], signs)
        members.append(replace(added, gone_on=max(filed.day, run.started_at.date()) + timedelta(days=1)))
        store.members.update(members[-1])
        sorter.found[added.id] = group
    for member in members:
        if own := sorter.found.get(member.id):
            stated = max(filter(None, (one.day for one in own)), default=None)
            pages = [(page.page, page.origin) for one in own for page in one.pages]
            part = store.at(store.members.split_off(filed, member, stated or filed.day, pages))
            summary = run.summary.model_copy(update={"pages": len(pages), "page_date": stated or run.summary.page_date})
            part.runs.finish(run.id, counted_alone(part, source, run.id, summary))
    store.members.unfile(filed)
