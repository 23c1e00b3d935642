"""Make snapshots of a run's staged pages: one for each member and day, with what that member lacks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path

from workbench.app.members.enrolling import Enrolment, Sorted, note_moves
from workbench.app.members.health import some_of
from workbench.app.members.lists import PageList, are_versions, lists_among, place_of
from workbench.app.members.present import last_snapshots
from workbench.app.runs.staging import Stage
from workbench.app.runs.supplies import Supply
from workbench.app.store_settings import store_zone
from workbench.runtime.documents.addresses import is_web
from workbench.runtime.shipping.readings import Reading
from workbench.store.members import Filed, Member, Signs
from workbench.store.store import Store

_MOST_SORTED = 20_000  # pages; a run of more is one snapshot, since sorting them would fill the memory


@dataclass
class Losses:
    """Sentences on what a run could not read."""

    inputs: list[str] = field(default_factory=list)  # what was given, and is no page
    unreadable: dict[str, str] = field(default_factory=dict)  # by path or address
    failures: list[str] = field(default_factory=list)  # pages that could not be had
    stops: list[str] = field(default_factory=list)  # lists that were not read to their end

    @staticmethod
    def of(stage: Stage, supply: Supply) -> Losses:
        return Losses(supply.errors, stage.unreadable, supply.walk.failures, list(supply.walk.stops))

    @property
    def bad_files(self) -> list[str]:
        return [*self.inputs, *self.unreadable.values()]

    @property
    def errors(self) -> tuple[str, ...]:
        return (*self.bad_files, *self.failures, *self.stops)


@dataclass
class Filing:
    """A snapshot that waits for its verdict."""

    filed: Filed
    lists: list[PageList]  # none for pages that are no lists
    losses: Losses = field(default_factory=Losses)
    is_alone: bool = False  # it is an earlier day, which is compared with no other

    @property
    def stated_day(self) -> date | None:
        return max(filter(None, (one.day for one in self.lists)), default=None)

    def read_anew(self, repaired: Mapping[int, Reading]) -> None:
        """Take what repaired rules read on its pages."""
        for number, one in enumerate(self.lists if repaired else ()):
            pages = [replace(page, reading=repaired.get(page.page, page.reading)) for page in one.pages]
            self.lists[number] = replace(one, pages=pages)


def local_day(store: Store, moment: datetime) -> date:
    return moment.astimezone(store_zone(store)).date()


@dataclass
class Filer:
    stage: Stage
    supply: Supply
    only: Sequence[Member] | None = None  # the members whose pages count, if not all

    def _counts(self, member: Member) -> bool:
        return self.only is None or any(member.id == wanted.id or not wanted.name for wanted in self.only)

    @cached_property
    def _today(self) -> date:
        return local_day(self.stage.store, self.stage.store.runs.started_at(self.stage.run))

    def file(self) -> list[Filing]:
        stage, store = self.stage, self.stage.store
        staged = store.runs.staged(stage.run)
        if not stage.rules.schema.lists_all or len(staged) > _MOST_SORTED:
            members = store.members.of(stage.source.id) or [store.members.add(stage.source.id, "", Signs())]
            filed = store.members.file(stage.run, members[0], self._today, staged)
            return [Filing(filed, [], Losses.of(stage, self.supply))]
        walk = self.supply.walk
        note_moves(store, stage.source, walk.index.moves())
        enrolment = Enrolment(store, stage.source, walk.rules, walk.index.listed)
        lists = lists_among(stage.rules, store.runs.pages(stage.run, merged=False), enrolment.starts() | walk.start_of)
        with store.transaction():
            filings = []
            for member, own in self._given_to_one(lists) or enrolment.sort(lists):
                if self._counts(member):
                    filings += self._days_of(member, self._without_older_versions(own))
            filings += self._with_losses(filings)
            store.runs.drop_unfiled(stage.run)
        self._note_the_missing(filings)
        return filings

    def _note_the_missing(self, filings: Sequence[Filing]) -> None:
        """Tell which members had no file, where the run was of several or of what the source was last given."""
        store, source = self.stage.store, self.stage.source
        filed = {filing.filed.member.id for filing in filings}
        if self.only is not None or self.supply.fetched or (len(filed) < 2 and self.supply.is_given):
            return
        if missing := [member.name for member, _ in last_snapshots(store, source) if member.id not in filed]:
            self.supply.notes.append(
                f"No page was given for {some_of(missing)}. The newest records stay until you drop such a member."
            )

    def _given_to_one(self, lists: list[PageList]) -> Sorted:
        """Return the lists as one member's, if the user has given them with its name."""
        if self.only and len(self.only) == len(lists) == 1 and self.supply.is_given:
            return [(self.only[0], lists)]
        return []

    def _without_older_versions(self, lists: Sequence[PageList]) -> list[PageList]:
        """Return a member's lists, less each file that one which was written later restates."""
        kept: list[PageList] = []
        for one in reversed(sorted(lists, key=self._written_at) if len(lists) > 1 else lists):
            if later := next((other for other in kept if are_versions(one, other)), None):
                older, newer = one.pages[0].origin, later.pages[0].origin
                self.supply.notes.append(f"{older} was left out: {newer} is a later copy of the same list.")
            else:
                kept.append(one)
        return [one for one in lists if one in kept]

    def _written_at(self, one: PageList) -> float:
        """Return when a list's file was last written, or 0 if it has none."""
        with suppress(KeyError, OSError):
            return self._files[one.pages[0].page].stat().st_mtime
        return 0

    @cached_property
    def _files(self) -> dict[int, Path]:
        return self.stage.store.pages.files_of_run(self.stage.run)

    def _days_of(self, member: Member, lists: Sequence[PageList]) -> list[Filing]:
        """Return a snapshot for each day that a member's lists state. Those that state none go with the newest."""
        newest = max(filter(None, (one.day for one in lists)), default=None)
        are_days = all(one.is_whole or not one.is_fetched for one in lists)  # and not pages that turn at other hours
        by_day = defaultdict(list)
        for one in lists:
            by_day[(are_days and one.day) or newest].append(one)
        if not lists:
            by_day[None] = []
        filings = []
        for day, own in by_day.items():
            pages = [(page.page, page.origin) for one in own for page in one.pages]
            filed_under = day or self._day_of_capture(member, own)
            filed = self.stage.store.members.file(self.stage.run, member, filed_under, pages, is_past=day != newest)
            filings.append(Filing(filed, own))
        return filings

    def _day_of_capture(self, member: Member, lists: Sequence[PageList]) -> date:
        """Return the day of a snapshot that states none. It follows the member's last, so it is not before that."""
        store = self.stage.store
        days = [run.day for run in store.of(member).runs.history(self.stage.source.id, 1) if run.day]
        for page in (page for one in lists for page in one.pages):
            is_fresh = page.origin in self.supply.fetched
            days.append(self._today if is_fresh or not page.captured_at else local_day(store, page.captured_at))
        return max(days) if lists else self._today

    def _with_losses(self, filings: list[Filing]) -> list[Filing]:
        """Give each loss to its member's snapshot, and return a new one for each member that has nothing else."""
        stage, store = self.stage, self.stage.store
        losses = Losses.of(stage, self.supply)
        members = store.members.of(stage.source.id)
        live = {filing.filed.member.id: filing for filing in filings if not filing.filed.is_past}
        if not any(member.name for member in members):
            for filing in live.values():
                filing.losses = losses
            return []
        added = []
        for member in members if losses.errors else ():
            own = self._losses_of(member, losses)
            if own.errors and member.id not in live and self._counts(member):
                live[member.id] = Filing(store.members.file(stage.run, member, self._today, []), [])
                added.append(live[member.id])
            if member.id in live:
                live[member.id].losses = own
        return added

    def _losses_of(self, member: Member, losses: Losses) -> Losses:
        places = member.signs.places
        start_of = self.supply.walk.start_of
        names = {place.rpartition("/")[2] for place in places if not is_web(place)}

        def is_own(sentence: str) -> bool:
            if sentence in start_of:
                return start_of[sentence] in places
            return any(sentence.startswith(f"{name} ") or f"/{name} " in sentence.replace("\\", "/") for name in names)

        unreadable = {}
        for origin, sentence in losses.unreadable.items():
            if start_of.get(origin, place_of(origin)) in places or is_own(sentence):
                unreadable[origin] = sentence
        own = [list(filter(is_own, sentences)) for sentences in (losses.inputs, losses.failures, losses.stops)]
        return Losses(own[0], unreadable, own[1], own[2])
