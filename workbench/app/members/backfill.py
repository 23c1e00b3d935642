"""File earlier days under their own dates, in any order. The newest day stays the newest."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import partial
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.members.dividing import known_members
from workbench.app.members.enrolling import enrol_saved_pages
from workbench.app.members.filing import Filing, local_day
from workbench.app.members.lists import PageList, lists_among
from workbench.app.members.sorting import Sorter
from workbench.app.runs.reports import RunReport
from workbench.app.runs.running import judged, staging
from workbench.app.runs.staging import Stage
from workbench.app.runs.supplies import Supply, supplied
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.merging import overlap
from workbench.store.members import Member, Signs
from workbench.store.sources import Source
from workbench.store.store import Store

_DAY_IN_A_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d)(?:\d{6})?(?!\d)")
_SAME_PAGE = 0.5  # of the records; two lists of one day that share more are two copies, and not two pages
_NO_DAY = "it states no day, and does not say when it was saved. Put the day in its name, as in 2025-12-08."


def backfill(
    store: Store,
    source: Source,
    inputs: Sequence[str],
    job: Job,
    member: Member | None = None,
    captured: date | None = None,
) -> RunReport:
    """File these pages as one run. `member` says whose they all are, and `captured` when those with no date were."""
    with staging(store.whole, source, job) as stage:
        enrol_saved_pages(stage.store, stage.source)
        stage.capture_of = partial(_capture_of, captured)
        with supplied(stage, inputs, again=False, render=False) as supply:
            supply.inputs = None  # the next run reads what it would have read
            write = judged(stage, supply, _Backfill(stage, supply, member, captured).file())
        return write(False)


def sentence_of(report: RunReport) -> str:
    """Return which days a backfill has filed."""
    days = sorted({snapshot.day for snapshot in report.snapshots() if not snapshot.summary.quarantined})
    if len(days) < 2:
        return f"Filed {days[0] if days else 'no day'}."
    return f"Filed {len(days):,} days, from {days[0]} to {days[-1]}."


def day_named_in(origin: str) -> date | None:
    """Return the last day that a path or an address names, as in 2025-12-08 or a web archive's 20251208093000."""
    for year, _, month, day in reversed(_DAY_IN_A_NAME.findall(origin)):
        with suppress(ValueError):
            return date(int(year), int(month), int(day))
    return None


def _saved_on(origin: str) -> date | None:
    """Return the day on which a file was last written, unless that is today, as it is for a copy."""
    with suppress(OSError, ValueError):
        written = datetime.fromtimestamp(Path(origin).stat().st_mtime, UTC).astimezone().date()
        if written < datetime.now().astimezone().date():
            return written
    return None


def _capture_of(captured: date | None, origin: str) -> datetime | None:
    """Return when a file that does not say so was captured, which settles its dates that have no year."""
    day = captured or day_named_in(origin) or _saved_on(origin)
    return datetime.combine(day, time(12)).astimezone() if day else None


@dataclass
class _Backfill:
    stage: Stage
    supply: Supply
    member: Member | None
    captured: date | None

    def file(self) -> list[Filing]:
        stage, store = self.stage, self.stage.store
        pages = store.runs.pages(stage.run, merged=False)
        lists = lists_among(stage.rules, pages, self.supply.walk.start_of)
        filings = []
        with store.transaction():
            for member, own in self._sorted(lists):
                filings += self._days_of(member, own)
            store.runs.drop_unfiled(stage.run)
        if not filings:
            errors = [*self.supply.errors, *stage.unreadable.values(), *self.supply.walk.failures]
            raise WorkbenchError("\n".join(["Nothing was filed.", *errors]))
        return filings

    def _sorted(self, lists: list[PageList]) -> list[tuple[Member, list[PageList]]]:
        stage = self.stage
        if self.member:
            return [(self.member, lists)]
        members = known_members(stage.store, stage.source)
        if not any(member.name for member in members):
            return [(members[0] if members else stage.store.members.add(stage.source.id, "", self._signs()), lists)]
        sorter = Sorter(stage.store, stage.source, members, takes_any_day=True)
        for one in sorter.sort(lists):
            self._refuse(one, "nothing shows which member it belongs to. Name the member, and give it again.")
        return [(member, sorter.found[member.id]) for member in members if member.id in sorter.found]

    def _signs(self) -> Signs:
        """Return the names on the source's first saved page, which stand for its one member until that has run."""
        stage = self.stage
        for entry in stage.store.pages.saved(stage.source.id)[:1]:
            if reading := stage.store.pages.reading(entry.id, stage.version):
                return Signs(names=reading.names)
        return Signs()

    def _refuse(self, one: PageList, why: str) -> None:
        self.supply.errors.append(f"{one.pages[0].origin} was not filed: {why}")

    def _days_of(self, member: Member, lists: Sequence[PageList]) -> list[Filing]:
        """Return a snapshot for each day, oldest first. The last follows the member's newest, if it is not older."""
        store = self.stage.store
        snapshots: list[tuple[date, list[PageList]]] = []
        for day, one in sorted(self._dated(lists), key=lambda pair: pair[0]):
            if snapshots and snapshots[-1][0] == day and not any(_are_copies(one, other) for other in snapshots[-1][1]):
                snapshots[-1][1].append(one)
            else:
                snapshots.append((day, [one]))
        newest = next((run.day for run in store.of(member).runs.with_records(self.stage.source.id, 1)), None)
        filings = []
        for day, own in snapshots:
            is_past = own is not snapshots[-1][1] or newest is None or day < newest or not own[0].is_read
            pages = [(page.page, page.origin) for one in own for page in one.pages]
            filings.append(
                Filing(store.members.file(self.stage.run, member, day, pages, is_past), own, is_alone=is_past)
            )
        return filings

    def _dated(self, lists: Sequence[PageList]) -> list[tuple[date, PageList]]:
        dated = []
        by_file_time = defaultdict(list)
        for one in lists:
            if day := one.day or self._captured_on(one):
                dated.append((day, one))
            elif day := _saved_on(one.pages[0].origin):
                by_file_time[day].append(one)
            elif not one.is_read:
                self._refuse(one, "the rules read no records on it. Add it to the source, and give one row's values.")
            else:
                self._refuse(one, _NO_DAY)
        for day, own in by_file_time.items():
            if any(_are_copies(own[0], other) for other in own[1:]):  # they were copied together
                for one in own:
                    self._refuse(one, _NO_DAY)
                continue
            self.supply.notes += [f"{one.pages[0].origin} states no day, and was saved on {day}." for one in own]
            dated += [(day, one) for one in own]
        return dated

    def _captured_on(self, one: PageList) -> date | None:
        """Return the day that the user gave, that the page's name has, or that the tool which saved it noted."""
        page = one.pages[0]
        if day := self.captured or (one.is_fetched and day_named_in(page.origin)):
            return day
        if not one.is_fetched and page.captured_at and page.captured_at != _capture_of(None, page.origin):
            return local_day(self.stage.store, page.captured_at)
        return day_named_in(page.origin)


def _are_copies(one: PageList, other: PageList) -> bool:
    if not one.rules.schema.lists_all:
        return False
    return one.is_whole or other.is_whole or overlap(one.snapshot, other.snapshot) > _SAME_PAGE
