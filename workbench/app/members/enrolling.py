"""Give lists to a source's members, and make a member for each list that is new."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.app.members.dividing import divide
from workbench.app.members.lists import PageList, grouped, lists_among, signs_of
from workbench.app.members.naming import names_for
from workbench.app.members.sorting import Sorter
from workbench.app.readings import stored_reading
from workbench.runtime.documents.addresses import is_web, without_password
from workbench.runtime.routes.indexes import Listed
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import ReadPage
from workbench.store.members import Member, Signs
from workbench.store.sources import Source
from workbench.store.store import Store

Sorted = list[tuple[Member, list[PageList]]]


@dataclass
class Enrolment:
    store: Store
    source: Source
    rules: Ruleset
    listed: Mapping[str, Listed] = field(default_factory=dict)  # by address, what the index has just listed

    def starts(self) -> dict[str, str]:
        """Return the addresses at which the source's lists are known to start, as `lists_among` takes them."""
        known = [place for member in self.store.members.of(self.source.id) for place in member.signs.places]
        addresses = [*map(without_password, self.rules.route.urls), *self.listed, *filter(is_web, known)]
        return {address: address for address in addresses}

    def sort(self, lists: Sequence[PageList]) -> Sorted:
        """Return each member that has some of these lists, with those."""
        store, source = self.store, self.source
        with store.transaction():
            members = store.members.of(source.id)
            if not any(member.name for member in members):
                is_several = bool(self.rules.route.members) or len(grouped(lists)) > 1
                members = divide(store, source, members[0], lists if is_several else None) if members else []
                if not (is_several or any(member.name for member in members)):
                    sole = members[0] if members else store.members.add(source.id, "", Signs())
                    return [(self._with_signs(sole, lists), list(lists))]
            return self._among(members, lists)

    def _among(self, members: list[Member], lists: Sequence[PageList]) -> Sorted:
        sorter = Sorter(self.store, self.source, members)
        left = sorter.sort(lists)
        if len(lists) == len(left) == 1 and not left[0].is_fetched and (only := self._only_one_run(members)):
            sorter.found[only.id].append(left.pop())
        found = [(self._with_signs(member, own), own) for member in members if (own := sorter.found.get(member.id))]
        groups = [[one] for one in left] if self.rules.route.members else grouped(left)
        signs = [self._with_link(signs_of(group, Signs())) for group in groups]
        known = {place for own in (*signs, *(member.signs for member in self._members())) for place in own.places}
        signs += [self._with_link(Signs(places=(address,))) for address in self.listed if address not in known]
        added = []
        for name, new in zip(names_for(signs, members), signs, strict=True):
            added.append(self.store.members.add(self.source.id, name, new))
        order = {one: number for number, one in enumerate(lists)}
        return sorted([*found, *zip(added, groups, strict=False)], key=lambda pair: order[pair[1][0]])

    def _members(self) -> list[Member]:
        return self.store.members.of(self.source.id)

    def _only_one_run(self, members: list[Member]) -> Member | None:
        """Return the member that alone has ever run. The others may have been no more than examples to learn from."""
        run = [member for member in members if self.store.of(member).run_log.history(self.source.id, 1)]
        return run[0] if len(run) == 1 else None

    def _with_signs(self, member: Member, lists: Sequence[PageList]) -> Member:
        if not lists or not self.rules.schema.lists_all:
            return member
        starts = {*map(without_password, self.rules.route.urls), *self.listed}
        known = replace(member, signs=self._with_link(signs_of(lists[:50], member.signs, starts)))
        if known != member:
            self.store.members.update(known)
        return known

    def _with_link(self, signs: Signs) -> Signs:
        for place in signs.places:
            if link := self.listed.get(place):
                return signs.model_copy(update={"link": link.words, "index": link.index})
        return signs


def note_moves(store: Store, source: Source, moves: Mapping[str, str]) -> None:
    """Give members the addresses to which their index now links. `moves` has those by the old ones."""
    for member in store.members.of(source.id) if moves else ():
        places = tuple(moves.get(place, place) for place in member.signs.places)
        if places != member.signs.places:
            store.members.update(replace(member, signs=member.signs.model_copy(update={"places": places})))


def enrol_saved_pages(store: Store, source: Source, listed: Mapping[str, Listed] | None = None) -> None:
    """Make members of a source's saved pages, if those are several whole lists.

    Once it has run, a page that is saved is an example to learn from, and only runs bring new members.
    """
    rules = store.sources.rules(source.id, source.version)
    entries = store.pages.saved(source.id)
    if not rules.schema.lists_all or store.run_log.with_backfills(source.id, 1):
        return
    if len(entries) < 2 and not rules.route.members:
        return
    files = store.pages.files_of_saved(source.id)
    pages = []
    for entry in entries:
        reading = stored_reading(store, entry.id, source.version, rules)
        pages.append(ReadPage(entry.id, str(files.get(entry.id, entry.name)), entry.name, entry.url, reading, []))
    enrolment = Enrolment(store, source, rules, listed or {})
    lists = lists_among(rules, pages, enrolment.starts())
    if store.members.of(source.id) or rules.route.members or len(grouped(lists)) > 1:
        with store.transaction():
            for member, own in enrolment.sort(lists):
                store.members.claim(member, [page.page for one in own for page in one.pages])
