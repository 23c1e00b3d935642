"""The lists among some pages, and whether two of them are of different members."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache, cached_property
from pathlib import Path

from workbench.app.members.likeness import cells_of, share_in
from workbench.learning.search.concepts import concept_named
from workbench.runtime.checks.snapshots.relations import sum_to_reach
from workbench.runtime.checks.snapshots.snapshot import Snapshot, numeric_fields
from workbench.runtime.checks.unread.owners import Names, is_another_name
from workbench.runtime.documents.addresses import is_web
from workbench.runtime.routes.indexes import shape_of
from workbench.runtime.rules.route import MOST_MEMBERS
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Schema
from workbench.runtime.shipping.merging import NEAR, disagree, overlap, shares_of_a_whole
from workbench.runtime.shipping.readings import Reading, ReadPage
from workbench.runtime.shipping.typed import typed_records
from workbench.store.members import Signs

_SAME_NAMELESS = 0.8  # of the records; two funds of one issuer may well share half
_SAME_NAMED = 0.5
_KEPT_NAMED = 0.3  # of the figures; a file that is restated with new prices keeps its share counts
_KEPT_NAMELESS = 0.6  # two funds may have the same prices and coupons
_COPY_NUMBER = re.compile(r" ?\(\d+\)")  # a browser adds it to the name of a second download
_AHEAD = timedelta(days=4)  # a basket may be dated for the next trading day


@dataclass(eq=False)
class PageList:
    """A first page with its next pages."""

    rules: Ruleset
    place: str  # the address that it starts at, or else its file's folder and name
    pages: list[ReadPage]

    @property
    def is_fetched(self) -> bool:
        return is_web(self.place)

    @property
    def names(self) -> Names:
        return self.pages[0].reading.names

    @property
    def has_a_labelled_name(self) -> bool:
        """Whether a name on it follows a label, as a fund's ticker does."""
        return any(place.endswith(":") for place in self.names)

    @property
    def places(self) -> list[str]:
        """Its place, and the address that a saved file gives as its own."""
        url = None if self.is_fetched else self.pages[0].url
        return [self.place, url] if url else [self.place]

    @property
    def is_read(self) -> bool:
        return any(page.reading.records for page in self.pages)

    @cached_property
    def snapshot(self) -> Snapshot:
        schema = self.rules.schema
        return Snapshot(schema, [record for page in self.pages for record in typed_records(schema, page.reading)])

    @cached_property
    def day(self) -> date | None:
        return stated_day(self.rules.schema, [page.reading for page in self.pages])

    @cached_property
    def shares(self) -> list[float]:
        return shares_of_a_whole(self.snapshot)

    @property
    def is_whole(self) -> bool:
        return any(abs(share - 1) <= NEAR for share in self.shares)

    @property
    def is_programme(self) -> bool:
        """Whether its rows take place on days or at times."""
        has_times = any(field.type in ("time", "datetime") for field in self.rules.schema.read_fields)
        return not self.is_whole and (has_times or self.snapshot.row_date is not None)


def lists_among(rules: Ruleset, pages: Iterable[ReadPage], starts: Mapping[str, str]) -> list[PageList]:
    """Return the lists that pages make. `starts` has, by address, the one at which a walk to it started."""
    lists: list[PageList] = []
    for page in pages:
        addresses = (page.origin, page.url or "") if is_web(page.origin) else ()
        start = next((starts[address] for address in addresses if address in starts), None)
        follows = bool(addresses and lists and lists[-1].is_fetched and rules.route.may_be_paged)
        if follows and start in (None, lists[-1].place):
            lists[-1].pages.append(page)
        else:
            lists.append(PageList(rules, start or place_of(page.origin), [page]))
    return lists


def place_of(origin: str) -> str:
    if is_web(origin):
        return origin
    return "/".join(Path(origin).absolute().parts[-2:])


def stated_day(schema: Schema, readings: Sequence[Reading]) -> date | None:
    """Return the day that a listing says it is as of. A day that all of a programme's events share is not one."""
    if not schema.lists_all:
        return None
    dated = [field for field in schema.read_fields if field.type in ("date", "datetime") and not field.many]
    as_of = [field for field in dated if _is_as_of(field.name, field.type)]
    if not as_of and (len(dated) != 1 or not any(map(sum_to_reach, numeric_fields(schema)))):
        return None
    name = (as_of or dated)[0].name
    written = {record[name][:10] for reading in readings for record in reading.records if record[name]}
    if len(written) != 1:
        return None
    day = date.fromisoformat(written.pop())
    return day if as_of or day <= datetime.now(UTC).date() + _AHEAD else None


