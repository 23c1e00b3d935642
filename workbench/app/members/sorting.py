"""Find which member each of some lists belongs to: by its place, else by the name on it, else by its records."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from workbench.app.members.likeness import Cells, cells_of, last_cells, share_in
from workbench.app.members.lists import PageList, are_apart, are_versions, names_clash
from workbench.runtime.documents.addresses import is_web
from workbench.runtime.routes.indexes import shape_of
from workbench.store.members import Member
from workbench.store.pages import PageGone
from workbench.store.sources import Source
from workbench.store.store import Store

_LEAST_LIKENESS = 0.15  # of a list's cells; a fund keeps its names and little else from one day to the next
_LEAD = 1.2  # times the likeness of the next member
_WORD = re.compile(r"[^\W_]+")


@dataclass
class Sorter:
    store: Store
    source: Source
    members: Sequence[Member]
    takes_any_day: bool = False  # a member may get two lists of one day
    found: dict[int, list[PageList]] = field(default_factory=lambda: defaultdict(list))  # by member

    def sort(self, lists: Sequence[PageList]) -> list[PageList]:
        """Give each list to its member, and return those that belong to none."""
        left = list(lists)
        ways: Iterable[Callable[[PageList], Member | None]]
        ways = (self._at_its_own_place, self.named_on, self._at_place, self._mentioned_on, self._with_like_records)
        for way in ways:
            unplaced = []
            for one in left:
                member = way(one)
                if member and self._has_room(member, one):
                    self.found[member.id].append(one)
                else:
                    unplaced.append(one)
            left = unplaced
        return left

    def _has_room(self, member: Member, one: PageList) -> bool:
        others = self.found.get(member.id)
        if not others or self.takes_any_day or (one.is_fetched and one.place in member.signs.places):
            return True
        if one.day and not one.is_fetched and all(other.day not in (None, one.day) for other in others):
            return True
        if one.place in member.signs.places or any(are_versions(one, other) for other in others):
            return True
        is_copy = any(other.pages[0].page == one.pages[0].page for other in others)
        return one.is_read and not is_copy and not are_apart(others[0], one)

    def _at_its_own_place(self, one: PageList) -> Member | None:
        """Return the member at the list's place, unless that is a file name which says nothing, such as "download"."""
        member = self._at_place(one)
        if member is None or one.is_fetched or self.named_on(one) in (None, member):
            return member
        return member if self._named_in(one.place) == member else None

    def _at_place(self, one: PageList) -> Member | None:
        for place in one.places:
            for key in _keys_of(place):
                if member := _only(self._by_key.get(key, [])):
                    return member
        if one.is_fetched and not self.takes_any_day and one.rules.route.members:
            return None
        if member := self._named_in(one.place):
            return member
        for key in _keys_of(shape_of(one.place)):
            member = _only(self._by_shape.get(key, []))
            if member and not names_clash(one.names, member.signs.names):
                return member
        return None

    @cached_property
    def _by_key(self) -> dict[str, list[Member]]:
        return self._index(lambda member: [key for place in member.signs.places for key in _keys_of(place)])

    @cached_property
    def _by_shape(self) -> dict[str, list[Member]]:
        return self._index(lambda member: [key for place in member.signs.places for key in _keys_of(shape_of(place))])

    @cached_property
    def _by_name(self) -> dict[str, list[Member]]:
        return self._index(lambda member: map(_words, member.signs.names.values()))

    @cached_property
    def _by_word(self) -> dict[str, list[Member]]:
        return self._index(lambda member: _words(member.name).split())

    def _index(self, keys_of: Callable[[Member], Iterable[str]]) -> dict[str, list[Member]]:
        index = defaultdict(list)
        for member in self.members:
            for key in set(keys_of(member)):
                index[key].append(member)
        return index

    def _named_in(self, place: str) -> Member | None:
        """Return the member that a file's name has a word of, which no other's name has. It is often a ticker."""
        words = _words(place.rpartition("/")[2].rpartition(".")[0]).split()
        named = [self._by_word[word] for word in words if len(word) > 1 and not word.isdecimal()]
        return _only(list({own[0].id: own[0] for own in named if len(own) == 1}.values()))

    def named_on(self, one: PageList) -> Member | None:
        """Return the member that has one of the list's names to itself."""
        owners = [_only(self._by_name.get(_words(name), [])) for name in one.names.values()]
        member = _only(list({owner.id: owner for owner in owners if owner}.values()))
        if member and not _has_another_label(one, member):
            return member
        return None

    def _mentioned_on(self, one: PageList) -> Member | None:
        """Return the one member that is named anywhere on a page that the rules cannot read."""
        if one.is_read or one.is_fetched:
            return None
        with suppress(PageGone):
            document = self.store.pages.load(one.pages[0].page).parse()
            text = _words(document.text(document.root))
            named = {own[0].id: own[0] for name, own in self._by_name.items() if len(own) == 1 and name in text}
            return _only(list(named.values()))
        return None

    def _with_like_records(self, one: PageList) -> Member | None:
        if one.is_fetched or not one.is_read:
            return None
        cells = cells_of(one.rules.schema, [page.reading for page in one.pages])
        ranked = []
        for member in self.members:
            if not names_clash(one.names, member.signs.names) and self._has_room(member, one):
                ranked.append((share_in(cells, self._last_cells[member.id]), member))
        ranked.sort(key=lambda pair: -pair[0])
        if not ranked or ranked[0][0] < _LEAST_LIKENESS or (ranked[1:] and ranked[0][0] < _LEAD * ranked[1][0]):
            return None
        return ranked[0][1]

    @cached_property
    def _last_cells(self) -> dict[int, Cells]:
        return {member.id: last_cells(self.store, self.source, member) for member in self.members}


def _has_another_label(one: PageList, member: Member) -> bool:
    """Return whether they differ in a labelled name, such as a ticker, though they share another, such as an issuer."""
    return names_clash({place: name for place, name in one.names.items() if place.endswith(":")}, member.signs.names)


def _keys_of(place: str) -> list[str]:
    """Return what a place is looked up by: a file with its folder first, and then by its name alone."""
    if is_web(place):
        return [place]
    return [place, place.rpartition("/")[2]]


def _words(text: str) -> str:
    """Return a text's words with a space on each side, so that `in` finds whole words."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _only(members: Sequence[Member]) -> Member | None:
    return members[0] if len(members) == 1 else None