@cache
def _is_as_of(name: str, type: str) -> bool:
    return concept_named(name, type).name == "as_of"


def names_clash(one: Names, other: Names) -> bool:
    """Return whether two pages have different names in the same place."""
    return any(is_another_name(name, other[place]) for place, name in one.items() if place in other)


def grouped(lists: Sequence[PageList]) -> list[list[PageList]]:
    """Return lists by member, as far as they show that by themselves."""
    read = [one for one in lists if one.is_read]
    if len(lists) < 2 or not lists[0].rules.schema.lists_all or len(lists) > MOST_MEMBERS or _make_one_whole(read):
        return [list(lists)] if lists else []
    groups: list[list[PageList]] = []
    for one in read:
        if fellows := next((group for group in groups if not are_apart(group[0], one)), None):
            fellows.append(one)
        else:
            groups.append([one])
    unread = [[one] for one in lists if not one.is_read]
    if len(groups) > 1 or (unread and _are_whole_lists(lists, groups)):
        return sorted(groups + unread, key=lambda group: lists.index(group[0]))
    return [list(lists)]


def _are_whole_lists(lists: Sequence[PageList], groups: list[list[PageList]]) -> bool:
    """Return whether pages that the rules cannot read stand beside a list that lacks none of its own."""
    return all(one.is_fetched for one in lists) and any(group[0].is_whole for group in groups)


def _make_one_whole(lists: Sequence[PageList]) -> bool:
    """Return whether they are the parts of one fund, such as its shares and its bonds."""
    if any(one.is_whole for one in lists):
        return False
    totals = map(sum, zip(*(one.shares for one in lists), strict=True))
    tickers = {name for one in lists for place, name in one.names.items() if place.endswith(":")}
    return len(tickers) < len(lists) and any(abs(total - 1) <= NEAR for total in totals)


def are_apart(one: PageList, other: PageList) -> bool:
    """Return whether two lists are of two members, and not pages or days of one."""
    are_fetched = one.is_fetched and other.is_fetched
    if are_fetched and one.rules.route.members:
        return one.place != other.place
    is_same_day = one.day is not None and one.day == other.day
    is_same_layout = one.pages[0].reading.variant == other.pages[0].reading.variant
    if not (are_fetched or is_same_day or is_same_layout):  # one list, before and after a redesign
        return False
    if names_clash(one.names, other.names):
        return are_fetched or one.day is not None or one.is_whole or one.is_programme
    if one.is_programme:
        return False
    if one.snapshot.records == other.snapshot.records:
        return are_fetched and one.is_whole
    if not (one.is_whole or other.is_whole or disagree(one.snapshot, other.snapshot)):
        return False
    if is_same_day:
        return not are_versions(one, other)
    if one.day and other.day and shape_of(one.place) == shape_of(other.place):
        return are_fetched and one.rules.route.owns([one.place, other.place]) and not _share_most(one, other)
    if one.day and other.day:
        return are_fetched or not _share_most(one, other)
    is_nameless_fund = one.is_whole and not one.names and shape_of(one.place) != shape_of(other.place)
    return are_fetched or is_nameless_fund


def are_versions(one: PageList, other: PageList) -> bool:
    """Return whether two files are of one fund and one day, as a file and its restatement are."""
    if one.is_fetched or other.is_fetched or one.day is None or one.day != other.day or one.names != other.names:
        return False
    is_named = one.has_a_labelled_name
    if not is_named and _COPY_NUMBER.sub("", one.place) != _COPY_NUMBER.sub("", other.place):
        return False
    figures = (cells_of(own.rules.schema, [own.pages[0].reading], figures_only=True) for own in (one, other))
    is_kept = share_in(*figures) > (_KEPT_NAMED if is_named else _KEPT_NAMELESS)
    return is_kept and overlap(one.snapshot, other.snapshot) > _SAME_NAMELESS


def _share_most(one: PageList, other: PageList) -> bool:
    return overlap(one.snapshot, other.snapshot) > (_SAME_NAMED if one.names else _SAME_NAMELESS)


def signs_of(lists: Sequence[PageList], earlier: Signs, starts: Collection[str] = ()) -> Signs:
    """Return what a member is known by, now that it has these lists. It keeps its addresses that are among `starts`."""
    places = [place for one in lists for place in one.places]
    is_fetched = any(one.is_fetched for one in lists)
    places += [place for place in earlier.places if place in starts or (is_web(place) and not is_fetched)]
    names = earlier.names or next((dict(one.names) for one in lists if one.names), {})
    return earlier.model_copy(update={"places": tuple(dict.fromkeys(places)), "names": names})
